//! The compiler's view of the disk.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use nytrix::{Files, ReadError, Target};

/// Nothing larger is a source or a module, and a device or a pipe may have no end at all.
const LARGEST_FILE_MIB: u64 = 256;

/// Source files, read from the disk, and the package folders that the environment names.
#[derive(Debug, Default)]
pub struct DiskFiles {
    entry: Option<Entry>,
    files_read: RefCell<Vec<PathBuf>>,
    /// What came from pipes and devices, for a build that asks twice.
    streams: RefCell<HashMap<String, Vec<u8>>>,
}

/// The file that a program starts from. It is read just once, since it may be a pipe.
#[derive(Debug)]
pub(crate) struct Entry {
    /// What diagnostics call it. Its imports are found from the folder of this name.
    pub(crate) name: String,
    /// The compiler reports a failure to read, so that it has a code and every format.
    pub(crate) contents: io::Result<Vec<u8>>,
}

impl Entry {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(operand: &OsStr) -> Self {
        if operand == "-" {
            Self { name: "<stdin>".to_owned(), contents: read_all(io::stdin()) }
        } else {
            let contents = File::open(operand).and_then(|file| read_file(&file));
            Self { name: operand.to_string_lossy().into(), contents }
        }
    }

    pub(crate) fn inline(code: &OsStr) -> Self {
        Self { name: "<code>".to_owned(), contents: Ok(code.as_encoded_bytes().to_vec()) }
    }

    /// For a command that works on the text itself.
    pub(crate) fn require_source(&self) -> Result<(), crate::Error> {
        if nytrix_base::is_frozen(&self.name, self.contents.as_deref().unwrap_or_default()) {
            let message = format!("`{}` is a frozen module, and source is needed here", self.name);
            return Err(crate::Error::Failed(message));
        }
        Ok(())
    }

    /// Whether this is a compiled module, or is named as one.
    pub(crate) fn is_module(&self) -> bool {
        self.name.ends_with(".wasm")
            || self.contents.as_ref().is_ok_and(|bytes| bytes.starts_with(b"\0asm"))
    }
}

impl DiskFiles {
    pub(crate) fn with_entry(entry: Entry) -> Self {
        Self { entry: Some(entry), ..Self::default() }
    }

    fn read_once(&self, name: &str, place: &Path) -> io::Result<Vec<u8>> {
        if let Some(contents) = self.streams.borrow().get(name) {
            return Ok(contents.clone());
        }
        let file = File::open(place)?;
        let metadata = file.metadata()?;
        let contents = read_expecting(file, metadata.len())?;
        if !metadata.is_file() {
            self.streams.borrow_mut().insert(name.to_owned(), contents.clone());
        }
        Ok(contents)
    }

    /// Whether the compiler has read the file at `path`, under any name.
    pub(crate) fn has_read(&self, path: &Path) -> bool {
        let Ok(wanted) = path.canonicalize() else { return false };
        let is_wanted = |file: &PathBuf| file.canonicalize().is_ok_and(|file| file == wanted);
        self.files_read.borrow().iter().any(is_wanted)
    }
}

impl Files for DiskFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let located = locate(path);
        let contents = match &self.entry {
            Some(entry) if entry.name == path => entry.contents.as_ref().map_err(explain)?.clone(),
            _ => {
                let place = located.as_ref().map_err(explain)?;
                self.read_once(path, place).map_err(|error| explain(&error))?
            }
        };
        self.files_read.borrow_mut().extend(located);
        Ok(contents)
    }

    fn package_folders(&self) -> Vec<String> {
        let variable = |name| env::var_os(name).map(PathBuf::from);
        let search_path = env::var_os("NYTRIX_PKG_PATH").unwrap_or_default();
        env::split_paths(&search_path)
            .chain(variable("NYTRIX_PKG_HOME"))
            .chain(env::home_dir().map(|home| home.join(".nytrix/pkg")))
            .chain(variable("NYTRIX_SYSTEM_PKG_HOME"))
            .chain(["/usr/local/share/nytrix/pkg".into(), "/usr/share/nytrix/pkg".into()])
            .filter(|folder| !folder.as_os_str().is_empty())
            .map(|folder| folder.to_string_lossy().into())
            .collect()
    }

    fn identity(&self, path: &str) -> String {
        let real = locate(path).and_then(fs::canonicalize).or_else(|_| std::path::absolute(path));
        real.map_or_else(|_| path.to_owned(), |real| real.to_string_lossy().into())
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        crate::preprocessor::preprocess(source, target)
    }
}

/// The compiler's names are text. In that of a folder saved as Latin-1, accents have become U+FFFD.
fn locate(name: &str) -> io::Result<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(name) {
        let text = part.to_string_lossy();
        if !text.contains(char::REPLACEMENT_CHARACTER) {
            path.push(part);
            continue;
        }
        let names = fs::read_dir(path.join("."))?.flatten().map(|entry| entry.file_name());
        let mut alike = names.filter(|name| name.to_string_lossy() == text);
        path.push(alike.next().ok_or(ErrorKind::NotFound)?);
        if alike.next().is_some() {
            let message = format!("`{text}` is not UTF-8, and another name there looks the same");
            return Err(io::Error::other(message));
        }
    }
    Ok(path)
}

pub(crate) fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    read_expecting(source, 0)
}

/// A build with the cache reads hundreds of files, and growing a buffer for each would show.
pub(crate) fn read_file(file: &File) -> io::Result<Vec<u8>> {
    read_expecting(file, file.metadata().map_or(0, |metadata| metadata.len()))
}

fn read_expecting(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let most = LARGEST_FILE_MIB << 20;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {LARGEST_FILE_MIB} MiB")));
    }
    Ok(bytes)
}

fn explain(error: &io::Error) -> ReadError {
    match error.kind() {
        // The search for a module tries `a/b.ny` where `a` may be a plain file.
        ErrorKind::NotFound | ErrorKind::NotADirectory => ReadError::NotFound,
        _ => ReadError::Other(error.to_string()),
    }
}

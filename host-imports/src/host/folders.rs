//! The folders that a program may reach. A path means what it does to this process; a grant only
//! decides whether it may be used. Inside a folder `cap_std` follows the path, and lets neither
//! `..` nor a symbolic link lead out.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};

/// The most bytes that a string can have.
const LARGEST_FILE: u64 = 0x7fff_0000;
const LONGEST_PATH: usize = 4095;

/// What `file_kind` gives.
pub(super) mod kind {
    pub const NOTHING: i32 = 0;
    pub const FILE: i32 = 1;
    pub const FOLDER: i32 = 2;
    pub const OTHER: i32 = 3;
    pub const LINK_FLAG: i32 = 4;
}

/// The folders that were granted. The default is none.
#[derive(Default)]
pub struct Folders {
    grants: Vec<Grant>,
}

struct Grant {
    /// Absolute: as it was given, and without links.
    names: [PathBuf; 2],
    folder: Dir,
}

impl Folders {
    /// Lets a program read and change all that is in the folder.
    pub fn grant(&mut self, path: &Path) -> io::Result<()> {
        let folder = Dir::open_ambient_dir(path, ambient_authority())?;
        self.grants.push(Grant { names: [absolute(path)?, fs::canonicalize(path)?], folder });
        Ok(())
    }

    /// The outermost granted folder that the path starts with, and the path from there.
    fn locate(&self, bytes: &[u8]) -> io::Result<(&Dir, PathBuf)> {
        let path = absolute(path_of(bytes)?)?;
        let ways = self.grants.iter().flat_map(|grant| {
            let rests = grant.names.iter().filter_map(|name| path.strip_prefix(name).ok());
            rests.map(|rest| (&grant.folder, rest))
        });
        let outermost = ways.max_by_key(|(_, rest)| rest.components().count());
        let (folder, rest) = outermost.ok_or(ErrorKind::PermissionDenied)?;
        let mut rest = Path::new(".").join(rest);
        // Taking the path apart has dropped the sign that it must be a folder's.
        if bytes.ends_with(b"/") || bytes.ends_with(b"/.") {
            rest.push("");
        }
        Ok((folder, rest))
    }

    pub(super) fn read(&self, path: &[u8]) -> io::Result<Vec<u8>> {
        let (folder, path) = self.locate(path)?;
        let mut contents = Vec::new();
        let size = folder.open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut contents)?;
        if size as u64 > LARGEST_FILE { Err(ErrorKind::FileTooLarge.into()) } else { Ok(contents) }
    }

    /// A zero byte follows each name.
    pub(super) fn list(&self, path: &[u8]) -> io::Result<Vec<u8>> {
        let (folder, path) = self.locate(path)?;
        let mut names = Vec::new();
        for entry in folder.read_dir(path)? {
            names.extend(entry?.file_name().as_encoded_bytes());
            names.push(0);
        }
        Ok(names)
    }

    pub(super) fn write(&self, path: &[u8], contents: &[u8], append: bool) -> io::Result<()> {
        let (folder, path) = self.locate(path)?;
        let mut options = OpenOptions::new();
        options.write(true).create(true).append(append).truncate(!append);
        folder.open_with(path, &options)?.write_all(contents)
    }

    pub(super) fn kind(&self, path: &[u8]) -> i32 {
        let Ok((folder, path)) = self.locate(path) else { return kind::NOTHING };
        let is_link = folder.symlink_metadata(&path).is_ok_and(|own| own.is_symlink());
        let followed = match folder.metadata(&path) {
            Ok(target) if target.is_file() => kind::FILE,
            Ok(target) if target.is_dir() => kind::FOLDER,
            Ok(_) => kind::OTHER,
            Err(_) => kind::NOTHING,
        };
        if is_link { followed | kind::LINK_FLAG } else { followed }
    }

    pub(super) fn remove(&self, path: &[u8]) -> io::Result<()> {
        if self.kind(path) == kind::FOLDER {
            return Err(ErrorKind::IsADirectory.into());
        }
        let (folder, path) = self.locate(path)?;
        folder.remove_file(path)
    }

    pub(super) fn rename(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let ((from_folder, from), (to_folder, to)) = (self.locate(from)?, self.locate(to)?);
        from_folder.rename(from, to_folder, to)
    }
}

/// The working folder's path has no links, so a `..` at the start needs no look at the disk.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let mut whole = env::current_dir()?;
    let mut components = path.components().filter(|part| *part != Component::CurDir).peekable();
    while components.next_if_eq(&Component::ParentDir).is_some() {
        whole.pop();
    }
    whole.extend(components);
    Ok(whole)
}

fn path_of(bytes: &[u8]) -> io::Result<&Path> {
    if bytes.is_empty() {
        return Err(ErrorKind::NotFound.into());
    }
    #[cfg(unix)]
    let text = Some(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes));
    #[cfg(not(unix))]
    let text = str::from_utf8(bytes).ok();
    let is_valid = bytes.len() <= LONGEST_PATH && !bytes.contains(&0);
    Ok(Path::new(text.filter(|_| is_valid).ok_or(ErrorKind::InvalidInput)?))
}

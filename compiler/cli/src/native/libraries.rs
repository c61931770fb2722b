//! The C libraries of a program, as a linker wants them and as a loader does.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};

use super::complaints::no_library;
use crate::Error;
use crate::flags::NativeFlags;

/// A name that ends so is that of a file. `python3.11` is still what follows `-l`.
const FILE_EXTENSIONS: [&str; 7] = ["so", "a", "o", "dylib", "dll", "lib", "obj"];

pub(super) struct Libraries {
    libraries: Vec<Library>,
    /// Absolute, so that none looks like a flag.
    folders: Vec<PathBuf>,
}

enum Library {
    /// `z`, for `libz.so` or `libz.a`.
    Stem(String),
    /// `libz.so.1`, in one of the folders.
    FileName(String),
    Path(PathBuf),
}

impl Library {
    fn named(name: &str) -> Result<Self, Error> {
        let path = Path::new(name);
        let has_extension =
            path.extension().is_some_and(|it| FILE_EXTENSIONS.iter().any(|known| it == *known));
        let is_file_name = has_extension || name.contains(".so.");
        if path.components().count() == 1 && !is_file_name {
            Ok(Self::Stem(name.to_owned()))
        } else if path.is_file() {
            Ok(Self::Path(absolute(path)))
        } else if path.components().count() == 1 {
            Ok(Self::FileName(name.to_owned()))
        } else {
            Err(Error::Failed(format!("cannot find the library `{name}`: there is no such file")))
        }
    }
}

impl Libraries {
    /// Those that the program names, and then those of the flags.
    pub(super) fn new(of_program: &[nytrix::Library], flags: &NativeFlags) -> Result<Self, Error> {
        use nytrix::Library::{File, Named};
        let names =
            of_program.iter().map(|(Named(name) | File(name))| name).chain(&flags.libraries);
        Ok(Self {
            libraries: names.map(|name| Library::named(name)).collect::<Result<_, _>>()?,
            folders: flags.library_folders.iter().map(|folder| absolute(folder)).collect(),
        })
    }

    pub(super) fn for_linker(&self) -> Vec<OsString> {
        let folders = self.folders.iter().flat_map(|folder| ["-L".into(), folder.into()]);
        let libraries = self.libraries.iter().map(|library| match library {
            Library::Stem(stem) => format!("-l{stem}").into(),
            Library::FileName(name) => match self.in_folders(name) {
                Some(path) => path.into(),
                None => format!("-l:{name}").into(),
            },
            Library::Path(path) => path.into(),
        });
        folders.chain(libraries).collect()
    }

    /// Where the linker may have found a shared library, and the system would not look.
    pub(super) fn folders_at_run_time(&self) -> Vec<PathBuf> {
        let of_paths = self.libraries.iter().filter_map(|library| match library {
            Library::Path(path) => path.parent().map(Path::to_owned),
            _ => None,
        });
        let chosen = folders_in("LIBRARY_PATH").into_iter().map(|folder| absolute(&folder));
        self.folders.iter().cloned().chain(of_paths).chain(chosen).collect()
    }

    /// The path of each as a shared library.
    pub(super) fn for_loader(&self) -> Result<Vec<PathBuf>, Error> {
        let folders: Vec<_> = self.folders.iter().cloned().chain(system_folders()).collect();
        let locate = |library: &Library| {
            let (name, found) = match library {
                Library::Stem(stem) => (stem, folders.iter().find_map(|it| with_stem(it, stem))),
                Library::FileName(name) => {
                    (name, folders.iter().find_map(|it| with_name(it, name)))
                }
                Library::Path(path) => return loadable(path.clone()),
            };
            loadable(found.ok_or_else(|| Error::Failed(no_library(name)))?)
        };
        self.libraries.iter().map(locate).collect()
    }

    fn in_folders(&self, name: &str) -> Option<PathBuf> {
        self.folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| Path::new(".").join(path))
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    env::split_paths(&value).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn system_folders() -> Vec<PathBuf> {
    let multiarch = format!("{}-linux-gnu", env::consts::ARCH);
    let mut folders = ["LD_LIBRARY_PATH", "LIBRARY_PATH"].map(folders_in).concat();
    for root in ["/usr/local", "/usr", "/"].map(Path::new) {
        folders.extend([root.join("lib").join(&multiarch), root.join("lib64"), root.join("lib")]);
    }
    folders
}

fn with_stem(folder: &Path, stem: &str) -> Option<PathBuf> {
    let shared = with_name(folder, &format!("lib{stem}.{}", env::consts::DLL_EXTENSION));
    shared.or_else(|| with_name(folder, &format!("lib{stem}.a")))
}

/// `libm.so` is a script for the linker, and `libz.so` is absent without zlib's headers. What a
/// loader takes then is the highest version, such as `libm.so.6`.
fn with_name(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.is_file() && !is_linker_script(&exact) {
        return Some(exact);
    }
    let prefix = format!("{name}.");
    let versions = fs::read_dir(folder).ok()?.filter_map(|entry| {
        let file_name = entry.ok()?.file_name();
        file_name.to_str()?.strip_prefix(&prefix)?.parse::<u32>().ok()
    });
    versions.max().map(|version| folder.join(format!("{prefix}{version}")))
}

fn is_linker_script(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && [b"/* G", b"GROU", b"INPU", b"OUTP"].contains(&&start)
}

fn loadable(path: PathBuf) -> Result<PathBuf, Error> {
    if path.extension().is_some_and(|extension| extension == "a" || extension == "o") {
        let name = path.display();
        let advice = "so it has to be linked; use `-run` or `-o`, without `--jit`";
        return Err(Error::Failed(format!("`{name}` is not a shared library, {advice}")));
    }
    Ok(path)
}

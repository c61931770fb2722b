//! How the compiler asks its caller for files.

/// How a frozen module starts. No text does.
pub const FROZEN_MARK: &[u8] = b"\x89NYM";

/// By its name too, so that a file which has lost its start is not read as source.
pub fn is_frozen(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(".nym") || bytes.starts_with(FROZEN_MARK)
}

/// The files that a build may read. Paths use `/`.
pub trait Files {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;

    /// Where to look for a package after the folders around the importing file.
    fn package_folders(&self) -> Vec<String> {
        Vec::new()
    }

    /// A text that is the same for all paths of one file, so that a module is loaded once. Folders
    /// above the importing file are searched as far up as this text goes.
    fn identity(&self, path: &str) -> String {
        crate::path::normalize(path)
    }

    /// Runs a C preprocessor for a native `target` on `source`, as `cc -E -dD` does. `#include`
    /// needs it. The first line of an error is the reason, and any others are hints.
    fn preprocess(&self, _source: &str, _target: crate::Target) -> Result<Vec<u8>, String> {
        Err("this compiler was given no C preprocessor".to_owned())
    }
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotFound,
    /// The reason, as a user should read it.
    Other(String),
}

//! How the compiler asks its caller for files.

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
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotFound,
    /// The reason, as a user should read it.
    Other(String),
}

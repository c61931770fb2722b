//! Source as it is while someone types: `xs.` has no name yet, and so does not parse.

use nytrix_base::{Files, ReadError};

/// The caller's files, with a name put at the cursor if none touches it.
pub struct Unfinished<'a> {
    files: &'a dyn Files,
    pub(crate) path: &'a str,
    pub(crate) offset: u32,
    patched: Option<Vec<u8>>,
}

impl<'a> Unfinished<'a> {
    pub fn new(files: &'a dyn Files, path: &'a str, offset: usize) -> Self {
        let patched = files.read(path).ok().and_then(|mut text| {
            let (before, after) = text.split_at_checked(offset)?;
            let is_name =
                |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
            let touches_name =
                before.last().is_some_and(is_name) || after.first().is_some_and(is_name);
            text.insert(offset, b'x');
            (!touches_name).then_some(text)
        });
        Self { files, path, offset: offset.try_into().unwrap_or(u32::MAX), patched }
    }

    pub(crate) fn is_patched(&self) -> bool {
        self.patched.is_some()
    }
}

impl Files for Unfinished<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match &self.patched {
            Some(text) if self.identity(path) == self.identity(self.path) => Ok(text.clone()),
            _ => self.files.read(path),
        }
    }

    fn package_folders(&self) -> Vec<String> {
        self.files.package_folders()
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }
}

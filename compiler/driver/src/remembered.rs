//! Files that stay as they were first read.

use std::cell::RefCell;

use crate::{Files, ReadError, Target};

type Contents = Result<Vec<u8>, ReadError>;

pub(crate) struct Remembered<'a> {
    files: &'a dyn Files,
    pub read: RefCell<Vec<(String, Contents)>>,
}

impl<'a> Remembered<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, read: RefCell::default() }
    }
}

impl Files for Remembered<'_> {
    fn read(&self, path: &str) -> Contents {
        let mut read = self.read.borrow_mut();
        if let Some((_, contents)) = read.iter().find(|(known, _)| known == path) {
            return contents.clone();
        }
        let contents = self.files.read(path);
        read.push((path.to_owned(), contents.clone()));
        contents
    }

    fn package_folders(&self) -> Vec<String> {
        self.files.package_folders()
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        self.files.preprocess(source, target)
    }
}

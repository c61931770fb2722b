//! All that a build has learnt from outside the compiler.

use std::cell::RefCell;
use std::collections::BTreeSet;

use nytrix::{Files, ReadError, Target};
use nytrix_base::cache::{Digest, digest};
use serde::{Deserialize, Serialize};

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Question {
    Read(String),
    Identity(String),
    PackageFolders,
    Preprocess(String),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Answered(Question, Digest);

impl Answered {
    /// Whether the answer is still the same.
    pub fn holds(&self, files: &dyn Files, target: Target) -> bool {
        let again = Recorder::new(files);
        match &self.0 {
            Question::Read(path) => _ = again.read(path),
            Question::Identity(path) => _ = again.identity(path),
            Question::PackageFolders => _ = again.package_folders(),
            Question::Preprocess(source) => _ = again.preprocess(source, target),
        }
        again.finish().contains(self)
    }
}

/// A file that changes during the build leaves two answers, and so an entry that never holds.
pub(super) struct Recorder<'a> {
    files: &'a dyn Files,
    answered: RefCell<BTreeSet<Answered>>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, answered: RefCell::default() }
    }

    pub fn finish(self) -> Vec<Answered> {
        self.answered.into_inner().into_iter().collect()
    }

    fn note(&self, question: Question, answer: &[&[u8]]) {
        self.answered.borrow_mut().insert(Answered(question, digest(answer)));
    }

    fn note_bytes(&self, question: Question, answer: &Result<Vec<u8>, impl std::fmt::Debug>) {
        match answer {
            Ok(bytes) => self.note(question, &[bytes]),
            Err(error) => self.note(question, &[b"error", format!("{error:?}").as_bytes()]),
        }
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let contents = self.files.read(path);
        self.note_bytes(Question::Read(path.to_owned()), &contents);
        contents
    }

    fn package_folders(&self) -> Vec<String> {
        let folders = self.files.package_folders();
        let parts: Vec<_> = folders.iter().map(String::as_bytes).collect();
        self.note(Question::PackageFolders, &parts);
        folders
    }

    fn identity(&self, path: &str) -> String {
        let identity = self.files.identity(path);
        self.note(Question::Identity(path.to_owned()), &[identity.as_bytes()]);
        identity
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        let output = self.files.preprocess(source, target);
        self.note_bytes(Question::Preprocess(source.to_owned()), &output);
        output
    }
}

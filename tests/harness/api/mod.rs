//! The Rust API for embedders.

mod extensions;
mod formulas;
mod frozen;
mod sessions;
mod specializing;
mod threads;

use nytrix::{Build, Compiler, Frozen, MemoryFiles, OptLevel, Options, Session, SessionOptions};

use crate::case::rendered;
use crate::test::Test;

const LEVELS: [OptLevel; 2] = [OptLevel::O0, OptLevel::O3];

pub fn tests() -> Vec<Test> {
    let groups = [
        formulas::tests(),
        sessions::tests(),
        frozen::tests(),
        specializing::tests(),
        extensions::tests(),
        threads::tests(),
    ];
    groups.into_iter().flatten().collect()
}

fn only(source: &str) -> MemoryFiles {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", source);
    files
}

fn verifying() -> Options {
    let mut options = Options::default();
    options.verify = true;
    options
}

fn at(level: OptLevel) -> Options {
    let mut options = verifying();
    options.opt_level = level;
    options
}

fn binding(bindings: &[(&str, &str)]) -> Options {
    let mut options = verifying();
    options.bindings = Some(pairs(bindings));
    options
}

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(first, second)| (first.to_owned(), second.to_owned())).collect()
}

fn compile(source: &str, options: &Options) -> Build {
    Compiler::new().compile("main.ny", &only(source), options)
}

#[track_caller]
fn freeze(source: &str, options: &Options) -> Frozen {
    let mut build = Compiler::new().frontend("main.ny", &only(source), options);
    build.frozen.take().unwrap_or_else(|| panic!("{}", rendered(&build)))
}

#[track_caller]
fn bytes_of(build: &Build) -> &[u8] {
    build.program.as_ref().unwrap_or_else(|| panic!("{}", rendered(build))).bytes()
}

#[track_caller]
fn start(build: &Build) -> Session {
    Session::new(bytes_of(build), SessionOptions::default()).unwrap()
}

#[track_caller]
fn assert_refused(build: &Build, text: &str) {
    let is_empty = build.program.is_none() && build.frozen.is_none();
    assert!(is_empty && rendered(build).contains(text), "wanted {text:?}:\n{}", rendered(build));
}

#[track_caller]
fn assert_fails<T>(result: Result<T, impl std::fmt::Display>, text: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|it| it.contains(text)), "wanted {text:?}: {message:?}");
}

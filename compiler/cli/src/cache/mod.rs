//! Keeps finished builds between runs of `ny`. Nothing that goes wrong here is an error: it only
//! costs a build.
//!
//! An entry is found by the compiler, the options and the entry file. It is used only if the disk
//! still answers every question of that build as it did, which covers each imported or embedded
//! file, each C header, and each place where a module was looked for and was not.

mod questions;
mod store;

use std::env;

use nytrix::{Build, Compiler, Files, Options};
use sha2::{Digest as _, Sha256};

use self::questions::{Answered, Recorder};
use self::store::Store;
pub(crate) use self::store::clean;
use crate::output;

type Digest = [u8; 32];

pub(crate) fn compile(entry: &str, files: &dyn Files, options: &Options) -> Build {
    let Some((store, key)) = Store::open().zip(key(entry, files, options)) else {
        return Compiler::new().compile(entry, files, options);
    };
    if let Some(build) = store.read(&key).and_then(|entry| restore(&entry, files, options)) {
        trace("hit", entry);
        return build;
    }
    trace("miss", entry);
    let recorder = Recorder::new(files);
    let build = Compiler::new().compile(entry, &recorder, options);
    if saved(&build, recorder.finish()).is_some_and(|bytes| store.write(&key, &bytes).is_ok()) {
        trace("saved", entry);
    }
    build
}

fn saved(build: &Build, questions: Vec<Answered>) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_allocvec(&questions).ok()?;
    bytes.extend(nytrix::stored::save(build)?);
    Some(bytes)
}

fn restore(entry: &[u8], files: &dyn Files, options: &Options) -> Option<Build> {
    let (questions, build): (Vec<Answered>, _) = postcard::take_from_bytes(entry).ok()?;
    let holds = questions.iter().all(|answered| answered.holds(files, options.target));
    holds.then(|| nytrix::stored::restore(build))?
}

fn key(entry: &str, files: &dyn Files, options: &Options) -> Option<Digest> {
    // Hashing all of `ny` would take longer than most builds.
    let compiler = env::current_exe().ok()?;
    let stamp = compiler.metadata().ok()?;
    let identity = (nytrix::VERSION, &compiler, stamp.len(), stamp.modified().ok()?);
    let mut options = options.clone();
    (options.clock, options.threads) = (None, 0);
    let request = format!("{:?}", (identity, options, entry, files.identity(entry)));
    Some(digest(&[request.as_bytes(), &files.read(entry).ok()?]))
}

fn digest(parts: &[&[u8]]) -> Digest {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

fn trace(event: &str, entry: &str) {
    if env::var_os("NYTRIX_TRACE_CACHE").is_some_and(|value| value == "1") {
        output::say(&format!("module cache {event}: {}\n", entry.escape_debug()));
    }
}

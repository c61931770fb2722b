//! Keeps work between runs of `ny`: finished builds, each imported module, and the functions of a
//! program after linking. Nothing that goes wrong here is an error: it only costs time.
//!
//! Every key has the compiler and the options in it. A finished build is used only if the disk still
//! answers every question of that build as it did, which covers each imported or embedded file,
//! each C header, and each place where a module was looked for and was not.

mod questions;
mod store;

use std::env;

use nytrix::stored::{self, Work};
use nytrix::{Build, Compiler, Files, Options};
use nytrix_base::cache::{Digest, digest, encode, take};

use self::questions::{Answered, Recorder};
use self::store::Store;
pub(crate) use self::store::clean;
use crate::output;

pub(crate) fn compile(entry: &str, files: &dyn Files, options: &Options) -> Build {
    let Some(mut store) = context(options).and_then(Store::open) else {
        return Compiler::new().compile(entry, files, options);
    };
    let Ok(contents) = files.read(entry) else {
        return Compiler::new().compile(entry, files, options);
    };
    let key = digest(&[b"program", entry.as_bytes(), files.identity(entry).as_bytes(), &contents]);
    if let Some(build) = store.read(&key).and_then(|entry| restore(&entry, files, options)) {
        trace("module cache hit", entry);
        return build;
    }
    trace("module cache miss", entry);
    let recorder = Recorder::new(files);
    let (build, work) = stored::compile(entry, &recorder, options, &|key| store.read(key));
    save_work(&mut store, work);
    if saved(&build, recorder.finish()).is_some_and(|bytes| store.write(&key, &bytes).is_ok()) {
        trace("module cache saved", entry);
    }
    build
}

fn save_work(store: &mut Store, work: Work) {
    for unit in work.units {
        if unit.was_found {
            trace("module cache hit", &unit.name);
        }
        if unit.bytes.is_some_and(|bytes| store.write(&unit.address, &bytes).is_ok()) {
            trace("module cache saved", &unit.name);
        }
    }
    if let Some((address, functions)) = work.functions {
        trace("function cache", &format!("{} reused, {} made", functions.reused, functions.made));
        if let Some(bytes) = functions.bytes {
            let _ = store.write(&address, &bytes);
        }
    }
}

fn saved(build: &Build, questions: Vec<Answered>) -> Option<Vec<u8>> {
    let mut bytes = encode(&questions);
    bytes.extend(stored::save(build)?);
    Some(bytes)
}

fn restore(mut entry: &[u8], files: &dyn Files, options: &Options) -> Option<Build> {
    let questions: Vec<Answered> = take(&mut entry)?;
    let holds = questions.iter().all(|answered| answered.holds(files, options.target));
    holds.then(|| stored::restore(entry))?
}

fn context(options: &Options) -> Option<Digest> {
    // Hashing all of `ny` would take longer than most builds.
    let compiler = env::current_exe().ok()?;
    let stamp = compiler.metadata().ok()?;
    let identity = (nytrix::VERSION, &compiler, stamp.len(), stamp.modified().ok()?);
    let mut options = options.clone();
    (options.clock, options.threads) = (None, 0);
    Some(digest(&[format!("{:?}", (identity, options)).as_bytes()]))
}

fn trace(event: &str, subject: &str) {
    if env::var_os("NYTRIX_TRACE_CACHE").is_some_and(|value| value == "1") {
        output::say(&format!("{event}: {}\n", subject.escape_debug()));
    }
}

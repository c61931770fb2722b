//! Random programs, which must print in every mode what an evaluator of our own says they do.
//! `docs/random-programs.md` has the method.

mod check;
mod evaluate;
mod generate;
mod judge;
mod modes;
mod print;
mod samples;
mod self_tests;
mod shrink;
mod tree;
mod types;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use self::evaluate::Expected;
use self::modes::{Backend, Mode};
use self::tree::Program;
use crate::native_mode;
use crate::test::Test;

pub use self::judge::report;

/// The modes of the first batches, which are all that an ordinary run takes.
const USUAL: [(Backend, &str, bool); 8] = [
    (Backend::Interpreter, "-O0", false),
    (Backend::Interpreter, "-O3", false),
    (Backend::Wasm, "-O2", false),
    (Backend::Wasm, "-flto", true),
    (Backend::Native, "-O1", false),
    (Backend::Native, "-O3", true),
    (Backend::Aarch64, "-O3", false),
    (Backend::Llvm, "-O0", false),
];
/// Programs in one file share the cost of compiling the runtime, which is more than their own.
const BATCH: u64 = 20;

/// A valid program that ends, with what it must print.
#[derive(Clone)]
struct Subject {
    program: Program,
    expected: Expected,
}

impl Subject {
    fn new(mut program: Program) -> Result<Self, &'static str> {
        check::check(&mut program)?;
        Ok(Self { expected: evaluate::evaluate(&program)?, program })
    }
}

pub fn tests() -> Vec<Test> {
    let seeds = crate::random::seeds(0..USUAL.len() as u64 * BATCH);
    let batch = |first: u64| first..seeds.end.min(first + BATCH);
    let batches = seeds.clone().step_by(BATCH as usize).map(batch);
    batches.flat_map(tests_of_batch).chain(self_tests::tests()).collect()
}

fn tests_of_batch(seeds: Range<u64>) -> Vec<Test> {
    let (first, name) = (seeds.start, format!("generated::seeds_{seeds:?}"));
    let subjects = Arc::new(LazyLock::new(|| Vec::from_iter(seeds.map(generate::generate))));
    let test = |name: String, mode: Mode, most: usize| {
        let subjects = Arc::clone(&subjects);
        let body = move || judge::passes(&subjects[..most.min(subjects.len())], mode);
        mode.is_possible().then(|| Test::new(format!("{name}::{mode}"), body).needing(mode.tools()))
    };
    let modes = modes_of_batch((first / BATCH) as usize);
    // Alone, a program links less of the runtime, and may catch nothing.
    let interpreted = Mode { backend: Backend::Interpreter, ..modes[0] };
    let alone = test(format!("generated::seed_{first}"), interpreted, 1);
    modes.iter().filter_map(|&mode| test(name.clone(), mode, BATCH as usize)).chain(alone).collect()
}

fn modes_of_batch(number: usize) -> Vec<Mode> {
    match USUAL.get(number) {
        _ if native_mode::wants_all() => Mode::all().collect(),
        Some(&(backend, level, gc_stress)) => vec![Mode { backend, level, gc_stress }],
        None => Mode::cover(number as u64),
    }
}

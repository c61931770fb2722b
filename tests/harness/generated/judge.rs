//! Runs programs in a mode and compares what they print. A failure is shrunk and saved.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::modes::Mode;
use super::tree::count_statements;
use super::{Subject, print, shrink};
use crate::case::compare_lines;
use crate::test::Verdict;

/// After this long no more edits are tried, so that the test reports before its own deadline.
const TIME_TO_SHRINK: Duration = Duration::from_secs(110);

/// How many programs have printed what they should, in each mode.
static PASSED: Mutex<BTreeMap<Mode, usize>> = Mutex::new(BTreeMap::new());

pub struct Fault {
    /// It printed nothing, as when it does not compile. Shrinking keeps to one kind of fault.
    is_silent: bool,
    pub description: String,
}

pub fn passes(subjects: &[Subject], mode: Mode) -> Verdict {
    let started = Instant::now();
    let Err(fault) = compare(subjects, mode) else {
        *PASSED.lock().unwrap().entry(mode).or_default() += subjects.len();
        return Ok(());
    };
    let Fault { is_silent, mut description } = fault;
    let shrunk = shrink::shrink_all(subjects.to_vec(), &mut |smaller| {
        let fault = (started.elapsed() < TIME_TO_SHRINK).then(|| compare(smaller, mode).err());
        let alike = fault.flatten().filter(|fault| fault.is_silent == is_silent);
        alike.map(|fault| description = fault.description).is_some()
    });
    Err(format!("{}\n{description}", save(&shrunk, mode)))
}

pub fn compare(subjects: &[Subject], mode: Mode) -> Result<(), Fault> {
    let ran = mode.run(&source(subjects));
    let ran = ran.map_err(|description| Fault { is_silent: false, description })?;
    let status = subjects.last().map(|last| i32::from(last.expected.ends_in_panic));
    let mut verdict = compare_lines(output(subjects).as_bytes(), ran.stdout.as_bytes());
    if verdict.is_ok() && ran.status != status {
        verdict = Err(format!("expected the status {status:?}"));
    }
    verdict.map_err(|fault| Fault {
        is_silent: ran.stdout.is_empty(),
        description: format!("{fault}\nstatus {:?}\n{}", ran.status, ran.stderr),
    })
}

pub fn source(subjects: &[Subject]) -> String {
    print::source(&Vec::from_iter(subjects.iter().map(|subject| &subject.program)))
}

fn output(subjects: &[Subject]) -> String {
    let of = |it: &Subject| format!("{}\n{}", print::heading(&it.program), it.expected.output);
    subjects.iter().map(of).collect()
}

/// As a run case: the source, and beside it the right output. Says where, and shows a lone program.
fn save(subjects: &[Subject], mode: Mode) -> String {
    let seed = subjects[0].program.seed;
    let stem = format!("{}/generated-{seed}-{mode}", env!("CARGO_TARGET_TMPDIR"));
    for (extension, text) in [("ny", source(subjects)), ("out", output(subjects))] {
        fs::write(format!("{stem}.{extension}"), text).expect("cargo has made this folder");
    }
    let size: usize = subjects.iter().map(|subject| count_statements(&subject.program.top)).sum();
    let shown =
        if let [only] = subjects { print::declarations(&only.program) } else { String::new() };
    let flags = mode.flags().join(" ");
    format!("seed {seed}, shrunk to {size} statements: ny {flags} {stem}.ny\n{shown}")
}

pub fn report() -> String {
    let line = |(mode, count): (&Mode, &usize)| format!("{count:>7} programs passed in {mode}\n");
    PASSED.lock().unwrap().iter().map(line).collect()
}

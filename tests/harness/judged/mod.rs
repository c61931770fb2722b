//! The library beside independent judges, on seeded random input. A test puts questions to one of
//! the programs in `tests/programs/judged`, and holds each answer to that of a Rust library.

mod csv;
mod digests;
mod floats;
mod integers;
mod json;
mod regex;

use std::ops::Range;
use std::path::Path;

use fastrand::Rng;
use nytrix_host_imports::host::System;

use crate::capture::{Capture, streams};
use crate::case::Case;
use crate::test::{Test, Verdict};
use crate::{mode, random};

type Ask = fn(&mut Rng, &mut Quiz);

const SUBJECTS: [(&str, Ask); 6] = [
    ("regex", regex::ask),
    ("json", json::ask),
    ("csv", csv::ask),
    ("digests", digests::ask),
    ("integers", integers::ask),
    ("floats", floats::ask),
];

const USUAL_SEEDS: Range<u64> = 0..2;
const FAULTS_SHOWN: usize = 5;

pub fn tests() -> Vec<Test> {
    let test = |(subject, ask): (&'static str, Ask)| {
        Test::new(format!("judged::{subject}"), move || {
            let mut quiz = Quiz::default();
            random::seeds(USUAL_SEEDS).for_each(|seed| ask(&mut Rng::with_seed(seed), &mut quiz));
            quiz.put_to(&format!("tests/programs/judged/{subject}.ny"))
        })
    };
    SUBJECTS.map(test).into()
}

type Judge = Box<dyn Fn(&str) -> Verdict>;

#[derive(Default)]
struct Quiz {
    input: String,
    /// For each line of the input: what it asks, for a reader, and the judge of its answer.
    judges: Vec<(String, Judge)>,
}

impl Quiz {
    fn judge(&mut self, question: &str, about: String, judge: impl Fn(&str) -> Verdict + 'static) {
        self.input.extend([question, "\n"]);
        self.judges.push((about, Box::new(judge)));
    }

    fn expect(&mut self, question: &str, about: String, expected: String) {
        self.judge(question, about, move |answer| require(answer == expected, &expected));
    }

    fn put_to(self, path: &str) -> Verdict {
        let program = Case::on_disk(Path::new(path)).compile(mode::O2)?;
        let (stdout, stderr) = (Capture::default(), Capture::default());
        let system = System::new(streams(self.input.as_bytes(), &stdout, &stderr), Vec::new());
        let status = mode::run_wasm(&program, system)?.status;
        let output = stdout.text();
        let (asked, answered) = (self.judges.len(), output.lines().count());
        if status != 0 || asked == 0 || answered != asked {
            return Err(format!("status {status}, {answered} of {asked} lines: {}", stderr.text()));
        }
        let fault = |((about, judge), answer): (&(String, Judge), &str)| {
            judge(answer)
                .err()
                .map(|wanted| format!("{about}\n  wanted {wanted}\n     got {answer}"))
        };
        let faults: Vec<_> = self.judges.iter().zip(output.lines()).filter_map(fault).collect();
        let shown = faults[..faults.len().min(FAULTS_SHOWN)].join("\n");
        require(faults.is_empty(), &format!("{} of {asked} are wrong:\n{shown}", faults.len()))
    }
}

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// Up to `most` of the `pieces`, one after another.
fn text_of(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pick(rng, pieces)).collect()
}

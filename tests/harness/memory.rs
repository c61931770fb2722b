//! The collector keeps a program's memory near the size of what is live.

use std::path::Path;

use nytrix_host_imports::host::System;

use crate::capture::{self, Capture};
use crate::case::Case;
use crate::mode;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![three_gigabytes_of_cycles_fit_in_64_megabytes]
}

fn three_gigabytes_of_cycles_fit_in_64_megabytes() {
    let case = Case::on_disk(Path::new("tests/programs/garbage.ny"));
    let program = case.compile(mode::O2).unwrap_or_else(|problem| panic!("{problem}"));
    let output = Capture::default();
    let system = System::new(capture::streams(b"", &output, &output), Vec::new());
    let run = mode::run_wasm(&program, system).unwrap();

    assert_eq!(run.status, 0, "{}", output.text());
    let allocated: u64 = output.text().trim().parse().expect("the bytes that it allocated");
    assert!(allocated >= 3 << 30, "it allocated only {allocated} bytes");
    assert!(run.memory_bytes < 64_000_000, "its memory grew to {} bytes", run.memory_bytes);
}

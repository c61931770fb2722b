//! Random programs, which must print the same however they are optimized.

mod program;

use std::env;
use std::ops::Range;

use nytrix::{Compiler, MemoryFiles};
use nytrix_host_imports::host::System;

use crate::capture::{Capture, streams};
use crate::mode::{self, Mode};
use crate::test::{Test, Verdict};

/// Holds `FIRST..END`, for a longer search than every run can afford.
const SEEDS_VARIABLE: &str = "NYTRIX_SEEDS";
const USUAL_SEEDS: Range<u64> = 0..2;
const FUNCTIONS: usize = 40;

const OPTIMIZED: [Mode; 3] = [
    mode::O2,
    Mode { name: "O3 under gc-stress", flags: &["-O3", "--gc-stress"] },
    Mode { name: "flto", flags: &["-flto"] },
];

pub fn tests() -> Vec<Test> {
    let parse = |text: String| {
        let (first, end) = text.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    };
    let seeds = env::var(SEEDS_VARIABLE).map_or(Some(USUAL_SEEDS), parse);
    let seeds = seeds.unwrap_or_else(|| panic!("{SEEDS_VARIABLE} must be like 0..100"));
    seeds.map(|seed| Test::new(format!("generated::seed_{seed}"), move || check(seed))).collect()
}

fn check(seed: u64) -> Verdict {
    let source = program::generate(seed, FUNCTIONS);
    compare(&source).map_err(|fault| {
        let path = format!("{}/generated-{seed}.ny", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, &source).expect("cargo has made this folder");
        format!("{path}: {fault}")
    })
}

fn compare(source: &str) -> Verdict {
    let expected = output(source, mode::O0)?;
    for mode in OPTIMIZED {
        let found = output(source, mode)?;
        if found != expected {
            let alike = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
            let names = expected.lines().take(alike).filter(|line| line.starts_with('w'));
            let function = names.last().unwrap_or_default();
            let [expected, found] = [&expected, &found].map(|text| text.lines().nth(alike));
            return Err(format!("{function} prints {expected:?}, but {found:?} at {}", mode.name));
        }
    }
    Ok(())
}

fn output(source: &str, mode: Mode) -> Result<String, String> {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", source);
    let mut options = nytrix_cli::compiler_options(mode.flags)?;
    let mut compile = |verify| {
        options.verify = verify;
        let build = Compiler::new().compile("main.ny", &files, &options);
        build.program.ok_or_else(|| format!("{}: {:?}", mode.name, build.diagnostics))
    };
    // With nobody looking between them, passes share their analyses.
    let program = compile(true)?;
    if compile(false)?.bytes() != program.bytes() {
        return Err(format!("{}: verifying changes the module", mode.name));
    }
    let (stdout, stderr) = (Capture::default(), Capture::default());
    match mode.run(&program, System::new(streams(b"", &stdout, &stderr), Vec::new()))? {
        0 => Ok(stdout.text()),
        status => Err(format!("{}: status {status}: {}", mode.name, stderr.text())),
    }
}

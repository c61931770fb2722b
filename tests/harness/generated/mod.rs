//! Random programs, which must print the same however they are optimized, and on every backend.

mod program;

use std::fs;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use nytrix::{Compiler, MemoryFiles};
use nytrix_host_imports::host::System;
use tempfile::TempDir;

use crate::capture::{Capture, streams};
use crate::mode::{self, Mode};
use crate::native_mode::{self, Invocation, NativeMode};
use crate::test::{Test, Verdict};

const USUAL_SEEDS: Range<u64> = 0..2;
const FUNCTIONS: usize = 40;

const OPTIMIZED: [Mode; 3] = [
    mode::O2,
    Mode { name: "O3 under gc-stress", flags: &["-O3", "--gc-stress"] },
    Mode { name: "flto", flags: &["-flto"] },
];
const USUAL_NATIVE: [NativeMode; 3] = [native_mode::O0, native_mode::O3, native_mode::AARCH64_O3];

pub fn tests() -> Vec<Test> {
    crate::random::seeds(USUAL_SEEDS).flat_map(tests_of_seed).collect()
}

/// A program, and what it prints at O0 in wasmtime once a test has needed that.
struct Sample {
    seed: u64,
    source: String,
    expected: OnceLock<Result<String, String>>,
}

fn tests_of_seed(seed: u64) -> Vec<Test> {
    let source = program::generate(seed, FUNCTIONS);
    let sample = Arc::new(Sample { seed, source, expected: OnceLock::new() });
    let name = format!("generated::seed_{seed}");
    let natively = |&mode: &NativeMode| {
        let sample = Arc::clone(&sample);
        Test::new(format!("{name}::{}", mode.name), move || sample.saved(sample.agrees_in(mode)))
            .needing(mode.tools())
    };
    let modes = if native_mode::wants_all() { native_mode::ALL } else { &USUAL_NATIVE };
    let modes = if native_mode::host().is_some() { modes } else { &[] };
    let mut tests: Vec<_> = modes.iter().map(natively).collect();
    tests.insert(0, Test::new(name, move || sample.saved(sample.agrees_in_wasm())));
    tests
}

impl Sample {
    fn agrees_in_wasm(&self) -> Verdict {
        OPTIMIZED
            .into_iter()
            .try_for_each(|mode| self.compare(&output(&self.source, mode)?, mode.name))
    }

    fn agrees_in(&self, mode: NativeMode) -> Verdict {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("main.ny");
        fs::write(&path, &self.source).unwrap();
        let program =
            Invocation { path: &path, flags: Vec::new(), arguments: Vec::new(), input: b"" };
        mode.run(&program, &|status, stdout, stderr| {
            self.compare(&String::from_utf8_lossy(stdout), mode.name)?;
            if status == 0 { Ok(()) } else { Err(format!("status {status}: {stderr}")) }
        })
    }

    fn compare(&self, found: &str, mode: &str) -> Verdict {
        let expected = self.expected.get_or_init(|| output(&self.source, mode::O0)).as_deref()?;
        if found == expected {
            return Ok(());
        }
        let alike = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
        let names = expected.lines().take(alike).filter(|line| line.starts_with('w'));
        let function = names.last().unwrap_or_default();
        let [expected, found] = [expected, found].map(|text| text.lines().nth(alike));
        Err(format!("{function} prints {expected:?}, but {found:?} at {mode}"))
    }

    /// Saves the program if the verdict is a failure.
    fn saved(&self, verdict: Verdict) -> Verdict {
        verdict.map_err(|fault| {
            let path = format!("{}/generated-{}.ny", env!("CARGO_TARGET_TMPDIR"), self.seed);
            fs::write(&path, &self.source).expect("cargo has made this folder");
            format!("{path}: {fault}")
        })
    }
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

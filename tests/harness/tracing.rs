//! `-trace` prints the same wherever a program runs.

use std::path::Path;

use nytrix::{Compiler, OptLevel, Options, Program};
use nytrix_host_imports::host::System;

use crate::capture::{self, Capture};
use crate::case::{Case, compare_lines, rendered};
use crate::mode::{self, Mode};
use crate::native_mode::{self, Invocation, NativeMode};
use crate::read_text;
use crate::test::{Test, Verdict, from_functions};

const PROGRAM: &str = "tests/programs/traced.ny";

pub fn tests() -> Vec<Test> {
    let in_mode = |&mode: &Mode| Test::new(format!("tracing::{}", mode.name), move || traces(mode));
    let mut tests: Vec<_> = mode::ALL.iter().chain([&mode::WASI]).map(in_mode).collect();
    for &mode in native_mode::ALL.iter().filter(|_| native_mode::host().is_some()) {
        let test = Test::new(format!("tracing::{}", mode.name), move || traces_natively(mode));
        tests.push(test.needing(mode.tools()));
    }
    tests.extend(from_functions![an_untraced_program_has_none_of_it]);
    tests
}

fn compile(options: &Options) -> Result<Program, String> {
    let case = Case::on_disk(Path::new(PROGRAM));
    let build = Compiler::new().compile(&case.entry, &*case.files, options);
    let diagnostics = rendered(&build);
    build.program.ok_or(diagnostics)
}

fn judge(status: i32, stdout: &[u8], stderr: &str) -> Verdict {
    let expected = read_text(Path::new(PROGRAM).with_extension("err"));
    compare_lines(expected.as_bytes(), stderr.as_bytes())?;
    compare_lines(b"caught\n90\n", stdout)?;
    if status == 1 { Ok(()) } else { Err(format!("exit status {status}")) }
}

fn traces(mode: Mode) -> Verdict {
    let options =
        nytrix_cli::compiler_options(&[mode.flags, &["-trace", "--nyir-verify"]].concat())?;
    let (stdout, stderr) = (Capture::default(), Capture::default());
    let system = System::new(capture::streams(&[], &stdout, &stderr), Vec::new());
    let status = mode.run(&compile(&options)?, system)?;
    judge(status, &stdout.bytes(), &stderr.text())
}

fn traces_natively(mode: NativeMode) -> Verdict {
    let (path, flags) = (Path::new(PROGRAM), vec!["-trace"]);
    mode.run(&Invocation { path, flags, arguments: Vec::new(), input: b"" }, &judge)
}

fn an_untraced_program_has_none_of_it() {
    let has_tracing = |trace| {
        let mut options = Options::default();
        (options.opt_level, options.trace) = (OptLevel::O0, trace);
        String::from_utf8_lossy(compile(&options).unwrap().bytes()).contains("trace_descend")
    };
    assert!(has_tracing(true) && !has_tracing(false));
}

//! `-trace` prints the same wherever a program runs.

use std::path::Path;
use std::process::Command;

use nytrix::{Compiler, OptLevel, Options, Program, Target};
use nytrix_host_imports::host::System;

use crate::capture::{self, Capture};
use crate::case::{Case, compare_lines, rendered};
use crate::mode::{self, Mode};
use crate::test::{Test, Verdict, from_functions};
use crate::tools::Tool;
use crate::{llvm, read_text};

const PROGRAM: &str = "tests/programs/traced.ny";

pub fn tests() -> Vec<Test> {
    let in_mode = |&mode: &Mode| Test::new(format!("tracing::{}", mode.name), move || traces(mode));
    let mut tests: Vec<_> = mode::ALL.iter().chain([&mode::WASI]).map(in_mode).collect();
    for level in [OptLevel::O0, OptLevel::O3] {
        let mut test = Test::new(format!("tracing::llvm::{level:?}"), move || through_llvm(level));
        test.skipped = !cfg!(target_os = "linux");
        tests.push(test.needing(&[Tool::Clang]));
    }
    tests.extend(from_functions![an_untraced_program_has_none_of_it]);
    tests
}

fn compile(options: &Options) -> Result<Program, String> {
    let case = Case::in_memory(&read_text(PROGRAM), Default::default());
    let build = Compiler::new().compile(&case.entry, &*case.files, options);
    let diagnostics = rendered(&build);
    build.program.ok_or(diagnostics)
}

fn judge(status: Option<i32>, stdout: &[u8], stderr: &[u8]) -> Verdict {
    compare_lines(read_text(Path::new(PROGRAM).with_extension("err")).as_bytes(), stderr)?;
    compare_lines(b"caught\n90\n", stdout)?;
    if status == Some(1) { Ok(()) } else { Err(format!("exit status {status:?}")) }
}

fn traces(mode: Mode) -> Verdict {
    let mut options = nytrix_cli::compiler_options(mode.flags)?;
    (options.trace, options.verify) = (true, true);
    let (stdout, stderr) = (Capture::default(), Capture::default());
    let system = System::new(capture::streams(&[], &stdout, &stderr), Vec::new());
    let status = mode.run(&compile(&options)?, system)?;
    judge(Some(status), &stdout.bytes(), &stderr.bytes())
}

fn through_llvm(level: OptLevel) -> Verdict {
    let mut options = llvm::options(Target::host().ok_or("no native host")?, level);
    options.trace = true;
    let text = llvm::Text::of(&read_text(PROGRAM), &options)?;
    let output = Command::new(text.executable(&["-O0"])?).output().unwrap();
    judge(output.status.code(), &output.stdout, &output.stderr)
}

fn an_untraced_program_has_none_of_it() {
    let has_tracing = |trace| {
        let mut options = Options::default();
        (options.opt_level, options.trace) = (OptLevel::O0, trace);
        String::from_utf8_lossy(compile(&options).unwrap().bytes()).contains("trace_descend")
    };
    assert!(has_tracing(true) && !has_tracing(false));
}

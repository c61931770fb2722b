//! Every test that crosses crates, in one binary so that wasmtime is linked once.
//! `docs/testing.md` says what the suites are and how to add to them.

mod api;
mod backends;
mod big_input;
mod capture;
mod case;
mod child;
mod diagnostics;
mod docs;
mod embedding;
mod folders;
mod formatter;
mod fuzz_findings;
mod generated;
mod headers;
mod host;
mod import_table;
mod interop;
mod judged;
mod llvm;
mod memory;
mod mode;
mod native_mode;
mod ny;
mod packaging;
mod pending;
mod random;
mod reference;
mod reusing;
mod rough_input;
mod round_trip;
mod source_lines;
mod test;
mod tools;
mod tracing;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, FormatSetting};

use crate::pending::Pending;
use crate::test::Test;

/// As in `ny`. The tests spend much of their time compiling.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if env::var_os(ny::ACT_AS_NY).is_some() {
        nytrix_cli::main_also_linking(env::var_os(ny::ALSO_LINK).map(Into::into));
    }
    let mut arguments = Arguments::from_args();
    if !arguments.quiet {
        arguments.format.get_or_insert(FormatSetting::Terse);
    }
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
        .expect("the repository is where it was when this was built");

    let suites = [
        ("benchmarks", folders::benchmarks()),
        ("memory", memory::tests()),
        ("scale", folders::scale()),
        ("big_input", big_input::tests()),
        ("generated", generated::tests()),
        ("backends", backends::tests()),
        ("interop", interop::tests()),
        ("judged", judged::tests()),
        ("cases", folders::cases()),
        ("examples", folders::examples()),
        ("docs", docs::tests()),
        ("reference", reference::tests()),
        ("diagnostics", diagnostics::tests()),
        ("round_trip", round_trip::tests()),
        ("source_lines", source_lines::tests()),
        ("tracing", tracing::tests()),
        ("llvm", llvm::tests()),
        ("formatter", formatter::tests()),
        ("reusing", reusing::tests()),
        ("rough_input", rough_input::tests()),
        ("fuzz", fuzz_findings::tests()),
        ("embedding", embedding::tests()),
        ("api", api::tests()),
        ("import_table", import_table::tests()),
        ("headers", headers::tests()),
        ("host", host::tests()),
        ("ny", ny::tests()),
        ("packaging", packaging::tests()),
        ("tools", tools::tests()),
        ("harness", self_tests()),
    ];
    let mut tests = Vec::new();
    for (name, suite) in suites {
        if suite.is_empty() {
            tests.push(Test::new(name, || Err("this suite found nothing to test".to_owned())));
        }
        tests.extend(suite);
    }
    let tests = Pending::parse(&read_text(pending::PATH)).apply(tests);
    let trials = tests.into_iter().map(Test::into_trial).collect();
    let conclusion = libtest_mimic::run(&arguments, trials);
    print!("{}", generated::report());
    conclusion.exit_code()
}

fn self_tests() -> Vec<Test> {
    [case::self_tests(), child::self_tests(), pending::self_tests()].into_iter().flatten().collect()
}

/// A file of the repository. Bytes that are not UTF-8 are replaced.
fn read_text(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    String::from_utf8_lossy(&bytes).into()
}

//! The suites whose tests are the programs in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::case::Case;
use crate::mode::{self, Mode};
use crate::native_mode::{self, NativeMode};
use crate::test::Test;

const CASES: &str = "tests/cases";

pub fn cases() -> Vec<Test> {
    let mut tests = Vec::new();
    for path in files_under(CASES, "ny") {
        let name = name_of(path.strip_prefix(CASES).unwrap());
        if name.starts_with("reject/") {
            tests.extend(Case::on_disk(&path).reject_tests(&name));
        } else {
            let mut modes = mode::ALL.to_vec();
            modes.extend(Case::on_disk(&path).uses_the_system().then_some(mode::WASI));
            let output = path.with_extension("out");
            tests.extend(must_print(&name, &path, &output, &modes, native_mode::ALL));
        }
    }
    tests
}

/// These run for seconds, which would be hours in the interpreter or under `--gc-stress`.
pub fn benchmarks() -> Vec<Test> {
    let optimized = [native_mode::O3, native_mode::AARCH64_O3, native_mode::LLVM];
    let native = if native_mode::wants_all() { &optimized[..] } else { &[] };
    let tests_of = |path: &PathBuf| {
        let name = name_of(path.strip_prefix("tests").unwrap());
        let output = path.with_file_name("expected.out");
        must_print(&name, path, &output, &[mode::O2, mode::O3], native)
    };
    files_under("tests/bench", "ny").iter().flat_map(tests_of).collect()
}

/// Values too large for the slow modes as well.
pub fn scale() -> Vec<Test> {
    let tests_of = |name: &str, file: &str, modes: &[Mode], native: &[NativeMode]| {
        let program = Path::new("tests/programs").join(file);
        must_print(name, &program, &program.with_extension("out"), modes, native)
    };
    let both = [native_mode::O3, native_mode::O0];
    let native = if native_mode::wants_all() { &both[..] } else { &both[..1] };
    let mut tests = tests_of("scale", "scale.ny", &[mode::O0, mode::O2], native);
    tests.extend(tests_of("scale::hostile_text", "hostile-text.ny", &[mode::O2], &[]));
    tests
}

/// `examples/NAME.ny`, and `examples/NAME/main.ny` with the modules around it.
pub fn examples() -> Vec<Test> {
    let is_entry = |path: &&PathBuf| match path.components().count() {
        2 => true,
        3 => path.ends_with("main.ny"),
        _ => false,
    };
    let levels = [mode::O0, mode::O1, mode::O2, mode::O3];
    let native = [native_mode::O0, native_mode::O3, native_mode::AARCH64_O3];
    let tests_of = |path: &PathBuf| {
        must_print(&name_of(path), path, &path.with_extension("out"), &levels, &native)
    };
    files_under("examples", "ny").iter().filter(is_entry).flat_map(tests_of).collect()
}

fn must_print(
    name: &str,
    program: &Path,
    output: &Path,
    modes: &[Mode],
    native: &[NativeMode],
) -> Vec<Test> {
    let mut case = Case::on_disk(program);
    match fs::read(output) {
        Ok(expected) => case.output = Some(expected),
        Err(error) => {
            let problem = format!("{}: {error}", output.display());
            return vec![Test::new(name, || Err(problem))];
        }
    }
    let mut tests = case.run_tests(name, modes);
    tests.extend(case.native_tests(name, native));
    tests
}

/// The files with this extension at any depth, sorted. A folder called `lib` holds modules that
/// programs import, and is left out.
pub fn files_under(root: &str, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut folders = vec![PathBuf::from(root)];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten() {
            let path = entry.unwrap().path();
            if path.is_dir() && !path.ends_with("lib") {
                folders.push(path);
            } else if path.extension().is_some_and(|found| found == extension) {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}

/// The path with `/` between its parts on every system.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

//! The suites whose tests are the programs in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::case::Case;
use crate::mode::{self, Mode};
use crate::test::Test;

const CASES: &str = "tests/cases";

pub fn cases() -> Vec<Test> {
    let mut tests = Vec::new();
    for path in files_under(CASES, "ny") {
        let name = name_of(path.strip_prefix(CASES).unwrap());
        if name.starts_with("reject/") {
            tests.push(Case::on_disk(&path).reject_test(&name));
        } else {
            let mut modes = mode::ALL.to_vec();
            modes.extend(Case::on_disk(&path).uses_the_system().then_some(mode::WASI));
            tests.extend(must_print(&name, &path, &path.with_extension("out"), &modes));
        }
    }
    tests
}

/// These run for seconds, which would be hours in the interpreter or under `--gc-stress`.
pub fn benchmarks() -> Vec<Test> {
    let tests_of = |path: &PathBuf| {
        let name = name_of(path.strip_prefix("tests").unwrap());
        must_print(&name, path, &path.with_file_name("expected.out"), &[mode::O2, mode::O3])
    };
    files_under("tests/bench", "ny").iter().flat_map(tests_of).collect()
}

/// Values too large for the slow modes as well.
pub fn scale() -> Vec<Test> {
    let program = Path::new("tests/programs/scale.ny");
    must_print("scale", program, &program.with_extension("out"), &[mode::O0, mode::O2])
}

/// `examples/NAME.ny`, and `examples/NAME/main.ny` with the modules around it.
pub fn examples() -> Vec<Test> {
    let is_entry = |path: &&PathBuf| match path.components().count() {
        2 => true,
        3 => path.ends_with("main.ny"),
        _ => false,
    };
    let levels = [mode::O0, mode::O1, mode::O2, mode::O3];
    let tests_of =
        |path: &PathBuf| must_print(&name_of(path), path, &path.with_extension("out"), &levels);
    files_under("examples", "ny").iter().filter(is_entry).flat_map(tests_of).collect()
}

fn must_print(name: &str, program: &Path, output: &Path, modes: &[Mode]) -> Vec<Test> {
    let mut case = Case::on_disk(program);
    match fs::read(output) {
        Ok(expected) => case.output = Some(expected),
        Err(error) => {
            let problem = format!("{}: {error}", output.display());
            return vec![Test::new(name, || Err(problem))];
        }
    }
    case.run_tests(name, modes)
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

//! The fuzz targets, on each input that once showed a fault, and on a seed.

#[path = "../../fuzz/src/lib.rs"]
mod targets;

use std::fs;
use std::path::Path;

use crate::folders::{files_under, name_of};
use crate::test::Test;

type Target = fn(&[u8]);

const TARGETS: [(&str, Target, &str); 5] = [
    ("checker", targets::checker, "tests/frozen/v1/program.ny"),
    ("formatter", targets::formatter, "tests/frozen/v1/program.ny"),
    ("frozen", targets::frozen, "fuzz/seeds/empty-program.nym"),
    ("nyir", targets::nyir, "compiler/nyir/tests/nyir/every-form.nyir"),
    ("syntax", targets::syntax, "tests/frozen/v1/program.ny"),
];

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for (name, target, seed) in TARGETS {
        let findings = files_under(&format!("fuzz/findings/{name}"), "input");
        for path in findings.into_iter().chain([seed.into()]) {
            let file = name_of(Path::new(path.file_name().unwrap()));
            tests.push(Test::new(format!("fuzz::{name}::{file}"), move || {
                target(&fs::read(path).unwrap());
                Ok(())
            }));
        }
    }
    tests
}

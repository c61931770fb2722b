//! Each conformance case as a module, under entry files that change what it finds around it.

use std::path::Path;

use nytrix::{Files, ReadError};

use super::Builder;
use crate::case::Case;
use crate::test::Test;
use crate::{folders, native_mode};

/// Each is built eight times, so a usual run takes one case of this many.
const SHARE: usize = 40;
const ENTRY: &str = "entry-of-the-test.ny";
/// Loads more of the library, takes the first kind and a file's number, and has a common method.
const RIVAL: &str = "use std.math.complex
struct Rival { int x, fn len(self it) int { it.x } }
print(Rival(1))";
const TARGETS: [&str; 3] = ["wasm32", "x86_64-linux", "wasm32"];

pub fn tests() -> Vec<Test> {
    let step = if native_mode::wants_all() { 1 } else { SHARE };
    let paths = folders::files_under("tests/cases/run", "ny").into_iter().step_by(step);
    let test = |(path, &target): (std::path::PathBuf, _)| {
        Test::new(format!("reusing::{}", folders::name_of(&path)), move || {
            as_a_module(&path, target);
            Ok(())
        })
    };
    paths.zip(TARGETS.iter().cycle()).map(test).collect()
}

struct Around<'a> {
    case: &'a Case,
    entry: String,
}

impl Files for Around<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match path {
            ENTRY => Ok(self.entry.clone().into_bytes()),
            "rival.ny" => Ok(RIVAL.into()),
            _ => self.case.files.read(path),
        }
    }
}

fn as_a_module(path: &Path, target: &str) {
    let case = Case::on_disk(path);
    let has_main = std::fs::read_to_string(path).unwrap().contains("\nfn main(");
    let import = format!("use \"{}\" as tested\n", case.entry);
    let whole = format!("{import}{}", if has_main { "tested.main()\n" } else { "" });
    let mut builder = Builder::new(&["--target", target]);
    let mut build = |entry| builder.build(ENTRY, &Around { case: &case, entry });
    build(import);
    build(whole.clone());
    let again = build(format!("{whole};; only a comment is new"));
    assert!(again.redone.is_empty() && (again.has_program || !case.is_for_wasm()), "{again:?}");
    build(format!("use \"rival.ny\"\n{whole}"));
}

//! A snapshot of every diagnostic, as its reader sees it.

use std::path::{Path, PathBuf};

use crate::case::{self, Case};
use crate::test::{Test, Verdict};
use crate::{folders, mode};

const FOLDER: &str = "tests/diagnostics";
/// It reports a bug in the compiler, so any source that drew it would be a bug to fix.
const INTERNAL_ERROR: &str = "E0005";
/// Only an extension draws it, as `api::extensions` does.
const FAILED_EXTENSION: &str = "E0007";

/// A test for each code, and for each source that is left over from a code that is gone.
pub fn tests() -> Vec<Test> {
    let mut sources: Vec<PathBuf> = folders::files_under(FOLDER, "ny");
    let codes = nytrix::diagnostic_codes()
        .filter(|code| ![INTERNAL_ERROR, FAILED_EXTENSION].contains(code));
    sources.extend(codes.map(|code| format!("{FOLDER}/{code}.ny").into()));
    sources.sort();
    sources.dedup();
    let test_of = |source: PathBuf| {
        let code = source.file_stem().unwrap().to_string_lossy().into_owned();
        Test::new(format!("diagnostics/{code}"), move || matches_snapshot(&code, &source))
    };
    sources.into_iter().map(test_of).collect()
}

/// The source need not exist: that is how the code for a missing file is drawn.
fn matches_snapshot(code: &str, source: &Path) -> Verdict {
    let build = Case::on_disk(source).build(mode::O0)?;
    let shown = case::rendered(&build);
    if !build.diagnostics.iter().any(|diagnostic| diagnostic.code == code) {
        return Err(format!("{} does not draw {code}:\n{shown}", source.display()));
    }
    insta::with_settings!({
        snapshot_path => "../diagnostics",
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(code, shown);
    });
    Ok(())
}

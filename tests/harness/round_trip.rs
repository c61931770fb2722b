//! The text form of NYIR holds all of a real program.

use std::path::Path;

use nytrix_nyir::{text, verify};

use crate::case::Case;
use crate::test::{Test, Verdict};
use crate::{folders, mode};

/// Topics that between them use every construct of the language.
const TOPICS: [&str; 8] =
    ["control", "data", "errors", "everyday", "functions", "memory", "modules", "values"];

pub fn tests() -> Vec<Test> {
    let cases_of = |topic| folders::files_under(&format!("tests/cases/run/{topic}"), "ny");
    let test_of = |topic| {
        let cases = cases_of(topic);
        Test::new(format!("round_trip::{topic}"), move || {
            assert!(!cases.is_empty());
            let named = |path: &Path, problem| format!("{}: {problem}", path.display());
            cases.iter().try_for_each(|path| survives(path).map_err(|why| named(path, why)))
        })
    };
    TOPICS.map(test_of).into()
}

fn survives(path: &Path) -> Verdict {
    let dumping = mode::Mode { name: "dump", flags: &["--nyir-dump-raw", "--nyir-dump"] };
    let dumps = Case::on_disk(path).build(dumping)?.dumps;
    for dump in [dumps.raw_nyir, dumps.nyir] {
        let dump = dump.ok_or("it does not compile")?;
        let module = text::parse(&dump)?;
        if let Some(fault) = verify(&module).first() {
            return Err(format!("what was parsed is malformed: {fault}"));
        }
        crate::case::compare_lines(dump.as_bytes(), text::print(&module).as_bytes())?;
    }
    Ok(())
}

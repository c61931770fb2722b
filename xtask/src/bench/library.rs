//! How fast the standard library is beside CPython's, on the programs in `tests/bench/library`.

use anyhow::Result;

use super::Bench;
use super::measure::best_of;
use super::report::Limit::AtMost;
use super::report::{Bar, Table};
use super::running::expected_output;
use super::toolchain::Toolchain;

const PROGRAMS: [&str; 5] = ["json", "regex", "sha256", "sort", "power-mod"];

/// Beside `main.py`, where that uses instructions that only some processors have.
const PORTABLE_TWIN: &str = "portable.py";

pub fn against_python(bench: &Bench) -> Result<Vec<Bar>> {
    let nytrix = Toolchain::native_nytrix(bench, "Nytrix", "own");
    let heading = format!("library at O{}, ms", bench.level);
    let mut times = Table::new(heading, &["CPython", nytrix.title, "CPython, portable C"], 0);
    for program in PROGRAMS {
        eprintln!("  {program}");
        let name = format!("library/{program}");
        let (folder, executable) = (bench.folder(&name), bench.scratch(&name)?.join("main"));
        nytrix.compile(bench, &folder, &executable)?;
        let python = |script| bench.timed_program(&bench.python).arg(folder.join(script));
        let mut commands = vec![python("main.py"), bench.timed_program(&executable)];
        commands.extend(folder.join(PORTABLE_TWIN).is_file().then(|| python(PORTABLE_TWIN)));
        let usages = best_of(bench.runs, commands, &expected_output(bench, &name)?)?;
        times.add(program, (0..3).map(|column| usages.get(column).map(|it| it.milliseconds)));
    }
    print!("{times}");

    let bar = |(program, figure)| Bar {
        measure: format!("{program} over CPython's"),
        figure,
        limit: AtMost(3.0),
        unit: "x",
    };
    Ok(times.ratios(1, 0).into_iter().map(bar).collect())
}

//! What `ny`'s cache saves on a project of many modules.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::cmd;

use super::measure::best_of;
use super::report::Limit::AtLeast;
use super::report::{Bar, Table};
use super::{BENCHMARKS, Bench};

const MODULES: usize = 100;
const LINES_IN_EACH: &str = "100";

pub fn rebuilds(bench: &Bench) -> Result<Vec<Bar>> {
    let (shell, python, folder) = (&bench.project.shell, &bench.python, bench.scratch("modules")?);
    let source = cmd!(shell, "{python} {BENCHMARKS}/gen-source ny {LINES_IN_EACH}").read()?;
    let write_module = |number: usize, mark: u32| {
        let own = source.replace("fn main() {", &format!("fn run{number}() {{\n   print({mark})"));
        shell.write_file(folder.join(format!("m{number}.ny")), own)
    };
    (0..MODULES).try_for_each(|number| write_module(number, 0))?;
    let uses = (0..MODULES).map(|it| format!("use \"m{it}.ny\" (run{it})\nrun{it}()\n"));
    shell.write_file(folder.join("main.ny"), uses.collect::<String>())?;

    shell.remove_path(folder.join("cache"))?;
    let mut best = [f64::INFINITY; 4];
    for edit in 0..=bench.runs {
        write_module(MODULES / 2, edit)?;
        shell.remove_path(folder.join("empty-cache"))?;
        let builds = [
            ("cold", None),
            ("edited", Some("cache")),
            ("unchanged", Some("cache")),
            ("first", Some("empty-cache")),
        ];
        for ((name, cache), best) in builds.into_iter().zip(&mut best) {
            let milliseconds = build(bench, &folder, name, cache)?;
            // The first round only fills the cache.
            *best = if edit == 0 { *best } else { best.min(milliseconds) };
            let [made, cold] = [name, "cold"].map(|it| shell.read_binary_file(folder.join(it)));
            ensure!(made? == cold?, "the {name} build differs from the cold one");
        }
    }

    let columns = &["cold", "after an edit", "unchanged", "filling the cache"];
    let mut times = Table::new("build time, ms", columns, 0);
    times.add(&format!("{MODULES} modules"), best.map(Some));
    print!("{times}");
    Ok(vec![Bar {
        measure: format!("a cold build over one after an edit to one module of {MODULES}"),
        figure: best[0] / best[1],
        limit: AtLeast(3.0),
        unit: "x",
    }])
}

/// Gives the milliseconds.
fn build(bench: &Bench, folder: &Path, output: &str, cache: Option<&str>) -> Result<f64> {
    let ny = match cache {
        Some(cache) => bench.timed_program(&bench.ny).env("NYTRIX_CACHE_DIR", folder.join(cache)),
        None => bench.timed_program(&bench.ny).arg("--no-cache"),
    };
    let ny = ny.args(["--emit=obj", "-o"]);
    let ny = ny.arg(folder.join(output)).arg(folder.join("main.ny"));
    Ok(best_of(1, vec![ny], b"")?[0].milliseconds)
}

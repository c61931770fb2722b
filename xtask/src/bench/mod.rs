//! `cargo xtask bench`: builds each benchmark with each toolchain and times the modules in Node.
//! `docs/performance.md` explains the method.

mod report;
mod toolchain;

use std::num::NonZeroU32;
use std::path::{self, Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use xshell::cmd;

use crate::flags::Bench;
use crate::project::Project;
use crate::setup;
use report::{Measurement, Row};
use toolchain::Toolchain;

const BENCHMARKS: &str = "tests/bench";

/// With these, V8 optimizes the whole module before the clock starts.
const NODE_FLAGS: [&str; 3] = ["--no-warnings", "--no-liftoff", "--no-wasm-lazy-compilation"];

pub fn run(project: &Project, flags: &Bench) -> Result<()> {
    let names = choose(project, &flags.name)?;
    let level = flags.level.unwrap_or(2);
    ensure!(level <= 3, "the optimization levels are 0 to 3");

    setup::npm_packages(project)?;
    project.npm_tool("tsc").args(["--project", BENCHMARKS]).run()?;
    let ny = compiler(project, flags)?;
    let mut toolchains = vec![Toolchain::clang(setup::clang(project)?)];
    toolchains.push(Toolchain::nytrix(&ny, level));
    if flags.untyped {
        toolchains.push(Toolchain::untyped_nytrix(&ny, level));
    }
    if flags.assemblyscript {
        toolchains.extend(Toolchain::assemblyscript(project));
    }

    let mut rows = Vec::new();
    for name in names {
        eprintln!("measuring {name}");
        let runs = flags.runs.map_or(5, NonZeroU32::get);
        rows.push(measure(project, name, &toolchains, runs)?);
    }
    let titles: Vec<_> = toolchains.iter().map(|toolchain| toolchain.title).collect();
    print!("{}", report::render(&titles, &rows));

    let failures: Vec<_> = rows.iter().flat_map(|row| row.failures(&titles)).collect();
    ensure!(failures.is_empty(), "some benchmarks failed\n{}", failures.join("\n"));
    Ok(())
}

fn choose(project: &Project, chosen: &[String]) -> Result<Vec<String>> {
    let folders = project.shell.read_dir(BENCHMARKS)?;
    let known: Vec<_> = folders
        .iter()
        .filter(|folder| folder.join("expected.out").is_file())
        .filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned()))
        .collect();
    if let Some(name) = chosen.iter().find(|name| !known.contains(name)) {
        bail!("there is no benchmark `{name}`; the benchmarks are {}", known.join(", "));
    }
    Ok(if chosen.is_empty() { known } else { chosen.to_vec() })
}

fn compiler(project: &Project, flags: &Bench) -> Result<PathBuf> {
    if let Some(ny) = &flags.ny {
        ensure!(ny.is_file(), "there is no compiler at {}", ny.display());
        return Ok(path::absolute(ny)?);
    }
    project.cargo().args(["build", "--release"]).run()?;
    Ok(project.ny("release"))
}

/// The toolchains take turns, so that a change in the machine's load falls on all of them.
fn measure(project: &Project, name: String, toolchains: &[Toolchain], runs: u32) -> Result<Row> {
    let folder = project.shell.current_dir().join(BENCHMARKS).join(&name);
    let output = project.shell.create_dir(project.target.join("bench").join(&name))?;
    let mut cells: Vec<Option<Result<Measurement>>> = toolchains.iter().map(|_| None).collect();
    for _ in 0..runs {
        for (toolchain, cell) in toolchains.iter().zip(&mut cells) {
            if !folder.join(toolchain.source).is_file() {
                continue;
            }
            let module = output.join(toolchain.title.replace(' ', "-")).with_extension("wasm");
            let once = || measure_once(project, toolchain, &folder, &module);
            *cell = Some(match cell.take() {
                None => once(),
                Some(best) => best.and_then(|best| Ok(best.better(once()?))),
            });
        }
    }
    Ok(Row { name, cells })
}

fn measure_once(
    project: &Project,
    toolchain: &Toolchain,
    folder: &Path,
    module: &Path,
) -> Result<Measurement> {
    let shell = &project.shell;
    shell.remove_path(module)?;
    let start = Instant::now();
    toolchain.compile(shell, folder, module)?;
    let compile_seconds = start.elapsed().as_secs_f64();

    let timer = Path::new(BENCHMARKS).join("dist/tests/bench/time-module.js");
    let run = cmd!(shell, "node {NODE_FLAGS...} {timer} {module}").ignore_status().output()?;
    let stderr = String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "it ended with {}: {}", run.status, stderr.trim());
    let expected = shell.read_binary_file(folder.join("expected.out"))?;
    ensure!(run.stdout == expected, "its output is not expected.out");

    let run_seconds = stderr.trim().parse().with_context(|| format!("it reported {stderr:?}"))?;
    Ok(Measurement { run_seconds, compile_seconds, bytes: module.metadata()?.len() })
}

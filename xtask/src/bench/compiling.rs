//! How long the compiler takes on the programs of `gen-source`, and how that grows.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, cmd};

use super::measure::best_of;
use super::report::Limit::{AtLeast, AtMost};
use super::report::{Bar, Table};
use super::{BENCHMARKS, Bench};

const LINES: u32 = 10_000;

/// A way for a program to be long.
struct Shape {
    name: &'static str,
    flag: Option<&'static str>,
    /// Of the shorter program: enough that the cost of starting does not hide how the rest grows.
    lines: u32,
}

const MANY_FUNCTIONS: Shape = Shape { name: "many functions", flag: None, lines: LINES };
const ONE_FUNCTION: Shape =
    Shape { name: "one function", flag: Some("--one-function"), lines: 3000 };

pub fn against_clang(bench: &Bench) -> Result<Vec<Bar>> {
    let c_source = generate(bench, "c", &MANY_FUNCTIONS, LINES)?;
    let clang = bench.timed_program(&bench.clang).args(["-O0", "-c", "-w", "-o"]);
    let clang = clang.arg(c_source.with_extension("o")).arg(&c_source);
    let source = generate(bench, "ny", &MANY_FUNCTIONS, LINES)?;
    let usages = best_of(bench.runs, vec![clang, compile(bench, &source)], b"")?;
    check_twins_agree(bench, &source, &c_source)?;

    let mut times = Table::new("compile time, ms", &["clang -O0 -c", "ny -O2"], 0);
    times.add(&format!("{LINES} lines"), usages.iter().map(|usage| Some(usage.milliseconds)));
    print!("{times}");
    Ok(vec![Bar {
        measure: format!("clang -O0's compile time over ny -O2's, at {LINES} lines"),
        figure: usages[0].milliseconds / usages[1].milliseconds,
        limit: AtLeast(2.0),
        unit: "x",
    }])
}

pub fn scaling(bench: &Bench) -> Result<Vec<Bar>> {
    let mut bars = Vec::new();
    for shape in [MANY_FUNCTIONS, ONE_FUNCTION] {
        let short = generate(bench, "ny", &shape, shape.lines)?;
        let long = generate(bench, "ny", &shape, shape.lines * 10)?;
        let usages = best_of(bench.runs, vec![compile(bench, &short), compile(bench, &long)], b"")?;

        let heading = format!("ny -O2 on {}", shape.name);
        let mut table = Table::new(heading, &["short", "ten times as long"], 0);
        let from = format!("from {} lines", shape.lines);
        table.add(&format!("time {from}, ms"), usages.iter().map(|it| Some(it.milliseconds)));
        table.add(&format!("memory {from}, MB"), usages.iter().map(|it| Some(it.megabytes)));
        print!("{table}");

        for (quantity, (_, figure)) in ["time", "memory"].into_iter().zip(table.ratios(1, 0)) {
            let measure = format!("compile {quantity} for ten times the lines, in {}", shape.name);
            bars.push(Bar { measure, figure, limit: AtMost(12.0), unit: "x" });
        }
    }
    Ok(bars)
}

fn generate(bench: &Bench, language: &str, shape: &Shape, lines: u32) -> Result<PathBuf> {
    let (shell, python, flag) = (&bench.project.shell, &bench.python, shape.flag);
    let name = format!("{}-{lines}.{language}", shape.name.replace(' ', "-"));
    let (path, lines) = (bench.scratch("generated")?.join(name), lines.to_string());
    let generator = cmd!(shell, "{python} {BENCHMARKS}/gen-source {language} {lines} {flag...}");
    shell.write_file(&path, generator.output()?.stdout)?;
    Ok(path)
}

fn compile<'a>(bench: &'a Bench, source: &Path) -> Cmd<'a> {
    let module = source.with_extension("wasm");
    bench
        .timed_program(&bench.ny)
        .args(["--no-cache", "--target", "wasm32", "-O2", "-o"])
        .arg(module)
        .arg(source)
}

/// A fast compiler counts for nothing if its module is wrong.
fn check_twins_agree(bench: &Bench, source: &Path, c_source: &Path) -> Result<()> {
    let (shell, ny, clang) = (&bench.project.shell, &bench.ny, &bench.clang);
    let (module, twin) = (source.with_extension("wasm"), c_source.with_file_name("twin.wasm"));
    cmd!(shell, "{clang} --target=wasm32-wasi -w -o {twin} {c_source}").quiet().run()?;
    let printed = cmd!(shell, "{ny} {module}").read()?;
    let expected = bench.timed_module(&twin).ignore_stderr().read()?;
    ensure!(printed == expected, "the program printed {printed}, and its twin in C {expected}");
    Ok(())
}

//! How fast native code runs, and how soon `ny` has run a short program.

use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::{Cmd, cmd};

use super::Bench;
use super::measure::best_of;
use super::report::Limit::AtMost;
use super::report::{Bar, Table};
use super::running::expected_output;
use super::toolchain::Toolchain;

/// A start takes milliseconds, so it is tried this many times as often as a benchmark.
const STARTS_PER_RUN: u32 = 10;

pub fn all(bench: &Bench) -> Result<Vec<Bar>> {
    let mut bars = run_times(bench)?;
    bars.push(start(bench)?);
    Ok(bars)
}

fn run_times(bench: &Bench) -> Result<Vec<Bar>> {
    let _same_clang = bench.project.shell.push_env("CLANG", &bench.clang);
    let toolchains = [
        Toolchain::native_clang(bench),
        Toolchain::native_nytrix(bench, "Nytrix", "own"),
        Toolchain::native_nytrix(bench, "Nytrix by LLVM", "llvm"),
    ];
    let titles = toolchains.each_ref().map(|toolchain| toolchain.title);
    let mut times = Table::new(format!("native run time at O{}, ms", bench.level), &titles, 0);
    for name in &bench.names {
        eprintln!("  {name}");
        let mut commands = Vec::new();
        for toolchain in &toolchains {
            let executable = bench.scratch(name)?.join(toolchain.title.replace(' ', "-"));
            toolchain.compile(bench, &bench.folder(name), &executable)?;
            commands.push(bench.timed_program(&executable));
        }
        let usages = best_of(bench.runs, commands, &expected_output(bench, name)?)?;
        times.add(name, usages.iter().map(|usage| Some(usage.milliseconds)));
    }
    print!("{times}");

    let bar = |(column, code, most): (usize, &str, f64)| {
        let measure = format!("{code} at O{} over clang -O2; geometric mean", bench.level);
        let figure = times.mean_ratio(column)?;
        Some(Bar { measure, figure, limit: AtMost(most), unit: "x" })
    };
    Ok([(1, "native code", 1.3), (2, "the LLVM route", 1.1)].into_iter().filter_map(bar).collect())
}

fn start(bench: &Bench) -> Result<Bar> {
    let (shell, ny, python) = (&bench.project.shell, &bench.ny, &bench.python);
    let hello = bench.scratch("hello")?.join("hello.ny");
    shell.write_file(&hello, "print(1)\n")?;
    let commands = [cmd!(shell, "{python} -c 'print(1)'"), cmd!(shell, "{ny} --no-cache {hello}")];
    let mut best = [f64::INFINITY; 2];
    for _ in 0..bench.runs * STARTS_PER_RUN {
        for (command, best) in commands.iter().zip(&mut best) {
            *best = best.min(wall_milliseconds(command)?);
        }
    }

    let mut times = Table::new("start to end, ms", &["python3 -c 'print(1)'", "ny hello.ny"], 1);
    times.add("wall time", best.map(Some));
    print!("{times}");
    Ok(Bar {
        measure: "ny hello.ny over python3 -c 'print(1)'".to_owned(),
        figure: best[1] / best[0],
        limit: AtMost(1.0),
        unit: "x",
    })
}

fn wall_milliseconds(command: &Cmd<'_>) -> Result<f64> {
    let started = Instant::now();
    let printed = command.read()?;
    let elapsed = started.elapsed();
    ensure!(printed == "1", "`{command}` printed {printed:?}");
    Ok(elapsed.as_secs_f64() * 1e3)
}

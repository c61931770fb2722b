//! How fast the benchmarks run, and in how much memory.

use anyhow::Result;

use super::Bench;
use super::measure::{Usage, best_of};
use super::report::Limit::{AtLeast, AtMost};
use super::report::{Bar, Table};
use super::toolchain::Toolchain;

pub fn typed(bench: &Bench) -> Result<Vec<Bar>> {
    let mut toolchains = vec![Toolchain::clang(bench), Toolchain::nytrix(bench)];
    toolchains.extend(Toolchain::assemblyscript(bench));
    let titles: Vec<_> = toolchains.iter().map(|toolchain| toolchain.title).collect();
    let mut times = Table::new(format!("run time at O{}, ms", bench.level), &titles, 0);
    let mut memory = Table::new("linear memory, MB", &titles, 1);
    for name in &bench.names {
        let usages = run_modules(bench, name, &toolchains)?;
        times.add(name, usages.iter().map(|usage| usage.map(|it| it.milliseconds)));
        memory.add(name, usages.iter().map(|usage| usage.map(|it| it.megabytes)));
    }
    print!("{times}{memory}");

    let measure = format!("run time at O{} over clang's", bench.level);
    let mean = times.mean_ratio(1).map(|figure| Bar {
        measure: format!("{measure}; geometric mean"),
        figure,
        limit: AtMost(1.15),
        unit: "x",
    });
    let excess = memory.compare([1, 0], |own, clangs| own - 3.0 * clangs);
    let bars = [
        mean,
        Bar::worst(&measure, times.ratios(1, 0), AtMost(1.8), "x"),
        Bar::worst("memory beyond three times clang's", excess, AtMost(8.0), " MB"),
    ];
    Ok(bars.into_iter().flatten().collect())
}

pub fn untyped(bench: &Bench) -> Result<Vec<Bar>> {
    let toolchains = [Toolchain::nytrix(bench), Toolchain::untyped_nytrix(bench)];
    let heading = format!("run time at O{}, ms", bench.level);
    let mut times = Table::new(heading, &["typed", "untyped", "CPython"], 0);
    for name in bench.names.iter().filter(|name| bench.folder(name).join("untyped.ny").is_file()) {
        let mut usages = run_modules(bench, name, &toolchains)?;
        // Once is enough for a run that takes many seconds.
        let python = bench.timed_program(&bench.python).arg(bench.folder(name).join("main.py"));
        usages.push(best_of(1, vec![python], &expected_output(bench, name)?)?.pop());
        times.add(name, usages.iter().map(|usage| usage.map(|it| it.milliseconds)));
    }
    print!("{times}");

    let bars = [
        Bar::worst("untyped run time over typed", times.ratios(1, 0), AtMost(3.0), "x"),
        Bar::worst("CPython's run time over untyped", times.ratios(2, 1), AtLeast(10.0), "x"),
    ];
    Ok(bars.into_iter().flatten().collect())
}

/// One entry for each toolchain, which is `None` if the benchmark has no source for it.
fn run_modules(bench: &Bench, name: &str, toolchains: &[Toolchain]) -> Result<Vec<Option<Usage>>> {
    eprintln!("  {name}");
    let modules = toolchains.iter().map(|toolchain| toolchain.build(bench, name));
    let modules = modules.collect::<Result<Vec<_>>>()?;
    let commands = modules.iter().flatten().map(|module| bench.timed_module(module)).collect();
    let mut usages = best_of(bench.runs, commands, &expected_output(bench, name)?)?.into_iter();
    Ok(modules.iter().map(|module| module.as_ref().and_then(|_| usages.next())).collect())
}

pub fn expected_output(bench: &Bench, name: &str) -> Result<Vec<u8>> {
    Ok(bench.project.shell.read_binary_file(bench.folder(name).join("expected.out"))?)
}

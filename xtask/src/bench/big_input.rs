//! How time and memory grow with the programs of `tests/programs/big-input.txt`.

#[path = "../../../tests/harness/big_input/shapes.rs"]
mod shapes;

use std::path::PathBuf;

use anyhow::Result;

use super::Bench;
use super::measure::{Usage, best_of};
use super::report::Limit::AtMost;
use super::report::{Bar, Table};
use shapes::Shape;

const GROWTH: usize = 4;
/// Quadratic work would take 16 times as much. Linear work takes over 4, since it outgrows caches.
const MOST_GROWTH: f64 = 8.0;

pub fn growth(bench: &Bench) -> Result<Vec<Bar>> {
    let mut bars = Vec::new();
    for (what, builds_module) in [("run natively", false), ("build a module", true)] {
        let columns = ["its size", "four times that"];
        let mut times = Table::new(format!("ms to {what}"), &columns, 0);
        let mut memory = Table::new(format!("MB to {what}"), &columns, 0);
        for shape in shapes::all().into_iter().filter(|shape| !shape.is_fixed) {
            let larger = Shape { size: shape.size * GROWTH, ..shape };
            let usages =
                [measure(bench, shape, builds_module)?, measure(bench, larger, builds_module)?];
            times.add(shape.name, usages.map(|usage| Some(usage.milliseconds)));
            memory.add(shape.name, usages.map(|usage| Some(usage.megabytes)));
        }
        for (quantity, table) in [("time", times), ("memory", memory)] {
            print!("{table}");
            let worst = table.ratios(1, 0).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
            bars.extend(worst.map(|(name, figure)| Bar {
                measure: format!("{quantity} to {what} at four times the size, at worst ({name})"),
                figure,
                limit: AtMost(MOST_GROWTH),
                unit: "x",
            }));
        }
    }
    Ok(bars)
}

fn measure(bench: &Bench, shape: Shape, builds_module: bool) -> Result<Usage> {
    let entry = write(bench, shape)?;
    let ny = bench.timed_program(&bench.ny).arg("--no-cache");
    let (command, output) = match builds_module {
        true => (ny.arg("-o").arg(entry.with_extension("wasm")), String::new()),
        false => (ny, format!("{}\n", shape.size)),
    };
    Ok(best_of(bench.runs, vec![command.arg(entry)], output.as_bytes())?[0])
}

/// Gives the entry file.
fn write(bench: &Bench, shape: Shape) -> Result<PathBuf> {
    let folder = bench.scratch(&format!("big-input/{}-{}", shape.name, shape.size))?;
    for (name, text) in shape.files() {
        bench.project.shell.write_file(folder.join(name), text)?;
    }
    Ok(folder.join("main.ny"))
}

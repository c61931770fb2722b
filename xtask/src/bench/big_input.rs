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

#[derive(Clone, Copy)]
enum Task {
    Run,
    FillCache,
    BuildModule,
}

const TASKS: [(&str, Task); 3] = [
    ("run natively", Task::Run),
    ("fill the cache and run", Task::FillCache),
    ("build a module", Task::BuildModule),
];

pub fn growth(bench: &Bench) -> Result<Vec<Bar>> {
    let mut bars = Vec::new();
    for (what, task) in TASKS {
        let columns = ["its size", "four times that"];
        let mut times = Table::new(format!("ms to {what}"), &columns, 0);
        let mut memory = Table::new(format!("MB to {what}"), &columns, 0);
        for shape in shapes::all().into_iter().filter(|shape| !shape.is_fixed) {
            let larger = Shape { size: shape.size * GROWTH, ..shape };
            let usages = [measure(bench, shape, task)?, measure(bench, larger, task)?];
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

fn measure(bench: &Bench, shape: Shape, task: Task) -> Result<Usage> {
    let entry = write(bench, shape)?;
    let ny = bench.timed_program(&bench.ny);
    let size = format!("{}\n", shape.size);
    let (command, output, runs) = match task {
        Task::Run => (ny.arg("--no-cache"), size, bench.runs),
        Task::FillCache => {
            let cache = entry.with_file_name("cache");
            bench.project.shell.remove_path(&cache)?;
            // A second run would find it full.
            (ny.env("NYTRIX_CACHE_DIR", cache), size, 1)
        }
        Task::BuildModule => {
            let module = entry.with_extension("wasm");
            (ny.args(["--no-cache", "-o"]).arg(module), String::new(), bench.runs)
        }
    };
    Ok(best_of(runs, vec![command.arg(entry)], output.as_bytes())?[0])
}

/// Gives the entry file.
fn write(bench: &Bench, shape: Shape) -> Result<PathBuf> {
    let folder = bench.scratch(&format!("big-input/{}-{}", shape.name, shape.size))?;
    for (name, text) in shape.files() {
        bench.project.shell.write_file(folder.join(name), text)?;
    }
    Ok(folder.join("main.ny"))
}

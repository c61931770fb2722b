//! How large the modules are at O2.

use std::path::Path;

use anyhow::Result;

use super::Bench;
use super::report::Limit::AtMost;
use super::report::{Bar, Table};
use super::toolchain::Toolchain;

pub fn modules(bench: &Bench) -> Result<Vec<Bar>> {
    let [default, wasi] = ["wasm32", "wasm32-wasi"].map(|it| Toolchain::nytrix_for(bench, it, 2));
    let hello = Bar {
        measure: "hello world at O2".to_owned(),
        figure: hello_world(bench, &default)?,
        limit: AtMost(500.0),
        unit: " bytes",
    };

    let mut toolchains = vec![Toolchain::clang(bench), default, wasi];
    toolchains.extend(Toolchain::assemblyscript(bench));
    let titles: Vec<_> = toolchains.iter().map(|toolchain| toolchain.title).collect();
    let mut sizes = Table::new("module size at O2, kB", &titles, 1);
    for name in &bench.names {
        let mut row = Vec::new();
        for toolchain in &toolchains {
            let bytes = toolchain.build(bench, name)?.as_deref().map(size_of).transpose()?;
            row.push(bytes.map(|bytes| bytes / 1e3));
        }
        sizes.add(name, row);
    }
    print!("{sizes}");

    let larger = sizes.compare([1, 2], f64::max);
    let largest = Bar::worst("module size at O2, on either target", larger, AtMost(18.0), " kB");
    Ok([hello].into_iter().chain(largest).collect())
}

fn hello_world(bench: &Bench, toolchain: &Toolchain) -> Result<f64> {
    let folder = bench.scratch("hello")?;
    bench.project.shell.write_file(folder.join("main.ny"), "print(\"Hello, world!\")\n")?;
    let module = folder.join("main.wasm");
    toolchain.compile(bench, &folder, &module)?;
    size_of(&module)
}

fn size_of(module: &Path) -> Result<f64> {
    Ok(module.metadata()?.len() as f64)
}

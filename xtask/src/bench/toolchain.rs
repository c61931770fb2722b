//! The ways to turn a benchmark into a Wasm module or an executable.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use super::Bench;

pub struct Toolchain {
    /// Heads its column in a table.
    pub title: &'static str,
    /// The file of a benchmark that it compiles.
    source: &'static str,
    program: PathBuf,
    flags: Vec<String>,
    libraries: &'static [&'static str],
}

impl Toolchain {
    pub fn clang(bench: &Bench) -> Self {
        // The expected outputs need strict IEEE arithmetic, so no multiply-add may be fused.
        let flags = "--target=wasm32-wasi -O2 -msimd128 -ffp-contract=off -Wl,--strip-all -lm";
        Self::new("clang", "main.c", &bench.clang, flags)
    }

    pub fn native_clang(bench: &Bench) -> Self {
        // A linker may drop a library that comes before the source.
        let clang = Self::new("clang", "main.c", &bench.clang, "-O2 -ffp-contract=off");
        Self { libraries: &["-lm"], ..clang }
    }

    pub fn native_nytrix(bench: &Bench, title: &'static str, backend: &str) -> Self {
        let flags = format!("--native-backend {backend} -O{}", bench.level);
        Self::new(title, "main.ny", &bench.ny, &flags)
    }

    /// The one whose modules are run.
    pub fn nytrix(bench: &Bench) -> Self {
        Self { title: "Nytrix", ..Self::nytrix_for(bench, "wasm32-wasi", bench.level) }
    }

    pub fn untyped_nytrix(bench: &Bench) -> Self {
        Self { title: "untyped", source: "untyped.ny", ..Self::nytrix(bench) }
    }

    pub fn nytrix_for(bench: &Bench, target: &'static str, level: u8) -> Self {
        Self::new(target, "main.ny", &bench.ny, &format!("--target {target} -O{level}"))
    }

    /// None, unless they were asked for.
    pub fn assemblyscript(bench: &Bench) -> Vec<Self> {
        if !bench.with_assemblyscript {
            return Vec::new();
        }
        let asc = bench.project.shell.current_dir().join("node_modules/.bin/asc");
        vec![
            Self::new("asc", "main.ts", &asc, "-O3"),
            Self::new("asc unchecked", "main.ts", &asc, "-O3 --uncheckedBehavior always"),
        ]
    }

    fn new(title: &'static str, source: &'static str, program: &Path, flags: &str) -> Self {
        let flags = flags.split(' ').map(str::to_owned).collect();
        Self { title, source, program: program.to_owned(), flags, libraries: &[] }
    }

    /// Gives the path of the module, or `None` if the benchmark has no source for this toolchain.
    pub fn build(&self, bench: &Bench, benchmark: &str) -> Result<Option<PathBuf>> {
        let folder = bench.folder(benchmark);
        if !folder.join(self.source).is_file() {
            return Ok(None);
        }
        let name = format!("{}.wasm", self.title.replace(' ', "-"));
        let module = bench.scratch(benchmark)?.join(name);
        self.compile(bench, &folder, &module)?;
        Ok(Some(module))
    }

    /// Compiles inside `folder`, so that the checkout's path stays out of the module.
    pub fn compile(&self, bench: &Bench, folder: &Path, module: &Path) -> Result<()> {
        let (Self { program, flags, source, libraries, .. }, shell) = (self, &bench.project.shell);
        let libraries = libraries.iter();
        shell.remove_path(module)?;
        let _inside = shell.push_dir(folder);
        Ok(cmd!(shell, "{program} {flags...} -o {module} {source} {libraries...}").quiet().run()?)
    }
}

//! The ways to turn a benchmark into a Wasm module.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::project::Project;

pub struct Toolchain {
    /// Heads its column in the report.
    pub title: &'static str,
    /// The file of a benchmark that it compiles.
    pub source: &'static str,
    program: PathBuf,
    flags: Vec<String>,
}

impl Toolchain {
    pub fn clang(clang: PathBuf) -> Self {
        // The expected outputs need strict IEEE arithmetic, so no multiply-add may be fused.
        let flags = "--target=wasm32-wasi -O2 -msimd128 -ffp-contract=off -Wl,--strip-all -lm";
        Self::new("clang", "main.c", clang, flags)
    }

    pub fn nytrix(ny: &Path, level: u8) -> Self {
        Self::new("Nytrix", "main.ny", ny.to_owned(), &format!("--target wasm32 -O{level}"))
    }

    pub fn untyped_nytrix(ny: &Path, level: u8) -> Self {
        Self { title: "untyped", source: "untyped.ny", ..Self::nytrix(ny, level) }
    }

    pub fn assemblyscript(project: &Project) -> [Self; 2] {
        let asc = project.shell.current_dir().join("node_modules/.bin/asc");
        [
            Self::new("asc", "main.ts", asc.clone(), "-O3"),
            Self::new("asc unchecked", "main.ts", asc, "-O3 --uncheckedBehavior always"),
        ]
    }

    fn new(title: &'static str, source: &'static str, program: PathBuf, flags: &str) -> Self {
        Self { title, source, program, flags: flags.split(' ').map(str::to_owned).collect() }
    }

    /// Compiles inside `folder`, so that the checkout's path stays out of the module.
    pub fn compile(&self, shell: &Shell, folder: &Path, module: &Path) -> Result<()> {
        let Self { program, flags, source, .. } = self;
        let _inside = shell.push_dir(folder);
        Ok(cmd!(shell, "{program} {flags...} -o {module} {source}").quiet().run()?)
    }
}

//! Nytrix's own native backends, apart from the cases that they run.

mod expression;
mod formats;
mod operations;
mod probes;
mod sizes;
mod unwinding;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nytrix::{Compiler, MemoryFiles, OptLevel, Options, Target};
use tempfile::TempDir;

use crate::case::rendered;
use crate::test::{Test, Verdict};
use crate::tools::{Tool, output_of};

pub fn tests() -> Vec<Test> {
    let test = |name: &str, target: Target, body: fn(Target) -> Verdict| {
        Test::new(format!("backends::{name}::{}", target.name()), move || body(target))
    };
    let mut tests = sizes::tests();
    for target in Target::ALL.iter().copied().filter(|target| target.is_native()) {
        let formats = test("objects", target, formats::are_read_back_and_linked);
        tests.push(formats.needing(&[Tool::Objdump, Tool::Lld]));
    }
    let running: [(Target, &[Tool]); 2] = [
        (Target::X86_64Linux, &[Tool::Cc]),
        (Target::Aarch64Linux, &[Tool::Aarch64Cc, Tool::QemuAarch64]),
    ];
    for (target, tools) in running {
        let operations = test("operations", target, operations::mean_what_nyir_says);
        for mut test in [operations, test("unwinding", target, unwinding::finds_every_frame)] {
            test.skipped = Target::host() != Some(Target::X86_64Linux);
            tests.push(test.needing(tools));
        }
    }
    tests
}

/// An object file, in a folder of its own.
pub struct Object {
    folder: TempDir,
    target: Target,
}

impl Object {
    fn new(target: Target, bytes: &[u8]) -> Self {
        let object = Self { folder: TempDir::new().unwrap(), target };
        fs::write(object.path(), bytes).unwrap();
        object
    }

    /// The first file is the entry.
    pub fn compile(
        target: Target,
        level: OptLevel,
        debug_info: bool,
        sources: &[(&str, &str)],
    ) -> Result<Self, String> {
        let (mut files, mut options) = (MemoryFiles::new(), Options::default());
        sources.iter().for_each(|&(path, text)| files.insert(path, text));
        (options.target, options.opt_level) = (target, level);
        (options.debug_info, options.verify) = (debug_info, true);
        let build = Compiler::new().compile(sources[0].0, &files, &options);
        Ok(Self::new(target, build.program.as_ref().ok_or_else(|| rendered(&build))?.bytes()))
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn path(&self) -> PathBuf {
        self.beside("main.o")
    }

    pub fn link(&self, c_source: Option<&str>) -> Result<PathBuf, String> {
        let is_foreign = Target::host() != Some(self.target);
        let mut cc = if is_foreign { Tool::Aarch64Cc } else { Tool::Cc }.command();
        if let Some(source) = c_source {
            fs::write(self.beside("driver.c"), source).unwrap();
            cc.arg(self.beside("driver.c"));
        }
        output_of(cc.arg(self.path()).arg("-o").arg(self.beside("main")))?;
        Ok(self.beside("main"))
    }
}

fn runner(target: Target, executable: &Path) -> Command {
    if Target::host() == Some(target) {
        return Command::new(executable);
    }
    let mut qemu = Tool::QemuAarch64.command();
    qemu.arg(executable);
    qemu
}

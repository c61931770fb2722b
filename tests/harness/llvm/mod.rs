//! The LLVM route: its text in the hands of `clang` and `lli`.

mod assembly;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nytrix::{Backend, Build, Compiler, MemoryFiles, OptLevel, Options, Target};
use tempfile::TempDir;

use crate::case::{compare_lines, rendered};
use crate::test::{Test, Verdict};
use crate::tools::{Tool, output_of};
use crate::{native_mode, read_text};

/// Reaches every kind of instruction, and the collector.
const TOUR: &str = "tests/programs/llvm/tour";

pub fn tests() -> Vec<Test> {
    let native = Target::ALL.iter().copied().filter(|target| target.is_native());
    let is_valid = |target: Target| {
        let name = format!("llvm::is_valid_for::{}", target.name());
        Test::new(name, move || is_valid_for(target)).needing(&[Tool::Clang])
    };
    let mut tests: Vec<_> = native.map(is_valid).collect();
    tests.extend([
        on_host("runs_under_lli", &[Tool::Lli], runs_under_lli),
        on_host("runs_after_lto", &[Tool::Clang, Tool::Lld], runs_after_lto),
    ]);
    tests.into_iter().chain(assembly::tests()).collect()
}

/// A test that runs code.
fn on_host(name: &str, tools: &[Tool], body: fn(Target) -> Verdict) -> Test {
    let host = native_mode::host();
    let mut test = Test::new(format!("llvm::{name}"), move || body(host.ok_or("no native host")?));
    test.skipped = host.is_none();
    test.needing(tools)
}

fn options(target: Target, opt_level: OptLevel) -> Options {
    let mut options = Options::default();
    options.target = target;
    options.backend = Backend::Llvm;
    options.opt_level = opt_level;
    options.verify = true;
    options
}

fn build(source: &str, options: &Options) -> Build {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", source);
    Compiler::new().compile("main.ny", &files, options)
}

/// A program's LLVM IR, in a folder of its own.
struct Text {
    folder: TempDir,
    target: Target,
}

impl Text {
    fn of(source: &str, options: &Options) -> Result<Self, String> {
        Self::from_build(&build(source, options), options.target)
    }

    fn from_build(build: &Build, target: Target) -> Result<Self, String> {
        let program = build.program.as_ref().ok_or_else(|| rendered(build))?;
        let text = Self { folder: TempDir::new().unwrap(), target };
        fs::write(text.path(), program.bytes()).unwrap();
        Ok(text)
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("main.ll")
    }

    fn clang(&self, flags: &[&str], output: &str) -> Result<PathBuf, String> {
        let output = self.folder.path().join(output);
        let mut clang = Tool::Clang.command();
        clang.arg(format!("--target={}", self.target.triple())).arg(self.path()).args(flags);
        // A warning is all that clang says of a line table that it drops.
        output_of(clang.args(["-Werror", "-Wno-override-module", "-o"]).arg(&output))?;
        Ok(output)
    }

    fn executable(&self, flags: &[&str]) -> Result<PathBuf, String> {
        self.clang(&[flags, &["-lm"]].concat(), "main")
    }
}

fn tour() -> String {
    read_text(Path::new(TOUR).with_extension("ny"))
}

fn prints(expected: impl AsRef<Path>, command: &mut Command) -> Verdict {
    let expected = read_text(expected.as_ref().with_extension("out"));
    compare_lines(expected.as_bytes(), output_of(command)?.as_bytes())
}

fn is_valid_for(target: Target) -> Verdict {
    let mut options = options(target, OptLevel::O3);
    options.debug_info = true;
    Text::of(&tour(), &options)?.clang(&["-c", "-fverify-intermediate-code"], "main.o").map(drop)
}

fn runs_under_lli(host: Target) -> Verdict {
    let text = Text::of(&tour(), &options(host, OptLevel::O0))?;
    prints(TOUR, Tool::Lli.command().arg("-O0").arg(text.path()))
}

fn runs_after_lto(host: Target) -> Verdict {
    let text = Text::of(&tour(), &options(host, OptLevel::O3))?;
    prints(TOUR, &mut Command::new(text.executable(&["-O2", "-flto", "-fuse-ld=lld"])?))
}

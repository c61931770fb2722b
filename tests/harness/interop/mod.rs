//! C programs call our libraries, and are called by them.

mod foreign;
mod libraries;
mod refusals;
mod signatures;
mod sources;

use std::fs;
use std::process::Command;

use nytrix::{Backend, Compiler, MemoryFiles, OptLevel, Options, Target};
use tempfile::TempDir;

use self::signatures::{Function, Signatures};
use crate::test::{Test, Verdict};
use crate::tools::{Tool, output_of};

const FUNCTIONS: usize = 40;

/// One way to make a library.
#[derive(Clone, Copy)]
struct Route {
    target: Target,
    backend: Backend,
    level: OptLevel,
}

impl Route {
    fn all(levels: &[OptLevel]) -> Vec<Route> {
        let mut routes = Vec::new();
        for target in [Target::X86_64Linux, Target::Aarch64Linux] {
            for backend in [Backend::Own, Backend::Llvm] {
                routes.extend(levels.iter().map(|&level| Route { target, backend, level }));
            }
        }
        routes
    }

    fn test(self, name: &str, body: impl FnOnce(Route) -> Verdict + Send + 'static) -> Test {
        let Route { target, backend, level } = self;
        let backend_name = if backend == Backend::Llvm { "llvm" } else { "own" };
        let name = format!("interop::{name}::{}-{backend_name}-{level:?}", target.name());
        let clang: &[Tool] = if backend == Backend::Llvm { &[Tool::Clang] } else { &[] };
        running_on(target, Test::new(name, move || body(self)).needing(clang))
    }
}

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for seed in crate::random::seeds(0..1) {
        // Each route has signatures of its own.
        for (route, number) in Route::all(&[OptLevel::O0, OptLevel::O3]).into_iter().zip(0..) {
            let body =
                move |route| check(route, &Signatures::generate(seed * 8 + number, FUNCTIONS));
            tests.push(route.test(&format!("signatures::seed_{seed}"), body));
        }
        for (own, foreign) in [
            (Target::X86_64Linux, Target::X86_64Windows),
            (Target::Aarch64Linux, Target::Aarch64Macos),
        ] {
            let name = format!("interop::foreign::seed_{seed}::{}", foreign.name());
            let body =
                move || foreign::check(&Signatures::generate(seed, 2 * FUNCTIONS), own, foreign);
            tests.push(running_on(own, Test::new(name, body).needing(&[Tool::Clang])));
        }
    }
    tests.into_iter().chain(libraries::tests()).chain(refusals::tests()).collect()
}

fn is_emulated(target: Target) -> bool {
    Target::host() != Some(target)
}

fn running_on(target: Target, mut test: Test) -> Test {
    test.skipped =
        is_emulated(target) && !(target == Target::Aarch64Linux && cfg!(target_os = "linux"));
    test.needing(if is_emulated(target) {
        &[Tool::Aarch64Cc, Tool::QemuAarch64]
    } else {
        &[Tool::Cc]
    })
}

/// Each function is called as an export, as a callback and as an extern.
fn check(route: Route, all: &Signatures) -> Verdict {
    let shop = Workshop::new(route.target);
    shop.library(&sources::ny_side(all), route)?;
    shop.write("side.c", sources::c_side(all));
    shop.write("main.c", sources::c_main(all));
    shop.link(&["main.c", "side.c", "library.o"])?;
    let checks: usize = all.functions.iter().map(Function::checks).sum();
    expect(&shop.run(&[])?, &format!("{} passed\n", 3 * checks))
}

fn expect(printed: &str, wanted: &str) -> Verdict {
    if printed == wanted { Ok(()) } else { Err(format!("wanted:\n{wanted}\nbut got:\n{printed}")) }
}

fn compile(source: &str, options: &Options) -> nytrix::Build {
    let mut files = MemoryFiles::new();
    files.insert("source/library.ny", source);
    Compiler::new().compile("source/library.ny", &files, options)
}

/// A folder, and the tools for one target.
struct Workshop {
    folder: TempDir,
    target: Target,
}

impl Workshop {
    fn new(target: Target) -> Self {
        Self { folder: TempDir::new().unwrap(), target }
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), contents).unwrap();
    }

    fn command(&self, tool: Tool) -> Command {
        let mut command = tool.command();
        command.current_dir(self.folder.path());
        command
    }

    fn cc(&self) -> Command {
        self.command(if is_emulated(self.target) { Tool::Aarch64Cc } else { Tool::Cc })
    }

    /// Writes `library.o` and `library.h`. The library collects at every allocation.
    fn library(&self, source: &str, route: Route) -> Verdict {
        let mut options = Options::default();
        (options.target, options.backend, options.opt_level) =
            (route.target, route.backend, route.level);
        (options.library, options.verify, options.gc_stress) = (true, true, true);
        let build = compile(source, &options);
        let program = build.program.ok_or_else(|| format!("{:#?}", build.diagnostics))?;
        self.write("library.h", program.c_header().ok_or("there is no header")?);
        if route.backend == Backend::Llvm {
            let level = if route.level == OptLevel::O0 { "-O0" } else { "-O2" };
            return self.assemble(&String::from_utf8_lossy(program.bytes()), level);
        }
        self.write("library.o", program.bytes());
        Ok(())
    }

    /// From LLVM IR to `library.o`.
    fn assemble(&self, text: &str, level: &str) -> Verdict {
        self.write("library.ll", text);
        let target = format!("--target={}", self.target.triple());
        let flags = [&target, level, "-fPIC", "-Wno-override-module", "-c", "library.ll"];
        output_of(self.command(Tool::Clang).args(flags)).map(drop)
    }

    fn link(&self, arguments: &[&str]) -> Verdict {
        output_of(self.cc().args(arguments).args(["-o", "program", "-lm", "-pthread"])).map(drop)
    }

    fn program(&self) -> Command {
        let program = self.folder.path().join("program");
        if !is_emulated(self.target) {
            return Command::new(program);
        }
        let mut qemu = self.command(Tool::QemuAarch64);
        qemu.arg(program);
        qemu
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        output_of(self.program().args(arguments))
    }
}

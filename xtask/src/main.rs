//! `cargo xtask`: the tasks that need more than Cargo. Each sets up what it lacks.

mod bench;
mod fuzz;
mod install;
mod project;
mod setup;
mod test;
mod web;

use std::process::ExitCode;

use flags::{Xtask, XtaskCmd};
use project::Project;

mod flags {
    use std::num::NonZeroU32;
    use std::path::PathBuf;

    xflags::xflags! {
        /// Builds, tests and measures Nytrix.
        cmd xtask {
            /// Run every check.
            cmd test {
                /// Run only these: rustfmt, clippy, rust, biome, tsc, bindings, browser.
                repeated suite: String
            }
            /// Install and build what the later checks need.
            cmd prepare {}
            /// Build the npm package in web/.
            cmd web {}
            /// Build the npm package and serve the playground.
            cmd playground {}
            /// Install ny and the npm package outside the checkout, and run a program with each.
            cmd check-install {}
            /// Fuzz the readers of source, NYIR and frozen modules.
            cmd fuzz {
                /// Run only these: syntax, formatter, checker, nyir, frozen.
                repeated target: String
                /// How long each target runs. The default is 240.
                optional --seconds seconds: NonZeroU32
            }
            /// Measure the npm package's compiler beside AssemblyScript's.
            cmd bench-compiler {}
            /// Measure the compiler and its modules beside their peers, and against their bars.
            cmd bench {
                /// Measure only these folders of tests/bench.
                repeated name: String
                /// Run only this section: speed, untyped, size, compile, scaling, big-input, cache, native, library.
                repeated --only section: String
                /// Measure this compiler instead of a new release build.
                optional --ny path: PathBuf
                /// The optimization level of the programs that are run. The default is 3.
                optional --level level: u8
                /// Keep the best of this many runs. The default is 5.
                optional --runs count: NonZeroU32
                /// Also measure AssemblyScript, with and without bounds checks.
                optional --assemblyscript
            }
        }
    }
}

fn main() -> ExitCode {
    match run(Xtask::from_env_or_exit().subcommand) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: XtaskCmd) -> anyhow::Result<()> {
    let project = Project::locate()?;
    match task {
        XtaskCmd::Test(flags) => test::run(&project, &flags.suite),
        XtaskCmd::Prepare(_) => test::prepare(&project),
        XtaskCmd::Web(_) => web::build_package(&project),
        XtaskCmd::Playground(_) => web::serve_playground(&project),
        XtaskCmd::CheckInstall(_) => install::check(&project),
        XtaskCmd::Fuzz(flags) => fuzz::run(&project, &flags),
        XtaskCmd::BenchCompiler(_) => web::bench_compiler(&project),
        XtaskCmd::Bench(flags) => bench::run(&project, &flags),
    }
}

//! The `ny` command: it gives the compiler files and a clock, and programs a host.
//!
//! This is a library only so that the test suite can run cases the way `ny` does. The command line
//! is the stable interface; these items are not.

mod bug;
mod cache;
mod check;
mod command_line;
mod doc;
mod dumps;
mod error;
mod files;
mod flags;
mod fmt;
mod interpret;
mod lsp;
mod memory_limit;
mod native;
mod new;
mod oracle;
mod output;
mod plan;
mod postmortem;
mod preprocessor;
mod repl;
mod report;
mod run;
mod sources;
mod targets;
mod test;
mod timings;
mod trace;

use std::path::PathBuf;
use std::{env, process, thread};

use crate::command_line::Command;
pub use crate::command_line::compiler_options;
pub use crate::doc::Catalog;
use crate::error::Error;
pub use crate::files::DiskFiles;
pub use crate::interpret::interpret;
use crate::plan::Plan;

/// The compiler bounds its own depth. This leaves that bound a wide margin in any build profile,
/// whatever stack the system gives a main thread.
pub const COMPILER_STACK_SIZE: usize = 256 << 20;

/// What Rust gives a process that panics.
const INTERNAL_ERROR_STATUS: i32 = 101;

/// Does what this process's arguments ask, and exits.
pub fn main() -> ! {
    main_also_linking(None)
}

/// As [`main`]. A native program is first linked to `executable`, so that a test can run one build
/// both in memory and from the disk.
pub fn main_also_linking(executable: Option<PathBuf>) -> ! {
    bug::describe_panics();
    let worker =
        thread::Builder::new().stack_size(COMPILER_STACK_SIZE).spawn(|| execute(executable));
    let status = match worker.map(thread::JoinHandle::join) {
        Ok(Ok(result)) => result.unwrap_or_else(Error::report),
        Ok(Err(_panic)) => {
            bug::ask_for_report();
            INTERNAL_ERROR_STATUS
        }
        Err(error) => Error::Failed(format!("cannot start the compiler: {error}")).report(),
    };
    process::exit(status)
}

fn execute(executable: Option<PathBuf>) -> Result<i32, Error> {
    let command = Command::parse(env::args_os().skip(1))?;
    if command.cleans_cache() {
        cache::clean()?;
    }
    match command {
        Command::Run(flags) if flags.only_cleans_cache() => Ok(0),
        Command::Run(flags) if flags.wants_prompt() => repl::repl(&flags),
        Command::Run(flags) => run::run(&flags, Plan::new(&flags)?.also_linking(executable)),
        Command::Lsp(flags) => lsp::lsp(&flags),
        Command::Fmt(flags) => fmt::fmt(&flags),
        Command::Check(flags) => check::check(&flags),
        Command::Doc(flags) => doc::doc(&flags),
        Command::Test { flags, run_flags, words } => test::test(&flags, &run_flags, &words),
        Command::New(flags) => new::new(&flags),
        Command::Targets(_) => targets::list(),
    }
}

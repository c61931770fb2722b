//! Runs a module or a command, and takes its processor time and its memory.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use super::{BENCHMARKS, Bench};

/// V8 optimizes the whole module before the clock starts. `docs/wasi.md` explains the last flag.
const NODE_FLAGS: [&str; 4] =
    ["--no-warnings", "--no-liftoff", "--no-wasm-lazy-compilation", "--no-turbo-fast-api-calls"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub milliseconds: f64,
    /// Of a module, its linear memory. Of a command, the peak of its resident memory.
    pub megabytes: f64,
}

impl Bench<'_> {
    /// The command that runs a module under Node, and reports its usage.
    pub fn timed_module(&self, module: &Path) -> Cmd<'_> {
        cmd!(self.project.shell, "node {NODE_FLAGS...} {BENCHMARKS}/dist/time-module.js {module}")
    }

    /// The command that runs `program` with the arguments that are added, and reports its usage.
    pub fn timed_program(&self, program: &Path) -> Cmd<'_> {
        let python = &self.python;
        cmd!(self.project.shell, "{python} -S {BENCHMARKS}/time-command {program}")
    }
}

/// Runs timed commands that must all print `expected`, and keeps the best figures of each. They
/// take turns, so that a change in the machine's load falls on all of them.
pub fn best_of(runs: u32, mut commands: Vec<Cmd<'_>>, expected: &[u8]) -> Result<Vec<Usage>> {
    let unknown = Usage { milliseconds: f64::INFINITY, megabytes: f64::INFINITY };
    let mut best = vec![unknown; commands.len()];
    commands.iter_mut().for_each(|command| command.set_ignore_status(true));
    for _ in 0..runs {
        for (command, best) in commands.iter().zip(&mut best) {
            let usage = once(command, expected).with_context(|| format!("`{command}`"))?;
            best.milliseconds = best.milliseconds.min(usage.milliseconds);
            best.megabytes = best.megabytes.min(usage.megabytes);
        }
    }
    Ok(best)
}

fn once(command: &Cmd<'_>, expected: &[u8]) -> Result<Usage> {
    let run = command.output()?;
    let stderr = String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "it ended with {}: {}", run.status, stderr.trim());
    ensure!(run.stdout == expected, "it printed {:?}", String::from_utf8_lossy(&run.stdout));
    parse_usage(&stderr).with_context(|| format!("it reported {stderr:?}"))
}

fn parse_usage(stderr: &str) -> Option<Usage> {
    let (seconds, bytes) = stderr.lines().last()?.split_once(' ')?;
    let (seconds, bytes): (f64, f64) = (seconds.parse().ok()?, bytes.parse().ok()?);
    Some(Usage { milliseconds: seconds * 1e3, megabytes: bytes / 1e6 })
}

#[cfg(all(test, unix))]
mod tests {
    use xshell::Shell;

    use super::*;

    fn measure(script: &str) -> Result<Vec<Usage>> {
        let shell = Shell::new()?;
        best_of(2, vec![cmd!(shell, "sh -c {script}")], b"right\n")
    }

    #[test]
    fn the_last_line_of_standard_error_has_the_usage() {
        let usage = measure("echo right; echo a warning >&2; echo 0.25 3000000 >&2").unwrap();
        assert_eq!(usage, [Usage { milliseconds: 250.0, megabytes: 3.0 }]);
    }

    #[test]
    fn a_run_that_fails_gives_no_figure() {
        let failure = |script| format!("{:#}", measure(script).unwrap_err());
        assert!(failure("echo wrong; echo 1 1 >&2").ends_with(r#"it printed "wrong\n""#));
        assert!(failure("echo right; echo 1 1 >&2; exit 3").contains("it ended with"));
        assert!(failure("echo right").ends_with(r#"it reported """#));
    }
}

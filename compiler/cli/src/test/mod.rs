//! `ny test`. Each test is a run of `ny` in a process of its own, so it starts with fresh globals,
//! can end in any way, and works on whatever the other flags choose.

mod find;

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use clap::Parser;
use nytrix::{Compiler, Options};

use crate::files::{DiskFiles, Entry};
use crate::flags::RunFlags;
use crate::output::print;
use crate::plan::Plan;
use crate::{Error, report};

/// Of what a failed test wrote, only the end is kept.
const SHOWN_BYTES: usize = 64 << 10;

/// Is written after a test function has returned. Without it, a file that exits early would pass.
const RETURNED: &str = "(the test has returned)";

/// Runs the functions named test_... in the files named test_*.ny or *_test.ny, and in those of a
/// folder named tests.
#[derive(Debug, Parser)]
#[command(name = "ny test", override_usage = "ny test [FLAGS] [PATH]...")]
#[command(args_override_self = true)]
#[command(after_help = "The flags that choose how `ny FILE` runs, such as --target, apply too.")]
pub(crate) struct TestFlags {
    /// Test files, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests that have TEXT in their name, or in the path of their file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pattern: Option<String>,
}

/// `words` is `run_flags` as they were typed.
pub(crate) fn test(
    flags: &TestFlags,
    run_flags: &RunFlags,
    words: &[OsString],
) -> Result<i32, Error> {
    let plan = Plan::new(run_flags)?;
    let has_program = run_flags.code.is_some() || run_flags.interactive;
    if has_program || plan.product.is_some() || plan.engine.is_none() {
        return Err(Error::usage("`ny test` takes only the flags that choose how a program runs"));
    }
    let mut runner = Runner {
        run_flags,
        words,
        pattern: flags.pattern.as_deref().unwrap_or_default(),
        options: run_flags.options(plan.target),
        compiler: Compiler::new(),
        passed: 0,
        failed: Vec::new(),
    };
    let mut seen = HashSet::new();
    for path in &flags.paths {
        for file in find::files(path)? {
            if seen.insert(file.canonicalize().unwrap_or(file.clone())) {
                runner.run_file(&file)?;
            }
        }
    }
    runner.summarize()
}

/// What makes a file's entry call only the test `name`. It goes last, so no line moves.
pub(crate) fn call_of(name: &str) -> String {
    format!(
        "\n\nuse std.core (eprint as _say, is_err as _is_err)\n\
         use std.os (exit as _end_test)\n\
         #main {{\n\
            def any _outcome = {name}()\n\
            if _is_err(_outcome) {{\n\
               _say(\"Test failed: it returned\", _outcome)\n\
               _end_test(1)\n\
            }}\n\
            _say(\"{RETURNED}\")\n\
         }}\n"
    )
}

struct Runner<'a> {
    run_flags: &'a RunFlags,
    words: &'a [OsString],
    pattern: &'a str,
    options: Options,
    compiler: Compiler,
    passed: usize,
    /// The title of each.
    failed: Vec<String>,
}

impl Runner<'_> {
    fn run_file(&mut self, path: &Path) -> Result<(), Error> {
        let entry = Entry::read(Path::new(".").join(path).as_os_str());
        let entry = Entry { name: path.display().to_string(), ..entry };
        let name = entry.name.clone();
        entry.contents.as_ref().map_err(|error| Error::unreadable(&name, error))?;
        entry.require_source()?;
        let files = DiskFiles::with_entry(entry);
        let mut functions = find::functions(&self.compiler, &name, &files, &self.options);
        let is_one_test = functions.is_empty();
        if !name.contains(self.pattern) {
            functions.retain(|function| function.name.contains(self.pattern));
            if functions.is_empty() {
                return Ok(());
            }
        }

        let checked = self.compiler.check(&name, &files, &self.options);
        report::show(&checked.diagnostics, &self.run_flags.diagnostics);
        if checked.has_errors() {
            print(&format!("{name} ... FAILED to compile\n"))?;
            self.failed.push(name);
        } else if is_one_test {
            self.run_test(name, path, "")?;
        } else {
            for find::TestFunction { name: function, line } in functions {
                self.run_test(format!("{name}:{line}: {function}"), path, &function)?;
            }
        }
        Ok(())
    }

    /// The title comes first, so that a test that never ends can be seen.
    fn run_test(&mut self, title: String, path: &Path, function: &str) -> Result<(), Error> {
        print(&format!("{title} ... "))?;
        let ran = self.start(path, function);
        let (status, written) =
            ran.map_err(|error| Error::Failed(format!("cannot run a test: {error}")))?;
        let written = String::from_utf8_lossy(&written);
        if status.success() && (function.is_empty() || written.contains(RETURNED)) {
            self.passed += 1;
            return print("ok\n");
        }
        self.failed.push(title);
        let mut text = match status.code() {
            Some(0) => "FAILED (the program ended before the test had returned)\n".to_owned(),
            Some(1) if !written.is_empty() => "FAILED\n".to_owned(),
            _ => format!("FAILED ({status})\n"),
        };
        text.extend(written.lines().map(|line| format!("    {line}\n")));
        print(&text)
    }

    /// Gives how the test ended, and the end of all that it wrote.
    fn start(&self, path: &Path, function: &str) -> io::Result<(ExitStatus, Vec<u8>)> {
        let (mut reader, writer) = io::pipe()?;
        let mut child = Command::new(env::current_exe()?)
            .args(self.words)
            .arg(format!("--as-test={function}"))
            .arg("--")
            .arg(path)
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let mut written = Vec::new();
        while reader.by_ref().take(SHOWN_BYTES as u64).read_to_end(&mut written)? > 0 {
            written.drain(..written.len().saturating_sub(SHOWN_BYTES));
        }
        Ok((child.wait()?, written))
    }

    /// To find no test is a failure, so that a misspelt name cannot pass.
    fn summarize(self) -> Result<i32, Error> {
        if self.passed == 0 && self.failed.is_empty() {
            return Err(Error::Failed(match self.pattern {
                "" => "found no tests; `ny test --help` says where it looks".to_owned(),
                pattern => format!("no test has `{pattern}` in its name"),
            }));
        }
        let mut text = format!("\n{} passed, {} failed\n", self.passed, self.failed.len());
        text.extend(self.failed.iter().map(|title| format!("    {title}\n")));
        print(&text).map(|()| i32::from(!self.failed.is_empty()))
    }
}

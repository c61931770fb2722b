//! `ny` from the outside: arguments in, streams, files and an exit status out.

mod building;
mod caching;
mod debugging;
#[cfg(unix)]
mod files;
mod formatting;
mod freezing;
mod including;
mod limits;
mod linking;
mod looking_up;
mod lsp;
mod native;
mod optimizing;
mod prompt;
mod reporting;
mod running;
mod saving;
mod searching;
#[cfg(target_os = "linux")]
mod system;
#[cfg(unix)]
mod terminal;
mod testing;
mod transcripts;

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::test::Test;

/// With this variable set, the test binary calls the `main` of `ny` instead of testing. Cargo
/// gives a package no other package's executable, and a path into `target` could be stale.
pub const ACT_AS_NY: &str = "NYTRIX_SUITE_ACTS_AS_NY";
/// With this one too, it links the program to that path before it runs it.
pub const ALSO_LINK: &str = "NYTRIX_SUITE_ALSO_LINKS";

pub fn tests() -> Vec<Test> {
    let groups = [
        limits::tests(),
        running::tests(),
        building::tests(),
        caching::tests(),
        formatting::tests(),
        freezing::tests(),
        lsp::tests(),
        including::tests(),
        optimizing::tests(),
        prompt::tests(),
        reporting::tests(),
        saving::tests(),
        searching::tests(),
        looking_up::tests(),
        testing::tests(),
        transcripts::tests(),
    ];
    let tests = groups.into_iter().flatten();
    #[cfg(unix)]
    let tests = tests.chain(files::tests()).chain(terminal::tests());
    #[cfg(target_os = "linux")]
    let tests = tests.chain(system::tests());
    let native =
        crate::native_mode::host().map(|_| [native::tests(), linking::tests(), debugging::tests()]);
    tests.chain(native.into_iter().flatten().flatten()).collect()
}

/// A temporary folder in which `ny` runs. It is also the home folder.
struct Project(TempDir);

#[derive(Debug)]
struct Finished {
    /// Absent if a signal ended it.
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names at the top of the folder, sorted.
    fn listing(&self) -> Vec<String> {
        self.listing_of(".")
    }

    fn listing_of(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let mut names: Vec<_> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `ny` with the words of `line` as its arguments.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env(ACT_AS_NY, "1").env("HOME", self.0.path()).env("USERPROFILE", self.0.path());
        for name in ["NYTRIX_PKG_PATH", "NYTRIX_PKG_HOME", "NYTRIX_SYSTEM_PKG_HOME", "NO_COLOR"] {
            command.env_remove(name);
        }
        for tool in ["CC", "AR", "CLANG", "LLI"] {
            command.env_remove(tool);
        }
        command
    }

    fn ny(&self, line: &str) -> Finished {
        finish(&mut self.command(line))
    }

    fn ny_with_input(&self, line: &str, input: &[u8]) -> Finished {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).unwrap();
        file.rewind().unwrap();
        finish(self.command(line).stdin(file))
    }
}

fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    Finished {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

impl Finished {
    /// Asserts success with nothing on standard error, and gives standard output.
    #[track_caller]
    fn succeeds(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    fn prints(self, stdout: &str) {
        assert_eq!(self.succeeds(), stdout);
    }

    /// Asserts the status, that nothing was printed, and that standard error has `text`.
    #[track_caller]
    fn fails(self, status: i32, text: &str) -> String {
        let as_expected = self.status == Some(status) && self.stdout.is_empty();
        assert!(as_expected && self.stderr.contains(text), "wanted {status}, {text:?}: {self:#?}");
        self.stderr
    }
}

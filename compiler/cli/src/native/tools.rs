//! Finds the system's programs, and runs them. No shell ever sees their arguments.

use std::env;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nytrix::Target;

use crate::{Error, output};

/// Those that Debian's packages may put after a name. Before 15, LLVM cannot read our text.
const LLVM_VERSIONS: RangeInclusive<u32> = 15..=30;

/// A program that `ny` needs, which may not be installed.
pub(crate) struct Tool {
    /// What messages call it, before its name.
    role: &'static str,
    /// The environment variable that overrides its name.
    variable: &'static str,
    program: PathBuf,
    /// The words after the first in that variable.
    arguments: Vec<OsString>,
}

impl Tool {
    /// The C compiler for `target`, which knows how to link for it.
    pub(crate) fn cc(target: Target) -> Self {
        let usual = match target {
            _ if Target::host() == Some(target) => "cc",
            Target::Aarch64Linux => "aarch64-linux-gnu-gcc",
            Target::X86_64Linux => "x86_64-linux-gnu-gcc",
            Target::X86_64Windows => "x86_64-w64-mingw32-gcc",
            Target::X86_64Macos => "o64-clang",
            Target::Aarch64Macos => "oa64-clang",
            _ => "cc",
        };
        Self::named("the C compiler", "CC", || usual.to_owned())
    }

    /// The system's may index bitcode with an older LLVM, and then finds no symbols.
    pub(crate) fn ar(target: Target, is_for_bitcode: bool) -> Self {
        Self::named("the archiver", "AR", || match target {
            _ if is_for_bitcode => newest_of_llvm("llvm-ar"),
            _ if Target::host() == Some(target) => "ar".to_owned(),
            Target::Aarch64Linux => "aarch64-linux-gnu-ar".to_owned(),
            Target::X86_64Linux => "x86_64-linux-gnu-ar".to_owned(),
            _ => newest_of_llvm("llvm-ar"),
        })
    }

    pub(crate) fn clang() -> Self {
        Self::named("LLVM's compiler", "CLANG", || newest_of_llvm("clang"))
    }

    pub(crate) fn lli() -> Self {
        Self::named("LLVM's JIT", "LLI", || newest_of_llvm("lli"))
    }

    /// What runs the executables of another target, if the user has named it.
    pub(crate) fn runner() -> Option<Self> {
        let runner = Self::named("the emulator", "NYTRIX_RUNNER", String::new);
        (!runner.name().is_empty()).then_some(runner)
    }

    /// As in `make`, the variable may hold arguments too, unless all of it names a file.
    fn named(role: &'static str, variable: &'static str, usual: impl FnOnce() -> String) -> Self {
        let value = env::var_os(variable).unwrap_or_default();
        let mut words: Vec<OsString> = match value.to_str() {
            Some(text) if !Path::new(text).is_file() => {
                text.split_whitespace().map(OsString::from).collect()
            }
            _ => vec![value],
        };
        let program = if words.is_empty() { usual().into() } else { words.remove(0).into() };
        Self { role, variable, program, arguments: words }
    }

    pub(crate) fn name(&self) -> String {
        self.program.display().to_string()
    }

    pub(crate) fn is_installed(&self) -> bool {
        is_installed(&self.program)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    /// Runs it to its end. `explain` may say better than the tool's own words why it failed.
    pub(crate) fn run(
        &self,
        arguments: &[OsString],
        explain: fn(&str) -> Option<String>,
    ) -> Result<(), Error> {
        let mut command = self.command();
        // `explain` reads English.
        command.args(arguments).env("LC_ALL", "C").stdin(Stdio::null());
        let ran = command.output().map_err(|error| self.cannot_start(&error))?;
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        if ran.status.success() {
            output::say(&said);
            return Ok(());
        }
        let verbatim = || format!("`{}` failed ({})\n{said}", self.name(), ran.status);
        Err(Error::Failed(explain(&said).unwrap_or_else(verbatim).trim_end().to_owned()))
    }

    pub(crate) fn cannot_start(&self, error: &std::io::Error) -> Error {
        Error::Failed(self.why_not_started(error))
    }

    pub(crate) fn why_not_started(&self, error: &std::io::Error) -> String {
        let (Self { role, variable, .. }, name) = (self, self.name());
        if error.kind() == std::io::ErrorKind::NotFound {
            format!("cannot find {role} `{name}`; install it, or set {variable} to another")
        } else {
            format!("cannot start {role} `{name}`: {error}")
        }
    }
}

/// The name without a version may be the oldest of several, so it comes last.
fn newest_of_llvm(name: &str) -> String {
    let mut versioned = LLVM_VERSIONS.rev().map(|version| format!("{name}-{version}"));
    versioned.find(|name| is_installed(Path::new(name))).unwrap_or_else(|| name.to_owned())
}

fn is_installed(program: &Path) -> bool {
    let exists = |path: PathBuf| {
        path.is_file() || path.with_added_extension(env::consts::EXE_EXTENSION).is_file()
    };
    if program.components().count() > 1 {
        return exists(program.to_owned());
    }
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| exists(folder.join(program)))
}

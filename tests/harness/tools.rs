//! The programs beside Rust that some tests need.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::test::{Test, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Cc,
    Clang,
    Lli,
    /// lld for any format: its first arguments are `-flavor` and `gnu`, `darwin` or `link`.
    Lld,
    Objdump,
    LlvmMc,
    Aarch64Cc,
    /// Set up to find the libraries that [`Tool::Aarch64Cc`] links against.
    QemuAarch64,
    Gdb,
}

const ALL: [Tool; 9] = [
    Tool::Cc,
    Tool::Clang,
    Tool::Lli,
    Tool::Lld,
    Tool::Objdump,
    Tool::LlvmMc,
    Tool::Aarch64Cc,
    Tool::QemuAarch64,
    Tool::Gdb,
];

impl Tool {
    /// What it may be called, the best first.
    fn names(self) -> &'static [&'static str] {
        match self {
            Tool::Cc => &["cc"],
            Tool::Clang => &["clang-19", "clang"],
            Tool::Lli => &["lli-19", "lli"],
            Tool::Lld => &["lld-19", "lld"],
            Tool::Objdump => &["llvm-objdump-19", "llvm-objdump"],
            Tool::LlvmMc => &["llvm-mc-19", "llvm-mc"],
            Tool::Aarch64Cc => &["aarch64-linux-gnu-gcc"],
            Tool::QemuAarch64 => &["qemu-aarch64"],
            Tool::Gdb => &["gdb"],
        }
    }

    pub fn find(self) -> Option<PathBuf> {
        let folders = env::var_os("PATH")?;
        self.names().iter().find_map(|name| {
            let file = format!("{name}{}", env::consts::EXE_SUFFIX);
            env::split_paths(&folders).map(|folder| folder.join(&file)).find(|path| path.is_file())
        })
    }

    /// For a test that has said that it [needs](Test::needing) this tool.
    pub fn command(self) -> Command {
        let mut command = Command::new(self.find().unwrap_or_else(|| panic!("{}", self.absence())));
        if self == Tool::QemuAarch64 {
            command.args(["-L", "/usr/aarch64-linux-gnu"]);
        }
        command
    }

    pub fn absence(self) -> String {
        format!("`{}` is not installed", self.names().join("` or `"))
    }

    fn starts(self) -> Verdict {
        let flavor: &[&str] = if self == Tool::Lld { &["-flavor", "gnu"] } else { &[] };
        output_of(self.command().args(flavor).arg("--version")).map(drop)
    }
}

/// Makes each of the tests need all of the tools.
pub fn needing(tools: &[Tool], tests: Vec<Test>) -> Vec<Test> {
    tests.into_iter().map(|test| test.needing(tools)).collect()
}

/// Runs a command that must succeed, and gives its standard output.
pub fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if output.status.success() {
        Ok(stdout.into())
    } else {
        Err(format!("{command:?}: {}\n{stdout}{stderr}", output.status))
    }
}

/// A test for each tool, so that a run shows in one place which are missing or broken.
pub fn tests() -> Vec<Test> {
    let test_of = |tool: Tool| {
        let name = format!("tools::{}", tool.names()[0]);
        needing(&[tool], vec![Test::new(name, move || tool.starts())])
    };
    ALL.into_iter().flat_map(test_of).collect()
}

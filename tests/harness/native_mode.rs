//! The ways to run a program as native code. Each is `ny` in a process of its own, since a native
//! program ends the process that it runs in.

use std::env;
use std::path::Path;
use std::process::{Command, Output};

use nytrix::Target;
use tempfile::TempDir;

use crate::test::Verdict;
use crate::tools::Tool;
use crate::{child, ny};

/// If this is `all`, each case runs in every mode, and not only in its share.
const SHARE_VARIABLE: &str = "NYTRIX_NATIVE";

#[derive(Clone, Copy)]
pub struct NativeMode {
    pub name: &'static str,
    flags: &'static [&'static str],
    pub route: Route,
    /// An ordinary run takes this mode for the cases whose number leaves `.0` when divided by `.1`.
    share: (u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Compiled once, and run both in memory and as an executable.
    Host,
    Qemu,
    Clang,
}

pub const O0: NativeMode = mode("native-O0", &["-O0"], Route::Host, (0, 5));
pub const O1: NativeMode = mode("native-O1", &["-O1"], Route::Host, (1, 5));
pub const O2: NativeMode = mode("native-O2", &["-O2"], Route::Host, (2, 5));
pub const O3: NativeMode = mode("native-O3", &["-O3"], Route::Host, (3, 5));
pub const GC_STRESS: NativeMode =
    mode("native-gc-stress", &["-O2", "--gc-stress"], Route::Host, (4, 5));
pub const AARCH64_O0: NativeMode = mode("aarch64-O0", &["-O0"], Route::Qemu, (0, 6));
pub const AARCH64_O3: NativeMode = mode("aarch64-O3", &["-O3"], Route::Qemu, (1, 6));
pub const LLVM: NativeMode = mode("llvm", &["-O2"], Route::Clang, (0, 19));

pub const ALL: &[NativeMode] = &[O0, O1, O2, O3, GC_STRESS, AARCH64_O0, AARCH64_O3, LLVM];

const fn mode(
    name: &'static str,
    flags: &'static [&'static str],
    route: Route,
    share: (u32, u32),
) -> NativeMode {
    NativeMode { name, flags, route, share }
}

/// The target whose programs the tests can run here.
pub fn host() -> Option<Target> {
    Target::host().filter(|_| cfg!(all(target_os = "linux", target_env = "gnu")))
}

pub fn wants_all() -> bool {
    match env::var(SHARE_VARIABLE).as_deref() {
        Ok("all") => true,
        Ok(_) => panic!("{SHARE_VARIABLE} can only be `all`"),
        Err(_) => false,
    }
}

/// A program on the disk, which runs in its own folder.
pub struct Invocation<'a> {
    pub path: &'a Path,
    pub flags: Vec<&'a str>,
    pub arguments: Vec<&'a str>,
    pub input: &'a [u8],
}

/// Is given the exit status, standard output and standard error.
pub type Judge<'a> = &'a dyn Fn(i32, &[u8], &str) -> Verdict;

impl NativeMode {
    pub fn tools(self) -> &'static [Tool] {
        match self.route {
            Route::Host => &[Tool::Cc],
            Route::Qemu => &[Tool::Aarch64Cc, Tool::QemuAarch64],
            Route::Clang => &[Tool::Clang],
        }
    }

    /// The number of a case comes from its name alone, so a new case moves no other.
    pub fn takes(self, case: &str) -> bool {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let number = case.bytes().fold(0x811c_9dc5, fnv) >> 8;
        wants_all() || number % self.share.1 == self.share.0
    }

    pub fn run(self, program: &Invocation, judge: Judge) -> Verdict {
        let scratch = TempDir::new().map_err(|error| error.to_string())?;
        let executable = scratch.path().join("program");
        let run =
            |command: &mut Command| child::run(command.args(&program.arguments), program.input);
        let compiled = run(&mut self.compiler(program, &executable))?;
        if !executable.exists() {
            let stderr = String::from_utf8_lossy(&compiled.stderr);
            return Err(format!("it does not compile ({}):\n{stderr}", compiled.status));
        }
        if self.route == Route::Host {
            verdict(&compiled, judge).map_err(|fault| format!("in memory: {fault}"))?;
        }
        let ran = run(&mut self.launcher(program, &executable))?;
        verdict(&ran, judge).map_err(|fault| format!("as an executable: {fault}"))
    }

    fn compiler(self, program: &Invocation, executable: &Path) -> Command {
        let mut ny = Command::new(env::current_exe().unwrap());
        isolate(&mut ny, program, executable);
        ny.env(ny::ACT_AS_NY, "1").arg("--nyir-verify").args(self.flags).args(&program.flags);
        match self.route {
            Route::Host => ny.arg("--native-only").env(ny::ALSO_LINK, executable),
            Route::Qemu => ny.args(["--target", "aarch64-linux", "-o"]).arg(executable),
            Route::Clang => {
                ny.envs(Tool::Clang.find().map(|clang| ("CLANG", clang)));
                ny.args(["--native-backend", "llvm", "-o"]).arg(executable)
            }
        };
        ny.arg(program.name());
        ny
    }

    fn launcher(self, program: &Invocation, executable: &Path) -> Command {
        let mut command;
        if self.route == Route::Qemu {
            command = Tool::QemuAarch64.command();
            command.arg("-0").arg(program.name()).arg(executable);
        } else {
            command = Command::new(executable);
            #[cfg(unix)]
            std::os::unix::process::CommandExt::arg0(&mut command, program.name());
        }
        isolate(&mut command, program, executable);
        command
    }
}

impl Invocation<'_> {
    fn name(&self) -> &std::ffi::OsStr {
        self.path.file_name().unwrap()
    }
}

/// What is set or installed on the machine cannot change a result.
fn isolate(command: &mut Command, program: &Invocation, executable: &Path) {
    let scratch = executable.parent().unwrap();
    command.current_dir(program.path.parent().unwrap()).env_clear();
    command.envs(env::var_os("PATH").map(|folders| ("PATH", folders)));
    command.env("HOME", scratch).env("TMPDIR", scratch);
    // As much as a module can have, for the cases that use it up.
    command.env("NYTRIX_MEMORY_LIMIT", "4096M");
}

fn verdict(output: &Output, judge: Judge) -> Verdict {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let status = output.status.code().ok_or_else(|| format!("{}\n{stderr}", output.status))?;
    judge(status, &output.stdout, &stderr)
}

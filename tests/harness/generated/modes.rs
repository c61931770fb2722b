//! The ways to compile and run generated programs. Each run is `ny` in a process of its own, so a
//! miscompiled program may crash or hang.

use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fmt, fs};

use fastrand::Rng;
use tempfile::TempDir;

use crate::tools::Tool;
use crate::{child, native_mode, ny};

/// Enough for `clang` to optimize a batch, and little enough that a test can report one that hangs.
const DEADLINE: Duration = Duration::from_secs(60);
const LEVELS: [&str; 5] = ["-O0", "-O1", "-O2", "-O3", "-flto"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Backend {
    Interpreter,
    Wasm,
    /// For this machine, in memory.
    Native,
    Aarch64,
    Llvm,
}

const OWN_BACKENDS: [Backend; 4] =
    [Backend::Interpreter, Backend::Wasm, Backend::Native, Backend::Aarch64];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mode {
    pub backend: Backend,
    pub level: &'static str,
    pub gc_stress: bool,
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Mode {
    /// Those that this machine can run.
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |backend, level| [false, true].map(|gc_stress| Self { backend, level, gc_stress });
        let at_levels = move |backend| LEVELS.into_iter().flat_map(move |it| of(backend, it));
        let backends = OWN_BACKENDS.into_iter().chain([Backend::Llvm]);
        backends.flat_map(at_levels).filter(|mode| mode.is_possible())
    }

    /// Six modes, which have each backend, and `--gc-stress` three times. Our own backends share
    /// out the five levels among them.
    pub fn cover(seed: u64) -> Vec<Self> {
        let mut random = Rng::with_seed(seed);
        let (mut own, mut levels) = (OWN_BACKENDS, LEVELS);
        let mut stresses = [true, true, true, false, false, false];
        random.shuffle(&mut own);
        random.shuffle(&mut levels);
        random.shuffle(&mut stresses);
        // `clang` takes longer to optimize a batch than all the other modes together.
        let for_llvm = if random.u8(..8) == 0 { levels[0] } else { "-O0" };
        let modes = own.into_iter().cycle().zip(levels).chain([(Backend::Llvm, for_llvm)]);
        let mode = |((backend, level), gc_stress)| Self { backend, level, gc_stress };
        modes.zip(stresses).map(mode).collect()
    }

    pub fn is_possible(self) -> bool {
        matches!(self.backend, Backend::Interpreter | Backend::Wasm)
            || native_mode::host().is_some()
    }

    pub fn tools(self) -> &'static [Tool] {
        match self.backend {
            Backend::Interpreter | Backend::Wasm | Backend::Native => &[],
            Backend::Aarch64 => &[Tool::Aarch64Cc, Tool::QemuAarch64],
            Backend::Llvm => &[Tool::Clang],
        }
    }

    /// For both processors, `--nyir-verify` also runs regalloc2's checker.
    pub fn flags(self) -> Vec<&'static str> {
        let backend: &[&str] = match self.backend {
            Backend::Interpreter => &["--nyir-run"],
            Backend::Wasm => &["--target", "wasm32"],
            Backend::Native => &["--nyir-verify", "--native-only"],
            Backend::Aarch64 => &["--nyir-verify", "--target", "aarch64-linux", "-o", "program"],
            Backend::Llvm => &["--native-backend", "llvm", "-o", "program"],
        };
        let stress: &[&str] = if self.gc_stress { &["--gc-stress"] } else { &[] };
        [&["--no-cache", self.level], stress, backend].concat()
    }

    /// Fails if a process does not start, or does not end.
    pub fn run(self, source: &str) -> Result<Ran, String> {
        let scratch = TempDir::new().map_err(|error| error.to_string())?;
        let folder = scratch.path();
        fs::write(folder.join("main.ny"), source).map_err(|error| error.to_string())?;
        let mut ny = Command::new(env::current_exe().unwrap());
        ny.env(ny::ACT_AS_NY, "1").envs(Tool::Clang.find().map(|clang| ("CLANG", clang)));
        let compiled = run_in(folder, ny.args(self.flags()).arg("main.ny"))?;
        let executable = folder.join("program");
        match self.backend {
            _ if !executable.exists() => Ok(compiled),
            Backend::Aarch64 => run_in(folder, Tool::QemuAarch64.command().arg(executable)),
            _ => run_in(folder, &mut Command::new(executable)),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let backend = format!("{:?}", self.backend).to_lowercase();
        write!(f, "{backend}{}{}", self.level, if self.gc_stress { "-gc-stress" } else { "" })
    }
}

fn run_in(folder: &Path, command: &mut Command) -> Result<Ran, String> {
    let Output { status, stdout, stderr } =
        child::run_within(DEADLINE, command.current_dir(folder), b"")
            .map_err(|it| it.to_string())?;
    let [stdout, stderr] = [stdout, stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    Ok(Ran { status: status.code(), stdout, stderr })
}

//! Where the project and its build products are.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

pub struct Project {
    /// Its working directory is the root of the checkout.
    pub shell: Shell,
    /// Cargo's target directory.
    pub target: PathBuf,
}

impl Project {
    pub fn locate() -> Result<Self> {
        // Read at run time: checkouts that share a target directory share this executable.
        let mut root = PathBuf::from(
            env::var_os("CARGO_MANIFEST_DIR").context("start this program as `cargo xtask`")?,
        );
        root.pop();
        let shell = Shell::new()?;
        shell.change_dir(root);

        let executable = env::current_exe()?;
        let target = executable.ancestors().nth(2).context("cannot find the target directory")?;
        Ok(Self { shell, target: target.to_owned() })
    }

    /// Where a build of `ny` lands, given the folder of its profile.
    pub fn ny(&self, profile: &str) -> PathBuf {
        self.target.join(profile).join("ny").with_extension(env::consts::EXE_EXTENSION)
    }

    pub fn npm(&self) -> Cmd<'_> {
        self.shell.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" })
    }

    /// Runs a program of an installed npm package. It never downloads one.
    pub fn npm_tool(&self, name: &str) -> Cmd<'_> {
        self.npm().args(["exec", "--no", "--", name])
    }

    pub fn cargo(&self) -> Cmd<'_> {
        cmd!(self.shell, "cargo")
    }
}

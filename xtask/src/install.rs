//! `cargo xtask check-install`: installs the project in each way that users do, outside the checkout,
//! and runs a program with the result.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::project::Project;
use crate::web;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// It needs the standard library and the runtime, which must be inside what was installed.
const PROGRAM: &str = "use std.math.parse.data.json\nprint(json_encode({\"square\": 21 * 21}))\n";
const OUTPUT: &str = r#"{"square":441}"#;

/// Unoptimized, and the same in and out of the workspace, so that dependencies are built once.
const PROFILE: [&str; 3] = [
    "--profile=tools",
    "--config=profile.tools.inherits='release'",
    "--config=profile.tools.opt-level=0",
];

struct Check<'a> {
    project: &'a Project,
    checkout: PathBuf,
    /// The working directory of every command but those that pack.
    scratch: &'a Path,
    /// Cargo's target directory. It is kept, for the next run.
    target: PathBuf,
}

pub fn check(project: &Project) -> Result<()> {
    let scratch = project.shell.create_temp_dir()?;
    let check = Check {
        project,
        checkout: project.shell.current_dir(),
        scratch: scratch.path(),
        target: project.target.join("check-install"),
    };
    project.shell.write_file(check.scratch.join("main.ny"), PROGRAM)?;
    check.pack_crates()?;
    web::build_package(project)?;

    let _outside = project.shell.push_dir(check.scratch);
    check.install_from_git()?;
    check.install_from_crates()?;
    check.install_from_tarball()?;
    eprintln!("\nThe program ran after installing from Git, from the crates and from the tarball.");
    Ok(())
}

impl Check<'_> {
    fn cargo(&self, subcommand: &str) -> Cmd<'_> {
        self.project.cargo().arg(subcommand).env("CARGO_TARGET_DIR", &self.target)
    }

    /// Installing is what verifies them. Cargo refuses if a change is not committed.
    fn pack_crates(&self) -> Result<()> {
        self.project.shell.remove_path(self.target.join("package"))?;
        Ok(self.cargo("package").args(["--workspace", "--locked", "--no-verify"]).run()?)
    }

    fn install_from_git(&self) -> Result<()> {
        let url = format!("file://{}", self.checkout.display());
        self.install_ny("from-git", self.cargo("install").args(["--git", &url, "nytrix-cli"]))
    }

    fn install_from_crates(&self) -> Result<()> {
        let patches = self.unpack_crates()?;
        let folder = self.scratch.join(format!("nytrix-cli-{VERSION}"));
        // Points the lock file at the unpacked crates, and keeps every other version in it.
        let update = self.cargo("update").args(["--workspace", "--manifest-path"]);
        update.arg(folder.join("Cargo.toml")).args(&patches).run()?;
        self.install_ny(
            "from-crates",
            self.cargo("install").arg("--path").arg(folder).args(patches),
        )
    }

    /// Gives the flags that make Cargo take those that `ny` needs in place of a registry's.
    fn unpack_crates(&self) -> Result<Vec<String>> {
        let shell = &self.project.shell;
        let suffix = format!("-{VERSION}.crate");
        let archives = shell.read_dir(self.target.join("package"))?;
        let mut names = Vec::new();
        for archive in &archives {
            if let Some(name) =
                archive.file_name().and_then(|it| it.to_str()?.strip_suffix(&suffix))
            {
                // With `-m` the files are new, so Cargo takes nothing for built that is not.
                cmd!(shell, "tar -xmf {archive}").quiet().run()?;
                names.push(name);
            }
        }
        let lock = shell.read_file(format!("nytrix-cli-{VERSION}/Cargo.lock"))?;
        names.retain(|&name| name != "nytrix-cli" && lock.contains(&format!("name = \"{name}\"")));
        let patch = |name: &str| {
            let folder = self.scratch.join(format!("{name}-{VERSION}"));
            ensure!(folder.join("LICENSE").is_file(), "the crate {name} has no licence");
            Ok(format!("--config=patch.crates-io.{name}.path='{}'", folder.display()))
        };
        names.into_iter().map(patch).collect()
    }

    fn install_ny(&self, root: &str, install: Cmd<'_>) -> Result<()> {
        let root = self.scratch.join(root);
        install.arg("--locked").args(PROFILE).arg("--root").arg(&root).run()?;
        let ny = root.join("bin/ny").with_extension(env::consts::EXE_EXTENSION);
        let shell = &self.project.shell;
        expect_output(cmd!(shell, "{ny} --no-cache main.ny"))?;
        expect_output(cmd!(shell, "{ny} --no-cache --target wasm32 main.ny"))
    }

    fn install_from_tarball(&self) -> Result<()> {
        let project = self.project;
        project.shell.write_file("package.json", "{}")?;
        let packed =
            project.npm().args(["pack", "--silent"]).arg(self.checkout.join("web")).read()?;
        project.npm().args(["install", "--offline", "--no-audit", "--no-fund", &packed]).run()?;
        project
            .shell
            .read_file("node_modules/nytrix/LICENSE")
            .context("the tarball has no licence")?;
        expect_output(project.npm_tool("nytrix").arg("main.ny"))
    }
}

fn expect_output(command: Cmd<'_>) -> Result<()> {
    let output = command.read()?;
    ensure!(output == OUTPUT, "`{command}` printed `{output}`, not `{OUTPUT}`");
    eprintln!("$ {command}\n{output}");
    Ok(())
}

//! Builds the npm package, measures it, and serves the playground.

use anyhow::Result;
use xshell::{Cmd, cmd};

use crate::project::Project;
use crate::setup::{self, WASM_TARGET};

/// A Cargo command for the bindings, with the target and the profile that the package ships.
pub fn cargo_for_bindings<'a>(project: &'a Project, subcommand: &str) -> Result<Cmd<'a>> {
    setup::wasm_target(project)?;
    let selection = ["--package", "nytrix-web", "--target", WASM_TARGET, "--profile", "web"];
    Ok(project.cargo().arg(subcommand).args(selection))
}

pub fn build_package(project: &Project) -> Result<()> {
    setup::npm_packages(project)?;
    cargo_for_bindings(project, "build")?.run()?;

    project.shell.remove_path("web/generated")?;
    project
        .cargo()
        .args(["run", "--profile", "tools", "--package", "xtask-bindgen"])
        .args(["--bin", "generate-bindings", "--"])
        .args(["--target", "web", "--out-dir", "web/generated", "--out-name", "compiler"])
        .args(["--omit-default-module-path", "--experimental-reset-state-function"])
        .args(["--remove-name-section", "--remove-producers-section"])
        .arg(project.target.join(WASM_TARGET).join("web/nytrix_web.wasm"))
        .run()?;

    project.shell.remove_path("web/dist")?;
    for folder in ["web", "web/src/cli"] {
        project.npm_tool("tsc").args(["--project", folder]).run()?;
    }
    Ok(())
}

/// `docs/npm.md` explains the method.
pub fn bench_compiler(project: &Project) -> Result<()> {
    build_package(project)?;
    project.npm_tool("tsc").args(["--project", "web/bench"]).run()?;
    Ok(cmd!(project.shell, "node web/bench/dist/main.js").run()?)
}

pub fn serve_playground(project: &Project) -> Result<()> {
    build_package(project)?;
    Ok(project.npm_tool("vite").arg("playground").run()?)
}

//! Builds the npm package, measures it, and serves the playground.

use anyhow::Result;
use xshell::{Cmd, cmd};

use crate::project::Project;
use crate::setup::{self, WASM_TARGET};

/// A Cargo command for the compiler's bindings and the playground's native backends, with the
/// target and the profile that they ship with. Selected together, they share all that both use.
pub fn cargo_for_bindings<'a>(project: &'a Project, subcommand: &str) -> Result<Cmd<'a>> {
    setup::wasm_target(project)?;
    let packages = ["--package", "nytrix-web", "--package", "nytrix-playground-backends"];
    let cargo = project.cargo().arg(subcommand).args(packages);
    Ok(cargo.args(["--target", WASM_TARGET, "--profile", "web"]))
}

pub fn build_package(project: &Project) -> Result<()> {
    setup::npm_packages(project)?;
    cargo_for_bindings(project, "build")?.run()?;
    generate_bindings(project, "nytrix_web", "web/generated", "compiler")?;
    generate_bindings(project, "nytrix_playground_backends", "playground/generated", "backends")?;

    project.shell.remove_path("web/dist")?;
    for folder in ["web", "web/src/cli"] {
        project.npm_tool("tsc").args(["--project", folder]).run()?;
    }
    // The declarations keep their comments, for editors. A page has no use for those of the scripts.
    let without_comments = ["--removeComments", "--declaration", "false", "--noCheck"];
    project.npm_tool("tsc").args(["--project", "web"]).args(without_comments).run()?;
    Ok(())
}

fn generate_bindings(project: &Project, library: &str, folder: &str, name: &str) -> Result<()> {
    project.shell.remove_path(folder)?;
    project
        .cargo()
        .args(["run", "--profile", "tools", "--package", "xtask-bindgen"])
        .args(["--bin", "generate-bindings", "--"])
        .args(["--target", "web", "--out-dir", folder, "--out-name", name])
        .args(["--omit-default-module-path", "--experimental-reset-state-function"])
        .args(["--remove-name-section", "--remove-producers-section"])
        .arg(project.target.join(WASM_TARGET).join(format!("web/{library}.wasm")))
        .run()?;
    Ok(())
}

/// `docs/npm.md` explains the method.
pub fn bench_compiler(project: &Project) -> Result<()> {
    build_package(project)?;
    project.npm_tool("tsc").args(["--project", "web/bench"]).run()?;
    cmd!(project.shell, "node web/bench/dist/main.js").run()?;
    Ok(cmd!(project.shell, "node web/bench/dist/sessions.js").run()?)
}

pub fn serve_playground(project: &Project) -> Result<()> {
    build_package(project)?;
    Ok(project.npm_tool("vite").arg("playground").run()?)
}

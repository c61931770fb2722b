//! `cargo xtask test`: every check, with a summary that hides none.

use std::env;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use xshell::Cmd;

use crate::project::Project;
use crate::setup::{self, Missing};
use crate::web;

type Suite = fn(&Project) -> Result<()>;

const SUITES: [(&str, Suite); 7] = [
    ("rustfmt", rustfmt),
    ("biome", biome),
    ("clippy", clippy),
    ("rust", rust),
    ("tsc", tsc),
    ("bindings", bindings),
    ("browser", browser),
];

/// The suites before this one need nothing of [`prepare`].
const FIRST_PREPARED: &str = "rust";

/// Runs the suites that `chosen` names, or all of them. One that fails does not stop the rest.
pub fn run(project: &Project, chosen: &[String]) -> Result<()> {
    let known = SUITES.map(|(name, _)| name);
    if let Some(name) = chosen.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no suite `{name}`; the suites are {}", known.join(", "));
    }

    let mut preparation = chosen.is_empty().then(|| start_preparing(project)).flatten();
    let mut results = Vec::new();
    for (name, suite) in SUITES {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            eprintln!("\n=== {name} ===");
            let start = Instant::now();
            if let Some(mut child) = preparation.take_if(|_| name == FIRST_PREPARED) {
                child.wait()?;
            }
            let verdict = Verdict::of(suite(project));
            results.push((name, verdict, start.elapsed().as_secs()));
        }
    }

    eprintln!("\n=== summary ===");
    for (name, verdict, seconds) in &results {
        eprintln!("{name:<9}{seconds:>5} s  {}", verdict.describe());
    }
    let in_ci = env::var("CI").is_ok_and(|value| value == "true");
    let failures = results.iter().filter(|(_, verdict, _)| verdict.is_failure(in_ci));
    let failed: Vec<_> = failures.map(|(name, ..)| *name).collect();
    ensure!(failed.is_empty(), "these suites did not pass: {}", failed.join(", "));
    Ok(())
}

/// Downloads and link-time optimization leave a core idle, so they run beside the linters.
pub fn prepare(project: &Project) -> Result<()> {
    setup::native_tools(project)?;
    setup::chromium(project)?;
    web::cargo_for_bindings(project, "build")?.run()?;
    Ok(web::cargo_for_bindings(project, "test")?.arg("--no-run").run()?)
}

/// It is silent, and may fail: each suite does again what it needs, and reports on that.
fn start_preparing(project: &Project) -> Option<Child> {
    // Only one rustup may run at a time, and the linters may need it too.
    setup::wasm_target(project).ok()?;
    let mut xtask = Command::new(env::current_exe().ok()?);
    xtask.arg("prepare").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    xtask.spawn().ok()
}

enum Verdict {
    Passed,
    Failed(anyhow::Error),
    NotRun(Missing),
}

impl Verdict {
    fn of(result: Result<()>) -> Self {
        match result.map_err(anyhow::Error::downcast) {
            Ok(()) => Self::Passed,
            Err(Ok(missing)) => Self::NotRun(missing),
            Err(Err(error)) => Self::Failed(error),
        }
    }

    fn is_failure(&self, in_ci: bool) -> bool {
        match self {
            Self::Passed => false,
            Self::Failed(_) => true,
            Self::NotRun(_) => in_ci,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Passed => "passed".to_owned(),
            Self::Failed(error) => format!("FAILED: {error:#}"),
            Self::NotRun(missing) => format!("!!! DID NOT RUN !!! {missing}"),
        }
    }
}

fn rustfmt(project: &Project) -> Result<()> {
    setup::rust_component(project, "rustfmt", "fmt")?;
    project.cargo().args(["fmt", "--all", "--check"]).run()?;
    Ok(project.cargo().args(["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"]).run()?)
}

fn biome(project: &Project) -> Result<()> {
    setup::npm_packages(project)?;
    Ok(project.npm_tool("biome").args(["ci", "--error-on-warnings"]).run()?)
}

/// Each group of packages is checked with the profile and the features that it is built with, so
/// that checking and building share their build scripts and macros. The largest groups are
/// linted as they are built, which saves minutes of checking their dependencies.
fn clippy(project: &Project) -> Result<()> {
    setup::rust_component(project, "clippy", "clippy")?;
    let strictly = ["--all-targets", "--", "-D", "warnings"];
    lint_by_building(project, &["--lib"])?;
    lint_by_building(project, &["--package", "xtask-bindgen", "--profile", "tools"])?;
    project.cargo().args(["clippy", "--package", "xtask"]).args(strictly).run()?;
    Ok(web::cargo_for_bindings(project, "clippy")?.args(strictly).run()?)
}

/// Cargo, with clippy as the compiler of the project's own crates.
fn linting_cargo(project: &Project) -> Result<Cmd<'_>> {
    setup::rust_component(project, "clippy", "clippy")?;
    Ok(project.cargo().env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"))
}

/// A warning must not stop the build, which later suites need. A second one only repeats them.
fn lint_by_building(project: &Project, packages: &[&str]) -> Result<()> {
    let build = ["build", "--bins", "--tests"];
    linting_cargo(project)?.args(build).args(packages).run()?;
    let repeated = linting_cargo(project)?.args(build).args(packages).arg("--quiet");
    ensure!(repeated.read_stderr()?.is_empty(), "clippy has warnings");
    Ok(())
}

/// `--workspace` would give dependencies other features than plain `cargo test` does, and so build
/// wasmtime a second time.
fn rust(project: &Project) -> Result<()> {
    // The tests that need one of these say so themselves, and fail if `CI` is `true`.
    if let Err(missing) = setup::native_tools(project) {
        eprintln!("warning: {missing:#}");
    }
    project.cargo().args(["test", "--package", "xtask"]).run()?;
    Ok(linting_cargo(project)?.args(["test", "--no-fail-fast"]).run()?)
}

fn tsc(project: &Project) -> Result<()> {
    // This checks the package's source, and writes the declarations that the rest import.
    web::build_package(project)?;
    for folder in [".", "playground", "playground/service-worker"] {
        project.npm_tool("tsc").args(["--project", folder]).run()?;
    }
    Ok(())
}

fn bindings(project: &Project) -> Result<()> {
    setup::node(project)?;
    Ok(web::cargo_for_bindings(project, "test")?.run()?)
}

fn browser(project: &Project) -> Result<()> {
    let chromium = setup::chromium(project)?;
    web::build_package(project)?;
    project.npm_tool("vite").args(["build", "playground"]).run()?;
    // With `--tests`, this is the build of `ny` that the `rust` suite makes.
    linting_cargo(project)?.args(["build", "--bins", "--tests"]).run()?;
    let playwright = project.npm_tool("playwright").arg("test");
    Ok(playwright.env("CHROMIUM", chromium).env("NY", project.ny("debug")).run()?)
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn a_suite_that_cannot_run_fails_only_in_ci() {
        let verdict = Verdict::of(Err(Missing::new("Chromium", "install it").into()));
        assert!(verdict.is_failure(true));
        assert!(!verdict.is_failure(false));
        assert_eq!(verdict.describe(), "!!! DID NOT RUN !!! Chromium is missing: install it");
    }

    #[test]
    fn any_other_error_fails_everywhere() {
        assert!(Verdict::of(Err(anyhow!("exit code 1"))).is_failure(false));
    }
}

//! What the tasks need from the machine. Each function finds a tool, installs it, or fails with
//! [`Missing`]. System packages are installed only by root: nothing here calls `sudo`.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::{Result, bail};
use xshell::{Cmd, cmd};

use crate::project::Project;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Debian's packages, each with a program or a file that shows that it is installed.
const NATIVE_TOOLS: [(&str, &str); 8] = [
    ("clang-19", "clang-19"),
    ("lld-19", "lld-19"),
    ("llvm-19", "llvm-mc-19"),
    ("qemu-user", "qemu-aarch64"),
    ("gcc-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"),
    ("libc6-dev-arm64-cross", "/usr/aarch64-linux-gnu/lib/libc.so"),
    ("gdb", "gdb"),
    ("valgrind", "valgrind"),
];

/// A tool that is not there and could not be installed.
#[derive(Debug)]
pub struct Missing {
    tool: String,
    remedy: String,
}

impl Missing {
    pub fn new(tool: &str, remedy: impl Into<String>) -> Self {
        Self { tool: tool.to_owned(), remedy: remedy.into() }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is missing: {}", self.tool, self.remedy)
    }
}

impl std::error::Error for Missing {}

/// The rustup component that supplies a subcommand of Cargo.
pub fn rust_component(project: &Project, component: &str, subcommand: &str) -> Result<()> {
    if succeeds(project.cargo().args([subcommand, "--version"])) {
        return Ok(());
    }
    install(component, cmd!(project.shell, "rustup component add {component}"))
}

pub fn wasm_target(project: &Project) -> Result<()> {
    let shell = &project.shell;
    let library = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if Path::new(&library).is_dir() {
        return Ok(());
    }
    install("Rust's wasm32 target", cmd!(shell, "rustup target add {WASM_TARGET}"))
}

pub fn cargo_fuzz(project: &Project) -> Result<()> {
    if succeeds(project.cargo().args(["fuzz", "--version"])) {
        return Ok(());
    }
    install("cargo-fuzz", project.cargo().args(["install", "--locked", "--debug", "cargo-fuzz"]))
}

pub fn node(project: &Project) -> Result<()> {
    let version = cmd!(project.shell, "node --version").quiet().read().unwrap_or_default();
    if !is_recent_node(&version) {
        bail!(Missing::new("Node.js 20.19 or later", "install it from https://nodejs.org"));
    }
    Ok(())
}

fn is_recent_node(version: &str) -> bool {
    let mut numbers = version.trim_start_matches('v').split('.').map(|part| part.parse().ok());
    (numbers.next().flatten(), numbers.next().flatten()) >= (Some(20), Some(19))
}

pub fn npm_packages(project: &Project) -> Result<()> {
    node(project)?;
    let root = project.shell.current_dir();
    let modified = |path| fs::metadata(root.join(path)).and_then(|file| file.modified()).ok();
    // npm writes the first of these last of all when it installs.
    if modified("node_modules/.package-lock.json") >= modified("package-lock.json") {
        return Ok(());
    }
    install("node_modules", project.npm().args(["ci", "--ignore-scripts"]))
}

pub fn python(project: &Project) -> Result<PathBuf> {
    if let Some(path) = env::var_os("PYTHON") {
        return Ok(path.into());
    }
    system_tool(project, "Python 3", "PYTHON", &["python3"], || on_path("python3"))
}

pub fn chromium(project: &Project) -> Result<PathBuf> {
    if let Some(path) = env::var_os("CHROMIUM") {
        return Ok(path.into());
    }
    let names = [
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ];
    let find = || names.into_iter().find_map(on_path);
    system_tool(project, "Chromium", "CHROMIUM", &["chromium", "fonts-dejavu-core"], find)
}

/// A clang that can link C for WASI.
pub fn clang(project: &Project) -> Result<PathBuf> {
    if let Some(path) = env::var_os("CLANG") {
        return Ok(path.into());
    }
    let probe = project.target.join("clang-probe.wasm");
    let links_for_wasi = |clang: &PathBuf| {
        let link = cmd!(project.shell, "{clang} --target=wasm32-wasi -x c - -o {probe}");
        succeeds(link.stdin("#include <stdio.h>\nint main(void) { return puts(\"\"); }"))
    };
    let find = || ["clang-19", "clang"].into_iter().filter_map(on_path).find(links_for_wasi);
    let packages = ["clang-19", "lld-19", "wasi-libc", "libclang-rt-19-dev-wasm32"];
    system_tool(project, "clang for WASI", "CLANG", &packages, find)
}

/// A clang for this machine.
pub fn native_clang(project: &Project) -> Result<PathBuf> {
    if let Some(path) = env::var_os("CLANG") {
        return Ok(path.into());
    }
    let find = || ["clang-19", "clang"].into_iter().find_map(on_path);
    system_tool(project, "clang", "CLANG", &["clang-19"], find)
}

/// What the tests of native code link, run and inspect with.
pub fn native_tools(project: &Project) -> Result<()> {
    let absent = || {
        let lacking = NATIVE_TOOLS.iter().filter(|(_, file)| on_path(file).is_none());
        lacking.map(|(package, _)| *package).collect::<Vec<_>>()
    };
    let tool = "a tool of the native tests";
    if !absent().is_empty() {
        install_packages(project, tool, &absent())?;
    }
    match absent().join(" ").as_str() {
        "" => Ok(()),
        packages => bail!(Missing::new(tool, format!("run `sudo apt-get install {packages}`"))),
    }
}

fn system_tool(
    project: &Project,
    tool: &str,
    variable: &str,
    packages: &[&str],
    find: impl Fn() -> Option<PathBuf>,
) -> Result<PathBuf> {
    if let Some(path) = find() {
        return Ok(path);
    }
    install_packages(project, tool, packages)?;
    let packages = packages.join(" ");
    let remedy = format!("run `sudo apt-get install {packages}`, or set {variable} to its path");
    find().ok_or_else(|| Missing::new(tool, remedy).into())
}

/// Does nothing unless this is root on a system with `apt-get`.
fn install_packages(project: &Project, tool: &str, packages: &[&str]) -> Result<()> {
    let shell = &project.shell;
    let is_root = cmd!(shell, "id -u").quiet().read().is_ok_and(|id| id == "0");
    if is_root && on_path("apt-get").is_some() {
        let apt = || cmd!(shell, "apt-get -qq").env("DEBIAN_FRONTEND", "noninteractive");
        install(tool, apt().arg("update"))?;
        install(tool, apt().args(["install", "--no-install-recommends"]).args(packages))?;
    }
    Ok(())
}

fn install(tool: &str, command: Cmd<'_>) -> Result<()> {
    command.run().map_err(|_| Missing::new(tool, format!("run `{command}`")).into())
}

fn succeeds(command: Cmd<'_>) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}

fn on_path(program: &str) -> Option<PathBuf> {
    let program = format!("{program}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(&program)).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::is_recent_node;

    #[test]
    fn node_versions_compare_as_numbers() {
        for version in ["v20.19.0", "v22.1.0", "v100.0.0"] {
            assert!(is_recent_node(version), "{version}");
        }
        for version in ["v20.9.0", "v8.20.0", ""] {
            assert!(!is_recent_node(version), "{version}");
        }
    }
}

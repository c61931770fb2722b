//! `cargo xtask fuzz`: seeds each target of `fuzz/` and runs it. `docs/fuzzing.md` describes them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::project::Project;
use crate::{flags, setup};

struct Target {
    name: &'static str,
    dictionary: &'static str,
    /// Of the files under [`SEED_FOLDERS`] that are its seeds.
    extensions: &'static [&'static str],
    longest_input: usize,
}

const fn of_source(name: &'static str) -> Target {
    Target { name, dictionary: "source", extensions: &["ny"], longest_input: 4096 }
}

const TARGETS: [Target; 5] = [
    of_source("syntax"),
    of_source("formatter"),
    of_source("checker"),
    Target { name: "nyir", dictionary: "nyir", extensions: &["nyir"], longest_input: 4096 },
    Target {
        name: "frozen",
        dictionary: "nyir",
        extensions: &["nym", "nyir"],
        longest_input: 1 << 19,
    },
];

const SEED_FOLDERS: [&str; 7] = [
    "compiler/nyir/tests",
    "compiler/opt/tests",
    "examples",
    "fuzz/seeds",
    "tests/cases",
    "tests/diagnostics",
    "tests/frozen",
];

/// A `comptime` expression may use all its fuel, which is slow in instrumented code.
const LIMITS: [&str; 2] = ["-timeout=60", "-rss_limit_mb=2048"];

pub fn run(project: &Project, flags: &flags::Fuzz) -> Result<()> {
    let known = TARGETS.map(|target| target.name);
    if let Some(name) = flags.target.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no fuzz target `{name}`; the targets are {}", known.join(", "));
    }
    setup::cargo_fuzz(project)?;
    // So that the dependencies are in the versions that ship.
    project.shell.copy_file("Cargo.lock", "fuzz/Cargo.lock")?;
    for target in &TARGETS {
        if flags.target.is_empty() || flags.target.iter().any(|name| name == target.name) {
            fuzz(project, target, flags.seconds.map_or(240, u32::from))?;
        }
    }
    Ok(())
}

fn fuzz(project: &Project, target: &Target, seconds: u32) -> Result<()> {
    let corpus = seed(project, target)?;
    project
        .cargo()
        .env("NYTRIX_FUZZ_LATEST", project.target.join(format!("fuzz/{}.input", target.name)))
        .args(["fuzz", "run", "--sanitizer", "none", "--codegen-units", "16", "--target-dir"])
        .arg(project.target.join("fuzz"))
        .arg(target.name)
        .arg(corpus)
        .args(["--", "-print_final_stats=1", "-verbosity=0"])
        .args(LIMITS)
        .arg(format!("-dict=fuzz/dictionaries/{}.dict", target.dictionary))
        .arg(format!("-max_len={}", target.longest_input))
        .arg(format!("-max_total_time={seconds}"))
        .run()?;
    Ok(())
}

/// Adds the seeds to the corpus that earlier runs have left, and gives its folder.
fn seed(project: &Project, target: &Target) -> Result<PathBuf> {
    let shell = &project.shell;
    let corpus = shell.create_dir(project.target.join("fuzz/corpus").join(target.name))?;
    let is_seed =
        |path: &Path| target.extensions.iter().any(|it| path.extension() == Some(it.as_ref()));
    let root = shell.current_dir();
    let mut pending = SEED_FOLDERS.map(|folder| root.join(folder)).to_vec();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(shell.read_dir(path)?);
        } else if is_seed(&path) {
            let name = path.strip_prefix(&root)?.to_string_lossy().replace(['/', '\\'], "-");
            shell.copy_file(path, corpus.join(name))?;
        }
    }
    Ok(corpus)
}

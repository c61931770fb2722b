//! `cargo xtask bench`: measures the compiler and its modules beside their peers, and holds each
//! figure to its bar. `docs/performance.md` explains the method.

mod big_input;
mod caching;
mod compiling;
mod library;
mod measure;
mod native;
mod report;
mod running;
mod sizes;
mod toolchain;

use std::num::NonZeroU32;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::project::Project;
use crate::{flags, setup};
use report::Bar;

const BENCHMARKS: &str = "tests/bench";

/// A section prints its tables, and gives the figures that have a bar.
type Section = fn(&Bench) -> Result<Vec<Bar>>;

const SECTIONS: [(&str, Section); 9] = [
    ("speed", running::typed),
    ("untyped", running::untyped),
    ("size", sizes::modules),
    ("compile", compiling::against_clang),
    ("scaling", compiling::scaling),
    ("big-input", big_input::growth),
    ("cache", caching::rebuilds),
    ("native", native::all),
    ("library", library::against_python),
];

const WITHOUT_CLANG: [&str; 2] = ["big-input", "library"];

/// What to measure, and with which tools.
struct Bench<'a> {
    project: &'a Project,
    names: Vec<String>,
    level: u8,
    runs: u32,
    with_assemblyscript: bool,
    ny: PathBuf,
    clang: PathBuf,
    python: PathBuf,
}

pub fn run(project: &Project, flags: &flags::Bench) -> Result<()> {
    let sections = choose("section", &SECTIONS.map(|(name, _)| name.to_owned()), &flags.only)?;
    let names = choose("benchmark", &benchmarks(project)?, &flags.name)?;
    let level = flags.level.unwrap_or(3);
    ensure!(level <= 3, "the optimization levels are 0 to 3");

    let clang = if sections.iter().all(|section| WITHOUT_CLANG.contains(&section.as_str())) {
        PathBuf::new()
    } else if sections.iter().all(|section| section == "native" || section == "library") {
        setup::native_clang(project)?
    } else {
        setup::npm_packages(project)?;
        project.npm_tool("tsc").args(["--project", BENCHMARKS]).run()?;
        setup::clang(project)?
    };
    let bench = Bench {
        project,
        names,
        level,
        runs: flags.runs.map_or(5, NonZeroU32::get),
        with_assemblyscript: flags.assemblyscript,
        clang,
        python: real_python(project)?,
        ny: compiler(project, flags)?,
    };

    let mut bars = Vec::new();
    for (name, section) in SECTIONS {
        if sections.iter().any(|chosen| chosen == name) {
            eprintln!("\nmeasuring {name}");
            bars.extend(section(&bench).with_context(|| format!("the section `{name}` failed"))?);
        }
    }
    print!("{}", report::summary(&bars));
    Ok(())
}

impl Bench<'_> {
    fn folder(&self, benchmark: &str) -> PathBuf {
        self.project.shell.current_dir().join(BENCHMARKS).join(benchmark)
    }

    /// A folder for what is generated.
    fn scratch(&self, name: &str) -> Result<PathBuf> {
        Ok(self.project.shell.create_dir(self.project.target.join("bench").join(name))?)
    }
}

fn benchmarks(project: &Project) -> Result<Vec<String>> {
    let folders = project.shell.read_dir(BENCHMARKS)?;
    let with_output = folders.iter().filter(|folder| folder.join("expected.out").is_file());
    Ok(with_output.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())).collect())
}

/// All that are known, unless some were chosen.
fn choose(kind: &str, known: &[String], chosen: &[String]) -> Result<Vec<String>> {
    if let Some(name) = chosen.iter().find(|name| !known.contains(name)) {
        bail!("there is no {kind} `{name}`; the {kind}s are {}", known.join(", "));
    }
    Ok(if chosen.is_empty() { known } else { chosen }.to_vec())
}

fn compiler(project: &Project, flags: &flags::Bench) -> Result<PathBuf> {
    if let Some(ny) = &flags.ny {
        ensure!(ny.is_file(), "there is no compiler at {}", ny.display());
        return Ok(path::absolute(ny)?);
    }
    project.cargo().args(["build", "--release"]).run()?;
    Ok(project.ny("release"))
}

/// `python3` may be a version manager's script, which takes longer to start than Python does.
fn real_python(project: &Project) -> Result<PathBuf> {
    let asked = project.shell.cmd(setup::python(project)?);
    Ok(asked.args(["-c", "import sys; print(sys.executable)"]).read()?.into())
}

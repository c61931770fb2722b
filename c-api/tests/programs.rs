//! C programs use the library as its guide says, and valgrind finds nothing wrong with them.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

const GUIDE: &str = include_str!("../../docs/c-api.md");
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(library);

#[test]
fn the_example_of_the_guide_prints_what_it_says() {
    assert_eq!(output_of("example", block("c")), block("text"));
}

#[test]
fn every_function_does_its_job_and_survives_mistakes() {
    let checks = include_str!("checks.c");
    for word in include_str!("../include/nytrix.h").split([' ', '*']) {
        let function = word.split_once('(').map(|(name, _)| name);
        let is_callback = |name| matches!(name, "nytrix_listener" | "nytrix_host_function");
        if let Some(name) =
            function.filter(|name| name.starts_with("nytrix_") && !is_callback(name))
        {
            assert!(checks.contains(&format!("{name}(")), "checks.c never calls {name}");
        }
    }
    assert_eq!(output_of("checks", checks), "all hold\n");
}

/// The first fenced block of the guide that has this label.
fn block(label: &str) -> &'static str {
    let (_, rest) = GUIDE.split_once(&format!("```{label}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// Cargo builds no static library for a test. With `--tests`, all else is as it was built for this one.
fn library() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--lib", "--tests"])
        .args((!cfg!(debug_assertions)).then_some("--release"));
    succeed(cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")));
    env::current_exe().unwrap().ancestors().nth(2).unwrap().join("libnytrix.a")
}

fn output_of(name: &str, source: &str) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c-api").join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("main.c"), source).unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wl,--gc-sections", "-I"]);
    cc.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("include")).arg("main.c").arg(&*LIBRARY);
    succeed(cc.args(["-lm", "-lpthread", "-ldl", "-o", "main"]).current_dir(&folder));

    let mut run = Command::new("valgrind");
    if Command::new("valgrind").arg("--version").output().is_ok() {
        run.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
        run.args(["--errors-for-leak-kinds=definite,indirect", "./main"]);
    } else {
        assert!(env::var("CI").is_err(), "valgrind is not installed");
        run = Command::new(folder.join("main"));
    }
    succeed(run.current_dir(&folder))
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into()
}

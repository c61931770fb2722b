//! Modules and dumps: what `ny` writes, and what it will not overwrite.

use super::Project;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let tests = from_functions![
        a_module_is_written_and_then_run,
        a_written_module_is_o2_and_reproducible,
        a_failed_build_leaves_the_output_alone,
        a_source_is_never_overwritten,
        a_module_that_cannot_run_is_explained,
        a_module_with_host_functions_is_written_but_not_run,
        the_text_form_is_a_module_too,
        each_dump_goes_to_standard_output_or_a_file,
        tokens_are_dumped_in_spite_of_errors,
        time_lists_the_stages,
    ];
    #[cfg(unix)]
    let tests = tests.into_iter().chain(from_functions![links_and_devices_are_written_through]);
    tests.into_iter().collect()
}

const PROGRAM: &str = "\
@noinline
fn triple(int n) int { n * 3 }
print(triple(argc()) + 1000)
";

fn project() -> Project {
    Project::with(&[("a.ny", PROGRAM)])
}

fn a_module_is_written_and_then_run() {
    let project = project();
    project.ny("--target wasm32 -o a.wasm a.ny").prints("");
    assert_eq!(project.listing(), ["a.ny", "a.wasm"]);
    project.ny("a.wasm x").prints("1006\n");
    project.ny_with_input("-", &project.read("a.wasm")).prints("1003\n");
    assert_eq!(
        project.command("--target wasm32 -o - a.ny").output().unwrap().stdout,
        project.read("a.wasm")
    );
}

fn a_written_module_is_o2_and_reproducible() {
    let project = Project::with(&[("a.ny", "print([argc(), 2] + [3])")]);
    let built = |flags| {
        project.ny(&format!("{flags} -o a.wasm a.ny")).prints("");
        project.read("a.wasm")
    };
    assert!(built("") == built("-O2"));
    assert!(built("") != built("-O0"));
    assert!(built("") != built("--gc-stress"));
}

fn a_failed_build_leaves_the_output_alone() {
    let project = Project::with(&[("a.ny", PROGRAM), ("bad.ny", "print("), ("old.wasm", "old")]);
    project.ny("-o old.wasm bad.ny").fails(1, "bad.ny:1:");
    project.ny("-o new.wasm bad.ny").fails(1, "bad.ny:1:");
    project.ny("-o nowhere/a.wasm a.ny").fails(1, "cannot write `nowhere/a.wasm`");
    project.ny("-o . a.ny").fails(1, "cannot write `.`");
    assert_eq!(project.read("old.wasm"), b"old");
    assert_eq!(project.listing(), ["a.ny", "bad.ny", "old.wasm"]);
}

fn a_source_is_never_overwritten() {
    let script = "print(embed(\"motto.txt\"))";
    let files = [("a.ny", PROGRAM), ("script", script), ("motto.txt", "onward")];
    let project = Project::with(&files);
    for flag in ["-o a.ny", "-o ./script", "-o motto.txt", "--nyir-dump=script"] {
        project.ny(&format!("{flag} script")).fails(2, "source file");
    }
    for (name, text) in files {
        assert_eq!(project.read(name), text.as_bytes());
    }
}

#[cfg(unix)]
fn links_and_devices_are_written_through() {
    let project = Project::with(&[("a.ny", PROGRAM), ("real.wasm", "old")]);
    std::os::unix::fs::symlink("real.wasm", project.path("link.wasm")).unwrap();
    project.ny("-o link.wasm a.ny").prints("");
    assert!(project.path("link.wasm").is_symlink());
    project.ny("real.wasm").prints("1003\n");

    let piped = project.command("--target wasm32 -o /dev/fd/1 a.ny").output().unwrap();
    assert!(piped.stdout == project.read("real.wasm"));
}

fn a_module_that_cannot_run_is_explained() {
    let project = Project::with(&[("a.ny", PROGRAM), ("text.wasm", "print(1)")]);
    project.ny("text.wasm").fails(1, "not a Nytrix module");
    project.ny("missing.wasm").fails(1, "cannot read `missing.wasm`");

    project.ny("-o a.wasm a.ny").prints("");
    project.ny("--nyir-dump a.wasm").fails(2, "already compiled");
    project.ny("check a.wasm").fails(2, "already compiled");
    let mut wasm = project.read("a.wasm");
    let version = b"\"version\":1";
    let at = wasm.windows(version.len()).position(|bytes| bytes == version).unwrap();
    wasm[at + version.len() - 1] = b'2';
    project.write("newer.wasm", &wasm);
    project.ny("newer.wasm").fails(1, "format version 2");
}

fn a_module_with_host_functions_is_written_but_not_run() {
    let source = "extern \"host\" { fn rate() f64 }\nprint(\"started\")\nprint(rate())";
    let project = Project::with(&[("a.ny", source)]);
    project.ny("-o a.wasm a.ny").prints("");
    for line in ["--target wasm32 a.ny", "a.wasm"] {
        project.ny(line).fails(1, "`extern \"host\"` function `rate`");
    }
    let interpreted = project.ny("--nyir-run a.ny");
    assert!(interpreted.status == Some(1) && interpreted.stderr.contains("`rate`"));
}

fn the_text_form_is_a_module_too() {
    let project = project();
    let text = project.ny("--emit-wat a.ny").succeeds();
    project.ny("--emit-wat -o a.wat a.ny").prints("");
    assert_eq!(project.read("a.wat"), text.as_bytes());
    assert!(text.contains("triple"), "the name section is missing:\n{text}");
    project.write("again.wasm", wat::parse_str(&text).unwrap());
    project.ny("again.wasm").prints("1003\n");
}

fn each_dump_goes_to_standard_output_or_a_file() {
    let project = project();
    let dumps = [
        ("-dump-tokens", "triple"),
        ("-dump-ast", "triple"),
        ("--nyir-dump-raw", "triple"),
        ("--nyir-dump-passes", ";; after "),
        ("--nyir-dump", "triple"),
        ("--nyir-dump-cfg", "digraph"),
        ("--nyir-dump-stats", " -> "),
    ];
    let mut seen = Vec::new();
    for (flag, word) in dumps {
        let printed = project.ny(&format!("{flag} a.ny")).succeeds();
        assert!(printed.contains(word) && printed.ends_with("\n1003\n"), "{flag}:\n{printed}");
        assert!(!seen.contains(&printed), "{flag} prints what another flag does");
        seen.push(printed);

        project.ny(&format!("{flag}=dump a.ny")).prints("1003\n");
        assert!(String::from_utf8(project.read("dump")).unwrap().contains(word), "{flag}");
    }
}

fn tokens_are_dumped_in_spite_of_errors() {
    let finished = Project::with(&[("a.ny", "print(unheard_of")]).ny("-dump-tokens a.ny");
    assert!(finished.status == Some(1) && finished.stdout.contains("unheard_of"), "{finished:#?}");
}

fn time_lists_the_stages() {
    let finished = project().ny("-time --target wasm32 a.ny");
    assert_eq!(finished.stdout, "1003\n");
    assert!(finished.stderr.lines().all(|line| line.ends_with(" ms")), "{finished:#?}");
    let stages: Vec<_> = finished.stderr.lines().filter_map(|it| it.split(' ').next()).collect();
    assert!(stages.len() > 3 && stages.ends_with(&["wasmtime", "run", "total"]), "{stages:?}");
}

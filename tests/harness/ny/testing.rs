//! `ny test` and `ny new`.

use super::{Project, finish};
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing};

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![
        each_kind_of_failure_has_its_line_on_each_target,
        only_test_files_are_run,
        a_pattern_chooses_by_name_or_path,
        each_test_starts_afresh_and_main_is_not_called,
        a_file_that_does_not_compile_stops_no_other,
        no_test_passes_without_running,
        finding_nothing_is_a_failure,
        only_the_end_of_a_long_output_is_shown,
        flags_that_run_nothing_are_refused,
        a_new_project_runs_and_has_a_test,
        new_replaces_nothing,
    ];
    let emulated = from_functions![another_machine_is_emulated];
    tests.extend(needing(&[Tool::Aarch64Cc, Tool::QemuAarch64], emulated));
    tests
}

const MIXED: &str = "\
use std.core.test (assert_lt)
fn test_passes() { print(\"hidden\") }
fn test_panics() {
   print(\"shown\")
   assert_eq(1 + 1, 3, \"sum\")
}
fn test_checks() {
   assert_lt(2, 1)
}
fn test_errs() Result<int, str> { err(\"no port\") }
fn test_helper(n) { panic(n) }
";

const MIXED_REPORT: &str = "\
a_test.ny:2: test_passes ... ok
a_test.ny:3: test_panics ... FAILED
    shown
    a_test.ny:5:4: panic: sum: expected 3 (int), got 2 (int)
a_test.ny:7: test_checks ... FAILED
    a_test.ny:8:4: Test failed: assert lt failed: expected less than 1, got 2
a_test.ny:10: test_errs ... FAILED
    Test failed: it returned err(\"no port\")

1 passed, 3 failed
    a_test.ny:3: test_panics
    a_test.ny:7: test_checks
    a_test.ny:10: test_errs
";

fn each_kind_of_failure_has_its_line_on_each_target() {
    let project = Project::with(&[("a_test.ny", MIXED)]);
    for flags in ["", "--target wasm32", "-O0 --target wasm32-wasi", "--nyir-run --strict-types"] {
        let ran = project.ny(&format!("test {flags}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), MIXED_REPORT), "{flags}");
    }
}

fn another_machine_is_emulated() {
    let project = Project::with(&[("a_test.ny", MIXED)]);
    let mut command = project.command("test --target aarch64-linux");
    finish(command.env_remove("NYTRIX_RUNNER")).fails(2, "NYTRIX_RUNNER");
    let ran = finish(command.env("NYTRIX_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu"));
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), MIXED_REPORT));
}

fn only_test_files_are_run() {
    let tests = ["src/a_test.ny", "test_b é.ny", "tests/c.ny"];
    let others = ["main.ny", "tests/data/d.ny", "ny_modules/e_test.ny", ".git/f_test.ny"];
    let project = Project::with(&tests.map(|name| (name, "assert(true)")));
    others.iter().for_each(|name| project.write(name, "panic(1)"));
    let lines = tests.map(|name| format!("{name} ... ok\n")).concat();
    project.ny("test").prints(&format!("{lines}\n3 passed, 0 failed\n"));
    project.ny("test tests").prints("tests/c.ny ... ok\n\n1 passed, 0 failed\n");
    assert!(project.ny("test main.ny").stdout.starts_with("main.ny ... FAILED\n"));
}

fn a_pattern_chooses_by_name_or_path() {
    let project = Project::with(&[("a_test.ny", MIXED), ("passing_test.ny", "fn test_b() {}")]);
    let expected = "a_test.ny:2: test_passes ... ok\npassing_test.ny:1: test_b ... ok\n";
    for line in ["test --pattern pass", "-O1 test . -pattern=pass"] {
        project.ny(line).prints(&format!("{expected}\n2 passed, 0 failed\n"));
    }
}

fn each_test_starts_afresh_and_main_is_not_called() {
    let source = "\u{feff}mut runs = 0\r\nfn count() { runs += 1\r\nassert_eq(runs, 1) }\r\n\
        fn main() { panic(1) }\r\nfn test_a() { count() }\r\nfn test_b() { count() } ;; the end";
    let printed = Project::with(&[("a_test.ny", source)]).ny("test").succeeds();
    assert!(printed.contains(":6: test_b ... ok\n\n2 passed"), "{printed}");
}

fn a_file_that_does_not_compile_stops_no_other() {
    let broken = "fn test_a() { gone() }\nfn test_b() {}";
    let ran = Project::with(&[("a_test.ny", broken), ("b_test.ny", "")]).ny("test");
    assert_eq!((ran.status, ran.stderr.matches("error[").count()), (Some(1), 1), "{ran:#?}");
    assert!(ran.stdout.starts_with("a_test.ny ... FAILED to compile\nb_test.ny ... ok\n"));
}

fn no_test_passes_without_running() {
    let sources = [
        "fn test_a() {}\nreturn 0",
        "use std.os\nfn test_a() { exit(0) }",
        "#wasm { fn test_a() { panic(1) } }",
        "fn test_a(n = 1) { panic(n) }",
        "fn test_a() { err(1) }\nfn is_err(x) { false }",
    ];
    for source in sources {
        let ran = Project::with(&[("a_test.ny", source)]).ny("test --target wasm32 . a_test.ny");
        assert!(ran.stdout.contains("test_a ... FAILED"), "{source}: {ran:#?}");
        assert!(ran.stdout.contains("\n0 passed, 1 failed\n"), "{source}: {ran:#?}");
    }
}

fn finding_nothing_is_a_failure() {
    let project = Project::with(&[("main.ny", "")]);
    project.ny("test").fails(1, "found no tests");
    project.ny("test gone").fails(1, "cannot read `gone`");
    project.write("a_test.ny", MIXED);
    project.ny("test --pattern absent").fails(1, "no test has `absent`");
}

fn only_the_end_of_a_long_output_is_shown() {
    let source = "use std.os\nfor n in range(100000) { print(n) }\nexit(3)";
    let printed = Project::with(&[("a_test.ny", source)]).ny("test").stdout;
    assert!(printed.starts_with("a_test.ny ... FAILED (exit status: 3)\n"));
    assert!(printed.contains("\n    99999\n") && !printed.contains("\n    50000\n"));
}

fn flags_that_run_nothing_are_refused() {
    let project = Project::with(&[("a_test.ny", "")]);
    for flags in ["-o out", "--emit-only", "--emit-wat", "-c 1", "-i"] {
        project.ny(&format!("test {flags}")).fails(2, "`ny test` takes only");
    }
    assert!(project.ny("test --help").succeeds().contains("--pattern"));
}

fn a_new_project_runs_and_has_a_test() {
    let project = Project::with(&[]);
    project.ny("new app").succeeds();
    let inside = |line| finish(project.command(line).current_dir(project.path("app")));
    inside("main.ny").prints("Hello, world!\n");
    inside("--target wasm32 main.ny Ada").prints("Hello, Ada!\n");
    inside("fmt --check .").prints("");
    assert!(inside("test").succeeds().ends_with("\n1 passed, 0 failed\n"));
    project.write("app/greeting.ny", "fn greet(name) { name }");
    assert_eq!(inside("test").status, Some(1));
}

fn new_replaces_nothing() {
    let project = Project::with(&[("app/main.ny", "mine"), ("file", "mine")]);
    project.ny("new app").fails(1, "`app` already exists");
    project.ny("new file").fails(1, "`file` already exists");
    project.ny("new file/app").fails(1, "cannot make `file/app`");
    assert_eq!(project.listing_of("app"), ["main.ny"]);
    assert_eq!(project.read("app/main.ny"), b"mine");
}

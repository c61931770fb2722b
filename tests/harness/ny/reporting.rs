//! Diagnostics in each format, `ny check`, and the flags that make the checks stricter.

use serde_json::{Value, json};

use super::{Project, finish};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        an_error_marks_its_place_and_nothing_runs,
        an_unreadable_file_is_a_diagnostic,
        compact_diagnostics_are_one_line_each,
        json_diagnostics_are_one_object_each,
        max_errors_limits_what_is_shown,
        color_is_used_when_asked_for,
        check_reports_every_file_and_runs_none,
        strict_types_can_be_set_and_undone,
        ownership_is_silent_a_warning_or_an_error,
        safe_mode_wants_raw_accesses_proven,
    ]
}

/// The misspelt name is in column 12 and at byte 21.
const MISSPELT: &str = "print(1)\nprint(\"é\", totl)\n";

fn an_error_marks_its_place_and_nothing_runs() {
    let shown = Project::with(&[("a.ny", MISSPELT)]).ny("a.ny").fails(1, "a.ny:2:12:");
    for part in ["error[E", "`totl`", "print(\"é\", totl)", "^^^^"] {
        assert!(shown.contains(part), "{part}:\n{shown}");
    }
}

fn an_unreadable_file_is_a_diagnostic() {
    let project = Project::with(&[("folder/a.ny", "")]);
    for name in ["missing.ny", "folder"] {
        assert!(project.ny(name).fails(1, name).contains("error[E"));
    }
    std::fs::File::create(project.path("huge.ny")).unwrap().set_len(300 << 20).unwrap();
    project.ny("huge.ny").fails(1, "larger than 256 MiB");
    let shown = project.ny("--diag-json missing.ny").fails(1, "missing.ny");
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap()["location"], Value::Null);
}

fn compact_diagnostics_are_one_line_each() {
    let source = "print(totl)\nstatic_assert(false, \"two\\nlines\")\n";
    let shown = Project::with(&[("a.ny", source)]).ny("--diag-compact a.ny").fails(1, "totl");
    let lines: Vec<_> = shown.lines().collect();
    assert_eq!(lines.len(), 2, "{shown}");
    assert!(
        lines[0].starts_with("a.ny:1:7: error[E") && lines[1].starts_with("a.ny:2:"),
        "{shown}"
    );
}

fn json_diagnostics_are_one_object_each() {
    let project = Project::with(&[("a.ny", MISSPELT)]);
    let shown = project.ny("--diag-json --color always a.ny").fails(1, "totl");
    assert_eq!(shown.lines().count(), 1);
    let found: Value = serde_json::from_str(&shown).unwrap();
    assert_eq!((&found["version"], &found["severity"]), (&json!(1), &json!("error")));
    let place = json!({ "file": "a.ny", "line": 2, "column": 12, "start": 21, "end": 25 });
    assert_eq!(found["location"], place);
    let full = project.ny("a.ny").stderr;
    assert_eq!(found["rendered"].as_str().unwrap().trim_end(), full.trim_end());
    assert!(full.contains(found["code"].as_str().unwrap()));
}

fn max_errors_limits_what_is_shown() {
    let source: String = (0..25).map(|n| format!("print(unknown{n})\n")).collect();
    let project = Project::with(&[("a.ny", &source)]);
    let errors = |flags, text| {
        project.ny(&format!("{flags} a.ny")).fails(1, text).matches("error[E").count()
    };
    assert_eq!(errors("", "5 more errors"), 20);
    assert_eq!(errors("--max-errors 24", "1 more error "), 24);
    assert_eq!(errors("--diag-compact --max-errors=1", "24 more errors"), 1);
    assert_eq!(errors("--max-errors 0", "unknown24"), 25);
    assert_eq!(errors("--diag-json", "unknown24"), 25);
    assert_eq!(project.ny("--diag-json --max-errors 2 a.ny").stderr.lines().count(), 2);
}

fn color_is_used_when_asked_for() {
    let project = Project::with(&[("a.ny", MISSPELT)]);
    let is_colored = |flags, no_color| {
        let mut command = project.command(&format!("{flags} a.ny"));
        finish(command.env("NO_COLOR", no_color)).fails(1, "totl").contains('\x1b')
    };
    assert!(is_colored("--color always", ""));
    assert!(is_colored("--color=always", "1"), "the flag beats the environment");
    assert!(!is_colored("--color never", ""));
    assert!(!is_colored("", ""), "a pipe is not a terminal");
}

fn check_reports_every_file_and_runs_none() {
    let project = Project::with(&[
        ("good.ny", "print(1)"),
        ("common.ny", "fn f() { lost_in_common }"),
        ("a.ny", "use common\nprint(f(), lost_in_a)"),
        ("b.ny", "use common\nprint(f(), lost_in_b)"),
    ]);
    project.ny("check good.ny").prints("");
    project.ny_with_input("check -", b"print(lost)").fails(1, "<stdin>:1:7:");
    let shown = project.ny("-color never check a.ny ./b.ny -diag-compact good.ny").fails(1, "");
    for name in ["lost_in_common", "lost_in_a", "lost_in_b"] {
        assert_eq!(shown.matches(name).count(), 1, "{name}:\n{shown}");
    }
}

fn strict_types_can_be_set_and_undone() {
    let project = Project::with(&[("a.ny", "fn next(any n) { n + 1 }\nprint(next(1))")]);
    for flags in ["--strict-types", "--no-strict-types --strict-types", "check --safe-mode"] {
        project.ny(&format!("{flags} a.ny")).fails(1, "strict");
    }
    for flags in ["", "--strict-types --no-strict-types"] {
        assert_eq!(project.ny(&format!("{flags} a.ny")).stdout, "2\n");
    }
}

fn ownership_is_silent_a_warning_or_an_error() {
    let source = "fn main() {\n def a = [1]\n def b = a\n print(a, b)\n}";
    let project = Project::with(&[("a.ny", source)]);
    for flags in ["", "--borrow-check --ownership-strict --no-borrow-check"] {
        project.ny(&format!("{flags} a.ny")).prints("[1] [1]\n");
    }
    for flags in ["--borrow-check", "--ownership", "--raii"] {
        let finished = project.ny(&format!("--diag-compact {flags} a.ny"));
        assert!(finished.stderr.starts_with("a.ny:4:8: warning"), "{finished:#?}");
        assert_eq!((finished.status, finished.stdout.as_str()), (Some(0), "[1] [1]\n"));
    }
    for flags in ["--ownership-strict", "--strict --borrow-check", "--safe-mode"] {
        project.ny(&format!("--diag-compact {flags} a.ny")).fails(1, "a.ny:4:8: error");
    }
}

fn safe_mode_wants_raw_accesses_proven() {
    let source = "fn main() {\n def p = malloc(8)\n store8(p, 1, argc())\n free(p)\n}";
    let project = Project::with(&[("a.ny", source)]);
    project.ny("--strict-types --ownership-strict a.ny").prints("");
    for flag in ["--safe-mode", "--mode=safe"] {
        project.ny(&format!("{flag} a.ny")).fails(1, "a.ny:3:");
    }
}

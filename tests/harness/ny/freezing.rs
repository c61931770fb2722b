//! `--freeze`, `.nym` files in place of source, and `--trace-json`.

use serde_json::Value;

use super::Project;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        a_frozen_module_stands_for_its_source,
        what_a_frozen_module_cannot_do_is_said,
        a_program_of_version_1_runs,
        the_trace_has_stages_passes_and_diagnostics,
    ]
}

fn a_frozen_module_stands_for_its_source() {
    let main = "use std.os.args\nuse \"lib.ny\" (half)\nprint(half(int(argv(1))))";
    let project = Project::with(&[("app.ny", main), ("lib.ny", "\nfn half(n) { 100 / n }")]);
    project.ny("--freeze -o app.nym app.ny").prints("");
    project.write("app.ny", "(");
    project.write("lib.ny", "(");
    for flags in ["", "-O0", "--target wasm32", "--target wasm32-wasi -O3", "--nyir-run"] {
        project.ny(&format!("{flags} app.nym 4")).prints("25\n");
        project.ny(&format!("{flags} app.nym 0")).fails(1, "lib.ny:2:");
    }
    project.ny_with_input("- 5", &project.read("app.nym")).prints("20\n");
    project.ny("check app.nym").prints("");
    project.ny("-o app.wasm app.nym").prints("");
    project.ny("app.wasm 2").prints("50\n");
}

fn what_a_frozen_module_cannot_do_is_said() {
    let project = Project::with(&[("a.ny", "#wasm { print(1) }"), ("bad.ny", "gone")]);
    project.ny("--freeze a.ny").fails(2, "-o");
    project.ny("-o a.nym a.ny").fails(2, "needs `--freeze`");
    project.ny("--freeze -o a.wasm a.ny").fails(2, "cannot end in `.wasm`");
    assert_eq!(project.ny("--clean-cache --freeze -o a.nym").status, Some(2));
    project.ny("--freeze -o a.nym bad.ny").fails(1, "E0201");
    assert_eq!(project.listing(), ["a.ny", "bad.ny"]);

    project.ny("--freeze --target wasm32 -o a.nym a.ny").prints("");
    project
        .ny("--target x86_64-linux --emit-only a.nym")
        .fails(1, "its targets are wasm32, wasm32-wasi");
    project.ny("--target wasm32 --trace a.nym").fails(1, "`trace` needs the source");
    for command in ["test", "fmt"] {
        project.ny(&format!("{command} a.nym")).fails(1, "`a.nym` is a frozen module");
    }
    let whole = project.read("a.nym");
    project.write("a.nym", &whole[..whole.len() / 2]);
    project.ny("check a.nym").fails(1, "cannot read a.nym: it is cut short");
    project.write("a.nym", "print(1)");
    project.ny("a.nym").fails(1, "it is not a frozen module");
}

/// `tests/frozen/README.md` says how the file was made. It never changes.
fn a_program_of_version_1_runs() {
    let project = Project::with(&[]);
    project.write("old.nym", std::fs::read("tests/frozen/v1/program.nym").unwrap());
    for flags in ["", "-O0", "--target wasm32 -O3", "--target wasm32-wasi -O1"] {
        project
            .ny(&format!("{flags} old.nym"))
            .prints(&crate::read_text("tests/frozen/v1/program.out"));
    }
    for target in nytrix::Target::ALL {
        project.ny(&format!("-O0 --target {} --emit-only old.nym", target.name())).prints("");
    }
}

fn the_trace_has_stages_passes_and_diagnostics() {
    let project = Project::with(&[("good.ny", "print(1)"), ("bad.ny", "gone")]);
    let trace = || serde_json::from_slice::<Value>(&project.read("trace.json")).unwrap();
    let stages = |trace: &Value| {
        let all = trace["stages"].as_array().unwrap().iter();
        all.inspect(|it| assert!(it["seconds"].is_f64()))
            .map(|it| it["name"].clone())
            .collect::<Vec<_>>()
    };
    for _ in 0..2 {
        project.ny("--trace-json trace.json good.ny").prints("1\n");
        let good = trace();
        assert_eq!(stages(&good), ["parse", "check", "lower", "optimize", "emit"]);
        assert_eq!((&good["version"], &good["ok"]), (&1.into(), &true.into()));
        assert_eq!(good["passes"][0]["after"], good["passes"][1]["before"]);
        assert!(good["passes"][0]["after"]["instructions"].as_u64().unwrap() > 0);
    }
    project.ny("--trace-json trace.json bad.ny").fails(1, "E0201");
    let bad = trace();
    assert_eq!(stages(&bad), ["parse", "check"]);
    assert_eq!((&bad["ok"], &bad["diagnostics"][0]["code"]), (&false.into(), &"E0201".into()));
}

//! IR in, one pass, IR out.
//!
//! `PASS.nyir` is the input of a pass and `PASS.snap` its output. A function whose name starts with
//! `keeps_` must come out as it went in, and one whose name starts with `changes_` must not: those
//! two promises hold whatever snapshot is accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use nytrix_nyir::{Module, text};
use nytrix_opt::{Capabilities, Observe, OptLevel, PassReport, Preset, pass_named, run};

const LEVELS: [OptLevel; 4] = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];

fn input_of(pass: &str) -> Module {
    let path = format!("{}/tests/passes/{pass}.nyir", env!("CARGO_MANIFEST_DIR"));
    let source = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    text::parse(&source).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn apply(module: &mut Module, names: &[&str]) -> Result<Vec<PassReport>, String> {
    let passes: Vec<_> = names.iter().map(|name| pass_named(name).unwrap()).collect();
    let observe = Observe { verify: true, report: true, dump: true, ..Observe::default() };
    run(module, &passes, observe).map(|outcome| outcome.reports)
}

fn names_at(level: OptLevel) -> Vec<&'static str> {
    let preset =
        Preset { level, whole_program: false, capabilities: Capabilities { vectors: true } };
    preset.passes().iter().map(|pass| pass.name).collect()
}

fn functions(module: &Module) -> BTreeMap<String, String> {
    let printed = module.functions.values();
    printed.map(|it| (it.name.to_string(), text::print_function(module, it))).collect()
}

#[test]
fn each_pass_gives_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(".");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for pass in LEVELS.into_iter().flat_map(names_at).collect::<BTreeSet<_>>() {
        let mut module = input_of(pass);
        let before = functions(&module);
        apply(&mut module, &[pass]).unwrap_or_else(|fault| panic!("{pass}: {fault}"));
        let after = functions(&module);
        for (name, text) in &before {
            let is_same = after.get(name) == Some(text);
            assert!(is_same || !name.starts_with("keeps_"), "{pass} changed @{name}");
            assert!(!is_same || !name.starts_with("changes_"), "{pass} left @{name} as it was");
        }
        settings.bind(|| insta::assert_snapshot!(pass, text::print(&module)));
    }
}

#[test]
fn each_level_has_its_passes_in_an_order_that_works() {
    let o1 = ["fold", "peephole", "copy-propagation", "simplify-cfg", "dce"];
    let o2 = ["mem2reg", "inline", "sccp", "tag-pairs", "cse", "licm", "dse"];
    for level in LEVELS {
        let names = names_at(level);
        let position = |name: &str| names.iter().position(|&found| found == name);
        assert!(o1.iter().all(|name| position(name).is_some() == (level >= OptLevel::O1)));
        assert!(level < OptLevel::O2 || o2.iter().all(|name| position(name).is_some()));
        // Tags cancel only while they are instructions, and a root must not move once it is placed.
        assert!(position("tag-pairs") < position("expand"), "{level:?}");
        assert!(names.ends_with(&["panics", "roots", "drop-unreached"]), "{level:?}");
    }
}

#[test]
fn a_report_has_the_counts_before_and_after() {
    let source = "fn @f(i64) -> i64 {
        b0:
          v0: i64 = add p0, p0
          jump b1
        b1:
          return p0
        }";
    let mut module = text::parse(source).unwrap();
    let reports = apply(&mut module, &["dce", "simplify-cfg"]).unwrap();
    let counts = |report: &PassReport| {
        [report.before, report.after].map(|it| (it.instructions, it.values, it.blocks))
    };
    assert_eq!(counts(&reports[0]), [(3, 2, 2), (2, 1, 2)]);
    assert_eq!(counts(&reports[1]), [(2, 1, 2), (1, 1, 1)]);
    assert_eq!(reports[1].nyir, Some(text::print(&module)));
}

#[test]
fn malformed_ir_stops_the_run_only_when_it_is_verified() {
    let mut module = text::parse("fn @f() -> i64 {\nb0:\nreturn\n}").unwrap();
    assert!(apply(&mut module, &["dce"]).unwrap_err().contains("@f, b0"));
    assert!(run(&mut module, &[pass_named("dce").unwrap()], Observe::default()).is_ok());
}

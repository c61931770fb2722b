//! IR in, one pass, IR out.
//!
//! `PASS.nyir` is the input of a pass and `PASS.snap` its output. A function whose name starts with
//! `keeps_` must come out as it went in, and one whose name starts with `changes_` must not: those
//! two promises hold whatever snapshot is accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use nytrix_nyir::{Module, Type, text};
use nytrix_opt::{Capabilities, Observe, OptLevel, PassReport, Preset, pass_named, run};

const LEVELS: [OptLevel; 4] = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
const SCALAR_PASSES: &[&str] = &["sccp", "tag-pairs", "cse", "dse", "scalar-replacement"];
const LOOP_PASSES: &[&str] = &[
    "canonical-loops",
    "rotate",
    "scalar-evolution",
    "range-checks",
    "licm",
    "strength-reduction",
];
const O3: &[&str] = &["vectorize", "unroll", "slp", "induction-variables"];

fn input_of(pass: &str) -> Module {
    let path = format!("{}/tests/passes/{pass}.nyir", env!("CARGO_MANIFEST_DIR"));
    let source = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let mut module = text::parse(&source).unwrap_or_else(|error| panic!("{path}: {error}"));
    // The linker asks for speculation by keeping spares, which the text form does not show.
    if pass == "speculate" {
        module.spares.extend(module.runtime_function("add_slowly"));
    }
    module
}

fn apply(module: &mut Module, names: &[&str]) -> Result<Vec<PassReport>, String> {
    let passes: Vec<_> = names.iter().map(|name| pass_named(name).unwrap()).collect();
    let observe = Observe { verify: true, report: true, dump: true, ..Observe::default() };
    run(module, &passes, observe).map(|outcome| outcome.reports)
}

fn presets(vectors: bool) -> impl Iterator<Item = Preset> {
    let capabilities = Capabilities { vectors };
    let plain = Preset { capabilities, ..Preset::default() };
    let fullest = Preset { level: OptLevel::O3, whole_program: true, interruptible: true, ..plain };
    LEVELS.map(|level| Preset { level, ..plain }).into_iter().chain([fullest])
}

fn names_in(preset: Preset) -> Vec<&'static str> {
    preset.passes().iter().map(|pass| pass.name).collect()
}

fn all_names(vectors: bool) -> BTreeSet<&'static str> {
    presets(vectors).flat_map(names_in).collect()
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
    for pass in all_names(true) {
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
fn each_level_has_its_passes() {
    let o1 = ["fold", "peephole", "copy-propagation", "simplify-cfg", "dce"];
    let o2 = [SCALAR_PASSES, LOOP_PASSES, &["specialize", "inline-small", "inline"]].concat();
    for preset in presets(true) {
        let names = names_in(preset);
        for (level, added) in [(OptLevel::O1, &o1[..]), (OptLevel::O2, &o2), (OptLevel::O3, O3)] {
            for name in added {
                assert_eq!(names.contains(name), preset.level >= level, "{name} in {preset:?}");
            }
        }
        assert_eq!(names.contains(&"inline-eagerly"), preset.whole_program);
    }
}

#[test]
fn passes_come_in_an_order_that_works() {
    let scalar_and_loops = [SCALAR_PASSES, LOOP_PASSES, O3].concat();
    let rules: [(&[&str], &[&str]); 8] = [
        (&["simplify-cfg", "dce"], &["specialize", "inline-small", "inline"]),
        (&["mem2reg", "inline-small", "inline"], &scalar_and_loops),
        (&["inline-eagerly"], LOOP_PASSES),
        (&["canonical-loops"], &["rotate"]),
        (&["rotate"], &["scalar-evolution", "range-checks"]),
        (&["vectorize"], &["induction-variables"]),
        (&["unroll"], &["slp"]),
        // Tags and objects can go or move only while they are instructions.
        (&["tag-pairs", "sink-tags", "sink-objects"], &["expand"]),
    ];
    for preset in presets(true) {
        let names = names_in(preset);
        let first = |name: &&str| names.iter().position(|found| found == name);
        for (earlier, later) in rules {
            let last_earlier = earlier.iter().filter_map(first).max();
            for (name, position) in later.iter().filter_map(|name| Some((name, first(name)?))) {
                assert!(last_earlier < Some(position), "{name} is too early in {preset:?}");
            }
        }
        // A root must not move once it is placed. Every backend takes PHIs, so none is eliminated.
        let mut last = vec!["panics", "roots", "stack-checks", "drop-unreached"];
        // Only here does this see every loop. It adds nothing that collects.
        last.extend(preset.interruptible.then_some("polls"));
        assert!(names.ends_with(&last), "{preset:?}");
    }
    let named = rules.into_iter().flat_map(|(earlier, later)| [earlier, later]).flatten();
    named.for_each(|name| assert!(pass_named(name).is_some(), "there is no pass {name}"));
}

#[test]
fn no_pass_emits_vectors_for_a_backend_without_them() {
    let has_vectors = |module: &Module| {
        let mut functions = module.functions.values();
        functions.any(|it| it.insts().any(|value| it[value].ty.is_some_and(Type::is_vector)))
    };
    for tempting in ["vectorize", "slp"] {
        let emits = |pass: &&str| {
            let mut module = input_of(tempting);
            apply(&mut module, &[pass]).is_ok() && has_vectors(&module)
        };
        // The finishing passes need a runtime, which these modules lack.
        let emitters = |vectors| {
            let optimizing = all_names(vectors).into_iter();
            let optimizing =
                optimizing.filter(|name| !["expand", "panics", "roots"].contains(name));
            optimizing.filter(emits).collect::<Vec<_>>()
        };
        assert_eq!(emitters(true), [tempting]);
        assert_eq!(emitters(false), [""; 0]);
    }
}

#[test]
fn of_two_functions_that_call_each_other_one_ends_up_calling_itself() {
    let half = |name: &str, other: &str| {
        format!(
            "fn @{name}(i64) -> i64 inline {{
            b0:
              v0: i32 = eq p0, 0:i64
              branch v0, b1, b2
            b1:
              return p0
            b2:
              v1: i64 = add p0, -1:i64
              v2: i64 = call @{other} v1
              return v2
            }}\n"
        )
    };
    for pass in ["inline", "inline-eagerly", "inline-marked"] {
        let mut module = text::parse(&(half("even", "odd") + &half("odd", "even"))).unwrap();
        apply(&mut module, &[pass]).unwrap();
        let callees = module.functions.values().map(|function| {
            let calls = function.insts().map(|value| function[value].op).filter(|op| op.is_call());
            calls.collect::<Vec<_>>()
        });
        let callees: Vec<_> = callees.collect();
        assert_eq!(callees[0].len(), 1, "{pass}");
        assert_eq!(callees[0], callees[1], "{pass}");

        let settled = text::print(&module);
        apply(&mut module, &[pass]).unwrap();
        assert_eq!(text::print(&module), settled, "{pass}");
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

#[test]
fn cse_does_not_keep_a_value_alive_across_a_long_function() {
    let products_left = |blocks: usize| {
        let between: String = (1..blocks).map(|at| format!("b{at}:\njump b{}\n", at + 1)).collect();
        let source = format!(
            "fn @f(i64) -> i64 {{\nb0:\nv0: i64 = mul p0, p0\njump b1\n{between}\
             b{blocks}:\nv1: i64 = mul p0, p0\nreturn v1\n}}"
        );
        let mut module = text::parse(&source).unwrap();
        apply(&mut module, &["cse"]).unwrap();
        text::print(&module).matches("mul").count()
    };
    assert_eq!([products_left(100), products_left(1000)], [1, 2]);
}

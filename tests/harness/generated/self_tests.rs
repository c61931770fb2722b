//! Tests of the generator, the evaluator, the judge and the shrinker.

use nytrix::{Compiler, MemoryFiles};

use super::evaluate::value::show_float;
use super::generate::{draft, generate};
use super::modes::{Backend, Mode};
use super::tree::Binary::*;
use super::tree::{
    Binding, Block, Expr, Kind, Name, Op, Program, Signature, Stmt, add_to, count_statements, when,
};
use super::types::{INT, SIZED, Type, U8, U64};
use super::{Subject, judge, print, shrink};
use crate::test::{Test, from_functions};

const X: Name = Name { stem: "x", number: 1, is_global: false };
const F: Name = Name { stem: "f", number: 2, is_global: false };

pub fn tests() -> Vec<Test> {
    from_functions![
        numbers_are_as_in_the_manual,
        floats_print_as_in_the_manual,
        an_assignment_anywhere_decides_whether_a_variable_wraps,
        defers_run_last_first_and_replace_a_panic,
        a_closure_keeps_its_own_copy,
        invalid_and_endless_programs_are_refused,
        drafts_are_valid_and_use_every_feature,
        a_long_run_favours_no_level_on_our_backends,
        a_wrong_output_or_status_fails,
        shrinking_leaves_only_the_cause,
        verifying_leaves_a_portable_module_as_it_is,
        the_bugs_can_still_be_planted,
    ]
}

fn function(name: Name, mut body: Block) -> Stmt {
    if !matches!(body.last(), Some(Stmt { kind: Kind::Return, .. })) {
        body.push(Kind::Return.on(0));
    }
    Kind::Function(Signature { name, parameters: Vec::new(), result: None }).around([], [body])
}

fn output_of(body: Block) -> Result<String, &'static str> {
    let entry = function(Name { stem: "entry", number: 0, is_global: true }, body);
    Ok(Subject::new(Program { seed: 0, top: vec![entry], names: 3 })?.expected.output)
}

fn caught(body: Block) -> Stmt {
    Kind::Try { reports: true }.around([], [body, Vec::new()])
}

fn declare_x(value: i64) -> Stmt {
    Kind::Declare(Binding { name: X, declared: None }).on(value)
}

fn typed(ty: Type, value: impl Into<Expr>) -> Expr {
    Op::Cast(ty).on(value)
}

fn numbers_are_as_in_the_manual() {
    let any = |value: i64| Op::Untyped.on(value);
    let cases = [
        (Multiply.of(typed(INT, 1 << 62), 4), "0"),
        (Multiply.of(any(1 << 62), 4), "18446744073709551616"),
        (Add.of(typed(U8, 200), 100), "44"),
        (Add.of(typed(U8, 200), 300), "500"),
        (Add.of(typed(U8, 200), typed(SIZED[0], 100)), "300"),
        (Add.of(typed(U64, 1), typed(SIZED[0], -2)), "18446744073709551615"),
        (ShiftLeft.of(typed(U8, 1), 9), "2"),
        (Divide.of(any(-7), 2), "-3"),
        (Remainder.of(any(-7), 2), "-1"),
        (Remainder.of(ShiftLeft.of(any(-7), 64), 5), "3"),
        (Divide.of(typed(INT, 7), 2.0), "3.5"),
        (Divide.of(typed(Type::F64, 7), 0.0), "fault"),
        (Power.of(typed(INT, 1 << 32), 2), "fault"),
        (typed(SIZED[0], 200), "-56"),
        (typed(INT, -2.9), "-2"),
        (typed(Type::F32, 0.1), "0.10000000149011612"),
        (Greater.of(typed(INT, (1 << 53) + 1), 9007199254740992.0), "true"),
        (Less.of(typed(INT, -1), typed(U64, -1)), "true"),
        (Op::List.of([1.into(), 2.into()]).at(5), "index_read out of range: index=5, size=2"),
        (Op::List.of([1.into(), 2.into()]).at(-1), "2"),
    ];
    for (expr, expected) in cases {
        assert_eq!(
            output_of(vec![caught(vec![Kind::Print.on(expr)])]),
            Ok(format!("{expected}\n"))
        );
    }
}

fn floats_print_as_in_the_manual() {
    let shown = [2.0, 0.1 + 0.2, 1e21, 1e20, -1.5e-7, 0.00001, -0.0, f64::NAN].map(show_float);
    let expected = "2 0.30000000000000004 1e+21 100000000000000000000 -1.5e-7 0.00001 -0 nan";
    assert_eq!(shown.join(" "), expected);
}

fn an_assignment_anywhere_decides_whether_a_variable_wraps() {
    let with = |later: Expr| {
        output_of(vec![declare_x(i64::MAX), Kind::Print.on(Add.of(X, 1)), add_to(X, later)])
    };
    assert_eq!(with(1.into()).unwrap(), "-9223372036854775808\n");
    assert_eq!(with(Op::Untyped.on(1)).unwrap(), "9223372036854775808\n");
}

fn defers_run_last_first_and_replace_a_panic() {
    let defer = |statement| Kind::Defer.around([], [vec![statement]]);
    let body = vec![
        declare_x(1),
        defer(Kind::Print.on(X)),
        defer(Kind::Panic.on(8)),
        defer(add_to(X, 1)),
        Kind::Panic.on(7),
    ];
    assert_eq!(output_of(vec![caught(body)]).unwrap(), "2\n8\n");
}

fn a_closure_keeps_its_own_copy() {
    let tick = function(F, vec![add_to(X, 1), Kind::Return.on(X)]);
    let print = Kind::Print.of([Op::Invoke.on(F), Op::Invoke.on(F), X.into()]);
    assert_eq!(output_of(vec![declare_x(0), tick, add_to(X, 10), print]).unwrap(), "1 2 10\n");
}

fn invalid_and_endless_programs_are_refused() {
    let hidden = when(Less.of(typed(INT, 0), 1), [declare_x(0)]);
    let in_defer = Kind::Defer.around([], [vec![Kind::Return.on(0)]]);
    let endless = Kind::Labelled(vec![0]).around([], [vec![Kind::Goto(0).of([])]]);
    let too_large = Kind::Declare(Binding { name: X, declared: Some(U8) }).on(256);
    assert_eq!(output_of(vec![hidden, Kind::Print.on(X)]), Err("a name out of scope"));
    assert_eq!(output_of(vec![Kind::Break.of([])]), Err("no loop"));
    assert_eq!(output_of(vec![in_defer]), Err("no function"));
    assert_eq!(output_of(vec![too_large]), Err("a value of another type"));
    assert_eq!(output_of(vec![endless]), Err("a long run"));
}

/// Refused drafts are drawn again in silence, which could hide that a whole feature is lost.
fn drafts_are_valid_and_use_every_feature() {
    const DRAFTS: u64 = 100;
    let drafts = (0..DRAFTS).map(|seed| draft(seed, &mut fastrand::Rng::with_seed(seed)));
    let (kept, refused): (Vec<_>, Vec<_>) = drafts.map(Subject::new).partition(Result::is_ok);
    let reasons = Vec::from_iter(refused.into_iter().filter_map(Result::err));
    assert!(reasons.len() < DRAFTS as usize / 5, "{reasons:?}");
    let text: String = kept.iter().flatten().map(|it| print::declarations(&it.program)).collect();
    let words = "goto|defer {|catch _|= fn(|match |u16 |f32(|Point(|Line(|bytes(|store8(|??|while ";
    for word in words.split('|') {
        assert!(text.contains(word), "no program has `{word}`");
    }
}

fn a_long_run_favours_no_level_on_our_backends() {
    const BATCHES: u64 = 1000;
    let drawn = Vec::from_iter((0..BATCHES).flat_map(Mode::cover));
    for mode in Mode::all() {
        // An even share would be an eighth of the batches.
        let least = if mode.backend == Backend::Llvm { 1 } else { BATCHES as usize / 12 };
        assert!(drawn.iter().filter(|&&it| it == mode).count() >= least, "{mode}");
    }
}

fn a_wrong_output_or_status_fails() {
    let mode = Mode { backend: Backend::Interpreter, level: "-O0", gc_stress: false };
    let right = generate(0);
    let (mut longer, mut other_status) = (right.clone(), right.clone());
    longer.expected.output += "more\n";
    other_status.expected.ends_in_panic ^= true;
    let verdicts = [right, longer, other_status].map(|it| judge::compare(&[it], mode).is_ok());
    assert_eq!(verdicts, [true, false, false]);
}

/// The "fault" is to print that an index is out of range, which takes running the program to see.
fn shrinking_leaves_only_the_cause() {
    let fails = |all: &[Subject]| all.iter().any(|it| it.expected.output.contains("index_read"));
    let subjects = Vec::from_iter((0..4).map(generate));
    assert!(fails(&subjects));
    let shrunk = shrink::shrink_all(subjects, &mut { fails });
    let [only] = &shrunk[..] else { panic!("{} programs are left", shrunk.len()) };
    assert!(fails(&shrunk));
    assert!(count_statements(&only.program.top) <= 12, "{}", print::declarations(&only.program));
    let mode = Mode { backend: Backend::Interpreter, level: "-O0", gc_stress: false };
    assert_eq!(judge::compare(&shrunk, mode).map_err(|fault| fault.description), Ok(()));
}

/// With nobody looking between them, passes share their analyses.
fn verifying_leaves_a_portable_module_as_it_is() {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", judge::source(&Vec::from_iter((100..110).map(generate))));
    let [verified, plain] = [&["-flto", "--nyir-verify"][..], &["-flto"]].map(|flags| {
        let options = nytrix_cli::compiler_options(flags).unwrap();
        Compiler::new().compile("main.ny", &files, &options).program.expect("it compiles")
    });
    assert!(verified.bytes() == plain.bytes());
    assert_eq!(crate::mode::validate(&plain), Ok(()));
}

/// Each patch has one hunk, whose old lines must be in the file that it names.
fn the_bugs_can_still_be_planted() {
    let patches = Vec::from_iter(std::fs::read_dir("tests/plants").unwrap().flatten());
    assert!(!patches.is_empty());
    for path in patches.iter().map(|entry| entry.path()) {
        let patch = crate::read_text(&path);
        let (heading, hunk) = patch.split_once("\n@@").unwrap();
        let (_, file) = heading.split_once("+++ b/").unwrap();
        let old_lines = hunk.lines().skip(1).filter_map(|line| line.strip_prefix([' ', '-']));
        let old = Vec::from_iter(old_lines).join("\n");
        assert!(crate::read_text(file).contains(&old), "{} is out of date", path.display());
    }
}

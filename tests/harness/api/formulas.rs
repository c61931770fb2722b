//! What bindings mean.

use nytrix::{Compiler, SessionError, SessionOptions, Target, Value, evaluate};

use super::{assert_fails, assert_refused, binding, compile, only, start};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        the_last_expression_is_the_result,
        functions_see_bindings_and_imports_run_once,
        a_run_gets_no_variable_or_task_of_an_earlier_one,
        a_formula_cannot_be_imported,
        bindings_are_read_only_and_not_known_while_compiling,
        a_declaration_is_one_name_and_one_type,
        a_wrong_value_is_named_and_nothing_runs,
        evaluate_infers_the_declaration,
        builds_share_no_bindings,
    ]
}

fn the_last_expression_is_the_result() {
    let cases = [
        ("n * 2", Value::Int(6)),
        ("def half = n / 2.0\nif half > 1 { half } else { 0.0 }", Value::Float(1.5)),
        ("if n > 2 { return \"big\" }\n\"small\"", "big".into()),
        ("def unused = n", Value::Nil),
        ("", Value::Nil),
        ("fn main() { panic(\"called\") }\nn", Value::Int(3)),
        ("fn no(x) { err(x) }\nno(n)?\nok(0)", Value::Err(Value::Int(3).into())),
        ("mut all = []\nall = all.append(n)\nall", Value::List(vec![Value::Int(3)])),
    ];
    for (source, expected) in cases {
        let mut session = start(&compile(source, &binding(&[("n", "int")])));
        for _ in 0..2 {
            assert_eq!(session.run(&[("n", 3.into())]).as_ref(), Ok(&expected), "{source}");
        }
    }
}

fn functions_see_bindings_and_imports_run_once() {
    let mut files = only(
        "use \"counter.ny\" (next)\nstruct Item { str name }\n\
         fn label() str { f\"{item.name}{tags}\" }\n(label(), next())",
    );
    files.insert("counter.ny", "mut count = 10\nfn next() { count += 1  count }");
    let mut options = binding(&[("item", "Item"), ("tags", "list<str>")]);
    options.gc_stress = true;
    let mut session = start(&Compiler::new().compile("main.ny", &files, &options));
    for (name, count) in [("a", 11), ("b", 12)] {
        let item = Value::Record { name: "Item".into(), fields: vec![name.into()] };
        let result = session.run(&[("tags", Value::List(vec!["t".into()])), ("item", item)]);
        assert_eq!(result, Ok(Value::Tuple(vec![Value::Str(format!("{name}[t]")), count.into()])));
    }
}

fn a_run_gets_no_variable_or_task_of_an_earlier_one() {
    let sources = [
        "fn f() { x }\nif a == 0 { return f() }\ndef x = a * 100\nf()",
        "fn f() { x }\nif a == 0 { return f() }\ndef x = [a]\nf()",
        "fn bump() { n += 1  n }\nif a == 0 { return bump() }\nmut n = 10\nbump()",
        "mut n = 0\nfn bump() { n += 1 }\ndef t = async bump()\nif a == 0 { await t }\nn",
    ];
    for source in sources {
        let mut session = start(&compile(source, &binding(&[("a", "int")])));
        let [first, _, third] = [0, 7, 0].map(|a| session.run(&[("a", a.into())]));
        assert_eq!(first, third, "{source}");
    }
    let mut files = only("use \"early.ny\" (t)\nawait t");
    files.insert("early.ny", "fn one() { 1 }\ndef t = async one()");
    let mut session = start(&Compiler::new().compile("main.ny", &files, &binding(&[])));
    assert_fails(session.run(&[]), "the awaited task was dropped");
}

fn a_formula_cannot_be_imported() {
    let mut files = only("use \"./b.ny\" (z)\nfn g() { a }\nz");
    files.insert("b.ny", "use \"./main.ny\" (g)\ndef z = g()");
    let build = Compiler::new().compile("main.ny", &files, &binding(&[("a", "any")]));
    assert_refused(&build, "b.ny:1:5: error[E0206]: a formula cannot be imported");
}

fn bindings_are_read_only_and_not_known_while_compiling() {
    let options = binding(&[("price", "f64")]);
    for source in ["price = 1.0", "price += 1.0", "fn f() { price = 1.0 }", "a, price = 1, 2.0"] {
        assert_refused(&compile(source, &options), "`price` is immutable");
    }
    assert_refused(&compile("def price = 1.0", &options), "main.ny:1:5: error[E0204]");
    assert_refused(&compile("comptime { price }", &options), "`price`");
    assert_refused(&compile("price.upper()", &options), "`f64`");
}

fn a_declaration_is_one_name_and_one_type() {
    let malformed = [
        ("a b", "int"),
        ("a", "int b,"),
        ("a", "int a, int"),
        ("a", ""),
        ("", "int"),
        ("a", "...int"),
        ("if", "int"),
        ("a) {}\nprint(1)\nfn f(b", "int"),
    ];
    for pair in malformed {
        assert_refused(&compile("1", &binding(&[pair])), "error[");
    }
    assert_refused(&compile("1", &binding(&[("a", "flaot")])), "there is no type `flaot`");
    assert_refused(&compile("1", &binding(&[("a", "int"), ("a", "f64")])), "redefinition of `a`");
    let mut native = binding(&[]);
    native.target = Target::X86_64Linux;
    assert_refused(&compile("1", &native), "bindings are not available on x86_64-linux");
}

fn a_wrong_value_is_named_and_nothing_runs() {
    let options = binding(&[("small", "u8"), ("rates", "dict<str, list<f64>>")]);
    let mut session = start(&compile("100 / small", &options));
    let rates = |item| Value::Dict(vec![("EUR".into(), Value::List(vec![1.into(), item]))]);
    let mut run = |small: Value, item| session.run(&[("small", small), ("rates", rates(item))]);
    assert_fails(run(256.into(), 1.0.into()), "`small` must be within the range of u8");
    assert_fails(run(1.5.into(), 1.0.into()), "`small` must be of the type u8");
    assert_fails(run(1.into(), "x".into()), "`rates[EUR][1]` must be of the type f64");
    assert!(matches!(run(0.into(), 1.0.into()), Err(SessionError::Panic { line: 1, .. })));
    assert_eq!(run(4.into(), 1.0.into()), Ok(25.into()));
    assert_fails(session.run(&[("small", 1.into())]), "`rates` has no value");
}

fn evaluate_infers_the_declaration() {
    let run = |source, values: &[_]| evaluate(source, values, SessionOptions::default());
    assert_eq!(run("a / b", &[("a", 7.into()), ("b", 2.into())]).unwrap(), 3.into());
    assert_eq!(run("a / b", &[("a", 7.0.into()), ("b", 2.into())]).unwrap(), 3.5.into());
    assert_eq!(run("a ?? b", &[("a", Value::Nil), ("b", "x".into())]).unwrap(), "x".into());
    assert_fails(run("a * c", &[("a", 1.into())]), "there is no `c`");
}

fn builds_share_no_bindings() {
    let (mut compiler, files) = (Compiler::new(), only("x + x"));
    let mut build = |options| compiler.compile("main.ny", &files, &options);
    let first = build(binding(&[("x", "int")]));
    assert_eq!(start(&build(binding(&[("x", "str")]))).run(&[("x", "a".into())]), Ok("aa".into()));
    assert_refused(&build(binding(&[])), "there is no `x`");
    assert_eq!(super::bytes_of(&first), super::bytes_of(&build(binding(&[("x", "int")]))));
}

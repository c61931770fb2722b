//! A specialized module means what the general one does, and takes only what was assumed.

use nytrix::{Assumptions, Compiler, Diagnostic, Frozen, OptLevel, Session, Value};

use super::{
    LEVELS, assert_fails, at, binding, bytes_of, compile, freeze, pairs, start, verifying,
};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        the_meaning_stays,
        parameters_of_exports_take_types,
        items_take_types_and_keep_their_meaning,
        a_sized_integer_is_checked_and_does_not_wrap,
        known_items_get_the_loop_of_typed_code,
        only_a_whole_plain_type_can_be_assumed,
        a_result_is_narrowed_only_where_it_is_sure,
        what_is_known_cannot_change,
        the_code_loses_its_dynamic_operations,
    ]
}

/// Through bytes, which must keep what was assumed.
fn specialize(
    module: &Frozen,
    types: &[(&str, &str)],
    values: &[(&str, Value)],
) -> Result<Frozen, Box<Diagnostic>> {
    let mut assumptions = Assumptions::default();
    assumptions.types = pairs(types);
    assumptions.values = values.iter().map(|(name, it)| (name.to_string(), it.clone())).collect();
    Frozen::from_bytes(&module.specialize(&assumptions)?.to_bytes())
}

fn session_of(module: &Frozen, level: OptLevel) -> Session {
    start(&Compiler::new().compile_frozen(module, &at(level)))
}

fn the_meaning_stays() {
    let source = "fn twice() { try { return x + x } catch why { return why } }\n(twice(), x, last)";
    let general = freeze(source, &binding(&[("x", "any"), ("last", "i8")]));
    let mut judge = session_of(&general, OptLevel::O0);
    let values = [
        Value::Int(i64::MAX),
        Value::Float(1e300),
        Value::Bool(true),
        "é".into(),
        Value::List(vec![1.into()]),
        Value::Dict(Vec::new()),
    ];
    for (value, &level) in values.into_iter().zip(LEVELS.iter().cycle()) {
        let given = [("x", value.clone()), ("last", (-3).into())];
        let expected = judge.run(&given).unwrap();
        let typed = specialize(&general, &[("x", value.type_name())], &[]).unwrap();
        let mut session = session_of(&typed, level);
        assert_eq!(session.run(&given).as_ref(), Ok(&expected));
        assert_fails(
            session.run(&[("x", Value::Nil), ("last", 0.into())]),
            "`x` must be of the type",
        );
        if !matches!(value, Value::List(_) | Value::Dict(_)) {
            let mut session = session_of(&specialize(&general, &[], &given[..1]).unwrap(), level);
            assert_eq!(session.run(&given[1..]).as_ref(), Ok(&expected));
            assert_eq!(session.run(&given), Ok(expected));
        }
    }
}

fn parameters_of_exports_take_types() {
    let source = "module m(scale)\nfn scale(items, by) { items.map(fn(x) { x * by }) }";
    let types = [("scale.by", "float"), ("scale.items", "list")];
    let module = specialize(&freeze(source, &verifying()), &types, &[]).unwrap();
    let mut session = session_of(&module, OptLevel::O2);
    let list = |item: Value| Value::List(vec![item]);
    assert_eq!(session.call("scale", &[list(3.into()), 0.5.into()]), Ok(list(1.5.into())));
    assert_fails(
        session.call("scale", &["a".into(), 0.5.into()]),
        "`items` must be of the type list",
    );
    assert_fails(specialize(&module, &[], &[("scale.by", 1.0.into())]), "only a binding");
    assert_fails(specialize(&module, &[("by", "f64")], &[]), "no binding or parameter `by`");
}

fn list_of<const N: usize>(items: [impl Into<Value>; N]) -> Value {
    Value::List(items.map(Into::into).into())
}

fn items_take_types_and_keep_their_meaning() {
    let source = "fn twice(row) { for i in range(len(row)) { row[i] = row[i] + row[i] } row }
        mut all = []
        for row in rows { all = all.append(twice(row)) }
        all";
    let general = freeze(source, &binding(&[("rows", "any")]));
    let mut judge = session_of(&general, OptLevel::O0);
    let cases = [
        ("list<list<int>>", list_of([1, i64::MAX, 2]), list_of([0.5])),
        ("list<list<u8>>", list_of([200, 100]), list_of([256])),
        ("list< list<float> >", list_of([0.5, 1e308, 0.0]), list_of(["a"])),
        ("list<list<str>>", list_of(["é", ""]), list_of([1])),
        ("list<list>", list_of([Value::Int(1), 0.5.into()]), "a".into()),
    ];
    for (ty, row, wrong_row) in cases {
        let special = specialize(&general, &[("rows", ty)], &[]).unwrap();
        let given = [("rows", list_of([row.clone(), Value::List(Vec::new()), row.clone()]))];
        for level in LEVELS {
            let mut session = session_of(&special, level);
            assert_eq!(session.run(&given), Ok(judge.run(&given).unwrap()), "{ty}");
            let wrong = [("rows", list_of([row.clone(), wrong_row.clone()]))];
            assert_fails(session.run(&wrong), "rows[1]");
        }
    }
}

fn a_sized_integer_is_checked_and_does_not_wrap() {
    let general = freeze("x * x + d[\"k\"]", &binding(&[("x", "any"), ("d", "any")]));
    let special = specialize(&general, &[("x", "u8"), ("d", "dict<str,i8>")], &[]).unwrap();
    let mut session = session_of(&special, OptLevel::O2);
    let mut run = |x: i64, k: i64| {
        session.run(&[("x", x.into()), ("d", Value::Dict(vec![("k".into(), k.into())]))])
    };
    assert_eq!(run(200, -1), Ok(39_999.into()));
    assert_fails(run(256, 0), "`x` must be");
    assert_fails(run(0, 128), "i8");
}

/// Without the type of the items, each is tagged as it is read.
fn known_items_get_the_loop_of_typed_code() {
    let source = "module m(norm)
        @noinline
        fn norm(rows) { mut sum = 0.0 for row in rows { for x in row { sum += x * x } } sum }";
    let general = freeze(source, &verifying());
    let reads_raw_floats = |ty| {
        let mut options = verifying();
        options.dumps.nyir = true;
        let special = specialize(&general, &[("norm.rows", ty)], &[]).unwrap();
        let build = Compiler::new().compile_frozen(&special, &options);
        let rows = list_of([list_of([3.0]), list_of([4.0])]);
        assert_eq!(start(&build).call("norm", &[rows]), Ok(25.0.into()));
        let nyir = build.dumps.nyir.unwrap();
        let mut body = nyir.split("\nfn ").find(|it| it.starts_with("@norm(")).unwrap().lines();
        body.any(|line| line.contains("f64 = load"))
    };
    assert_eq!(["list", "list<list<f64>>"].map(reads_raw_floats), [false, true]);
}

fn only_a_whole_plain_type_can_be_assumed() {
    let general = freeze("a", &binding(&[("a", "any")]));
    assert_fails(specialize(&general, &[("a", &"list<".repeat(100_000))], &[]), "cannot become");
    let wrong = ["Point", "u64", "", "list<", "list<>", "list<int>>", "int<int>", "dict<int>"];
    for ty in wrong.into_iter().chain(["list<int, int>", "list<Point>"]) {
        assert_fails(specialize(&general, &[("a", ty)], &[]), "it can be one of int, i8");
    }
    let bytes = |module, ty| specialize(module, &[("a", ty)], &[]).unwrap().to_bytes();
    assert_eq!(bytes(&general, "list<any>"), bytes(&general, "list"));
    let once = specialize(&general, &[("a", "dict<str,list<i64>>")], &[]).unwrap();
    assert_eq!(bytes(&once, "dict<str, list<int>>"), once.to_bytes());
    assert_fails(specialize(&once, &[("a", "dict")], &[]), "has the type `dict<str, list<int>>`");
}

fn a_result_is_narrowed_only_where_it_is_sure() {
    let sources = [
        "x * x",
        "x > 1 ? x : nil",
        "x > 1 ? x : x > 0",
        "100 / x",
        "fn down(n) { n <= 0 ? n : down(n / 2 - 1) }\ndown(x)",
    ];
    let values: [&[Value]; 2] =
        [&[0.into(), 3.into(), i64::MAX.into()], &[0.0.into(), 1e30.into()]];
    for source in sources {
        let general = freeze(source, &binding(&[("x", "any")]));
        let mut judge = session_of(&general, OptLevel::O0);
        for (values, level) in values.into_iter().zip(LEVELS) {
            let special = specialize(&general, &[("x", values[0].type_name())], &[]).unwrap();
            let mut session = session_of(&special, level);
            for given in values.iter().map(|value| [("x", value.clone())]) {
                assert_eq!(session.run(&given), judge.run(&given), "{source}");
            }
        }
    }
}

fn what_is_known_cannot_change() {
    let bindings = [("a", "any"), ("b", "dict<str,f64>"), ("c", "u8"), ("d", "f32"), ("e", "str")];
    let general = freeze("f\"{a} {c} {d} {e}\"", &binding(&bindings));
    assert_fails(specialize(&general, &[], &[("c", 256.into())]), "`c` has the type `u8`");
    assert_fails(specialize(&general, &[], &[("b", Value::Nil)]), "only an int");

    let types = [("a", "int"), ("b", "dict<str, f64>")];
    let values = [("d", 0.5.into()), ("e", "e".into()), ("c", 7.into())];
    let once = specialize(&general, &types, &values).unwrap();
    let twice = specialize(&once, &types, &values).unwrap();
    assert_eq!(once.to_bytes(), twice.to_bytes());
    assert_fails(specialize(&twice, &[("a", "f64")], &[]), "`a` has the type `int`, and cannot");
    assert_fails(specialize(&twice, &[], &[("c", 8.into())]), "another value already");

    let mut session = session_of(&twice, OptLevel::O2);
    let mut given = vec![("a", 1.into()), ("b", Value::Dict(Vec::new())), ("d", 0.5.into())];
    assert_eq!(session.run(&given), Ok("1 7 0.5 e".into()));
    given.push(("e", "f".into()));
    assert_fails(session.run(&given), "`e` must be the value that the module was specialized for");
}

fn the_code_loses_its_dynamic_operations() {
    let source = "fn tax() { rate * 2.0 }\ndef square = price * price\nsquare + tax()";
    let general = freeze(source, &binding(&[("price", "any"), ("rate", "any")]));
    let special = specialize(&general, &[("price", "f64")], &[("rate", 0.25.into())]).unwrap();
    let mut options = verifying();
    options.dumps.nyir = true;
    let build = Compiler::new().compile_frozen(&special, &options);
    assert_eq!(start(&build).run(&[("price", 3.0.into())]), Ok(9.5.into()));
    let written = compile("price * price + 0.5", &binding(&[("price", "f64")]));
    let (size, ideal) = (bytes_of(&build).len(), bytes_of(&written).len());
    assert!(size < ideal + ideal / 10, "{size} and {ideal} bytes:\n{}", build.dumps.nyir.unwrap());
}

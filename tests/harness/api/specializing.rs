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
    assert_fails(specialize(&general, &[("a", "Point")], &[]), "it can be one of int, f64");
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

//! The two sides of each generated call. Each side compares what it gets with literals, so a
//! mistake that is made in both directions does not cancel out.

use super::signatures::{Function, Signatures, Type, Value};

/// Holds `check`, and the macros that the generated C uses.
pub const C_PRELUDE: &str = include_str!("../../interop/prelude.h");
const NY_PRELUDE: &str = include_str!("../../interop/prelude.ny");

fn listed<T>(items: impl IntoIterator<Item = T>, show: impl Fn(usize, T) -> String) -> String {
    items.into_iter().enumerate().map(|(at, item)| show(at, item)).collect::<Vec<_>>().join(", ")
}

/// For each function `N`: `callee_N`, and `caller_N`, which calls the function that it is given.
/// A variadic function's caller passes every argument as a fixed one.
pub fn c_side(all: &Signatures) -> String {
    let mut text = C_PRELUDE.to_owned();
    for (index, structure) in all.structs.iter().enumerate() {
        let aligned = |align: Option<u32>| {
            align.map_or(String::new(), |align| format!(" __attribute__((aligned({align})))"))
        };
        text += &structure.pack.map_or(String::new(), |pack| format!("#pragma pack({pack})\n"));
        text += &format!("struct S{index} {{");
        for (number, field) in structure.fields.iter().enumerate() {
            text += &format!(" {} f{number}{};", c_type(field.ty, ""), aligned(field.align));
        }
        text += &format!(" }}{};\n#pragma pack()\n", aligned(structure.raised));
    }
    for (index, function) in all.functions.iter().enumerate() {
        text += &c_callee(index, function);
        let types = listed(function.arguments(), |_, value| c_type(value.ty, ""));
        let types = if types.is_empty() { "void" } else { &types };
        text += &format!("void NAME(caller_{index})({} (ABI *f)({types})) ", c_result(function));
        text += &c_call(index, function, "f", "");
    }
    text
}

/// Calls each export, with the structs of the library's own header, and then has the library call.
pub fn c_main(all: &Signatures) -> String {
    let mut text =
        format!("#define HAS_MAIN\n{C_PRELUDE}#include \"library.h\"\nint main(void) {{\n");
    for (index, function) in all.functions.iter().enumerate() {
        text += &c_call(index, function, &format!("export_{index}"), "sides_");
    }
    text + "long in_library = call_c();\nreturn report(in_library, sides_take_error());\n}\n"
}

fn c_type(ty: Type, prefix: &str) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.c.to_owned(),
        Type::Struct(index) => format!("struct {prefix}S{index}"),
    }
}

fn c_result(function: &Function) -> String {
    function.result.as_ref().map_or("void".to_owned(), |result| c_type(result.ty, ""))
}

fn c_literal(literal: &str, scalar: &str) -> String {
    if scalar == "u64" { format!("{literal}ull") } else { literal.to_owned() }
}

fn c_variable(name: &str, value: &Value, prefix: &str) -> String {
    let stores = value.leaves.iter().map(|(leaf, literal)| {
        format!(" {name}{} = {};", leaf.path, c_literal(literal, leaf.scalar.ny))
    });
    format!("  {} {name};{}\n", c_type(value.ty, prefix), stores.collect::<String>())
}

fn c_checks(index: usize, name: &str, value: &Value) -> String {
    let checks = value.leaves.iter().map(|(leaf, literal)| {
        let kind = if leaf.scalar.ny == "cstr" { "TEXT" } else { "NUMBER" };
        format!("  {kind}({index}, {name}{}, {});\n", leaf.path, c_literal(literal, leaf.scalar.ny))
    });
    checks.collect()
}

fn c_callee(index: usize, function: &Function) -> String {
    let fixed = function.parameters.len();
    let mut parameters =
        listed(&function.parameters, |at, value| format!("{} a{at}", c_type(value.ty, "")));
    let mut body = String::new();
    if !function.variadic.is_empty() {
        parameters += ", ...";
        body += &format!("  START(rest, a{});\n", fixed - 1);
    }
    for (at, value) in function.arguments().enumerate() {
        if at >= fixed {
            body += &format!("  {0} a{at} = va_arg(rest, {0});\n", c_type(value.ty, ""));
        }
        body += &c_checks(index, &format!("a{at}"), value);
    }
    if let Some(result) = &function.result {
        body += &(c_variable("r", result, "") + "  return r;\n");
    }
    format!("{} ABI NAME(callee_{index})({parameters}) {{\n{body}}}\n", c_result(function))
}

fn c_call(index: usize, function: &Function, callee: &str, prefix: &str) -> String {
    let variables = function.arguments().enumerate();
    let variables: String =
        variables.map(|(at, value)| c_variable(&format!("a{at}"), value, prefix)).collect();
    let call = format!("{callee}({});\n", listed(function.arguments(), |at, _| format!("a{at}")));
    let call = function.result.as_ref().map_or(format!("  {call}"), |result| {
        format!("  {} r = {call}{}", c_type(result.ty, prefix), c_checks(index, "r", result))
    });
    format!("{{\n{variables}{call}}}\n")
}

/// Each `export_N` is also the callback for `caller_N`. Every other variadic call has arguments
/// whose types are known only when it runs.
pub fn ny_side(all: &Signatures) -> String {
    let exports = listed(&all.functions, |index, _| format!("export_{index}"));
    let mut text = format!("module sides(call_c, {exports})\n{NY_PRELUDE}");
    for (index, structure) in all.structs.iter().enumerate() {
        let option =
            |word, value: Option<u32>| value.map_or(String::new(), |n| format!(" {word}({n})"));
        let fields = listed(&structure.fields, |at, field| {
            format!("{} f{at}{}", ny_type(field.ty), option("align", field.align))
        });
        let options = option("pack", structure.pack) + &option("align", structure.raised);
        text += &format!("layout S{index}{options} {{ {fields} }}\n");
    }
    let mut calls = String::new();
    for (index, function) in all.functions.iter().enumerate() {
        text += &(ny_export(index, function) + &ny_caller(index, function));
        calls += &format!("   call_{index}()\n   caller_{index}(export_{index})\n");
    }
    format!("{text}fn call_c() int {{\n{calls}   passed\n}}\n")
}

fn ny_type(ty: Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.ny.to_owned(),
        Type::Struct(index) => format!("S{index}"),
    }
}

fn ny_result(function: &Function) -> String {
    function.result.as_ref().map_or(String::new(), |result| format!(" {}", ny_type(result.ty)))
}

fn ny_variable(name: &str, value: &Value) -> String {
    let ty = ny_type(value.ty);
    if let Type::Scalar(_) = value.ty {
        return format!("   def {ty} {name} = {}\n", value.leaves[0].1);
    }
    let stores =
        value.leaves.iter().map(|(leaf, literal)| format!("   {name}{} = {literal}\n", leaf.path));
    format!("   def *{ty} {name} = malloc(sizeof({ty}))\n{}", stores.collect::<String>())
}

/// Small integers are compared as `int`, where a wrong extension shows.
fn ny_checks(index: usize, name: &str, value: &Value) -> String {
    let checks = value.leaves.iter().map(|(leaf, literal)| {
        let kind = match leaf.scalar.ny {
            "f32" | "f64" => "f64",
            own @ ("cstr" | "bool" | "u64") => own,
            _ => "int",
        };
        format!("   check_{kind}({name}{}, {literal}, {index})\n", leaf.path)
    });
    checks.collect()
}

fn ny_export(index: usize, function: &Function) -> String {
    let parameters =
        listed(function.arguments(), |at, value| format!("{} a{at}", ny_type(value.ty)));
    let checks = function.arguments().enumerate();
    let checks: String =
        checks.map(|(at, value)| ny_checks(index, &format!("a{at}"), value)).collect();
    let result =
        function.result.as_ref().map_or("   return".into(), |it| ny_variable("r", it) + "   r");
    format!("fn export_{index}({parameters}){} {{\n{checks}{result}\n}}\n", ny_result(function))
}

fn ny_caller(index: usize, function: &Function) -> String {
    let fixed = function.parameters.len();
    let parameters =
        listed(&function.parameters, |at, value| format!("{} a{at}", ny_type(value.ty)));
    let rest = if function.variadic.is_empty() { "" } else { ", ..." };
    let variables = function.arguments().enumerate();
    let variables: String =
        variables.map(|(at, value)| ny_variable(&format!("a{at}"), value)).collect();
    let arguments = listed(function.arguments(), |at, _| {
        let is_untyped = at >= fixed && index % 2 == 1 && at % 3 != 0;
        if is_untyped { format!("untyped(a{at})") } else { format!("a{at}") }
    });
    let call = format!("callee_{index}({arguments})\n");
    let call = function.result.as_ref().map_or(format!("   {call}"), |result| {
        format!("   def r = {call}{}", ny_checks(index, "r", result))
    });
    format!(
        "extern fn callee_{index}({parameters}{rest}){}\nextern fn caller_{index}(fnptr f)\n\
         fn call_{index}() {{\n{variables}{call}}}\n",
        ny_result(function)
    )
}

//! What cannot cross to C is a diagnostic, and what is linked is reported.

use nytrix::{Backend, Build, Library, Options, Severity, Target};

use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        externs_need_c_types,
        callbacks_need_c_types,
        exports_need_c_types,
        libraries_are_listed
    ]
}

fn build(source: &str, is_library: bool) -> Build {
    let mut options = Options::default();
    (options.target, options.backend, options.library) =
        (Target::X86_64Linux, Backend::Llvm, is_library);
    super::compile(source, &options)
}

/// Each source must draw one error, on its line, with its words.
#[track_caller]
fn assert_refused(is_library: bool, cases: &[(&str, u32, &str)]) {
    for &(source, line, words) in cases {
        let diagnostics = build(source, is_library).diagnostics;
        let errors: Vec<_> =
            diagnostics.iter().filter(|it| it.severity == Severity::Error).collect();
        let is_as_wanted = matches!(errors[..], [only] if only.message.contains(words)
            && only.location.as_ref().is_some_and(|at| at.line == line));
        assert!(is_as_wanted, "{source}\n{errors:#?}");
    }
}

fn externs_need_c_types() {
    assert_refused(
        false,
        &[
            ("extern fn f(x)\nf(1)", 1, "`x` has no type"),
            ("extern fn f(list<int> x)\nf([1])", 1, "no type for `list<int>`"),
            ("extern fn f() i128\nf()", 1, "`i128` is computed at 64 bits"),
            ("extern fn f(i32 x = 1)\nf()", 1, "`x` has a default"),
            ("extern fn f() as \"a b\"\nf()", 1, "cannot be the symbol"),
            ("layout L {}\nextern fn f(L x)\nf(nil)", 2, "`L` is empty"),
            ("layout L align(32) { i8 a }\nextern fn f() L\nf()", 2, "more than 16"),
            ("layout L { f128 a }\nextern fn f() L\nf()", 2, "holds an `f128`"),
            ("extern fn f(ptr p, ...)\nf(nil, [1])", 2, "no type for `list`"),
            ("extern fn f(ptr p, ...)\nprint(f)", 2, "can only be called"),
            (
                "extern fn labs(int n) int\nprint(comptime { labs(-1) })",
                2,
                "`comptime` cannot call",
            ),
            ("#link \"-Wl,-z\"", 1, "not the name of a library"),
        ],
    );
    let doubled = (1..12).map(|n| format!("layout L{n} {{ L{0} a, L{0} b }}\n", n - 1));
    let large =
        format!("layout L0 {{ int a }}\n{}extern fn f(L11 x)\nf(nil)", doubled.collect::<String>());
    assert_refused(false, &[(&large, 13, "at most 8192 bytes")]);
}

fn callbacks_need_c_types() {
    assert_refused(
        false,
        &[
            ("extern fn f(fnptr g)\nf(fn(int x) { x })", 2, "not a closure"),
            ("extern fn f(fnptr g)\nfn g(x) { x }\nf(g)", 2, "`x` has no type"),
            ("extern fn f(fnptr g)\nfn g(fnptr h) { h() }\nf(g)", 2, "only an extern's parameter"),
            ("extern fn f(fnptr g)\nf(free)", 2, "it is variadic"),
            ("extern fn f(fnptr g)\nf(1.5)", 2, "found `f64`"),
        ],
    );
}

fn exports_need_c_types() {
    assert_refused(
        true,
        &[
            ("print(1)", 1, "exports no function"),
            ("module m(f)\nfn f(dict d) int { d.len }", 2, "no type for `dict`"),
            ("module m(f)\nfn f() { [1] }", 2, "inferred as `list`"),
            ("module m(f)\nfn f(...rest) int { 1 }", 2, "it is variadic"),
            ("module m(double)\nfn double(int n) int { n * 2 }", 2, "reserves it"),
            ("module m(mmap)\nfn mmap() int { 1 }", 2, "would replace"),
            ("module m(m_take_error)\nfn m_take_error() int { 1 }", 2, "every library"),
        ],
    );
}

fn libraries_are_listed() {
    let source = "extern \"m\" { fn cos(f64 x) f64 }\nextern \"c\" { fn rand() i32 }\n\
        #link \"glib-2.0\"\n#link \"libz.so.1\"\n#link \"./own.a\"\nextern #link \"m\"\n\
        #windows { #link \"user32\" }";
    let named = ["m", "glib-2.0"].map(|name| Library::Named(name.into()));
    let files = ["libz.so.1", "./source/own.a"].map(|name| Library::File(name.into()));
    assert_eq!(build(source, false).program.unwrap().libraries(), [named, files].concat());
}

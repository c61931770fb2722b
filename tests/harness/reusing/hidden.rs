//! Edits that change what a module means, though neither it nor what it imports has changed.

use super::{Builder, files};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        a_declaration_names_a_type_of_another_file,
        a_file_is_the_entry_and_then_is_not,
        a_body_declares_a_type,
        the_order_of_loading_changes,
        a_guard_has_a_function_checked_early,
        the_only_operator_goes,
    ]
}

/// Builds `main.ny` before and after `text` in the file `name` becomes `other`, and back again.
#[track_caller]
fn edit(project: &[(&str, &str)], name: &str, text: &str, other: &str) {
    let (_, whole) = project.iter().find(|(own, _)| *own == name).unwrap();
    assert!(whole.contains(text));
    let (mut builder, mut files) = (Builder::new(&["--target", "wasm32", "-O0"]), files(project));
    assert!(builder.build("main.ny", &files).has_program);
    for version in [other, text] {
        files.insert(name, whole.replace(text, version));
        builder.build("main.ny", &files);
    }
}

fn a_declaration_names_a_type_of_another_file() {
    let other = "module other\nenum T { A, B }\nlayout L { i32 x }\nfn pick() T { T.B }";
    let libraries = [
        ("fn f(other.T c) int { c }", "A,", "A(int v),"),
        ("mut other.T kept = 0\nfn f(c) int { kept = c\n kept }", "A,", "A(int v),"),
        ("layout P { other.L l, i32 n }\nfn f(c) int { __layout_size(\"P\") }", "i32", "i64"),
        ("enum E { X = __layout_size(\"other.L\") }\nfn f(c) int { E.X }", "i32", "i64"),
    ];
    let main = "use \"other.ny\"\nuse \"lib.ny\"\nprint(f(pick()))";
    for (library, text, edited) in libraries {
        let library = format!("use other\n{library}");
        edit(
            &[("main.ny", main), ("other.ny", other), ("lib.ny", &library)],
            "other.ny",
            text,
            edited,
        );
    }
}

fn a_file_is_the_entry_and_then_is_not() {
    let chooser = "use \"a.ny\"\n#if __main() { enum E { X = 1 } } #else { enum E { X = 2 } } #endif\nprint(get())";
    let files = files(&[
        ("b.ny", chooser),
        ("a.ny", "use \"b.ny\"\nfn get() int { E.X }"),
        ("main.ny", "use \"b.ny\""),
    ]);
    let mut builder = Builder::new(&["--target", "wasm32", "-O0"]);
    assert!(["b.ny", "main.ny"].iter().all(|entry| builder.build(entry, &files).has_program));
}

fn a_body_declares_a_type() {
    let library = "fn a() int { enum E { X = embed(\"n.txt\").len }\n E.X }\nfn b() int { E.X }";
    let main = "use \"lib.ny\"\nprint(a(), b())";
    edit(&[("main.ny", main), ("lib.ny", library), ("n.txt", "a")], "n.txt", "a", "abc");

    let library = "use \"base.ny\"\nfn a() { enum E { V }\n 1 }\nfn b() { def r = V\n a()\n r }";
    let project = [
        ("main.ny", "use \"lib.ny\"\nprint(b())"),
        ("lib.ny", library),
        ("base.ny", "def V = \"s\""),
    ];
    edit(&project, "main.ny", "print(b())", "print(a())\nprint(b())");

    let main = "use \"lib.ny\"\nfn own() { 0 }\nprint(own(), f(1))";
    let project = [("main.ny", main), ("lib.ny", "fn f(it) { it.len }")];
    edit(&project, "main.ny", "{ 0 }", "{ struct S { int len }\n f(S(2)) }");
}

fn the_order_of_loading_changes() {
    let util = "fn name() str { \"file\" }\nmodule util(name) { fn name() str { \"inline\" } }";
    let project = [
        ("main.ny", "use other\nuse lib\nprint(f())"),
        ("lib.ny", "use util\nfn f() str { name() }"),
        ("util.ny", util),
        ("other.ny", ""),
    ];
    edit(&project, "main.ny", "other", "util");

    let project = [
        ("main.ny", "use point\nuse lib\nprint(make())"),
        ("lib.ny", "use point\nimpl Point { fn x2(self p) { p.x } }\nfn make() any { Point(21) }"),
        ("point.ny", "struct Point { int x }\n#wasm { def SEP = 1 }"),
    ];
    edit(&project, "main.ny", "use point\nuse lib", "use lib\nuse point");
}

fn a_guard_has_a_function_checked_early() {
    let library = "def T = [1, 2, 3]\nfn grow() bool { T.append(4)\n true }
        fn area_of(s) any { _ = index_proven(T, 1)\n s == nil ? 0 : s.area() }";
    let edited = "#if area_of(nil) == 0 { }\n#if grow() { }
        struct Square { int side, fn area(self s) int { s.side * s.side } }
        print(area_of(Square(3)))";
    let project = [("main.ny", "use lib\nprint(area_of(nil))"), ("lib.ny", library)];
    edit(&project, "main.ny", "print(area_of(nil))", edited);
}

fn the_only_operator_goes() {
    let library = "fn f(int a) { a + 1 }\nfn g() { vec2(1, 2) }\nfn h(x, y) { x.add(y) }";
    let main = "use lib\nstruct P { int n }\nfn both(P a, P b) P { a }\noperator P + P: P = both
        def a = f(1)\ndef v = g()\nprint(a, h(v, v), h({1}, 2))";
    edit(&[("main.ny", main), ("lib.ny", library)], "main.ny", "operator P + P: P = both", "");
}

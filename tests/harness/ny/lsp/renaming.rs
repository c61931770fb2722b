//! A rename keeps the meaning of the program, or is refused with a reason.

use std::collections::BTreeSet;

use nytrix_syntax::Kind;
use serde_json::json;

use super::client::{Editor, position};
use crate::test::{Test, from_functions};
use crate::{folders, read_text};

pub fn tests() -> Vec<Test> {
    from_functions![
        every_kind_of_use_is_renamed,
        a_rename_that_would_change_the_meaning_is_refused,
        a_whole_project_renamed_prints_the_same,
    ]
}

/// Renames what is at the `$` of `source`, beside a `lib.ny`, and gives the new text.
fn renamed(editor: &mut Editor, source: &str, new: &str) -> Result<String, String> {
    editor.set("lib.ny", "fn far() { 1 }");
    editor.set("main.ny", &source.replace('$', ""));
    editor.rename(editor.at("main.ny", source), new).map(|()| editor.text("main.ny"))
}

/// In each source, `OLD` is to be renamed, and `old` is another thing of the same name.
fn every_kind_of_use_is_renamed() {
    let mut editor = Editor::new(&[]);
    for source in [
        "fn f(OLD) { OLD += 1 { def old = OLD print(old) } f\"😀{$OLD}\" }\nf(OLD = 1)\ndef old = 1",
        "mut $OLD = 1\nfn f() { OLD = 2 }\nmut OLD = 3\nprint({\"old\": OLD}.old)",
        "struct A { int $OLD }\nstruct B { int OLD }\nfn f(any) { any.OLD = 1 }\nB(OLD: 1)?.OLD",
        "struct A { int $OLD }\nstruct B { int old }\nprint(A(1).OLD, B(2).old)",
        "enum OLD { A }\nimpl OLD { fn f(self a) list<OLD> { match a { $OLD.A -> [OLD.A] } } }",
        "enum E { OLD(int n) }\nmatch E.OLD(1) { $OLD(n) -> print(n) }",
        "trait T { fn OLD(self a) }\nimpl T for int { fn $OLD(self a) { a } }\nOLD(1)\n2.OLD()",
        "struct V { int n }\nfn $OLD(V a, V b) V { a }\noperator V + V: V = OLD",
        "module m(OLD)\nfn $OLD() { fn old() {} old() }",
        "use lib (far as OLD)\n$OLD()",
        "use std.math (sqrt as OLD)\n$OLD(2.0)",
    ] {
        let expected = source.replace("OLD", "new").replace('$', "");
        assert_eq!(renamed(&mut editor, &source.replace("OLD", "old"), "new"), Ok(expected));
    }
    let main = renamed(&mut editor, "use lib ($far as near)\nnear()", "new");
    assert_eq!(main.unwrap(), "use lib (new as near)\nnear()");
    assert_eq!(editor.text("lib.ny"), "fn new() { 1 }");
}

fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new(&[("ny_modules/theirs.ny", "fn packed() {}")]);
    for (source, new, reason) in [
        ("def $a = 1", "two words", "cannot be a name"),
        ("def $a = 1", "match", "cannot be a name"),
        ("print($1)", "b", "no name here"),
        ("$print(1)", "b", "of the library"),
        ("use theirs\n$packed()", "b", "installed package"),
        ("use $lib", "b", "cannot be renamed"),
        ("fn $main() {}", "b", "for the language"),
        ("def b = 1\nfn f($a) {\n   a + b\n}", "b", "main.ny:3: calling it `b` would change"),
        ("fn $a(n) { n }\nprint(len([a(1)]))", "len", "would change"),
        ("struct S { int $a, int b }", "b", "would make an error"),
        ("fn $a() {}\n#windows { a() }", "b", "main.ny:2: cannot tell"),
        ("fn $a() {}\nprint(a() 1)", "b", "main.ny:2: cannot tell"),
        ("struct S { int $len }\nfn f(any) { any.len }", "b", "of the library"),
    ] {
        let refusal = renamed(&mut editor, source, new).expect_err(source);
        assert!(refusal.contains(reason), "{source}: {refusal}");
    }
}

fn a_whole_project_renamed_prints_the_same() {
    let mut editor = Editor::new(&[("books.txt", &read_text("examples/ledger/books.txt"))]);
    let paths = folders::files_under("examples/ledger", "ny");
    let names: Vec<_> = paths.iter().map(|it| it.file_name().unwrap().to_str().unwrap()).collect();
    names.iter().zip(&paths).for_each(|(name, path)| editor.set(name, &read_text(path)));
    let (mut tried, mut count) = (BTreeSet::new(), 0);
    for name in &names {
        while let Some((start, old)) = untried_name(&editor.text(name), &mut tried) {
            let document = json!({ "uri": editor.uri(name) });
            let place = json!({ "textDocument": document, "position": position(&editor.text(name), start) });
            tried.insert(format!("{old}_2"));
            count += usize::from(editor.rename(place, &format!("{old}_2")).is_ok());
        }
    }
    assert!(count >= 40, "only {count} names were renamed");
    names.iter().for_each(|name| editor.project.write(name, editor.text(name)));
    editor.project.ny("--target wasm32 -O0 main.ny").prints(&read_text("examples/ledger/main.out"));
}

fn untried_name(text: &str, tried: &mut BTreeSet<String>) -> Option<(usize, String)> {
    let tokens = nytrix_syntax::lex(nytrix_base::FileId::program(0), text).tokens;
    let mut names = tokens.as_slice().iter().filter(|token| token.kind == Kind::Name);
    let token = names.find(|token| tried.insert(token.text.to_string()))?;
    Some((token.span.start as usize, token.text.to_string()))
}

//! One run reports several errors, each once, and keeps the code around them.

use nytrix_base::Code;
use nytrix_syntax::ast::StmtKind;

use crate::{parse, parse_valid};

/// Each line that ends in `;; wrong` must draw one error, and no other line any.
#[track_caller]
fn reports_the_marked_lines(source: &str) {
    let errors = parse(source).1;
    let line_of = |offset| source[..offset].matches('\n').count();
    let reported: Vec<_> =
        errors.iter().map(|it| line_of(it.span.unwrap().range().start)).collect();
    let marked = source.lines().enumerate().filter(|(_, line)| line.ends_with(";; wrong"));
    assert_eq!(reported, marked.map(|(number, _)| number).collect::<Vec<_>>(), "{errors:#?}");
}

#[test]
fn each_statement_reports_its_own_error() {
    reports_the_marked_lines(
        "def a = * / 2 ;; wrong
         print(a)
         def = 3 ;; wrong
         print(1 2) ;; wrong
         f() = 4 ;; wrong
         print(a)",
    );
}

#[test]
fn errors_in_nested_blocks_leave_their_braces_matched() {
    reports_the_marked_lines(
        "fn first() {
            if a {
               def b = , ;; wrong
            } else {
               print(1,, 2) ;; wrong
            }
         }
         fn second() -> int { 1 } ;; wrong
         fn third() { 2 + } ;; wrong
         print(third())",
    );
}

#[test]
fn an_error_of_the_lexer_is_not_repeated_by_the_parser() {
    reports_the_marked_lines(
        "print(0x) ;; wrong
         def a = 1 \\ 2 ;; wrong
         // a comment, in another language ;; wrong
         print(a === 2) ;; wrong
         print(f\"{a +}\") ;; wrong
         print(a)",
    );
}

#[test]
fn declarations_around_an_error_survive() {
    let source = "fn before() { 1 }\ndef = ]\nfn broken() { 1 + }\nfn after() { 2 }";
    let (tree, errors) = parse(source);
    let names = tree.statements.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Function(function) => Some(function.name.to_string()),
        _ => None,
    });
    assert_eq!(names.collect::<Vec<_>>(), ["before", "broken", "after"], "{errors:#?}");
}

#[test]
fn nesting_without_end_is_one_error() {
    let forms = [("(", ")"), ("[", "]"), ("{ ", " }"), ("!", ""), ("a ^ ", ""), ("if a { ", " }")];
    for (open, close) in forms {
        let nested = |depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
        parse_valid(&nested(50));
        let codes: Vec<_> = parse(&nested(10_000)).1.iter().map(|error| error.code).collect();
        assert_eq!(codes, [Code::Limit], "{open}");
    }
}

/// As in an editor, where the program is parsed at every keystroke.
#[test]
fn half_typed_source_gives_errors_that_lie_inside_it() {
    let source = r#"use std.math as m
        enum Slot<T> { Full(T item), Vacant }
        impl Slot { fn show(self s, ...rest) ?str { f"é {s:>8} \u{1F600}" } }
        comptime template t(name) { fn get_${name}() int = 0x1F }
        #wasm { def dict<str, list<int>> d = {"k": [1, 2][::-1]} } #endif
        ;{ note }; for i in 0..3 {
        match i { 1, 2 if i > 0 -> { break } _ -> { try { i? } catch e {} } } }"#;
    parse_valid(source);
    for (at, typed) in source.char_indices() {
        let without_one = [&source[..at], &source[at + typed.len_utf8()..]].concat();
        for text in [&source[..at], &source[at..], &without_one] {
            for error in parse(text).1 {
                assert!(text.get(error.span.unwrap().range()).is_some(), "{text}\n{error:?}");
            }
        }
    }
}

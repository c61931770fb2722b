//! What is printed can be parsed. The workspace's suite does the same with whole programs.

use nytrix_nyir::text::{parse, print, print_cfg};
use nytrix_nyir::verify;

const EVERY_FORM: &str = include_str!("every-form.nyir");

#[test]
fn every_form_prints_as_it_was_written() {
    let module = crate::parse(EVERY_FORM);
    assert_eq!(verify(&module), []);
    assert_eq!(print(&module), EVERY_FORM);
}

#[test]
fn values_are_renumbered_and_comments_dropped() {
    let module =
        crate::parse("fn @f(i64) -> i64 {\nb0: ; start\nv7: i64 = add p0 0x10:i64\nreturn v7\n}");
    let tidy = "entry @f\n\nfn @f(i64) -> i64 {\nb0:\n  v0: i64 = add p0, 16:i64\n  return v0\n}\n";
    assert_eq!(print(&module), tidy);
}

#[test]
fn a_bad_line_is_named() {
    let lines = ["v0: i64 = frobnicate p0", "v0: i65 = clz p0", "return p1", "call @nobody", "b7:"];
    for line in lines {
        let error = parse(&format!("fn @f(i64) {{\nb0:\n{line}\n}}")).unwrap_err();
        assert!(error.starts_with("line 3: "), "{line}: {error}");
    }
}

#[test]
fn a_body_is_opened_and_closed() {
    assert_eq!(parse("fn @f() {\nb0:").unwrap_err(), "@f has no closing brace");
    for text in ["fn @f() {\nfn @g() {\n}", "fn @f()\n}", "fn @f()\nb0:"] {
        assert!(parse(text).unwrap_err().starts_with("line 2: "), "{text}");
    }
}

#[test]
fn a_range_of_kinds_goes_up() {
    let test = |kinds| parse(&format!("fn @f(val) {{\nb0:\nv0: i32 = is.{kinds} p0\n}}"));
    assert!(test("9.11").is_ok() && test("11.9").is_err());
}

#[test]
fn damaged_text_is_refused_or_verified_without_a_panic() {
    let lines: Vec<_> = EVERY_FORM.lines().collect();
    let without_line = |at| [&lines[..at], &lines[at + 1..]].concat().join("\n");
    let without_byte = |at| [&EVERY_FORM[..at], &EVERY_FORM[at + 1..]].concat();
    let damaged = (0..lines.len()).map(without_line).chain((0..EVERY_FORM.len()).map(without_byte));
    let parsed = damaged.filter_map(|text| parse(&text).ok());
    assert!(parsed.filter(|module| !verify(module).is_empty()).count() > 0);
}

#[test]
fn the_graph_has_an_arrow_for_each_edge() {
    let graph = print_cfg(&crate::parse(EVERY_FORM));
    let arrows: Vec<_> = graph.lines().map(str::trim).filter(|line| line.contains("->")).collect();
    let expected = ["f1b0 -> f1b1", "f1b0 -> f1b4", "f1b1 -> f1b2", "f1b1 -> f1b3", "f1b2 -> f1b1"];
    assert_eq!(arrows, expected);
}

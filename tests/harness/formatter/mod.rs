//! The formatter: the layout that it gives, and that it loses nothing.

mod repository;

use crate::read_text;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let own = from_functions![
        the_sample_gets_its_layout,
        files_keep_the_way_they_were_saved,
        tokens_that_would_merge_stay_apart,
        long_and_deep_source_is_formatted,
    ];
    own.into_iter().chain(repository::tests()).collect()
}

#[track_caller]
fn format(source: &str) -> String {
    let formatted = nytrix::format("main.ny", source);
    formatted.unwrap_or_else(|errors| panic!("{}", errors[0].rendered))
}

fn the_sample_gets_its_layout() {
    let formatted = format(&read_text("tests/formatter/untidy.ny"));
    let expected = read_text("tests/formatter/tidy.ny");
    crate::case::compare_lines(expected.as_bytes(), formatted.as_bytes()).unwrap();
}

fn files_keep_the_way_they_were_saved() {
    for (saved, expected) in [
        ("\u{feff}print( 1 )", "\u{feff}print(1)\n"),
        ("if a {\r\n\tb ;; c \r\n\r\n\r\n\td }", "if a {\r\n   b ;; c\r\n\r\n   d\r\n}\r\n"),
        ("a\r\nb\nc", "a\r\nb\r\nc\r\n"),
        ("#!/usr/bin/env ny\n  print(1)", "#!/usr/bin/env ny\nprint(1)\n"),
        ("\u{feff}#!/usr/bin/env ny\r\n", "\u{feff}#!/usr/bin/env ny\r\n"),
        ("def s=\"\ta \r\n\tb\"\r\n", "def s = \"\ta \r\n\tb\"\r\n"),
        ("fn f() {\n#line 40 \"a.y\"\nb\n}", "fn f() {\n#line 40 \"a.y\"\n   b\n}\n"),
        ("\n\n ;; only é\u{a0}", ";; only é\u{a0}\n"),
        (" \n\t\n", ""),
        ("", ""),
    ] {
        assert_eq!(format(saved), expected, "{saved:?}");
    }
    assert!(nytrix::format("main.ny", "a ;; ends in CR alone\rb\r").is_err());
}

fn tokens_that_would_merge_stay_apart() {
    for source in ["a = - -b", "a = & &b", "a = b? .c", "a = b? ?", "use std.parse.3d.obj", "e\n[]"]
    {
        assert_eq!(format(source).trim_end(), source);
    }
}

fn long_and_deep_source_is_formatted() {
    let long = format(&format!("def xs = [{}]", "12345,".repeat(50_000)));
    assert!(long.lines().all(|line| line.len() <= 100) && long.lines().count() < 4000);
    let chain = format(&format!("if a {{ b }}{}", " elif a { b }".repeat(10_000)));
    assert_eq!(chain.lines().count(), 20_003);
    let deep = format(&format!("{}a{}", "{".repeat(190), "}".repeat(190)));
    assert_eq!(deep.lines().count(), 381);
    assert!(nytrix::format("main.ny", &"(".repeat(100_000)).is_err());
}

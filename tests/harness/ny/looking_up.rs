//! `ny doc`.

use super::Project;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        get_describes_a_function_and_says_how_to_reach_it,
        get_finds_methods_constants_types_and_modules,
        search_wants_every_word_and_puts_names_first,
        what_is_not_there_is_an_error,
    ]
}

fn doc(line: &str) -> String {
    Project::with(&[]).ny(&format!("doc {line}")).succeeds()
}

fn get_describes_a_function_and_says_how_to_reach_it() {
    let expected = "\
fn search(any pattern, str text, int flags = 0) any
    The leftmost match, or nil.
    Needs `use std.core.regex`.
";
    for name in ["search", "regex.search", "std.core.regex.search"] {
        assert_eq!(doc(&format!("get {name}")), expected);
    }
    assert!(doc("get print").ends_with("Needs no `use`.\n"));
    assert!(doc("get heap_pop").ends_with("From `std.core.collections`; needs no `use`.\n"));
    assert!(doc("get std.math.round").contains("Write `math.round`"));
    assert_eq!(doc("get split").matches("fn split(").count(), 2);
}

fn get_finds_methods_constants_types_and_modules() {
    assert!(doc("get .upper").starts_with("fn .upper(str s) str\n    `s` with its ASCII letters"));
    assert!(doc("get bigint.powmod").starts_with("fn power_mod("));
    assert!(doc("get vec3.dot").contains("The dot product."));
    assert!(doc("get regex.I").starts_with("def int IGNORECASE = 1\n"));
    assert!(doc("get vec2").starts_with("struct vec2 { number x = 0, number y = 0 }\n"));
    assert!(doc("get ok").starts_with("fn ok("));
    let module = doc("get json");
    assert!(module.starts_with("std.math.parse.data.json\n    JSON"), "{module}");
    assert!(module.contains("\n    fn json_encode(any x) str\n") && !module.contains("fn _"));
}

fn search_wants_every_word_and_puts_names_first() {
    let paths = |words: &str| -> Vec<String> {
        let found = doc(&format!("search {words}"));
        found.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    assert_eq!(paths("hmac SHA-256"), ["std.math.crypto.hash.sha256_hmac"]);
    assert_eq!(paths("prime")[0], "std.math.nt.prime");
    assert!(paths("prime").contains(&"std.math.nt.factor".to_owned()));
}

fn what_is_not_there_is_an_error() {
    let project = Project::with(&[]);
    project.ny("doc get json_decod").fails(1, "the library has no `json_decod`; try `json_decode`");
    project.ny("doc get std.internal.bits").fails(1, "the library has no");
    project.ny("doc get _number").fails(1, "the library has no");
    project.ny("doc search zzyzx").fails(1, "nothing in the library mentions `zzyzx`");
    project.ny("doc search").fails(2, "<TEXT>");
    project.ny("doc").fails(2, "search");
}

//! Source as people save it, as they leave it half typed, and as no person would write it.

use nytrix::MemoryFiles;

use crate::case::{self, Case};
use crate::test::{Test, from_functions};
use crate::{folders, mode, read_text};

pub fn tests() -> Vec<Test> {
    from_functions![
        line_ends_and_a_byte_order_mark_change_nothing,
        other_ways_of_saving_are_named,
        a_program_with_a_line_missing_is_compiled_or_explained,
        deep_nesting_is_compiled_or_refused,
        long_chains_are_compiled,
    ]
}

fn case(source: &str) -> Case {
    Case::in_memory(source, MemoryFiles::new())
}

#[track_caller]
fn prints(source: &str, output: &str) {
    let mut case = case(source);
    case.output = Some(output.into());
    if let Err(problem) = case.runs(mode::O2) {
        panic!("{source:.80}\n{problem:.400}");
    }
}

fn line_ends_and_a_byte_order_mark_change_nothing() {
    let source = ";; a comment\ndef text = \"\"\"a\nb\"\"\" ; another\nprint(text.len)\n";
    let windows = source.replace('\n', "\r\n");
    for saved in [source, source.trim_end(), &windows, &format!("\u{feff}{windows}")] {
        prints(saved, "3\n");
    }
}

fn other_ways_of_saving_are_named() {
    let source = ";; a comment\nprint(1)\n";
    let utf16 = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [(source.replace('\n', "\r").into_bytes(), "CR"), (utf16, "UTF-16")];
    for (bytes, cause) in saved {
        let mut files = MemoryFiles::new();
        files.insert("saved.ny", bytes);
        let build = Case::in_memory("use saved", files).build(mode::O0).unwrap();
        assert!(build.has_errors() && case::rendered(&build).contains(cause), "{cause}");
    }
}

/// Most of these get past the parser, so the later stages meet programs that make no sense.
fn a_program_with_a_line_missing_is_compiled_or_explained() {
    let paths = folders::files_under("tests/cases/run/data", "ny");
    assert!(!paths.is_empty());
    for path in paths {
        let source = read_text(&path);
        let lines: Vec<_> = source.lines().collect();
        for missing in 0..lines.len() {
            let damaged = [&lines[..missing], &lines[missing + 1..]].concat().join("\n");
            let build = case(&damaged).build(mode::O0).unwrap();
            let is_explained = build.diagnostics.iter().all(|found| found.location.is_some());
            assert!(
                is_explained && build.has_errors() == build.program.is_none(),
                "{} without line {}:\n{}",
                path.display(),
                missing + 1,
                case::rendered(&build)
            );
        }
    }
}

fn deep_nesting_is_compiled_or_refused() {
    let forms = [
        ("(", ")"),
        ("[", "][0]"),
        ("{0: ", "}[0]"),
        ("- - ", ""),
        ("max(1, ", ")"),
        ("(fn() { ", " })()"),
        ("if argc() > 0 { ", " } else { 0 }"),
        ("argc() > 0 ? ", " : 0"),
    ];
    for (open, close) in forms {
        let nested = |depth| format!("print({}1{})", open.repeat(depth), close.repeat(depth));
        prints(&nested(100), "1\n");
        let build = case(&nested(20_000)).build(mode::O2).unwrap();
        assert!(case::rendered(&build).contains("levels deep"), "{open}");
    }
}

fn long_chains_are_compiled() {
    const LINKS: usize = 2000;
    let chain = |start: &str, link: fn(usize) -> String, end: &str| {
        format!("def x = argc()\n{start}{}{end}", (0..LINKS).map(link).collect::<String>())
    };
    let programs = [
        chain("print(0", |_| " + x".into(), ")"),
        chain("print([]", |_| ".append(x)".into(), ".len)"),
        chain("print(true", |n| format!(" && x != -{n}"), " ? 2000 : 0)"),
        chain("print(", |n| format!("x == -{n} ? 0 : "), "2000)"),
        chain("", |n| format!("if x == -{n} {{ print({n}) }} else "), "{ print(2000) }"),
        chain("def a0 = x - 1\n", |n| format!("def a{} = a{n} + 1\n", n + 1), "print(a2000)"),
        chain(
            "fn f0() { 0 }\n",
            |n| format!("fn f{}() {{ f{n}() + x }}\n", n + 1),
            "print(f2000())",
        ),
    ];
    for program in programs {
        prints(&program, "2000\n");
    }
}

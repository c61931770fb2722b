//! Every `.ny` file of the repository, as it is and made awkward, keeps its tree and its comments.

use std::fs;
use std::path::PathBuf;

use nytrix_base::{Diagnostic, FileId};
use nytrix_syntax::{Bodies, Kind, lex, parse};

use crate::case::compare_lines;
use crate::test::{Test, Verdict};

const FORMATTED: [&str; 4] = ["std", "runtime", "examples", "playground/src"];

/// Only the library's structs may have defaults.
fn file() -> FileId {
    FileId::library(0)
}

pub fn tests() -> Vec<Test> {
    let each = |name: &str, roots: &'static [&str], check: fn(&str) -> Verdict| {
        Test::new(format!("formatter::{name}"), move || check_all(roots, check))
    };
    vec![
        each("the_library_and_examples_are_formatted", &FORMATTED, is_formatted),
        each("every_file_loses_nothing", &["."], loses_nothing),
        each("nor_does_it_with_little_room", &["."], |text| loses_nothing(&cramped(text))),
        each("nor_with_comments_everywhere", &["."], |text| loses_nothing(&commented(text))),
        each("spaces_make_no_difference", &FORMATTED, |text| {
            same(&format(text)?, &format(&spread(text))?)
        }),
    ]
}

fn check_all(roots: &[&str], check: fn(&str) -> Verdict) -> Verdict {
    let paths = sources_under(roots);
    assert!(paths.len() > 100);
    let failure = |path: &PathBuf| {
        let problem = check(&crate::read_text(path)).err()?;
        Some(format!("{}: {problem}", path.display()))
    };
    let failures: Vec<_> = paths.iter().filter_map(failure).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn sources_under(roots: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut folders: Vec<_> = roots.iter().map(PathBuf::from).collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_generated = matches!(&*name, "target" | "node_modules") || name.starts_with('.');
            if entry.file_type().unwrap().is_dir() && !is_generated {
                folders.push(entry.path());
            } else if name.ends_with(".ny") {
                found.push(entry.path());
            }
        }
    }
    found
}

fn format(source: &str) -> Result<String, String> {
    nytrix::format("main.ny", source).map_err(|errors| errors[0].rendered.clone())
}

fn same(expected: &str, found: &str) -> Verdict {
    compare_lines(expected.as_bytes(), found.as_bytes())
}

fn is_formatted(source: &str) -> Verdict {
    same(&format(source)?, source).map_err(|difference| format!("run `ny fmt` on it; {difference}"))
}

fn loses_nothing(source: &str) -> Verdict {
    let Some(before) = tree(source) else {
        return format(source).map_or(Ok(()), |_| Err("it is broken, yet was formatted".into()));
    };
    let formatted = format(source)?;
    if tree(&formatted) != Some(before) {
        return Err("its tree has changed".into());
    }
    if visible(source) != visible(&formatted) || comments(source) != comments(&formatted) {
        return Err("its text has changed".into());
    }
    same(&formatted, &format(&formatted)?)
}

/// The tree without its spans, unless there is a syntax error.
fn tree(source: &str) -> Option<String> {
    // A template keeps its body as tokens, and a function shows it.
    let lexed = lex(file(), &source.replace("comptime template ", "fn "));
    let (block, errors) = parse(&lexed.tokens, Bodies::Parse);
    if lexed.diagnostics.iter().chain(&errors).any(Diagnostic::is_error) {
        return None;
    }
    let printed = format!("{block:?}");
    let is_span = |c: char| c.is_ascii_digit() || c == '.';
    // What an `emit` holds is printed as `<12 tokens>`, which counts trailing commas too.
    let parts = printed.split("span: ").flat_map(|part| part.split('<'));
    Some(parts.map(|part| part.trim_start_matches(is_span)).collect())
}

/// All but white space and commas, whatever the lexer makes of it.
fn visible(source: &str) -> String {
    source.chars().filter(|&c| !c.is_ascii_whitespace() && c != ',').collect()
}

fn comments(source: &str) -> Vec<&str> {
    lex(file(), source).comments.iter().map(|span| source[span.range()].trim_ascii_end()).collect()
}

/// So deep in blocks that most lines are too long.
fn cramped(source: &str) -> String {
    format!("{}\n{source}\n{}", "if true {\n".repeat(22), "}\n".repeat(22))
}

/// With a comment before every fifth token, as far as one may stand there.
fn commented(source: &str) -> String {
    before_tokens(source, |index, previous| match (index % 10, previous) {
        (0, _) => ";{ a };",
        (5, Kind::Comma | Kind::OpenParen | Kind::OpenBrace | Kind::Assign) => ";; b\n",
        _ => "",
    })
}

fn spread(source: &str) -> String {
    before_tokens(source, |_, previous| match previous {
        // These can be the first part of a name, or the prefix that starts a statement.
        Kind::Number | Kind::Minus | Kind::Star | Kind::Ampersand => "",
        _ => " \t",
    })
}

/// Inserts what `filler` gives for the index of each token and the kind of the one before.
fn before_tokens(source: &str, filler: fn(usize, Kind) -> &'static str) -> String {
    let lexed = lex(file(), source);
    let tokens = lexed.tokens.as_slice();
    let (mut text, mut copied, mut index) = (String::new(), 0, 0);
    while let Some(token) = tokens.get(index) {
        let start = token.span.start as usize;
        text += &source[copied..start];
        text += index.checked_sub(1).map_or("", |previous| filler(index, tokens[previous].kind));
        copied = start;
        index += if token.kind == Kind::FormatOpen { token.extent as usize + 1 } else { 1 };
    }
    text + &source[copied..]
}

//! The targets whose input is Nytrix source.

use nytrix::{Compiler, MemoryFiles, Target};
use nytrix_base::{FileId, Span};
use nytrix_syntax::{Bodies, lex, outline, parse};

use super::{assert_no_internal_error, verifying};

const ENTRY: &str = "main.ny";

/// Each way of parsing ends, and every token and error is a range of the text.
pub fn syntax(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let assert_in_text = |span: Span| assert!(text.get(span.range()).is_some(), "{span:?}");
    let lexed = lex(FileId::program(0), &text);
    lexed.tokens.as_slice().iter().for_each(|token| assert_in_text(token.span));
    lexed.comments.iter().copied().for_each(assert_in_text);

    let mut errors = lexed.diagnostics;
    errors.extend(parse(&lexed.tokens, Bodies::Parse).1);
    errors.extend(parse(&lexed.tokens, Bodies::Defer).1);
    errors.extend(outline(&lexed.tokens).1);
    errors.iter().filter_map(|error| error.span).for_each(assert_in_text);
}

/// The formatter never doubts its own result, and has nothing to change in it.
pub fn formatter(input: &[u8]) {
    match nytrix::format(ENTRY, &String::from_utf8_lossy(input)) {
        Ok(formatted) => assert_eq!(nytrix::format(ENTRY, &formatted).ok(), Some(formatted)),
        Err(errors) => assert_no_internal_error(&errors),
    }
}

/// A program is checked or compiled, without an internal error. Its length chooses what is done, so
/// any program is a seed as it is.
pub fn checker(input: &[u8]) {
    let mut files = MemoryFiles::new();
    files.insert(ENTRY, input);
    let (task, level) = (input.len() % 8, input.len() / 8);
    let mut options = verifying(Target::Wasm32, level);
    options.safe_mode = task == 0;

    let build = with_compiler(|compiler| match task {
        1 | 2 => {
            let build = compiler.compile(ENTRY, &files, &options);
            assert_eq!(build.program.is_none(), build.has_errors());
            build
        }
        3 => {
            compiler.inspect(ENTRY, &files, ENTRY, input.len() / 2);
            compiler.check(ENTRY, &files, &options)
        }
        _ => compiler.check(ENTRY, &files, &options),
    });
    assert_no_internal_error(&build.diagnostics);
}

/// A new compiler would spend most of its time on parsing the library.
fn with_compiler<T>(task: impl FnOnce(&mut Compiler) -> T) -> T {
    thread_local! {
        static COMPILER: std::cell::RefCell<Compiler> = Default::default();
    }
    COMPILER.with_borrow_mut(task)
}

//! Whether what has been typed is only the start of an input.

use nytrix_base::{Code, Diagnostic, FileId};
use nytrix_syntax::{Bodies, Kind, Token, lex, parse};

/// True if a bracket, a string or a comment is still open, or the text stops where more must come.
pub(super) fn wants_more(text: &str) -> bool {
    let lexed = lex(FileId::program(0), text);
    let (_, errors) = parse(&lexed.tokens, Bodies::Parse);
    let end = text.trim_end().len();
    let is_at_end = |error: &Diagnostic| {
        error.code == Code::Unterminated
            || error.span.is_some_and(|span| span.start as usize >= end)
    };
    // Also after a mistake, or the rest of its block would run by itself.
    let is_open = |token: &Token| token.kind == Kind::OpenBrace && token.extent == 0;
    lexed.tokens.as_slice().iter().any(is_open)
        || lexed.diagnostics.iter().chain(&errors).any(|found| found.is_error() && is_at_end(found))
}

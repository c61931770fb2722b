//! The shape of the tree, and what is left of it when the source is broken. What programs mean is
//! tested by the conformance cases.

mod recovery;
mod shape;

use nytrix_base::{Diagnostic, FileId};
use nytrix_syntax::ast::Block;
use nytrix_syntax::{Bodies, lex};

/// The tree, and the errors in source order.
fn parse(source: &str) -> (Block, Vec<Diagnostic>) {
    let lexed = lex(FileId::program(0), source);
    let (tree, mut errors) = nytrix_syntax::parse(&lexed.tokens, Bodies::Parse);
    errors.extend(lexed.diagnostics);
    errors.retain(Diagnostic::is_error);
    errors.sort_by_key(|error| error.span.map(|span| span.start));
    (tree, errors)
}

#[track_caller]
fn parse_valid(source: &str) -> Block {
    let (tree, errors) = parse(source);
    assert_eq!(errors, [], "{source}");
    tree
}

//! Runs an extension's hooks, and checks what they leave.

use nytrix_base::{FileId, limits};
use nytrix_syntax::ast::{Block, ExprKind, StmtKind};
use nytrix_syntax::{Bodies, lex, parse};

use super::tree::{Replacement, Tree};
use crate::Extension;
use crate::linked::Linked;

pub(super) fn source(
    extension: &dyn Extension,
    path: &str,
    mut text: String,
) -> Result<String, String> {
    extension.source(path, &mut text)?;
    if text.len() > limits::SOURCE_BYTES {
        return Err(format!("the text is larger than {} MiB", limits::SOURCE_BYTES >> 20));
    }
    // The build reports a syntax error by itself, with its place.
    let Ok(file) = parsed(&text) else { return Ok(text) };
    let mut replacements = extension.syntax(path, Tree::new(&text, &file).root())?;
    if replacements.is_empty() {
        return Ok(text);
    }
    replacements.sort_by_key(|replacement| replacement.bytes.start);
    let (mut rewritten, mut done) = (String::new(), 0);
    for replacement in &replacements {
        let kept = text.get(done..replacement.bytes.start).ok_or("two replacements overlap")?;
        rewritten.extend([kept, &as_one_node(replacement)?]);
        done = replacement.bytes.end;
    }
    rewritten += text.get(done..).ok_or("a replacement is for another file")?;
    parsed(&rewritten).map_err(|why| format!("its replacements leave a syntax error: {why}"))?;
    Ok(rewritten)
}

/// The text that has the replacement's meaning wherever the old node stood.
fn as_one_node(replacement: &Replacement) -> Result<String, String> {
    let text = &replacement.text;
    if !replacement.is_expression {
        return Ok(text.clone());
    }
    let block = parsed(text).map_err(|why| format!("`{text}` has a syntax error: {why}"))?;
    let expression = match &block.statements[..] {
        [only] if let StmtKind::Expr(expression) = &only.kind => expression,
        _ => return Err(format!("`{text}` stands for an expression, and is not one")),
    };
    // Without a comment after it, which would take in the rest of the line.
    let bare = &text[expression.span.range()];
    let is_loose = matches!(
        expression.kind,
        ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Ternary(..)
    );
    Ok(if is_loose { format!("({bare})") } else { bare.to_owned() })
}

/// The tree, or the first error.
fn parsed(text: &str) -> Result<Block, String> {
    let lexed = lex(FileId::program(0), text);
    let (block, errors) = parse(&lexed.tokens, Bodies::Parse);
    match lexed.diagnostics.into_iter().chain(errors).find(|found| found.is_error()) {
        Some(error) => Err(error.message),
        None => Ok(block),
    }
}

pub(super) fn nyir(extension: &dyn Extension, linked: &mut Linked) -> Result<(), String> {
    let before = linked.nyir();
    let mut after = before.clone();
    extension.nyir(&mut after)?;
    if after == before {
        return Ok(());
    }
    linked
        .set_nyir(&after, &linked.spares())
        .map_err(|why| format!("what it left is not valid: {why}"))
}

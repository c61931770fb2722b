//! Reading a file that is known to be right, without so much as lexing its functions' bodies.

use std::borrow::Cow;
use std::rc::Rc;

use nytrix_base::{Diagnostic, FileId, Span};

use crate::ast::{Block, Body, Function, Stmt, StmtKind};
use crate::lexer::lex_parts;
use crate::{Bodies, Lexed, Tokens, parse};

/// The offsets of the opening and of the closing brace of each body, in order.
pub type Braces = Vec<(usize, usize)>;

/// What [`skim`] has left out of a list of tokens.
pub(crate) struct Unread {
    text: Cow<'static, str>,
    braces: Braces,
}

/// The bodies that can be left out. The file must have lexed and parsed with nothing to say, and
/// must have no `#line`.
pub fn braces_of_bodies(tokens: &Tokens) -> Braces {
    let mut braces = Vec::new();
    let (block, _) = parse(tokens, Bodies::Defer);
    let mut pending: Vec<&[Rc<Stmt>]> = vec![&block.statements];
    while let Some(statements) = pending.pop() {
        for statement in statements {
            let functions = match &statement.kind {
                StmtKind::Function(function) => std::slice::from_ref(function),
                StmtKind::Struct(syntax) => &syntax.members.functions[..],
                StmtKind::Impl(syntax) => &syntax.members.functions[..],
                StmtKind::Module(module) => {
                    pending.push(&module.statements);
                    continue;
                }
                _ => continue,
            };
            braces.extend(functions.iter().filter_map(|function| braces_of(function)));
        }
    }
    braces.sort_unstable();
    braces
}

fn braces_of(function: &Function) -> Option<(usize, usize)> {
    let Body::Deferred(tokens, _) = &function.body else { return None };
    let [open, .., close] = tokens.as_slice() else { return None };
    Some((open.span.range().start, close.span.range().start))
}

/// Some of the same, from the layout alone. That is only right for text as the formatter leaves it,
/// with no such lines inside a string, a comment or a template.
pub fn braces_by_layout(text: &str) -> Braces {
    let (mut braces, mut open, mut start) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        if line.starts_with("fn ") {
            open = line.ends_with(" {\n").then(|| start + line.len() - 2);
        } else if line == "}\n" {
            braces.extend(open.take().map(|open| (open, start)));
        }
        start += line.len();
    }
    braces
}

/// Gives the tree that `text` had when `braces` were found, with those bodies deferred.
pub fn skim(file: FileId, text: Cow<'static, str>, braces: Braces) -> (Block, Vec<Diagnostic>) {
    let starts = [0].into_iter().chain(braces.iter().map(|&(_, close)| close));
    let ends = braces.iter().map(|&(open, _)| open + 1).chain([text.len()]);
    let mut lexed =
        lex_parts(file, &text, starts.zip(ends).map(|(start, end)| start..end).collect());
    lexed.tokens.unread = Some(Rc::new(Unread { text, braces }));
    let (block, errors) = parse(&lexed.tokens, Bodies::Defer);
    (block, [lexed.diagnostics, errors].concat())
}

impl Unread {
    /// The tokens of the body at `span`, if it was left out.
    pub fn read(&self, span: Span) -> Option<Lexed> {
        self.braces.binary_search(&(span.range().start, span.range().end - 1)).ok()?;
        Some(lex_parts(span.file, &self.text, std::iter::once(span.range()).collect()))
    }
}

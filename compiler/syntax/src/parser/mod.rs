//! Tokens to a tree, on chumsky. Each grammar rule is a function, so that parser types stay small
//! and no grammar has to be built before a parse. The next tokens always decide which rule applies:
//! nothing is parsed twice, and an error is recorded where it is found. A block recovers from one
//! by skipping to its next line.

mod control;
mod cursor;
mod declaration;
mod expression;
mod meta;
mod module;
mod nesting;
mod primary;
mod statement;
mod types;

use std::rc::Rc;

use chumsky::extra::SimpleState;
use chumsky::input::InputRef;
use chumsky::prelude::*;
use nytrix_base::{Code, Diagnostic};

use self::nesting::Nesting;
use crate::ast::{Block, Stmt};
use crate::{Part, Token, Tokens};

/// Whether the braces of functions are parsed now or when they are needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Parse,
    Defer,
}

/// Parses `tokens` as statements.
pub fn parse(tokens: &Tokens, bodies: Bodies) -> (Block, Vec<Diagnostic>) {
    let (block, state) = run(tokens, bodies, Vec::new(), statement::file);
    (block, state.diagnostics)
}

/// Parses a deferred body, to the very block that it would have been in its place.
pub(crate) fn parse_braces(tokens: &Tokens) -> (Block, Vec<Diagnostic>) {
    let [open, .., close] = tokens.as_slice() else { return parse(tokens, Bodies::Parse) };
    let span = open.span.to(close.span);
    let skipped = tokens.unread.as_ref().and_then(|unread| unread.read(span));
    let (tokens, errors) =
        skipped.map_or((tokens.clone(), Vec::new()), |it| (it.tokens, it.diagnostics));
    let inside = |input: &mut Input| statement::block(input).map_or(Vec::new(), |it| it.statements);
    let (block, state) = run(&tokens, Bodies::Parse, Vec::new(), inside);
    (Block { span, ..block }, [errors, state.diagnostics].concat())
}

/// Parses `tokens` for the part that each of them has, and the end of the file after them.
pub fn outline(tokens: &Tokens) -> (Vec<Part>, Vec<Diagnostic>) {
    let parts = vec![Part::default(); tokens.range.len() + 1];
    let (_, state) = run(tokens, Bodies::Parse, parts, statement::file);
    (state.outline, state.diagnostics)
}

fn run(
    tokens: &Tokens,
    bodies: Bodies,
    outline: Vec<Part>,
    rule: fn(&mut Input) -> Vec<Rc<Stmt>>,
) -> (Block, State) {
    let mut state = SimpleState(State {
        source: tokens.clone(),
        bodies,
        diagnostics: Vec::new(),
        outline,
        failed_at: None,
        nesting: Nesting::default(),
        context: Context::default(),
        owes_angle: false,
    });
    let input = &tokens.all[tokens.range.start..];
    let file = custom(|input| Ok(rule(input))).lazy();
    let statements =
        Parser::<_, _, Extra>::parse_with_state(&file, input, &mut state).into_output();
    // The brackets around a place that is too deep are left open, and what follows it is noise.
    let diagnostics = &mut state.0.diagnostics;
    if let Some(too_deep) = diagnostics.iter().position(|it| it.code == Code::Limit) {
        diagnostics.truncate(too_deep + 1);
    }
    let span = input[0].span.to(input[tokens.range.len()].span);
    (Block { span, statements: statements.unwrap_or_default() }, state.0)
}

type Extra = extra::Full<EmptyErr, SimpleState<State>, ()>;
type Input<'t, 'p> = InputRef<'t, 'p, &'t [Token], Extra>;
/// The error itself is in [`State::diagnostics`].
type Parsed<T> = Result<T, EmptyErr>;

struct State {
    source: Tokens,
    bodies: Bodies,
    diagnostics: Vec<Diagnostic>,
    /// Empty unless it was asked for.
    outline: Vec<Part>,
    /// The position of an error that no block has recovered from yet.
    failed_at: Option<usize>,
    nesting: Nesting,
    context: Context,
    /// Whether the second half of a `>>` has yet to close a list of types.
    owes_angle: bool,
}

/// What surrounds the rule that is being parsed.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Before the body of `if`, a loop or an arm, where `{` opens that body.
    in_header: bool,
    /// Inside `(`, `[` or a literal's `{`, where a line break ends nothing.
    in_brackets: bool,
}

impl Context {
    const BLOCK: Context = Context { in_header: false, in_brackets: false };
    const HEADER: Context = Context { in_header: true, in_brackets: false };
    const BRACKETS: Context = Context { in_header: false, in_brackets: true };
}

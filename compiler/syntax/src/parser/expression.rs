//! Operators: the binary ones by Pratt parsing, and the prefix and postfix ones around them.

use std::rc::Rc;

use chumsky::pratt::{infix, left};
use chumsky::prelude::*;
use nytrix_base::{Code, Diagnostic, Span};

use super::cursor::{Cursor, name_of};
use super::nesting::{BRACKET, STEPS};
use super::primary::{number, primary};
use super::{Context, Extra, Input, Parsed};
use crate::ast::{Argument, BinaryOp, Expr, ExprKind, Member, Operation, Step, StepKind, UnaryOp};
use crate::{Kind, Role, Token};

pub(super) fn expression(input: &mut Input) -> Parsed<Expr> {
    let start = input.here().span;
    let mut choices = Vec::new();
    let mut last = binary(input)?;
    while input.at(Kind::Question) && input.here().ternary {
        input.mark(Role::Infix);
        input.take();
        choices.push((last, input.nested(BRACKET, expression)?));
        input.mark(Role::Infix);
        input.expect(Kind::Colon, "`:`")?;
        last = binary(input)?;
    }
    refuse_word_operator(input)?;
    if choices.is_empty() {
        return Ok(last);
    }
    Ok(Expr { span: input.since(start), kind: ExprKind::Ternary(choices, Rc::new(last)) })
}

/// `a and b`, `a or b` and `a in b`, which would otherwise be read as further statements.
#[inline(never)]
fn refuse_word_operator(input: &mut Input) -> Parsed<()> {
    let (word, next) = (input.here(), input.ahead(1));
    let starts_operand = matches!(
        next.kind,
        Kind::Name | Kind::Number | Kind::Str | Kind::Bang | Kind::True | Kind::False
    );
    let hint = match word.text.as_str() {
        _ if word.starts_line || !matches!(word.kind, Kind::Name | Kind::In) => return Ok(()),
        "and" if starts_operand && !next.starts_line => "write `&&`",
        "or" if starts_operand && !next.starts_line => "write `||`",
        "in" => "write `xs.contains(x)`",
        _ => return Ok(()),
    };
    let message = format!("`{}` is not an operator", word.text);
    input.fail(Diagnostic::error(Code::ForeignSyntax, word.span, message).hint(hint))
}

/// The operator that a token is, and its level. `^` binds tighter than `-x`, and is not here.
pub(super) fn binary_operator(kind: Kind) -> Option<(BinaryOp, u16)> {
    Some(match kind {
        Kind::Or => (BinaryOp::Or, 1),
        Kind::Pipe => (BinaryOp::Pipe, 1),
        Kind::And => (BinaryOp::And, 2),
        Kind::Coalesce => (BinaryOp::Coalesce, 2),
        Kind::Equal => (BinaryOp::Equal, 3),
        Kind::NotEqual => (BinaryOp::NotEqual, 3),
        Kind::Less => (BinaryOp::Less, 4),
        Kind::LessEqual => (BinaryOp::LessEqual, 4),
        Kind::Greater => (BinaryOp::Greater, 4),
        Kind::GreaterEqual => (BinaryOp::GreaterEqual, 4),
        Kind::DotDot => (BinaryOp::Range, 4),
        Kind::Plus => (BinaryOp::Add, 5),
        Kind::Minus => (BinaryOp::Subtract, 5),
        Kind::Star => (BinaryOp::Multiply, 6),
        Kind::Slash => (BinaryOp::Divide, 6),
        Kind::Percent => (BinaryOp::Modulo, 6),
        Kind::Ampersand => (BinaryOp::BitAnd, 7),
        Kind::Bar => (BinaryOp::BitOr, 7),
        Kind::Xor => (BinaryOp::BitXor, 7),
        Kind::ShiftLeft => (BinaryOp::ShiftLeft, 7),
        Kind::ShiftRight => (BinaryOp::ShiftRight, 7),
        _ => return None,
    })
}

/// The next token as an operator of `level`, unless it starts a new statement.
fn operator(input: &mut Input, level: u16) -> Parsed<(BinaryOp, Span)> {
    let token = input.here();
    let found = binary_operator(token.kind).filter(|(_, own)| *own == level);
    let (op, _) = found.ok_or_else(EmptyErr::default)?;
    let is_prefix = token.starts_line
        && matches!(token.kind, Kind::Minus | Kind::Star | Kind::Ampersand)
        && !input.ahead(1).spaced
        && !input.state().context.in_brackets;
    // Pratt parsing goes on after an operand has failed, and must not find a way forward.
    if is_prefix || input.state().failed_at.is_some() {
        return Err(EmptyErr::default());
    }
    let next = input.ahead(1);
    if token.kind == Kind::Star && next.kind == Kind::Star && !next.spaced {
        let error = Diagnostic::error(
            Code::ForeignSyntax,
            token.span.to(next.span),
            "there is no `**` operator",
        );
        return input.fail(error.hint("a power is `^`").replace_with("^"));
    }
    input.link(level.into())?;
    input.mark(Role::Infix);
    Ok((op, input.take().span))
}

fn binary<'t>(input: &mut Input<'t, '_>) -> Parsed<Expr> {
    let levels = [1, 2, 3, 4, 5, 6, 7].map(|level| {
        let operator = custom::<_, &'t [Token], _, Extra>(move |input| operator(input, level));
        infix(left(level), operator, |left, (op, span), right, _| {
            apply(left, Operation { op, span, right })
        })
    });
    let [a, b, c, d, e, f, g] = levels;
    let parsed = input.chain(|input| input.parse(custom(operand).pratt((a, b, c, d, e, f, g))))?;
    if input.state().failed_at.is_some() {
        return Err(EmptyErr::default());
    }
    warn_of_mixed_operators(input, &parsed);
    Ok(parsed)
}

fn apply(mut left: Expr, operation: Operation) -> Expr {
    let span = left.span.to(operation.right.span);
    if let ExprKind::Binary(_, operations) = &mut left.kind {
        operations.push(operation);
        return Expr { span, ..left };
    }
    Expr { span, kind: ExprKind::Binary(Rc::new(left), vec![operation]) }
}

/// The bit operators bind tighter than arithmetic, which is the reverse of C.
#[inline(never)]
fn warn_of_mixed_operators(input: &mut Input, expr: &Expr) {
    let ExprKind::Binary(_, operations) = &expr.kind else { return };
    let mut before: Option<&Operation> = None;
    for operation in operations {
        let inner = match &operation.right.kind {
            ExprKind::Binary(_, inner) => inner.last(),
            _ => None,
        };
        let bitwise = [before, inner].into_iter().flatten().find(|other| other.op.is_bitwise());
        if let Some(bitwise) = bitwise.filter(|_| operation.op <= BinaryOp::Modulo) {
            let (tighter, looser) = (bitwise.op.symbol(), operation.op.symbol());
            let message = format!("`{tighter}` is applied before `{looser}` here");
            let warning = Diagnostic::warning(Code::MixedOperators, bitwise.span, message);
            input.report(warning.hint("add parentheses to show which you mean"));
        }
        if operation.op != BinaryOp::Power {
            warn_of_mixed_operators(input, &operation.right);
        }
        before = Some(operation);
    }
}

fn operand(input: &mut Input) -> Parsed<Expr> {
    let position = input.position();
    let is_stage = position > 0 && input.full_slice()[position - 1].kind == Kind::Pipe;
    if is_stage && (input.at(Kind::Dot) || input.at(Kind::OpenBracket)) {
        let piped = Expr { span: input.here().span, kind: ExprKind::Piped };
        return input.chain(|input| steps(input, piped));
    }
    power(input)
}

fn power(input: &mut Input) -> Parsed<Expr> {
    let base = unary(input)?;
    if !input.at(Kind::Caret) {
        return Ok(base);
    }
    input.mark(Role::Infix);
    let span = input.take().span;
    let operation = Operation { op: BinaryOp::Power, span, right: input.nested(BRACKET, power)? };
    Ok(Expr {
        span: input.since(base.span),
        kind: ExprKind::Binary(Rc::new(base), vec![operation]),
    })
}

fn unary(input: &mut Input) -> Parsed<Expr> {
    let (token, next) = (input.here(), input.ahead(1));
    let takes_task = next.kind.starts_expression()
        && !next.starts_line
        && !matches!(next.kind, Kind::OpenParen | Kind::Star);
    let (op, operand): (_, fn(&mut Input) -> Parsed<Expr>) = match token.kind {
        Kind::Minus if next.kind == Kind::Number && is_whole_operand(input.ahead(2)) => {
            (UnaryOp::Negate, |input| number(input, true))
        }
        Kind::Minus => (UnaryOp::Negate, power),
        Kind::Bang => (UnaryOp::Not, power),
        Kind::Tilde => (UnaryOp::Complement, power),
        Kind::Ampersand => (UnaryOp::Borrow, unary),
        Kind::Star => (UnaryOp::Deref, unary),
        _ if takes_task && token.is_word("async") => (UnaryOp::Async, unary),
        _ if takes_task && token.is_word("await") => (UnaryOp::Await, unary),
        _ => return input.chain(|input| primary(input).and_then(|base| steps(input, base))),
    };
    input.take();
    let operand = input.nested(BRACKET, operand)?;
    Ok(Expr { span: input.since(token.span), kind: ExprKind::Unary(op, Rc::new(operand)) })
}

/// Whether a number before `next` is all that a `-` applies to.
fn is_whole_operand(next: &Token) -> bool {
    !matches!(next.kind, Kind::Caret | Kind::Dot | Kind::QuestionDot)
}

fn steps(input: &mut Input, base: Expr) -> Parsed<Expr> {
    let mut steps = Vec::new();
    loop {
        let token = input.here();
        let continues = !token.starts_line;
        let kind = match token.kind {
            Kind::OpenParen if continues => StepKind::Call(arguments(input)?),
            Kind::OpenBracket if continues && token.extent != 1 => input.nested(BRACKET, index)?,
            Kind::Dot | Kind::QuestionDot => StepKind::Member(member(input)?),
            Kind::Question if !token.ternary => propagate(input),
            _ => return Ok(with_steps(input, base, steps)),
        };
        add_step(input, &mut steps, base.span, kind)?;
    }
}

#[inline(never)]
fn propagate(input: &mut Input) -> StepKind {
    input.mark(Role::Postfix);
    input.take();
    StepKind::Propagate
}

#[inline(never)]
fn add_step(input: &mut Input, steps: &mut Vec<Step>, start: Span, kind: StepKind) -> Parsed<()> {
    input.link(STEPS)?;
    steps.push(Step { span: input.since(start), kind });
    Ok(())
}

#[inline(never)]
fn with_steps(input: &mut Input, base: Expr, steps: Vec<Step>) -> Expr {
    if steps.is_empty() {
        return base;
    }
    Expr { span: input.since(base.span), kind: ExprKind::Postfix(Rc::new(base), steps) }
}

#[inline(never)]
fn member(input: &mut Input) -> Parsed<Member> {
    let optional = input.take().kind == Kind::QuestionDot;
    let name = input.name()?;
    let arguments = input.at_on_line(Kind::OpenParen).then(|| arguments(input)).transpose()?;
    Ok(Member { name, arguments, optional })
}

pub(super) fn arguments(input: &mut Input) -> Parsed<Vec<Argument>> {
    input.parenthesized(|input| {
        let is_named =
            input.at(Kind::Name) && matches!(input.ahead(1).kind, Kind::Assign | Kind::Colon);
        let name = is_named.then(|| name_of(input.here()));
        input.advance(if is_named { 2 } else { 0 });
        Ok(Argument { name, value: input.nested(BRACKET, expression)? })
    })
}

#[inline(never)]
fn index(input: &mut Input) -> Parsed<StepKind> {
    let open = input.take();
    input.within(Context::BRACKETS, |input| {
        let bound = |input: &mut Input| {
            (!input.at(Kind::Colon) && !input.at(Kind::CloseBracket))
                .then(|| expression(input))
                .transpose()
        };
        let kind = match (bound(input)?, input.eat(Kind::Colon)) {
            (Some(index), false) => StepKind::Index(index),
            (start, _) => {
                let stop = bound(input)?;
                StepKind::Slice(Box::new([start, stop, input.after(Kind::Colon, bound)?.flatten()]))
            }
        };
        if open.extent != 0 && !input.at(Kind::CloseBracket) {
            return input.expected("`]`");
        }
        input.close(open)?;
        Ok(kind)
    })
}

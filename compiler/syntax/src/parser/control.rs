//! Branches, loops and jumps.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic};

use super::cursor::Cursor;
use super::expression::expression;
use super::nesting::BLOCK;
use super::statement::{binding, block, body, statement};
use super::{Context, Input, Parsed, meta, types};
use crate::ast::{
    Arm, Binding, Block, Branch, Each, Expr, ExprKind, If, Loop, Match, Scoped, StmtKind, Try,
};
use crate::{Kind, Token};

/// An `if` or a `match` at the start of a statement, which no operator continues.
pub(super) fn choice(input: &mut Input) -> Parsed<StmtKind> {
    let start = input.here();
    let kind = match start.kind {
        Kind::If => ExprKind::If(Rc::new(conditional(input)?)),
        _ => ExprKind::Match(Rc::new(match_arms(input)?)),
    };
    Ok(StmtKind::Expr(Expr { span: input.since(start.span), kind }))
}

pub(super) fn header_expression(input: &mut Input) -> Parsed<Expr> {
    let test = input.within(Context::HEADER, |input| input.nested(BLOCK, expression))?;
    if input.at(Kind::Assign) {
        let error = Diagnostic::error(
            Code::InvalidAssignment,
            input.here().span,
            "an assignment is not a value",
        );
        return input.fail(error.hint("to compare, write `==`").replace_with("=="));
    }
    Ok(test)
}

fn starts_binding(token: &Token) -> bool {
    matches!(token.kind, Kind::Def | Kind::Mut)
}

fn header_binding(input: &mut Input) -> Parsed<Option<Binding>> {
    let nested = |input: &mut Input| input.nested(BLOCK, binding);
    starts_binding(input.here()).then(|| input.within(Context::HEADER, nested)).transpose()
}

pub(super) fn conditional(input: &mut Input) -> Parsed<If> {
    let mut branches = Vec::new();
    loop {
        input.take();
        let parenthesized = starts_binding(input.ahead(1)) && input.eat(Kind::OpenParen);
        let binding = header_binding(input)?;
        let test = header_expression(input)?;
        if parenthesized {
            input.expect(Kind::CloseParen, "`)`")?;
        }
        branches.push(Branch { binding, test, body: body(input)? });
        let has_else = input.eat(Kind::Else);
        if !(input.at(Kind::Elif) || (has_else && input.at(Kind::If))) {
            return Ok(If { branches, otherwise: has_else.then(|| body(input)).transpose()? });
        }
    }
}

pub(super) fn match_arms(input: &mut Input) -> Parsed<Match> {
    input.take();
    let subject = header_expression(input)?;
    arms(input, subject)
}

pub(super) fn arms(input: &mut Input, subject: Expr) -> Parsed<Match> {
    let mut parsed = Match { subject, arms: Vec::new(), otherwise: None };
    input.members(|input| {
        if parsed.otherwise.is_none() && input.eat(Kind::Else) {
            parsed.otherwise = Some(arm_body(input)?);
            return Ok(());
        }
        let mut patterns = Vec::new();
        while patterns.is_empty()
            || !matches!(input.here().kind, Kind::If | Kind::Arrow | Kind::OpenBrace)
        {
            patterns.push(header_expression(input)?);
            if !input.eat(Kind::Comma)
                && !input.here().kind.starts_expression()
                && !input.at(Kind::Arrow)
            {
                return input.expected("`->`");
            }
        }
        let guard = input.after(Kind::If, header_expression)?;
        parsed.arms.push(Arm { patterns, guard, body: arm_body(input)? });
        Ok(())
    })?;
    Ok(parsed)
}

fn arm_body(input: &mut Input) -> Parsed<Block> {
    if !input.eat(Kind::Arrow) || input.at(Kind::OpenBrace) {
        return block(input);
    }
    let value = (!matches!(input.here().kind, Kind::Return | Kind::Break | Kind::Continue))
        .then(|| expression(input))
        .transpose()?;
    match value {
        Some(value) if !input.at(Kind::Assign) && !input.at(Kind::CompoundAssign) => {
            Ok(Block::of(value))
        }
        _ => {
            let message = "an arm that is a statement needs braces";
            let error = Diagnostic::error(Code::UnexpectedToken, input.here().span, message);
            input.fail(error.hint("write `pattern -> { ... }`"))
        }
    }
}

pub(super) fn is_loop_hint(token: &Token) -> bool {
    matches!(token.text.as_str(), "unroll" | "nounroll" | "vectorize" | "simd")
}

pub(super) fn any_loop(input: &mut Input) -> Parsed<StmtKind> {
    while input.at(Kind::At) && is_loop_hint(input.ahead(1)) {
        input.advance(2);
    }
    if !input.at(Kind::While) && !input.at(Kind::For) {
        return input.expected("`for` or `while`");
    }
    let keyword = input.take();
    let is_for = keyword.kind == Kind::For;
    let inside = input.ahead(1);
    let parenthesized =
        (starts_binding(inside) || (is_for && inside.is_name())) && input.eat(Kind::OpenParen);
    if is_for && !starts_binding(input.here()) {
        return each(input, keyword, parenthesized);
    }
    let binding = header_binding(input)?;
    let test = header_expression(input)?;
    let has_step = match (parenthesized, is_for) {
        (true, _) => !input.at(Kind::CloseParen),
        (false, true) => !input.at(Kind::OpenBrace),
        (false, false) => input.at_on_line(Kind::Step),
    };
    let step = has_step.then(|| input.within(Context::HEADER, statement)).transpose()?;
    if parenthesized {
        input.expect(Kind::CloseParen, "`)`")?;
    }
    Ok(StmtKind::Loop(Box::new(Loop { binding, test, step, body: body(input)? })))
}

fn each(input: &mut Input, keyword: &Token, parenthesized: bool) -> Parsed<StmtKind> {
    if !input.here().is_name() || !matches!(input.ahead(1).kind, Kind::In | Kind::Comma) {
        let hint = match input.at(Kind::OpenBracket) {
            true => "to unpack each item, write `for item in xs { def [a, b] = item ... }`",
            false => "write `for x in xs`, or `for(mut i = 0 i < n ++i)`",
        };
        let error = Diagnostic::error(
            Code::UnexpectedToken,
            keyword.span,
            "this `for` needs `in` or a binding",
        );
        return input.fail(error.hint(hint));
    }
    let item = input.name()?;
    let index = input.after(Kind::Comma, Cursor::name)?;
    input.expect(Kind::In, "`in` in this `for`")?;
    let source = header_expression(input)?;
    if parenthesized {
        input.expect(Kind::CloseParen, "`)`")?;
    }
    if matches!(source.kind, ExprKind::Comptime(_)) && input.ahead(1).is_word("emit") {
        return meta::emit_each(input, item, source);
    }
    Ok(StmtKind::Each(Box::new(Each { item, index, source, body: body(input)? })))
}

pub(super) fn try_catch(input: &mut Input) -> Parsed<StmtKind> {
    let keyword = input.take();
    let body = block(input)?;
    if !input.eat(Kind::Catch) {
        let error =
            Diagnostic::error(Code::UnexpectedToken, keyword.span, "this `try` has no `catch`");
        return input.fail(error.hint("to clean up whatever happens, use `defer`"));
    }
    let parenthesized = input.eat(Kind::OpenParen);
    let caught = input.here().is_name().then(|| input.name()).transpose()?;
    if parenthesized {
        input.expect(Kind::CloseParen, "`)`")?;
    }
    Ok(StmtKind::Try(Box::new(Try { body, caught, handler: block(input)? })))
}

pub(super) fn jump(input: &mut Input) -> Parsed<StmtKind> {
    let keyword = input.take();
    let has_value = !input.here().starts_line && input.here().kind.starts_expression();
    Ok(match keyword.kind {
        Kind::Defer => StmtKind::Defer(block(input)?),
        Kind::Return => StmtKind::Return(has_value.then(|| expression(input)).transpose()?),
        Kind::Goto => StmtKind::Goto(input.name()?),
        Kind::Break => StmtKind::Break,
        _ => StmtKind::Continue,
    })
}

pub(super) fn label(input: &mut Input) -> Parsed<StmtKind> {
    let name = input.name()?;
    input.take();
    Ok(StmtKind::Label(name))
}

pub(super) fn with(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    let (ty, name) = (types::ty(input)?, input.name()?);
    input.expect(Kind::Assign, "`=`")?;
    let value = header_expression(input)?;
    Ok(StmtKind::With(Box::new(Scoped { ty, name, value, body: block(input)? })))
}

pub(super) fn layout_guard(input: &mut Input) -> Parsed<StmtKind> {
    input.advance(2);
    let ty = types::ty(input)?;
    input.eat(Kind::Colon);
    let name = input.name()?;
    input.expect(Kind::Assign, "`=`")?;
    let value = expression(input)?;
    input.expect(Kind::Else, "`else`")?;
    Ok(StmtKind::LayoutGuard(Box::new(Scoped { ty, name, value, body: body(input)? })))
}

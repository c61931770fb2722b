//! Types, and the look-ahead that tells a type from a name.

use super::cursor::{Cursor, path};
use super::nesting::BLOCK;
use super::{Input, Parsed};
use crate::ast::{Target, Type, is_builtin_type};
use crate::{Kind, Token};

pub(super) fn ty(input: &mut Input) -> Parsed<Type> {
    let start = input.here().span;
    let mut nullable = false;
    while input.eat(Kind::Question) || input.eat(Kind::Coalesce) {
        nullable = true;
    }
    let pointers = stars(input);
    if !input.here().is_name() {
        return input.expected("a type");
    }
    let name = path(input)?;
    let arguments =
        input.after(Kind::Less, |input| input.nested(BLOCK, arguments))?.unwrap_or_default();
    Ok(Type { span: input.since(start), nullable, pointers, name, arguments })
}

pub(super) fn stars(input: &mut Input) -> u32 {
    let count = input.rest().iter().take(64).take_while(|token| token.kind == Kind::Star).count();
    input.advance(count);
    count as u32
}

fn arguments(input: &mut Input) -> Parsed<Vec<Type>> {
    let mut arguments = Vec::new();
    while !input.at(Kind::Greater) && !input.at(Kind::ShiftRight) {
        arguments.push(ty(input)?);
        if std::mem::take(&mut input.state().owes_angle) {
            return Ok(arguments);
        }
        if !input.eat(Kind::Comma) {
            break;
        }
    }
    if input.eat(Kind::ShiftRight) {
        input.state().owes_angle = true;
    } else {
        input.expect(Kind::Greater, "`,` or `>`")?;
    }
    Ok(arguments)
}

/// How many tokens the type has that `tokens` starts with, if they can start one.
pub(super) fn type_length(tokens: &[Token]) -> Option<usize> {
    let is_prefix =
        |token: &&Token| matches!(token.kind, Kind::Question | Kind::Coalesce | Kind::Star);
    let mut at = tokens.iter().take_while(is_prefix).count();
    tokens[at].is_name().then_some(())?;
    at += 1;
    while tokens[at].kind == Kind::Dot && tokens[at + 1].is_name() {
        at += 2;
    }
    let mut open = 0;
    while open > 0 || tokens[at].kind == Kind::Less {
        match tokens[at].kind {
            Kind::Less => open += 1,
            Kind::Greater => open -= 1,
            Kind::ShiftRight if open >= 2 => open -= 2,
            Kind::Comma | Kind::Dot | Kind::Question | Kind::Star => {}
            _ if tokens[at].is_name() => {}
            _ => return None,
        }
        at += 1;
    }
    Some(at)
}

/// `Type name`, `Type: name` or `name`, in a binding.
pub(super) fn target(input: &mut Input) -> Parsed<Target> {
    let rest = input.rest();
    let has_type = type_length(rest).is_some_and(|length| match &rest[length..] {
        [colon, ..] if colon.kind == Kind::Colon => true,
        [name, next, ..] if name.is_name() || (name.kind.is_keyword() && !name.starts_line) => {
            let ends = matches!(next.kind, Kind::Assign | Kind::Comma | Kind::CloseBrace);
            let ends = ends || (next.starts_line && name.is_name());
            ends && (!name.starts_line
                || (is_builtin_type(&rest[0].text) && next.kind == Kind::Assign))
        }
        _ => false,
    });
    if has_type { typed_name(input) } else { Ok(Target { ty: None, name: input.name()? }) }
}

pub(super) fn typed_name(input: &mut Input) -> Parsed<Target> {
    let ty = ty(input)?;
    input.eat(Kind::Colon);
    Ok(Target { ty: Some(ty), name: input.name()? })
}

//! The expressions that hold no operator at their top.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic};

use super::cursor::{Cursor, name_of, path};
use super::expression::{arguments, expression};
use super::nesting::weight_of;
use super::{Context, Input, Parsed, control, declaration, statement, types};
use crate::ast::{Block, Expr, ExprKind, FormatPart, UnaryOp};
use crate::lexer::literal;
use crate::{Kind, Role};

#[inline(never)]
pub(super) fn primary(input: &mut Input) -> Parsed<Expr> {
    let token = input.here();
    let single = |input: &mut Input, kind| {
        input.take();
        kind
    };
    let kind = match token.kind {
        Kind::Number => return number(input, false),
        Kind::Name => name(input)?,
        Kind::Nil => single(input, ExprKind::Nil),
        Kind::True | Kind::False => single(input, ExprKind::Bool(token.kind == Kind::True)),
        Kind::Str => {
            let bytes = input.bytes(token, literal::string(&token.text))?;
            single(input, ExprKind::Str(bytes.into()))
        }
        _ => input.nested(weight_of(token.kind), compound)?,
    };
    Ok(Expr { span: input.since(token.span), kind })
}

fn compound(input: &mut Input) -> Parsed<ExprKind> {
    let token = input.here();
    if token.kind.opens() {
        input.mark(Role::Operand);
    }
    Ok(match token.kind {
        Kind::FormatOpen => ExprKind::Format(input.within(Context::BRACKETS, format_string)?),
        Kind::OpenParen => group_or_tuple(input)?,
        Kind::OpenBracket => ExprKind::List(input.list(expression)?),
        Kind::OpenBrace => dict_or_set(input)?,
        Kind::Fn | Kind::Lambda => ExprKind::Lambda(declaration::lambda(input)?),
        Kind::If => {
            let conditional = control::conditional(input)?;
            if conditional.otherwise.is_none() {
                let message = "an `if` that gives a value needs an `else`";
                return input.fail(Diagnostic::error(Code::UnexpectedToken, token.span, message));
            }
            ExprKind::If(Rc::new(conditional))
        }
        Kind::Match => ExprKind::Match(Rc::new(control::match_arms(input)?)),
        Kind::Comptime => comptime(input)?,
        Kind::Sizeof => ExprKind::Sizeof(Rc::new(keyword_call(input, types::ty)?)),
        Kind::Embed => ExprKind::Embed(keyword_call(input, Cursor::text)?),
        Kind::Asm => {
            input.take();
            ExprKind::Asm(arguments(input)?)
        }
        Kind::Step => {
            let message =
                format!("`{0}` is a statement, and stands before its name: `{0}x`", token.text);
            return input.fail(Diagnostic::error(Code::ForeignSyntax, token.span, message));
        }
        _ => return input.expected("an expression"),
    })
}

#[inline(never)]
pub(super) fn number(input: &mut Input, negated: bool) -> Parsed<Expr> {
    let token = input.here();
    // Only a template can put a sign in the token.
    let digits = token.text.trim_start_matches('-');
    let has_sign = digits.len() < token.text.len();
    let mut expr = match literal::number(digits, if token.substituted { has_sign } else { negated })
    {
        Ok(kind) => Expr { span: input.take().span, kind },
        Err(reason) => {
            return input.fail(Diagnostic::error(Code::MalformedLiteral, token.span, reason));
        }
    };
    if has_sign {
        expr = Expr { span: token.span, kind: ExprKind::Unary(UnaryOp::Negate, Rc::new(expr)) };
    }
    Ok(expr)
}

#[inline(never)]
fn name(input: &mut Input) -> Parsed<ExprKind> {
    let name = name_of(input.take());
    let is_struct_literal = name.text.starts_with(|c: char| c.is_ascii_uppercase())
        && input.at_on_line(Kind::OpenBrace)
        && input.ahead(1).kind == Kind::Name
        && input.ahead(2).kind == Kind::Colon
        && !input.state().context.in_header;
    if is_struct_literal {
        let field = &input.ahead(1).text;
        let error =
            Diagnostic::error(Code::ForeignSyntax, name.span, "a struct is built by calling it");
        return input.fail(error.hint(format!("write `{name}({field}: ...)`")));
    }
    Ok(ExprKind::Name(name))
}

fn keyword_call<'t, 'p, T>(
    input: &mut Input<'t, 'p>,
    inside: impl FnOnce(&mut Input<'t, 'p>) -> Parsed<T>,
) -> Parsed<T> {
    input.take();
    input.expect(Kind::OpenParen, "`(`")?;
    let parsed = inside(input)?;
    input.expect(Kind::CloseParen, "`)`")?;
    Ok(parsed)
}

#[inline(never)]
fn group_or_tuple(input: &mut Input) -> Parsed<ExprKind> {
    let mut has_comma = false;
    let mut items = input.list(|input| {
        let item = expression(input)?;
        has_comma |= input.at(Kind::Comma);
        Ok(item)
    })?;
    match items.pop_if(|_| !has_comma) {
        Some(only) => Ok(ExprKind::Group(Rc::new(only))),
        None => Ok(ExprKind::Tuple(items)),
    }
}

#[inline(never)]
fn dict_or_set(input: &mut Input) -> Parsed<ExprKind> {
    let mut entries = Vec::new();
    let mut members = Vec::new();
    input.list(|input| {
        let key = expression(input)?;
        if members.is_empty() && (input.at(Kind::Colon) || !entries.is_empty()) {
            input.expect(Kind::Colon, "`:`")?;
            entries.push((key, expression(input)?));
        } else {
            members.push(key);
        }
        Ok(())
    })?;
    Ok(if members.is_empty() { ExprKind::Dict(entries) } else { ExprKind::Set(members) })
}

#[inline(never)]
fn format_string(input: &mut Input) -> Parsed<Vec<FormatPart>> {
    input.take();
    let mut parts = Vec::new();
    while !input.eat(Kind::FormatClose) {
        let token = input.here();
        if input.eat(Kind::FormatText) {
            parts
                .push(FormatPart::Text(input.bytes(token, literal::unescape(&token.text))?.into()));
            continue;
        }
        input.expect(Kind::FieldOpen, "the end of the string")?;
        parts.push(FormatPart::Text(token.text.as_bytes().into()));
        let value = expression(input)?;
        let spec = input.at(Kind::FieldSpec).then(|| input.take().text.clone());
        input.expect(Kind::FieldClose, "`}`")?;
        parts.push(FormatPart::Field(value, spec));
    }
    parts.retain(|part| !matches!(part, FormatPart::Text(text) if text.is_empty()));
    Ok(parts)
}

#[inline(never)]
fn comptime(input: &mut Input) -> Parsed<ExprKind> {
    input.take();
    let (table, call) = (input.ahead(1), input.rest());
    let call_at = types::type_length(&call[1.min(call.len() - 1)..]).map_or(0, |length| length + 1);
    let after_call = input.ahead(call_at + call[call_at].extent as usize + 1);
    let has_arms = after_call.kind == Kind::OpenBrace && !input.state().context.in_header;
    if input.at(Kind::Match)
        && table.is_name()
        && call[call_at].kind == Kind::OpenParen
        && !has_arms
    {
        input.take();
        return Ok(ExprKind::TableLookup(path(input)?, arguments(input)?));
    }
    let block = match input.at(Kind::OpenBrace) {
        true => statement::block(input)?,
        false => Block::of(expression(input)?),
    };
    Ok(ExprKind::Comptime(Rc::new(block)))
}

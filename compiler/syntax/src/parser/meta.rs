//! Directives and the compile-time declarations.

use std::rc::Rc;

use nytrix_base::{SmolStr, Span, Target};

use super::control::{arms, header_expression};
use super::cursor::{Cursor, path};
use super::expression::expression;
use super::statement::{block, body};
use super::{Input, Parsed};
use crate::ast::{
    Block, Branch, Expr, ExprKind, Function, If, Include, Name, Parameter, Reflect, Rule, StmtKind,
    Template,
};
use crate::{Kind, Token};

pub(super) fn directive(input: &mut Input) -> Parsed<StmtKind> {
    let start = input.take().span;
    if input.eat_word("main") {
        return body(input).map(StmtKind::Main);
    }
    if input.eat_word("define") {
        let name = input.name()?;
        let has_value = input.at_on_line(Kind::Number) || input.at_on_line(Kind::Name);
        let value = if has_value { input.take().text.clone() } else { SmolStr::default() };
        return Ok(StmtKind::Define(name, value));
    }
    if input.eat_word("link") {
        return input.text().map(StmtKind::Link);
    }
    if input.eat_word("include") {
        return include(input).map(|include| StmtKind::Include(Box::new(include)));
    }
    if input.at(Kind::If) || Target::Wasm32.guard(&input.here().text).is_some() {
        return guard(input, start);
    }
    input.expected("a directive after `#` (a comment starts with `;;`)")
}

fn include(input: &mut Input) -> Parsed<Include> {
    if !input.at(Kind::Str) {
        return input.expected("a header");
    }
    let bracketed = input.here().text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let header = match bracketed {
        Some(name) => {
            input.take();
            name.into()
        }
        None => input.text()?,
    };
    let selector = input.after(Kind::As, |input| match input.at(Kind::Str) {
        true => input.text(),
        false => Ok(input.name()?.text),
    })?;
    let links = input.ahead(1).kind == Kind::Str && input.eat_word("link");
    let library = links.then(|| input.text()).transpose()?;
    let (is_system, selector) = (bracketed.is_some(), selector.unwrap_or_default());
    Ok(Include { header, is_system, selector, library })
}

/// A platform guard is an `if` whose tests are `comptime`.
fn guard(input: &mut Input, start: Span) -> Parsed<StmtKind> {
    let eat_directive = |input: &mut Input, word: &str| {
        let found = input.at(Kind::Hash) && input.ahead(1).text == word;
        input.advance(if found { 2 } else { 0 });
        found
    };
    let mut branches = Vec::new();
    while branches.is_empty() || eat_directive(input, "elif") {
        let test = if !branches.is_empty() || input.eat(Kind::If) {
            header_expression(input)?
        } else {
            name_expression(input.name()?)
        };
        let test = Expr { span: test.span, kind: ExprKind::Comptime(Rc::new(Block::of(test))) };
        branches.push(Branch { binding: None, test, body: body(input)? });
    }
    let has_else = eat_directive(input, "else") || input.eat(Kind::Else);
    let otherwise = has_else.then(|| body(input)).transpose()?;
    eat_directive(input, "endif");
    let kind = ExprKind::If(Rc::new(If { branches, otherwise }));
    Ok(StmtKind::Expr(Expr { span: input.since(start), kind }))
}

fn name_expression(name: Name) -> Expr {
    Expr { span: name.span, kind: ExprKind::Name(name) }
}

/// Whether the `comptime` that `tokens` starts with is not an expression.
pub(super) fn opens_declaration(tokens: &[Token]) -> bool {
    let [_, word, next, ..] = tokens else { return false };
    match word.text.as_str() {
        "table" | "template" | "emit" | "diagnostic" => next.is_name(),
        "fields" | "exports" => {
            tokens.get(3 + next.extent as usize).is_some_and(|after| after.kind == Kind::As)
        }
        _ => false,
    }
}

pub(super) fn declaration(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    match input.take().text.as_str() {
        "table" => table(input),
        "template" => template(input),
        "emit" => expression(input).map(StmtKind::Emit),
        "diagnostic" => rule(input),
        over => reflect(input, over == "fields"),
    }
}

fn table(input: &mut Input) -> Parsed<StmtKind> {
    let name = path(input)?;
    let span = name.span;
    let [raw, default] = ["raw", "default"].map(|text| Name { text: text.into(), span });
    let mut choice = arms(input, name_expression(raw.clone()))?;
    choice.otherwise.get_or_insert(Block::of(name_expression(default.clone())));
    let zero = Expr { span, kind: ExprKind::Int(0.into(), None) };
    let parameters = vec![
        Parameter { ty: None, name: raw, default: None, variadic: false },
        Parameter { ty: None, name: default, default: Some(zero), variadic: false },
    ];
    let body = Block::of(Expr { span, kind: ExprKind::Match(Rc::new(choice)) });
    Ok(StmtKind::Table(Rc::new(Function::plain(name, parameters, body))))
}

fn template(input: &mut Input) -> Parsed<StmtKind> {
    let name = path(input)?;
    let parameters = input.parenthesized(Cursor::name)?;
    let start = input.position();
    block(input)?;
    let mut body = input.tokens_since(start);
    body.range = body.range.start + 1..body.range.end - 1;
    Ok(StmtKind::Template(Rc::new(Template { name, parameters, body })))
}

pub(super) fn emit_each(input: &mut Input, item: Name, source: Expr) -> Parsed<StmtKind> {
    let mut emits = Vec::new();
    input.members(|input| {
        input.expect_word("emit")?;
        expression(input).map(|call| emits.push(call))
    })?;
    Ok(StmtKind::EmitEach(item, source, emits))
}

fn reflect(input: &mut Input, over_fields: bool) -> Parsed<StmtKind> {
    input.expect(Kind::OpenParen, "`(`")?;
    let subject = path(input)?;
    input.expect(Kind::CloseParen, "`)`")?;
    input.take();
    let item = input.name()?;
    let mut emits = Vec::new();
    input.members(|input| {
        input.expect_word("emit")?;
        let start = input.position();
        body(input)?;
        emits.push(input.tokens_since(start));
        Ok(())
    })?;
    Ok(StmtKind::Reflect(Box::new(Reflect { over_fields, subject, item, emits })))
}

fn rule(input: &mut Input) -> Parsed<StmtKind> {
    input.expect_word("rule")?;
    let mut rule = Rule { name: input.name()?, when: None, error: None, fix: None };
    input.members(|input| {
        if input.eat_word("when") {
            rule.when = Some(expression(input)?);
        } else if input.eat_word("error") {
            rule.error = Some(input.text()?);
        } else if input.eat_word("fix") {
            rule.fix = Some(input.text()?);
        } else {
            return input.expected("`when`, `error` or `fix`");
        }
        Ok(())
    })?;
    Ok(StmtKind::Rule(Box::new(rule)))
}

//! `use` and `module`.

use std::rc::Rc;

use chumsky::prelude::*;

use super::cursor::{Cursor, name_of, path, token, token_if};
use super::expression::expression;
use super::statement::statement;
use super::{Input, Parsed};
use crate::ast::{Export, Import, ImportTail, Module, Name, Stmt, StmtKind};
use crate::{Kind, Role, Token};

pub(super) fn imports(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    input.some(import).map(StmtKind::Use)
}

fn import(input: &mut Input) -> Parsed<Import> {
    let start = input.here().span;
    let quoted = input.at(Kind::Str);
    let mut text = if quoted { input.text()? } else { path(input)?.text };
    let is_statement = matches!(input.ahead(1).kind, Kind::Assign)
        || !input.ahead(1).spaced && input.ahead(1).kind.opens();
    if !quoted && text == "std" && input.at_on_line(Kind::Name) && !is_statement {
        text = format!("std.{}", path(input)?).into();
    }
    let module = Name { text, span: input.since(start) };
    input.mark_if(Kind::Colon, Role::Profile);
    let profile = input.after(Kind::Colon, Cursor::name)?;
    input.mark_if(Kind::Star, Role::Infix);
    let tail = if input.eat(Kind::Star) {
        ImportTail::Star
    } else if input.eat(Kind::As) {
        ImportTail::Alias(input.name()?)
    } else if input.at(Kind::OpenParen) {
        input.mark(Role::Operand);
        ImportTail::Items(items(input)?)
    } else {
        ImportTail::Plain
    };
    Ok(Import { module, quoted, profile, tail })
}

/// `(a, b as c)`; the commas are optional.
fn items(input: &mut Input) -> Parsed<Vec<(Name, Name)>> {
    input.mark(Role::Arguments);
    input.expect(Kind::OpenParen, "`(`")?;
    let name = token_if(Token::is_name).map(name_of);
    let start = custom(|input: &mut Input| {
        if !input.at_close() {
            input.mark_item();
        }
        Ok(())
    });
    let item = start
        .ignore_then(name)
        .then(token(Kind::As).ignore_then(name).or_not())
        .then_ignore(token(Kind::Comma).or_not())
        .map(|(item, alias)| (item.clone(), alias.unwrap_or(item)));
    let items = input.parse(item.repeated().collect())?;
    input.expect(Kind::CloseParen, "a name or `)`")?;
    Ok(items)
}

pub(super) fn module(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    let name = path(input)?;
    let mut module = Module {
        name,
        exports: None,
        generated: false,
        properties: Vec::new(),
        statements: Vec::new(),
    };
    input.mark_if(Kind::Star, Role::Infix);
    input.eat(Kind::Star);
    if input.ahead(1).is_word("from") && input.eat_word("generated") {
        input.take();
        path(input)?;
        module.generated = true;
    } else if input.at(Kind::OpenParen) {
        export(&mut module, items(input)?, None);
    }
    if input.at(Kind::OpenBrace) {
        input.members(|input| entry(input, &mut module))?;
    } else {
        while export_line(input, &mut module)? {}
    }
    Ok(StmtKind::Module(Box::new(module)))
}

fn export(module: &mut Module, names: Vec<(Name, Name)>, profile: Option<Name>) {
    let profile = profile.map(|profile| profile.text).filter(|profile| profile != "core");
    let exports = names.into_iter().map(|(name, _)| Export { name, profile: profile.clone() });
    module.exports.get_or_insert_default().extend(exports);
}

/// Takes `export profile(names)` or `internal(names)`, if one comes next.
fn export_line(input: &mut Input, module: &mut Module) -> Parsed<bool> {
    if input.ahead(1).is_name() && input.here().is_word("export") {
        input.mark_item();
        input.take();
        let profile = input.name()?;
        export(module, items(input)?, Some(profile));
    } else if input.ahead(1).kind == Kind::OpenParen && input.here().is_word("internal") {
        input.mark_item();
        input.take();
        items(input)?;
        export(module, Vec::new(), None);
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn entry(input: &mut Input, module: &mut Module) -> Parsed<()> {
    let (first, next) = (input.here(), input.ahead(1));
    if export_line(input, module)? {
        return Ok(());
    }
    if first.is_name() && matches!(next.kind, Kind::Comma | Kind::CloseBrace) {
        let name = input.name()?;
        export(module, vec![(name.clone(), name)], None);
    } else if module.generated && first.is_name() && next.kind == Kind::Assign {
        input.advance(2);
        module.properties.push((name_of(first), expression(input)?));
    } else if module.generated && input.eat_word("emit") {
        let call = expression(input)?;
        module.statements.push(Rc::new(Stmt { span: call.span, kind: StmtKind::Emit(call) }));
    } else {
        module.statements.push(statement(input)?);
    }
    Ok(())
}

//! Functions, types, and what attaches to types.

use std::cell::OnceCell;
use std::rc::Rc;

use nytrix_base::{Code, Diagnostic};

use super::cursor::{Cursor, name_of, path};
use super::expression::{arguments, binary_operator, expression};
use super::nesting::BLOCK;
use super::statement::block;
use super::types::{stars, ty, type_length, typed_name};
use super::{Bodies, Input, Parsed, meta};
use crate::ast::{
    Attribute, BinaryOp, Block, Body, Enum, Extern, Field, Function, Impl, Members, Name, Operator,
    Parameter, StmtKind, Struct, StructKind, Target, Trait, Type, Variant, is_builtin_type,
};
use crate::{Kind, Role};

pub(super) fn function(input: &mut Input) -> Parsed<Rc<Function>> {
    let mut attributes = Vec::new();
    while input.eat(Kind::At) {
        let name =
            if input.here().kind.is_keyword() { name_of(input.take()) } else { input.name()? };
        let arguments = input.at(Kind::OpenParen).then(|| arguments(input)).transpose()?;
        attributes.push(Attribute { name, arguments: arguments.unwrap_or_default() });
    }
    if let Some(external) = attributes.iter().find(|attribute| attribute.name.text == "extern") {
        let symbol =
            external.arguments.first().and_then(|first| first.value.as_text()).map(Into::into);
        let mut function = prototype(input)?;
        let has_body = input.at(Kind::OpenBrace);
        function.body = if has_body { Body::Parsed(block(input)?) } else { Body::Absent(symbol) };
        return Ok(Rc::new(Function { attributes, ..function }));
    }
    input.expect(Kind::Fn, "`fn`")?;
    let name = path(input)?;
    let (parameters, result) = signature(input)?;
    let open = input.here();
    let body =
        if input.state().bodies == Bodies::Defer && open.kind == Kind::OpenBrace && open.extent > 0
        {
            let start = input.position();
            input.advance(open.extent as usize + 1);
            Body::Deferred(input.tokens_since(start), OnceCell::new())
        } else if open.starts_line && !matches!(open.kind, Kind::OpenBrace | Kind::Assign) {
            return input.expected(&format!("the body of `{name}`"));
        } else {
            Body::Parsed(function_body(input)?)
        };
    Ok(Rc::new(Function { attributes, name, parameters, result, body }))
}

pub(super) fn lambda(input: &mut Input) -> Parsed<Rc<Function>> {
    let name = name_of(input.take());
    let (parameters, result) = signature(input)?;
    Ok(Rc::new(Function { result, ..Function::plain(name, parameters, function_body(input)?) }))
}

fn function_body(input: &mut Input) -> Parsed<Block> {
    if input.at(Kind::OpenBrace) {
        return block(input);
    }
    input.eat(Kind::Assign);
    input.nested(BLOCK, expression).map(Block::of)
}

fn signature(input: &mut Input) -> Parsed<(Vec<Parameter>, Option<Type>)> {
    let parameters = parameters(input)?;
    let rest = input.rest();
    let is_result = type_length(rest)
        .is_some_and(|end| matches!(rest[end].kind, Kind::OpenBrace | Kind::Assign));
    Ok((parameters, is_result.then(|| ty(input)).transpose()?))
}

fn parameters(input: &mut Input) -> Parsed<Vec<Parameter>> {
    let parameters = input.parenthesized(parameter)?;
    if let Some([_, late]) = parameters.windows(2).find(|pair| pair[0].variadic) {
        let message = "no parameter may follow the variadic one";
        return input.fail(Diagnostic::error(Code::UnexpectedToken, late.name.span, message));
    }
    if input.at(Kind::Arrow) || input.at(Kind::Colon) {
        let token = input.here();
        let message = format!("a return type follows the parameters without `{}`", token.text);
        let error = Diagnostic::error(Code::ForeignSyntax, token.span, message);
        return input.fail(error.hint("write `fn f() int { ... }`").replace_with(""));
    }
    Ok(parameters)
}

fn parameter(input: &mut Input) -> Parsed<Parameter> {
    let first = input.here();
    let variadic = input.eat(Kind::Ellipsis);
    if variadic && input.at(Kind::CloseParen) {
        return Ok(Parameter { ty: None, name: name_of(first), default: None, variadic });
    }
    let next = input.ahead(1);
    let has_type = matches!(input.here().kind, Kind::Question | Kind::Star)
        || (input.here().is_name() && (next.is_name() || next.kind.is_keyword()))
        || matches!(next.kind, Kind::Colon | Kind::Dot | Kind::Less);
    let Target { ty, name } =
        if has_type { typed_name(input)? } else { Target { ty: None, name: input.name()? } };
    let is_reversed = |ty: &&Type| {
        ty.name.text.starts_with(|c: char| c.is_ascii_lowercase())
            && !matches!(ty.name.text.as_str(), "self" | "seq" | "iterable" | "collection")
            && !ty.name.text.contains('.')
            && !is_builtin_type(&ty.name.text)
    };
    if let Some(reversed) = ty.as_ref().filter(is_reversed).filter(|_| is_builtin_type(&name.text))
    {
        let fixed = format!("{name} {reversed}");
        let error = Diagnostic::error(
            Code::ForeignSyntax,
            input.since(first.span),
            "parameters are type-first",
        );
        return input.fail(error.hint(format!("write `{fixed}`")).replace_with(&fixed));
    }
    Ok(Parameter {
        ty,
        name,
        default: input.after(Kind::Assign, |input| input.nested(BLOCK, expression))?,
        variadic,
    })
}

/// A function without a body, in `extern` or a trait.
fn prototype(input: &mut Input) -> Parsed<Function> {
    input.expect(Kind::Fn, "`fn`")?;
    let name = path(input)?;
    let parameters = parameters(input)?;
    let has_result = !input.here().starts_line && type_length(input.rest()).is_some();
    let result = has_result.then(|| ty(input)).transpose()?;
    let symbol = input.after(Kind::As, |input| match input.at(Kind::Str) {
        true => input.text(),
        false => Ok(input.name()?.text),
    })?;
    Ok(Function { attributes: Vec::new(), name, parameters, result, body: Body::Absent(symbol) })
}

fn prototypes(input: &mut Input) -> Parsed<Vec<Rc<Function>>> {
    let mut functions = Vec::new();
    input.members(|input| prototype(input).map(|function| functions.push(Rc::new(function))))?;
    Ok(functions)
}

pub(super) fn external(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    if input.at(Kind::Hash) {
        return meta::directive(input);
    }
    let library = input.at(Kind::Str).then(|| input.text()).transpose()?.unwrap_or_default();
    let functions =
        if input.at(Kind::Fn) { vec![Rc::new(prototype(input)?)] } else { prototypes(input)? };
    Ok(StmtKind::Extern(Extern { library, functions }))
}

pub(super) fn trait_declaration(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    Ok(StmtKind::Trait(Rc::new(Trait { name: path(input)?, functions: prototypes(input)? })))
}

pub(super) fn structure(input: &mut Input) -> Parsed<StmtKind> {
    let is_layout = input.take().kind == Kind::Layout;
    let has_flavour =
        is_layout && input.ahead(1).is_name() && input.ahead(2).kind != Kind::OpenParen;
    let has_flavour = has_flavour || (is_layout && input.ahead(2).is_name());
    let kind = match is_layout {
        true if has_flavour && input.eat_word("record") => StructKind::Record,
        true if has_flavour && input.eat_word("shape") => StructKind::Shape,
        true => StructKind::Layout,
        false => StructKind::Struct,
    };
    let name = path(input)?;
    let (mut pack, mut align, mut derives) = (None, None, Vec::new());
    loop {
        if input.eat_word("pack") {
            pack = Some(alignment(input)?);
        } else if input.eat_word("align") {
            align = Some(alignment(input)?);
        } else if is_layout && input.eat_word("derive") {
            derives.extend(input.parenthesized(Cursor::name)?);
        } else {
            break;
        }
    }
    let (mut fields, mut members) = (Vec::new(), Members::default());
    input.members(|input| {
        if matches!(input.here().kind, Kind::Fn | Kind::At) || input.here().is_word("operator") {
            return member(input, &mut members);
        }
        field(input, is_layout).map(|field| fields.push(field))
    })?;
    Ok(StmtKind::Struct(Rc::new(Struct { kind, name, pack, align, derives, fields, members })))
}

fn alignment(input: &mut Input) -> Parsed<u32> {
    input.expect(Kind::OpenParen, "`(`")?;
    let Some(bytes) = input.here().text.parse::<u16>().ok().filter(|bytes| bytes.is_power_of_two())
    else {
        return input.expected("a power of two");
    };
    input.take();
    input.expect(Kind::CloseParen, "`)`")?;
    Ok(bytes.into())
}

fn field(input: &mut Input, in_layout: bool) -> Parsed<Field> {
    let mut ty = ty(input)?;
    input.eat(Kind::Colon);
    ty.pointers += stars(input);
    if !input.here().is_name() {
        return input.expected("the field's name after its type");
    }
    let name = input.name()?;
    let is_aligned = input.ahead(1).kind == Kind::OpenParen && input.eat_word("align");
    let align = is_aligned.then(|| alignment(input)).transpose()?;
    // Whoever asks for an outline may be formatting a copy of the library.
    let may_be_library = name.span.file.is_library() || !input.state().outline.is_empty();
    if !in_layout && !may_be_library && input.at(Kind::Assign) {
        let message = "only the fields of a layout can have defaults";
        let error = Diagnostic::error(Code::UnexpectedToken, input.here().span, message);
        return input.fail(error);
    }
    Ok(Field { ty, name, align, default: input.after(Kind::Assign, expression)? })
}

fn member(input: &mut Input, members: &mut Members) -> Parsed<()> {
    if input.here().is_word("operator") {
        members.operators.push(operator(input, false)?);
    } else if input.eat_word("law") {
        input.members(|input| expression(input).map(|law| members.laws.push(law)))?;
    } else {
        members.functions.push(function(input)?);
    }
    Ok(())
}

pub(super) fn operator(input: &mut Input, has_left: bool) -> Parsed<Rc<Operator>> {
    let start = input.take().span;
    // The `<` of `operator A < B` opens no arguments.
    let is_bare = has_left && type_length(input.rest()).is_none();
    let left = if is_bare {
        let name = path(input)?;
        Some(Type { span: name.span, nullable: false, pointers: 0, name, arguments: Vec::new() })
    } else {
        has_left.then(|| ty(input)).transpose()?
    };
    let op = match binary_operator(input.here().kind) {
        Some((op, _)) if op <= BinaryOp::GreaterEqual => op,
        _ if input.at(Kind::Caret) => BinaryOp::Power,
        _ => return input.expected("an operator that can be declared"),
    };
    input.mark(Role::Infix);
    input.take();
    let right = ty(input)?;
    input.expect(Kind::Colon, "`:` and the result type")?;
    let result = ty(input)?;
    input.expect(Kind::Assign, "`=` and a function")?;
    let target = path(input)?;
    Ok(Rc::new(Operator { span: input.since(start), left, op, right, result, target }))
}

pub(super) fn implementation(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    let mut owners = input.some(ty)?;
    let mut trait_name = None;
    if owners.len() == 1 && input.eat(Kind::For) {
        trait_name = std::mem::replace(&mut owners, input.some(ty)?).pop().map(|first| first.name);
    }
    let mut members = Members::default();
    input.members(|input| member(input, &mut members))?;
    Ok(StmtKind::Impl(Rc::new(Impl { trait_name, owners, members })))
}

pub(super) fn enumeration(input: &mut Input) -> Parsed<StmtKind> {
    input.take();
    let name = path(input)?;
    let parameters: Vec<Name> =
        input.after(Kind::Less, |input| input.some(Cursor::name))?.unwrap_or_default();
    if !parameters.is_empty() {
        input.expect(Kind::Greater, "`>`")?;
    }
    let mut variants = Vec::new();
    input.members(|input| {
        let name = input.name()?;
        let fields = input.at(Kind::OpenParen).then(|| input.list(typed_name)).transpose()?;
        let value = input.after(Kind::Assign, expression)?;
        variants.push(Variant { name, fields: fields.unwrap_or_default(), value });
        Ok(())
    })?;
    Ok(StmtKind::Enum(Rc::new(Enum { name, parameters, variants })))
}

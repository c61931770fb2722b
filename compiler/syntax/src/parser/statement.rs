//! Blocks, the simple statements, and recovery.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic};

use super::cursor::Cursor;
use super::expression::expression;
use super::nesting::BLOCK;
use super::{Context, Input, Parsed, control, declaration, meta, module, types};
use crate::ast::{
    Assign, BinaryOp, Binding, Block, Expr, ExprKind, Member, StepKind, Stmt, StmtKind, Target,
    UnaryOp,
};
use crate::{Kind, Role, Token};

pub(super) fn file(input: &mut Input) -> Vec<Rc<Stmt>> {
    let length = input.state().source.range.len();
    let mut statements = Vec::new();
    while input.position() < length {
        if input.at_close() {
            let bracket = input.take();
            // After an error, recovery may be what left the bracket over.
            let ends_module =
                statements.iter().any(|s: &Rc<Stmt>| matches!(s.kind, StmtKind::Module(_)));
            if !input.state().diagnostics.iter().any(Diagnostic::is_error) && !ends_module {
                let message = format!("this `{}` closes nothing", bracket.text);
                input.report(Diagnostic::error(Code::UnexpectedToken, bracket.span, message));
            }
        } else {
            statements.extend(recovering(input, statement));
        }
    }
    statements
}

/// Runs `rule`. If it fails, skips to the first line after the error that can start a statement.
fn recovering<T>(input: &mut Input, rule: fn(&mut Input) -> Parsed<T>) -> Option<T> {
    input.mark_item();
    let (start, position) = (input.save(), input.position());
    if let Ok(parsed) = rule(input) {
        return Some(parsed);
    }
    let failed_at = input.state().failed_at.take().unwrap_or(position).max(position + 1);
    input.state().owes_angle = false;
    input.rewind(start);
    loop {
        let token = input.here();
        let resumes =
            token.kind == Kind::CloseBrace || (token.starts_line && starts_statement(token));
        if token.kind == Kind::End || (resumes && input.position() >= failed_at) {
            return None;
        }
        input.advance(token.extent as usize + 1);
    }
}

fn starts_statement(token: &Token) -> bool {
    let continues =
        matches!(token.kind, Kind::Else | Kind::Elif | Kind::Catch | Kind::As | Kind::In);
    matches!(token.kind, Kind::Name | Kind::At) || (token.kind.is_keyword() && !continues)
}

pub(super) fn block(input: &mut Input) -> Parsed<Block> {
    input.mark(Role::Block);
    let open = input.expect(Kind::OpenBrace, "`{`")?;
    let mut statements = Vec::new();
    input.within(Context::BLOCK, |input| {
        while !input.at_close() {
            statements.extend(recovering(input, statement));
        }
        input.close(open)
    })?;
    Ok(Block { span: input.since(open.span), statements })
}

/// A block, or one statement.
pub(super) fn body(input: &mut Input) -> Parsed<Block> {
    if input.at(Kind::OpenBrace) {
        return block(input);
    }
    input.note(|part| part.starts_body = true);
    let only = input.within(Context::BLOCK, statement)?;
    input.note(|part| part.ends_bodies += 1);
    Ok(Block { span: only.span, statements: vec![only] })
}

pub(super) fn statement(input: &mut Input) -> Parsed<Rc<Stmt>> {
    let start = input.here().span;
    let kind = input.nested(BLOCK, statement_kind)?;
    Ok(Rc::new(Stmt { span: input.since(start), kind }))
}

fn statement_kind(input: &mut Input) -> Parsed<StmtKind> {
    let (token, next) = (input.here(), input.ahead(1));
    let opens_form =
        !next.starts_line && (next.is_name() || matches!(next.kind, Kind::Star | Kind::Question));
    let rule: fn(&mut Input) -> Parsed<StmtKind> = match token.kind {
        Kind::Def | Kind::Mut => |input| binding(input).map(StmtKind::Binding),
        Kind::OpenBrace if !opens_dict(input.rest()) => |input| block(input).map(StmtKind::Block),
        Kind::Step | Kind::Del => step,
        Kind::If | Kind::Match => control::choice,
        Kind::While | Kind::For => control::any_loop,
        Kind::At if control::is_loop_hint(next) => control::any_loop,
        Kind::Try => control::try_catch,
        Kind::Defer | Kind::Return | Kind::Break | Kind::Continue | Kind::Goto => control::jump,
        Kind::Layout if next.is_word("guard") && input.ahead(2).is_name() => control::layout_guard,
        Kind::Fn if next.kind == Kind::OpenParen => expression_statement,
        Kind::Fn | Kind::At => |input| declaration::function(input).map(StmtKind::Function),
        Kind::Struct | Kind::Layout => declaration::structure,
        Kind::Enum => declaration::enumeration,
        Kind::Extern => declaration::external,
        Kind::Use => module::imports,
        Kind::Module => module::module,
        Kind::Hash => meta::directive,
        Kind::Comptime if meta::opens_declaration(input.rest()) => meta::declaration,
        Kind::Elif | Kind::Else | Kind::Catch => return orphan(input),
        Kind::Name if next.kind == Kind::Colon => control::label,
        Kind::Name if is_multiple_assignment(input.rest()) => assign_all,
        Kind::Name if opens_form => match token.text.as_str() {
            "with" => control::with,
            "impl" => declaration::implementation,
            "trait" => declaration::trait_declaration,
            "operator" => |input| declaration::operator(input, true).map(StmtKind::Operator),
            _ => expression_statement,
        },
        _ => expression_statement,
    };
    rule(input)
}

fn orphan(input: &mut Input) -> Parsed<StmtKind> {
    let token = input.here();
    let opener = if token.kind == Kind::Catch { "try" } else { "if" };
    let message = format!("this `{}` has no `{opener}` before it", token.text);
    input.fail(Diagnostic::error(Code::MisplacedStatement, token.span, message))
}

/// Whether the `{` that starts a statement is that of `{"k": 1}`.
fn opens_dict(tokens: &[Token]) -> bool {
    if !matches!(tokens[1].kind, Kind::Str | Kind::Number) {
        return false;
    }
    let mut at = 1;
    loop {
        match tokens[at].kind {
            Kind::Colon => return true,
            Kind::Comma | Kind::Question | Kind::CloseBrace | Kind::End => return false,
            _ => at += tokens[at].extent as usize + 1,
        }
    }
}

fn is_multiple_assignment(tokens: &[Token]) -> bool {
    let names = tokens
        .chunks(2)
        .take_while(|pair| pair[0].is_name() && pair[1].kind == Kind::Comma)
        .count();
    names > 0 && tokens[names * 2].is_name() && tokens[names * 2 + 1].kind == Kind::Assign
}

fn assign_all(input: &mut Input) -> Parsed<StmtKind> {
    let names = input.some(Cursor::name)?;
    input.take();
    Ok(StmtKind::AssignAll(names, input.some(expression)?))
}

pub(super) fn binding(input: &mut Input) -> Parsed<Binding> {
    let keyword = input.take();
    if input.at(Kind::OpenParen) {
        let error = Diagnostic::error(
            Code::ForeignSyntax,
            input.here().span,
            "names are unpacked in square brackets",
        );
        return input.fail(error.hint(format!("write `{} [a, b] = value`", keyword.text)));
    }
    let unpacks = input.at(Kind::OpenBracket);
    let mut targets = match unpacks {
        true => input.list(|input| Ok(Target { ty: None, name: input.name()? }))?,
        false => input.some(types::target)?,
    };
    if unpacks && !input.at(Kind::Assign) {
        return input.expected("`=`");
    }
    let mut values = Vec::new();
    let mut more = input.eat(Kind::Assign);
    while more {
        values.push(Rc::new(expression(input)?));
        more = !unpacks && input.eat(Kind::Comma);
        if more && values.len() == targets.len() && starts_another_target(input.rest()) {
            targets.push(types::target(input)?);
            input.expect(Kind::Assign, "`=`")?;
        }
    }
    Ok(Binding {
        span: input.since(keyword.span),
        mutable: keyword.kind == Kind::Mut,
        unpacks,
        targets,
        values,
    })
}

fn starts_another_target(tokens: &[Token]) -> bool {
    types::type_length(tokens).is_some_and(|length| match &tokens[length..] {
        [name, assign, ..] if name.is_name() && !name.starts_line => assign.kind == Kind::Assign,
        rest => length == 1 && rest[0].kind == Kind::Assign,
    })
}

/// `++x`, `--x` and `del x`.
fn step(input: &mut Input) -> Parsed<StmtKind> {
    let token = input.take();
    if token.kind == Kind::Step && (input.here().starts_line || !input.here().is_name()) {
        let message = format!("`{0}` stands before its name: `{0}x`", token.text);
        return input.fail(Diagnostic::error(Code::ForeignSyntax, token.span, message));
    }
    let name = input.name()?;
    let place = Expr { span: name.span, kind: ExprKind::Name(name) };
    let (op, kind) = match token.text.as_str() {
        "++" => (Some(BinaryOp::Add), ExprKind::Int(1.into(), None)),
        "--" => (Some(BinaryOp::Subtract), ExprKind::Int(1.into(), None)),
        _ => (None, ExprKind::Nil),
    };
    Ok(StmtKind::Assign(Box::new(Assign { place, op, value: Expr { span: token.span, kind } })))
}

fn expression_statement(input: &mut Input) -> Parsed<StmtKind> {
    let first = expression(input)?;
    if input.at(Kind::Assign) || input.at(Kind::CompoundAssign) {
        return assignment(input, first);
    }
    let next = input.here();
    if next.kind == Kind::Step
        && !next.spaced
        && let Some(name) = first.as_name()
    {
        let error = Diagnostic::error(
            Code::ForeignSyntax,
            name.span.to(next.span),
            format!("`{}` stands before its name", next.text),
        );
        let fixed = format!("{}{name}", next.text);
        return input.fail(error.hint(format!("write `{fixed}`")).replace_with(&fixed));
    }
    if next.kind == Kind::Comma && assigns_later(input.rest()) {
        let error = Diagnostic::error(
            Code::InvalidAssignment,
            first.span,
            "an assignment of several values takes only names",
        );
        return input.fail(error.hint("`swap(xs, i, j)` exchanges two items of a list"));
    }
    if input.at_on_line(Kind::OpenBrace) && !input.state().context.in_header {
        let call = first.as_call().or(first.as_name().map(|name| (name, &[][..])));
        if let Some((name, arguments)) = call {
            return Ok(StmtKind::Macro(name.clone(), arguments.to_vec(), block(input)?));
        }
    }
    Ok(StmtKind::Expr(first))
}

/// Whether a `=` follows soon, on the same line.
fn assigns_later(tokens: &[Token]) -> bool {
    let line = tokens
        .iter()
        .take(32)
        .take_while(|token| !token.starts_line && token.kind != Kind::OpenBrace);
    tokens[1].is_name()
        && line
            .take_while(|token| token.kind != Kind::CloseParen)
            .any(|token| token.kind == Kind::Assign)
}

fn assignment(input: &mut Input, place: Expr) -> Parsed<StmtKind> {
    let is_place = match &place.kind {
        ExprKind::Name(_) | ExprKind::Unary(UnaryOp::Deref, _) => true,
        ExprKind::Postfix(_, steps) => matches!(
            steps.last().map(|step| &step.kind),
            Some(
                StepKind::Index(_)
                    | StepKind::Member(Member { arguments: None, optional: false, .. })
            )
        ),
        _ => false,
    };
    if !is_place {
        let message = "an assignment needs a variable, an element or a field on its left";
        return input.fail(Diagnostic::error(Code::InvalidAssignment, place.span, message));
    }
    let op = match input.take().text.as_str() {
        "+=" => Some(BinaryOp::Add),
        "-=" => Some(BinaryOp::Subtract),
        "*=" => Some(BinaryOp::Multiply),
        "/=" => Some(BinaryOp::Divide),
        "%=" => Some(BinaryOp::Modulo),
        _ => None,
    };
    Ok(StmtKind::Assign(Box::new(Assign { place, op, value: expression(input)? })))
}

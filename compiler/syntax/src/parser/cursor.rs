//! What all rules do: look ahead, take a token, report an error.

use chumsky::prelude::*;
use nytrix_base::{Code, Diagnostic, SmolStr, Span};

use super::{Context, Extra, Input, Parsed};
use crate::ast::Name;
use crate::lexer::literal;
use crate::{Kind, Part, Role, Token, Tokens};

pub(super) trait Cursor<'t>: Sized {
    /// The tokens that are left. The last is always `End`.
    fn rest(&mut self) -> &'t [Token];
    fn position(&mut self) -> usize;
    fn advance(&mut self, count: usize);
    /// From `start` to the end of the last token that was taken.
    fn since(&mut self, start: Span) -> Span;
    /// The tokens from the position `start` to the current one.
    fn tokens_since(&mut self, start: usize) -> Tokens;
    /// Notes something about the next token, if an outline was asked for.
    fn note(&mut self, change: impl FnOnce(&mut Part));
    fn report(&mut self, diagnostic: Diagnostic);
    /// Abandons the statement. Only the first reason is reported.
    fn abandon(&mut self, reason: Option<Diagnostic>) -> EmptyErr;
    fn within<T>(
        &mut self,
        context: Context,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T>;
    /// Runs a rule that may lead back to itself.
    fn nested<T>(&mut self, weight: u32, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T>;
    /// Runs a rule that reads an operand and then any number of links, such as `+ b` or `.c()`.
    fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T>;
    /// Counts a link of an innermost chain towards the limit on nesting.
    fn link(&mut self, chain: usize) -> Parsed<()>;

    fn ahead(&mut self, count: usize) -> &'t Token {
        let rest = self.rest();
        &rest[count.min(rest.len() - 1)]
    }

    fn here(&mut self) -> &'t Token {
        self.ahead(0)
    }

    fn at(&mut self, kind: Kind) -> bool {
        self.here().kind == kind
    }

    fn at_on_line(&mut self, kind: Kind) -> bool {
        self.at(kind) && !self.here().starts_line
    }

    fn take(&mut self) -> &'t Token {
        let token = self.here();
        self.advance(1);
        token
    }

    /// Gives the next token a role, unless a rule further out has.
    fn mark(&mut self, role: Role) {
        self.note(|part| {
            if part.role == Role::Plain {
                part.role = role;
            }
        });
    }

    fn mark_if(&mut self, kind: Kind, role: Role) {
        if self.at(kind) {
            self.mark(role);
        }
    }

    fn mark_item(&mut self) {
        self.note(|part| part.starts_item = true);
    }

    fn eat(&mut self, kind: Kind) -> bool {
        self.at(kind) && self.take().kind == kind
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.here().is_word(word) && self.take().is_word(word)
    }

    /// `rule`, if a token of `kind` comes first.
    fn after<T>(
        &mut self,
        kind: Kind,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.eat(kind).then(|| rule(self)).transpose()
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Parsed<T> {
        Err(self.abandon(Some(error)))
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let token = self.here();
        let found = match token.kind {
            Kind::Error => return Err(self.abandon(None)),
            Kind::End => "the end of the file".to_owned(),
            Kind::Str | Kind::FormatOpen => "a string".to_owned(),
            Kind::FieldSpec => "a format spec".to_owned(),
            kind if kind.is_keyword() => format!("the keyword `{}`", token.text),
            _ => format!("`{:.40}`", token.text.as_str()),
        };
        self.fail(Diagnostic::error(
            Code::UnexpectedToken,
            token.span,
            format!("expected {what}, found {found}"),
        ))
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Parsed<&'t Token> {
        if self.at(kind) { Ok(self.take()) } else { self.expected(what) }
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.here().is_name() { Ok(name_of(self.take())) } else { self.expected("a name") }
    }

    fn bytes(&mut self, token: &Token, decoded: Result<Vec<u8>, String>) -> Parsed<Vec<u8>> {
        decoded.or_else(|reason| {
            self.fail(Diagnostic::error(Code::MalformedLiteral, token.span, reason))
        })
    }

    fn text(&mut self) -> Parsed<SmolStr> {
        let token = self.expect(Kind::Str, "a string")?;
        let bytes = self.bytes(token, literal::string(&token.text))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Takes the bracket that closes `open`.
    fn close(&mut self, open: &Token) -> Parsed<()> {
        if self.here().kind.closes() == Some(open.kind) {
            self.take();
            return Ok(());
        }
        if open.extent == 0 && !self.at(Kind::Error) {
            let message = format!("this `{}` is never closed", open.text);
            return self.fail(Diagnostic::error(Code::Unterminated, open.span, message));
        }
        self.expected(match open.kind {
            Kind::OpenParen => "`,` or `)`",
            Kind::OpenBracket => "`,` or `]`",
            _ => "`}`",
        })
    }

    fn at_close(&mut self) -> bool {
        self.at(Kind::End) || self.here().kind.closes().is_some()
    }

    /// `item`s in brackets, with commas between them. The next token is the opening bracket.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.mark(Role::Arguments);
        let open = self.take();
        let mut items = Vec::new();
        self.within(Context::BRACKETS, |input| {
            while !input.at_close() {
                input.mark_item();
                items.push(item(input)?);
                if !input.eat(Kind::Comma) {
                    break;
                }
            }
            input.close(open)
        })?;
        Ok(items)
    }

    fn parenthesized<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.at(Kind::OpenParen) { self.list(item) } else { self.expected("`(`") }
    }

    /// One or more `item`s with commas between them.
    fn some<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Kind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `member`s in braces, each with an optional comma.
    fn members(&mut self, mut member: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.mark(Role::Block);
        let open = self.expect(Kind::OpenBrace, "`{`")?;
        self.within(Context::BLOCK, |input| {
            while !input.at_close() {
                input.mark_item();
                member(input)?;
                input.eat(Kind::Comma);
            }
            input.close(open)
        })
    }
}

impl<'t> Cursor<'t> for Input<'t, '_> {
    fn rest(&mut self) -> &'t [Token] {
        let cursor = self.cursor();
        self.slice_from(&cursor..)
    }

    fn position(&mut self) -> usize {
        *self.cursor().inner()
    }

    fn advance(&mut self, count: usize) {
        for _ in 0..count.min(self.rest().len() - 1) {
            self.next_ref();
        }
    }

    fn since(&mut self, start: Span) -> Span {
        let last = self.position().saturating_sub(1);
        start.to(self.full_slice()[last].span)
    }

    fn tokens_since(&mut self, start: usize) -> Tokens {
        let end = self.position();
        let source = &self.state().source;
        Tokens { range: source.range.start + start..source.range.start + end, ..source.clone() }
    }

    fn note(&mut self, change: impl FnOnce(&mut Part)) {
        let position = self.position();
        if let Some(part) = self.state().outline.get_mut(position) {
            change(part);
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.state().diagnostics.push(diagnostic);
    }

    fn abandon(&mut self, reason: Option<Diagnostic>) -> EmptyErr {
        let position = self.position();
        // What the lexer has reported may well have swallowed the token that is missing here.
        let follows_error = position > 0 && self.full_slice()[position - 1].kind == Kind::Error;
        let state = self.state();
        if state.failed_at.is_none() {
            state.failed_at = Some(position);
            state.diagnostics.extend(reason.filter(|_| !follows_error));
        }
        EmptyErr::default()
    }

    fn within<T>(
        &mut self,
        context: Context,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.state().context, context);
        let parsed = rule(self);
        self.state().context = outer;
        parsed
    }

    fn nested<T>(&mut self, weight: u32, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.state().nesting;
        self.state().nesting = outer.inside(weight);
        let parsed = check_nesting(self).and_then(|()| rule(self));
        self.state().nesting = outer.after(self.state().nesting);
        parsed
    }

    fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.state().nesting;
        self.state().nesting = outer.new_chain();
        let parsed = rule(self);
        self.state().nesting = outer.after(self.state().nesting);
        parsed
    }

    fn link(&mut self, chain: usize) -> Parsed<()> {
        let position = self.position();
        self.state().nesting.add_link(chain, position);
        check_nesting(self)
    }
}

fn check_nesting(input: &mut Input) -> Parsed<()> {
    if input.state().nesting.is_too_deep() { refuse_nesting(input) } else { Ok(()) }
}

#[cold]
fn refuse_nesting(input: &mut Input) -> Parsed<()> {
    let message = "this is nested too many levels deep";
    let error = Diagnostic::error(Code::Limit, input.here().span, message);
    input.fail(error.hint("move a part of it into a function or a binding"))
}

pub(super) fn name_of(token: &Token) -> Name {
    let text = match token.kind {
        Kind::Str => token.text.trim_matches('"').into(),
        _ => token.text.clone(),
    };
    Name { text, span: token.span }
}

/// One token that passes `test`, as a combinator.
pub(super) fn token_if<'t>(
    test: impl Fn(&Token) -> bool + Copy,
) -> impl Parser<'t, &'t [Token], &'t Token, Extra> + Copy {
    any_ref().filter(move |token: &&Token| test(token))
}

pub(super) fn token<'t>(kind: Kind) -> impl Parser<'t, &'t [Token], &'t Token, Extra> + Copy {
    token_if(move |token| token.kind == kind)
}

/// A dotted name. A segment may start with digits: `std.math.parse.3d`.
pub(super) fn path(input: &mut Input) -> Parsed<Name> {
    let start = input.name()?;
    if !input.at(Kind::Dot) {
        return Ok(start);
    }
    let segment = token_if(|token| token.is_name() || token.kind == Kind::Number)
        .then(token_if(|token| token.kind == Kind::Name && !token.spaced).repeated());
    let tail = input.parse(token(Kind::Dot).then(segment).repeated().to_slice())?;
    let text = tail.iter().fold(start.text.to_string(), |text, token| text + &name_of(token).text);
    Ok(Name { text: text.into(), span: input.since(start.span) })
}

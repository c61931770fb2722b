//! Cuts a header into declarations. The body of each struct, union and enum is taken out of the
//! declaration around it and defined first, so the parser never sees one inside another.

use std::mem::take;

use nytrix_base::Os;

use crate::definitions::Head;
use crate::macros::Macros;
use crate::packing::{Packing, Pragmas};
use crate::scope::Scope;
use crate::tidy::{ATTRIBUTE, tidy};
use crate::tokens::{Token, is_name, starts_with, take_group};

pub(crate) fn read_all(scope: &mut Scope, macros: &Macros, code: &[Token]) {
    let code = tidy(code);
    let mut pragmas = Pragmas::default();
    pragmas.expands_names = scope.target.os() != Os::Linux;
    let (pending, open) = (Vec::new(), Vec::new());
    Splitter { scope, macros, pragmas, rest: &code, pending, open }.run();
}

struct Splitter<'a> {
    scope: &'a mut Scope,
    macros: &'a Macros,
    pragmas: Pragmas,
    rest: &'a [Token],
    /// The declaration so far, or the innermost open body.
    pending: Vec<Token>,
    /// The head of each open body, and what was pending before it.
    open: Vec<(Head, Vec<Token>)>,
}

impl Splitter<'_> {
    fn run(&mut self) {
        while let Some(token) = self.rest.first() {
            if token == "{" {
                self.skip_braces();
                continue;
            }
            self.rest = &self.rest[1..];
            match token.as_str() {
                "struct" | "union" | "enum" => self.tagged(token),
                "}" => self.close_body(),
                ";" if self.open.is_empty() => self.scope.declare(&take(&mut self.pending)),
                ";" if self.pending.last().is_none_or(|last| last == ";") => {}
                _ if is_pragma(token) => self.pragmas.apply(token, self.macros),
                _ => self.pending.push(token.clone()),
            }
        }
        // What the text ends in the middle of is lost, and must be known to be.
        let unfinished = take(&mut self.open)
            .into_iter()
            .flat_map(|(head, before)| before.into_iter().chain(head.tag));
        let unfinished: Vec<_> = unfinished.chain(take(&mut self.pending)).collect();
        if !unfinished.is_empty() {
            self.scope.lose(&unfinished);
        }
    }

    /// The body of a function, or an initializer. Neither matters to a caller.
    fn skip_braces(&mut self) {
        for pragma in take_group(&mut self.rest).iter().filter(|token| is_pragma(token)) {
            self.pragmas.apply(pragma, self.macros);
        }
        if !self.open.is_empty() {
            self.pending.push(Token::new_static("{"));
        } else if self.pending.contains(&Token::new_static("=")) {
            self.pending.push(Token::new_static("0"));
        } else {
            self.scope.declare(&take(&mut self.pending));
        }
    }

    fn tagged(&mut self, keyword: &Token) {
        let attributes = self.attributes();
        let tag = self.rest.first().filter(|tag| is_name(tag)).cloned();
        self.rest = &self.rest[usize::from(tag.is_some())..];
        let underlying = if keyword == "enum" { self.underlying_type() } else { Vec::new() };
        let packing = self.pragmas.packing();
        let head = Head { keyword: keyword.clone(), attributes, tag, underlying, packing };
        if starts_with(self.rest, "{") {
            self.rest = &self.rest[1..];
            self.open.push((head, take(&mut self.pending)));
        } else if head.underlying.is_empty() {
            self.pending.extend([head.keyword].into_iter().chain(head.tag));
        } else {
            self.pending.extend(self.scope.define(head, &[]));
        }
    }

    /// What follows the `:` in `enum tag : unsigned char`, unless that starts a bit-field.
    fn underlying_type(&mut self) -> Vec<Token> {
        let Some((_, after)) = self.rest.split_first().filter(|(colon, _)| *colon == ":") else {
            return Vec::new();
        };
        let length = after.iter().take_while(|token| self.scope.starts_type(token)).count();
        if length > 0 {
            self.rest = &after[length..];
        }
        after[..length].to_vec()
    }

    fn close_body(&mut self) {
        let Some((mut head, before)) = self.open.pop() else { return };
        head.attributes.extend(self.attributes());
        // gcc and clang differ on a pragma inside the body.
        if head.packing != self.pragmas.packing() {
            head.packing = Packing::Unknown;
        }
        let body = std::mem::replace(&mut self.pending, before);
        self.pending.extend(self.scope.define(head, &body));
    }

    fn attributes(&mut self) -> Vec<Token> {
        let start = self.rest;
        while starts_with(self.rest, ATTRIBUTE) {
            self.rest = &self.rest[1..];
            take_group(&mut self.rest);
        }
        start[..start.len() - self.rest.len()].to_vec()
    }
}

fn is_pragma(token: &str) -> bool {
    token.starts_with("#pragma")
}

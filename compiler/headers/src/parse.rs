//! The calls of `lang-c`. It recurses and backtracks, so it is given only what is shallow.

use lang_c::ast::{Declaration, Expression, ExternalDeclaration, Initializer};
use lang_c::driver::{Config, Flavor, parse_preprocessed};
use rustc_hash::FxHashSet;

use crate::attributes::ALIGNAS;
use crate::scope::Scope;
use crate::tokens::Token;

/// A bound on the depth of the parser's calls and of its tree, counted in tokens.
const DEPTH: usize = 600;
/// What an open bracket counts for.
const BRACKET: usize = 8;
/// Types within types. The parser may read each of them several times.
const TYPE_DEPTH: usize = 8;

const TYPE_KEYWORDS: [&str; 23] = [
    "void",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "signed",
    "unsigned",
    "_Bool",
    "_Complex",
    "struct",
    "union",
    "enum",
    "const",
    "volatile",
    "_Atomic",
    "typeof",
    "__typeof",
    "__typeof__",
    "__const",
    "__signed",
    "__signed__",
];

impl Scope {
    pub fn starts_type(&self, token: &str) -> bool {
        TYPE_KEYWORDS.contains(&token) || self.typedefs.contains_key(token)
    }

    /// `tokens` are one declaration, without its `;`.
    pub fn parse_declaration(&self, tokens: &[Token]) -> Option<Declaration> {
        if !self.is_shallow(tokens) {
            return None;
        }
        let config = Config {
            cpp_command: String::new(),
            cpp_options: Vec::new(),
            flavor: Flavor::ClangC11,
        };
        let source = format!("{}{};", self.typedefs_for(tokens), self.text(tokens));
        match parse_preprocessed(&config, source).ok()?.unit.0.pop()?.node {
            ExternalDeclaration::Declaration(declaration) => Some(declaration.node),
            _ => None,
        }
    }

    pub fn parse_expression(&self, tokens: &[Token]) -> Option<Expression> {
        if tokens.iter().any(|token| matches!(token.as_str(), ";" | "{")) {
            return None;
        }
        let start = ["int", "__nytrix_value", "="].map(Token::new_static);
        let declaration = self.parse_declaration(&[&start, tokens].concat())?;
        let [only] = <[_; 1]>::try_from(declaration.declarators).ok()?;
        match only.node.initializer?.node {
            Initializer::Expression(value) => Some(value.node),
            Initializer::List(_) => None,
        }
    }

    /// The parser starts afresh each time, and must be told which names are types.
    fn typedefs_for(&self, tokens: &[Token]) -> String {
        let mut seen = FxHashSet::default();
        let names =
            tokens.iter().filter(|&name| self.typedefs.contains_key(name) && seen.insert(name));
        names.map(|name| format!("typedef int {name};")).collect()
    }

    fn text(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        let mut rest = tokens;
        while let Some(token) = rest.split_off_first() {
            // To the parser, the `((` and the `))` of an attribute are single tokens.
            if token != ")" && !text.ends_with('(') {
                text.push(' ');
            }
            text.push_str(token);
            // The argument of an attribute must be an expression.
            if token == ALIGNAS && rest.get(1).is_some_and(|first| self.starts_type(first)) {
                let ty = crate::tokens::take_group(&mut rest).join(" ");
                text.push_str(&format!("(_Alignof({ty}))"));
            }
        }
        text
    }

    /// Any token may nest what follows it, up to the next comma or closing bracket. The branches
    /// of `?` and `:` may hold commas, so a `?` counts until its bracket closes.
    fn is_shallow(&self, tokens: &[Token]) -> bool {
        #[derive(Clone, Copy, Default)]
        struct Level {
            floor: usize,
            depth: usize,
            types: usize,
        }
        let (mut level, mut outer) = (Level::default(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            level.depth += 1;
            match token.as_str() {
                "(" | "[" | "{" => {
                    outer.push(level);
                    let holds_type = tokens.get(at + 1).is_some_and(|next| self.starts_type(next));
                    level.types += usize::from(holds_type || token == "[");
                    level.depth += BRACKET;
                    level.floor = level.depth;
                }
                ")" | "]" | "}" => level = outer.pop().unwrap_or(level),
                "?" => level.floor = level.depth,
                "," | ";" => level.depth = level.floor,
                _ => {}
            }
            if level.depth > DEPTH || level.types > TYPE_DEPTH {
                return false;
            }
        }
        true
    }
}

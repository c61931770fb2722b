//! What kind of thing each stretch of a file is, for colouring it.

use std::ops::Range;

use nytrix_syntax::{Kind, Token};

use super::{Mention, Project, SymbolKind, lex};
use crate::Unfinished;

pub enum Class {
    Comment,
    Keyword,
    Text,
    Number,
    Operator,
    Attribute,
    Name(Mention),
    /// A name in code that was not checked, which looks like this kind.
    Guess(SymbolKind),
}

/// Words that are keywords only in their place, and so have no meaning there as names.
const SOFT_KEYWORDS: [&str; 11] = [
    "async", "await", "emit", "export", "impl", "law", "operator", "table", "template", "trait",
    "with",
];

impl Project<'_> {
    /// In source order, without overlaps.
    pub fn highlights(&self, path: &str) -> Vec<(Range<usize>, Class)> {
        let text = self.text(path);
        let survey = self.survey(path, &Unfinished::closing(self.files, path, text.len()));
        let (lexed, file) = (lex(&text), self.files.identity(path));
        let tokens = lexed.tokens.as_slice();
        let mut found: Vec<_> =
            lexed.comments.iter().map(|it| (it.range(), Class::Comment)).collect();
        for (index, token) in tokens.iter().enumerate() {
            let mention = survey.at(&file, token.span.end as usize).next();
            let class = match mention.filter(|it| it.place.bytes() == token.span.range()) {
                Some(mention) if token.kind == Kind::Name => match mention.symbol.kind {
                    SymbolKind::Other => Some(guess(tokens, index)),
                    _ => Some(Class::Name(mention.clone())),
                },
                _ => lexical_class(tokens, index),
            };
            found.extend(class.map(|class| (token.span.range(), class)));
        }
        found.sort_by_key(|(range, _)| range.start);
        found
    }
}

fn lexical_class(tokens: &[Token], index: usize) -> Option<Class> {
    use Kind::*;
    let token = &tokens[index];
    let previous = tokens[..index].last().map(|previous| previous.kind);
    Some(match token.kind {
        At => Class::Attribute,
        _ if previous == Some(At) => Class::Attribute,
        kind if kind.is_keyword() || kind == Hash || previous == Some(Hash) => Class::Keyword,
        Name if SOFT_KEYWORDS.contains(&token.text.as_str()) => Class::Keyword,
        Name => guess(tokens, index),
        Number => Class::Number,
        Str | FormatOpen | FormatText | FieldSpec | FormatClose => Class::Text,
        Comma | Colon | Dot | Error => return None,
        kind if kind.opens() || kind.closes().is_some() => return None,
        _ => Class::Operator,
    })
}

fn guess(tokens: &[Token], index: usize) -> Class {
    let is_called = tokens.get(index + 1).is_some_and(|next| next.kind == Kind::OpenParen);
    let is_member = tokens[..index].last().is_some_and(|previous| previous.kind == Kind::Dot);
    Class::Guess(match (is_called, is_member) {
        (true, true) => SymbolKind::Method,
        (true, false) => SymbolKind::Function,
        (false, true) => SymbolKind::Field,
        (false, false) => SymbolKind::Local,
    })
}

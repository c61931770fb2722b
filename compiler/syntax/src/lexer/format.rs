//! F-strings. Each becomes a bracketed run of tokens, so that its fields parse like any other code.

use std::ops::Range;

use nytrix_base::{Code, Diagnostic};

use super::{Lexer, Text, literal};
use crate::token::Kind;

/// F-strings inside the fields of f-strings.
const MAX_DEPTH: u32 = 16;

/// Watches the tokens of a field for the `=` or `:` that ends its expression.
#[derive(Default)]
pub(super) struct FieldEnd {
    depth: u32,
    open_ternaries: u32,
    after_question: bool,
}

impl FieldEnd {
    pub(super) fn ends_at(&mut self, kind: Kind) -> bool {
        if std::mem::take(&mut self.after_question) && kind.starts_expression() {
            self.open_ternaries += 1;
        }
        match kind {
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => self.depth += 1,
            _ if kind.closes().is_some() => self.depth = self.depth.saturating_sub(1),
            _ if self.depth > 0 => {}
            Kind::Question => self.after_question = true,
            Kind::Colon if self.open_ternaries > 0 => self.open_ternaries -= 1,
            Kind::Colon | Kind::Assign => return true,
            _ => {}
        }
        false
    }
}

impl Lexer {
    pub(super) fn format_string(&mut self, source: Text, range: Range<usize>) -> usize {
        if self.format_depth == MAX_DEPTH {
            let span = self.span(source, range.clone());
            self.diagnostics.push(Diagnostic::error(
                Code::Limit,
                span,
                "f-strings are nested too deeply",
            ));
            return self.push(source, Kind::Error, range);
        }
        let bytes = source.text.as_bytes();
        let quotes = literal::quote_length(&source.text[range.start + 1..]);
        let end = range.end - quotes;
        let mut at = self.push(source, Kind::FormatOpen, range.start..range.start + 1 + quotes);
        let mut text_start = at;
        while at < end {
            match bytes[at] {
                b'\\' if bytes[at..end].starts_with(b"\\u{") => at += 3,
                b'\\' => at += 2,
                b'{' => {
                    self.push(source, Kind::FormatText, text_start..at);
                    at = match closing_brace(&bytes[at..end]) {
                        Some(length) => self.field(source, at..at + length, bytes[end]),
                        None => self.unterminated(source, at..at + 1, "f-string field").min(end),
                    };
                    text_start = at;
                }
                _ => at += 1,
            }
        }
        self.push(source, Kind::FormatText, text_start..end);
        self.push(source, Kind::FormatClose, end..range.end)
    }

    /// `braces` runs from the `{` to just before the `}`. Gives the offset after the `}`.
    fn field(&mut self, source: Text, braces: Range<usize>, quote: u8) -> usize {
        let inner = braces.start + 1..braces.end;
        let raw = &source.text[inner.clone()];
        if raw.starts_with('{') && raw.ends_with('}') && !raw.contains([':', ',']) {
            let span = self.span(source, braces.start..braces.end + 1);
            let warning =
                Diagnostic::warning(Code::DoubledBrace, span, "`{{` does not escape a brace");
            self.diagnostics.push(warning.hint("write `\\{` and `\\}` for literal braces"));
        }
        let (text, offsets) = remove_escapes(raw, quote);
        let origin = |at: usize| (source.origin)(inner.start + offsets[at]);
        let field = Text { text: &text, origin: &origin };

        let open = self.tokens.len();
        self.push(source, Kind::FieldOpen, braces.start..inner.start);
        self.format_depth += 1;
        let expression_end = self.scan(field);
        self.format_depth -= 1;
        let colon = text[expression_end..].find(':').map_or(text.len(), |at| expression_end + at);
        // The opening token carries the text that `{n = }` prints before the value.
        self.tokens[open].text = if colon > expression_end {
            text[..colon].replace("\r\n", "\n").into()
        } else {
            "".into()
        };
        if !matches!(text[expression_end..colon].trim(), "" | "=") {
            self.push(field, Kind::Assign, expression_end..colon);
        }
        if colon < text.len() {
            self.push(field, Kind::FieldSpec, colon + 1..text.len());
        }
        self.push(source, Kind::FieldClose, braces.end..braces.end + 1)
    }
}

/// The offset of the `}` that matches the `{` which `bytes` starts with.
fn closing_brace(bytes: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// Drops each backslash before `quote` or a brace. Also gives where each byte came from.
fn remove_escapes(raw: &str, quote: u8) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut offsets = Vec::new();
    let mut escaped = false;
    for (at, character) in raw.char_indices() {
        escaped = character == '\\' && !escaped;
        let next = raw.as_bytes().get(at + 1);
        if !(escaped && next.is_some_and(|next| [quote, b'{', b'}'].contains(next))) {
            text.push(character);
            offsets.extend(at..at + character.len_utf8());
        }
    }
    offsets.push(raw.len());
    (text, offsets)
}

//! Names what editors, word processors and web pages do to source, since it is hard to see.

use std::ops::Range;

use nytrix_base::{Code, Diagnostic, Span};

use super::{Lexer, Text, line_length};
use crate::token::Kind;

const SMART_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

impl Lexer {
    /// A CR alone ends no line, so a comment would hide the code after it.
    pub(super) fn refuse_lone_returns(&mut self, text: &str) {
        let return_in_first_line = |range: Range<usize>| {
            let part = &text[range.clone()];
            Some(range.start + part[..line_length(part)].trim_end().find('\r')?)
        };
        let only_line = (!text.trim_end().contains('\n')).then_some(0..text.len());
        let mut suspects = only_line.into_iter().chain(self.comments.iter().map(|it| it.range()));
        if let Some(at) = suspects.find_map(return_in_first_line) {
            let span = Span::new(self.file, at..at);
            let error = Diagnostic::error(Code::Encoding, span, "this line ends in CR alone");
            self.diagnostics.push(error.hint("save the file with LF or CR LF line ends"));
        }
    }

    /// A string that ends in a smart quote runs on to the next plain one, which may be far away.
    pub(super) fn unterminated_string(&mut self, source: Text, opener: Range<usize>) -> usize {
        if self.format_depth > 0 {
            return self.unterminated(source, opener, "string");
        }
        let has_smart_quote = |text: &str| text[..line_length(text)].contains(SMART_QUOTES);
        let earlier = self.tokens.iter().find(|token| {
            matches!(token.kind, Kind::Str | Kind::FormatText)
                && token.text.contains('\n')
                && has_smart_quote(&token.text)
        });
        let earlier = earlier.map(|token| token.span);
        let end = self.unterminated(source, opener.clone(), "string");
        if (earlier.is_some() || has_smart_quote(&source.text[opener.start..]))
            && let Some(error) = self.diagnostics.last_mut()
        {
            error.related.extend(earlier.map(|span| (span, "this string runs on".to_owned())));
            error.hints.push("a smart quote ends no string; write a plain one".to_owned());
        }
        end
    }
}

pub(super) fn describe_stray(character: char, span: Span) -> Diagnostic {
    let error = |what: &str| {
        Diagnostic::error(Code::StrayCharacter, span, format!("unexpected character{what}"))
    };
    match character {
        '“' | '”' | '„' => error(": a smart quote").hint("write `\"`").replace_with("\""),
        '‘' | '’' => error(": a smart quote").hint("write `'`").replace_with("'"),
        '–' | '—' | '−' => error(": a dash").hint("write `-`").replace_with("-"),
        '\u{a0}' | '\u{202f}' => {
            error(": a non-breaking space").hint("write a plain space").replace_with(" ")
        }
        '\u{feff}' => error(": a byte order mark").hint("delete it").replace_with(""),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {
            error(": an invisible one").hint("delete it").replace_with("")
        }
        _ if character.is_whitespace() => {
            error(": an unusual space").hint("write a plain space").replace_with(" ")
        }
        _ if character.is_alphanumeric() => error(&format!(" `{character}`"))
            .hint("outside strings and comments, only ASCII may appear"),
        _ if character.is_ascii_graphic() => error(&format!(" `{character}`")),
        _ => error(&format!(" U+{:04X}", character as u32)),
    }
}

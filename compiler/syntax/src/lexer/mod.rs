//! Text to tokens. logos finds each token; comments, numbers and strings are then scanned to their end.

mod format;
pub(crate) mod literal;
mod saving;

use std::ops::Range;

use logos::Logos;
use nytrix_base::{Code, Diagnostic, FileId, LineMark, Span};

use self::saving::describe_stray;
use crate::token::{Kind, Token, Tokens};

pub struct Lexed {
    pub tokens: Tokens,
    /// All else that is not white space: comments, a `#!` line and `#line` directives.
    pub comments: Vec<Span>,
    pub line_marks: Vec<LineMark>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn lex(file: FileId, text: &str) -> Lexed {
    lex_parts(file, text, std::iter::once(0..text.len()).collect())
}

/// Leaves out what is in none of the `parts`, which start and end between tokens.
pub(crate) fn lex_parts(file: FileId, text: &str, parts: Vec<Range<usize>>) -> Lexed {
    let mut lexer = Lexer {
        file,
        tokens: Vec::with_capacity(parts.iter().map(Range::len).sum::<usize>() / 5),
        comments: Vec::new(),
        line_marks: Vec::new(),
        diagnostics: Vec::new(),
        starts_line: true,
        format_depth: 0,
    };
    let mut start = if text.starts_with('\u{feff}') { 3 } else { 0 };
    if text[start..].starts_with("#!") {
        let end = start + line_length(&text[start..]);
        lexer.comments.push(Span::new(file, start..end));
        start = end;
    }
    for part in parts {
        let start = part.start.max(start);
        lexer.scan(Text { text: &text[start..part.end], origin: &|at| start + at });
    }
    lexer.refuse_lone_returns(text);
    let end = text.trim_end().len();
    let tokens = Tokens::new(lexer.tokens, Span::new(file, end..end));
    let Lexer { comments, line_marks, diagnostics, .. } = lexer;
    Lexed { tokens, comments, line_marks, diagnostics }
}

/// What is being scanned: the file, or the field of an f-string with its escapes removed.
#[derive(Clone, Copy)]
struct Text<'a> {
    text: &'a str,
    /// The offset in the file of an offset in `text`.
    origin: &'a dyn Fn(usize) -> usize,
}

struct Lexer {
    file: FileId,
    tokens: Vec<Token>,
    comments: Vec<Span>,
    line_marks: Vec<LineMark>,
    diagnostics: Vec<Diagnostic>,
    starts_line: bool,
    format_depth: u32,
}

impl Lexer {
    /// Scans to the end, or in a field to the `=` or `:` that ends its expression. Gives that offset.
    fn scan(&mut self, source: Text) -> usize {
        let mut logos = Kind::lexer(source.text);
        let mut field = format::FieldEnd::default();
        while let Some(found) = logos.next() {
            let range = logos.span();
            let end = match found {
                Ok(kind) if self.format_depth > 0 && field.ends_at(kind) => return range.start,
                Ok(kind) => self.token(source, kind, range.clone()),
                Err(()) => self.stray_character(source, range.start),
            };
            logos.bump(end.saturating_sub(range.end));
        }
        source.text.len()
    }

    /// Finishes the token that starts with `range`, and gives its end.
    fn token(&mut self, source: Text, kind: Kind, range: Range<usize>) -> usize {
        let Range { start, end } = range;
        let rest = &source.text[start..];
        match kind {
            Kind::LineBreak => {
                self.starts_line = true;
                end
            }
            Kind::Comment => {
                let end = self.comment(source, start);
                self.skip(source, start..end)
            }
            Kind::Number => self.push(source, kind, start..start + literal::number_length(rest)),
            Kind::Str => match literal::string_length(rest) {
                Some(length) => self.push(source, kind, start..start + length),
                None => self.unterminated_string(source, start..end),
            },
            Kind::FormatOpen => match literal::string_length(&rest[1..]) {
                Some(length) => self.format_string(source, start..start + 1 + length),
                None => self.unterminated_string(source, start..end),
            },
            Kind::Hash => match self.line_directive(source, start) {
                Some(end) => self.skip(source, start..end),
                None => self.push(source, kind, start..end),
            },
            Kind::Less if self.follows_include() => match rest[..line_length(rest)].find('>') {
                Some(close) => self.push(source, Kind::Str, start..start + close + 1),
                None => self.push(source, kind, start..end),
            },
            Kind::Foreign => self.foreign(source, start..end),
            _ => self.push(source, kind, start..end),
        }
    }

    fn span(&self, source: Text, range: Range<usize>) -> Span {
        Span::new(self.file, (source.origin)(range.start)..(source.origin)(range.end))
    }

    fn push(&mut self, source: Text, kind: Kind, range: Range<usize>) -> usize {
        let span = self.span(source, range.clone());
        self.tokens.push(Token {
            starts_line: std::mem::take(&mut self.starts_line),
            spaced: self.tokens.last().is_none_or(|last| last.span.end != span.start),
            ..Token::new(kind, &source.text[range.clone()], span)
        });
        range.end
    }

    fn skip(&mut self, source: Text, comment: Range<usize>) -> usize {
        if self.format_depth == 0 {
            self.comments.push(self.span(source, comment.clone()));
        }
        comment.end
    }

    fn follows_include(&self) -> bool {
        matches!(&self.tokens[..], [.., hash, word] if hash.kind == Kind::Hash && word.is_word("include"))
    }

    fn comment(&mut self, source: Text, start: usize) -> usize {
        let rest = &source.text[start + 1..];
        let word = &rest[..rest.find(|c| !is_name_character(c)).unwrap_or(rest.len())];
        let is_marker = word.starts_with(|c: char| !c.is_ascii_digit());
        let closer = match rest.as_bytes().first() {
            Some(b'{') => "};".to_owned(),
            Some(b'[') => "];".to_owned(),
            Some(b'(') => ");".to_owned(),
            Some(b'<') => ">;".to_owned(),
            _ if is_marker => format!("{word};"),
            _ => return start + 1 + line_length(rest),
        };
        let opener = start..start + closer.len();
        let closes =
            |at: &usize| !is_marker || (*at > 0 && !rest[..*at].ends_with(is_name_character));
        let Some(close) = rest.match_indices(&closer).map(|(at, _)| at).find(closes) else {
            let end = self.unterminated(source, opener, "comment");
            let hint = format!("it runs to `{closer}`; for a line comment, put a space after `;`");
            self.diagnostics
                .last_mut()
                .into_iter()
                .for_each(|error| error.hints.push(hint.clone()));
            return end;
        };
        let spans_lines = rest[..close].contains('\n');
        if spans_lines && !self.starts_line && word.starts_with(|c: char| c.is_ascii_lowercase()) {
            let message = format!("this comment hides the code up to the next `{closer}`");
            let warning =
                Diagnostic::warning(Code::SwallowedCode, self.span(source, opener), message);
            self.diagnostics.push(warning.hint("for a line comment, put a space after `;`"));
        }
        self.starts_line |= spans_lines;
        start + 1 + close + closer.len()
    }

    /// Takes `#line 40 "name"` or `# 40 "name"`, if that starts at `start`.
    fn line_directive(&mut self, source: Text, start: usize) -> Option<usize> {
        if self.format_depth > 0 || !(start == 0 || source.text[..start].ends_with('\n')) {
            return None;
        }
        let end = start + line_length(&source.text[start..]);
        let rest = &source.text[start + 1..end];
        let rest = rest.strip_prefix("line").unwrap_or(rest).strip_prefix([' ', '\t'])?.trim();
        let (number, name) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        let earlier = || self.line_marks.last().and_then(|mark| mark.file.clone());
        let file = name.split('"').nth(1).map(str::to_owned).or_else(earlier);
        let offset = (source.origin)(end) as u32 + 1;
        self.line_marks.push(LineMark { offset, line: number.parse().ok()?, file });
        Some(end)
    }

    fn unterminated(&mut self, source: Text, opener: Range<usize>, what: &str) -> usize {
        let span = self.span(source, opener.clone());
        self.diagnostics.push(Diagnostic::error(
            Code::Unterminated,
            span,
            format!("unterminated {what}"),
        ));
        self.push(source, Kind::Error, opener);
        source.text.len()
    }

    fn foreign(&mut self, source: Text, range: Range<usize>) -> usize {
        let operator = &source.text[range.clone()];
        let span = self.span(source, range.clone());
        if operator.starts_with('/') {
            let error = Diagnostic::error(
                Code::ForeignSyntax,
                span,
                format!("`{operator}` does not start a comment"),
            );
            let rest = &source.text[range.start..];
            if operator == "/*" {
                self.diagnostics.push(error.hint("a block comment is `;{ ... };`"));
                return range.start + rest.find("*/").map_or(line_length(rest), |close| close + 2);
            }
            let hint = "a comment starts with `;;`, and `/` on two integers gives an integer";
            self.diagnostics.push(error.hint(hint).replace_with(";;"));
            self.push(source, Kind::Error, range.clone());
            return range.start + line_length(rest);
        }
        let error = Diagnostic::error(
            Code::ForeignSyntax,
            span,
            format!("there is no `{operator}` operator"),
        );
        let write = |error: Diagnostic, spelling| {
            error.hint(format!("write `{spelling}`")).replace_with(spelling)
        };
        self.diagnostics.push(match operator {
            "===" | "!==" => write(error, &operator[..2]),
            "=>" => write(error, "->"),
            "+%" | "*%" => write(error, &operator[..1]).hint("arithmetic on `int` already wraps"),
            _ => error.hint(format!("write `x = x {} y`", operator.trim_end_matches('='))),
        });
        self.push(source, Kind::Error, range)
    }

    fn stray_character(&mut self, source: Text, start: usize) -> usize {
        let character = source.text[start..].chars().next().unwrap_or('\0');
        let range = start..start + character.len_utf8();
        // One report is enough for a line, such as one with a word in another script.
        let mut line = self.tokens.iter().rev().take(64);
        let earlier = line.find(|token| token.kind == Kind::Error || token.starts_line);
        if self.starts_line || earlier.is_none_or(|token| token.kind != Kind::Error) {
            self.diagnostics.push(describe_stray(character, self.span(source, range.clone())));
        }
        self.push(source, Kind::Error, range)
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

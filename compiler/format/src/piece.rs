//! The source as the formatter sees it: each token, with the comments and line breaks before it.

use nytrix_base::{Diagnostic, FileId};
use nytrix_syntax::{Kind, Part, Role};

/// A token. An f-string is one piece, since `{n = }` prints its own spaces. The last is `End`.
pub(crate) struct Piece<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub part: Part,
    pub comments: Vec<Comment<'a>>,
    /// Between the last comment, if there is one, and the token.
    pub gap: Gap,
    /// Whether a space parts it from the piece before, when they share a line.
    pub spaced: bool,
    /// The level of the line that it is on.
    pub indent: usize,
    pub gains_comma: bool,
    /// The bracket that it is inside, or that it closes.
    pub parent: Option<usize>,
    /// The first piece of its statement, member or list item.
    pub item: usize,
    /// For an opening bracket, its partner.
    pub closer: Option<usize>,
}

pub(crate) struct Comment<'a> {
    pub gap: Gap,
    pub text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    Within,
    NewLine,
    BlankLine,
}

impl Piece<'_> {
    pub fn starts_line(&self) -> bool {
        let breaks = |it: &Comment| it.gap != Gap::Within || it.text.contains('\n');
        self.gap != Gap::Within || self.comments.iter().any(breaks)
    }

    pub fn start_line(&mut self) {
        if !self.starts_line() {
            self.gap = Gap::NewLine;
        }
    }

    /// Moves it up to the line before, unless a comment is in the way.
    pub fn join_line(&mut self) {
        if self.comments.is_empty() {
            self.gap = Gap::Within;
        }
    }

    pub fn closes(&self) -> bool {
        self.kind.closes().is_some()
    }

    pub fn opens_block(&self) -> bool {
        self.part.role == Role::Block
    }

    pub fn opens_list(&self) -> bool {
        self.closer.is_some() && matches!(self.part.role, Role::Arguments | Role::Operand)
    }
}

pub(crate) fn read(file: FileId, source: &str) -> Result<Vec<Piece<'_>>, Vec<Diagnostic>> {
    let lexed = nytrix_syntax::lex(file, source);
    let (parts, parse_errors) = nytrix_syntax::outline(&lexed.tokens);
    let mut errors = lexed.diagnostics;
    errors.extend(parse_errors);
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        return Err(errors);
    }

    let tokens = lexed.tokens.as_slice();
    let mut reader = Reader { source, at: 0 };
    let mut comments = lexed.comments.iter().map(|span| span.range()).peekable();
    let mut pieces = Vec::with_capacity(parts.len());
    let mut index = 0;
    while let Some(&part) = parts.get(index) {
        let (kind, range) = match tokens.get(index) {
            Some(token) if token.kind == Kind::FormatOpen => {
                index += token.extent as usize;
                (Kind::Str, token.span.to(tokens[index].span).range())
            }
            Some(token) => (token.kind, token.span.range()),
            None => (Kind::End, source.len()..source.len()),
        };
        let mut before = Vec::new();
        while let Some(comment) = comments.next_if(|comment| comment.start < range.start) {
            let (gap, text) = reader.take(comment);
            before.push(Comment { gap, text: text.trim_ascii_end() });
        }
        let spaced = reader.at != range.start || !before.is_empty();
        let (gap, text) = reader.take(range);
        pieces.push(Piece {
            kind,
            text,
            part,
            comments: before,
            gap,
            spaced,
            indent: 0,
            gains_comma: false,
            parent: None,
            item: 0,
            closer: None,
        });
        index += 1;
    }
    link(&mut pieces);
    Ok(pieces)
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, range: std::ops::Range<usize>) -> (Gap, &'a str) {
        let skipped = &self.source.as_bytes()[self.at..range.start];
        let gap = match skipped.iter().filter(|&&byte| byte == b'\n').count() {
            0 => Gap::Within,
            1 => Gap::NewLine,
            _ => Gap::BlankLine,
        };
        self.at = range.end;
        (gap, &self.source[range])
    }
}

/// Fills in `parent`, `item` and `closer`.
fn link(pieces: &mut [Piece]) {
    let (mut parent, mut item) = (None, 0);
    for index in 0..pieces.len() {
        let piece = &mut pieces[index];
        if piece.part.starts_item {
            item = index;
        }
        (piece.parent, piece.item) = (parent, item);
        if piece.kind.opens() {
            (parent, item) = (Some(index), index + 1);
        } else if let Some(opener) = parent.filter(|_| piece.closes()) {
            pieces[opener].closer = Some(index);
            (parent, item) = (pieces[opener].parent, pieces[opener].item);
        }
    }
}

//! Pieces to text.

use nytrix_syntax::Kind;

use crate::INDENT;
use crate::piece::{Gap, Piece};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Keeps the byte order mark of `source`, and ends lines as its first line ends.
pub(crate) fn print(pieces: &[Piece], source: &str) -> String {
    let first_line = source.split_inclusive('\n').next().unwrap_or("");
    let line_end = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut printer = Printer { text: String::with_capacity(source.len()), line_end };
    for piece in pieces {
        for comment in &piece.comments {
            // A `#line` directive is one only in the first column.
            let is_directive = comment.text.starts_with('#');
            let indent = if is_directive { 0 } else { piece.indent + usize::from(piece.closes()) };
            printer.write(comment.gap, true, indent, comment.text);
        }
        if piece.kind == Kind::End {
            printer.write(Gap::NewLine, false, 0, "");
            break;
        }
        let clings = piece.closes() || piece.kind == Kind::Comma;
        let spaced = piece.spaced || (!piece.comments.is_empty() && !clings);
        printer.write(piece.gap, spaced, piece.indent, piece.text);
        if piece.gains_comma {
            printer.text.push(',');
        }
    }
    if source.starts_with(BYTE_ORDER_MARK) {
        printer.text.insert_str(0, BYTE_ORDER_MARK);
    }
    printer.text
}

struct Printer {
    text: String,
    line_end: &'static str,
}

impl Printer {
    fn write(&mut self, gap: Gap, spaced: bool, indent: usize, text: &str) {
        let (line_ends, spaces) = match gap {
            _ if self.text.is_empty() => (0, 0),
            Gap::Within => (0, usize::from(spaced)),
            Gap::NewLine => (1, indent * INDENT),
            Gap::BlankLine => (2, indent * INDENT),
        };
        (0..line_ends).for_each(|_| self.text.push_str(self.line_end));
        (0..spaces).for_each(|_| self.text.push(' '));
        self.text.push_str(text);
    }
}

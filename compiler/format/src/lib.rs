//! Lays out source in the one style of Nytrix. It changes white space and adds trailing commas, and
//! never respells a token or a comment. Line breaks are the writer's, until a line is too long.
//!
//! Every step is a loop over a flat list of tokens, so no input can exhaust the stack.

mod breaks;
mod indentation;
mod piece;
mod print;
mod spacing;
mod wrapping;

use nytrix_base::{Code, Diagnostic, FileId, limits};

use crate::piece::Piece;

/// The columns of a line, and of one level of indentation.
const WIDTH: usize = 100;
const INDENT: usize = 3;

/// The formatted text, or the syntax errors of `source`.
pub fn format(file: FileId, source: &str) -> Result<String, Vec<Diagnostic>> {
    if source.len() > limits::SOURCE_BYTES {
        return Err(vec![Diagnostic::unplaced(Code::Limit, "the file is too large to format")]);
    }
    let mut pieces = piece::read(file, source)?;
    spacing::space(&mut pieces);
    loop {
        breaks::settle(&mut pieces);
        indentation::indent(&mut pieces);
        if !wrapping::wrap(&mut pieces) {
            break;
        }
    }
    let formatted = print::print(&pieces, source);
    if formatted == source || reads_the_same(&pieces, &formatted) {
        return Ok(formatted);
    }
    let error = Diagnostic::unplaced(Code::Internal, "formatting would change what the file means");
    Err(vec![error.hint("this is a bug in the formatter; please report it, with the file")])
}

/// Line breaks and spaces can decide how Nytrix parses, and the result replaces someone's only copy.
fn reads_the_same(pieces: &[Piece], formatted: &str) -> bool {
    let Ok(again) = piece::read(FileId::program(0), formatted) else { return false };
    let mut again = again.iter();
    pieces.iter().all(|piece| {
        let is_same = again.next().is_some_and(|other| {
            (piece.text, piece.part.role, piece.part.starts_item, piece.comments.len())
                == (other.text, other.part.role, other.part.starts_item, other.comments.len())
        });
        is_same && (!piece.gains_comma || again.next().is_some())
    })
}

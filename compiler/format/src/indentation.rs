//! How far each line is indented.

use nytrix_syntax::Kind;

use crate::piece::Piece;

/// The file, a pair of brackets or a body without braces. Its fields are levels of indentation.
#[derive(Clone, Copy, Default)]
struct Frame {
    closer: usize,
    items: usize,
    /// The line on which the current item began.
    current_item: usize,
    /// The line of the latest keyword that takes a block. Its `}` and its `else` line up with it.
    keyword: usize,
    /// Whether that keyword's test is still going on.
    in_header: bool,
}

impl Frame {
    fn at(level: usize) -> Self {
        Self { closer: level, items: level + 1, ..Self::default() }.starting_item(level)
    }

    fn starting_item(self, level: usize) -> Self {
        Self { current_item: level, keyword: level, in_header: false, ..self }
    }
}

pub(crate) fn indent(pieces: &mut [Piece]) {
    let mut outer = Vec::new();
    let mut frame = Frame::default();
    let mut line = 0;
    for index in 0..pieces.len() {
        let piece = &pieces[index];
        for _ in 0..piece.part.ends_bodies {
            frame = outer.pop().unwrap_or_default();
        }
        if piece.starts_line() {
            line = level(pieces, index, frame);
        }
        if piece.part.starts_body {
            outer.push(frame);
            frame = Frame::at(line);
        } else if piece.part.starts_item {
            frame = frame.starting_item(line);
        }
        match piece.kind {
            Kind::If | Kind::Elif | Kind::While | Kind::For => {
                (frame.keyword, frame.in_header) = (line, true);
            }
            Kind::Fn | Kind::Lambda | Kind::Match | Kind::Comptime => frame.keyword = line,
            _ if piece.opens_block() => {
                outer.push(Frame { in_header: false, ..frame });
                frame = Frame::at(frame.keyword);
            }
            _ if piece.kind.opens() => outer.push(std::mem::replace(&mut frame, Frame::at(line))),
            _ if piece.closes() => frame = outer.pop().unwrap_or_default(),
            _ => {}
        }
        pieces[index].indent = line;
    }
}

fn level(pieces: &[Piece], index: usize, frame: Frame) -> usize {
    let piece = &pieces[index];
    let has_attributes = pieces[piece.item].kind == Kind::At;
    match piece.kind {
        _ if piece.closes() => frame.closer,
        _ if piece.part.starts_item => frame.items,
        _ if piece.opens_block() => frame.keyword,
        _ if piece.part.starts_body => frame.keyword + 1,
        Kind::End => 0,
        Kind::Else | Kind::Elif | Kind::Catch | Kind::Hash => frame.keyword,
        Kind::At | Kind::Fn | Kind::For | Kind::While if has_attributes => frame.current_item,
        // The rest of a test stands apart from the body under it.
        _ if frame.in_header => frame.keyword + 2,
        _ => frame.current_item + 1,
    }
}

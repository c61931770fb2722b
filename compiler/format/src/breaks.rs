//! The line breaks that follow from the structure, and from the breaks that are there already.

use nytrix_syntax::{Kind, Role};

use crate::piece::{Gap, Piece};

pub(crate) fn settle(pieces: &mut [Piece]) {
    for index in 1..pieces.len() {
        place_statement(pieces, index);
    }
    open_tall_blocks(pieces);
    for index in 1..pieces.len() {
        join_else(pieces, index);
        if let Some(opener) = pieces[index].parent.filter(|_| pieces[index].closes()) {
            finish_brackets(pieces, opener, index);
        }
    }
}

/// A statement has a line to itself, and its `{` stands on that line.
fn place_statement(pieces: &mut [Piece], index: usize) {
    let (left, piece) = (&pieces[index - 1], &pieces[index]);
    if piece.part.starts_item {
        let in_block = piece.parent.is_none_or(|opener| pieces[opener].opens_block());
        if in_block && !left.kind.opens() && left.kind != Kind::Comma {
            pieces[index].start_line();
        }
    } else if piece.opens_block() || (piece.closes() && left.kind.opens()) {
        pieces[index].join_line();
    }
}

/// A block is on one line, or has its contents on lines of their own. The blocks of one statement,
/// such as those of an `if` and its `else`, are alike.
fn open_tall_blocks(pieces: &mut [Piece]) {
    let mut holds_break = vec![false; pieces.len()];
    let mut has_tall_block = vec![false; pieces.len()];
    for (index, piece) in pieces.iter().enumerate().rev() {
        if let Some(opener) = piece.parent {
            holds_break[opener] |= holds_break[index] || piece.starts_line();
        }
        has_tall_block[piece.item] |= piece.opens_block() && holds_break[index];
    }
    for opener in 0..pieces.len() {
        let piece = &pieces[opener];
        let is_tall = piece.opens_block() && has_tall_block[piece.item];
        if let Some(closer) = piece.closer.filter(|&closer| is_tall && closer > opener + 1) {
            pieces[opener + 1].start_line();
            pieces[closer].start_line();
        }
    }
}

fn join_else(pieces: &mut [Piece], index: usize) {
    let (left, piece) = (&pieces[index - 1], &pieces[index]);
    let goes_on = matches!(piece.kind, Kind::Else | Kind::Elif | Kind::Catch)
        && !piece.part.starts_item
        && piece.part.ends_bodies == 0;
    if goes_on && left.kind == Kind::CloseBrace && left.starts_line() {
        pieces[index].join_line();
    }
}

/// Brackets that open at the end of a line close at the start of one, with no blank line inside
/// either.
fn finish_brackets(pieces: &mut [Piece], opener: usize, closer: usize) {
    let first = &mut pieces[opener + 1];
    let gap = first.comments.first_mut().map_or(&mut first.gap, |comment| &mut comment.gap);
    *gap = Gap::NewLine.min(*gap);
    if first.starts_line() {
        pieces[closer].start_line();
    }
    pieces[closer].gap = Gap::NewLine.min(pieces[closer].gap);
    pieces[closer - 1].gains_comma =
        pieces[closer].starts_line() && takes_trailing_comma(pieces, opener, closer);
}

fn takes_trailing_comma(pieces: &[Piece], opener: usize, closer: usize) -> bool {
    if closer == opener + 1 || matches!(pieces[closer - 1].kind, Kind::Comma | Kind::Ellipsis) {
        return false;
    }
    let last_item = pieces[closer].item;
    let has_commas = pieces[last_item - 1].kind == Kind::Comma;
    match pieces[opener].part.role {
        Role::Arguments => true,
        // It would make a tuple of a group.
        Role::Operand => has_commas || pieces[opener].kind != Kind::OpenParen,
        // A statement among the members, such as `def a = 1`, would take the comma for its own.
        Role::Block => has_commas && !pieces[last_item].kind.is_keyword(),
        Role::Plain | Role::Infix | Role::Postfix | Role::Profile => false,
    }
}

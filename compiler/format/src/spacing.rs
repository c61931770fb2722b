//! Which neighbours on a line have a space between them.

use nytrix_base::FileId;
use nytrix_syntax::{Kind, Role};

use crate::piece::Piece;

pub(crate) fn space(pieces: &mut [Piece]) {
    for index in 1..pieces.len() {
        let (left, right) = (&pieces[index - 1], &pieces[index]);
        pieces[index].spaced = wants_space(pieces, index) || would_merge(left, right);
    }
}

fn wants_space(pieces: &[Piece], index: usize) -> bool {
    let (left, right) = (&pieces[index - 1], &pieces[index]);
    let in_block = right.parent.is_none_or(|opener| pieces[opener].opens_block());
    if right.closes() {
        return in_block && !left.opens_block();
    }
    if right.kind == Kind::Comma || is_tight(pieces, left) || is_tight(pieces, right) {
        return false;
    }
    if left.kind.opens() {
        return left.opens_block();
    }
    if is_prefix(left) {
        return false;
    }
    if left.part.role == Role::Infix || right.part.starts_item || right.part.starts_body {
        return true;
    }
    match (right.kind, right.part.role) {
        (_, Role::Infix | Role::Operand) => true,
        (_, Role::Postfix) => false,
        (_, Role::Block) => !closes_header(pieces, left),
        (Kind::OpenBracket, _) => left.kind.is_keyword() && right.part.role == Role::Arguments,
        (Kind::OpenParen | Kind::Dot | Kind::QuestionDot | Kind::Colon, _) => false,
        (Kind::Less | Kind::Greater | Kind::ShiftRight, _) => false,
        // `3d` in the name of a module is two tokens.
        (Kind::Name, _) if left.kind == Kind::Number && index > 1 => {
            right.spaced || pieces[index - 2].kind != Kind::Dot
        }
        _ => true,
    }
}

/// Whether no space stands on either side of it: `0..n`, `xs[1:]`.
fn is_tight(pieces: &[Piece], piece: &Piece) -> bool {
    let is_index = |opener: &Piece| opener.kind == Kind::OpenBracket && !opener.opens_list();
    match (piece.kind, piece.part.role) {
        (Kind::DotDot, _) | (_, Role::Profile) => true,
        (Kind::Colon, Role::Plain) => piece.parent.is_some_and(|opener| is_index(&pieces[opener])),
        _ => false,
    }
}

fn is_prefix(piece: &Piece) -> bool {
    use Kind::*;
    let is_operator = matches!(piece.kind, Minus | Bang | Tilde | Ampersand | Star | Step);
    let is_in_type = matches!(piece.kind, Question | Coalesce | Less);
    let is_before_name = matches!(piece.kind, Dot | QuestionDot | Ellipsis | At | Hash);
    piece.part.role == Role::Plain && (is_operator || is_in_type || is_before_name)
}

/// Whether it is the `)` of `for(mut i = 0 i < n ++i){`.
fn closes_header(pieces: &[Piece], piece: &Piece) -> bool {
    let Some(opener) = piece.parent.filter(|_| piece.kind == Kind::CloseParen) else {
        return false;
    };
    pieces[opener].part.role == Role::Plain
        && matches!(pieces[opener - 1].kind, Kind::For | Kind::While | Kind::If | Kind::Elif)
}

/// Whether the two would be read as another token if they touched, as `- -x` and `r? .x` would.
fn would_merge(left: &Piece, right: &Piece) -> bool {
    let is_operator = |text: &str| text.bytes().all(|byte| b"-+*/&|^<>=!?.".contains(&byte));
    if !is_operator(left.text) || !is_operator(right.text) {
        return false;
    }
    let together = nytrix_syntax::lex(FileId::program(0), &[left.text, right.text].concat());
    together.tokens.as_slice().first().is_none_or(|first| first.text != left.text)
}

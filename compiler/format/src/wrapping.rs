//! Breaks the lines that are too long. Comments have no width here, and a line with no good place
//! to break stays as it is.

use std::ops::Range;

use nytrix_syntax::{Kind, Role};

use crate::piece::Piece;
use crate::{INDENT, WIDTH};

/// Taking a shorter list than this apart would gain little, and read badly.
const SHORTEST_LIST: usize = WIDTH / 4;

/// Breaks each long line at its outermost level. Tells whether any was broken.
pub(crate) fn wrap(pieces: &mut [Piece]) -> bool {
    let mut breaks = Vec::new();
    let mut start = 0;
    for end in 1..pieces.len() {
        if pieces[end].starts_line() || pieces[end].kind == Kind::End {
            breaks.extend(Line::too_long(pieces, start..end).iter().flat_map(Line::breaks));
            start = end;
        }
    }
    breaks.iter().for_each(|&index| pieces[index].start_line());
    !breaks.is_empty()
}

struct Line<'a> {
    pieces: &'a [Piece<'a>],
    range: Range<usize>,
    /// The column at which it starts, and then that after each piece.
    columns: Vec<usize>,
}

impl<'a> Line<'a> {
    fn too_long(pieces: &'a [Piece], range: Range<usize>) -> Option<Self> {
        let mut column = pieces[range.start].indent * INDENT;
        let mut columns = vec![column];
        for index in range.clone() {
            let piece = &pieces[index];
            if piece.text.contains('\n') {
                return None;
            }
            column += usize::from(piece.spaced && index > range.start);
            column += piece.text.chars().count() + usize::from(piece.gains_comma);
            columns.push(column);
        }
        (column > WIDTH).then_some(Self { pieces, range, columns })
    }

    /// The pieces that are to start new lines.
    fn breaks(&self) -> Vec<usize> {
        let ways = [
            Self::between_items,
            Self::inside_last_block,
            Self::after_logic,
            Self::before_methods,
            Self::inside_widest_list,
        ];
        ways.iter().map(|way| way(self)).find(|breaks| !breaks.is_empty()).unwrap_or_default()
    }

    fn between_items(&self) -> Vec<usize> {
        self.fill(&self.places(|_, piece| piece.part.starts_item))
    }

    /// A block that ends the line, but for the brackets of the calls that it is an argument of.
    fn inside_last_block(&self) -> Vec<usize> {
        let is_tail = |piece: &Piece| piece.closes() || piece.kind == Kind::Comma;
        let tail = self.range.clone().rev().take_while(|&index| is_tail(&self.pieces[index]));
        let mut brackets = tail.filter(|&index| self.pieces[index].closes()).filter_map(|closer| {
            let opener = self.pieces[closer].parent?;
            let is_usable = self.pieces[opener].opens_block()
                && (self.range.start..closer - 1).contains(&opener)
                && (self.is_outermost(opener) || self.fits(self.range.start..opener + 1, 0));
            is_usable.then_some((opener, closer))
        });
        let Some((opener, closer)) = brackets.next() else { return Vec::new() };
        let is_item = |piece: &Piece| piece.part.starts_item && piece.parent == Some(opener);
        (opener..closer).filter(|&index| is_item(&self.pieces[index])).collect()
    }

    fn after_logic(&self) -> Vec<usize> {
        self.fill(&self.operator_places(|left, _| matches!(left.kind, Kind::And | Kind::Or)))
    }

    fn before_methods(&self) -> Vec<usize> {
        let places = self.operator_places(|left, piece| {
            let follows_call = left.kind == Kind::CloseParen;
            piece.kind == Kind::Pipe || (piece.kind == Kind::Dot && follows_call)
        });
        if places.len() > 1 { places } else { Vec::new() }
    }

    fn inside_widest_list(&self) -> Vec<usize> {
        let (mut widest, mut breaks) = (SHORTEST_LIST, Vec::new());
        for opener in self.range.clone().filter(|&index| self.pieces[index].opens_list()) {
            let closer = self.pieces[opener].closer.unwrap_or(opener);
            if closer >= self.range.end || self.width(opener..closer) <= widest {
                continue;
            }
            let has_several_items = self.pieces[closer].item > opener + 1;
            let helps = self.fits(self.range.start..opener + 1, 0)
                && self.fits(closer..self.range.end, 0)
                && (has_several_items || self.fits(opener + 1..closer, INDENT + ",".len()));
            if helps {
                (widest, breaks) = (self.width(opener..closer), vec![opener + 1]);
            }
        }
        breaks
    }

    /// Those of `places` at which the line must break to keep as much as fits on each new one.
    fn fill(&self, places: &[usize]) -> Vec<usize> {
        let mut breaks = Vec::new();
        for (number, &place) in places.iter().enumerate() {
            let start = breaks.last().copied().unwrap_or(self.range.start);
            let end = places.get(number + 1).copied().unwrap_or(self.range.end);
            if !self.fits(start..end, 0) {
                breaks.push(place);
            }
        }
        breaks
    }

    /// The pieces outside the line's own brackets that pass `test`, which also sees the one before.
    fn places(&self, test: fn(&Piece, &Piece) -> bool) -> Vec<usize> {
        let passes = |index: usize| test(&self.pieces[index - 1], &self.pieces[index]);
        self.range.clone().skip(1).filter(|&it| self.is_outermost(it) && passes(it)).collect()
    }

    /// None on a line with a ternary, whose `?` and `:` must stay on one line.
    fn operator_places(&self, test: fn(&Piece, &Piece) -> bool) -> Vec<usize> {
        let is_ternary = |piece: &Piece| {
            matches!(piece.kind, Kind::Question | Kind::Colon) && piece.part.role == Role::Infix
        };
        let mut outermost = self.range.clone().filter(|&index| self.is_outermost(index));
        if outermost.any(|it| is_ternary(&self.pieces[it])) {
            Vec::new()
        } else {
            self.places(test)
        }
    }

    fn is_outermost(&self, index: usize) -> bool {
        self.pieces[index].parent.is_none_or(|opener| opener < self.range.start)
    }

    fn width(&self, part: Range<usize>) -> usize {
        let leading_space = self.pieces[part.start].spaced && part.start > self.range.start;
        let column = |index: usize| self.columns[index - self.range.start];
        column(part.end) - column(part.start) - usize::from(leading_space)
    }

    /// Whether `part` would fit on a line of its own, with `spare` columns left over.
    fn fits(&self, part: Range<usize>, spare: usize) -> bool {
        self.columns[0] + self.width(part) + spare <= WIDTH
    }
}

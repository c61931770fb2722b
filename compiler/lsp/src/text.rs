//! Between byte offsets and the protocol's positions: lines, and UTF-16 code units along them.

use std::ops::Range;

use lsp_types::Position;

pub(crate) struct Text {
    text: String,
    line_starts: Vec<usize>,
    /// For the end of each character that is not ASCII: its offset, and the bytes that all such
    /// characters so far have more than code units. One line may hold a whole program.
    surplus: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(text: String) -> Self {
        let (mut line_starts, mut surplus, mut total) = (vec![0], Vec::new(), 0);
        for (at, character) in text.char_indices() {
            let end = at + character.len_utf8();
            if character == '\n' || (character == '\r' && !text[end..].starts_with('\n')) {
                line_starts.push(end);
            } else if !character.is_ascii() {
                total += character.len_utf8() - character.len_utf16();
                surplus.push((end, total));
            }
        }
        Self { text, line_starts, surplus }
    }

    /// An editor that opens this file will not count its byte order mark.
    pub fn saved(bytes: &[u8]) -> Self {
        let mut text = Self::new(String::from_utf8_lossy(bytes).into());
        if text.text.starts_with('\u{feff}') {
            text.line_starts[0] = '\u{feff}'.len_utf8();
        }
        text
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes of a line, without its end.
    pub fn line(&self, number: u32) -> Range<usize> {
        let start =
            |number: usize| self.line_starts.get(number).copied().unwrap_or(self.text.len());
        let bytes = start(number as usize)..start(number as usize + 1);
        bytes.start..bytes.start + self.text[bytes].trim_end_matches(['\r', '\n']).len()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset).max(self.line_starts[0]);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.line_starts[line]);
        Position::new(line as u32, character as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut units = 0;
        let past = self.text[line.clone()].char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }

    fn units_before(&self, offset: usize) -> usize {
        let earlier = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - earlier.last().map_or(0, |&(_, total)| total)
    }
}

//! Converts between the compiler's byte offsets and positions in a JavaScript string.

use serde::Serialize;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize)]
pub struct Range {
    start: Position,
    end: Position,
}

pub struct LineIndex {
    text: Vec<u8>,
    /// Never empty.
    lines: Vec<LineStart>,
}

#[derive(Clone, Copy, Default)]
struct LineStart {
    bytes: usize,
    units: usize,
}

impl LineIndex {
    pub fn new(text: Vec<u8>) -> Self {
        let mut next = LineStart::default();
        let mut lines = Vec::new();
        for line in text.split(|&byte| byte == b'\n') {
            lines.push(next);
            next.bytes += line.len() + 1;
            next.units += length_in_units(line) + 1;
        }
        Self { text, lines }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn position(&self, byte: usize) -> Position {
        let byte = byte.min(self.text.len());
        let line = self.lines.partition_point(|start| start.bytes <= byte);
        let start = self.lines[line - 1];
        let units = length_in_units(&self.text[start.bytes..byte]);
        Position { offset: start.units + units, line, column: units + 1 }
    }
}

/// The start of the character that holds the code unit `units`, or the end of the text.
pub fn byte_offset(text: &[u8], mut units: usize) -> usize {
    let sizes = text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|it| (it.len_utf8(), it.len_utf16()));
        valid.chain((!chunk.invalid().is_empty()).then_some((chunk.invalid().len(), 1)))
    });
    let before = sizes.map_while(|(bytes, width)| {
        units = units.checked_sub(width)?;
        Some(bytes)
    });
    before.sum()
}

/// Invalid UTF-8 counts as the replacement characters that `TextDecoder` would make of it.
fn length_in_units(bytes: &[u8]) -> usize {
    let lengths = bytes.utf8_chunks().map(|chunk| {
        chunk.valid().encode_utf16().count() + usize::from(!chunk.invalid().is_empty())
    });
    lengths.sum()
}

//! The ways in which code and data refer to a place.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Field {
    Absolute64,
    /// x86-64: a distance from the field itself.
    Relative8,
    Relative32,
    /// aarch64: a distance in instructions, of so many bits.
    Branch14,
    Branch19,
    Branch26,
    /// aarch64: a distance in pages of 4 KiB, and the rest of an address in bytes or in words.
    Page,
    PageOffset,
    PageOffsetInWords,
}

impl Field {
    /// Makes the field that opens `bytes`, and lies at `place`, refer to `target`. Gives `None` if
    /// that is out of its reach.
    pub fn fill(self, bytes: &mut [u8], place: i64, target: i64) -> Option<()> {
        let distance = target - place;
        let bits = match self {
            Field::Absolute64 => return write(bytes, target.to_le_bytes()),
            Field::Relative8 => return write(bytes, i8::try_from(distance).ok()?.to_le_bytes()),
            Field::Relative32 => return write(bytes, i32::try_from(distance).ok()?.to_le_bytes()),
            Field::Branch14 => signed(distance / 4, 14)? << 5,
            Field::Branch19 => signed(distance / 4, 19)? << 5,
            Field::Branch26 => signed(distance / 4, 26)?,
            Field::Page => {
                let pages = signed((target >> 12) - (place >> 12), 21)?;
                (pages & 3) << 29 | (pages >> 2) << 5
            }
            Field::PageOffset => (target as u32 & 0xfff) << 10,
            Field::PageOffsetInWords => ((target as u32 & 0xfff) / 8) << 10,
        };
        let instruction = u32::from_le_bytes(*bytes.first_chunk()?);
        write(bytes, (instruction | bits).to_le_bytes())
    }
}

fn write<const N: usize>(bytes: &mut [u8], contents: [u8; N]) -> Option<()> {
    *bytes.first_chunk_mut()? = contents;
    Some(())
}

/// The low bits of a number that fits in them.
fn signed(number: i64, bits: u32) -> Option<u32> {
    matches!(number >> (bits - 1), 0 | -1).then_some(number as u32 & ((1 << bits) - 1))
}

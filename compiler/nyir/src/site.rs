//! Places in the user's source, as instructions carry them.

use serde::{Deserialize, Serialize};

/// The place in the user's source that a panic in a call reports. Library code has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site(pub u64);

impl Site {
    pub const NONE: Site = Site(0);

    /// Packed as `runtime/source/panic.ny` unpacks it.
    pub fn new(file: usize, line: u32, column: u32) -> Site {
        Site(
            (file as u64) << 44
                | u64::from(line.min(0xfff_ffff)) << 16
                | u64::from(column.min(0xffff)),
        )
    }

    pub fn file(self) -> usize {
        (self.0 >> 44) as usize
    }

    pub fn line(self) -> u32 {
        (self.0 >> 16) as u32 & 0xfff_ffff
    }
}

/// The line of the user's source that an instruction came from, for dumps and debuggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine(u32);

impl SourceLine {
    pub const NONE: SourceLine = SourceLine(0);
    const LINE_BITS: u32 = 22;

    /// `NONE` for a site whose numbers do not fit.
    pub fn of(site: Site) -> SourceLine {
        let (file, line) = (site.0 >> 44, site.0 >> 16 & 0xfff_ffff);
        match u32::try_from(file << Self::LINE_BITS | line) {
            Ok(packed) if line >> Self::LINE_BITS == 0 => SourceLine(packed),
            _ => Self::NONE,
        }
    }

    pub fn file_and_line(self) -> Option<(usize, u32)> {
        let line = self.0 % (1 << Self::LINE_BITS);
        (line > 0).then_some(((self.0 >> Self::LINE_BITS) as usize, line))
    }
}

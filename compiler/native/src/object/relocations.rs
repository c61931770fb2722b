//! What each format calls the references of an image.

use object::write::{self, SectionId};
use object::{BinaryFormat, RelocationEncoding, RelocationFlags, RelocationKind, elf, macho};

use super::Writer;
use crate::Error;
use crate::field::Field;
use crate::image::{Relocation, Route};

pub fn generic(kind: RelocationKind, size: u8) -> RelocationFlags {
    RelocationFlags::Generic { kind, encoding: RelocationEncoding::Generic, size }
}

impl Writer<'_> {
    pub(super) fn relocate(
        &mut self,
        section: SectionId,
        relocation: &Relocation,
    ) -> Result<(), Error> {
        let Relocation { offset, field, route, symbol, addend } = *relocation;
        let flags = match (field, route) {
            (Field::Absolute64, _) => generic(RelocationKind::Absolute, 64),
            (Field::Relative32, Route::Direct) => generic(RelocationKind::Relative, 32),
            (Field::Relative32, Route::Call) => generic(RelocationKind::PltRelative, 32),
            (Field::Relative32, Route::Slot) => generic(RelocationKind::GotRelative, 32),
            _ => self.aarch64_flags(field, route),
        };
        let relocation = write::Relocation {
            offset: offset as u64,
            symbol: self.symbols[symbol],
            addend,
            flags,
        };
        Ok(self.object.add_relocation(section, relocation)?)
    }

    fn aarch64_flags(&self, field: Field, route: Route) -> RelocationFlags {
        let (in_elf, in_macho) = match (field, route) {
            (Field::Page, Route::Slot) => {
                (elf::R_AARCH64_ADR_GOT_PAGE, macho::ARM64_RELOC_GOT_LOAD_PAGE21)
            }
            (Field::Page, _) => (elf::R_AARCH64_ADR_PREL_PG_HI21, macho::ARM64_RELOC_PAGE21),
            (_, Route::Slot) => {
                (elf::R_AARCH64_LD64_GOT_LO12_NC, macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12)
            }
            (_, Route::Call) => (elf::R_AARCH64_CALL26, macho::ARM64_RELOC_BRANCH26),
            (Field::PageOffset, _) => {
                (elf::R_AARCH64_ADD_ABS_LO12_NC, macho::ARM64_RELOC_PAGEOFF12)
            }
            (_, Route::Direct) => (elf::R_AARCH64_LDST64_ABS_LO12_NC, macho::ARM64_RELOC_PAGEOFF12),
        };
        if self.object.format() == BinaryFormat::Elf {
            return RelocationFlags::Elf { r_type: in_elf };
        }
        let r_pcrel = matches!(field, Field::Page | Field::Branch26);
        RelocationFlags::MachO { r_type: in_macho, r_pcrel, r_length: 2 }
    }
}

//! Takes what gimli writes into sections of the object.

use cranelift_entity::EntityRef;
use gimli::write::{Address, EndianVec, RelocateWriter, Relocation, RelocationTarget};
use gimli::{Encoding, Format, LittleEndian};
use object::write::{self, SectionId};
use object::{BinaryFormat, RelocationKind};

use super::Writer;
use super::relocations::generic;
use crate::Error;
use crate::image::Symbol;

pub fn encoding(version: u16) -> Encoding {
    Encoding { address_size: 8, format: Format::Dwarf32, version }
}

pub fn address_of(symbol: Symbol) -> Address {
    Address::Symbol { symbol: symbol.index(), addend: 0 }
}

#[derive(Clone)]
pub struct DwarfSection {
    pub bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl Default for DwarfSection {
    fn default() -> Self {
        Self { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for DwarfSection {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

impl Writer<'_> {
    /// `others` has the sections that this one may point into.
    pub(super) fn fill_dwarf(
        &mut self,
        section: SectionId,
        contents: &DwarfSection,
        others: &[(gimli::SectionId, SectionId)],
    ) -> Result<(), Error> {
        let alignment = if others.is_empty() { 8 } else { 1 };
        self.object.append_section_data(section, contents.bytes.slice(), alignment);
        for relocation in &contents.relocations {
            match relocation.target {
                RelocationTarget::Symbol(symbol) => {
                    self.refer_to_code(section, relocation, Symbol::new(symbol))?
                }
                RelocationTarget::Section(wanted) => {
                    let other = others.iter().find(|(id, _)| *id == wanted);
                    let (_, other) =
                        other.ok_or_else(|| Error::Internal(format!("{wanted:?} is missing")))?;
                    self.refer_to_section(section, relocation, *other)?;
                }
            }
        }
        Ok(())
    }

    fn refer_to_code(
        &mut self,
        section: SectionId,
        relocation: &Relocation,
        function: Symbol,
    ) -> write::Result<()> {
        let (offset, symbol) = (relocation.offset as u64, self.symbols[function]);
        let with = |kind, addend| write::Relocation {
            offset,
            symbol,
            addend,
            flags: generic(kind, relocation.size * 8),
        };
        match (self.object.format(), relocation.eh_pe) {
            // Mach-O has no relative reference in data, only the difference of two symbols.
            (BinaryFormat::MachO, Some(_)) => {
                let start = Some(self.object.section_symbol(section));
                let difference = with(RelocationKind::Absolute, relocation.addend - offset as i64);
                self.object.add_relocation_with_subtractor(section, difference, start)
            }
            (_, Some(_)) => self
                .object
                .add_relocation(section, with(RelocationKind::Relative, relocation.addend)),
            (_, None) => self
                .object
                .add_relocation(section, with(RelocationKind::Absolute, relocation.addend)),
        }
    }

    fn refer_to_section(
        &mut self,
        section: SectionId,
        relocation: &Relocation,
        other: SectionId,
    ) -> write::Result<()> {
        let Relocation { offset, size, addend, .. } = *relocation;
        let kind = match self.object.format() {
            // Its debugging sections stay in the object file, where nothing moves them.
            BinaryFormat::MachO => {
                let field =
                    &mut self.object.section_mut(section).data_mut()[offset..][..size.into()];
                field.copy_from_slice(&addend.to_le_bytes()[..size.into()]);
                return Ok(());
            }
            BinaryFormat::Coff => RelocationKind::SectionOffset,
            _ => RelocationKind::Absolute,
        };
        let (symbol, flags) = (self.object.section_symbol(other), generic(kind, size * 8));
        self.object.add_relocation(
            section,
            write::Relocation { offset: offset as u64, symbol, addend, flags },
        )
    }
}

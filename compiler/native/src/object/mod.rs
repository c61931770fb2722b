//! An image as an ELF, Mach-O or COFF object file, which is position-independent.

mod dwarf;
mod lines;
mod relocations;
mod unwind;

use cranelift_entity::PrimaryMap;
use nytrix_base::{Arch, Os};
use object::write::{
    self, MachOBuildVersion, Object, SectionId, StandardSection, SymbolId, SymbolSection,
};
use object::{
    Architecture, BinaryFormat, Endianness, SectionKind, SymbolFlags, SymbolKind, SymbolScope,
};

use crate::Error;
use crate::image::{Extent, Image, Section, Symbol};

/// The first with aarch64.
const OLDEST_MACOS: u32 = 11 << 16;

impl From<write::Error> for Error {
    fn from(error: write::Error) -> Self {
        Error::Internal(format!("no object file could be written: {error}"))
    }
}

impl From<gimli::write::Error> for Error {
    fn from(error: gimli::write::Error) -> Self {
        Error::Internal(format!("no DWARF could be written: {error}"))
    }
}

struct Writer<'a> {
    image: &'a Image,
    object: Object<'a>,
    symbols: PrimaryMap<Symbol, SymbolId>,
}

impl Image {
    pub fn object(&self, debug_info: bool) -> Result<Vec<u8>, Error> {
        let mut writer =
            Writer { image: self, object: empty_object(self), symbols: PrimaryMap::new() };
        let sections = Section::ALL.map(|section| writer.add_section(section));
        writer.add_symbols(sections);
        for (section, relocation) in &self.relocations {
            writer.relocate(sections[*section as usize], relocation)?;
        }
        writer.add_unwind_tables()?;
        if debug_info {
            writer.add_line_tables()?;
        }
        Ok(writer.object.write()?)
    }
}

fn empty_object(image: &Image) -> Object<'_> {
    let architecture = match image.target.arch() {
        Arch::Aarch64 => Architecture::Aarch64,
        Arch::X86_64 | Arch::Wasm32 => Architecture::X86_64,
    };
    let format = match image.target.os() {
        Os::Macos => BinaryFormat::MachO,
        Os::Windows => BinaryFormat::Coff,
        Os::Linux | Os::Wasm => BinaryFormat::Elf,
    };
    let mut object = Object::new(format, architecture, Endianness::Little);
    if format == BinaryFormat::Elf {
        // Without this note, the linker would make the stack executable.
        object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
    } else if format == BinaryFormat::MachO {
        let mut version = MachOBuildVersion::default();
        (version.platform, version.minos) = (object::macho::PLATFORM_MACOS, OLDEST_MACOS);
        object.set_macho_build_version(version);
    }
    object
}

impl Writer<'_> {
    fn add_section(&mut self, section: Section) -> SectionId {
        let id = self.object.section_id(match section {
            Section::Text => StandardSection::Text,
            Section::Constants => StandardSection::ReadOnlyData,
            Section::Data => StandardSection::Data,
            Section::Zeros => StandardSection::UninitializedData,
        });
        let alignment = Section::ALIGNMENT as u64;
        if section == Section::Zeros {
            self.object.append_section_bss(id, self.image.size(section) as u64, alignment);
        } else {
            self.object.set_section_data(id, self.image.contents(section), alignment);
        }
        id
    }

    fn add_symbols(&mut self, sections: [SectionId; 4]) {
        for symbol in self.image.symbols.values() {
            let is_data = symbol.extent.is_some_and(|extent| extent.section != Section::Text);
            let section =
                |extent: Extent| SymbolSection::Section(sections[extent.section as usize]);
            self.symbols.push(self.object.add_symbol(write::Symbol {
                name: symbol.name.as_bytes().to_vec(),
                value: symbol.extent.map_or(0, |extent| extent.offset as u64),
                size: symbol.extent.map_or(0, |extent| extent.size as u64),
                kind: if is_data { SymbolKind::Data } else { SymbolKind::Text },
                scope: if symbol.is_public {
                    SymbolScope::Dynamic
                } else {
                    SymbolScope::Compilation
                },
                weak: false,
                section: symbol.extent.map_or(SymbolSection::Undefined, section),
                flags: SymbolFlags::None,
            }));
        }
    }
}

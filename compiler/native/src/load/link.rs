//! What a linker does, for one image at one address. A library may lie too far away for a call, so
//! each import gets a slot for its address, and a stub that jumps through the slot.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use nytrix_base::Arch;

use crate::field::Field;
use crate::image::{Image, Route, Section, Symbol};

const STUB_BYTES: usize = 16;
const SLOT_BYTES: usize = 8;

/// `jmp [rip + slot]`
const X86_64_STUB: [u8; 2] = [0xff, 0x25];
/// `adrp x16, slot; ldr x16, [x16, :lo12:slot]; br x16`
const AARCH64_STUB: [u32; 3] = [0x9000_0010, 0xf940_0210, 0xd61f_0200];

/// Where everything goes, from the start of the image's pages.
pub struct Plan<'a> {
    image: &'a Image,
    /// Only those that something refers to.
    imports: Vec<Symbol>,
    import_numbers: SecondaryMap<Symbol, Option<usize>>,
    sections: [usize; 4],
    stubs: usize,
    slots: usize,
    /// Whole pages. The rest is writable.
    pub code: Range<usize>,
    pub read_only: Range<usize>,
    pub size: usize,
}

impl<'a> Plan<'a> {
    pub fn new(image: &'a Image, page_bytes: usize) -> Self {
        let (mut imports, mut import_numbers) = (Vec::new(), SecondaryMap::<_, Option<_>>::new());
        for symbol in image.relocations.iter().map(|(_, relocation)| relocation.symbol) {
            if image.symbols[symbol].extent.is_none() && import_numbers[symbol].is_none() {
                import_numbers[symbol] = Some(imports.len());
                imports.push(symbol);
            }
        }
        let after = |start: usize, section| {
            (start + image.size(section)).next_multiple_of(Section::ALIGNMENT)
        };
        let stubs = after(0, Section::Text);
        let constants = (stubs + imports.len() * STUB_BYTES).next_multiple_of(page_bytes);
        let slots = after(constants, Section::Constants);
        let data = (slots + imports.len() * SLOT_BYTES).next_multiple_of(page_bytes);
        let zeros = after(data, Section::Data);
        Self {
            image,
            imports,
            import_numbers,
            sections: [0, constants, data, zeros],
            stubs,
            slots,
            code: 0..constants,
            read_only: constants..data,
            size: after(zeros, Section::Zeros),
        }
    }

    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.imports.iter().map(|&symbol| self.image.symbols[symbol].name.as_str())
    }

    /// Of a symbol that is no import.
    pub fn offset_of(&self, symbol: Symbol) -> usize {
        let extent = self.image.symbols[symbol].extent;
        extent.map_or(0, |extent| self.sections[extent.section as usize] + extent.offset)
    }

    /// Takes zeroed memory that will lie at `base`, and the address of each import. Gives `None`
    /// if something is out of reach.
    pub fn write(&self, memory: &mut [u8], base: usize, imports: &[usize]) -> Option<()> {
        let mut memory = Memory { bytes: memory, base };
        for section in Section::ALL {
            memory.put(self.sections[section as usize], self.image.contents(section));
        }
        for (number, &address) in imports.iter().enumerate() {
            let (stub, slot) = (self.stubs + number * STUB_BYTES, self.slots + number * SLOT_BYTES);
            memory.put(slot, &(address as u64).to_le_bytes());
            self.write_stub(&mut memory, stub, (base + slot) as i64)?;
        }
        for (section, relocation) in &self.image.relocations {
            let target = match (self.import_numbers[relocation.symbol], relocation.route) {
                (None, _) => base + self.offset_of(relocation.symbol),
                (Some(number), Route::Direct) => imports[number],
                (Some(number), Route::Call) => base + self.stubs + number * STUB_BYTES,
                (Some(number), Route::Slot) => base + self.slots + number * SLOT_BYTES,
            };
            let offset = self.sections[*section as usize] + relocation.offset;
            memory.fill(offset, relocation.field, target as i64 + relocation.addend)?;
        }
        Some(())
    }

    fn write_stub(&self, memory: &mut Memory, stub: usize, slot: i64) -> Option<()> {
        if self.image.target.arch() == Arch::Aarch64 {
            memory.put(stub, AARCH64_STUB.map(u32::to_le_bytes).as_flattened());
            memory.fill(stub, Field::Page, slot)?;
            memory.fill(stub + 4, Field::PageOffsetInWords, slot)
        } else {
            memory.put(stub, &X86_64_STUB);
            memory.fill(stub + X86_64_STUB.len(), Field::Relative32, slot - 4)
        }
    }
}

struct Memory<'a> {
    bytes: &'a mut [u8],
    base: usize,
}

impl Memory<'_> {
    fn put(&mut self, offset: usize, contents: &[u8]) {
        self.bytes[offset..][..contents.len()].copy_from_slice(contents);
    }

    fn fill(&mut self, offset: usize, field: Field, target: i64) -> Option<()> {
        field.fill(&mut self.bytes[offset..], (self.base + offset) as i64, target)
    }
}

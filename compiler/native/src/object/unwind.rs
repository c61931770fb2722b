//! The tables by which a debugger or a profiler finds each caller's frame.

use gimli::write::{
    CallFrameInstruction, CommonInformationEntry, EhFrame, FrameDescriptionEntry, FrameTable,
};
use gimli::{Register, constants};
use nytrix_base::{Arch, Os};
use object::write::{self, StandardSection};
use object::{RelocationKind, SectionKind};

use super::Writer;
use super::dwarf::{DwarfSection, address_of, encoding};
use super::relocations::generic;
use crate::Error;
use crate::code::Unwind;
use crate::machine::Reg;

/// DWARF's numbers for the first eight integer registers of x86-64.
const X86_64_NUMBERS: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];

/// Windows' unwind codes.
const PUSH_NONVOLATILE: u8 = 0;
const ALLOCATE_LARGE: u8 = 1;
const ALLOCATE_SMALL: u8 = 2;
const SAVE_XMM_FAR: u8 = 9;

impl Writer<'_> {
    pub(super) fn add_unwind_tables(&mut self) -> Result<(), Error> {
        if self.image.target.os() == Os::Windows {
            self.add_windows_tables()
        } else {
            self.add_eh_frame()
        }
    }

    fn add_eh_frame(&mut self) -> Result<(), Error> {
        let arch = self.image.target.arch();
        let mut table = FrameTable::default();
        let common = table.add_cie(on_entry(arch));
        for routine in &self.image.routines {
            let mut entry =
                FrameDescriptionEntry::new(address_of(routine.symbol), routine.extent.size as u32);
            for &(offset, step) in &routine.code.unwind {
                rules(arch, step)
                    .into_iter()
                    .for_each(|rule| entry.add_instruction(offset as u32, rule));
            }
            table.add_fde(common, entry);
        }
        let mut contents = EhFrame(DwarfSection::default());
        table.write_eh_frame(&mut contents)?;
        let section = self.object.section_id(StandardSection::EhFrame);
        self.fill_dwarf(section, &contents.0, &[])
    }

    fn add_windows_tables(&mut self) -> Result<(), Error> {
        let [functions, descriptions] = [b".pdata", b".xdata"].map(|name| {
            self.object.add_section(Vec::new(), name.to_vec(), SectionKind::ReadOnlyData)
        });
        let first_description = self.object.section_symbol(descriptions);
        for routine in &self.image.routines {
            let description = self.object.append_section_data(
                descriptions,
                &windows_description(&routine.code.unwind),
                4,
            );
            let entry = self.object.append_section_data(functions, &[0; 12], 4);
            let function = self.symbols[routine.symbol];
            let fields = [
                (function, 0),
                (function, routine.extent.size as i64),
                (first_description, description as i64),
            ];
            for ((symbol, addend), offset) in fields.into_iter().zip((entry..).step_by(4)) {
                let flags = generic(RelocationKind::ImageOffset, 32);
                self.object.add_relocation(
                    functions,
                    write::Relocation { offset, symbol, addend, flags },
                )?;
            }
        }
        Ok(())
    }
}

fn on_entry(arch: Arch) -> CommonInformationEntry {
    let (stack_pointer, return_address, depth) = match arch {
        Arch::Aarch64 => (gimli::AArch64::SP, gimli::AArch64::X30, 0),
        Arch::X86_64 | Arch::Wasm32 => (gimli::X86_64::RSP, gimli::X86_64::RA, 8),
    };
    let mut entry = CommonInformationEntry::new(encoding(1), 1, -8, return_address);
    entry.fde_address_encoding = constants::DW_EH_PE_pcrel | constants::DW_EH_PE_sdata4;
    entry.add_instruction(CallFrameInstruction::Cfa(stack_pointer, depth));
    if depth > 0 {
        entry.add_instruction(CallFrameInstruction::Offset(return_address, -depth));
    }
    entry
}

fn rules(arch: Arch, step: Unwind) -> Vec<CallFrameInstruction> {
    let depth = |bytes: u32| CallFrameInstruction::CfaOffset(bytes as i32);
    let saved =
        |reg, bytes: u32| CallFrameInstruction::Offset(dwarf_register(arch, reg), -(bytes as i32));
    match step {
        Unwind::Depth(bytes) => vec![depth(bytes)],
        Unwind::Pushed(reg, bytes) => vec![depth(bytes), saved(reg, bytes)],
        Unwind::Saved(reg, bytes) => vec![saved(reg, bytes)],
        Unwind::Leaving => vec![CallFrameInstruction::RememberState],
        Unwind::Left => vec![CallFrameInstruction::RestoreState],
    }
}

fn dwarf_register(arch: Arch, reg: Reg) -> Register {
    let number = u16::from(reg.number());
    Register(match (arch, reg.is_float()) {
        (Arch::Aarch64, false) => number,
        (Arch::Aarch64, true) => gimli::AArch64::V0.0 + number,
        (_, false) => X86_64_NUMBERS.get(usize::from(number)).copied().unwrap_or(number),
        (_, true) => gimli::X86_64::XMM0.0 + number,
    })
}

/// An `UNWIND_INFO`: the prologue's steps, last first. Windows knows an epilogue by its shape.
fn windows_description(steps: &[(usize, Unwind)]) -> Vec<u8> {
    let (mut codes, mut depth, mut prologue_bytes) = (Vec::new(), 8, 0);
    for &(offset, step) in steps {
        let code = |operation: u8, detail: u8, operand: &[u8]| {
            [&[offset as u8, detail << 4 | operation], operand].concat()
        };
        codes.push(match step {
            Unwind::Pushed(reg, _) => code(PUSH_NONVOLATILE, reg.number(), &[]),
            Unwind::Depth(bytes) => match bytes - depth {
                small @ ..=128 => code(ALLOCATE_SMALL, small as u8 / 8 - 1, &[]),
                large => code(ALLOCATE_LARGE, 1, &large.to_le_bytes()),
            },
            Unwind::Saved(reg, bytes) => {
                code(SAVE_XMM_FAR, reg.number(), &(depth - bytes).to_le_bytes())
            }
            Unwind::Leaving | Unwind::Left => break,
        });
        if let Unwind::Pushed(_, bytes) | Unwind::Depth(bytes) = step {
            depth = bytes;
        }
        prologue_bytes = offset as u8;
    }
    codes.reverse();
    let (version, codes) = (1, codes.concat());
    let mut description =
        [&[version, prologue_bytes, (codes.len() / 2) as u8, 0], &codes[..]].concat();
    description.resize(description.len().next_multiple_of(4), 0);
    description
}

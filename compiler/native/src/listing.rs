//! An image's code as text. Disassemblers read it back, so it shows what the processor will see.

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, MemorySizeOptions};
use nytrix_base::Arch;
use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

use crate::field::Field;
use crate::image::{Image, Relocation, Route, Routine, Section};

/// The length and the text of each instruction.
pub(crate) fn disassemble(arch: Arch, bytes: &[u8]) -> Vec<(usize, String)> {
    if arch == Arch::Aarch64 {
        let decode = |word: &[u8]| match InstDecoder::default().decode(&mut U8Reader::new(word)) {
            Ok(instruction) => (4, instruction.to_string()),
            Err(error) => (4, format!("({error})")),
        };
        return bytes.chunks(4).map(decode).collect();
    }
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    options.set_rip_relative_addresses(true);
    options.set_signed_immediate_operands(true);
    options.set_space_after_operand_separator(true);
    options.set_memory_size_options(MemorySizeOptions::Default);
    let describe = |instruction: iced_x86::Instruction| {
        // On a 32-bit host, iced would call a number small by its low half alone.
        let is_wide = instruction.op1_kind() == iced_x86::OpKind::Immediate64;
        formatter.options_mut().set_small_hex_numbers_in_decimal(!is_wide);
        let mut text = String::new();
        formatter.format(&instruction, &mut text);
        (instruction.len(), text)
    };
    Decoder::new(64, bytes, DecoderOptions::NONE).into_iter().map(describe).collect()
}

impl Image {
    /// With `source_lines`, an instruction whose line is known ends in `; FILE:LINE`.
    pub fn listing(&self, source_lines: bool) -> String {
        let routines: Vec<_> =
            self.routines.iter().map(|routine| self.list(routine, source_lines)).collect();
        routines.join("\n")
    }

    fn list(&self, routine: &Routine, source_lines: bool) -> String {
        let code = &routine.code;
        let targets = code.jumps.iter().map(|jump| &jump.target).chain(&code.tabled);
        let mut labels: BTreeMap<_, _> = targets.map(|label| (code.labels[label.0], 0)).collect();
        labels.values_mut().zip(1..).for_each(|(number, next)| *number = next);
        let mut jumps = code.jumps.iter().peekable();
        let mut relocations = code.relocations.iter().peekable();
        let mut lines = code.lines.iter().filter(|_| source_lines).peekable();

        let bytes = &self.contents(Section::Text)[routine.extent.offset..][..routine.extent.size];
        let mut listing = format!("{}:\n", self.symbols[routine.symbol].name);
        let (mut start, mut position) = (0, None);
        for (length, mut text) in disassemble(self.target.arch(), bytes) {
            if let Some(number) = labels.get(&start) {
                listing += &format!(".L{number}:\n");
            }
            let end = start + length;
            if let Some(jump) = jumps.next_if(|jump| jump.offset < end) {
                text =
                    with_last_operand(&text, &format!(".L{}", labels[&code.labels[jump.target.0]]));
            }
            if let Some(relocation) = relocations.next_if(|relocation| relocation.offset < end) {
                text = self.with_symbol(&text, relocation, end);
            }
            position =
                lines.next_if(|(offset, _)| *offset < end).map(|(_, line)| *line).or(position);
            let place = position
                .and_then(|(file, line)| Some(format!(" ; {}:{line}", self.files.get(file)?)));
            listing += &format!("    {text}{}\n", place.unwrap_or_default());
            start = end;
        }
        listing
    }

    fn with_symbol(&self, text: &str, relocation: &Relocation, end: usize) -> String {
        let Relocation { offset, field, route, symbol, addend } = *relocation;
        // x86-64 counts from the end of the instruction.
        let added = addend + if field == Field::Relative32 { (end - offset) as i64 } else { 0 };
        let mut name = self.symbols[symbol].name.to_string();
        if route == Route::Slot {
            name += "@got";
        } else if added != 0 {
            name += &format!("{added:+}");
        }
        match field {
            Field::Relative32 if route != Route::Call => {
                text.replace("[rip]", &format!("[rip+{name}]"))
            }
            Field::PageOffset => with_last_operand(text, &format!(":lo12:{name}")),
            Field::PageOffsetInWords => text.replace(']', &format!(", :lo12:{name}]")),
            _ => with_last_operand(text, &name),
        }
    }
}

fn with_last_operand(text: &str, operand: &str) -> String {
    format!("{} {operand}", text.rsplit_once(' ').map_or(text, |(rest, _)| rest))
}

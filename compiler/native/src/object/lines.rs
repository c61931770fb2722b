//! DWARF for the functions that have source lines: their names, and a line for each address.

use gimli::write::{
    AttributeValue, DwarfUnit, FileId, LineProgram, LineString, Range, RangeList, Sections,
};
use gimli::{LineEncoding, constants as dw};
use object::write::StandardSegment;
use object::{BinaryFormat, SectionKind};

use super::Writer;
use super::dwarf::{DwarfSection, address_of, encoding};
use crate::Error;
use crate::image::{Image, Routine};

impl Writer<'_> {
    pub(super) fn add_line_tables(&mut self) -> Result<(), Error> {
        let Some(mut unit) = describe(self.image) else { return Ok(()) };
        let mut written = Sections::new(DwarfSection::default());
        unit.write(&mut written)?;
        let mut sections = Vec::new();
        written.for_each(|id, contents| {
            if !contents.bytes.slice().is_empty() {
                let is_macho = self.object.format() == BinaryFormat::MachO;
                let name =
                    if is_macho { id.name().replace('.', "__") } else { id.name().to_owned() };
                let segment = self.object.segment_name(StandardSegment::Debug).to_vec();
                sections.push((
                    id,
                    self.object.add_section(segment, name.into_bytes(), SectionKind::Debug),
                ));
            }
            Ok::<_, Error>(())
        })?;
        for &(id, section) in &sections {
            if let Some(contents) = written.get(id) {
                self.fill_dwarf(section, contents, &sections)?;
            }
        }
        Ok(())
    }
}

/// DWARF's strings end at a zero, and a file needs a name.
fn text(name: &str) -> Vec<u8> {
    if name.is_empty() { b"?".to_vec() } else { name.replace('\0', "?").into_bytes() }
}

fn describe(image: &Image) -> Option<DwarfUnit> {
    let entry_file = text(image.files.first()?);
    let mut dwarf = DwarfUnit::new(encoding(4));
    let (folder, file) =
        (LineString::String(b".".to_vec()), LineString::String(entry_file.clone()));
    let mut program =
        LineProgram::new(encoding(4), LineEncoding::default(), folder, None, file, None);
    let folder = program.default_directory();
    let add_file = |name: &String| program.add_file(LineString::String(text(name)), folder, None);
    let files: Vec<_> = image.files.iter().map(add_file).collect();

    let (root, mut ranges) = (dwarf.unit.root(), Vec::new());
    for routine in image.routines.iter().filter(|routine| !routine.code.lines.is_empty()) {
        add_rows(&mut program, routine, &files);
        let (begin, length) = (address_of(routine.symbol), routine.extent.size as u64);
        ranges.push(Range::StartLength { begin, length });
        let function = dwarf.unit.add(root, dw::DW_TAG_subprogram);
        let function = dwarf.unit.get_mut(function);
        function
            .set(dw::DW_AT_name, AttributeValue::String(text(&image.symbols[routine.symbol].name)));
        function.set(dw::DW_AT_low_pc, AttributeValue::Address(begin));
        function.set(dw::DW_AT_high_pc, AttributeValue::Udata(length));
    }
    dwarf.unit.line_program = program;
    let ranges = dwarf.unit.ranges.add(RangeList(ranges));
    let unit = dwarf.unit.get_mut(root);
    unit.set(dw::DW_AT_producer, AttributeValue::String(b"Nytrix".to_vec()));
    // Debuggers need a language that they know.
    unit.set(dw::DW_AT_language, AttributeValue::Language(dw::DW_LANG_C99));
    unit.set(dw::DW_AT_name, AttributeValue::String(entry_file));
    unit.set(dw::DW_AT_comp_dir, AttributeValue::String(b".".to_vec()));
    unit.set(dw::DW_AT_low_pc, AttributeValue::Address(gimli::write::Address::Constant(0)));
    unit.set(dw::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    Some(dwarf)
}

/// The prologue has a row of its own, by which a debugger knows where to stop.
fn add_rows(program: &mut LineProgram, routine: &Routine, files: &[FileId]) {
    let lines = &routine.code.lines;
    let prologue = lines.first().filter(|(offset, _)| *offset > 0).map(|&(_, line)| (0, line));
    program.begin_sequence(Some(address_of(routine.symbol)));
    for (offset, (file, line)) in prologue.into_iter().chain(lines.iter().copied()) {
        if let Some(&file) = files.get(file) {
            let row = program.row();
            (row.address_offset, row.file, row.line) = (offset as u64, file, line.into());
            program.generate_row();
        }
    }
    program.end_sequence(routine.extent.size as u64);
}

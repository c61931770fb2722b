//! Line tables. Only a function that holds some of the user's code is described, so a debugger
//! steps over the library.

use nytrix_nyir::{Function, Module};

use crate::metadata::Metadata;
use crate::module::Unit;
use crate::names::quoted;

/// A file's number and a line.
pub(crate) type Position = (usize, u32);

/// A function, as debuggers know it.
pub(crate) struct Subprogram {
    pub node: String,
    pub start: Position,
}

fn file(metadata: &mut Metadata, module: &Module, number: usize) -> String {
    let name = module.traced_files.get(number).map_or("", String::as_str);
    metadata.node(format!("!DIFile(filename: {}, directory: \".\")", quoted(name.as_bytes())))
}

impl Unit<'_> {
    /// DWARF has no number for Nytrix, and debuggers assume least about C.
    fn compile_unit(&mut self) -> String {
        let file = file(&mut self.metadata, self.module, 0);
        self.metadata.node(format!(
            "distinct !DICompileUnit(language: DW_LANG_C99, file: {file}, producer: \"Nytrix\", \
             emissionKind: FullDebug)"
        ))
    }

    /// The named nodes without which LLVM drops the others.
    pub fn line_table_roots(&mut self) -> [String; 2] {
        let unit = self.compile_unit();
        let flags =
            ["!{i32 7, !\"Dwarf Version\", i32 4}", "!{i32 2, !\"Debug Info Version\", i32 3}"]
                .map(|flag| self.metadata.node(flag.to_owned()));
        [
            format!("!llvm.dbg.cu = !{{{unit}}}"),
            format!("!llvm.module.flags = !{{{}}}", flags.join(", ")),
        ]
    }

    pub fn subprogram(&mut self, function: &Function) -> Option<Subprogram> {
        let start = function.insts().find_map(|value| function[value].position())?;
        let (unit, file) = (self.compile_unit(), file(&mut self.metadata, self.module, start.0));
        let ty = self.metadata.node("!DISubroutineType(types: !{})".to_owned());
        let (name, line) = (quoted(function.name.as_bytes()), start.1);
        let node = self.metadata.node(format!(
            "distinct !DISubprogram(name: {name}, file: {file}, line: {line}, type: {ty}, \
             scopeLine: {line}, spFlags: DISPFlagDefinition, unit: {unit})"
        ));
        Some(Subprogram { node, start })
    }

    pub fn location(&mut self, within: &Subprogram, (number, line): Position) -> String {
        let mut scope = within.node.clone();
        if number != within.start.0 {
            let file = file(&mut self.metadata, self.module, number);
            let inlined =
                format!("!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)");
            scope = self.metadata.node(inlined);
        }
        self.metadata.node(format!("!DILocation(line: {line}, scope: {scope})"))
    }
}

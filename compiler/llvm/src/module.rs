//! The top level: static data, globals and declarations.

use std::collections::BTreeSet;

use nytrix_base::{Arch, Os, Target};
use nytrix_nyir::object::HEADER_BYTES;
use nytrix_nyir::{Assembly, Data, DataId, FuncId, GlobalId, Module, Type, eval};

use crate::metadata::Metadata;
use crate::names::{Symbol, quoted, result_name, symbols, type_name};
use crate::{body, calls};

/// What the functions of one module share.
pub(crate) struct Unit<'m> {
    pub module: &'m Module,
    pub target: Target,
    pub has_lines: bool,
    symbols: Vec<Symbol>,
    pub declarations: BTreeSet<String>,
    pub metadata: Metadata,
}

/// Takes a finished module whose pointers are 64 bits wide. A line table needs its `traced_files`.
pub fn emit(module: &Module, target: Target, has_lines: bool) -> String {
    let mut unit = Unit {
        module,
        target,
        has_lines,
        symbols: symbols(module),
        declarations: BTreeSet::new(),
        metadata: Metadata::default(),
    };
    let mut lines = vec![format!("target triple = \"{}\"\n", target.triple())];
    for (id, global) in module.globals.iter() {
        let (ty, initial) = (type_name(global.ty), constant(global.ty, global.initial));
        lines.push(format!("{} = internal global {ty} {initial}", unit.global(id)));
    }
    lines.extend(module.data.iter().map(|(id, data)| unit.define_data(id, data)));
    for (id, function) in module.functions.iter() {
        match function.import.as_ref().map(Assembly::of) {
            None => lines.push(body::define(&mut unit, id)),
            Some(Some(Assembly { template, constraints: None })) => {
                lines.push(unit.define_naked(id, &template))
            }
            Some(Some(_)) => {}
            Some(None) if is_routine(function) => lines.push(unit.define_as_zero(id)),
            // One symbol may be declared with several types, so each call states its own.
            Some(None) => {
                _ = unit.declarations.insert(format!("declare void {}()", unit.symbol(id).name))
            }
        }
    }
    lines.extend(has_lines.then(|| unit.line_table_roots()).into_iter().flatten());
    lines.extend(unit.declarations);
    lines.push(format!("\nattributes #0 = {{ {} }}\n", attributes(module, target)));
    lines.extend(unit.metadata.definitions);
    lines.join("\n") + "\n"
}

pub(crate) fn is_routine(function: &nytrix_nyir::Function) -> bool {
    function.import.as_ref().is_some_and(|import| import.module == Module::ROUTINES)
}

/// An endless recursion has to overflow the stack, and an access at null to fault, as they do on
/// the other backends. Only x86-64 outside macOS may do without a chain of frames.
fn attributes(module: &Module, target: Target) -> String {
    let is_x86 = target.arch() == Arch::X86_64;
    let processor = if is_x86 { "x86-64-v2" } else { "generic" };
    let frames = if is_x86 && target.os() != Os::Macos { "none" } else { "non-leaf" };
    // The user's assembly may push, which would overwrite what lay below the stack pointer.
    let mut imports = module.functions.values().filter_map(|function| function.import.as_ref());
    let red_zone = if imports.any(|it| Assembly::of(it).is_some()) { " noredzone" } else { "" };
    format!(
        "nounwind uwtable null_pointer_is_valid{red_zone} \"disable-tail-calls\"=\"true\" \
         \"frame-pointer\"=\"{frames}\" \"target-cpu\"=\"{processor}\""
    )
}

pub(crate) fn constant(ty: Type, bits: u64) -> String {
    match ty {
        Type::F64 => format!("0x{bits:016X}"),
        Type::F32 => format!("bitcast (i32 {} to float)", bits as i32),
        _ => eval::signed(ty, bits).to_string(),
    }
}

impl Unit<'_> {
    pub fn symbol(&self, function: FuncId) -> &Symbol {
        &self.symbols[function.as_u32() as usize]
    }

    pub fn global(&self, global: GlobalId) -> String {
        let name = format!("global {}", self.module.globals[global].name);
        format!("@{}", quoted(name.as_bytes()))
    }

    pub fn data(&self, data: DataId) -> String {
        format!("@\"data {}\"", data.as_u32())
    }

    fn define_as_zero(&self, id: FuncId) -> String {
        let function = &self.module.functions[id];
        let parameters: Vec<_> = function.params.iter().map(|&ty| type_name(ty)).collect();
        let (result, zero) = match function.result {
            Some(ty) => (type_name(ty), constant(ty, 0)),
            None => ("void", String::new()),
        };
        let (name, parameters) = (&self.symbol(id).name, parameters.join(", "));
        format!("define internal {result} {name}({parameters}) #0 {{ ret {result} {zero} }}")
    }

    fn define_naked(&self, id: FuncId, template: &str) -> String {
        let function = &self.module.functions[id];
        let params: Vec<_> = function.params.iter().map(|&ty| type_name(ty)).collect();
        format!(
            "\ndefine internal {} {}({}) naked noinline nounwind {{\n  call void {}()\n  unreachable\n}}",
            result_name(function.result, &[]),
            self.symbol(id).name,
            params.join(", "),
            calls::assembly(template, ""),
        )
    }

    /// The runtime reads whole words, so data ends on one.
    fn define_data(&self, id: DataId, data: &Data) -> String {
        let size = data.size.next_multiple_of(8) as usize;
        let array = |bytes: &[u8]| (format!("[{} x i8]", bytes.len()), quoted(bytes));
        let contents = match data.code {
            _ if data.bytes.is_empty() => format!("[{size} x i8] zeroinitializer"),
            Some(code) => {
                let (ty, header) = array(&data.bytes[..HEADER_BYTES as usize]);
                format!("{{ {ty}, ptr }} {{ {ty} c{header}, ptr {} }}", self.symbol(code).name)
            }
            None => {
                let mut bytes = data.bytes.clone();
                bytes.resize(size, 0);
                let (ty, text) = array(&bytes);
                format!("{ty} c{text}")
            }
        };
        format!("{} = private global {contents}, align 16", self.data(id))
    }
}

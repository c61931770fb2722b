//! The top level: static data, globals and declarations.

use std::collections::BTreeSet;

use nytrix_base::{Arch, Target};
use nytrix_nyir::object::HEADER_BYTES;
use nytrix_nyir::{Data, DataId, FuncId, GlobalId, Module, Type, eval};

use crate::body;
use crate::names::{Symbol, quoted, symbols, type_name};

/// What the functions of one module share.
pub(crate) struct Unit<'m> {
    pub module: &'m Module,
    pub target: Target,
    symbols: Vec<Symbol>,
    pub declarations: BTreeSet<String>,
}

/// Takes a finished module whose pointers are 64 bits wide.
pub fn emit(module: &Module, target: Target) -> String {
    let symbols = symbols(module);
    let mut unit = Unit { module, target, symbols, declarations: BTreeSet::new() };
    let mut lines = vec![format!("target triple = \"{}\"\n", target.triple())];
    for (id, global) in module.globals.iter() {
        let (ty, initial) = (type_name(global.ty), constant(global.ty, global.initial));
        lines.push(format!("{} = internal global {ty} {initial}", unit.global(id)));
    }
    lines.extend(module.data.iter().map(|(id, data)| unit.define_data(id, data)));
    for (id, function) in module.functions.iter() {
        if function.import.is_none() {
            lines.push(body::define(&mut unit, id));
        } else {
            // One symbol may be declared with several types, so each call states its own.
            unit.declarations.insert(format!("declare void {}()", unit.symbol(id).name));
        }
    }
    lines.extend(unit.declarations);
    let processor = if target.arch() == Arch::X86_64 { "x86-64-v2" } else { "generic" };
    // An endless recursion has to overflow the stack, as it does on every other backend.
    lines.push(format!(
        "\nattributes #0 = {{ nounwind uwtable \"disable-tail-calls\"=\"true\" \
         \"target-cpu\"=\"{processor}\" }}\n"
    ));
    lines.join("\n")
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

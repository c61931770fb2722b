//! The sections of a module.

use nytrix_nyir::{FuncId, MemoryLayout, Module, Op, Table, Type};
use wasm_encoder::{
    CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Elements, EntityType,
    ExportKind, ExportSection, FunctionSection, GlobalSection, GlobalType, ImportSection,
    MemorySection, MemoryType, NameMap, NameSection, RefType, TableSection, TableType, TypeSection,
};

use crate::body;
use crate::select::{constant, value_type};

/// Tells a host the version of the module format, and what the exports take and give.
const DESCRIPTION: &str =
    r#""version":1,"exports":[{"name":"main","parameters":[],"result":"i32"}]"#;

/// What the code of a function needs to know of the module.
pub struct Indices {
    pub layout: MemoryLayout,
    pub functions: Table<FuncId, u32>,
    signatures: Vec<(Vec<wasm_encoder::ValType>, Option<wasm_encoder::ValType>)>,
}

impl Indices {
    pub fn signature(&mut self, params: impl Iterator<Item = Type>, result: Option<Type>) -> u32 {
        let signature = (params.map(value_type).collect(), result.map(value_type));
        let known = self.signatures.iter().position(|known| *known == signature);
        known.unwrap_or_else(|| {
            self.signatures.push(signature);
            self.signatures.len() - 1
        }) as u32
    }
}

/// An `Err` says what in `module` WebAssembly cannot express.
pub fn emit(module: &Module) -> Result<Vec<u8>, String> {
    let mut order: Vec<_> = module.functions.iter().collect();
    nytrix_base::sort_by_key(&mut order, |(_, function)| function.import.is_none());
    let functions = order.iter().zip(0..).map(|((id, _), index)| (*id, index)).collect();
    let mut indices =
        Indices { layout: MemoryLayout::of(module), functions, signatures: Vec::new() };

    let (mut imports, mut declared, mut code) =
        (ImportSection::new(), FunctionSection::new(), CodeSection::new());
    let mut names = NameMap::new();
    for (id, function) in order {
        let signature = indices.signature(function.params.iter().copied(), function.result);
        names.append(indices.functions[id], &function.name);
        if let Some(import) = &function.import {
            imports.import(&import.module, &import.name, EntityType::Function(signature));
        } else {
            declared.function(signature);
            code.function(
                &body::emit(function, &mut indices)
                    .map_err(|reason| format!("`{}` {reason}", function.name))?,
            );
        }
    }

    let mut types = TypeSection::new();
    for (params, result) in &indices.signatures {
        types.ty().function(params.iter().copied(), *result);
    }
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    let entry = if module.is_command() { "_start" } else { "main" };
    exports.export(entry, ExportKind::Func, indices.functions[module.entry]);
    for (name, function) in &module.exports {
        exports.export(name, ExportKind::Func, indices.functions[*function]);
    }
    let mut name_section = NameSection::new();
    name_section.functions(&names);

    let calls_indirectly =
        module.functions.values().any(|f| f.insts().any(|value| f[value].op == Op::CallIndirect));
    let table = calls_indirectly.then(|| table(&indices));
    let mut wasm = wasm_encoder::Module::new();
    wasm.section(&types).section(&imports).section(&declared);
    table.iter().for_each(|(table, _)| _ = wasm.section(table));
    wasm.section(&memory(&indices.layout)).section(&globals(module)).section(&exports);
    table.iter().for_each(|(_, elements)| _ = wasm.section(elements));
    wasm.section(&code).section(&data(&indices.layout));
    if !module.is_command() {
        let description = format!("{{{DESCRIPTION}{}}}", module.interface);
        wasm.section(&CustomSection { name: "nytrix".into(), data: description.as_bytes().into() });
    }
    wasm.section(&name_section);
    Ok(wasm.finish())
}

fn table(indices: &Indices) -> (TableSection, ElementSection) {
    let entries: Vec<_> =
        indices.layout.table.iter().map(|&function| indices.functions[function]).collect();
    let size = entries.len() as u64 + 1;
    let (mut table, mut elements) = (TableSection::new(), ElementSection::new());
    table.table(TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: size,
        maximum: Some(size),
        shared: false,
    });
    elements.active(None, &ConstExpr::i32_const(1), Elements::Functions(entries.into()));
    (table, elements)
}

fn memory(layout: &MemoryLayout) -> MemorySection {
    let minimum = layout.initial_pages() as u64;
    let mut section = MemorySection::new();
    section.memory(MemoryType {
        minimum,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    section
}

fn globals(module: &Module) -> GlobalSection {
    let mut section = GlobalSection::new();
    for global in module.globals.values() {
        let ty = GlobalType { val_type: value_type(global.ty), mutable: true, shared: false };
        section.global(ty, &ConstExpr::extended([constant(global.ty, global.initial)]));
    }
    section
}

fn data(layout: &MemoryLayout) -> DataSection {
    let mut section = DataSection::new();
    let used = layout.image.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    if used > 0 {
        section.active(
            0,
            &ConstExpr::i32_const(MemoryLayout::START as i32),
            layout.image[..used].iter().copied(),
        );
    }
    section
}

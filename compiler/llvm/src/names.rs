//! How types, texts and symbols are spelled.

use nytrix_nyir::{Assembly, FuncId, Module, Table, Type};
use rustc_hash::FxHashSet;

/// LLVM may call these by itself, so no function of the module can have their names.
const LIBRARY_CALLS: [&str; 17] = [
    "main",
    "memcpy",
    "memmove",
    "memset",
    "memcmp",
    "bcmp",
    "bzero",
    "strlen",
    "sqrt",
    "sqrtf",
    "floor",
    "floorf",
    "ceil",
    "ceilf",
    "trunc",
    "truncf",
    "memset_pattern16",
];

pub fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::I32 | Type::Ptr32 => "i32",
        Type::I64 | Type::Ptr64 | Type::Val => "i64",
        Type::F32 => "float",
        Type::F64 => "double",
        Type::I64x2 => "<2 x i64>",
        Type::F64x2 => "<2 x double>",
    }
}

/// As the name of an intrinsic has it.
pub fn type_suffix(ty: Type) -> &'static str {
    match ty {
        Type::F32 => "f32",
        Type::F64 => "f64",
        Type::I64x2 => "v2i64",
        Type::F64x2 => "v2f64",
        integer => type_name(integer),
    }
}

/// What a function gives in registers.
pub fn result_name(result: Option<Type>, registers: &[Type]) -> String {
    if registers.is_empty() {
        return result.map_or("void", type_name).to_owned();
    }
    let fields: Vec<_> = registers.iter().map(|&ty| type_name(ty)).collect();
    format!("{{ {} }}", fields.join(", "))
}

pub fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:02X}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

pub struct Symbol {
    /// With its `@`.
    pub name: String,
    pub is_public: bool,
}

/// Imports and exports have their C names. Other functions keep their own, unless it is taken.
pub fn symbols(module: &Module) -> Vec<Symbol> {
    let mut public: Table<FuncId, Option<&str>> = Table::new();
    for (id, function) in module.functions.iter() {
        let import = function.import.as_ref().filter(|import| Assembly::of(import).is_none());
        public[id] = import.map(|import| import.name.as_str());
    }
    module.exports.iter().for_each(|(name, function)| public[*function] = Some(name));
    if module.has_main() {
        public[module.entry] = Some("main");
    }
    let taken: FxHashSet<_> = public.values().flatten().copied().chain(LIBRARY_CALLS).collect();
    let symbol = |(id, function): (FuncId, &nytrix_nyir::Function)| {
        let own = function.name.as_str();
        let name = match public[id] {
            // The byte 1 makes it a symbol like any other, and not one of LLVM's intrinsics.
            Some(name) if name.starts_with("llvm.") => format!("\u{1}{name}"),
            Some(name) => name.to_owned(),
            // No name in NYIR has a space.
            None if taken.contains(own) || own.starts_with("llvm.") => format!("fn {own}"),
            None => own.to_owned(),
        };
        Symbol { name: format!("@{}", quoted(name.as_bytes())), is_public: public[id].is_some() }
    };
    module.functions.iter().map(symbol).collect()
}

//! Decides whether a module may run. None of its code runs before this has passed.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasmparser::{Parser, Payload};
use wasmtime::{Config, Engine, ExternType, FuncType, ImportType, ValType};

use super::wasi;
use crate::{Capability, FORMAT_VERSION, IMPORTS, Import, MODULE, SECTION, Type};

/// The import module of the embedder's own functions.
pub(super) const HOST: &str = "host";
/// The one among those that an interruptible module calls now and then.
pub(super) const POLL: &str = "nytrix:poll";

/// Why a module cannot run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It is not valid WebAssembly, or lacks what every Nytrix module has.
    Malformed(String),
    /// A later compiler wrote it, in this version of the format.
    TooNew(u32),
    /// It imports something that is not in the table, or with another type.
    UnknownImport { module: String, name: String },
    /// It imports `name`, whose capability was not granted.
    NotGranted { name: &'static str, capability: Capability },
    /// The machine could not supply what the module needs in order to start.
    CannotStart(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(reason) => write!(f, "this is not a Nytrix module: {reason}"),
            Self::TooNew(version) => write!(
                f,
                "the module has format version {version}, and this host runs only up to \
                 {FORMAT_VERSION}; run it with a newer Nytrix, or compile it again with this one"
            ),
            Self::UnknownImport { name, .. } if name == POLL => {
                write!(f, "the module is a formula or is interruptible, and runs only in a session")
            }
            Self::UnknownImport { module, name } if module == HOST => write!(
                f,
                "the module calls the `extern \"host\"` function `{}`, which only a program that \
                 embeds it can supply",
                name.escape_debug()
            ),
            Self::UnknownImport { module, name } => write!(
                f,
                "the module imports `{}` from `{}`, and this host has nothing of that name and type",
                name.escape_debug(),
                module.escape_debug()
            ),
            Self::NotGranted { name, capability } => write!(
                f,
                "the module imports `{name}`, and the capability `{}` was not granted",
                capability.name()
            ),
            Self::CannotStart(reason) => write!(f, "the module cannot start: {reason}"),
        }
    }
}

impl std::error::Error for Refusal {}

pub(super) fn compile(wasm: &[u8], config: &Config) -> Result<wasmtime::Module, Refusal> {
    check_version(wasm)?;
    let engine = Engine::new(config).map_err(|error| Refusal::CannotStart(format!("{error:#}")))?;
    wasmtime::Module::from_binary(&engine, wasm)
        .map_err(|error| Refusal::Malformed(format!("{error:#}")))
}

/// Comes before validation: a newer module may use instructions that this host does not know.
/// A module without the section passes, since tools that strip modules remove it.
fn check_version(wasm: &[u8]) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct Description {
        version: u32,
    }

    if !Parser::is_core_wasm(wasm) {
        return Err(Refusal::Malformed("it does not start as WebAssembly does".to_owned()));
    }
    for description in descriptions(wasm) {
        let Description { version } = description?;
        if version > FORMAT_VERSION {
            return Err(Refusal::TooNew(version));
        }
    }
    Ok(())
}

/// What each of the module's `nytrix` sections says. The compiler writes one.
pub(super) fn descriptions<T: DeserializeOwned>(
    wasm: &[u8],
) -> impl Iterator<Item = Result<T, Refusal>> {
    let damaged =
        |error| Refusal::Malformed(format!("its `{SECTION}` section is damaged: {error}"));
    Parser::new(0).parse_all(wasm).filter_map(move |payload| match payload {
        Ok(Payload::CustomSection(section)) if section.name() == SECTION => {
            Some(serde_json::from_slice(section.data()).map_err(damaged))
        }
        Ok(_) => None,
        Err(error) => Some(Err(Refusal::Malformed(error.to_string()))),
    })
}

pub(super) fn check_exports(module: &wasmtime::Module) -> Result<(), Refusal> {
    if !matches!(module.get_export("memory"), Some(ExternType::Memory(_))) {
        return Err(Refusal::Malformed("it does not export `memory`".to_owned()));
    }
    let exports = |name, result: Option<ValType>| {
        let wanted = FuncType::new(module.engine(), [], result);
        matches!(module.get_export(name), Some(ExternType::Func(ty)) if ty.matches(&wanted))
    };
    if exports("main", Some(ValType::I32)) || exports(wasi::ENTRY, None) {
        Ok(())
    } else {
        Err(Refusal::Malformed("it does not export `main() -> i32`".to_owned()))
    }
}

/// The table's entry for one of a module's imports.
pub(super) fn resolve_import(
    engine: &Engine,
    wanted: &ImportType<'_>,
    granted: &[Capability],
) -> Result<&'static Import, Refusal> {
    let table = match wanted.module() {
        MODULE => IMPORTS,
        wasi::MODULE => wasi::IMPORTS,
        _ => &[],
    };
    let fits = |import: &&Import| {
        let same_type = |ty: &FuncType| ty.matches(&function_type(engine, import));
        wanted.name() == import.name && wanted.ty().func().is_some_and(same_type)
    };
    let import = table.iter().find(fits).ok_or_else(|| Refusal::UnknownImport {
        module: wanted.module().to_owned(),
        name: wanted.name().to_owned(),
    })?;
    if import.capability == Capability::Core || granted.contains(&import.capability) {
        Ok(import)
    } else {
        Err(Refusal::NotGranted { name: import.name, capability: import.capability })
    }
}

pub(super) fn function_type(engine: &Engine, import: &Import) -> FuncType {
    let value_type = |ty| match ty {
        Type::I32 | Type::Pointer => ValType::I32,
        Type::I64 => ValType::I64,
    };
    let parameters = import.parameters.iter().map(|&(_, ty)| value_type(ty));
    FuncType::new(engine, parameters, import.result.map(value_type))
}

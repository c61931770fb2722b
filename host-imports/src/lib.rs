//! The functions that a host gives to Nytrix modules.
//!
//! [`IMPORTS`] is the one description of them: the runtime's declarations, every host and
//! `docs/host-imports.md` are tested against it. The feature `wasmtime` adds [`host`], which runs
//! modules on a desktop system.

#[cfg(feature = "wasmtime")]
pub mod host;
mod table;
mod value;

pub use table::{Capability, FORMAT_VERSION, IMPORTS, Import, MODULE, SECTION, Type};
pub use value::Value;

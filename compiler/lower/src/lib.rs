//! The typed tree to NYIR. This makes all meaning explicit: tagging, checks, closures, `defer` and
//! unwinding. A function gets its body only when the linker reaches it.

mod body;
mod c;
mod constants;
pub mod description;
mod formula;
mod interface;
mod objects;
mod reuse;
mod signatures;
mod symbols;
mod system;
mod threads;

pub use constants::{CONSTANT_STREAM, RecordKinds};
pub use formula::localize_globals;
pub use symbols::{Lowerer, Purpose};

//! What a program shows C: which types can cross, what a library exports, and what is linked.
//! Registers and the stack are no concern here.

mod aggregates;
mod exports;
mod libraries;
mod signatures;

pub use aggregates::{CField, CLayout};
pub use libraries::CLibrary;
pub use signatures::{CSignature, CType};

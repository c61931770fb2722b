//! NYIR to LLVM IR, as text. Nothing of LLVM is linked: `clang` or `lli` takes it from here.
//!
//! Pointers and `val`s are both `i64` there, and become LLVM pointers only where memory is touched,
//! so LLVM assumes no more about addresses than NYIR does.

mod assembly;
mod body;
mod calls;
mod lines;
mod memory;
mod metadata;
mod module;
mod names;
mod operations;

pub use assembly::{Constraints, prepare_template};
pub use module::emit;

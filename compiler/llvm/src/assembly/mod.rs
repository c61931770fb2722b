//! The two texts of an `asm`, checked so far that LLVM can object only to the instructions.

mod constraints;
mod registers;
mod template;

pub use constraints::Constraints;
pub use template::prepare_template;

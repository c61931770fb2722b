//! NYIR to WebAssembly. It takes a finished module, and decides nothing about the language.
//!
//! A function goes through four small stages: [`trees`] chooses the values that stay on the operand
//! stack, [`locals`] gives the others shared locals, [`structure`] nests the blocks, and [`body`]
//! writes the instructions that [`select`] chooses.

mod body;
mod locals;
mod module;
mod select;
mod structure;
mod trees;

pub use module::emit;

//! NYIR: SSA over typed values, shared by every backend. [`verify`] is the authority on what is
//! well formed, and [`interpreter`] on what it means. Analyses are derived views: no fact is ever
//! stored on an instruction.

pub mod analysis;
mod assembly;
mod builder;
mod edges;
pub mod eval;
mod function;
pub mod interpreter;
mod layout;
mod module;
pub mod object;
mod op;
pub mod portable;
mod site;
pub mod text;
mod verify;

pub use assembly::Assembly;
pub use builder::Builder;
pub use function::{
    Block, BlockData, Convention, Function, Hints, Import, Inlining, Inst, Slot, Terminator, Value,
};
pub use layout::{MemoryLayout, PAGE_SIZE};
pub use module::{Data, DataId, FuncId, Global, GlobalId, Module};
pub use op::{Access, Alias, BinaryOp, Condition, Hint, Op, Scalar, Type, UnaryOp, Width};
pub use site::{Site, SourceLine};
pub use verify::{Fault, verify};

/// A table with an entry for each entity of some kind.
pub type Table<K, V> = cranelift_entity::SecondaryMap<K, V>;

//! Meaning: modules, names, types, `comptime`, effects and ownership, ending in a typed tree.
//!
//! All of the user's code is checked. Of `std` and the runtime, a declaration is checked only when
//! something asks for it. Nothing here knows how a value is laid out at run time.

mod analyses;
mod assembler;
mod c;
mod check;
mod comptime;
mod context;
mod declarations;
mod entities;
#[cfg_attr(not(feature = "headers"), path = "includes/absent.rs")]
mod includes;
mod infer;
mod library;
mod modules;
mod probe;
pub mod reuse;
mod survey;
pub mod tree;
mod types;
mod worklist;

pub use assembler::{Assembler, Constraints};
pub use c::{CField, CLayout, CLibrary, CSignature, CType};
pub use comptime::{Constant, Evaluation, Evaluator};
pub use context::{Ownership, Rewrite, Sema, Settings};
pub use entities::{
    DeclaredOperator, Field, Function, FunctionId, Global, GlobalId, Local, LocalId, Parameter,
    Record, RecordId, RecordKind, Role, Signature, Variant,
};
pub use library::Library;
pub use modules::Formula;
pub use nytrix_syntax::ast::{BinaryOp, FloatType, IntType};
pub use probe::{Sighting, Subject};
pub use survey::Meaning;
pub use types::{Group, Type};

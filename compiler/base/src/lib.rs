//! What every stage shares: source files, spans, diagnostics and limits. Nothing here does I/O.

pub mod cache;
mod code;
mod diagnostic;
mod files;
pub mod limits;
pub mod path;
mod sort;
mod source;
mod suggest;
mod target;
pub mod threads;

pub use code::Code;
pub use diagnostic::{Diagnostic, Severity};
pub use files::{FROZEN_MARK, Files, ReadError, is_frozen};
pub use smol_str::SmolStr;
pub use sort::sort_by_key;
pub use source::{FileId, LineMark, Position, SourceFile, SourceMap, Span};
pub use suggest::closest;
pub use target::{Arch, Os, Target};

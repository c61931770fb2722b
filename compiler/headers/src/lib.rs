//! Reads a C header into what Nytrix can express of it: functions, layouts and integer constants.
//!
//! The caller's [`Files`](nytrix_base::Files) runs the preprocessor, and `lang-c` parses. It is
//! given one declaration at a time, so one that it cannot read loses no other. Nothing is guessed:
//! a name whose meaning is not known exactly is [skipped](Item::Skipped), with the reason.

mod aggregates;
mod attributes;
mod constants;
mod declarations;
mod definitions;
mod include;
mod integers;
mod items;
mod macros;
mod packing;
mod parse;
mod scope;
mod split;
mod tidy;
mod tokens;
mod types;

pub use include::{Failure, Macro, Request, Spelling, include};
pub use items::{Base, Field, Function, Header, Item, Layout, Type, struct_name};
pub use types::AggregateId;

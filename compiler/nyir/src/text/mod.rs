//! The text form, which prints and parses.
//!
//! ```text
//! entry @main
//! global @count: i64 = 0
//! data d0 16 xff00000006000000 @thunk
//! fn @twice(i64) -> i64 inline {
//! b0:
//!   v0: i64 = mul p0, 2:i64
//!   return v0
//! }
//! ```
//!
//! Parameters are `p0`, `p1`, ..., and constants, data and function addresses are written in place
//! with their type. An access reads `load.WIDTH.OFFSET.CLASS`. A call may end in its site, `!12345`.
//! A comment of the form `; FILE:LINE` gives an instruction its source line.

mod parse;
mod print;

pub use parse::{parse, parse_with_files};
pub use print::{print, print_cfg, print_function};

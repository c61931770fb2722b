//! Text to tokens to a tree. This crate knows nothing of what names or types mean, and broken
//! source still gives a tree, with errors beside it.

pub mod ast;
mod lexer;
mod parser;
pub mod template;
mod token;

pub use lexer::{Lexed, lex};
pub use parser::{Bodies, parse};
pub use token::{Kind, Token, Tokens};

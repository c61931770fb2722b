//! Text to tokens to a tree. This crate knows nothing of what names or types mean, and broken
//! source still gives a tree, with errors beside it.

pub mod ast;
mod lexer;
mod outline;
mod parser;
mod skim;
pub mod template;
mod token;

pub use lexer::{Lexed, lex};
pub use outline::{Part, Role};
pub use parser::{Bodies, outline, parse};
pub use skim::{Braces, braces_by_layout, braces_of_bodies, skim};
pub use token::{Kind, Token, Tokens};

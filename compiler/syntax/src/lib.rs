//! The lexer, parser and syntax tree of Nytrix.

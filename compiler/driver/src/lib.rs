//! The Nytrix compiler.

//! The WebAssembly backend of the Nytrix compiler.

//! Spans, source files, diagnostics and limits of the Nytrix compiler.

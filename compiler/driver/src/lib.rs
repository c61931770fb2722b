//! The Nytrix compiler. Sources go in; a WebAssembly module or native code, and diagnostics, come out. It does no
//! I/O of its own, so it runs in a browser as it does anywhere else.
//!
//! ```
//! let mut files = nytrix::MemoryFiles::new();
//! files.insert("main.ny", "print(6 * 7)");
//! let build = nytrix::Compiler::new().compile("main.ny", &files, &nytrix::Options::default());
//! assert!(build.program.unwrap().bytes().starts_with(b"\0asm"));
//! ```

#[cfg(feature = "native")]
mod assembler;
mod backends;
mod build;
#[cfg(feature = "native")]
mod c_header;
#[cfg(feature = "native")]
mod c_names;
mod compiler;
mod comptime;
mod diagnostic;
#[cfg(feature = "sessions")]
mod evaluate;
mod extension;
mod formatting;
mod frozen;
mod inspection;
mod linked;
mod options;
mod pipeline;
#[cfg(feature = "prompt")]
#[doc(hidden)]
pub mod prompt;
mod remembered;
mod reuse;
mod stages;
#[cfg(feature = "cache")]
#[doc(hidden)]
pub mod stored;

pub use build::{Build, Counts, Dumps, PassReport, Program};
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Fix, Location, Severity};
#[cfg(feature = "sessions")]
pub use evaluate::{EvaluateError, evaluate};
pub use extension::{Event, Extension, Node, Replacement};
pub use formatting::format;
pub use frozen::{Assumptions, Frozen};
pub use inspection::{Completion, Hover, Inspection};
#[cfg(feature = "sessions")]
pub use nytrix_host_imports::host::{Session, SessionError, SessionOptions, Stream};
pub use nytrix_host_imports::{Capability, Value};
#[cfg(feature = "native")]
pub use nytrix_native::{LoadError, Loaded};
pub use nytrix_sema::CLibrary as Library;
pub use options::{
    Backend, DumpRequest, Files, MemoryFiles, OptLevel, Options, Ownership, ReadError, Target,
};
pub use stages::Stage;

/// Running a [`Program`] without a WebAssembly engine.
pub mod interpreter {
    pub use nytrix_nyir::interpreter::{Host, Outcome};
}

/// The examples of these pages run as tests. They are links into `docs/`, which a package copies.
#[cfg(all(doctest, feature = "sessions"))]
#[doc = include_str!("../guides/embedding.md")]
#[doc = include_str!("../guides/extensions.md")]
struct Guides;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every code that a [`Diagnostic`] can have.
pub fn diagnostic_codes() -> impl Iterator<Item = &'static str> {
    nytrix_base::Code::ALL.iter().map(|code| code.id())
}

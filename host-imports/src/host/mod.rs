//! The host for desktop systems.
//!
//! A [`System`] is what the imports act on. It knows nothing of Wasm, so the NYIR interpreter can
//! use it too. A [`Module`] runs on one, in wasmtime, and so does a [`Session`].

mod admission;
mod ctrl_c;
mod files;
mod folders;
mod module;
mod output;
mod recording;
mod resume;
mod session;
mod system;
mod terminal;
mod wasi;
mod wasi_files;

pub use admission::Refusal;
pub use folders::Folders;
pub use module::{Module, Run};
pub use recording::Recording;
pub use resume::Snapshot;
pub use session::{Session, SessionError, SessionOptions, Stream};
pub use system::{CLOSED_PIPE_STATUS, Ending, Streams, System};

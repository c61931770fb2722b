//! What a session is granted.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Capability, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

type Listener = Box<dyn FnMut(&[u8], Stream) + Send>;
type HostFunction = Box<dyn FnMut(&[Value]) -> Result<Value, String> + Send>;

/// The default grants nothing and limits nothing.
#[derive(Default)]
pub struct SessionOptions {
    /// What the module may import besides [`Capability::Core`].
    pub capabilities: Vec<Capability>,
    /// What [`Capability::Files`] reaches.
    pub folders: Vec<PathBuf>,
    /// For the start, and then for each call. The module must be a formula, or interruptible.
    pub timeout: Option<Duration>,
    pub max_memory_bytes: Option<usize>,
    pub(super) on_output: Option<Listener>,
    pub(super) host: Vec<(String, HostFunction)>,
}

impl SessionOptions {
    /// Takes what the program prints, which otherwise goes to the streams of this process.
    pub fn on_output(&mut self, listener: impl FnMut(&[u8], Stream) + Send + 'static) {
        self.on_output = Some(Box::new(listener));
    }

    /// Supplies a function that the program declares with `extern "host"`. An `Err` is a panic
    /// that the program can catch.
    pub fn host(
        &mut self,
        name: &str,
        function: impl FnMut(&[Value]) -> Result<Value, String> + Send + 'static,
    ) {
        self.host.push((name.to_owned(), Box::new(function)));
    }
}

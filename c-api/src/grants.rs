//! What C has granted a session, from which each start makes its options.

use std::ffi::{c_int, c_void};
use std::path::PathBuf;
use std::time::Duration;

use compiler::{Capability, SessionOptions, Stream, Value};

use crate::value::{CValue, Storage};

pub type Listener = extern "C" fn(Context, c_int, *const u8, usize);
pub type HostFunction = extern "C" fn(Context, *const CValue, usize, &mut CValue) -> c_int;

/// C's own pointer, which is only handed back to it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Context(*mut c_void);

// SAFETY: a session calls back only on the thread that has called it, so which threads see the
// pointer is for C to decide.
unsafe impl Send for Context {}

#[derive(Default)]
pub struct Grants {
    pub capabilities: Vec<Capability>,
    pub folders: Vec<PathBuf>,
    pub timeout: Option<Duration>,
    pub max_memory_bytes: Option<usize>,
    pub listener: Option<(Listener, Context)>,
    pub host: Vec<(String, HostFunction, Context)>,
    /// The first call that was wrong.
    pub mistake: Option<String>,
}

impl Grants {
    pub fn options(&self) -> Result<SessionOptions, String> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        let mut options = SessionOptions::default();
        options.capabilities.clone_from(&self.capabilities);
        options.folders.clone_from(&self.folders);
        (options.timeout, options.max_memory_bytes) = (self.timeout, self.max_memory_bytes);
        if let Some((listener, context)) = self.listener {
            options.on_output(move |bytes, stream| {
                let number = if stream == Stream::Stdout { 1 } else { 2 };
                listener(context, number, bytes.as_ptr(), bytes.len());
            });
        }
        for (name, function, context) in self.host.clone() {
            options.host(&name.clone(), move |arguments| call(&name, function, context, arguments));
        }
        Ok(options)
    }
}

fn call(
    name: &str,
    function: HostFunction,
    context: Context,
    arguments: &[Value],
) -> Result<Value, String> {
    let mut storage = Storage::default();
    let lent: Vec<_> = arguments.iter().map(|argument| storage.lend(argument)).collect();
    let mut result = CValue::NIL;
    let status = function(context, lent.as_ptr(), lent.len(), &mut result);
    match (status, result.read(&format!("{name}(…)"))?) {
        (0, value) => Ok(value),
        (_, Value::Str(message)) => Err(message),
        (status, _) => Err(format!("`{name}` failed with status {status}")),
    }
}

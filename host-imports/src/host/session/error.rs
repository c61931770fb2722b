//! How a session, or one call in it, fails.

use std::fmt;

use crate::host::Refusal;

/// After `Timeout`, `OutOfMemory` or `Stopped`, every later call gives the same error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionError {
    /// The module cannot run with these options, or lacks what was asked of it.
    Refused(String),
    /// A value is missing or does not fit, and nothing has run. The text names it.
    Value(String),
    Panic {
        message: String,
        file: String,
        line: u32,
        column: u32,
    },
    Timeout,
    OutOfMemory,
    /// The program has exited, trapped or run out of stack.
    Stopped(String),
}

impl fmt::Display for SessionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(message) | Self::Value(message) => f.write_str(message),
            Self::Panic { message, file, line, column } => {
                write!(f, "{file}:{line}:{column}: {message}")
            }
            Self::Timeout => f.write_str("the program has stopped: it ran out of time"),
            Self::OutOfMemory => f.write_str("the program has stopped: it ran out of memory"),
            Self::Stopped(reason) => write!(f, "the program has stopped: {reason}"),
        }
    }
}

impl std::error::Error for SessionError {}

impl From<Refusal> for SessionError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

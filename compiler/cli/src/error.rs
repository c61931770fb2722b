//! The ways in which `ny` itself stops short, and the exit status of each.

use std::fmt::Display;
use std::io;

use nytrix::Diagnostic;
use nytrix_base::Code;

use crate::output;

#[derive(Debug)]
pub(crate) enum Error {
    /// The command line is wrong, or asks for help or the version.
    Usage(clap::Error),
    /// The program has errors, which have been shown.
    Rejected,
    /// One of the errors that have been shown is the compiler's own.
    Bug,
    /// Whoever was reading standard output has gone.
    ClosedPipe,
    /// An oracle has seen two forms of the program do different things.
    Differs(String),
    Failed(String),
}

impl Error {
    pub(crate) fn usage(message: &str) -> Self {
        let text = format!("{message}\n\nFor more information, try '--help'.\n");
        Self::Usage(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, text))
    }

    /// For a build that has ended with these errors.
    pub(crate) fn of_build(diagnostics: &[Diagnostic]) -> Self {
        let is_internal = |found: &Diagnostic| found.code == Code::Internal.id();
        if diagnostics.iter().any(is_internal) { Self::Bug } else { Self::Rejected }
    }

    pub(crate) fn unreadable(name: impl Display, error: &io::Error) -> Self {
        Self::Failed(format!("cannot read `{name}`: {error}"))
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> i32 {
        match self {
            Self::Usage(error) => {
                // `ny --help | head` closes the pipe early, and there is nowhere else to complain.
                let _ = error.print();
                error.exit_code()
            }
            Self::Rejected => 1,
            Self::Bug => crate::INTERNAL_ERROR_STATUS,
            Self::ClosedPipe => nytrix_host_imports::host::CLOSED_PIPE_STATUS,
            Self::Differs(message) => {
                output::say(&format!("error: {message}\n"));
                crate::INTERNAL_ERROR_STATUS
            }
            Self::Failed(message) => {
                output::say(&format!("error: {message}\n"));
                1
            }
        }
    }
}

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        Self::Usage(error)
    }
}

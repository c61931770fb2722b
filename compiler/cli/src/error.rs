//! The ways in which `ny` itself stops short, and the exit status of each.

use std::fmt::Display;
use std::io;

use crate::output;

#[derive(Debug)]
pub(crate) enum Error {
    /// The command line is wrong, or asks for help or the version.
    Usage(clap::Error),
    /// The program has errors, which have been shown.
    Rejected,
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

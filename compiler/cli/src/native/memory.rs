//! Runs native code in this process.

use std::ffi::OsString;
use std::path::PathBuf;

use nytrix::{LoadError, Loaded, Program};

use super::complaints::no_symbols;
use crate::Error;

/// Where `ny`'s own C library is the one that the runtime was written for.
pub(crate) const IS_SUPPORTED: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

pub(super) fn load(program: &Program, libraries: &[PathBuf]) -> Result<Loaded, Error> {
    program.load(libraries).map_err(|error| match error {
        LoadError::MissingSymbols(mut names) => {
            names.sort_unstable();
            Error::Failed(no_symbols(&names.iter().map(String::as_str).collect::<Vec<_>>()))
        }
        other => Error::Failed(other.to_string()),
    })
}

/// Gives the exit status, unless the program ends the process itself.
#[allow(unsafe_code)]
pub(crate) fn run(program: Loaded, name: &str, arguments: &[OsString]) -> i32 {
    let words: Vec<_> = [name.into()].into_iter().chain(arguments.iter().cloned()).collect();
    // SAFETY: the user asked for this program to have the process, and `ny` only exits after it.
    unsafe { program.run(&words) }
}

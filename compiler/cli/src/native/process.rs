//! Runs a program in a process of its own.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use crate::{Error, output};

/// `name` is the program's argument 0, where the system lets that be chosen.
pub(super) fn start(executable: &Path, name: &str, arguments: &[OsString]) -> io::Result<Child> {
    let mut command = Command::new(executable);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, name);
    #[cfg(not(unix))]
    let _ = name;
    command.args(arguments).spawn()
}

/// Gives the exit status as a shell would.
pub(super) fn wait(mut child: Child) -> Result<i32, Error> {
    let lost = |error| Error::Failed(format!("cannot wait for the program: {error}"));
    let status = child.wait().map_err(lost)?;
    let code = status.code().unwrap_or_else(|| 128 + signal(status));
    if status.code().is_none() && code != nytrix_host_imports::host::CLOSED_PIPE_STATUS {
        output::say(&format!("error: the program was ended by {status}\n"));
    }
    Ok(code)
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> i32 {
    std::os::unix::process::ExitStatusExt::signal(&status).unwrap_or(0)
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> i32 {
    0
}

//! `ny fmt`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Parser;

use crate::files::Entry;
use crate::flags::DiagnosticFlags;
use crate::output::{self, print};
use crate::{Error, report, sources};

/// Rewrites source files in the standard layout.
#[derive(Debug, Parser)]
#[command(name = "ny fmt", override_usage = "ny fmt [FLAGS] PATH...")]
#[command(args_override_self = true)]
pub(crate) struct FmtFlags {
    /// Files, folders to search for .ny files, or - to copy standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<OsString>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    diagnostics: DiagnosticFlags,
}

/// A file that cannot be formatted does not stop the others.
pub(crate) fn fmt(flags: &FmtFlags) -> Result<i32, Error> {
    let mut status = 0;
    let mut pending: Vec<PathBuf> = flags.paths.iter().rev().map(PathBuf::from).collect();
    while let Some(path) = pending.pop() {
        let outcome = if path != Path::new("-") && path.is_dir() {
            sources::and_folders_in(&path).map(|found| pending.extend(found.into_iter().rev()))
        } else {
            format_file(&path, flags)
        };
        match outcome {
            Ok(()) => {}
            Err(Error::ClosedPipe) => return Err(Error::ClosedPipe),
            Err(error) => status = error.report(),
        }
    }
    Ok(status)
}

fn format_file(path: &Path, flags: &FmtFlags) -> Result<(), Error> {
    let entry = Entry::read(path.as_os_str());
    entry.require_source()?;
    let Entry { name, contents } = entry;
    let bytes = contents.map_err(|error| Error::unreadable(&name, &error))?;
    let source = String::from_utf8(bytes)
        .map_err(|_| Error::Failed(format!("`{name}` is not UTF-8; save it as that")))?;
    let formatted = nytrix::format(&name, &source).map_err(|mut errors| {
        if let Some(error) = errors.pop_if(|error| error.location.is_none()) {
            return Error::Failed(format!("cannot format `{name}`: {}", error.message));
        }
        report::show(&errors, &flags.diagnostics);
        Error::Rejected
    })?;
    match (flags.check, formatted == source) {
        (true, false) => print(&format!("{name}\n")).and(Err(Error::Rejected)),
        (false, _) if path == Path::new("-") => print(&formatted),
        (false, false) => replace(path, &formatted)
            .map_err(|error| Error::Failed(format!("cannot write `{name}`: {error}"))),
        (_, true) => Ok(()),
    }
}

/// Replacing a file needs only the right to change its folder, and so would ignore its own mode.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    output::write_file(output::Kind::Data, path, text.as_bytes())
}

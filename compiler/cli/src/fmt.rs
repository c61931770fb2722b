//! `ny fmt`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Parser;

use crate::files::{DiskFiles, Entry};
use crate::flags::DiagnosticFlags;
use crate::{Error, output, report};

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
            let found = sources_and_folders_in(&path).map_err(|error| unreadable(&path, &error));
            found.map(|found| pending.extend(found.into_iter().rev()))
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

/// Leaves out what is hidden or belongs to others. Links may lead anywhere, or in a circle.
fn sources_and_folders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        let name = name.to_string_lossy();
        let is_source = kind.is_file() && name.ends_with(".ny");
        let is_own_folder = kind.is_dir() && !matches!(&*name, "ny_modules" | "node_modules");
        if (is_source || is_own_folder) && !name.starts_with('.') {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

fn format_file(path: &Path, flags: &FmtFlags) -> Result<(), Error> {
    let Entry { name, contents } = Entry::read(path.as_os_str());
    let bytes = contents.map_err(|error| unreadable(path, &error))?;
    let source = String::from_utf8(bytes)
        .map_err(|_| Error::Failed(format!("`{name}` is not UTF-8; save it as that")))?;
    let formatted = nytrix::format(&name, &source).map_err(|mut errors| {
        if let Some(error) = errors.pop_if(|error| error.location.is_none()) {
            return Error::Failed(format!("cannot format `{name}`: {}", error.message));
        }
        report::show(&errors, &flags.diagnostics);
        Error::Rejected
    })?;
    let print = |text: &str| output::write(None, text.as_bytes(), &DiskFiles::default());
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

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::Failed(format!("cannot read `{}`: {error}", path.display()))
}

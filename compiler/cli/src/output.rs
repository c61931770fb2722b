//! Everything that `ny` itself writes. A file is replaced whole or left as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::{DiskFiles, Error};

/// Writes to standard error. Unlike `eprint!`, it does not panic when nobody is listening.
pub(crate) fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Data,
    Executable,
}

pub(crate) fn print(text: &str) -> Result<(), Error> {
    write(None, text.as_bytes(), &DiskFiles::default())
}

/// Writes to the file at `path`, or to standard output for `None` and `-`.
pub(crate) fn write(path: Option<&Path>, bytes: &[u8], sources: &DiskFiles) -> Result<(), Error> {
    write_as(Kind::Data, path, bytes, sources)
}

pub(crate) fn write_as(
    kind: Kind,
    path: Option<&Path>,
    bytes: &[u8],
    sources: &DiskFiles,
) -> Result<(), Error> {
    let Some(path) = path.filter(|&path| path != "-") else {
        return to_standard_output(bytes).map_err(|error| failure("to standard output", &error));
    };
    let name = format!("`{}`", path.display());
    // This catches `ny -o a.ny b.ny`, where the name of the output was forgotten.
    if path.extension().is_some_and(|extension| extension == "ny") || sources.has_read(path) {
        return Err(Error::usage(&format!("{name} names a source file; choose another output")));
    }
    write_file(kind, path, bytes).map_err(|error| failure(&name, &error))
}

fn to_standard_output(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

pub(crate) fn write_file(kind: Kind, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, only written to.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    // Replace what a symbolic link points to, not the link.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    // Opened as any new file is, so that the umask decides who may read it.
    let mut opening = OpenOptions::new();
    opening.write(true).create_new(true);
    #[cfg(unix)]
    if kind == Kind::Executable {
        std::os::unix::fs::OpenOptionsExt::mode(&mut opening, 0o777);
    }
    let create = |draft: &Path| opening.open(draft);
    let mut draft = tempfile::Builder::new().prefix(".ny-").make_in(folder, create)?;
    if let (Some(existing), Kind::Data) = (existing, kind) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(target)?;
    Ok(())
}

fn failure(destination: &str, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::BrokenPipe => Error::ClosedPipe,
        _ => Error::Failed(format!("cannot write {destination}: {error}")),
    }
}

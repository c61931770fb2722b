//! `--dump-on-error`: keeps what a failed build had, for a report.

use std::path::PathBuf;
use std::{fs, io};

use nytrix::{Backend, Dumps, Options};

use crate::output;

pub(crate) fn request(options: &mut Options) {
    options.dumps.raw_nyir = true;
    options.dumps.nyir = true;
    options.dumps.llvm |= options.backend == Backend::Llvm;
}

/// Says where the files went. The build has an error of its own, so a failure here is only noted.
pub(crate) fn write(source: &[u8], dumps: &Dumps) {
    output::say(&match write_files(source, dumps) {
        Ok((folder, names)) => format!("note: wrote {names} in `{}`\n", folder.display()),
        Err(error) => format!("note: cannot write the dump: {error}\n"),
    });
}

/// The folder is new, so nothing is overwritten and nothing in it is stale.
fn write_files(source: &[u8], dumps: &Dumps) -> io::Result<(PathBuf, String)> {
    let nyir = dumps.nyir.as_ref().or(dumps.raw_nyir.as_ref());
    let mut files = vec![("source.ny", source)];
    files.extend(nyir.map(|text| ("last.nyir", text.as_bytes())));
    files.extend(dumps.llvm.as_ref().map(|text| ("last.ll", text.as_bytes())));
    let folder = tempfile::Builder::new().prefix("ny-dump-").tempdir()?;
    for (name, contents) in &files {
        fs::write(folder.path().join(name), contents)?;
    }
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    Ok((folder.keep(), names.join(", ")))
}

//! `ny check`.

use std::collections::HashSet;

use nytrix::{Compiler, Diagnostic, Files};

use crate::files::{DiskFiles, Entry};
use crate::flags::CheckFlags;
use crate::{Error, plan, report};

pub(crate) fn check(flags: &CheckFlags) -> Result<i32, Error> {
    let options =
        flags.language.options(flags.language.target.unwrap_or_else(plan::default_target));
    let mut compiler = Compiler::new();
    let mut diagnostics = Vec::new();
    // A mistake in a module that several of the programs import is shown once.
    let mut seen = HashSet::new();
    for operand in &flags.files {
        let entry = Entry::read(operand);
        let name = entry.name.clone();
        if entry.is_module() {
            return Err(Error::usage(&format!("`{name}` is already compiled; check its source")));
        }
        let files = DiskFiles::with_entry(entry);
        let found = compiler.check(&name, &files, &options).diagnostics;
        diagnostics.extend(found.into_iter().filter(|found| seen.insert(identity(found, &files))));
    }
    report::show(&diagnostics, &flags.diagnostics);
    if diagnostics.iter().any(report::is_error) {
        Err(Error::of_build(&diagnostics))
    } else {
        Ok(0)
    }
}

/// What stays the same about a diagnostic however the path of its file is spelled.
fn identity(diagnostic: &Diagnostic, files: &DiskFiles) -> (Option<(String, usize)>, String) {
    let place = diagnostic.location.as_ref().map(|at| (files.identity(&at.file), at.bytes.start));
    (place, diagnostic.message.clone())
}

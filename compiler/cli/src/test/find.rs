//! Which files hold tests, and which of their functions are tests.

use std::path::{Path, PathBuf};

use nytrix::{Compiler, Options};
use nytrix_base::FileId;

use crate::{DiskFiles, Error, sources};

pub(super) struct TestFunction {
    pub(super) name: String,
    pub(super) line: usize,
}

/// A path that is no folder is a test file, whatever its name.
pub(super) fn files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_tests = |folder: &Path| folder.file_name().is_some_and(|name| name == "tests");
    let mut found = Vec::new();
    let mut pending = vec![(path.to_owned(), path.canonicalize().is_ok_and(|it| is_tests(&it)))];
    while let Some((folder, holds_only_tests)) = pending.pop() {
        for entry in sources::and_folders_in(&folder)? {
            if entry.is_dir() {
                pending.push((entry.clone(), is_tests(&entry)));
            } else if holds_only_tests || is_named_as_test(&entry) {
                found.push(entry.strip_prefix(".").unwrap_or(&entry).to_owned());
            }
        }
    }
    found.sort();
    Ok(found)
}

fn is_named_as_test(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.starts_with("test_") || stem.ends_with("_test")
}

/// The functions of the file `entry` that are named `test_...` and need no argument. The compiler
/// knows which of them the target has, and which a template declares.
pub(super) fn functions(
    compiler: &Compiler,
    entry: &str,
    files: &DiskFiles,
    options: &Options,
) -> Vec<TestFunction> {
    let mut found = Vec::new();
    compiler.with_sema(files, options, &mut |sema| {
        sema.load(entry);
        for function in sema.functions.values() {
            let (name, parameters) = (&function.syntax.name, &function.syntax.parameters);
            if name.span.file == FileId::program(0)
                && name.text.starts_with("test_")
                && !function.is_method()
                && parameters.iter().all(|it| it.default.is_some() || it.variadic)
            {
                let line = sema.sources.position(name.span).line as usize;
                found.push(TestFunction { name: name.text.to_string(), line });
            }
        }
    });
    found
}

//! Which files hold tests, and which of their functions are tests.

use std::path::{Path, PathBuf};

use nytrix_base::FileId;
use nytrix_syntax::ast::StmtKind;
use nytrix_syntax::{Bodies, lex, parse};

use crate::{Error, sources};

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

/// The top-level functions that are named `test_...` and take nothing.
pub(super) fn functions(source: &str) -> Vec<TestFunction> {
    let (tree, _) = parse(&lex(FileId::program(0), source).tokens, Bodies::Parse);
    let (mut found, mut line, mut counted) = (Vec::new(), 1, 0);
    for statement in &tree.statements {
        let StmtKind::Function(function) = &statement.kind else { continue };
        if function.name.text.starts_with("test_") && function.parameters.is_empty() {
            let start = function.name.span.start as usize;
            line += source[counted..start].matches('\n').count();
            counted = start;
            found.push(TestFunction { name: function.name.text.to_string(), line });
        }
    }
    found
}

//! The formatter as callers see it.

use nytrix_base::{SourceFile, SourceMap};

use crate::Diagnostic;

/// Gives `source` in the standard layout, or its syntax errors, which call the file `name`.
///
/// ```
/// assert_eq!(nytrix::format("main.ny", "print( 6*7 )").unwrap(), "print(6 * 7)\n");
/// ```
pub fn format(name: &str, source: &str) -> Result<String, Vec<Diagnostic>> {
    let mut sources = SourceMap::default();
    nytrix_format::format(sources.next_id(), source).map_err(|mut errors| {
        sources.add(SourceFile::new(name.to_owned(), source.to_owned()));
        nytrix_base::sort_by_key(&mut errors, |error| error.span);
        errors.truncate(nytrix_base::limits::DIAGNOSTICS);
        errors.iter().map(|error| Diagnostic::new(error, &sources)).collect()
    })
}

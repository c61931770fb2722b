//! Diagnostics as callers see them: plain data that outlives the build.

pub use nytrix_base::Severity;
use nytrix_base::{SourceMap, Span};

/// An error or a warning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable code, such as `E0201`.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// Absent when no source is at fault, as for an entry file that cannot be read.
    pub location: Option<Location>,
    /// Other places that explain it, each with a label.
    pub related: Vec<(Location, String)>,
    pub notes: Vec<String>,
    pub fix: Option<Fix>,
    /// All of the above as text for a terminal, with the source lines marked.
    pub rendered: String,
    /// The same, with ANSI colours.
    pub rendered_in_color: String,
}

/// A range of a source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Location {
    /// As a `#line` directive names it, if there is one.
    pub file: String,
    /// The path that [`Files::read`](crate::Files::read) was asked for.
    pub path: String,
    /// Byte offsets into the file as it was given.
    pub bytes: std::ops::Range<usize>,
    /// The line and the column, in characters, where the range starts. Both count from 1.
    pub line: u32,
    pub column: u32,
}

/// An edit that resolves a diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    pub location: Location,
    pub replacement: String,
}

impl Diagnostic {
    pub(crate) fn unplaced(diagnostic: &nytrix_base::Diagnostic) -> Self {
        Self::new(diagnostic, &SourceMap::default())
    }

    pub(crate) fn new(diagnostic: &nytrix_base::Diagnostic, sources: &SourceMap) -> Self {
        let locate = |span| Location::new(span, sources);
        Self {
            code: diagnostic.code.id(),
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            location: diagnostic.span.map(locate),
            related: diagnostic.related.iter().map(|(at, s)| (locate(*at), s.clone())).collect(),
            notes: diagnostic.hints.clone(),
            fix: diagnostic.fix.as_deref().map(|(span, replacement)| Fix {
                location: locate(*span),
                replacement: replacement.clone(),
            }),
            rendered: diagnostic.render(sources, false),
            rendered_in_color: diagnostic.render(sources, true),
        }
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}

impl std::error::Error for Diagnostic {}

impl Location {
    pub(crate) fn new(span: Span, sources: &SourceMap) -> Self {
        let position = sources.position(span);
        Self {
            file: position.file.to_owned(),
            path: sources.file(span.file).name.clone(),
            bytes: span.range(),
            line: position.line,
            column: position.column,
        }
    }
}

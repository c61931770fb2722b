//! A build as JavaScript sees it.

use std::collections::BTreeMap;

use nytrix::{Build, Files, Location, Severity};
use serde::Serialize;
use serde_bytes::{ByteBuf, Bytes};

use crate::dumps::Dumps;
use crate::utf16::{LineIndex, Range};

#[derive(Serialize)]
pub struct Reply<'a> {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    wasm: Option<&'a Bytes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<ByteBuf>,
    diagnostics: Vec<Diagnostic<'a>>,
    dumps: Dumps<'a>,
}

#[derive(Serialize)]
pub struct Formatted<'a> {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    diagnostics: Vec<Diagnostic<'a>>,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    file: Option<&'a str>,
    range: Option<Range>,
    related: Vec<Related<'a>>,
    notes: &'a [String],
    fix: Option<Fix<'a>>,
    rendered: &'a str,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    file: &'a str,
    range: Option<Range>,
}

#[derive(Serialize)]
struct Fix<'a> {
    file: &'a str,
    range: Range,
    replacement: &'a str,
}

impl<'a> Reply<'a> {
    pub fn new(build: &'a Build, files: &'a dyn Files) -> Self {
        Self {
            ok: !build.has_errors(),
            wasm: build.program.as_ref().map(|program| Bytes::new(program.bytes())),
            module: build.frozen.as_ref().map(|frozen| frozen.to_bytes().into()),
            diagnostics: convert(&build.diagnostics, files),
            dumps: Dumps::new(build),
        }
    }
}

impl<'a> Formatted<'a> {
    pub fn new(result: &'a Result<String, Vec<nytrix::Diagnostic>>, files: &'a dyn Files) -> Self {
        match result {
            Ok(text) => Self { ok: true, text: Some(text), diagnostics: Vec::new() },
            Err(errors) => Self { ok: false, text: None, diagnostics: convert(errors, files) },
        }
    }
}

fn convert<'a>(diagnostics: &'a [nytrix::Diagnostic], files: &'a dyn Files) -> Vec<Diagnostic<'a>> {
    let mut converter = Converter { files, indexes: BTreeMap::new() };
    diagnostics.iter().map(|it| converter.diagnostic(it)).collect()
}

struct Converter<'a> {
    files: &'a dyn Files,
    /// `None` for a file that the caller did not give, such as one of the standard library.
    indexes: BTreeMap<&'a str, Option<LineIndex>>,
}

impl<'a> Converter<'a> {
    fn diagnostic(&mut self, diagnostic: &'a nytrix::Diagnostic) -> Diagnostic<'a> {
        let location = diagnostic.location.as_ref();
        Diagnostic {
            code: diagnostic.code,
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            message: &diagnostic.message,
            file: location.map(|location| location.path.as_str()),
            range: location.and_then(|location| self.range(location)),
            related: diagnostic.related.iter().map(|(at, text)| self.related(at, text)).collect(),
            notes: &diagnostic.notes,
            fix: diagnostic.fix.as_ref().and_then(|fix| self.fix(fix)),
            rendered: &diagnostic.rendered,
        }
    }

    fn related(&mut self, location: &'a Location, message: &'a str) -> Related<'a> {
        Related { message, file: &location.path, range: self.range(location) }
    }

    fn fix(&mut self, fix: &'a nytrix::Fix) -> Option<Fix<'a>> {
        let range = self.range(&fix.location)?;
        Some(Fix { file: &fix.location.path, range, replacement: &fix.replacement })
    }

    fn range(&mut self, location: &'a Location) -> Option<Range> {
        let read = || self.files.read(&location.path).ok().map(LineIndex::new);
        let index = self.indexes.entry(&location.path).or_insert_with(read).as_ref()?;
        Some(index.range(location.bytes.clone()))
    }
}

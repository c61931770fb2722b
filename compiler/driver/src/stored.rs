//! A finished build as bytes, for `ny`'s cache. Only the compiler that wrote them reads them, so the
//! format has no version. What comes back has no NYIR, and so cannot be interpreted.

use nytrix_native::Image;
use serde::{Deserialize, Serialize};

use crate::backends::Emitted;
use crate::{Build, Diagnostic, Fix, Library, Location, Program, Severity};

type Place = (String, String, std::ops::Range<usize>, u32, u32);

/// A warning or a note, since a build with errors is not kept.
#[derive(Serialize, Deserialize)]
struct Remark {
    code: String,
    is_warning: bool,
    message: String,
    location: Option<Place>,
    related: Vec<(Place, String)>,
    notes: Vec<String>,
    fix: Option<(Place, String)>,
    rendered: [String; 2],
}

#[derive(Serialize, Deserialize)]
struct Stored<'a, I> {
    remarks: Vec<Remark>,
    bytes: &'a [u8],
    image: Option<I>,
    /// Each with whether it is a file.
    libraries: Vec<(bool, &'a str)>,
    c_header: Option<&'a str>,
}

/// Gives nothing for a build without a program.
pub fn save(build: &Build) -> Option<Vec<u8>> {
    let program = build.program.as_ref()?;
    let libraries = program.libraries.iter().map(|library| match library {
        Library::Named(name) => (false, name.as_str()),
        Library::File(path) => (true, path.as_str()),
    });
    let stored = Stored {
        remarks: build.diagnostics.iter().cloned().map(Remark::of).collect(),
        bytes: program.bytes(),
        image: program.code.image.as_ref(),
        libraries: libraries.collect(),
        c_header: program.c_header(),
    };
    postcard::to_allocvec(&stored).ok()
}

pub fn restore(bytes: &[u8]) -> Option<Build> {
    let stored: Stored<Image> = postcard::from_bytes(bytes).ok()?;
    let library = |(is_file, name): (bool, &str)| match is_file {
        true => Library::File(name.to_owned()),
        false => Library::Named(name.to_owned()),
    };
    let program = Program {
        module: Default::default(),
        code: Emitted { bytes: stored.bytes.to_vec(), image: stored.image },
        stages: Vec::new(),
        libraries: stored.libraries.into_iter().map(library).collect(),
        c_header: stored.c_header.map(str::to_owned),
    };
    let diagnostics = stored.remarks.into_iter().map(Remark::diagnostic).collect::<Option<_>>()?;
    Some(Build { diagnostics, program: Some(program), ..Build::default() })
}

impl Remark {
    fn of(diagnostic: Diagnostic) -> Self {
        let place = |at: Location| (at.file, at.path, at.bytes, at.line, at.column);
        Self {
            code: diagnostic.code.to_owned(),
            is_warning: diagnostic.severity == Severity::Warning,
            message: diagnostic.message,
            location: diagnostic.location.map(place),
            related: diagnostic.related.into_iter().map(|(at, label)| (place(at), label)).collect(),
            notes: diagnostic.notes,
            fix: diagnostic.fix.map(|fix| (place(fix.location), fix.replacement)),
            rendered: [diagnostic.rendered, diagnostic.rendered_in_color],
        }
    }

    fn diagnostic(self) -> Option<Diagnostic> {
        let locate =
            |(file, path, bytes, line, column)| Location { file, path, bytes, line, column };
        let [rendered, rendered_in_color] = self.rendered;
        Some(Diagnostic {
            code: crate::diagnostic_codes().find(|code| *code == self.code)?,
            severity: if self.is_warning { Severity::Warning } else { Severity::Note },
            message: self.message,
            location: self.location.map(locate),
            related: self.related.into_iter().map(|(at, label)| (locate(at), label)).collect(),
            notes: self.notes,
            fix: self.fix.map(|(at, replacement)| Fix { location: locate(at), replacement }),
            rendered,
            rendered_in_color,
        })
    }
}

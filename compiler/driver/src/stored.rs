//! Builds for `ny`'s cache: one that reuses the work of others, and a finished one as bytes. What
//! comes back from those has no NYIR, and so cannot be interpreted.

use nytrix_base::cache::{Digest, Memo, Remembered, decode, encode};
use nytrix_native::Image;
pub use nytrix_sema::reuse::{Fetch, UnitWork};
use serde::{Deserialize, Serialize};

use crate::backends::Emitted;
use crate::pipeline::Goal;
use crate::reuse::Reuse;
use crate::{
    Build, Compiler, Diagnostic, Files, Fix, Library, Location, Options, Program, Severity,
};

/// What a build leaves for later ones.
#[derive(Default)]
pub struct Work {
    pub units: Vec<UnitWork>,
    /// The work after linking, and where it is to be kept.
    pub functions: Option<(Digest, Remembered)>,
}

/// `fetch` must give only what this compiler has left, in builds with the same options.
pub fn compile(entry: &str, files: &dyn Files, options: &Options, fetch: Fetch) -> (Build, Work) {
    let compiler = Compiler::new();
    let mut job = compiler.job(options);
    job.reuse = Some(Reuse::new(&files.identity(entry), fetch));
    job.start(entry, files, Goal::Compile);
    let work = job.reuse.map(|Reuse { units, memo, address_of_memo, .. }| Work {
        units,
        functions: memo.map(Memo::finish).map(|memo| (address_of_memo, memo)),
    });
    (job.build, work.unwrap_or_default())
}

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
    #[serde(serialize_with = "nytrix_base::cache::whole::serialize")]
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
    Some(encode(&stored))
}

pub fn restore(bytes: &[u8]) -> Option<Build> {
    let stored: Stored<Image> = decode(bytes)?;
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

//! Hover, completion and navigation, for any editor. It words what sema finds, and decides nothing
//! about a program itself.

mod describe;
#[cfg(feature = "editor")]
pub mod editor;
mod unfinished;

use nytrix_base::Span;
use nytrix_sema::Sema;
pub use unfinished::Unfinished;

#[derive(Default)]
pub struct Answer {
    pub hover: Option<Hover>,
    /// Absent for a declaration of the library, which users have no copy of.
    pub definition: Option<Span>,
    /// Each name with its signature, nearest first. The editor filters them by what is typed.
    pub completions: Vec<(String, String)>,
}

pub struct Hover {
    pub span: Span,
    pub signature: String,
    pub docs: String,
}

/// `sema` must be new, and read its files through `files`.
pub fn inspect(sema: &mut Sema, entry: &str, files: &Unfinished) -> Answer {
    let Some(sighting) = sema.probe(entry, files.path, files.offset) else {
        return Answer::default();
    };
    let mut seen = std::collections::HashSet::new();
    let candidates = sighting.candidates.into_iter().filter(|(name, _)| seen.insert(name.clone()));
    let completions = candidates
        .map(|(name, subject)| (name.to_string(), describe::signature(sema, subject)))
        .collect();
    let subject = sighting.subject.filter(|_| !files.lacks_name);
    Answer {
        hover: subject.map(|subject| Hover {
            span: sighting.span,
            signature: describe::signature(sema, subject),
            docs: describe::docs(sema, subject),
        }),
        definition: subject
            .map(|subject| describe::declaration(sema, subject))
            .filter(|span| !span.file.is_library() && files.is_unmoved(*span, &sema.sources)),
        completions,
    }
}

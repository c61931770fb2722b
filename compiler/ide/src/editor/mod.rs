//! What a language server needs beyond [`inspect`](crate::inspect). The playground has none of it.

mod call;
mod highlight;
mod outline;
mod rename;
mod survey;
mod symbol;

pub use call::Call;
pub use highlight::Class;
use nytrix_base::{FileId, Files};
use nytrix_sema::{Meaning, Sema};
use nytrix_syntax::Lexed;
pub use outline::{Declaration, outline};
pub use rename::Refusal;
use survey::Survey;
pub use survey::{Mention, Place};
pub use symbol::{Symbol, SymbolKind};

use crate::Unfinished;

/// Gives a task a new `Sema` that reads these files.
pub type WithSema<'a> = &'a dyn Fn(&dyn Files, &mut dyn FnMut(&mut Sema));

/// The user's files as they are now. Each is checked as the entry of a program of its own.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub files: &'a dyn Files,
    pub with_sema: WithSema<'a>,
}

impl Project<'_> {
    /// What the name at `offset` means: several things, if that is chosen at run time.
    pub fn mentions_at(&self, path: &str, offset: usize) -> Vec<Mention> {
        let survey = self.survey(path, &Unfinished::closing(self.files, path, offset));
        survey.at(&self.files.identity(path), offset).cloned().collect()
    }

    /// The names that could stand at `offset`, nearest first.
    pub fn completions(&self, path: &str, offset: usize) -> Vec<(String, Symbol)> {
        let files = Unfinished::new(self.files, path, offset);
        let mut completions = Vec::new();
        (self.with_sema)(&files, &mut |sema| {
            let Some(sighting) = sema.probe(path, path, files.offset) else { return };
            let mut seen = std::collections::HashSet::new();
            let describer = symbol::Describer::new(sema);
            for (name, subject) in sighting.candidates {
                if seen.insert(name.clone()) {
                    let symbol = describer.describe(sema, Meaning::Subject(subject));
                    completions.push((name.to_string(), symbol));
                }
            }
        });
        completions
    }

    /// Where `path`, `others` and their imports name what stands at `offset`, or declare it.
    pub fn references(&self, path: &str, offset: usize, others: &[String]) -> Vec<Mention> {
        let wanted = self.mentions_at(path, offset);
        let wanted: Vec<_> = wanted.iter().filter(|it| it.symbol.declaration.is_some()).collect();
        let names: Vec<_> = wanted.iter().map(|it| it.symbol.name.as_str()).collect();
        let files = Unfinished::closing(self.files, path, offset);
        let entries = self.entries_naming(&names, path, others);
        let mut found = Survey::merge(entries.iter().map(|it| self.survey(it, &files))).mentions;
        found.retain(|it| wanted.iter().any(|one| one.symbol.declaration == it.symbol.declaration));
        found.dedup_by(|a, b| a.place == b.place);
        found
    }

    /// `path`, and those of `others` whose text has one of `names`.
    fn entries_naming<'p>(
        &self,
        names: &[&str],
        path: &'p str,
        others: &'p [String],
    ) -> Vec<&'p str> {
        let has_name = |other: &&str| {
            let text = self.text(other);
            *other != path && names.iter().any(|name| text.contains(name))
        };
        [path].into_iter().chain(others.iter().map(String::as_str).filter(has_name)).collect()
    }

    /// Checks the program of `entry` in `files`, which may add text to the project's own.
    fn survey(&self, entry: &str, files: &dyn Files) -> Survey {
        let mut survey = Survey::default();
        (self.with_sema)(files, &mut |sema| survey = Survey::new(sema, entry, self.files));
        survey
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.read(path).unwrap_or_default()).unwrap_or_default()
    }
}

fn lex(text: &str) -> Lexed {
    nytrix_syntax::lex(FileId::program(0), text)
}

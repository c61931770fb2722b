//! Renaming. It is tried on a copy first, and refused unless every name keeps its meaning.

use std::collections::{BTreeMap, BTreeSet};

use nytrix_base::{Files, ReadError, Target};
use nytrix_syntax::{Bodies, Kind, Token};

use super::survey::Survey;
use super::{Mention, Place, Project, SymbolKind, lex};

/// Why nothing is renamed.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    /// Of the name that is in the way.
    pub place: Option<Place>,
}

fn refuse<T>(reason: String, place: Option<&Place>) -> Result<T, Refusal> {
    Err(Refusal { reason, place: place.cloned() })
}

impl Project<'_> {
    /// The places that must be given `new` to rename what stands at `offset`.
    pub fn rename(
        &self,
        path: &str,
        offset: usize,
        new: &str,
        others: &[String],
    ) -> Result<Vec<Place>, Refusal> {
        let is_name = |token: &Token| token.kind == Kind::Name && token.text == new;
        if !lex(new).tokens.as_slice().iter().any(is_name) || new == "_" || new.contains('$') {
            return refuse(format!("`{new}` cannot be a name"), None);
        }
        let Some(chosen) = self.mentions_at(path, offset).into_iter().next() else {
            return refuse("there is no name here whose meaning is known".to_owned(), None);
        };
        if chosen.symbol.kind == SymbolKind::Module {
            return refuse("a module cannot be renamed from here".to_owned(), None);
        }
        let old = &self.text(path)[chosen.place.bytes()];
        let mut entries = self.entries_naming(&[old, new], path, others);
        let home = chosen.symbol.declaration.as_ref().filter(|_| chosen.symbol.name == old);
        let home = &home.unwrap_or(&chosen.place).file;
        let mut surveys = Vec::new();
        entries.retain(|entry| {
            let survey = self.survey(entry, self.files);
            let can_see_it = survey.files.contains(home) || *entry == path;
            surveys.extend(can_see_it.then_some(survey));
            can_see_it
        });
        let before = Survey::merge(surveys);

        let places = self.places_to_rename(&before, &chosen, old)?;
        if let Some(place) = self.unchecked_use(&before, &chosen, old) {
            let reason = format!("cannot tell what this `{old}` means, since it is not checked");
            return refuse(reason, Some(&place));
        }
        let renamed = Renamed { files: self.files, places: &places, new };
        let project = Project { files: &renamed, ..*self };
        let after = Survey::merge(entries.iter().map(|entry| project.survey(entry, &renamed)));
        compare(&before, &after, new).map(|()| places)
    }

    fn places_to_rename(
        &self,
        survey: &Survey,
        chosen: &Mention,
        old: &str,
    ) -> Result<Vec<Place>, Refusal> {
        let mut texts = BTreeMap::new();
        let mut spelled_alike: Vec<_> = survey.mentions.iter().collect();
        spelled_alike.retain(|Mention { place, .. }| {
            let text = texts.entry(&place.file).or_insert_with(|| self.text(&place.file));
            text.get(place.bytes()) == Some(old)
        });
        let mut linked = linked_with(chosen, &spelled_alike);
        // The `b` of `use m (a as b)` belongs to its file, wherever `a` is declared.
        if chosen.symbol.name != old && chosen.symbol.declaration.is_some() {
            linked.retain(|mention| mention.place.file == chosen.place.file);
        } else if chosen.symbol.declaration.is_none() {
            return refuse(format!("`{old}` has no declaration"), None);
        } else if let Some((mention, why)) = linked.iter().find_map(|it| Some((it, obstacle(it)?)))
        {
            return refuse(format!("`{old}` {why}"), Some(&mention.place));
        }
        let places: BTreeSet<_> = linked.iter().map(|mention| mention.place.clone()).collect();
        Ok(places.into_iter().collect())
    }

    /// A name that could be a use, in a broken statement or in a branch for another platform.
    fn unchecked_use(&self, survey: &Survey, chosen: &Mention, old: &str) -> Option<Place> {
        let kind = chosen.symbol.kind;
        let is_local = matches!(kind, SymbolKind::Local | SymbolKind::Parameter);
        let home = chosen.symbol.declaration.as_ref().filter(|_| is_local);
        let could_be_use = |previous: Option<Kind>| match previous {
            Some(Kind::At | Kind::Hash | Kind::Module | Kind::Goto) => false,
            Some(Kind::Dot | Kind::QuestionDot) => !is_local,
            _ => kind != SymbolKind::Field,
        };
        for file in survey.files.iter().filter(|file| home.is_none_or(|it| it.file == **file)) {
            let lexed = lex(&self.text(file));
            let tokens = lexed.tokens.as_slice();
            let (tree, _) = nytrix_syntax::parse(&lexed.tokens, Bodies::Parse);
            let mut statements = tree.statements.iter().map(|statement| statement.span.range());
            let scope = home.and_then(|home| statements.find(|it| it.contains(&home.start)));
            for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.is_word(old)) {
                let (start, end) = (token.span.start as usize, token.span.end as usize);
                if scope.as_ref().is_none_or(|scope| scope.contains(&start))
                    && could_be_use(index.checked_sub(1).map(|previous| tokens[previous].kind))
                    && survey.at(file, end).next().is_none()
                {
                    return Some(Place { file: file.clone(), start, end });
                }
            }
        }
        None
    }
}

/// `shape.area()` may call one of several methods, which can then only be renamed together.
fn linked_with<'m>(chosen: &Mention, mentions: &[&'m Mention]) -> Vec<&'m Mention> {
    let mut declarations = BTreeSet::from([&chosen.symbol.declaration]);
    let is_declared = |mention: &&&Mention| mention.symbol.declaration.is_some();
    loop {
        let uses = mentions.chunk_by(|a, b| a.place == b.place).filter(|meanings| {
            meanings.iter().any(|mention| declarations.contains(&mention.symbol.declaration))
        });
        let linked: Vec<_> = uses.flatten().filter(is_declared).copied().collect();
        let known = declarations.len();
        declarations.extend(linked.iter().map(|mention| &mention.symbol.declaration));
        if declarations.len() == known {
            return linked;
        }
    }
}

fn obstacle(mention: &Mention) -> Option<&'static str> {
    let is_in_package = |place: &Place| place.file.split(['/', '\\']).any(|it| it == "ny_modules");
    match &*mention.symbol {
        symbol if symbol.in_library => Some("can mean something of the library here"),
        symbol if symbol.has_fixed_name => {
            Some("has that name for the language, or for the linker")
        }
        _ => is_in_package(&mention.place).then_some("belongs to an installed package"),
    }
}

/// Renaming moves offsets, but not the order of the names.
fn compare(before: &Survey, after: &Survey, new: &str) -> Result<(), Refusal> {
    if after.errors.len() > before.errors.len() {
        let error = after.errors.iter().find(|error| !before.errors.contains(error));
        let error = error.unwrap_or(&after.errors[0]);
        return refuse(format!("calling it `{new}` would make an error: {error}"), None);
    }
    let meaning = |survey: &Survey, index: usize| {
        let symbol = &survey.mentions.get(index)?.symbol;
        let declaration = symbol.declaration.as_ref()?;
        let rank = survey.mentions.partition_point(|mention| mention.place < *declaration);
        Some(if symbol.in_library { Err(declaration.clone()) } else { Ok(rank) })
    };
    let count = before.mentions.len().max(after.mentions.len());
    match (0..count).find(|&index| meaning(before, index) != meaning(after, index)) {
        Some(index) => {
            let reason = format!("calling it `{new}` would change what a name means");
            refuse(reason, before.mentions.get(index).map(|mention| &mention.place))
        }
        None => Ok(()),
    }
}

/// The files as they would be.
struct Renamed<'a> {
    files: &'a dyn Files,
    places: &'a [Place],
    new: &'a str,
}

impl Files for Renamed<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let (mut text, file) = (self.files.read(path)?, self.identity(path));
        for place in self.places.iter().rev().filter(|place| place.file == file) {
            text.splice(place.bytes(), self.new.bytes());
        }
        Ok(text)
    }

    fn package_folders(&self) -> Vec<String> {
        self.files.package_folders()
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        self.files.preprocess(source, target)
    }
}

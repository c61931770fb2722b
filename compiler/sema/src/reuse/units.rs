//! A unit is an imported file, with the work on its functions. It is found by the file's name and
//! text, and holds if its key does, which also covers all that the file imports.

use nytrix_base::FileId;
use nytrix_base::cache::{Digest, decode, digest, encode};
use nytrix_syntax::{Braces, Tokens, braces_of_bodies};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Name, Phase, Thing, Work};
use crate::modules::ModuleId;
use crate::{FunctionId, Sema};

pub(super) type Key = u128;
type Imports = FxHashMap<FileId, Vec<FileId>>;

#[derive(Default)]
pub(super) struct Unit {
    /// Where it is kept. Absent for a file that is not.
    address: Option<Digest>,
    /// Of the text, and of all else that went into its declarations. Absent if that is not known.
    contents: Option<Digest>,
    pub key: Option<Key>,
    /// What was found at the address.
    earlier: Option<Vec<u8>>,
    /// Absent if the parser must see all of it.
    braces: Option<Braces>,
    was_found: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Comes first, since it is needed before the rest.
    braces: Option<Braces>,
    key: Key,
    functions: Vec<(Name, Work)>,
}

/// What has become of one unit.
pub struct UnitWork {
    pub name: String,
    pub address: Digest,
    /// Whether an earlier build's work on it was used.
    pub was_found: bool,
    /// Absent if what is kept already is as good.
    pub bytes: Option<Vec<u8>>,
}

impl Sema<'_> {
    /// Gives the bodies that need not be read yet, if the text has been parsed before.
    #[inline]
    pub(crate) fn add_unit(&mut self, file: FileId, name: &str, text: &str) -> Option<Braces> {
        let journal = self.journal()?;
        let is_entry = file.index() == 0;
        let contents = digest(&[b"unit", &[is_entry.into()], name.as_bytes(), text.as_bytes()]);
        // The entry file depends on all others, so its work could serve only the same program.
        let address = (!is_entry).then_some(contents);
        let earlier = address.and_then(|address| (journal.fetch)(&address));
        let braces: Option<Braces> = earlier.as_deref().and_then(decode).flatten();
        let unit = Unit {
            address,
            contents: Some(contents),
            earlier,
            braces: braces.clone(),
            ..Unit::default()
        };
        journal.units.resize_with(file.index(), Unit::default);
        journal.units.push(unit);
        braces
    }

    #[inline]
    fn unit(&mut self, file: FileId) -> Option<&mut Unit> {
        self.journal()?.units.get_mut(file.index()).filter(|_| !file.is_library())
    }

    pub(crate) fn note_bodies(&mut self, file: FileId, tokens: &Tokens) {
        if let Some(unit) = self.unit(file).filter(|unit| unit.address.is_some()) {
            unit.braces = Some(braces_of_bodies(tokens));
        }
    }

    /// For a file that includes a C header, whose declarations are made as they are used.
    pub(crate) fn leave_without_key(&mut self, file: FileId) {
        self.unit(file).into_iter().for_each(|unit| unit.contents = None);
    }

    /// Notes an embedded file or a value of `comptime`. While loading, it may go into declarations.
    pub(crate) fn note_input(&mut self, module: ModuleId, input: impl FnOnce() -> Vec<u8>) {
        self.abandon_trace();
        if self.journal().is_some_and(|journal| journal.phase == Phase::Loading)
            && let Some(Unit { contents: Some(contents), .. }) =
                self.unit(self.modules[module].file)
        {
            *contents = digest(&[contents, &input()]);
        }
    }

    /// Takes over the work of each unit that holds. `order` has each file after those it imports.
    pub(crate) fn open_units(&mut self, order: &[ModuleId]) {
        let Some(journal) = self.journal() else { return };
        journal.phase = Phase::Checking;
        let may_replay = journal.may_replay && !journal.has_given_up;
        let mut imports = Imports::default();
        for &module in order {
            let (file, imported) = (self.modules[module].file, self.modules.imported_by(module));
            // `use a` names the file `a.ny`, or a module `a` in it if that was loaded before.
            let kinds: Vec<_> =
                imported.iter().map(|it| (it.form as u8, it.file == file)).collect();
            let others = imported.iter().map(|it| it.file).filter(|&other| other != file);
            imports.insert(file, others.collect());
            if let Some(Unit { contents: Some(contents), .. }) = self.unit(file) {
                *contents = digest(&[contents, &encode(&kinds)]);
            }
        }
        let mut held = Vec::new();
        for &module in order {
            let file = self.modules[module].file;
            let key =
                self.key_from_imports(file, &imports).or_else(|| self.key_in_cycle(file, &imports));
            let Some(unit) = self.unit(file) else { continue };
            unit.key = key;
            let earlier = unit.earlier.as_deref().and_then(decode::<Stored>);
            let earlier = earlier.filter(|it| may_replay && Some(it.key) == unit.key);
            unit.was_found = earlier.is_some();
            held.extend(earlier.into_iter().flat_map(|earlier| earlier.functions));
        }
        self.index_modules();
        for (name, work) in held {
            if let (Some(Thing::Function(id)), Some(journal)) = (self.find(&name), self.journal()) {
                journal.work.insert(id, work);
            }
        }
    }

    /// Gives nothing unless each import has its key already.
    fn key_from_imports(&mut self, file: FileId, imports: &Imports) -> Option<Key> {
        let keys = imports.get(&file)?.iter().map(|&import| self.unit(import)?.key);
        let keys: Vec<_> = keys.collect::<Option<_>>()?;
        Some(key_of(&(self.unit(file)?.contents?, keys)))
    }

    /// Spells out the graph of all that the file reaches.
    fn key_in_cycle(&mut self, file: FileId, imports: &Imports) -> Option<Key> {
        let (mut reached, mut graph) = (vec![file], Vec::new());
        let mut positions = FxHashMap::from_iter([(file, 0)]);
        while let Some(&next) = reached.get(graph.len()) {
            let position_of = |&import: &FileId| {
                *positions.entry(import).or_insert_with(|| {
                    reached.push(import);
                    reached.len() - 1
                })
            };
            let edges: Vec<_> = imports.get(&next)?.iter().map(position_of).collect();
            graph.push((self.unit(next)?.contents?, edges));
        }
        Some(key_of(&graph))
    }

    pub(super) fn may_keep(&mut self, function: FunctionId) -> bool {
        if self.journal().is_none_or(|journal| journal.has_given_up) {
            return false;
        }
        let unit = self.unit(self.modules[self.functions[function].module].file);
        unit.is_some_and(|unit| unit.key.is_some() && unit.address.is_some())
    }

    /// Closes the journal of a build that has no errors.
    pub fn close_journal(&mut self) -> Vec<UnitWork> {
        let Some(journal) = self.journal() else { return Vec::new() };
        let mut work: Vec<_> = journal.work.drain().collect();
        nytrix_base::sort_by_key(&mut work, |(id, _)| *id);
        let mut by_file: Vec<_> = journal.units.iter().map(|_| Vec::new()).collect();
        for (id, work) in work {
            let file = self.modules[self.functions[id].module].file;
            by_file[file.index()].extend(self.name_of(Thing::Function(id)).zip(Some(work)));
        }
        let units = self.journal.take().map(|journal| journal.units).unwrap_or_default();
        let close = |(index, (unit, functions)): (usize, (Unit, _))| {
            let stored = Stored { braces: unit.braces, key: unit.key?, functions };
            Some(UnitWork {
                name: self.sources.file(FileId::program(index)).name.clone(),
                address: unit.address?,
                was_found: unit.was_found,
                bytes: Some(encode(&stored)).filter(|bytes| Some(bytes) != unit.earlier.as_ref()),
            })
        };
        units.into_iter().zip(by_file).enumerate().filter_map(close).collect()
    }
}

fn key_of(value: &impl Serialize) -> Key {
    digest(&[&encode(value)]).first_chunk().copied().map_or(0, Key::from_le_bytes)
}

//! Names that mean the same in every build, for things whose numbers do not. The name of a user's
//! declaration holds the key of its unit, so it finds only one that has not changed.

use cranelift_entity::EntityRef;
use nytrix_base::SmolStr;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::units::Key;
use crate::modules::ModuleId;
use crate::{FunctionId, GlobalId, RecordId, Role, Sema, Type};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Thing {
    Function(FunctionId),
    Global(GlobalId),
    Record(RecordId),
    Module(ModuleId),
    Type(Type),
    /// Needs no other name.
    Text(SmolStr),
}

#[derive(Serialize, Deserialize)]
pub struct Name(Spelling);

#[derive(Serialize, Deserialize)]
enum Spelling {
    Declaration(ModuleName, Place),
    Module(ModuleName),
    /// The type without its arguments, and with any record in place of its own.
    Type {
        bare: Type,
        record: Option<Box<Name>>,
        arguments: Vec<Name>,
    },
    Text(SmolStr),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum ModuleName {
    Runtime,
    Std(SmolStr),
    /// With its position among the modules of its file.
    Program(Key, usize),
}

/// A declaration's name, and the offset where that is written.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Place(SmolStr, u32);

#[derive(Default)]
pub(super) struct Index {
    names_of_modules: FxHashMap<ModuleId, ModuleName>,
    modules: FxHashMap<ModuleName, ModuleId>,
    /// Holds nothing for a place that several have, as the copies of a template may.
    declarations: FxHashMap<(ModuleId, Place), Option<Thing>>,
    /// How many functions, globals and records are in that.
    indexed: [usize; 3],
}

impl Sema<'_> {
    /// Comes once the units have their keys.
    pub(super) fn index_modules(&mut self) {
        let mut counts = FxHashMap::default();
        for module in self.program_modules() {
            let file = self.modules[module].file;
            let position: &mut usize = counts.entry(file).or_default();
            *position += 1;
            let Some(journal) = self.journal() else { return };
            if let Some(key) = journal.units.get(file.index()).and_then(|unit| unit.key) {
                journal.names.modules.insert(ModuleName::Program(key, *position), module);
                journal.names.names_of_modules.insert(module, ModuleName::Program(key, *position));
            }
        }
    }

    pub fn name_of(&mut self, thing: Thing) -> Option<Name> {
        Some(Name(match thing {
            Thing::Module(module) => Spelling::Module(self.name_of_module(module)?),
            Thing::Text(text) => Spelling::Text(text),
            Thing::Type(ty) => {
                let mut bare = ty.bare();
                let record =
                    match record_in(&mut bare).map(|it| std::mem::replace(it, RecordId::RESULT)) {
                        Some(record) => Some(Box::new(self.name_of(Thing::Record(record))?)),
                        None => None,
                    };
                let arguments = self.arguments(ty).to_vec().into_iter().map(Thing::Type);
                Spelling::Type { bare, record, arguments: self.names_of(arguments)? }
            }
            Thing::Function(_) | Thing::Global(_) | Thing::Record(_) => {
                let (module, place) = self.place_of(&thing)?;
                self.declared_at(module, place.clone()).filter(|found| *found == thing)?;
                Spelling::Declaration(self.name_of_module(module)?, place)
            }
        }))
    }

    pub(super) fn names_of(
        &mut self,
        things: impl IntoIterator<Item = Thing>,
    ) -> Option<Vec<Name>> {
        things.into_iter().map(|thing| self.name_of(thing)).collect()
    }

    pub fn find(&mut self, name: &Name) -> Option<Thing> {
        match &name.0 {
            Spelling::Module(module) => self.module_named(module).map(Thing::Module),
            Spelling::Text(text) => Some(Thing::Text(text.clone())),
            Spelling::Declaration(module, place) => {
                let module = self.module_named(module)?;
                self.declared_at(module, place.clone())
            }
            Spelling::Type { bare, record, arguments } => {
                let mut bare = *bare;
                if let Some((own, name)) = record_in(&mut bare).zip(record.as_ref()) {
                    let Thing::Record(record) = self.find(name)? else { return None };
                    *own = record;
                }
                let as_type = |name| match self.find(name)? {
                    Thing::Type(ty) => Some(ty),
                    _ => None,
                };
                let arguments: Vec<_> = arguments.iter().map(as_type).collect::<Option<_>>()?;
                Some(Thing::Type(bare.with_arguments(self.intern(&arguments))))
            }
        }
    }

    fn name_of_module(&mut self, module: ModuleId) -> Option<ModuleName> {
        if module == self.modules.runtime {
            Some(ModuleName::Runtime)
        } else if self.modules.is_library(module) {
            let name = &self.modules[module].name;
            (self.modules.named(name) == Some(module)).then(|| ModuleName::Std(name.clone()))
        } else {
            self.journal()?.names.names_of_modules.get(&module).cloned()
        }
    }

    fn module_named(&mut self, name: &ModuleName) -> Option<ModuleId> {
        match name {
            ModuleName::Runtime => Some(self.modules.runtime),
            ModuleName::Std(name) => self.modules.named(name),
            ModuleName::Program(..) => self.journal()?.names.modules.get(name).copied(),
        }
    }

    fn place_of(&self, thing: &Thing) -> Option<(ModuleId, Place)> {
        let (module, name, span) = match *thing {
            Thing::Function(id) => {
                let function = &self.functions[id];
                matches!(function.role, Role::Declared | Role::Extern(_)).then_some(())?;
                (function.module, &function.name, function.span())
            }
            Thing::Global(id) => {
                let global = &self.globals[id];
                (global.module, &global.name.text, global.name.span)
            }
            Thing::Record(id) => {
                (self.records[id].module, &self.records[id].name, self.records[id].span)
            }
            _ => return None,
        };
        Some((module, Place(name.clone(), span.start)))
    }

    fn declared_at(&mut self, module: ModuleId, place: Place) -> Option<Thing> {
        let counts = [self.functions.len(), self.globals.len(), self.records.len()];
        let indexed = std::mem::replace(&mut self.journal()?.names.indexed, counts);
        let functions = (indexed[0]..counts[0]).map(|it| Thing::Function(FunctionId::new(it)));
        let globals = (indexed[1]..counts[1]).map(|it| Thing::Global(GlobalId::new(it)));
        let records = (indexed[2]..counts[2]).map(|it| Thing::Record(RecordId::new(it)));
        for thing in functions.chain(globals).chain(records) {
            if let Some(place) = self.place_of(&thing) {
                let entry = self.journal()?.names.declarations.entry(place);
                entry.and_modify(|rival| *rival = None).or_insert(Some(thing));
            }
        }
        self.journal()?.names.declarations.get(&(module, place))?.clone()
    }
}

fn record_in(ty: &mut Type) -> Option<&mut RecordId> {
    match ty {
        Type::Record(record, _)
        | Type::Constants(record)
        | Type::Layout(record)
        | Type::Brand(record) => Some(record),
        _ => None,
    }
}

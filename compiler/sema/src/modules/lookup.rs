//! Which declaration a name means.

use nytrix_base::SmolStr;
use nytrix_syntax::ast::{Export, ImportTail};

use super::{Form, ModuleId};
use crate::entities::Entity;
use crate::reuse::{Thing, Verb};
use crate::{RecordId, Sema};

#[derive(Clone, Copy)]
pub(crate) enum Unresolved {
    Undefined,
    Ambiguous(Entity, Entity),
}

/// Which of a module's names an import reaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach<'a> {
    /// The profile `core`, and this one.
    Profile(Option<&'a str>),
    Public,
    /// Also the `_` names, which one library module may use of another.
    Private,
}

impl Reach<'_> {
    fn includes(self, export: &Export) -> bool {
        match (self, export.profile.as_deref()) {
            (Self::Profile(asked), Some(profile)) => asked == Some(profile),
            _ => true,
        }
    }
}

impl Sema<'_> {
    pub(crate) fn lookup(&mut self, module: ModuleId, name: &str) -> Result<Entity, Unresolved> {
        match self.declared_around(module, name) {
            Some(entity) => Ok(entity),
            None => self.lookup_imported(module, name),
        }
    }

    pub(crate) fn declared_around(&self, module: ModuleId, name: &str) -> Option<Entity> {
        for around in self.modules.chain(module) {
            let around = &self.modules[around];
            let declared = around.declarations.get(name).copied();
            // At a prompt, to import a name hides what earlier inputs have declared.
            if declared.is_some() || (around.is_input && around.imports_by_name(name)) {
                return declared;
            }
        }
        None
    }

    /// `name`, or `alias.name`.
    pub(crate) fn lookup_path(
        &mut self,
        module: ModuleId,
        dotted: &str,
    ) -> Result<Entity, Unresolved> {
        match dotted.rsplit_once('.').filter(|_| self.declared_around(module, dotted).is_none()) {
            None => self.lookup(module, dotted),
            Some((alias, name)) => {
                let of = self.find_alias_path(module, alias).ok_or(Unresolved::Undefined)?;
                self.member_of(of, name, module).ok_or(Unresolved::Undefined)
            }
        }
    }

    /// Where only a struct or a layout can be meant.
    pub(crate) fn lookup_record(&mut self, module: ModuleId, dotted: &str) -> Option<RecordId> {
        match self.lookup_path(module, dotted) {
            Ok(Entity::Record(record)) => Some(record),
            _ => self.included_struct(module, dotted),
        }
    }

    /// The steps that follow a module's own declarations.
    pub(crate) fn lookup_imported(
        &mut self,
        module: ModuleId,
        name: &str,
    ) -> Result<Entity, Unresolved> {
        let chain = self.modules.chain(module);
        if let Some(item) = chain.iter().find_map(|&around| self.imported_item(around, name)) {
            return Ok(item);
        }
        if module == self.modules.runtime {
            return Err(Unresolved::Undefined);
        }
        if self.modules.is_library(module) {
            let found = self
                .export(module, name, Reach::Public)
                .or_else(|| self.std_export("std.prelude", name));
            return found.ok_or(Unresolved::Undefined);
        }

        let mut found = Vec::new();
        let mut std_imports = Vec::new();
        for &around in &chain {
            for other in self.neighbours(around) {
                found.extend(self.export(other, name, Reach::Public));
            }
            for index in 0..self.modules[around].imports.len() {
                let import = &self.modules[around].imports[index];
                let Some(target) = import.target else { continue };
                if import.is_std() {
                    std_imports.push((!import.is_plain(), target, around, index));
                } else if let ImportTail::Items(_) = import.syntax.tail {
                    found.extend(self.brought_by_item(around, index, name));
                } else if import.is_plain() {
                    let profile = import.syntax.profile.clone();
                    found.extend(self.export(
                        target,
                        name,
                        Reach::Profile(profile.as_ref().map(|profile| profile.text.as_str())),
                    ));
                }
            }
        }
        if let Some(&first) = found.first() {
            return found
                .into_iter()
                .find(|&other| other != first)
                .map_or(Ok(first), |other| Err(Unresolved::Ambiguous(first, other)));
        }

        let is_core = |&(qualified, target, ..): &(bool, ModuleId, _, _)| {
            !qualified && matches!(self.modules[target].name.as_str(), "std" | "std.core")
        };
        if let Some(entity) = self.std_export(
            if std_imports.iter().any(is_core) { "std.core" } else { "std.prelude" },
            name,
        ) {
            return Ok(entity);
        }
        let from_std = |sema: &mut Self, wanted: bool| {
            let mut imports = std_imports.iter().filter(|&&(qualified, ..)| qualified == wanted);
            imports.find_map(|&(_, target, around, index)| {
                let entity = sema.export(target, name, Reach::Public)?;
                sema.mark_used(around, index, "");
                Some(entity)
            })
        };
        from_std(self, false)
            .or_else(|| self.included(module, name))
            .or_else(|| from_std(self, true))
            .ok_or(Unresolved::Undefined)
    }

    /// The modules whose exports are in scope without a `use`.
    pub(super) fn neighbours(&self, module: ModuleId) -> Vec<ModuleId> {
        let module = &self.modules[module];
        module
            .inner
            .iter()
            .copied()
            .chain(module.children.iter().map(|(_, child)| *child))
            .collect()
    }

    pub(crate) fn mark_used(&mut self, module: ModuleId, import: usize, name: &str) {
        self.modules[module].imports[import].used.insert(name.into());
        if !self.modules.is_library(module) {
            self.note_step(|| Verb::UseImport(import, name.into()).on([Thing::Module(module)]));
        }
    }

    pub(super) fn target_of(&mut self, module: ModuleId, import: usize) -> Option<ModuleId> {
        if self.modules[module].imports[import].target.is_none() && self.modules.is_library(module)
        {
            let name = self.modules[module].imports[import].syntax.module.text.clone();
            self.modules[module].imports[import].target = self.std_module(&name);
        }
        self.modules[module].imports[import].target
    }

    pub(crate) fn is_imported_item(&self, module: ModuleId, name: &str) -> bool {
        self.modules
            .chain(module)
            .iter()
            .any(|&around| self.modules[around].items.contains_key(name))
    }

    fn imported_item(&mut self, module: ModuleId, name: &str) -> Option<Entity> {
        let (import, original) = self.modules[module].items.get(name)?.clone();
        self.mark_used(module, import, name);
        let target = self.target_of(module, import)?;
        self.member_of(target, &original, module)
    }

    /// What `alias.name` means in `from`.
    pub(crate) fn member_of(
        &mut self,
        module: ModuleId,
        name: &str,
        from: ModuleId,
    ) -> Option<Entity> {
        let is_inside = self.modules.is_library(from) || self.modules.chain(from).contains(&module);
        self.export(module, name, if is_inside { Reach::Private } else { Reach::Public })
            .or_else(|| self.included_member(module, name))
    }

    pub(crate) fn std_export(&mut self, module: &str, name: &str) -> Option<Entity> {
        let module = self.std_module(module)?;
        self.export(module, name, Reach::Public)
    }

    pub(super) fn export(&mut self, module: ModuleId, name: &str, reach: Reach) -> Option<Entity> {
        let is_library = self.modules.is_library(module);
        if let Some(&own) = self.modules[module].declarations.get(name)
            && (reach == Reach::Private || (is_library && !name.starts_with('_')))
        {
            return Some(own);
        }
        let searching = &mut self.modules.searching;
        if searching.len() > 200
            || searching.iter().any(|(other, wanted)| *other == module && wanted == name)
        {
            return None;
        }
        searching.push((module, name.into()));
        let found = if is_library {
            self.library_export(module, name)
        } else {
            self.program_export(module, name, reach)
        };
        self.modules.searching.pop();
        found
    }

    fn library_export(&mut self, module: ModuleId, name: &str) -> Option<Entity> {
        self.imported_item(module, name).or_else(|| {
            (0..self.modules[module].imports.len()).find_map(|import| {
                let target = self.modules[module].imports[import]
                    .is_plain()
                    .then(|| self.target_of(module, import))??;
                self.export(target, name, Reach::Public)
            })
        })
    }

    fn program_export(&mut self, module: ModuleId, name: &str, reach: Reach) -> Option<Entity> {
        let own = self.declared_around(module, name);
        let has_header = self.modules[module]
            .inner
            .iter()
            .any(|&inner| self.modules[inner].form == Form::Header);
        let Some(exports) = &self.modules[module].exports else {
            let is_own = self.modules[module].declarations.contains_key(name) && !has_header;
            let inner = if self.modules[module].form == Form::File {
                self.modules[module].inner.clone()
            } else {
                Vec::new()
            };
            return own
                .filter(|_| is_own)
                .or_else(|| inner.into_iter().find_map(|inner| self.export(inner, name, reach)));
        };
        let lists = |wanted: &str| {
            let first = self.modules[module].export_positions.get(wanted);
            let mut from_first = first.map_or(&[][..], |&first| &exports[first..]).iter();
            from_first.any(|export| export.name.text == wanted && reach.includes(export))
        };
        if lists(name) && self.modules[module].children.iter().all(|(child, _)| child != name) {
            return self.lookup(module, name).ok();
        }
        if own.and_then(|entity| self.brought_by(entity, name)).is_some_and(|owner| lists(&owner)) {
            return own;
        }
        let children: Vec<_> = self.modules[module]
            .children
            .iter()
            .filter(|(child, _)| lists(child))
            .map(|(_, child)| *child)
            .collect();
        children.into_iter().find_map(|child| self.export(child, name, reach))
    }

    /// A variant, a derived function or a trait's function that comes with one of an import's items.
    fn brought_by_item(&mut self, module: ModuleId, import: usize, name: &str) -> Option<Entity> {
        let entity =
            self.export(self.modules[module].imports[import].target?, name, Reach::Public)?;
        let owner = self.brought_by(entity, name)?;
        let ImportTail::Items(items) = &self.modules[module].imports[import].syntax.tail else {
            return None;
        };
        let here = items.iter().find(|(item, _)| item.text == owner)?.1.text.clone();
        self.mark_used(module, import, &here);
        Some(entity)
    }

    /// The declaration whose export also exports `entity`.
    fn brought_by(&self, entity: Entity, name: &str) -> Option<SmolStr> {
        match entity {
            Entity::Variant(record, _) => Some(self.records[record].name.clone()),
            Entity::TraitFunction(index) => Some(self.traits[index].name.text.clone()),
            // A table's function, and what a layout derives, stand at the name of their declaration.
            Entity::Function(function) => {
                Some(self.sources.text(self.functions[function].span()).into())
                    .filter(|written| written != name)
            }
            _ => None,
        }
    }
}

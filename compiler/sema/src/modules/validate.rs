//! What can be checked of imports and exports only once every file is loaded.

use nytrix_base::{Code, Diagnostic, SmolStr, closest};
use nytrix_syntax::ast::{self, ImportTail, StmtKind};

use super::lookup::Reach;
use super::{ModuleId, TopLevel};
use crate::Sema;
use crate::entities::Entity;

impl Sema<'_> {
    pub(crate) fn program_modules(&self) -> Vec<ModuleId> {
        self.modules.all.keys().filter(|&module| !self.modules.is_library(module)).collect()
    }

    pub(crate) fn finish_modules(&mut self, files: &[ModuleId]) -> TopLevel {
        self.attach_members();
        let statements: Vec<_> =
            files.iter().flat_map(|&file| self.modules[file].statements.clone()).collect();
        for (module, statement) in &statements {
            self.declare_assigned(*module, &statement.kind);
        }
        for module in self.program_modules() {
            self.modules[module].visible = None;
            self.check_imports(module);
            for export in self.modules[module].exports.clone().unwrap_or_default() {
                let name = &export.name;
                if self.lookup(module, &name.text).is_err()
                    && self.find_alias(module, &name.text).is_none()
                {
                    let error = Diagnostic::error(
                        Code::NotExported,
                        name.span,
                        format!("`{name}` is exported, but not declared or imported"),
                    );
                    self.report(error.suggest(closest(
                        &name.text,
                        self.modules[module].declarations.keys().map(SmolStr::as_str),
                    )));
                }
            }
        }
        TopLevel {
            entry: self.modules.entry,
            statements,
            settled_globals: self.modules.settled_globals,
        }
    }

    /// The functions in the entry file's `module` list, which the host may call. A formula has
    /// none, since they would run before its globals are set.
    pub fn exports(&mut self) -> Vec<(SmolStr, crate::FunctionId)> {
        let mut exports: Vec<(SmolStr, _)> = Vec::new();
        let inner = &self.modules[self.modules.entry].inner;
        let Some(&header) =
            inner.iter().find(|&&module| self.modules[module].form == super::Form::Header)
        else {
            return exports;
        };
        if self.formula.is_some() {
            return exports;
        }
        let listed = self.modules[header].exports.clone().unwrap_or_default();
        for (position, export) in listed.into_iter().enumerate() {
            if let Ok(Entity::Function(function)) = self.lookup(header, &export.name.text)
                && matches!(self.functions[function].role, crate::Role::Declared)
                && self.modules[header].export_positions[&export.name.text] == position
            {
                exports.push((export.name.text, function));
            }
        }
        exports
    }

    /// At the top level, assigning to a name that is no variable declares a global.
    fn declare_assigned(&mut self, module: ModuleId, statement: &StmtKind) {
        let names = match statement {
            StmtKind::Assign(assign) if assign.op.is_none() => {
                assign.place.as_name().map(std::slice::from_ref).unwrap_or_default()
            }
            StmtKind::AssignAll(names, _) => names,
            _ => &[],
        };
        for name in names.iter().filter(|name| name.text != "_") {
            if !self.lookup(module, &name.text).is_ok_and(|found| self.is_programs_own(found)) {
                self.add_global(module, name, true, None, None);
            }
        }
    }

    pub(crate) fn check_library_imports(&mut self) {
        self.modules.all.keys().for_each(|module| self.check_imports(module));
    }

    fn check_imports(&mut self, module: ModuleId) {
        for index in 0..self.modules[module].imports.len() {
            let syntax = self.modules[module].imports[index].syntax.clone();
            let Some(target) = self.target_of(module, index) else {
                self.error(
                    Code::UnknownModule,
                    syntax.module.span,
                    format!("there is no module `{}`", syntax.module),
                );
                continue;
            };
            if let Some(profile) = syntax.profile.as_ref().filter(|profile| {
                profile.text != "core" && !self.has_profile(target, &profile.text)
            }) {
                self.error(
                    Code::NotExported,
                    profile.span,
                    format!("`{}` has no profile `{profile}`", syntax.module),
                );
            }
            let ImportTail::Items(items) = &syntax.tail else { continue };
            for (item, _) in items {
                if self.member_of(target, &item.text, module).is_none() {
                    let error = self.not_exported(target, &syntax.module.text, item);
                    self.report(error);
                }
            }
        }
    }

    fn has_profile(&self, module: ModuleId, profile: &str) -> bool {
        let mut exports = self.modules[module].exports.iter().flatten();
        exports.any(|export| export.profile.as_deref() == Some(profile))
            || self.modules[module].inner.iter().any(|&inner| self.has_profile(inner, profile))
    }

    pub(crate) fn not_exported(
        &mut self,
        module: ModuleId,
        written: &str,
        name: &ast::Name,
    ) -> Diagnostic {
        if let Some(error) = self.explain_included_member(module, written, name) {
            return error;
        }
        let mut holders = [module].into_iter().chain(self.modules[module].inner.clone());
        match holders.find_map(|holder| self.export(holder, &name.text, Reach::Private)) {
            Some(private) => Diagnostic::error(
                Code::NotExported,
                name.span,
                format!("`{name}` is private to `{written}`"),
            )
            .related(self.span_of(private), "declared here, but not exported"),
            None => Diagnostic::error(
                Code::NotExported,
                name.span,
                format!("`{written}` has no `{name}`"),
            )
            .suggest(closest(&name.text, self.export_names(module).iter().map(SmolStr::as_str))),
        }
    }

    /// A declaration of another of the user's modules that `name` may have meant.
    pub(crate) fn declared_elsewhere(&self, name: &str) -> Option<Entity> {
        self.program_modules()
            .into_iter()
            .filter_map(|module| self.modules[module].declarations.get(name).copied())
            .find(|&entity| !self.is_included(entity))
    }

    /// Only items and aliases: a plain `use` may be there for its methods or its top-level code.
    pub(crate) fn warn_of_unused_imports(&mut self) {
        for module in self.program_modules() {
            for import in &self.modules[module].imports {
                let unused = match &import.syntax.tail {
                    ImportTail::Items(items) => items
                        .iter()
                        .map(|(_, here)| here)
                        .filter(|here| !import.used.contains(&here.text))
                        .collect(),
                    ImportTail::Alias(alias) if import.used.is_empty() => vec![alias],
                    _ => Vec::new(),
                };
                let warn = |name: &ast::Name| {
                    Diagnostic::warning(
                        Code::UnusedImport,
                        name.span,
                        format!("`{name}` is imported, but never used"),
                    )
                };
                self.diagnostics.extend(unused.into_iter().map(warn));
            }
        }
    }
}

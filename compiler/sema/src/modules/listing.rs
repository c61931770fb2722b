//! All the names that a module has, for hints and completion.

use nytrix_base::{SmolStr, sort_by_key};

use super::{Form, ModuleId};
use crate::Sema;

impl Sema<'_> {
    /// In the order of their declaration.
    pub(crate) fn export_names(&self, module: ModuleId) -> Vec<SmolStr> {
        let module = &self.modules[module];
        if let Some(exports) = &module.exports {
            return exports.iter().map(|export| export.name.text.clone()).collect();
        }
        let mut declared: Vec<_> = module
            .declarations
            .iter()
            .map(|(name, &entity)| (self.span_of(entity), name.clone()))
            .collect();
        sort_by_key(&mut declared, Clone::clone);
        let mut names: Vec<_> = declared.into_iter().map(|(_, name)| name).collect();
        if module.file.is_library() {
            let mut items: Vec<_> = module.items.keys().cloned().collect();
            sort_by_key(&mut items, Clone::clone);
            names.extend(items);
            names.retain(|name| !name.starts_with('_'));
        } else if module.form == Form::File {
            names.extend(module.inner.iter().flat_map(|&inner| self.export_names(inner)));
        }
        names
    }

    /// The names that a misspelling in `module` may have meant.
    pub(crate) fn names_in_scope(&self, module: ModuleId) -> Vec<SmolStr> {
        let mut names = Vec::new();
        for around in self.modules.chain(module) {
            names.extend(
                self.modules[around]
                    .declarations
                    .keys()
                    .chain(self.modules[around].items.keys())
                    .cloned(),
            );
        }
        let others = self.modules.all.keys().filter(|&other| other != self.modules.runtime);
        names.extend(others.flat_map(|other| self.export_names(other)));
        names
    }

    /// A module of `std` that exports `name`. This reads all of them, so it is only for errors.
    pub(crate) fn std_module_with(&mut self, name: &str) -> Option<String> {
        let mut modules = self.library.module_names();
        modules.retain(|module| {
            module.contains('.') && module != "std.prelude" && !module.starts_with("std.internal")
        });
        sort_by_key(&mut modules, |module| (module.matches('.').count(), module.clone()));
        modules.into_iter().find(|module| self.std_export(module, name).is_some())
    }
}

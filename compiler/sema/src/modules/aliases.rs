//! Which module an alias means, and whose methods a module sees.

use std::rc::Rc;

use nytrix_base::path;
use rustc_hash::FxHashSet;

use super::{Form, ModuleId, last_part};
use crate::Sema;

/// The aliases that `use std` brings.
const STD_ALIASES: [&str; 6] =
    ["std.core", "std.core.str", "std.math", "std.math.nt", "std.math.bin", "std.os"];

impl Sema<'_> {
    pub(crate) fn find_alias_path(&mut self, module: ModuleId, dotted: &str) -> Option<ModuleId> {
        let mut parts = dotted.split('.');
        let first = parts.next().and_then(|first| self.find_alias(module, first));
        let followed =
            first.and_then(|first| parts.try_fold(first, |outer, part| self.child_of(outer, part)));
        followed.or_else(|| self.declared_as(module, dotted))
    }

    /// The module with this whole name, if it is declared around `module` or plainly imported there.
    fn declared_as(&self, module: ModuleId, name: &str) -> Option<ModuleId> {
        let mut holders = Vec::new();
        for around in self.modules.chain(module) {
            let plain = self.modules[around].imports.iter().filter(|import| import.is_plain());
            holders.push(around);
            holders.extend(plain.filter_map(|import| import.target));
        }
        let mut declared = holders.iter().flat_map(|&holder| {
            [holder].into_iter().chain(self.modules[holder].inner.iter().copied())
        });
        declared.find(|&it| self.modules[it].name == name && !self.modules.is_library(it))
    }

    pub(crate) fn find_alias(&mut self, module: ModuleId, name: &str) -> Option<ModuleId> {
        match name {
            "rt" if self.modules.is_library(module) => return Some(self.modules.runtime),
            // Only code that the compiler writes can spell this.
            "${std}" => return self.std_module("std.prelude"),
            _ => {}
        }
        let chain = self.modules.chain(module);
        for &around in &chain {
            let is_explicit = |import: &super::Import| import.has_alias(name);
            if let Some(import) = self.modules[around].imports.iter().rposition(is_explicit) {
                self.mark_used(around, import, "");
                return self.target_of(around, import);
            }
            if let Some(header) = self.included_alias(around, name) {
                return Some(header);
            }
        }
        for around in
            chain.into_iter().filter(|&around| !self.modules.is_library(around)).collect::<Vec<_>>()
        {
            let declared = self.modules[around]
                .inner
                .iter()
                .find(|&&inner| last_part(&self.modules[inner].name) == name);
            let found = declared.copied().or_else(|| self.child_of(around, name));
            let found = found.or_else(|| {
                (0..self.modules[around].imports.len())
                    .find_map(|import| self.implied_alias(around, import, name))
            });
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The module that a plain `use` makes `name` an alias of.
    fn implied_alias(&mut self, module: ModuleId, import: usize, name: &str) -> Option<ModuleId> {
        let import =
            Some(&self.modules[module].imports[import]).filter(|import| import.is_plain())?;
        let (target, written) = (import.target?, &import.syntax.module.text);
        if name == if import.syntax.quoted { path::stem(written) } else { last_part(written) } {
            return Some(target);
        }
        if import.is_std() {
            let member =
                STD_ALIASES.iter().find(|member| written == "std" && last_part(member) == name)?;
            return self.std_module(member);
        }
        let declared = self.modules[target]
            .inner
            .iter()
            .find(|&&inner| last_part(&self.modules[inner].name) == name);
        declared.copied().or_else(|| self.child_of(target, name))
    }

    /// The module `outer.name`.
    pub(crate) fn child_of(&mut self, outer: ModuleId, name: &str) -> Option<ModuleId> {
        if self.modules.is_library(outer) {
            return self
                .std_module(&format!("{}.{name}", self.modules[outer].name))
                .filter(|_| name != "prelude");
        }
        let (mut pending, mut seen) = (vec![outer], FxHashSet::default());
        while let Some(module) = pending.pop() {
            if let Some((_, child)) =
                self.modules[module].children.iter().find(|(child, _)| child == name)
            {
                return Some(*child);
            }
            let is_named = |inner: &&ModuleId| {
                self.modules[**inner].form == Form::Inline && self.modules[**inner].name == name
            };
            if let Some(&inline) = self.modules[module].inner.iter().find(is_named) {
                return Some(inline);
            }
            pending.extend(self.neighbours(module).into_iter().filter(|&next| seen.insert(next)));
        }
        None
    }

    /// The modules whose methods and operators on built-in types apply in `module`.
    pub(crate) fn visible_modules(&mut self, module: ModuleId) -> Rc<FxHashSet<ModuleId>> {
        if let Some(known) = &self.modules[module].visible {
            return known.clone();
        }
        let mut visible = FxHashSet::default();
        let mut pending = self.modules.chain(module).to_vec();
        if module != self.modules.runtime {
            pending.extend(self.std_module("std.prelude"));
        }
        while let Some(next) = pending.pop() {
            if visible.insert(next) {
                pending.extend(self.neighbours(next).into_iter().chain(self.modules[next].parent));
                for import in 0..self.modules[next].imports.len() {
                    if !self.modules.is_library(next)
                        || self.modules[next].imports[import].is_plain()
                    {
                        pending.extend(self.target_of(next, import));
                    }
                }
            }
        }
        self.modules[module].visible.insert(Rc::new(visible)).clone()
    }
}

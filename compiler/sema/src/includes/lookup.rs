//! Which C declaration a name means, and why it means none.

use nytrix_base::{Code, Diagnostic, closest};
use nytrix_syntax::ast::Name;

use super::{Found, Include, Selection};
use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::{RecordId, Sema};

impl Sema<'_> {
    /// What `name` means in `module` by its `#include`s. The earliest that can express it wins.
    pub(crate) fn included(&mut self, module: ModuleId, name: &str) -> Option<Entity> {
        self.includes_for(module, name)
            .into_iter()
            .find_map(|index| self.selected(index, name)?.ok())
    }

    /// The module that stands for all the `#include`s of `holder` with this alias.
    pub(crate) fn included_alias(&self, holder: ModuleId, alias: &str) -> Option<ModuleId> {
        let selection = Selection::Alias(alias.into());
        let mut includes = self.includes.all.iter();
        includes.find(|it| it.holder == holder && it.selection == selection).map(|it| it.own)
    }

    /// What `alias.name` means, if `alias` is one of an `#include`.
    pub(crate) fn included_member(&mut self, alias: ModuleId, name: &str) -> Option<Entity> {
        self.includes_under(alias).into_iter().find_map(|index| self.selected(index, name)?.ok())
    }

    /// Where only a type can stand, `stat` is the struct and not the function.
    pub(crate) fn included_struct(&mut self, module: ModuleId, path: &str) -> Option<RecordId> {
        let (includes, name) = self.includes_on_path(module, path);
        includes.into_iter().find_map(|index| {
            if matches!(self.includes.all[index].selection, Selection::Prefix(_)) {
                return None;
            }
            let spellings = [name, &nytrix_headers::struct_name(name)];
            spellings.into_iter().find_map(|name| match self.declare_included(index, name)? {
                Ok(Entity::Record(record)) => Some(record),
                _ => None,
            })
        })
    }

    pub(crate) fn is_included(&self, entity: Entity) -> bool {
        let span = self.span_of(entity);
        self.includes.all.iter().any(|include| include.span == span)
    }

    /// The error for a name, or `alias.name`, that is unknown in `module` though a header has it.
    pub(crate) fn explain_included(
        &mut self,
        module: ModuleId,
        code: Code,
        path: &Name,
    ) -> Option<Diagnostic> {
        let (includes, name) = self.includes_on_path(module, &path.text);
        if path.text != name {
            return self.explain_skipped(&includes, code, path, name);
        }
        let chain = self.modules.chain(module);
        let around = self.includes_where(|include| chain.contains(&include.holder));
        self.explain_skipped(&includes, code, path, name).or_else(|| {
            around.into_iter().find_map(|index| self.explain_unselected(index, code, path))
        })
    }

    /// The error for `written.name`, if `alias` is one of an `#include`.
    pub(crate) fn explain_included_member(
        &mut self,
        alias: ModuleId,
        written: &str,
        name: &Name,
    ) -> Option<Diagnostic> {
        let includes = Some(self.includes_under(alias)).filter(|includes| !includes.is_empty())?;
        self.explain_skipped(&includes, Code::NotExported, name, &name.text).or_else(|| {
            let names = includes.iter().flat_map(|&index| self.includes.all[index].header.names());
            let message = format!("no header that is included as `{written}` has `{name}`");
            let error = Diagnostic::error(Code::NotExported, name.span, message);
            Some(error.suggest(closest(&name.text, names.map(|name| name.as_str()))))
        })
    }

    /// The error for a member that a C struct has and its layout lacks.
    pub(crate) fn explain_included_field(
        &self,
        record: RecordId,
        name: &Name,
    ) -> Option<Diagnostic> {
        let skipped = self.includes.skipped_members.get(&record)?;
        let (_, reason) = skipped.iter().find(|(member, _)| *member == name.text)?;
        let owner = &self.records[record].name;
        let message = format!("the member `{name}` of `{owner}` is not imported: {reason}");
        Some(Diagnostic::error(Code::UnknownMember, name.span, message))
    }

    fn explain_skipped(
        &mut self,
        includes: &[usize],
        code: Code,
        at: &Name,
        name: &str,
    ) -> Option<Diagnostic> {
        includes.iter().find_map(|&index| {
            let reason = self.declare_included(index, name)?.err()?;
            let Include { title, span, .. } = &self.includes.all[index];
            let message = format!("`{name}` of {title} is not imported: {reason}");
            Some(Diagnostic::error(code, at.span, message).related(*span, "included here"))
        })
    }

    fn explain_unselected(&mut self, index: usize, code: Code, name: &Name) -> Option<Diagnostic> {
        let entity = self.declare_included(index, &name.text)?.ok()?;
        if code == Code::UnknownType && !matches!(entity, Entity::Record(_)) {
            return None;
        }
        let Include { title, span, selection, .. } = &self.includes.all[index];
        let error = Diagnostic::error(code, name.span, format!("there is no `{name}` here"));
        match selection {
            Selection::Everything => None,
            Selection::Alias(alias) => Some(error.suggest(Some(&format!("{alias}.{name}")))),
            Selection::Prefix(prefix) => Some(error.related(
                *span,
                format!("{title} has it, but this takes only functions that start with `{prefix}`"),
            )),
        }
    }

    /// What the include's `as` lets through of a name.
    fn selected(&mut self, index: usize, name: &str) -> Option<Found> {
        let found = self.declare_included(index, name)?;
        let takes_all = !matches!(self.includes.all[index].selection, Selection::Prefix(_));
        (takes_all || matches!(found, Ok(Entity::Function(_)))).then_some(found)
    }

    /// Those that could give `name`, or `alias.name`, a meaning in `module`; and the name alone.
    fn includes_on_path<'p>(&mut self, module: ModuleId, path: &'p str) -> (Vec<usize>, &'p str) {
        let Some((alias, name)) = path.rsplit_once('.') else {
            return (self.includes_for(module, path), path);
        };
        let alias = self.find_alias_path(module, alias);
        (alias.map_or(Vec::new(), |alias| self.includes_under(alias)), name)
    }

    fn includes_for(&self, module: ModuleId, name: &str) -> Vec<usize> {
        self.includes_where(|include| {
            let is_selected = match &include.selection {
                Selection::Everything => true,
                Selection::Alias(_) => false,
                Selection::Prefix(prefix) => name.starts_with(prefix.as_str()),
            };
            is_selected && self.modules.chain(module).contains(&include.holder)
        })
    }

    fn includes_under(&self, alias: ModuleId) -> Vec<usize> {
        let Some(first) = self.includes.all.iter().find(|include| include.own == alias) else {
            return Vec::new();
        };
        self.includes_where(|other| {
            other.holder == first.holder && other.selection == first.selection
        })
    }

    fn includes_where(&self, wanted: impl Fn(&Include) -> bool) -> Vec<usize> {
        (0..self.includes.all.len()).filter(|&index| wanted(&self.includes.all[index])).collect()
    }
}

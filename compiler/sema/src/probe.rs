//! What the name at one place means, and what else could stand there. An editor sets the probe, and
//! the checker fills it in as it passes, so both always agree on a program.

use nytrix_base::{SmolStr, Span};

use crate::entities::Entity;
use crate::tree::FieldRef;
use crate::{FunctionId, GlobalId, LocalId, RecordId, Sema};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Local(LocalId),
    Global(GlobalId),
    Function(FunctionId),
    Record(RecordId),
    Variant(RecordId, usize),
    Field(FieldRef),
}

/// A name in the source, and the names that it could be.
pub struct Sighting {
    pub span: Span,
    /// Absent if the name means nothing, or is settled only at run time.
    pub subject: Option<Subject>,
    /// Nearest first. A name may repeat, and its first entry is what it means.
    pub candidates: Vec<(SmolStr, Subject)>,
}

pub(crate) struct Probe {
    /// As [`Files::identity`](nytrix_base::Files::identity) gives it.
    file: String,
    offset: u32,
    sighting: Option<Sighting>,
}

impl Subject {
    pub(crate) fn of(entity: Entity) -> Option<Self> {
        match entity {
            Entity::Function(function) => Some(Self::Function(function)),
            Entity::Global(global) => Some(Self::Global(global)),
            Entity::Record(record) => Some(Self::Record(record)),
            Entity::Variant(record, variant) => Some(Self::Variant(record, variant)),
            Entity::Trait(_) | Entity::TraitFunction(_) => None,
            #[cfg(feature = "headers")]
            Entity::Constant(_) => None,
        }
    }
}

impl Sema<'_> {
    /// Checks the program, broken or not, for the name that touches `offset` in the file `path`.
    pub fn probe(&mut self, entry: &str, path: &str, offset: u32) -> Option<Sighting> {
        self.probe = Some(Probe { file: self.files.identity(path), offset, sighting: None });
        self.load(entry);
        if self.sources.next_id().index() == 0 {
            return None;
        }
        self.check();
        self.probe.as_mut()?.sighting.take().or_else(|| self.probed_declaration())
    }

    /// The function whose docstring describes `id`. A method of the library may stand in for one.
    pub fn documented(&mut self, id: FunctionId) -> FunctionId {
        let function = &self.functions[id];
        let name =
            function.name.strip_prefix('_').filter(|_| function.is_library()).map(SmolStr::from);
        match name.and_then(|name| self.std_export("std.core", &name)) {
            Some(Entity::Function(public)) => public,
            _ => id,
        }
    }

    pub(crate) fn is_probed(&self, span: Span) -> bool {
        self.probe.as_ref().is_some_and(|probe| {
            (span.start..=span.end).contains(&probe.offset)
                && !span.file.is_library()
                && self.files.identity(&self.sources.file(span.file).name) == probe.file
        })
    }

    /// The name at `span` is the first of `candidates` that is spelled like it.
    pub(crate) fn sight(&mut self, span: Span, candidates: Vec<(SmolStr, Subject)>) {
        let written = self.sources.text(span).rsplit('.').next().unwrap_or("");
        let subject =
            candidates.iter().find(|(name, _)| name == written).map(|(_, subject)| *subject);
        if let Some(probe) = &mut self.probe {
            probe.sighting = Some(Sighting { span, subject, candidates });
        }
    }

    /// The declarations that `module` can name without a qualifier.
    pub(crate) fn subjects_in_scope(
        &mut self,
        module: crate::modules::ModuleId,
    ) -> Vec<(SmolStr, Subject)> {
        self.std_module("std.prelude");
        let mut names = self.names_in_scope(module);
        nytrix_base::sort_by_key(&mut names, Clone::clone);
        names.dedup();
        names
            .into_iter()
            .filter_map(|name| Some((name.clone(), Subject::of(self.lookup(module, &name).ok()?)?)))
            .collect()
    }

    fn probed_declaration(&self) -> Option<Sighting> {
        let written = |function: &crate::Function| {
            self.sources.text(function.span()) == function.syntax.name.text
        };
        let functions = self.functions.iter().filter(|(_, function)| written(function));
        let functions = functions.map(|(id, function)| (function.span(), Subject::Function(id)));
        let globals =
            self.globals.iter().map(|(id, global)| (global.name.span, Subject::Global(id)));
        let records = self.records.iter().map(|(id, record)| (record.span, Subject::Record(id)));
        let (span, subject) =
            functions.chain(globals).chain(records).find(|(span, _)| self.is_probed(*span))?;
        Some(Sighting { span, subject: Some(subject), candidates: Vec::new() })
    }
}

//! Tells the [probe](crate::probe) what could stand at a name. Without one, none of this runs.

use nytrix_base::{SmolStr, sort_by_key};
use nytrix_syntax::ast;

use super::Checker;
use super::postfix::Head;
use crate::tree::FieldRef;
use crate::{RecordKind, Subject, Type};

impl Checker<'_, '_> {
    pub(super) fn probe_name(&mut self, name: &ast::Name) {
        if self.sema.is_probed(name.span) {
            let locals = self.scopes.all().map(|id| (id, &self.sema.locals[id]));
            let subject = |(id, local): (_, &crate::Local)| {
                (local.name.clone(), local.function.map_or(Subject::Local(id), Subject::Function))
            };
            let mut candidates: Vec<_> = locals.map(subject).collect();
            sort_by_key(&mut candidates, |(name, _)| name.clone());
            candidates.extend(self.sema.subjects_in_scope(self.module));
            self.sema.sight(name.span, candidates);
        }
    }

    /// The branches of a run-time choice look at the same name again, each for one type.
    pub(super) fn probe_member(&mut self, ty: Type, name: &ast::Name) {
        if self.sema.is_probed(name.span) && !self.lenient {
            let candidates = self.members_of(self.sema.without_nil(ty));
            self.sema.sight(name.span, candidates);
        }
    }

    pub(super) fn probe_qualified(&mut self, head: &Head, name: &ast::Name) {
        if !self.sema.is_probed(name.span) {
            return;
        }
        let mut candidates = Vec::new();
        match *head {
            Head::Module(module, _) => {
                for export in self.sema.export_names(module) {
                    let subject =
                        self.sema.member_of(module, &export, self.module).and_then(Subject::of);
                    candidates.extend(subject.map(|subject| (export, subject)));
                }
            }
            Head::Type(ty) => {
                if let Type::Record(record, _) | Type::Constants(record) = ty
                    && self.sema.records[record].structure.is_none()
                {
                    let variants = self.sema.variants(record);
                    candidates.extend(variants.iter().zip(0..).map(|(variant, index)| {
                        (variant.name.clone(), Subject::Variant(record, index))
                    }));
                }
                candidates.extend(
                    self.members_of(ty)
                        .into_iter()
                        .filter(|(_, member)| matches!(member, Subject::Function(_))),
                );
            }
            _ => {}
        }
        self.sema.sight(name.span, candidates);
    }

    /// For a dynamic type, the members that some value has.
    fn members_of(&mut self, ty: Type) -> Vec<(SmolStr, Subject)> {
        let mut members = Vec::new();
        for record in self.sema.records.keys() {
            let declared = &self.sema.records[record];
            let may_be = ty.is_dynamic()
                && declared.kind == RecordKind::Struct
                && !declared.span.file.is_library();
            if declared.structure.is_some()
                && !declared.in_runtime
                && (may_be || self.sema.type_of(record) == ty)
            {
                let fields = &self.sema.variants(record)[0].fields;
                members.extend(fields.iter().zip(0..).map(|(field, index)| {
                    (field.name.clone(), Subject::Field(FieldRef { record, variant: 0, index }))
                }));
            }
        }
        self.sema.visible_modules(self.module);
        let mut names: Vec<_> =
            self.sema.methods.keys().filter(|name| !name.starts_with('_')).cloned().collect();
        sort_by_key(&mut names, Clone::clone);
        for name in names {
            let some = self
                .sema
                .methods_named(self.module, &name)
                .first()
                .filter(|_| ty.is_dynamic())
                .map(|method| method.function);
            members.extend(
                self.static_method(ty, &name, None)
                    .or(some)
                    .map(|method| (name, Subject::Function(method))),
            );
        }
        members
    }
}

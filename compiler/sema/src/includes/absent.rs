//! What stands for this module in a compiler without native targets, where no header is ever read.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast::{Include, Name};

use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::{RecordId, Sema};

impl Sema<'_> {
    pub(crate) fn define_macro(&self, _: ModuleId, _: &Name, _: &str) {}

    pub(crate) fn include(&self, _: ModuleId, _: &Include, _: Span) -> bool {
        false
    }

    pub(crate) fn included(&self, _: ModuleId, _: &str) -> Option<Entity> {
        None
    }

    pub(crate) fn included_alias(&self, _: ModuleId, _: &str) -> Option<ModuleId> {
        None
    }

    pub(crate) fn included_member(&self, _: ModuleId, _: &str) -> Option<Entity> {
        None
    }

    pub(crate) fn included_struct(&self, _: ModuleId, _: &str) -> Option<RecordId> {
        None
    }

    pub(crate) fn is_included(&self, _: Entity) -> bool {
        false
    }

    pub(crate) fn explain_included(&self, _: ModuleId, _: Code, _: &Name) -> Option<Diagnostic> {
        None
    }

    pub(crate) fn explain_included_member(
        &self,
        _: ModuleId,
        _: &str,
        _: &Name,
    ) -> Option<Diagnostic> {
        None
    }

    pub(crate) fn explain_included_field(&self, _: RecordId, _: &Name) -> Option<Diagnostic> {
        None
    }
}

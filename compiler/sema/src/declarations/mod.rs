//! What declarations mean apart from their bodies: signatures, fields, layouts, methods and operators.

mod annotations;
mod derives;
mod dispatch;
mod layouts;
mod members;
mod records;

pub(crate) use annotations::TypeScope;
pub(crate) use layouts::{Layout, scalar_size};
pub(crate) use members::Pending;

use crate::Sema;

impl Sema<'_> {
    /// Resolves each of the user's declarations, used or not, so that its errors are reported.
    pub(crate) fn resolve_declarations(&mut self) {
        self.attach_members();
        for record in self.records.keys() {
            if !self.records[record].span.file.is_library() {
                self.variants(record);
                if self.records[record].kind == crate::RecordKind::Layout {
                    self.layout(record);
                }
            }
        }
        for function in self.functions.keys() {
            if !self.functions[function].is_library() {
                self.signature(function);
            }
        }
        for global in self.globals.keys() {
            if !self.globals[global].name.span.file.is_library() {
                self.declared_type(global);
            }
        }
        self.check_laws();
    }
}

//! Makes ordinary externs, layouts and constants of what a header has.

use std::rc::Rc;

use nytrix_base::{SmolStr, Span};
use nytrix_headers::{self as headers, AggregateId, Base, Item};
use nytrix_syntax::ast;

use super::{Found, Include};
use crate::declarations::Layout;
use crate::entities::Entity;
use crate::{RecordId, RecordKind, Role, Sema};

impl Sema<'_> {
    /// `None` if the header of this include has no such name.
    pub(super) fn declare_included(&mut self, index: usize, name: &str) -> Option<Found> {
        if let Some(known) = self.includes.all[index].known.get(name) {
            return known.clone();
        }
        let found = self.includes.all[index].header.item(name).map(|item| match item {
            Item::Function(function) => Ok(self.declare_c_function(index, name, function)),
            Item::Layout(id) => Ok(Entity::Record(self.declare_c_layout(index, id))),
            Item::Constant(value) => {
                self.includes.constants.push((value, self.includes.all[index].span));
                Ok(Entity::Constant(self.includes.constants.len() - 1))
            }
            Item::Skipped(reason) => Err(reason),
        });
        self.includes.all[index].known.insert(name.into(), found.clone());
        found
    }

    fn declare_c_function(&mut self, index: usize, name: &str, from: headers::Function) -> Entity {
        let Include { span, own, .. } = self.includes.all[index];
        let types = from.parameters.iter().map(|(_, ty)| ty).chain(&from.result);
        for id in types.filter_map(layout_in) {
            self.declare_c_layout(index, id);
        }
        let parameter = |text, ty: Option<headers::Type>| ast::Parameter {
            ty: ty.map(|ty| written(ty, span)),
            name: ast::Name { text, span },
            default: None,
            variadic: ty.is_none(),
        };
        let fixed = from.parameters.into_iter().map(|(name, ty)| parameter(name, Some(ty)));
        let rest = from.variadic.then(|| parameter("...".into(), None));
        let syntax = ast::Function {
            attributes: Vec::new(),
            name: ast::Name { text: name.into(), span },
            parameters: fixed.chain(rest).collect(),
            result: from.result.map(|ty| written(ty, span)),
            body: ast::Body::Absent(Some(from.symbol)),
        };
        Entity::Function(self.add_function(&Rc::new(syntax), own, Role::Extern(SmolStr::default())))
    }

    /// Also declares all that its fields lead to, which may be a long chain.
    fn declare_c_layout(&mut self, index: usize, id: AggregateId) -> RecordId {
        let mut pending = Vec::new();
        let record = self.declare_one_c_layout(index, id, &mut pending);
        while let Some(next) = pending.pop() {
            self.declare_one_c_layout(index, next, &mut pending);
        }
        record
    }

    fn declare_one_c_layout(
        &mut self,
        index: usize,
        id: AggregateId,
        pending: &mut Vec<AggregateId>,
    ) -> RecordId {
        let Include { span, own, ref header, .. } = self.includes.all[index];
        if let Some(&Entity::Record(known)) = self.modules[own].declarations.get(&key(id)) {
            return known;
        }
        let from = header.layout(id);
        pending.extend(from.fields.iter().filter_map(|field| layout_in(&field.ty)));
        let syntax = structure(&from, span);
        let record = self.add_record(own, &syntax.name, RecordKind::Layout);
        let offsets = from.fields.iter().map(|field| field.offset).collect();
        self.records[record].layout =
            Some(Rc::new(Layout { size: from.size, align: from.align, offsets }));
        self.records[record].structure = Some(Rc::new(syntax));
        self.modules[own].declarations.insert(key(id), Entity::Record(record));
        self.includes.skipped_members.insert(record, from.skipped);
        record
    }
}

/// What the types that are written here call a layout. It can be no built-in type's name.
fn key(id: AggregateId) -> SmolStr {
    format!("{id:?}").into()
}

fn layout_in(ty: &headers::Type) -> Option<AggregateId> {
    if let Base::Layout(id) = ty.base { Some(id) } else { None }
}

fn written(ty: headers::Type, span: Span) -> ast::Type {
    let text = match ty.base {
        Base::BuiltIn(name) => SmolStr::new_static(name),
        Base::Layout(id) => key(id),
    };
    let (pointers, name) = (ty.is_pointer.into(), ast::Name { text, span });
    ast::Type { span, nullable: false, pointers, name, arguments: Vec::new() }
}

/// A `layout record`, so that the constructor leaves at zero whatever it is not given.
fn structure(layout: &headers::Layout, span: Span) -> ast::Struct {
    let field = |field: &headers::Field| ast::Field {
        // A function pointer in a struct may be null.
        ty: ast::Type {
            nullable: field.ty.base == Base::BuiltIn("fnptr"),
            ..written(field.ty, span)
        },
        name: ast::Name { text: field.name.clone(), span },
        align: None,
        default: None,
    };
    ast::Struct {
        kind: ast::StructKind::Record,
        name: ast::Name { text: layout.name.clone(), span },
        pack: None,
        align: None,
        derives: Vec::new(),
        fields: layout.fields.iter().map(field).collect(),
        members: ast::Members::default(),
    }
}

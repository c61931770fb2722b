//! Makes ordinary externs, layouts and constants of what a header has.

use std::rc::Rc;

use nytrix_base::SmolStr;
use nytrix_headers::{self as headers, AggregateId, Base, Item};
use nytrix_syntax::ast;

use super::{Found, Include};
use crate::declarations::{Layout, TypeScope};
use crate::entities::Entity;
use crate::{RecordId, RecordKind, Role, Sema, Type};

/// The layouts that are named, and still lack their fields.
type Pending = Vec<(RecordId, headers::Layout)>;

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
        let mut pending = Vec::new();
        let mut written = |ty| self.written_type(index, ty, &mut pending);
        let result = from.result.map(&mut written);
        let parameter = |text, ty: Option<ast::Type>| ast::Parameter {
            variadic: ty.is_none(),
            ty,
            name: ast::Name { text, span },
            default: None,
        };
        let fixed =
            from.parameters.into_iter().map(|(name, ty)| parameter(name, Some(written(ty))));
        let rest = from.variadic.then(|| parameter("...".into(), None));
        let syntax = ast::Function {
            attributes: Vec::new(),
            name: ast::Name { text: name.into(), span },
            parameters: fixed.chain(rest).collect(),
            result,
            body: ast::Body::Absent(Some(from.symbol)),
        };
        self.give_fields(index, pending);
        Entity::Function(self.add_function(&Rc::new(syntax), own, Role::Extern(SmolStr::default())))
    }

    fn declare_c_layout(&mut self, index: usize, id: AggregateId) -> RecordId {
        let mut pending = Vec::new();
        let (record, _) = self.name_c_layout(index, id, &mut pending);
        self.give_fields(index, pending);
        record
    }

    /// The record, and what the types that are written here call it. A new one has no fields yet.
    fn name_c_layout(
        &mut self,
        index: usize,
        id: AggregateId,
        pending: &mut Pending,
    ) -> (RecordId, SmolStr) {
        let Include { span, own, ref header, ref layouts, .. } = self.includes.all[index];
        if let Some(known) = layouts.get(&id) {
            return known.clone();
        }
        let layout = header.layout(id);
        let name = ast::Name { text: layout.name.clone(), span };
        let record = self.add_record(own, &name, RecordKind::Layout);
        let is_taken = self.type_named(TypeScope::new(own, Some(Type::Any)), &name.text).is_some();
        let key: SmolStr =
            if is_taken { format!("{name}#{}", record.as_u32()).into() } else { name.text };
        self.modules[own].declarations.insert(key.clone(), Entity::Record(record));
        self.includes.all[index].layouts.insert(id, (record, key.clone()));
        pending.push((record, layout));
        (record, key)
    }

    /// Also to all the layouts that those fields lead to, which may be a long chain.
    fn give_fields(&mut self, index: usize, mut pending: Pending) {
        let span = self.includes.all[index].span;
        while let Some((record, from)) = pending.pop() {
            let fields = from.fields.iter().map(|field| ast::Field {
                // A function pointer in a struct may be null.
                ty: ast::Type {
                    nullable: field.ty.base == Base::BuiltIn("fnptr"),
                    ..self.written_type(index, field.ty, &mut pending)
                },
                name: ast::Name { text: field.name.clone(), span },
                align: None,
                default: None,
            });
            let syntax = structure(ast::Name { text: from.name, span }, fields.collect());
            let offsets = from.fields.iter().map(|field| field.offset).collect();
            let layout = Layout { size: from.size, align: from.align, offsets };
            self.records[record].layout = Some(Rc::new(layout));
            self.records[record].structure = Some(Rc::new(syntax));
            self.includes.skipped_members.insert(record, from.skipped);
        }
    }

    fn written_type(
        &mut self,
        index: usize,
        ty: headers::Type,
        pending: &mut Pending,
    ) -> ast::Type {
        let text = match ty.base {
            Base::BuiltIn(name) => SmolStr::new_static(name),
            Base::Layout(id) => self.name_c_layout(index, id, pending).1,
        };
        let span = self.includes.all[index].span;
        let (pointers, name) = (ty.is_pointer.into(), ast::Name { text, span });
        ast::Type { span, nullable: false, pointers, name, arguments: Vec::new() }
    }
}

/// A `layout record`, so that the constructor leaves at zero whatever it is not given.
fn structure(name: ast::Name, fields: Vec<ast::Field>) -> ast::Struct {
    ast::Struct {
        kind: ast::StructKind::Record,
        name,
        pack: None,
        align: None,
        derives: Vec::new(),
        fields,
        members: ast::Members::default(),
    }
}

//! Raw memory: layouts, and loads and stores through pointers.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast::{self, StructKind};

use super::names::Declaration;
use super::{Argument, Checker, count};
use crate::entities::Entity;
use crate::tree::{Expr, ExprKind, FieldRef};
use crate::{BinaryOp, IntType, RecordId, Type};

const BYTE: Type = Type::Int(IntType { signed: false, bits: 8 });

/// How a value lies in raw memory.
#[derive(Clone, Copy)]
enum Held {
    ByType,
    /// A `char *`.
    CText,
    CFunction,
}

/// Whether a layout's constructor lets arguments be left out.
pub(super) fn has_defaults(layout: &ast::Struct) -> bool {
    matches!(layout.kind, StructKind::Record | StructKind::Shape)
        || layout.derives.iter().any(|derive| derive.text == "default")
}

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn size_of(&mut self, written: &ast::Type, span: Span) -> Expr {
        let size = match self.resolve_type(written) {
            Type::Record(record, _)
                if written.pointers == 0 && !self.sema.records[record].span.file.is_library() =>
            {
                self.sema.layout(record).map_or(8, |layout| layout.size)
            }
            ty => self.sema.measure(written, ty).0,
        };
        Expr::literal(size.into(), span)
    }

    fn pointee(&mut self, pointer: Expr) -> (Expr, Type) {
        match (pointer.ty, self.sema.argument(pointer.ty, 0)) {
            (Type::Layout(_), _) => (pointer.clone(), pointer.ty),
            (Type::Ptr(_), pointee) if pointee != Type::Any => (pointer, pointee),
            _ => (self.coerce(pointer, Type::PTR), Type::INT),
        }
    }

    pub(super) fn dereference(&mut self, pointer: Expr, span: Span) -> Expr {
        match self.pointee(pointer) {
            (pointer, ty) if pointer.ty == ty => pointer,
            (pointer, ty) => self.load(pointer, 0, (ty, self.held_behind_pointer(ty)), span),
        }
    }

    pub(super) fn store_through(&mut self, pointer: Expr, value: Expr, span: Span) -> Expr {
        match self.pointee(pointer) {
            (pointer, Type::Layout(record)) if pointer.ty == Type::Layout(record) => {
                self.copy_layout(pointer, record, value, span)
            }
            (pointer, ty) => {
                self.store(pointer, 0, value, (ty, self.held_behind_pointer(ty)), span)
            }
        }
    }

    /// Only `*cstr` points to a string that may be nil.
    fn held_behind_pointer(&self, ty: Type) -> Held {
        self.held(ty, ty != Type::Str && self.sema.without_nil(ty) == Type::Str)
    }

    fn held_in(&self, field: FieldRef, ty: Type) -> Held {
        let syntax = self.sema.records[field.record].structure.as_ref();
        let written = syntax.map(|syntax| &syntax.fields[field.index].ty);
        self.held(ty, written.is_some_and(|it| it.name.text == "cstr" && it.pointers == 0))
    }

    fn held(&self, ty: Type, is_cstr: bool) -> Held {
        match self.sema.without_nil(ty) {
            Type::Str if is_cstr => Held::CText,
            Type::Function if self.sema.settings.target.is_native() => Held::CFunction,
            _ => Held::ByType,
        }
    }

    fn load(&mut self, pointer: Expr, offset: u32, (ty, held): (Type, Held), span: Span) -> Expr {
        self.prove_typed_access(&pointer, offset, ty, span);
        let (read, raw) = match held {
            Held::ByType => return load(pointer, offset, ty, span),
            Held::CText => ("str_from_c", Type::PTR),
            Held::CFunction => ("kept_function", Type::INT),
        };
        Expr::runtime(read, vec![load(pointer, offset, raw, span)], ty, span)
    }

    fn store(
        &mut self,
        pointer: Expr,
        offset: u32,
        value: Expr,
        (ty, held): (Type, Held),
        span: Span,
    ) -> Expr {
        self.prove_typed_access(&pointer, offset, ty, span);
        let (write, raw) = match held {
            Held::ByType => return store(pointer, offset, self.coerce(value, ty), span),
            _ if value.ty.is_pointer() => return store(pointer, offset, value, span),
            Held::CText => ("str_for_c", Type::PTR),
            Held::CFunction => ("keep_function", Type::INT),
        };
        let value = Expr::runtime(write, vec![self.coerce(value, ty)], raw, span);
        store(pointer, offset, value, span)
    }

    fn copy_layout(&mut self, to: Expr, record: RecordId, from: Expr, span: Span) -> Expr {
        let size = Expr::int(self.sema.layout(record).map_or(0, |layout| layout.size.into()), span);
        Expr::runtime(
            "copy_memory",
            vec![to, self.coerce(from, Type::Layout(record)), size],
            Type::Nil,
            span,
        )
    }

    /// A field's offset and type, and the layout that it holds in place, if it does.
    fn locate(&mut self, field: FieldRef) -> (u32, Type, Option<RecordId>) {
        let offset = self.sema.layout(field.record).map_or(0, |layout| layout.offsets[field.index]);
        let ty = self.sema.variants(field.record)[0].fields[field.index].ty;
        let written = self.sema.records[field.record]
            .structure
            .as_ref()
            .map(|syntax| &syntax.fields[field.index].ty);
        match ty {
            Type::Layout(inner)
                if written.is_some_and(|written| written.pointers == 0 && !written.nullable) =>
            {
                (offset, ty, Some(inner))
            }
            _ => (offset, ty, None),
        }
    }

    pub(super) fn load_field(&mut self, pointer: Expr, field: FieldRef, span: Span) -> Expr {
        match self.locate(field) {
            (offset, ty, Some(_)) => {
                Expr::binary(BinaryOp::Add, pointer, Expr::int(offset.into(), span), span)
                    .convert(ty)
            }
            (offset, ty, None) => self.load(pointer, offset, (ty, self.held_in(field, ty)), span),
        }
    }

    pub(super) fn store_field(
        &mut self,
        pointer: Expr,
        field: FieldRef,
        value: Expr,
        span: Span,
    ) -> Expr {
        match self.locate(field) {
            (_, _, Some(inner)) => {
                let place = self.load_field(pointer, field, span);
                self.copy_layout(place, inner, value, span)
            }
            (offset, ty, None) => {
                self.store(pointer, offset, value, (ty, self.held_in(field, ty)), span)
            }
        }
    }

    /// `L(...)`. A field that is not given stays zero.
    pub(super) fn new_block(
        &mut self,
        record: RecordId,
        fields: Vec<(Expr, usize)>,
        span: Span,
    ) -> Expr {
        let size = Expr::int(self.sema.layout(record).map_or(0, |layout| layout.size.into()), span);
        self.fill(
            Expr::runtime("raw_allocate_zeroed", vec![size], Type::Layout(record), span),
            record,
            fields,
            span,
        )
    }

    /// Stores the fields, and gives the pointer.
    fn fill(
        &mut self,
        pointer: Expr,
        record: RecordId,
        fields: Vec<(Expr, usize)>,
        span: Span,
    ) -> Expr {
        let mut statements = Vec::new();
        let pointer = self.temporary(pointer, &mut statements);
        for (value, index) in fields {
            let stored = self.store_field(
                pointer.clone(),
                FieldRef { record, variant: 0, index },
                value,
                span,
            );
            statements.push(stored);
        }
        pointer.after(statements)
    }

    /// `__layout_size`, `__layout_align`, `__layout_offset`, `load_layout` and `store_layout`.
    pub(super) fn layout_form(&mut self, form: &str, arguments: &[&ast::Expr], span: Span) -> Expr {
        let (pointer, arguments) = arguments.split_at(usize::from(!form.starts_with("__")));
        let pointer = pointer.first().map(|pointer| self.expression_as(pointer, Type::PTR));
        let Some(name) = arguments[0].as_text() else {
            return self.error(
                Code::Arguments,
                arguments[0].span,
                "the name of a layout must be a string literal",
            );
        };
        let found = self.sema.lookup_record(self.module, name);
        let Some((record, layout)) =
            found.and_then(|record| Some((record, self.sema.layout(record)?)))
        else {
            let name = ast::Name { text: name.into(), span: arguments[0].span };
            let skipped = self.sema.explain_included(self.module, Code::UnknownType, &name);
            let message = format!("there is no layout `{name}`");
            return self.fail(skipped.unwrap_or(Diagnostic::error(
                Code::UnknownType,
                name.span,
                message,
            )));
        };
        let index = arguments.get(1).and_then(|it| self.sema.position_in(record, it.as_text()?));
        let fields = &self.sema.variants(record)[0].fields;
        match (form, pointer, index) {
            ("__layout_size", ..) => Expr::literal(layout.size.into(), span),
            ("__layout_align", ..) => Expr::literal(layout.align.into(), span),
            ("store_layout", Some(pointer), _) if arguments.len() == fields.len() + 1 => {
                let values =
                    arguments[1..].iter().map(|value| self.expression(value)).zip(0..).collect();
                self.fill(pointer, record, values, span)
            }
            ("store_layout", ..) => self.error(
                Code::Arguments,
                span,
                format!(
                    "`{name}` has {}, but is given {}",
                    count(fields.len(), "field"),
                    count(arguments.len() - 1, "value")
                ),
            ),
            (_, Some(pointer), Some(index)) => {
                self.load_field(pointer, FieldRef { record, variant: 0, index }, span)
            }
            (_, None, Some(index)) => Expr::literal(layout.offsets[index].into(), span),
            (_, _, None) => self.unknown_field(record, name, arguments[1]),
        }
    }

    fn unknown_field(&mut self, record: RecordId, layout: &str, field: &ast::Expr) -> Expr {
        let name = ast::Name { text: field.as_text().unwrap_or("").into(), span: field.span };
        let message = format!("`{layout}` has no field {}", self.sema.sources.text(field.span));
        let skipped = self.sema.explain_included_field(record, &name);
        self.fail(skipped.unwrap_or(Diagnostic::error(Code::UnknownMember, field.span, message)))
    }

    #[inline(never)]
    pub(super) fn layout_guard(&mut self, syntax: &ast::Scoped, span: Span) -> Expr {
        let (ty, value) = (self.resolve_type(&syntax.ty), self.expression(&syntax.value));
        let from = match ty {
            Type::Layout(record) => self.sema.declared_around(
                self.sema.records[record].module,
                &format!("{}_from", self.sema.records[record].name),
            ),
            _ => None,
        };
        let block = match from {
            Some(Entity::Function(from)) => {
                self.call_function(from, None, vec![Argument::from(value)], span)
            }
            _ => self.fail(Diagnostic::error(
                Code::TypeMismatch,
                syntax.ty.span,
                format!("`{}` is not a `layout shape`", syntax.ty),
            )),
        };
        let mut statements = Vec::new();
        let block = self.temporary(block, &mut statements);
        let mut flow = super::facts::Branches::default();
        let is_null = block.clone().not();
        let otherwise = self.guarded(&is_null, &mut flow, |checker| checker.block(&syntax.body));
        self.merge(flow, &is_null);
        statements.push(self.branch(vec![(is_null, otherwise)], Expr::nil(span), span));
        self.bind(
            &syntax.name,
            Declaration { ty: Some(ty), mutable: false, warns_if_unused: true },
            block,
        )
        .after(statements)
    }
}

fn load(pointer: Expr, offset: u32, ty: Type, span: Span) -> Expr {
    let raw = |ty| Expr::new(ty, span, ExprKind::Load(Box::new(pointer), offset));
    match ty {
        Type::Bool => raw(BYTE).truthy(),
        Type::Char => Expr::runtime("str_from_byte", vec![raw(BYTE)], Type::Str, span).assume(ty),
        Type::Str => Expr::runtime("kept_text", vec![raw(Type::INT)], ty, span),
        _ if ty.is_pointer() => Expr::runtime("int_to_ptr", vec![raw(Type::INT)], ty, span),
        _ if ty.is_number() => raw(ty),
        _ => Expr::runtime("kept_value", vec![raw(Type::INT)], ty, span),
    }
}

fn store(pointer: Expr, offset: u32, value: Expr, span: Span) -> Expr {
    let raw = match value.ty {
        Type::Bool => Expr::new(
            BYTE,
            span,
            ExprKind::If(vec![(value, Expr::int(1, span))], Box::new(Expr::int(0, span))),
        ),
        Type::Char => Expr::runtime("str_byte", vec![value, Expr::int(0, span)], BYTE, span),
        ty if ty.is_pointer() => Expr::runtime("ptr_to_int", vec![value], Type::INT, span),
        ty if ty.is_number() => value,
        _ => Expr::runtime("keep_value", vec![value], Type::INT, span),
    };
    Expr::new(Type::Nil, span, ExprKind::Store(Box::new([pointer, raw]), offset))
}

//! Objects, containers and text. Each goes to the runtime function that suits its source types.

use num_traits::ToPrimitive;
use nytrix_base::SmolStr;
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Access, Alias, BinaryOp, Op, Type as Raw, Value, Width};
use nytrix_sema::tree::{Expr, ExprKind, FieldRef};
use nytrix_sema::{RecordId, RecordKind, Type};

use super::{Body, Operand};
use crate::objects::{Shape, is_tagged};

/// An item of a tuple or a buffer.
pub(super) fn item(index: usize) -> Access {
    Access {
        width: Width::Eight,
        offset: object::ITEMS_OFFSET + index as u32 * 8,
        alias: Alias::RAW,
    }
}

/// How the names of the list functions end that take or give this type unboxed.
fn unboxed(ty: Type) -> &'static str {
    match ty {
        Type::Float(_) => "_float",
        _ if ty.as_int().is_some() && ty != Type::U64 => "_int",
        _ => "",
    }
}

impl Body<'_, '_, '_> {
    /// All the values are ready, so nothing can collect before the object is whole.
    pub(super) fn new_object(
        &mut self,
        shape: &Shape,
        values: &[Value],
        tail: Option<Value>,
    ) -> Value {
        let mut size = self.ir.int(shape.size.into());
        if let Some(tail) = tail {
            size = self.ir.binary(BinaryOp::Add, tail, size);
        }
        let object = self.ir.emit(Op::New(shape.header), &[size], Raw::Val);
        for ((_, access), &value) in shape.fields.iter().zip(values) {
            self.ir.emit(Op::Init(*access), &[object, value], None);
        }
        object
    }

    pub(super) fn construct(
        &mut self,
        record: RecordId,
        variant: usize,
        fields: &[(Expr, usize)],
        tail: Option<&Expr>,
    ) -> Operand {
        let shape = self.lowerer.shape(record, variant);
        let mut values = vec![self.nil().value; shape.fields.len()];
        for (value, index) in fields {
            values[*index] = self.expression_as(value, shape.fields[*index].0).value;
        }
        let tail = tail.map(|size| self.expression(size).value);
        self.variant(record, variant, &values, tail)
    }

    pub(super) fn variant(
        &mut self,
        record: RecordId,
        variant: usize,
        fields: &[Value],
        tail: Option<Value>,
    ) -> Operand {
        let (shape, ty) = (self.lowerer.shape(record, variant), self.lowerer.sema.type_of(record));
        if fields.is_empty() && self.lowerer.sema.records[record].kind == RecordKind::Union {
            let only = self.lowerer.bare_variant(object::kind_in_header(shape.header));
            return Operand { value: self.ir.function.floating(Op::Data(only), Raw::Val), ty };
        }
        Operand { value: self.new_object(&shape, fields, tail), ty }
    }

    pub(super) fn field(&mut self, object: &Expr, field: FieldRef) -> Operand {
        let object = self.expression(object);
        self.field_of(object, field)
    }

    pub(super) fn field_of(&mut self, mut object: Operand, field: FieldRef) -> Operand {
        let (ty, access) = self.lowerer.shape(field.record, field.variant).fields[field.index];
        if self.lowerer.sema.records[field.record].kind == RecordKind::Union
            || object.ty == Type::Any
        {
            let kind = self.lowerer.variant_kind(field.record, field.variant);
            object.value = self.ir.emit(Op::Narrow(kind), &[object.value], Raw::Val);
        }
        self.load(access, object.value, ty)
    }

    pub(super) fn set_field(&mut self, [object, value]: &[Expr; 2], field: FieldRef) {
        let (ty, access) = self.lowerer.shape(field.record, field.variant).fields[field.index];
        let operands = [self.expression(object).value, self.expression_as(value, ty).value];
        self.ir.emit(Op::Store(access), &operands, None);
    }

    pub(super) fn new_list(&mut self, capacity: usize) -> Operand {
        let capacity = self.int(capacity as i64);
        self.runtime("list_new", &[capacity])
    }

    pub(super) fn append(&mut self, list: Operand, item: Operand) {
        let may_be_number =
            item.ty.is_dynamic() || item.ty == Type::U64 || matches!(item.ty, Type::Nullable(_));
        let suffix = Some(unboxed(item.ty))
            .filter(|suffix| !suffix.is_empty() || may_be_number)
            .unwrap_or("_value");
        self.runtime(&format!("list_append{suffix}"), &[list, item]);
    }

    /// A long list of numbers that are all written out is copied from static data.
    fn table(&mut self, items: &[Expr]) -> Option<Operand> {
        const SHORTEST: usize = 8;
        let ty = items
            .get(SHORTEST - 1)
            .map(|item| item.ty)
            .filter(|ty| matches!(*ty, Type::INT | Type::F64))?;
        let bits = |item: &Expr| match &item.unconverted().kind {
            _ if item.ty != ty => None,
            ExprKind::IntLiteral(value) if ty == Type::F64 => {
                Some((value.to_i64()? as f64).to_bits())
            }
            ExprKind::IntLiteral(value) => Some(value.to_i64()? as u64),
            ExprKind::Int(value) if matches!(item.kind, ExprKind::Int(_)) => Some(*value as u64),
            ExprKind::FloatLiteral(value) if matches!(item.kind, ExprKind::FloatLiteral(_)) => {
                Some(value.to_bits())
            }
            _ => None,
        };
        let words: Vec<_> =
            items.iter().map(|item| bits(item).map(u64::to_le_bytes)).collect::<Option<_>>()?;
        let words = self.string(words.as_flattened());
        Some(self.runtime(&format!("list_literal{}", unboxed(ty)), &[words]))
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> Operand {
        if let Some(table) = self.table(items) {
            return table;
        }
        let list = self.new_list(items.len());
        for item in items {
            let item = self.expression(item);
            self.append(list, item);
        }
        list
    }

    pub(super) fn tuple(&mut self, items: &[Expr]) -> Operand {
        // Filling it as it goes keeps the items from all being live at once.
        let size = self.int(items.len() as i64);
        let tuple = self.runtime("tuple_new", &[size]);
        for (index, written) in items.iter().enumerate() {
            let value = self.expression_as(written, Type::Any).value;
            self.ir.emit(Op::Store(item(index)), &[tuple.value, value], None);
        }
        tuple
    }

    pub(super) fn set(&mut self, members: &[Expr]) -> Operand {
        let capacity = self.int(members.len() as i64);
        let set = self.runtime("set_new", &[capacity]);
        for member in members {
            let member = self.expression(member);
            self.runtime("set_add", &[set, member]);
        }
        set
    }

    pub(super) fn dict(&mut self, items: &[Expr]) -> Operand {
        let capacity = self.int(items.len() as i64 / 2);
        let dict = self.runtime("dict_new", &[capacity]);
        for entry in items.as_chunks().0 {
            let [key, value] = self.operands(entry);
            self.runtime("dict_set", &[dict, key, value]);
        }
        dict
    }

    /// As [`unboxed`], for an access by index, which also has a form for items that are never raw.
    fn indexed(&mut self, item: Type) -> &'static str {
        let is_object = is_tagged(item) && self.lowerer.kinds(item).is_some();
        if is_object { "_object" } else { unboxed(item) }
    }

    /// `wanted` is the type that the element is about to meet.
    pub(super) fn index(&mut self, operands: &[Expr; 2], wanted: Type) -> Operand {
        let [container, index] = self.operands(operands);
        let nil = self.nil();
        match (container.ty.kind(), index.ty) {
            (Type::Dict(_), _) => self.runtime("dict_get", &[container, index, nil]),
            (Type::List(_), Type::INT) => {
                let name = format!("list_get{}", self.indexed(wanted));
                self.runtime(&name, &[container, index])
            }
            (Type::Str, Type::INT) => self.runtime("str_get", &[container, index]),
            (Type::Bytes, Type::INT) => self.runtime("bytes_read", &[container, index]),
            _ => self.runtime("index_read", &[container, index]),
        }
    }

    pub(super) fn set_index(&mut self, operands: &[Expr; 3]) {
        let operands = self.operands(operands);
        match (operands[0].ty, operands[1].ty, operands[2].ty) {
            (Type::Dict(_), ..) => self.runtime("dict_set", &operands),
            (Type::List(_), Type::INT, item) => {
                let name = format!("list_set{}", self.indexed(item));
                self.runtime(&name, &operands)
            }
            (Type::Bytes, Type::INT, Type::INT) => self.runtime("bytes_write", &operands),
            _ => self.runtime("index_write", &operands),
        };
    }

    /// Calls `write_int`, `text_str` or whichever of their kin takes `part`.
    fn show(&mut self, family: &str, sink: Operand, part: Operand) {
        let suffix = match (part.ty, self.lowerer.kinds(part.ty)) {
            (Type::U64, _) => "uint",
            (_, Some(Kinds::INT)) => "int",
            (_, Some(Kinds::FLOAT)) => "float",
            (_, Some(Kinds::BOOL)) => "bool",
            (_, Some(Kinds::STR)) => "str",
            _ => "value",
        };
        self.runtime(&format!("{family}_{suffix}"), &[sink, part]);
    }

    pub(super) fn write(&mut self, stream: i64, parts: &[Expr]) {
        let stream = self.int(stream);
        self.all(parts).into_iter().for_each(|part| self.show("write", stream, part));
    }

    pub(super) fn format(&mut self, parts: &[(Expr, Option<SmolStr>)]) -> Operand {
        match parts {
            [] => return self.string(""),
            [(only, None)] if only.ty.kind() == Type::Str => return self.expression(only),
            _ => {}
        }
        let text = self.runtime("text_new", &[]);
        for (part, spec) in parts {
            let value = self.expression(part);
            match spec {
                Some(spec) => {
                    let spec = self.string(spec.as_bytes());
                    self.blaming(part, |body| body.runtime("text_formatted", &[text, value, spec]));
                }
                None => self.show("text", text, value),
            }
        }
        self.runtime("text_finish", &[text])
    }
}

//! How types are held in NYIR, and how objects are laid out.

use std::rc::Rc;

use nytrix_base::sort_by_key;
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Access, Alias, Data, DataId, Type as Raw, Width};
use nytrix_sema::{FloatType, RecordId, RecordKind, Type};

use crate::Lowerer;
use crate::reuse::Request;

/// The structs of the runtime whose kinds the compiler and the collector know.
const FIXED_KINDS: [(&str, Kinds); 11] = [
    ("BoxedInt", Kinds::INT),
    ("BoxedFloat", Kinds::FLOAT),
    ("Tuple", Kinds::TUPLE),
    ("Buffer", Kinds::BUFFER),
    ("Str", Kinds::STR),
    ("Bytes", Kinds::BYTES),
    ("List", Kinds::LIST),
    ("Dict", Kinds::DICT),
    ("Set", Kinds::SET),
    ("Range", Kinds::RANGE),
    ("Bigint", Kinds::BIGINT),
];

/// Whether a value of this type is held as a `val`.
pub fn is_tagged(ty: Type) -> bool {
    !(matches!(ty, Type::Bool | Type::Float(_)) || ty.as_int().is_some() || ty.is_pointer())
}

pub struct Shape {
    pub header: u64,
    pub size: u32,
    /// The type that each field is stored as, and where.
    pub fields: Vec<(Type, Access)>,
}

impl Lowerer<'_, '_> {
    /// Every integer is an `i64`, held sign- or zero-extended from its own width.
    pub(crate) fn raw_type(&self, ty: Type) -> Raw {
        match ty {
            _ if is_tagged(ty) => Raw::Val,
            Type::Bool => Raw::I32,
            Type::Float(FloatType::F32) => Raw::F32,
            Type::Float(FloatType::F64) => Raw::F64,
            _ if ty.is_pointer() => self.pointer,
            _ => Raw::I64,
        }
    }

    /// A function that gives only `nil` has no result.
    pub(crate) fn raw_result(&self, ty: Type) -> Option<Raw> {
        (!matches!(ty, Type::Nil | Type::Never)).then(|| self.raw_type(ty))
    }

    pub(crate) fn width(&self, ty: Type) -> Width {
        Width::of_bits(match ty {
            Type::Bool => 8,
            Type::Int(int) => int.bits.into(),
            _ => self.raw_type(ty).bits(),
        })
    }

    /// From byte `start`: first the fields that the collector traces, then the widest.
    pub(crate) fn lay_out(
        &self,
        kind: u32,
        start: u32,
        fields: impl Iterator<Item = (Type, Alias)>,
    ) -> Shape {
        let mut fields: Vec<_> = fields
            .map(|(ty, alias)| (ty, Access { width: self.width(ty), offset: 0, alias }))
            .collect();
        let mut order: Vec<_> = fields.iter_mut().collect();
        sort_by_key(&mut order, |(ty, access)| (!is_tagged(*ty), std::cmp::Reverse(access.width)));
        let traced = order.iter().filter(|(ty, _)| is_tagged(*ty)).count();
        let mut end = start;
        for (_, access) in order {
            access.offset = end;
            end += access.width.bytes();
        }
        Shape {
            header: object::header(kind, (start / 8) as u8, traced as u16),
            size: end.next_multiple_of(8),
            fields,
        }
    }

    /// The kinds of a record's variants, which are given out when it is first needed.
    pub(crate) fn record_kinds(&mut self, id: RecordId) -> Kinds {
        self.note(|| Request::Kinds(id));
        if let Some(&known) = self.kinds_of_records.get(&id) {
            return known;
        }
        let variants = self.sema.variants(id).len().max(1) as u32;
        let record = &self.sema.records[id];
        let kinds =
            match FIXED_KINDS.iter().find(|(name, _)| record.in_runtime && record.name == *name) {
                Some((_, fixed)) => *fixed,
                None if record.in_runtime => {
                    self.internal_kinds += 1;
                    Kinds::only(Kinds::INTERNAL.first + self.internal_kinds - 1)
                }
                None => {
                    let first = Kinds::RECORD.first + self.records.0.len() as u32;
                    self.records.0.extend((0..variants as usize).map(|variant| (id, variant)));
                    Kinds { first, last: first + variants - 1 }
                }
            };
        self.kinds_of_records.insert(id, kinds);
        kinds
    }

    pub(crate) fn variant_kind(&mut self, record: RecordId, variant: usize) -> Kinds {
        Kinds::only(self.record_kinds(record).first + variant as u32)
    }

    /// The kinds of a type's values, if they are one range.
    pub(crate) fn kinds(&mut self, ty: Type) -> Option<Kinds> {
        Some(match ty.kind() {
            Type::Nil => Kinds::NIL,
            Type::Bool => Kinds::BOOL,
            Type::Int(_) => Kinds::INT,
            Type::Float(_) => Kinds::FLOAT,
            Type::Ptr(_) => Kinds::PTR,
            Type::Function => Kinds::FUNCTION,
            Type::Bigint => Kinds::BIGINT,
            Type::Str => Kinds::STR,
            Type::Bytes => Kinds::BYTES,
            Type::Range => Kinds::RANGE,
            Type::List(_) => Kinds::LIST,
            Type::Set(_) => Kinds::SET,
            Type::Dict(_) => Kinds::DICT,
            Type::Tuple(_) => Kinds::TUPLE,
            Type::Record(record, _) => self.record_kinds(record),
            _ => return None,
        })
    }

    pub(crate) fn shape(&mut self, record: RecordId, variant: usize) -> Rc<Shape> {
        let kind = self.variant_kind(record, variant);
        if let Some(known) = self.shapes.get(&kind.first) {
            return known.clone();
        }
        let alias = |index| match self.sema.records[record].kind {
            RecordKind::Union => Alias::IMMUTABLE,
            _ if kind == Kinds::LIST => Alias::list_field(index),
            _ => Alias::field(kind.first, index),
        };
        let aliases: Vec<_> = (0..64).map(alias).collect();
        let variants = self.sema.variants(record);
        let stored: Vec<_> = variants[variant]
            .fields
            .iter()
            .map(|field| self.sema.substitute(field.ty, Type::Any))
            .collect();
        let shape = Rc::new(self.lay_out(
            kind.first,
            object::HEADER_BYTES,
            stored.into_iter().zip(aliases.into_iter().cycle()),
        ));
        self.shapes.entry(kind.first).or_insert(shape).clone()
    }

    /// A string literal, laid out as the runtime's `Str`.
    pub(crate) fn string(&mut self, text: &[u8]) -> DataId {
        self.note(|| Request::String(text.to_vec()));
        if let Some(&known) = self.strings.get(text) {
            return known;
        }
        let data = self.module.data.push(Data::string(text));
        self.strings.insert(text.into(), data);
        data
    }

    /// The one value of a variant without fields.
    pub(crate) fn bare_variant(&mut self, kind: Kinds) -> DataId {
        self.note(|| Request::BareVariant(kind));
        *self
            .bare_variants
            .entry(kind.first)
            .or_insert_with(|| self.module.data.push(Data::object(kind.first, &[])))
    }
}

//! Structs and enums.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, FileId, Span, limits};
use nytrix_syntax::ast::{self, StructKind};

use super::TypeScope;
use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::tree::ExprKind;
use crate::types::Types;
use crate::{Field, Record, RecordId, RecordKind, Sema, Type, Variant};

/// The structs of the runtime that are the built-in types.
const BUILT_IN: [(&str, Type); 8] = [
    ("Str", Type::Str),
    ("Bytes", Type::Bytes),
    ("List", Type::LIST),
    ("Tuple", Type::Tuple(Types::NONE)),
    ("Dict", Type::DICT),
    ("Set", Type::Set(Types::NONE)),
    ("Range", Type::Range),
    ("Bigint", Type::Bigint),
];

impl Sema<'_> {
    pub(crate) fn add_record(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        kind: RecordKind,
    ) -> RecordId {
        self.records.push(Record {
            name: name.text.clone(),
            kind,
            span: name.span,
            in_runtime: module == self.modules.runtime && !self.records.is_empty(),
            module,
            structure: None,
            enumeration: None,
            type_parameters: 0,
            variants: None,
            positions: Default::default(),
            in_progress: false,
            layout: None,
        })
    }

    pub(crate) fn declare_result(&mut self) {
        let name = ast::Name { text: "Result".into(), span: Span::new(FileId::library(0), 0..0) };
        let result = self.add_record(ModuleId::default(), &name, RecordKind::Union);
        let span = name.span;
        let variant = |name: &str, parameter| {
            let payload = Field { name: "value".into(), span, ty: Type::Parameter(parameter) };
            Variant { name: name.into(), span, fields: vec![payload], value: 0 }
        };
        self.records[result].type_parameters = 2;
        self.records[result].variants = Some(Rc::new([variant("ok", 0), variant("err", 1)]));
    }

    pub(crate) fn declare_struct(&mut self, module: ModuleId, syntax: &Rc<ast::Struct>) {
        let kind =
            if syntax.kind == StructKind::Struct { RecordKind::Struct } else { RecordKind::Layout };
        let record = self.add_record(module, &syntax.name, kind);
        self.records[record].structure = Some(syntax.clone());
        if kind == RecordKind::Struct && !self.records[record].in_runtime {
            for field in &syntax.fields {
                let holders = self.structs_by_field.entry(field.name.text.clone()).or_default();
                holders.extend((holders.last() != Some(&record)).then_some(record));
            }
        }
        self.define(module, &syntax.name, Entity::Record(record));
        let owner = self.type_of(record);
        self.add_members(module, owner, &syntax.members);
        self.derive(module, syntax);
    }

    pub(crate) fn declare_enum(&mut self, module: ModuleId, syntax: &Rc<ast::Enum>) {
        let has_payloads = syntax.variants.iter().any(|variant| !variant.fields.is_empty());
        let record = self.add_record(
            module,
            &syntax.name,
            if has_payloads { RecordKind::Union } else { RecordKind::Constants },
        );
        self.records[record].enumeration = Some(syntax.clone());
        self.records[record].type_parameters = syntax.parameters.len();
        self.define(module, &syntax.name, Entity::Record(record));
        for (index, variant) in syntax.variants.iter().enumerate() {
            self.define(module, &variant.name, Entity::Variant(record, index));
        }
    }

    pub fn type_of(&self, id: RecordId) -> Type {
        let record = &self.records[id];
        let built_in = BUILT_IN.iter().find(|(name, _)| record.in_runtime && record.name == *name);
        match record.kind {
            RecordKind::Struct | RecordKind::Union => {
                built_in.map_or(Type::Record(id, Types::NONE), |(_, ty)| *ty)
            }
            RecordKind::Constants => Type::Constants(id),
            RecordKind::Layout => Type::Layout(id),
            RecordKind::Brand => Type::Brand(id),
        }
    }

    /// The struct of the runtime that is this built-in type.
    pub(crate) fn runtime_record(&self, ty: Type) -> Option<RecordId> {
        let (name, _) = BUILT_IN.iter().find(|(_, built_in)| *built_in == ty.kind())?;
        match self.declared_around(self.modules.runtime, name)? {
            Entity::Record(record) => Some(record),
            _ => None,
        }
    }

    pub fn variants(&mut self, id: RecordId) -> Rc<[Variant]> {
        if let Some(known) = &self.records[id].variants {
            return known.clone();
        }
        let record = &self.records[id];
        let scope = TypeScope::new(record.module, Some(self.type_of(id)));
        match (record.structure.clone(), record.enumeration.clone()) {
            (Some(syntax), _) => {
                let fields = self.fields(
                    scope,
                    syntax.fields.iter().map(|field| (&field.name, Some(&field.ty))).collect(),
                );
                self.records[id].variants = Some(Rc::new([Variant {
                    name: syntax.name.text.clone(),
                    span: syntax.name.span,
                    fields,
                    value: 0,
                }]));
            }
            (_, Some(syntax)) => self.resolve_enum(
                id,
                TypeScope { parameters: &syntax.parameters, ..scope },
                &syntax,
            ),
            _ => {}
        }
        self.records[id].variants.get_or_insert_default().clone()
    }

    /// Of a field of a struct or a layout, or of a variant of an enum.
    pub(crate) fn position_in(&mut self, id: RecordId, name: &str) -> Option<usize> {
        if self.records[id].positions.is_empty() {
            let (variants, record) = (self.variants(id), &mut self.records[id]);
            let names: Vec<_> = match record.structure {
                Some(_) => variants[0].fields.iter().map(|field| &field.name).collect(),
                None => variants.iter().map(|variant| &variant.name).collect(),
            };
            // Backwards, so that the first of a repeated name stays.
            for (position, name) in names.into_iter().enumerate().rev() {
                record.positions.insert(name.clone(), position);
            }
        }
        self.records[id].positions.get(name).copied()
    }

    fn resolve_enum(&mut self, id: RecordId, scope: TypeScope, syntax: &ast::Enum) {
        self.reject_repeats(syntax.variants.iter().map(|variant| &variant.name), "variant");
        let mut variants = Vec::new();
        for (variant, value) in syntax.variants.iter().zip(0..) {
            let fields = self.fields(
                scope,
                variant.fields.iter().map(|field| (&field.name, field.ty.as_ref())).collect(),
            );
            variants.push(Variant {
                name: variant.name.text.clone(),
                span: variant.name.span,
                fields,
                value,
            });
        }
        // A value may use the variants before it, so they are in place while it is evaluated.
        self.records[id].variants = Some(variants.into());
        let mut next = Some(0);
        for (index, variant) in syntax.variants.iter().enumerate() {
            if let Some(written) = &variant.value {
                let constant = self.evaluate_expression(written, scope.module);
                match constant.kind {
                    _ if self.records[id].kind == RecordKind::Union => {
                        self.error(
                            Code::InvalidDeclaration,
                            written.span,
                            "only the variants of an enum without fields have values",
                        );
                    }
                    ExprKind::Int(value) => next = Some(value),
                    ExprKind::IntLiteral(value) if constant.ty == Type::INT => {
                        next = i64::try_from(value).ok()
                    }
                    _ if constant.ty == Type::Never => {}
                    _ => self.error(
                        Code::InvalidDeclaration,
                        written.span,
                        "the value of a variant must be a constant `int`",
                    ),
                }
            }
            if next.is_none() {
                self.error(
                    Code::InvalidDeclaration,
                    variant.name.span,
                    "the value of this variant does not fit `int`",
                );
            }
            let value = next.unwrap_or(0);
            Rc::make_mut(self.records[id].variants.get_or_insert_default())[index].value = value;
            next = value.checked_add(1);
        }
    }

    fn fields(
        &mut self,
        scope: TypeScope,
        written: Vec<(&ast::Name, Option<&ast::Type>)>,
    ) -> Vec<Field> {
        self.reject_repeats(written.iter().map(|(name, _)| *name), "field");
        if let Some((extra, _)) = written.get(limits::FIELDS) {
            self.error(
                Code::Limit,
                extra.span,
                format!("a type may have at most {} fields", limits::FIELDS),
            );
        }
        let field = |(name, ty): (&ast::Name, Option<&ast::Type>)| Field {
            name: name.text.clone(),
            span: name.span,
            ty: ty.map_or(Type::Any, |ty| self.resolve_type(scope, ty)),
        };
        written.into_iter().map(field).collect()
    }

    fn reject_repeats<'n>(&mut self, names: impl Iterator<Item = &'n ast::Name>, what: &str) {
        let mut seen = rustc_hash::FxHashMap::default();
        for name in names {
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::error(
                    Code::Redefinition,
                    name.span,
                    format!("redefinition of the {what} `{name}`"),
                );
                self.report(error.related(earlier, "first declared here"));
            }
        }
    }
}

//! The functions of `extern "program"`, by which the runtime learns of the program's own types.
//! Each tests for kinds, so the linker drops what it says of a type that is never constructed.

use nytrix_base::sort_by_key;
use nytrix_nyir::object;
use nytrix_nyir::{Condition, Op, Type as Raw};
use nytrix_sema::tree::FieldRef;
use nytrix_sema::{FunctionId, RecordId, RecordKind, Type};

use super::{Body, Operand};

impl Body<'_, '_, '_> {
    pub(super) fn description(&mut self, function: FunctionId) {
        match self.lowerer.sema.functions[function].name.clone().as_str() {
            "declared_operator" => self.declared_operator(),
            "record_build" => self.record_build(),
            "callback_address" => self.map_callbacks(true),
            "callback_at" => self.map_callbacks(false),
            "source_name" => {
                let file = self.param(0, Type::INT);
                for (name, number) in self.lowerer.file_names.clone().into_iter().zip(0..) {
                    self.return_if_equal(file, number, |body| body.string(name));
                }
            }
            question => {
                let value = self.param(0, Type::Any);
                for (record, variant) in self.lowerer.records.0.clone() {
                    let kind = self.lowerer.variant_kind(record, variant);
                    let is_this = self.ir.emit(Op::Is(kind), &[value.value], Raw::I32);
                    let next = self.ir.branch(is_this);
                    let answer = self.describe(question, value, record, variant);
                    self.finish_with(answer);
                    self.ir.block = next;
                }
            }
        }
        // No run gets here, but a function that never returns would make its callers look cold.
        let unused = self.zero(self.result);
        self.finish_with(unused);
    }

    fn return_if_equal(
        &mut self,
        number: Operand,
        constant: u64,
        result: impl FnOnce(&mut Self) -> Operand,
    ) {
        let differs = self.ir.compare_to(Condition::NotEqual, number.value, constant);
        self.unless(differs, |body| {
            let result = result(body);
            body.finish_with(result);
        });
    }

    fn describe(
        &mut self,
        question: &str,
        value: Operand,
        record: RecordId,
        variant: usize,
    ) -> Operand {
        let declared = &self.lowerer.sema.variants(record)[variant];
        let (name, kind) = (
            self.lowerer.sema.records[record].name.clone(),
            self.lowerer.sema.records[record].kind,
        );
        match question {
            "record_type" => {
                self.string(if record == RecordId::RESULT { "result" } else { name.as_str() })
            }
            "record_name" if kind == RecordKind::Struct || record == RecordId::RESULT => {
                self.string(declared.name.as_str())
            }
            "record_name" => self.string(format!("{name}.{}", declared.name)),
            "record_size" if kind == RecordKind::Union && declared.fields.is_empty() => {
                self.int(-1)
            }
            "record_size" => self.int(declared.fields.len() as i64),
            "record_field" => {
                let wanted = self.param(1, Type::INT);
                for index in 0..declared.fields.len() {
                    self.return_if_equal(wanted, index as u64, |body| {
                        body.field_of(value, FieldRef { record, variant, index })
                    });
                }
                self.nil()
            }
            _ => {
                let sema = &self.lowerer.sema;
                match sema
                    .own_method(sema.type_of(record), "_text")
                    .filter(|&method| sema.functions[method].is_library())
                {
                    Some(method) => self.call_function(method, None, &[value]),
                    None => self.nil(),
                }
            }
        }
    }

    fn record_build(&mut self) {
        let (wanted, fields) = (self.param(0, Type::INT), self.param(1, Type::LIST));
        for record in self.lowerer.buildable.clone() {
            for variant in 0..self.lowerer.sema.variants(record).len() {
                let kind = self.lowerer.variant_kind(record, variant);
                self.return_if_equal(wanted, kind.first.into(), |body| {
                    let mut values = Vec::new();
                    for (&(ty, _), index) in
                        body.lowerer.shape(record, variant).fields.iter().zip(0..)
                    {
                        let index = body.int(index);
                        let field = body.runtime("list_get", &[fields, index]);
                        values.push(body.convert(field, ty).value);
                    }
                    body.variant(record, variant, &values, None)
                });
            }
        }
    }

    /// The most specific declaration comes first, but one that would cut a number down comes last.
    fn declared_operator(&mut self) {
        let (symbol, left, right) =
            (self.param(0, Type::INT), self.param(1, Type::Any), self.param(2, Type::Any));
        let mut operators = self.lowerer.sema.operators.clone();
        operators.retain(|operator| {
            let types = [operator.left, operator.right];
            types.iter().any(|ty| matches!(ty, Type::Record(..)))
                && !types.iter().any(|ty| matches!(ty, Type::Brand(_) | Type::Nullable(_)))
        });
        sort_by_key(&mut operators, |operator| {
            let rank = |ty: Type| (ty.bare() != ty.kind(), ty == Type::Any, ty.is_dynamic());
            [operator.left, operator.right].map(rank)
        });
        for operator in operators {
            let next = self.ir.add_block();
            for (operand, ty) in [(left, operator.left), (right, operator.right)] {
                let matched = self.ir.add_block();
                self.branch_on_type(operand.value, ty, [matched, next]);
                self.ir.block = matched;
            }
            self.return_if_equal(symbol, operator.op as u64, |body| {
                let result = body.call_function(operator.function, None, &[left, right]);
                let untyped = body.convert(result, Type::Any);
                body.convert(untyped, operator.result)
            });
            self.ir.enter(next);
        }
        let absent = Operand { value: self.ir.constant(Raw::Val, object::ABSENT), ty: Type::Any };
        self.finish_with(absent);
    }
}

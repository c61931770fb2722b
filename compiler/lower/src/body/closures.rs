//! Function values: making one, calling one, and the thunk that such a call arrives in.

use nytrix_base::SmolStr;
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Access, Alias, Condition, Module, Op, Type as Raw, Value};
use nytrix_sema::tree::Expr;
use nytrix_sema::{FunctionId, LocalId, Role, Signature, Type};

use super::{Body, Operand};
use crate::Purpose;
use crate::objects::Shape;
use crate::symbols::Symbol;

/// How many arguments travel without a list.
const DIRECT: usize = 3;
/// The counts that say that the first argument is a list of them all.
const PACKED: i64 = -1;
const PACKED_WITH_KEYWORDS: i64 = -2;

impl Body<'_, '_, '_> {
    pub(super) fn closure_shape(&self, captures: &[LocalId]) -> Shape {
        let fields = captures.iter().enumerate().map(|(index, &local)| {
            let local = &self.lowerer.sema.locals[local];
            (
                local.ty,
                if local.reassigned {
                    Alias::field(Kinds::FUNCTION.first, index)
                } else {
                    Alias::IMMUTABLE
                },
            )
        });
        self.lowerer.lay_out(Kinds::FUNCTION.first, object::HEADER_BYTES + 8, fields)
    }

    /// The field of a closure that holds the address of its thunk.
    fn code(&self) -> Access {
        let width = self.lowerer.width(Type::PTR);
        Access { width, offset: object::HEADER_BYTES, alias: Alias::IMMUTABLE }
    }

    pub(super) fn function_value(&mut self, function: FunctionId) -> Operand {
        let is_nested = matches!(self.lowerer.sema.functions[function].role, Role::Nested(_));
        let Some(body) = is_nested.then(|| self.lowerer.sema.body(function)).flatten() else {
            let closure = self.lowerer.static_closure(function);
            return Operand {
                value: self.ir.function.floating(Op::Data(closure), Raw::Val),
                ty: Type::Function,
            };
        };
        let copies: Vec<_> = body.captures.iter().map(|&local| self.local(local).value).collect();
        let value = self.new_object(&self.closure_shape(&body.captures), &copies, None);
        let thunk = self.lowerer.declare(Symbol::Thunk(function));
        let code = self.ir.function.floating(Op::Func(thunk), self.lowerer.pointer);
        self.ir.emit(Op::Init(self.code()), &[value, code], None);
        Operand { value, ty: Type::Function }
    }

    pub(super) fn call_value(
        &mut self,
        callee: &Expr,
        arguments: &[(Expr, Option<SmolStr>)],
    ) -> Operand {
        let callee = self.expression(callee);
        let mut values = Vec::new();
        for (argument, keyword) in arguments {
            let mut value = self.expression_as(argument, Type::Any);
            if let Some(keyword) = keyword {
                let keyword = self.string(keyword.as_bytes());
                value = self.runtime("kwarg_new", &[keyword, value]);
            }
            values.push(value);
        }
        let has_keywords = arguments.iter().any(|(_, keyword)| keyword.is_some());
        let mut count = values.len() as i64;
        if has_keywords || values.len() > DIRECT {
            let list = self.new_list(values.len());
            values.drain(..).for_each(|value| self.append(list, value));
            values.push(list);
            count = if has_keywords { PACKED_WITH_KEYWORDS } else { PACKED };
        }
        let closure = if callee.ty == Type::Function {
            callee
        } else {
            self.runtime("expect_callable", &[callee])
        };
        let count = self.ir.int(count);
        self.invoke(closure.value, count, values.iter().map(|argument| argument.value).collect())
    }

    pub(super) fn invoke(
        &mut self,
        closure: Value,
        count: Value,
        mut arguments: Vec<Value>,
    ) -> Operand {
        arguments.resize(DIRECT, self.nil().value);
        arguments.splice(
            ..0,
            [self.ir.load(self.code(), closure, self.lowerer.pointer), closure, count],
        );
        // The callee may move the site on, but a later panic here still belongs to the same call.
        let site = self.lowerer.module.volatile_global(Module::SITE, Raw::I64);
        let saved = self
            .ir
            .function
            .hints
            .library
            .then(|| self.ir.emit(Op::GlobalGet(site), &[], Raw::I64));
        let value = self.emit_call(Op::CallIndirect, &arguments, Some(Raw::Val));
        saved.into_iter().for_each(|saved| _ = self.ir.emit(Op::GlobalSet(site), &[saved], None));
        Operand { value, ty: Type::Any }
    }

    pub(super) fn thunk(&mut self, function: FunctionId) {
        let signature = self.lowerer.sema.signature(function);
        // A pointer of C's takes more than a `ptr` does: also a string, and bytes.
        if self.lowerer.purpose != Purpose::Comptime && self.lowerer.is_adapted(function) {
            let given = self.received(&signature);
            let result = self.call_c(function, &given, &[]);
            return self.finish_with(result);
        }
        let is_nested = matches!(self.lowerer.sema.functions[function].role, Role::Nested(_));
        let closure = is_nested.then(|| self.ir.function.param(0));
        let mut arguments = Vec::new();
        for (index, (parameter, given)) in
            signature.parameters.iter().zip(self.received(&signature)).enumerate()
        {
            let mut merge = self.merge(parameter.ty);
            if parameter.has_default {
                let is_absent = self.ir.compare_to(Condition::Equal, given.value, object::ABSENT);
                let present = self.ir.branch(is_absent);
                let default = self.default_argument(function, index, closure, &arguments);
                self.arrive(&mut merge, default);
                self.ir.block = present;
            }
            self.arrive(&mut merge, given);
            arguments.push(self.merged(merge));
        }
        let result = self.call_function(function, closure, &arguments);
        self.finish_with(result);
    }

    /// An argument for each parameter; one that takes its default is `absent`.
    fn received(&mut self, signature: &Signature) -> Vec<Operand> {
        let count = self.param(1, Type::INT);
        let direct = [2, 3, 4].map(|index| self.param(index, Type::Any));
        let slots: Vec<_> =
            signature.parameters.iter().map(|_| self.ir.add_slot(Raw::Val)).collect();
        let ready = self.ir.add_block();
        if !signature.variadic && slots.len() <= DIRECT {
            let is_exact = self.ir.compare_to(Condition::Equal, count.value, slots.len() as u64);
            let otherwise = self.ir.branch(is_exact);
            slots
                .iter()
                .zip(direct)
                .for_each(|(&slot, argument)| self.ir.set(slot, argument.value));
            self.ir.end_then(nytrix_nyir::Terminator::Jump(ready), otherwise);
        }
        let names = signature.fixed().iter().map(|parameter| {
            format!("{}{}", parameter.name, if parameter.has_default { "=" } else { "" })
        });
        let names = self.string(names.map(|name| name + " ").collect::<String>());
        let variadic = Operand {
            value: self.ir.constant(Raw::I32, signature.variadic.into()),
            ty: Type::Bool,
        };
        let bound = self
            .runtime("bind_arguments", &[count, direct[0], direct[1], direct[2], names, variadic]);
        for (index, &slot) in slots.iter().enumerate() {
            let item = self.ir.load(super::containers::item(index), bound.value, Raw::Val);
            self.ir.set(slot, item);
        }
        self.ir.enter(ready);
        slots.into_iter().map(|slot| Operand { value: self.ir.get(slot), ty: Type::Any }).collect()
    }
}

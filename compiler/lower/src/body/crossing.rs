//! Exports and host functions. Numbers cross as they are, and other values in blocks.

use nytrix_nyir::{Module, Op, Terminator, Type as Raw, Value};
use nytrix_sema::{FunctionId, Parameter, Type};

use super::unwinding::Scope;
use super::{Body, Operand};
use crate::objects::is_tagged;
use crate::symbols::Symbol;

impl Body<'_, '_, '_> {
    fn send(&mut self, value: Operand) -> Value {
        if is_tagged(value.ty) { self.runtime("block_of", &[value]).value } else { value.value }
    }

    /// Gives a value that has yet to meet `ty`.
    fn receive(&mut self, value: Value, ty: Type) -> Operand {
        match self.lowerer.raw_type(ty) {
            Raw::Val => self.runtime("value_in", &[Operand { value, ty: Type::PTR }]),
            Raw::I64 if ty != Type::U64 => Operand { value, ty: Type::INT },
            Raw::I32 => Operand {
                value: self.ir.compare_to(nytrix_nyir::Condition::NotEqual, value, 0),
                ty,
            },
            _ => Operand { value, ty },
        }
    }

    /// For the types that a host knows only as `any` or `str`.
    fn check_argument(&mut self, argument: Operand, parameter: &Parameter) {
        if !matches!(parameter.ty, Type::Group(_) | Type::Char) {
            return;
        }
        let [fits, refuses] = [(); 2].map(|()| self.ir.add_block());
        self.branch_on_type(argument.value, parameter.ty, [fits, refuses]);
        self.ir.block = refuses;
        let wanted = self.string(self.lowerer.sema.type_name(parameter.ty));
        let name = self.string(parameter.name.as_str());
        self.runtime("refuse_argument", &[argument, name, wanted]);
        self.ir.enter(fits);
    }

    /// No panic leaves an export: the host asks for it afterward.
    pub(super) fn export(&mut self, function: FunctionId) {
        let (site, none) =
            (self.lowerer.module.volatile_global(Module::SITE, Raw::I64), self.ir.int(0));
        self.ir.emit(Op::GlobalSet(site), &[none], None);
        let handler = self.ir.add_block();
        self.scopes.push(Scope::Try(handler));
        let mut arguments = Vec::new();
        for (index, parameter) in
            self.lowerer.sema.signature(function).parameters.iter().enumerate()
        {
            let given = self.ir.function.param(index);
            let argument = self.receive(given, parameter.ty);
            self.check_argument(argument, parameter);
            arguments.push(argument);
        }
        let result = self.call_function(function, None, &arguments);
        let result = self.ir.function.result.map(|_| self.send(result));
        self.ir.end_then(Terminator::Return(result), handler);
        self.scopes.pop();
        self.runtime("note_export_error", &[]);
        let unused = self.ir.function.result.map(|ty| self.ir.constant(ty, 0));
        self.ir.end(Terminator::Return(unused));
    }

    pub(super) fn host_call(&mut self, function: FunctionId) {
        let mut encoded = Vec::new();
        for (index, parameter) in
            self.lowerer.sema.signature(function).parameters.iter().enumerate()
        {
            let argument = self.param(index, parameter.ty);
            // No block is made until all have an encoding, since a panic would leave it behind.
            let is_encoded = is_tagged(argument.ty);
            encoded.push(if is_encoded { self.runtime("encode", &[argument]) } else { argument });
        }
        let mut arguments = Vec::new();
        for mut argument in encoded {
            if is_tagged(argument.ty) {
                argument = self.runtime("block_holding", &[argument]);
            }
            arguments.push(argument.value);
        }
        let import = self.lowerer.declare(Symbol::Import(function));
        let result = self.lowerer.module.functions[import].result;
        // The host may call exports, which move the site on.
        let site = self.lowerer.module.volatile_global(Module::SITE, Raw::I64);
        let saved = self.ir.emit(Op::GlobalGet(site), &[], Raw::I64);
        let returned = self.emit_call(Op::Call(import), &arguments, result);
        self.ir.emit(Op::GlobalSet(site), &[saved], None);
        self.runtime("raise_host_error", &[]);
        let result =
            if result.is_some() { self.receive(returned, self.result) } else { self.nil() };
        self.finish_with(result);
    }
}

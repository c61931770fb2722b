//! Direct calls.

use nytrix_base::{Code, Diagnostic};
use nytrix_nyir::{Op, Site, Terminator, Type as Raw, UnaryOp, Value};
use nytrix_sema::tree::{Call, ExprKind};
use nytrix_sema::{FunctionId, Role, Type};

use super::{Body, Operand};
use crate::objects::is_tagged;
use crate::symbols::Symbol;

impl Body<'_, '_, '_> {
    /// Inside `try` or `defer`, a call ends its block with an edge to the handler.
    pub(super) fn emit_call(&mut self, op: Op, arguments: &[Value], result: Option<Raw>) -> Value {
        self.ir.site = self.span.map_or(Site::NONE, |span| self.lowerer.site(span));
        let call = self.ir.emit(op, arguments, result);
        self.ir.site = Site::NONE;
        if let Some(handler) = self.handler() {
            let next = self.ir.add_block();
            self.ir.end_then(Terminator::Unwind([next, handler]), next);
        }
        call
    }

    pub(super) fn runtime(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        match self.lowerer.sema.runtime_function(name) {
            Some(function) => self.call_function(function, None, arguments),
            None => self.internal_error(format!("the runtime lacks `{name}`")),
        }
    }

    pub(super) fn internal_error(&mut self, message: String) -> Operand {
        let advice = "this is a bug in the compiler; please report it, with the program";
        self.lowerer.errors.push(Diagnostic::unplaced(Code::Internal, message).hint(advice));
        self.zero(Type::Never)
    }

    pub(super) fn is_intrinsic(&self, function: FunctionId) -> bool {
        let function = &self.lowerer.sema.functions[function];
        matches!(&function.role, Role::Extern(library) if library == "intrinsic")
            && function.is_library()
    }

    /// With an argument for each parameter, of any type that converts to it.
    pub(super) fn call_function(
        &mut self,
        function: FunctionId,
        closure: Option<Value>,
        arguments: &[Operand],
    ) -> Operand {
        let function = self.lowerer.implementation(function);
        let (signature, ty) =
            (self.lowerer.sema.signature(function), self.lowerer.sema.result_type(function));
        let is_intrinsic = self.is_intrinsic(function);
        let mut values: Vec<_> = closure.into_iter().collect();
        for (&argument, parameter) in arguments.iter().zip(&signature.parameters) {
            let is_object = is_intrinsic && parameter.ty == Type::Any && is_tagged(argument.ty);
            values.push(if is_object {
                argument.value
            } else {
                self.convert(argument, parameter.ty).value
            });
        }
        let result = if is_intrinsic {
            self.intrinsic(function, &values, ty)
        } else {
            self.call_symbol(Symbol::Function(function), values, ty)
        };
        if ty == Type::Never {
            self.ir.end(Terminator::Unreachable);
        }
        result
    }

    pub(super) fn call_symbol(
        &mut self,
        symbol: Symbol,
        mut values: Vec<Value>,
        ty: Type,
    ) -> Operand {
        let callee = self.lowerer.declare(symbol);
        let declared = &self.lowerer.module.functions[callee];
        let result = declared.result;
        // An import takes and gives the small integers as `i32`.
        for (value, &param) in
            values.iter_mut().zip(&declared.params).filter(|_| declared.import.is_some())
        {
            *value = self.ir.unary(UnaryOp::Resize, *value, param);
        }
        let value = self.emit_call(Op::Call(callee), &values, result);
        match (result, ty.as_int()) {
            (None, _) => self.zero(ty),
            (Some(Raw::I32), Some(int)) => {
                let wide = self.ir.unary(UnaryOp::Resize, value, Raw::I64);
                Operand { value: self.wrap(wide, int), ty }
            }
            (Some(_), _) => Operand { value, ty },
        }
    }

    #[inline(never)]
    pub(super) fn call(&mut self, call: &Call, is_value_used: bool) -> Operand {
        if self.lowerer.is_adapted(call.function) {
            return self.c_call(call);
        }
        if let [(constructor, _), (size, _)] = &call.arguments[..]
            && self.is_intrinsic(call.function)
            && self.lowerer.sema.functions[call.function].name == "with_tail"
            && let ExprKind::Convert(constructor) = &constructor.kind
            && let ExprKind::Construct(record, variant, fields) = &constructor.kind
        {
            return Operand {
                ty: Type::Any,
                ..self.construct(*record, *variant, fields, Some(size))
            };
        }
        if let [(argument, _)] = &call.arguments[..]
            && self.is_intrinsic(call.function)
            && self.lowerer.sema.functions[call.function].name == "symbol_address"
            && let ExprKind::Function(named) = argument.kind
        {
            let symbol = Op::Func(self.lowerer.declare(Symbol::Function(named)));
            let value = self.ir.function.floating(symbol, self.lowerer.pointer);
            return Operand { value, ty: Type::PTR };
        }
        let callee = call.closure.as_ref().map(|closure| self.expression(closure));
        let closure = callee.map(|callee| callee.value);
        let signature = self.lowerer.sema.signature(call.function);
        let mut given = vec![None; signature.parameters.len()];
        for (argument, index) in &call.arguments {
            // An intrinsic takes an object as it is.
            let argument = match &argument.kind {
                ExprKind::Convert(object)
                    if argument.ty == Type::Any && self.is_intrinsic(call.function) =>
                {
                    object
                }
                _ => argument,
            };
            given[*index] = Some(self.expression(argument));
        }
        let mut arguments = Vec::new();
        for (index, argument) in given.into_iter().enumerate() {
            let argument = argument.unwrap_or_else(|| {
                self.default_argument(call.function, index, closure, &arguments)
            });
            arguments.push(argument);
        }
        // `comptime` has one thread, on which such a call simply runs.
        let is_thread = self.lowerer.sema.functions[call.function].has_attribute("thread");
        if is_thread && self.lowerer.target().is_native() {
            return self.call_on_thread(call, callee, &arguments, is_value_used);
        }
        match self.restart.clone().filter(|_| call.is_tail && !self.is_guarded()) {
            Some((start, parameters)) => {
                parameters
                    .into_iter()
                    .zip(arguments)
                    .for_each(|(parameter, argument)| self.set_local(parameter, argument));
                self.poll();
                self.ir.end(Terminator::Jump(start));
                self.zero(Type::Never)
            }
            None => self.call_function(call.function, closure, &arguments),
        }
    }

    pub(super) fn default_argument(
        &mut self,
        function: FunctionId,
        index: usize,
        closure: Option<Value>,
        earlier: &[Operand],
    ) -> Operand {
        let signature = self.lowerer.sema.signature(function);
        let earlier = earlier
            .iter()
            .zip(&signature.parameters)
            .map(|(&argument, parameter)| self.convert(argument, parameter.ty).value);
        let values = closure.into_iter().chain(earlier).collect();
        self.call_symbol(Symbol::Default(function, index), values, signature.parameters[index].ty)
    }
}

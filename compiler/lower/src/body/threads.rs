//! Calls of `@thread` functions, and the code that only a module with threads has.

use nytrix_nyir::Type as Raw;
use nytrix_sema::tree::{Call, Expr, ExprKind};
use nytrix_sema::{FunctionId, Type};

use super::{Body, Operand};

impl Body<'_, '_, '_> {
    /// The value of `is_native`, `has_callbacks` or `has_lock`.
    pub(super) fn module_fact(&mut self, function: FunctionId) -> Option<bool> {
        if !self.is_intrinsic(function) {
            return None;
        }
        let is_native = self.lowerer.target().is_native();
        let threading = &mut self.lowerer.threading;
        match self.lowerer.sema.functions[function].name.as_str() {
            "is_native" => Some(is_native),
            "has_callbacks" => Some(threading.ask().may_enter),
            "has_lock" => Some(threading.ask().may_enter || threading.ask().are_spawned),
            _ => None,
        }
    }

    /// Whether `test` is such a fact, and false.
    pub(super) fn is_ruled_out(&mut self, test: &Expr) -> bool {
        let ExprKind::Call(call) = &test.kind else { return false };
        self.module_fact(call.function) == Some(false)
    }

    /// At an entry or a jump back in the user's code: other threads get their turn there.
    pub(super) fn poll(&mut self) {
        if !self.ir.function.hints.library && self.lowerer.threading.ask().are_spawned {
            self.runtime("poll", &[]);
        }
    }

    /// There is an argument for each parameter. A variadic one has a list.
    pub(super) fn call_on_thread(
        &mut self,
        call: &Call,
        closure: Option<Operand>,
        arguments: &[Operand],
        is_value_used: bool,
    ) -> Operand {
        let function = closure.unwrap_or_else(|| self.function_value(call.function));
        let is_variadic = self.lowerer.sema.signature(call.function).variadic;
        let (fixed, rest) = arguments.split_at(arguments.len() - usize::from(is_variadic));
        let mut list = self.new_list(fixed.len());
        fixed.iter().for_each(|&argument| self.append(list, argument));
        for &rest in rest {
            list = self.runtime("list_concat", &[list, rest]);
        }
        let value = self.ir.constant(Raw::I32, is_value_used.into());
        self.runtime("call_on_thread", &[function, list, Operand { value, ty: Type::Bool }])
    }
}

//! `-trace`: each of the program's functions tells `runtime/source/trace.ny` when it starts and how
//! it ends. These are ordinary calls with output, which no pass drops or reorders.

use nytrix_nyir::Block;
use nytrix_sema::{FunctionId, LocalId, Role, Type};

use super::{Body, Operand};

/// The running call of a function that is traced.
#[derive(Clone, Copy)]
pub(super) struct Trace {
    name: Operand,
    depth: Operand,
    /// Where a panic goes on its way out of the function.
    pub landing: Block,
}

impl Body<'_, '_, '_> {
    pub(super) fn start_trace(&mut self, id: FunctionId) {
        let function = &self.lowerer.sema.functions[id];
        let is_written = matches!(function.role, Role::Declared | Role::Nested(_));
        if !self.lowerer.traces_calls || function.is_library() || !is_written {
            return;
        }
        let name = function.name.clone();
        let name = self.string(name.trim_start_matches("<top-level>."));
        let (depth, landing) = (self.report("trace_descend", &[]), self.ir.add_block());
        let start = std::mem::replace(&mut self.ir.block, landing);
        self.report("trace_panic", &[depth, name]);
        self.ir.block = start;
        self.trace = Some(Trace { name, depth, landing });
    }

    /// A `@tailcall` function comes here again for each call of itself.
    pub(super) fn trace_call(&mut self, parameters: &[LocalId]) {
        let Some(Trace { name, depth, .. }) = self.trace else { return };
        let line = self.report("trace_call", &[depth, name]);
        for (index, &parameter) in parameters.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let label = format!("{separator}{}=", self.lowerer.sema.locals[parameter].name);
            let (label, value) = (self.string(label), self.local(parameter));
            self.report("trace_value", &[line, label, value]);
        }
        let end = self.string(")\n");
        self.report("trace_finish", &[line, end]);
    }

    pub(super) fn trace_return(&mut self, result: Operand) {
        let Some(Trace { name, depth, .. }) = self.trace else { return };
        let line = self.report("trace_return", &[depth, name]);
        if self.result != Type::Nil {
            let label = self.string(" = ");
            self.report("trace_value", &[line, label, result]);
        }
        let end = self.string("\n");
        self.report("trace_finish", &[line, end]);
    }

    /// Has no site, so the one that a later panic reports stays as it is.
    fn report(&mut self, function: &str, arguments: &[Operand]) -> Operand {
        let outer = (self.span.take(), self.trace.take());
        let result = self.unguarded(|body| body.runtime(function, arguments));
        (self.span, self.trace) = outer;
        result
    }
}

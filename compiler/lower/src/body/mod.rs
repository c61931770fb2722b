//! Lowers one function.

mod arithmetic;
mod assembly;
mod c_calls;
mod c_entries;
mod calls;
mod closures;
mod containers;
mod control;
mod conversions;
mod crossing;
mod descriptions;
mod expressions;
mod intrinsics;
mod threads;
mod tracing;
mod unwinding;
mod variables;

use nytrix_base::{Span, Target};
use nytrix_nyir::{self as nyir, Block, Builder, Op, Terminator, Type as Raw, UnaryOp, Value};
use nytrix_sema::{FunctionId, LocalId, Type};
use rustc_hash::FxHashMap;

use crate::symbols::Symbol;
use crate::{Lowerer, Purpose};

/// A value with its source type. `nil`, and what never finishes, are the `val` 0.
#[derive(Clone, Copy)]
struct Operand {
    value: Value,
    ty: Type,
}

struct Body<'l, 's, 'a> {
    lowerer: &'l mut Lowerer<'s, 'a>,
    ir: Builder,
    /// The source type of the result.
    result: Type,
    /// The user's code that a panic in the next call is blamed on.
    span: Option<Span>,
    places: FxHashMap<LocalId, variables::Place>,
    has_labels: bool,
    scopes: Vec<unwinding::Scope>,
    /// Where a `return` goes that has `defer`s to run, and the slot for its value.
    exit: Option<(Block, nyir::Slot)>,
    /// For `@tailcall`: where the body starts, and the parameters.
    restart: Option<(Block, Vec<LocalId>)>,
    trace: Option<tracing::Trace>,
}

pub(crate) fn lower(
    lowerer: &mut Lowerer,
    symbol: Symbol,
    declared: nyir::Function,
) -> nyir::Function {
    let mut body = Body {
        lowerer,
        ir: Builder::new(declared),
        result: Type::Any,
        span: None,
        places: FxHashMap::default(),
        has_labels: false,
        scopes: Vec::new(),
        exit: None,
        restart: None,
        trace: None,
    };
    match symbol {
        Symbol::Entry(root) => body.entry(root),
        Symbol::Function(function) => body.function(function),
        Symbol::Thunk(function) => body.thunk(function),
        Symbol::Default(function, index) => body.default(function, index),
        Symbol::Getter(global) => body.getter(global),
        Symbol::Export(function) => body.export(function),
        Symbol::Import(_) => {}
        Symbol::C(symbol) => body.c_symbol(symbol),
    }
    body.ir.finish()
}

impl Body<'_, '_, '_> {
    fn entry(&mut self, root: FunctionId) {
        let target = self.lowerer.target();
        if self.lowerer.is_library() {
            return self.library_entry(root);
        }
        if target.is_native() {
            let count = self.ir.function.param(0);
            let count =
                Operand { value: self.ir.unary(UnaryOp::Resize, count, Raw::I64), ty: Type::INT };
            let arguments = self.param(1, Type::PTR);
            self.runtime("system_start", &[count, arguments]);
        }
        let mut status = self.call_function(root, None, &[]);
        if self.lowerer.purpose == Purpose::Comptime {
            status = self.runtime("write_comptime_result", &[status]);
        }
        let status = self.convert(status, Type::INT);
        if target != Target::Wasm32 {
            self.runtime("system_exit", &[status]);
        }
        if self.ir.function.result.is_none() {
            return self.ir.end(Terminator::Return(None));
        }
        let status = self.ir.unary(UnaryOp::Resize, status.value, Raw::I32);
        self.ir.end(Terminator::Return(Some(status)));
    }

    fn function(&mut self, id: FunctionId) {
        self.result = self.lowerer.sema.result_type(id);
        if self.lowerer.is_adapted(id) {
            return self.c_function(id);
        }
        let Some(body) = self.lowerer.sema.body(id) else {
            let is_host = !self.lowerer.sema.functions[id].is_library();
            return if is_host { self.host_call(id) } else { self.description(id) };
        };
        let is_tailcall = self.lowerer.sema.functions[id].has_attribute("tailcall");
        self.has_labels = body.has_labels;
        self.bind_parameters(id, &body, body.parameters.len(), is_tailcall);
        self.unset_variables(id);
        self.poll();
        self.start_trace(id);
        if is_tailcall {
            let start = self.ir.add_block();
            self.ir.enter(start);
            self.restart = Some((start, body.parameters.clone()));
        }
        self.trace_call(&body.parameters);
        self.return_value(&body.value);
        if let Some((block, slot)) = self.exit {
            self.ir.block = block;
            let value = self.ir.get(slot);
            self.finish_with(Operand { value, ty: self.result });
        }
    }

    /// Does nothing but in a formula.
    fn unset_variables(&mut self, id: FunctionId) {
        for variable in self.lowerer.sema.variables_of(id) {
            let global = self.lowerer.global(variable);
            let nyir::Global { ty, initial, .. } = self.lowerer.module.globals[global];
            let unset = self.ir.constant(ty, initial);
            self.ir.emit(Op::GlobalSet(global), &[unset], None);
        }
    }

    fn default(&mut self, id: FunctionId, index: usize) {
        self.result = self.lowerer.sema.signature(id).parameters[index].ty;
        let Some(body) = self.lowerer.sema.body(id) else { return };
        self.has_labels = body.has_labels;
        self.bind_parameters(id, &body, index, false);
        body.defaults[index].iter().for_each(|default| self.return_value(default));
    }

    /// Returns, with no regard for `defer`s.
    fn finish_with(&mut self, result: Operand) {
        let result = self.convert(result, self.result);
        self.trace_return(result);
        let value = self.ir.function.result.map(|_| result.value);
        self.ir.end(if self.result == Type::Never {
            Terminator::Unreachable
        } else {
            Terminator::Return(value)
        });
    }

    fn zero(&mut self, ty: Type) -> Operand {
        Operand { value: self.ir.constant(self.lowerer.raw_type(ty), 0), ty }
    }

    fn nil(&mut self) -> Operand {
        self.zero(Type::Nil)
    }

    fn int(&mut self, value: i64) -> Operand {
        Operand { value: self.ir.int(value), ty: Type::INT }
    }

    fn string(&mut self, text: impl AsRef<[u8]>) -> Operand {
        let data = self.lowerer.string(text.as_ref());
        Operand { value: self.ir.function.floating(Op::Data(data), Raw::Val), ty: Type::Str }
    }

    fn param(&mut self, index: usize, ty: Type) -> Operand {
        Operand { value: self.ir.function.param(index), ty }
    }
}

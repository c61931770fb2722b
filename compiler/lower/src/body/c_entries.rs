//! Where control passes between C and the program: the lock, the start of a library, and panics.

use nytrix_nyir::{Condition, FuncId, Module, Op, Terminator, Type as Raw, Value};
use nytrix_sema::{CType, FunctionId, RecordId, Type};

use super::unwinding::Scope;
use super::{Body, Operand};
use crate::c::{CSymbol, Entry, MEETS_C};

impl Body<'_, '_, '_> {
    pub(super) fn c_symbol(&mut self, symbol: CSymbol) {
        match symbol {
            _ if !MEETS_C => self.lowerer.refuse_c("let C call the program"),
            CSymbol::Import(..) => {}
            CSymbol::Unlocked(function, list) => {
                let import = self.lowerer.declare_c(CSymbol::Import(function, list));
                self.forward(import, "leave_for_c", "return_from_c");
            }
            CSymbol::Gate(function, entry) => {
                if entry != Entry::Callback {
                    self.start_if_first();
                }
                let guarded = self.lowerer.declare_c(CSymbol::Guarded(function, entry));
                self.forward(guarded, "enter_from_c", "return_to_c");
            }
            CSymbol::Guarded(function, entry) => self.guarded(function, entry),
            CSymbol::Start => self.start_library(),
        }
    }

    /// Passes the parameters on, between two calls of the runtime.
    fn forward(&mut self, callee: FuncId, before: &str, after: &str) {
        let function = &mut self.ir.function;
        let arguments: Vec<_> = (0..function.params.len()).map(|at| function.param(at)).collect();
        let (result, token) = (function.result, self.runtime(before, &[]));
        let returned = self.ir.emit(Op::Call(callee), &arguments, result);
        self.runtime(after, &[token]);
        self.ir.end(Terminator::Return(result.map(|_| returned)));
    }

    fn start_if_first(&mut self) {
        let is_first = self.runtime("claim_library_start", &[]).value;
        let started = self.ir.branch(is_first);
        let start = self.lowerer.declare_c(CSymbol::Start);
        self.ir.emit(Op::Call(start), &[], None);
        self.runtime("leave_for_c", &[]);
        self.runtime("finish_library_start", &[]);
        self.ir.enter(started);
    }

    pub(super) fn library_entry(&mut self, root: FunctionId) {
        let no_arguments = [self.int(0), self.zero(Type::PTR)];
        self.runtime("system_start", &no_arguments);
        self.call_function(root, None, &[]);
        self.return_zero(None);
    }

    fn start_library(&mut self) {
        let handler = self.ir.add_block();
        self.scopes.push(Scope::Try(handler));
        self.emit_call(Op::Call(self.lowerer.module.entry), &[], Some(Raw::I32));
        self.scopes.pop();
        self.ir.end_then(Terminator::Return(None), handler);
        self.runtime("note_failed_start", &[]);
        self.ir.end(Terminator::Return(None));
    }

    fn guarded(&mut self, function: FunctionId, entry: Entry) {
        let signature = self.lowerer.c_signature(function);
        let site = self.lowerer.module.volatile_global(Module::SITE, Raw::I64);
        let declared = self.lowerer.sema.functions[function].span();
        let place = if declared.file.is_library() { 0 } else { self.lowerer.site(declared).0 };
        let place = self.ir.constant(Raw::I64, place);
        self.ir.emit(Op::GlobalSet(site), &[place], None);

        let handler = self.ir.add_block();
        self.scopes.push(Scope::Try(handler));
        if entry == Entry::Export {
            self.runtime("raise_failed_start", &[]);
        }
        let first = usize::from(matches!(signature.result, Some(CType::Layout(_))));
        let mut arguments = Vec::new();
        for (index, &ty) in signature.parameters.iter().enumerate() {
            let given = self.ir.function.param(first + index);
            arguments.push(self.received_from_c(given, ty));
        }
        let result = self.call_function(function, None, &arguments);
        let result = signature.result.and_then(|ty| self.give_to_c(result, ty, function));
        self.scopes.pop();
        if entry == Entry::Export {
            self.runtime("forget_library_error", &[]);
        }
        self.ir.end_then(Terminator::Return(result), handler);
        self.runtime(
            if entry == Entry::Export { "note_library_error" } else { "report_panic" },
            &[],
        );
        self.return_zero(signature.result);
    }

    fn give_to_c(&mut self, result: Operand, ty: CType, function: FunctionId) -> Option<Value> {
        match ty {
            CType::Scalar(ty) => Some(self.scalar_for_c(result, ty)),
            CType::Text => Some(self.runtime("str_for_c", &[result]).value),
            CType::Function => Some(result.value),
            CType::Layout(record) => {
                let [place, size] = self.place_of_result(record);
                let result = self.runtime("c_struct", &[result]);
                self.runtime("copy_memory", &[place, result, size]);
                if self.lowerer.sema.gives_new_blocks(function) {
                    self.runtime("raw_free", &[result]);
                }
                None
            }
        }
    }

    fn return_zero(&mut self, result: Option<CType>) {
        if let Some(CType::Layout(record)) = result {
            let ([place, size], zero) = (self.place_of_result(record), self.int(0));
            self.runtime("fill_memory", &[place, zero, size]);
        }
        let zero = self.ir.function.result.map(|ty| self.ir.constant(ty, 0));
        self.ir.end(Terminator::Return(zero));
    }

    /// With its size.
    fn place_of_result(&mut self, record: RecordId) -> [Operand; 2] {
        let size = self.lowerer.sema.c_layout(record).size;
        [self.param(0, Type::PTR), self.int(size.into())]
    }

    /// The body of `callback_address`, or of `callback_at`: tests each function that is a value
    /// somewhere, and that C can call.
    pub(super) fn map_callbacks(&mut self, gives_address: bool) {
        let given = self.ir.function.param(0);
        for function in self.lowerer.possible_callbacks() {
            let (value, address) = (self.function_value(function), self.callback(function));
            let (key, answer) = if gives_address { (value, address) } else { (address, value) };
            let differs = self.ir.compare(Condition::NotEqual, given, key.value);
            self.unless(differs, |body| body.finish_with(answer));
        }
    }
}

//! Locals and globals.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Access, Condition, Global, Op, Slot, Type as Raw, Value};
use nytrix_sema::{FunctionId, GlobalId, LocalId, Role, Type, tree};

use super::{Body, Operand};
use crate::Purpose;
use crate::objects::is_tagged;
use crate::symbols::Symbol;

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Of a local that is set once.
    Value(Value),
    Slot(Slot),
    /// A field of the function's own closure.
    Captured(Access),
}

impl Body<'_, '_, '_> {
    /// Binds the captures, and the first `count` parameters.
    pub(super) fn bind_parameters(
        &mut self,
        id: FunctionId,
        body: &tree::Body,
        count: usize,
        in_slots: bool,
    ) {
        let is_nested = matches!(self.lowerer.sema.functions[id].role, Role::Nested(_));
        if is_nested {
            let shape = self.closure_shape(&body.captures);
            self.places.extend(
                body.captures
                    .iter()
                    .zip(shape.fields)
                    .map(|(&local, (_, access))| (local, Place::Captured(access))),
            );
            self.places
                .extend(body.own_name.map(|own| (own, Place::Value(self.ir.function.param(0)))));
        }
        for (index, &local) in body.parameters[..count].iter().enumerate() {
            let argument =
                self.param(index + usize::from(is_nested), self.lowerer.sema.locals[local].ty);
            if in_slots {
                self.place(local);
            }
            self.define_local(local, argument);
        }
    }

    fn place(&mut self, local: LocalId) -> Place {
        let ty = self.lowerer.raw_type(self.lowerer.sema.locals[local].ty);
        *self.places.entry(local).or_insert_with(|| Place::Slot(self.ir.add_slot(ty)))
    }

    pub(super) fn define_local(&mut self, id: LocalId, value: Operand) {
        let local = &self.lowerer.sema.locals[id];
        if local.reassigned
            || self.has_labels
            || matches!(self.places.get(&id), Some(Place::Slot(_)))
        {
            return self.set_local(id, value);
        }
        let value = self.convert(value, local.ty).value;
        self.places.insert(id, Place::Value(value));
    }

    pub(super) fn set_local(&mut self, id: LocalId, value: Operand) {
        let value = self.convert(value, self.lowerer.sema.locals[id].ty).value;
        match self.place(id) {
            Place::Slot(slot) => self.ir.set(slot, value),
            Place::Captured(access) => {
                let closure = self.ir.function.param(0);
                self.ir.emit(Op::Store(access), &[closure, value], None);
            }
            Place::Value(_) => _ = self.places.insert(id, Place::Value(value)),
        }
    }

    pub(super) fn local(&mut self, id: LocalId) -> Operand {
        let ty = self.lowerer.sema.locals[id].ty;
        let value = match self.place(id) {
            Place::Value(value) => value,
            Place::Slot(slot) if self.has_labels => {
                // A `goto` may have jumped over its declaration.
                let (value, name) = (self.ir.get(slot), self.lowerer.sema.locals[id].name.clone());
                return self.declared(Operand { value, ty }, &name);
            }
            Place::Slot(slot) => self.ir.get(slot),
            Place::Captured(access) => {
                let closure = self.ir.function.param(0);
                return self.load(access, closure, ty);
            }
        };
        Operand { value, ty }
    }

    /// Panics if the variable still holds a `nil` that its type does not admit.
    fn declared(&mut self, variable: Operand, name: &str) -> Operand {
        if !is_tagged(variable.ty) || variable.ty.admits_nil() {
            return variable;
        }
        let is_set = self.ir.compare_to(Condition::NotEqual, variable.value, object::NIL);
        self.unless(is_set, |body| {
            let name = body.string(name);
            body.runtime("read_before_declaration", &[name]);
        });
        let kinds = self.lowerer.kinds(variable.ty).unwrap_or(Kinds::ANY);
        Operand { value: self.ir.emit(Op::Narrow(kinds), &[variable.value], Raw::Val), ..variable }
    }

    /// In `comptime`, whether this global belongs to the running program.
    fn is_foreign(&mut self, id: GlobalId) -> bool {
        self.lowerer.purpose == Purpose::Comptime
            && !self.lowerer.sema.globals[id].name.span.file.is_library()
    }

    fn refuse(&mut self, id: GlobalId, span: Span) {
        let name = &self.lowerer.sema.globals[id].name;
        let error = Diagnostic::error(
            Code::ComptimeForbidden,
            span,
            format!("`comptime` cannot use `{name}`, which has a value only when the program runs"),
        );
        self.lowerer.errors.push(error.related(name.span, "declared here"));
    }

    pub(super) fn global(&mut self, id: GlobalId, may_be_unset: bool, span: Span) -> Operand {
        let ty = self.lowerer.sema.global_type(id);
        if self.is_foreign(id) {
            if self.lowerer.sema.initializer(id).is_none() {
                self.refuse(id, span);
            }
            let getter = self.lowerer.declare(Symbol::Getter(id));
            return Operand {
                value: self.emit_call(Op::Call(getter), &[], Some(self.lowerer.raw_type(ty))),
                ty,
            };
        }
        let global = self.lowerer.global(id);
        let read = Operand {
            value: self.ir.emit(Op::GlobalGet(global), &[], self.lowerer.raw_type(ty)),
            ty,
        };
        if may_be_unset {
            self.declared(read, &self.lowerer.sema.globals[id].name.text.clone())
        } else {
            read
        }
    }

    pub(super) fn set_global(&mut self, id: GlobalId, value: Operand, span: Span) {
        if self.is_foreign(id) {
            return self.refuse(id, span);
        }
        let ty = self.lowerer.sema.global_type(id);
        let (value, global) = (self.convert(value, ty).value, self.lowerer.global(id));
        self.ir.emit(Op::GlobalSet(global), &[value], None);
    }

    pub(super) fn getter(&mut self, id: GlobalId) {
        let Some(initializer) = self.lowerer.sema.initializer(id) else { return };
        let (ty, global) = (self.lowerer.sema.global_type(id), self.lowerer.global(id));
        let name = format!("{}.<computed>", self.ir.function.name).into();
        let flag = self.lowerer.module.globals.push(Global {
            name,
            ty: Raw::I32,
            initial: 0,
            volatile: false,
        });
        let is_computed = self.ir.emit(Op::GlobalGet(flag), &[], Raw::I32);
        self.unless(is_computed, |body| {
            let value = body.call_function(initializer, None, &[]);
            let (value, yes) = (body.convert(value, ty).value, body.ir.constant(Raw::I32, 1));
            body.ir.emit(Op::GlobalSet(global), &[value], None);
            body.ir.emit(Op::GlobalSet(flag), &[yes], None);
        });
        self.result = if ty == Type::Never { Type::Any } else { ty };
        let value = self.ir.emit(Op::GlobalGet(global), &[], self.lowerer.raw_type(ty));
        self.finish_with(Operand { value, ty: self.result });
    }
}

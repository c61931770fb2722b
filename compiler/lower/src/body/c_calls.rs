//! Calls of C: what each argument becomes, and what the result.

use nytrix_abi::Shape;
use nytrix_base::{Code, Diagnostic};
use nytrix_nyir::{BinaryOp, Condition, Op, Type as Raw, UnaryOp, Value};
use nytrix_sema::tree::{Call, Expr, ExprKind};
use nytrix_sema::{CType, FunctionId, Type};

use super::{Body, Operand};
use crate::Purpose;
use crate::c::{CSymbol, Entry};
use crate::objects::is_tagged;

/// The arguments of one call, in their natural form.
#[derive(Default)]
struct Passed {
    values: Vec<Value>,
    /// The objects that some of them point into.
    held: Vec<Operand>,
}

impl Body<'_, '_, '_> {
    pub(super) fn c_call(&mut self, call: &Call) -> Operand {
        if self.lowerer.purpose == Purpose::Comptime {
            return self.refuse_c(call.function);
        }
        let parameters = self.lowerer.c_signature(call.function).parameters;
        let (mut fixed, mut rest) = (vec![self.nil(); parameters.len()], Vec::new());
        for (argument, index) in &call.arguments {
            match (parameters.get(*index), &argument.kind) {
                (None, ExprKind::List(items)) => {
                    rest.extend(items.iter().map(|item| self.c_argument(item)))
                }
                (None, _) => self.statement(argument),
                (Some(CType::Scalar(ty)), _) if !ty.is_pointer() => {
                    fixed[*index] = self.expression(argument)
                }
                (Some(_), _) => fixed[*index] = self.c_argument(argument),
            }
        }
        self.call_c(call.function, &fixed, &rest)
    }

    /// The body of an extern that is used as a value.
    pub(super) fn c_function(&mut self, function: FunctionId) {
        let signature = self.lowerer.sema.signature(function);
        let parameters = signature.fixed().iter().enumerate();
        let fixed: Vec<_> =
            parameters.map(|(index, parameter)| self.param(index, parameter.ty)).collect();
        let result = match self.lowerer.purpose {
            Purpose::Comptime => self.refuse_c(function),
            Purpose::Program { .. } => self.call_c(function, &fixed, &[]),
        };
        self.finish_with(result);
    }

    fn refuse_c(&mut self, function: FunctionId) -> Operand {
        let function = &self.lowerer.sema.functions[function];
        let message = format!("`comptime` cannot call the extern function `{}`", function.name);
        let span = self.span.unwrap_or(function.span());
        self.lowerer.errors.push(Diagnostic::error(Code::ComptimeForbidden, span, message));
        self.zero(Type::Never)
    }

    /// A literal string and a named function have addresses that last.
    fn c_argument(&mut self, argument: &Expr) -> Operand {
        match &argument.unconverted().kind {
            ExprKind::Str(text) => {
                let terminated = self.string([text, &b"\0"[..]].concat());
                self.runtime("str_data", &[terminated])
            }
            ExprKind::Function(function) if self.lowerer.can_be_callback(*function) => {
                self.callback(*function)
            }
            _ => self.expression(argument),
        }
    }

    pub(super) fn callback(&mut self, function: FunctionId) -> Operand {
        let gate = self.lowerer.declare_c(CSymbol::Gate(function, Entry::Callback));
        Operand { value: self.ir.function.floating(Op::Func(gate), Raw::Ptr64), ty: Type::PTR }
    }

    pub(super) fn call_c(
        &mut self,
        function: FunctionId,
        fixed: &[Operand],
        rest: &[Operand],
    ) -> Operand {
        let signature = self.lowerer.c_signature(function);
        let mut passed = Passed::default();
        for (&argument, &ty) in fixed.iter().zip(&signature.parameters) {
            self.pass(argument, ty, &mut passed);
        }
        let shapes = self.pass_variadic(rest, &mut passed);
        let block = match signature.result {
            Some(CType::Layout(record)) => {
                let size = self.lowerer.sema.c_layout(record).size.next_multiple_of(8);
                let size = self.int(size.into());
                Some(self.runtime("raw_allocate_zeroed", &[size]).value)
            }
            _ => None,
        };
        passed.values.splice(..0, block);
        let import = self.lowerer.c_callee(function, shapes);
        let result = self.lowerer.module.functions[import].result;
        let returned = self.emit_call(Op::Call(import), &passed.values, result);
        let result = match signature.result {
            Some(ty) => self.received_from_c(block.unwrap_or(returned), ty),
            None => self.nil(),
        };
        for held in passed.held {
            self.runtime("keep_alive", &[held]);
        }
        if self.lowerer.sema.is_host_function(function) && self.lowerer.sema.settings.library {
            self.runtime("raise_what_host_threw", &[]);
        }
        let ty = self.lowerer.sema.result_type(function);
        self.convert(result, ty)
    }

    fn pass(&mut self, argument: Operand, ty: CType, passed: &mut Passed) {
        let is_object = is_tagged(argument.ty) && !matches!(argument.ty, Type::Nil | Type::Never);
        let value = match ty {
            CType::Scalar(ty) if !ty.is_pointer() => self.scalar_for_c(argument, ty),
            CType::Function if is_object => self.runtime("c_function_pointer", &[argument]).value,
            CType::Scalar(_) | CType::Text if is_object => {
                let held = self.hold(argument, passed);
                self.runtime("c_address", &[held]).value
            }
            CType::Layout(_) => self.runtime("c_struct", &[argument]).value,
            _ => self.convert(argument, Type::PTR).value,
        };
        passed.values.push(value);
    }

    fn hold(&mut self, argument: Operand, passed: &mut Passed) -> Operand {
        let held = self.runtime("c_terminated", &[argument]);
        passed.held.push(held);
        held
    }

    /// One argument that may or may not be a float leaves the places of all to be found at run time.
    fn pass_variadic(&mut self, arguments: &[Operand], passed: &mut Passed) -> Vec<Shape> {
        let types: Vec<_> = arguments.iter().map(|it| self.variadic_type(it.ty)).collect();
        let mut shapes = Vec::new();
        for (&argument, ty) in arguments.iter().zip(&types) {
            match *ty {
                Some((ty, ref shape)) if types.iter().all(Option::is_some) => {
                    self.pass(argument, ty, passed);
                    shapes.push(shape.clone());
                }
                _ => {
                    self.pass_undecided(argument, passed);
                    shapes.push(Shape::Undecided);
                }
            }
        }
        shapes
    }

    fn variadic_type(&self, ty: Type) -> Option<(CType, Shape)> {
        Some(match ty {
            Type::Float(_) => (CType::Scalar(Type::F64), Shape::F64),
            _ if ty == Type::Bool || ty.is_number() => (CType::Scalar(ty), Shape::Integer(8)),
            _ => match self.lowerer.sema.without_nil(ty) {
                Type::Function => (CType::Function, Shape::Pointer),
                ty if ty == Type::Bool || ty.is_number() || ty.is_dynamic() => return None,
                _ => (CType::Scalar(Type::PTR), Shape::Pointer),
            },
        })
    }

    fn pass_undecided(&mut self, argument: Operand, passed: &mut Passed) {
        let Some((ty, shape)) = self.variadic_type(argument.ty) else {
            let held = self.hold(argument, passed);
            let word = self.runtime("c_word", &[held]);
            return passed.values.extend([word.value, self.runtime("is_float", &[held]).value]);
        };
        self.pass(argument, ty, passed);
        let to_bits = if shape == Shape::F64 { UnaryOp::Bitcast } else { UnaryOp::Resize };
        if let Some(last) = passed.values.last_mut() {
            *last = self.ir.unary(to_bits, *last, Raw::I64);
        }
        passed.values.push(self.ir.constant(Raw::I32, (shape == Shape::F64).into()));
    }

    pub(super) fn scalar_for_c(&mut self, operand: Operand, ty: Type) -> Value {
        let value = self.convert(operand, ty).value;
        if ty == Type::Bool { self.ir.unary(UnaryOp::Resize, value, Raw::I64) } else { value }
    }

    /// C says nothing of the bits above a small integer.
    pub(super) fn received_from_c(&mut self, value: Value, ty: CType) -> Operand {
        match ty {
            CType::Scalar(Type::Bool) => {
                let mask = self.ir.int(0xff);
                let byte = self.ir.binary(BinaryOp::And, value, mask);
                Operand { value: self.ir.compare_to(Condition::NotEqual, byte, 0), ty: Type::Bool }
            }
            CType::Scalar(ty @ Type::Int(int)) => Operand { value: self.wrap(value, int), ty },
            CType::Scalar(ty) => Operand { value, ty },
            CType::Text => self.runtime("str_from_c", &[Operand { value, ty: Type::PTR }]),
            CType::Layout(_) | CType::Function => Operand { value, ty: Type::PTR },
        }
    }
}

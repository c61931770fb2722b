//! Which rule lowers each node.

use num_traits::ToPrimitive;
use nytrix_nyir::{Access, Alias, Op, SourceLine, Terminator, Type as Raw, eval};
use nytrix_sema::Type;
use nytrix_sema::tree::{Expr, ExprKind};

use super::{Body, Operand};

impl Body<'_, '_, '_> {
    /// Runs `lower` with `expr` as what a panic is blamed on.
    pub(super) fn blaming<T>(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.span, self.ir.line);
        if !expr.span.file.is_library() {
            self.span = Some(expr.span);
            if !self.lowerer.module.traced_files.is_empty() {
                self.ir.line = SourceLine::of(self.lowerer.site(expr.span));
            }
        }
        let lowered = lower(self);
        (self.span, self.ir.line) = outer;
        lowered
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        self.expression_as(expr, expr.ty)
    }

    /// With `nil` for `ty`, the value is not needed.
    pub(super) fn expression_as(&mut self, expr: &Expr, ty: Type) -> Operand {
        if let Some(unchecked) = (ty == Type::Nil).then(|| expr.tolerant_call()).flatten() {
            return self.expression_as(&unchecked, ty);
        }
        self.blaming(expr, |body| {
            // The branches of a value that is only stored need not first meet in a box.
            let own = if ty == Type::Nil || expr.ty == Type::Any { ty } else { expr.ty };
            let value = body.node(expr, own);
            if expr.ty == Type::Never {
                body.ir.end(Terminator::Unreachable);
                return body.zero(ty);
            }
            let value = body.convert(value, own);
            body.convert(value, ty)
        })
    }

    pub(super) fn statement(&mut self, expr: &Expr) {
        // What is read from a typed container is checked even if it is not used.
        let is_checked = matches!(expr.kind, ExprKind::Index(_));
        self.expression_as(expr, if is_checked { expr.ty } else { Type::Nil });
    }

    pub(super) fn operands<const N: usize>(&mut self, exprs: &[Expr; N]) -> [Operand; N] {
        exprs.each_ref().map(|expr| self.expression(expr))
    }

    pub(super) fn all(&mut self, exprs: &[Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    /// Gives a value that converts to `ty`; it is that type already where this saves work.
    fn node(&mut self, expr: &Expr, ty: Type) -> Operand {
        match &expr.kind {
            ExprKind::Convert(operand) | ExprKind::Borrow(operand) => {
                self.expression_as(operand, expr.ty)
            }
            ExprKind::Call(call) => self.call(call, ty != Type::Nil),
            ExprKind::Block(statements) => self.block(statements, ty),
            ExprKind::If(branches, otherwise) => self.conditional(branches, otherwise, ty),
            _ => self.other_node(expr, ty),
        }
    }

    /// Apart from the nodes that pile up in deep code, to keep the stack frame of those small.
    #[inline(never)]
    fn other_node(&mut self, expr: &Expr, ty: Type) -> Operand {
        match &expr.kind {
            ExprKind::Nil
            | ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Str(_) => self.literal(expr),
            ExprKind::IntLiteral(_) | ExprKind::FloatLiteral(_) => self.literal(expr),
            ExprKind::List(items) => self.list(items),
            ExprKind::Tuple(items) => self.tuple(items),
            ExprKind::Set(items) => self.set(items),
            ExprKind::Dict(items) => self.dict(items),
            ExprKind::Format(parts) => self.format(parts),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.global(*global, false, expr.span),
            ExprKind::UnsureGlobal(global) => self.global(*global, true, expr.span),
            ExprKind::Function(function) => self.function_value(*function),
            ExprKind::Assume(operand) => {
                let operand = self.expression(operand);
                self.assume(operand, expr.ty)
            }
            ExprKind::Is(..) | ExprKind::IsVariant(..) | ExprKind::Truthy(_) | ExprKind::Not(_) => {
                self.test(expr)
            }
            ExprKind::And(_) | ExprKind::Or(_) => self.test(expr),
            ExprKind::Negate(operand) => self.negate(operand),
            ExprKind::Complement(operand) => self.complement(operand),
            ExprKind::Binary(op, operands) => self.binary(*op, operands),
            ExprKind::CallValue(callee, arguments) => self.call_value(callee, arguments),
            ExprKind::Runtime(name, arguments) => {
                let arguments = self.all(arguments);
                self.runtime(name, &arguments)
            }
            ExprKind::Assembly(code, inputs) => self.assembly(code, inputs, expr),
            ExprKind::Construct(record, variant, fields) => {
                self.construct(*record, *variant, fields, None)
            }
            ExprKind::Field(object, field) => self.field(object, *field),
            ExprKind::Index(operands) => self.index(operands, ty),
            ExprKind::Load(pointer, offset) => {
                let pointer = self.expression(pointer).value;
                self.load(
                    Access {
                        width: self.lowerer.width(expr.ty),
                        offset: *offset,
                        alias: Alias::RAW,
                    },
                    pointer,
                    expr.ty,
                )
            }
            ExprKind::Try(parts, caught) => self.try_catch(parts, *caught, ty),
            _ => {
                self.effect(expr);
                self.nil()
            }
        }
    }

    /// The nodes that have no value.
    #[inline(never)]
    fn effect(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Write(stream, parts) => self.write(*stream, parts),
            ExprKind::SetField(operands, field) => self.set_field(operands, *field),
            ExprKind::SetIndex(operands) => self.set_index(operands),
            ExprKind::Store(operands, offset) => {
                let [pointer, stored] = self.operands(operands);
                let access = Access {
                    width: self.lowerer.width(stored.ty),
                    offset: *offset,
                    alias: Alias::RAW,
                };
                let pointer = self.convert(pointer, Type::PTR);
                self.ir.emit(Op::Store(access), &[pointer.value, stored.value], None);
            }
            ExprKind::Let(local, value) => {
                let value = self.expression_as(value, self.lowerer.sema.locals[*local].ty);
                self.define_local(*local, value);
            }
            ExprKind::SetLocal(local, value) => {
                let value = self.expression_as(value, self.lowerer.sema.locals[*local].ty);
                self.set_local(*local, value);
            }
            ExprKind::SetGlobal(global, value) => {
                let value = self.expression(value);
                self.set_global(*global, value, expr.span);
            }
            ExprKind::Loop(parts) => self.repeat(parts),
            ExprKind::Return(value) => self.return_value(value),
            ExprKind::Break => self.leave_loop(true),
            ExprKind::Continue => self.leave_loop(false),
            ExprKind::Goto(label) => self.goto(label),
            ExprKind::Label(label) => self.label(label),
            // As the whole of a loop's step, a `defer` has no block to wait for.
            ExprKind::Defer(body) => self.statement(body),
            _ => {}
        }
    }

    fn literal(&mut self, expr: &Expr) -> Operand {
        let raw = self.lowerer.raw_type(expr.ty);
        let bits = match &expr.kind {
            ExprKind::Bool(value) => u64::from(*value),
            ExprKind::Int(value) => *value as u64,
            ExprKind::Float(value) | ExprKind::FloatLiteral(value) => eval::float_bits(raw, *value),
            ExprKind::Str(text) => return Operand { ty: expr.ty, ..self.string(text) },
            ExprKind::IntLiteral(value) if raw == Raw::Val => {
                let digits = self.string(value.to_string());
                return Operand { ty: expr.ty, ..self.runtime("bigint_literal", &[digits]) };
            }
            ExprKind::IntLiteral(value) => value.to_i64().unwrap_or(0) as u64,
            _ => 0,
        };
        Operand { value: self.ir.constant(raw, bits), ty: expr.ty }
    }
}

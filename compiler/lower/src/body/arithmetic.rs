//! Operators on raw numbers, strings and pointers, and truth.

use nytrix_nyir::{self as nyir, Condition, Type as Raw, UnaryOp, Value};
use nytrix_sema::tree::Expr;
use nytrix_sema::{BinaryOp, IntType, Type};

use super::{Body, Operand};

impl Body<'_, '_, '_> {
    pub(super) fn negate(&mut self, operand: &Expr) -> Operand {
        let operand = self.expression(operand);
        match operand.ty.as_int() {
            Some(int) => {
                let zero = self.zero(operand.ty);
                self.integer(BinaryOp::Subtract, int, zero, operand)
            }
            None => Operand {
                value: self.ir.unary(
                    UnaryOp::Neg,
                    operand.value,
                    self.lowerer.raw_type(operand.ty),
                ),
                ..operand
            },
        }
    }

    pub(super) fn complement(&mut self, operand: &Expr) -> Operand {
        let (operand, ones) = (self.expression(operand), self.ir.int(-1));
        let flipped = self.ir.binary(nyir::BinaryOp::Xor, operand.value, ones);
        Operand {
            value: self.wrap(flipped, operand.ty.as_int().unwrap_or(IntType::INT)),
            ..operand
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: &[Expr; 2]) -> Operand {
        let [left, right] = self.operands(operands);
        match self.lowerer.raw_type(left.ty) {
            _ if left.ty == Type::Never || right.ty == Type::Never => self.zero(Type::Never),
            _ if op.is_comparison() => {
                Operand { value: self.comparison(op, left, right), ty: Type::Bool }
            }
            Raw::I64 => self.integer(op, left.ty.as_int().unwrap_or(IntType::INT), left, right),
            Raw::F32 | Raw::F64 => self.float(op, left, right),
            Raw::Ptr32 | Raw::Ptr64 => {
                let distance = self.ir.unary(UnaryOp::Resize, right.value, self.lowerer.pointer);
                let op =
                    if op == BinaryOp::Add { nyir::BinaryOp::Add } else { nyir::BinaryOp::Sub };
                Operand { value: self.ir.binary(op, left.value, distance), ..left }
            }
            _ => self.runtime("str_concat", &[left, right]),
        }
    }

    fn integer(
        &mut self,
        op: BinaryOp,
        int: IntType,
        left: Operand,
        mut right: Operand,
    ) -> Operand {
        use nyir::BinaryOp::{
            Add, And, Div, DivUnsigned, Mul, Or, Rem, RemUnsigned, Shl, Shr, ShrUnsigned, Sub, Xor,
        };
        let is_safe_divisor =
            self.ir.function.as_constant(right.value).is_some_and(|bits| bits as i64 > 0);
        let raw = match (op, int.signed) {
            (BinaryOp::Add, _) => Add,
            (BinaryOp::Subtract, _) => Sub,
            (BinaryOp::Multiply, _) => Mul,
            (BinaryOp::BitAnd, _) => And,
            (BinaryOp::BitOr, _) => Or,
            (BinaryOp::BitXor, _) => Xor,
            (BinaryOp::ShiftLeft, _) => Shl,
            (BinaryOp::ShiftRight, signed) => {
                if signed {
                    Shr
                } else {
                    ShrUnsigned
                }
            }
            (BinaryOp::Divide, signed) if is_safe_divisor => {
                if signed {
                    Div
                } else {
                    DivUnsigned
                }
            }
            (BinaryOp::Modulo, signed) if is_safe_divisor => {
                if signed {
                    Rem
                } else {
                    RemUnsigned
                }
            }
            _ => return self.checked_integer(op, int, left, right),
        };
        if matches!(raw, Shl | Shr | ShrUnsigned) && int.bits < 64 {
            let mask = self.ir.int(i64::from(int.bits) - 1);
            right.value = self.ir.binary(And, right.value, mask);
        }
        let value = self.ir.binary(raw, left.value, right.value);
        Operand {
            value: if matches!(raw, Add | Sub | Mul | Shl) { self.wrap(value, int) } else { value },
            ..left
        }
    }

    /// The operations that may panic.
    fn checked_integer(
        &mut self,
        op: BinaryOp,
        int: IntType,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let function = match (op, int == IntType::U64) {
            (BinaryOp::Divide, false) => "int_divide",
            (BinaryOp::Divide, true) => "uint_divide",
            (BinaryOp::Modulo, false) => "int_modulo",
            (BinaryOp::Modulo, true) => "uint_modulo",
            (_, false) => "int_power",
            (_, true) => "uint_power",
        };
        let exact = self.runtime(function, &[left, right]).value;
        let value = self.wrap(exact, int);
        if op == BinaryOp::Power && int.bits < 64 {
            let fits = self.ir.compare(Condition::Equal, value, exact);
            self.unless(fits, |body| {
                let message = body.string(format!("overflow: this power does not fit `{int}`"));
                body.runtime("panic_with_text", &[message]);
            });
        }
        Operand { value, ..left }
    }

    fn float(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let raw = match op {
            BinaryOp::Add => nyir::BinaryOp::Add,
            BinaryOp::Subtract => nyir::BinaryOp::Sub,
            BinaryOp::Multiply => nyir::BinaryOp::Mul,
            _ => {
                let function = match op {
                    BinaryOp::Divide => "float_divide",
                    BinaryOp::Modulo => "float_modulo",
                    _ => "float_power",
                };
                let result = self.runtime(function, &[left, right]);
                return self.convert(result, left.ty);
            }
        };
        Operand { value: self.ir.binary(raw, left.value, right.value), ..left }
    }

    fn comparison(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Value {
        match (self.lowerer.raw_type(left.ty), self.lowerer.raw_type(right.ty)) {
            (Raw::Val, _) if op == BinaryOp::Equal => {
                self.runtime("str_equal", &[left, right]).value
            }
            (Raw::Val, _) => {
                let (order, zero) = (self.runtime("str_compare", &[left, right]), self.int(0));
                self.comparison(op, order, zero)
            }
            (Raw::I64, Raw::F64) => self.mixed_comparison(op, left, right),
            (Raw::F64, Raw::I64) => self.mixed_comparison(mirrored(op), right, left),
            _ if matches!(op, BinaryOp::Greater | BinaryOp::GreaterEqual) => {
                self.comparison(mirrored(op), right, left)
            }
            _ => {
                let condition = match (op, left.ty == Type::U64) {
                    (BinaryOp::Less, false) => Condition::Less,
                    (BinaryOp::Less, true) => Condition::LessUnsigned,
                    (BinaryOp::LessEqual, false) => Condition::LessEqual,
                    (BinaryOp::LessEqual, true) => Condition::LessEqualUnsigned,
                    (BinaryOp::NotEqual, _) => Condition::NotEqual,
                    _ => Condition::Equal,
                };
                self.ir.compare(condition, left.value, right.value)
            }
        }
    }

    /// The runtime gives -1, 0 or 1, and 2 for `nan`.
    fn mixed_comparison(&mut self, op: BinaryOp, int: Operand, float: Operand) -> Value {
        let order = self.runtime("compare_int_float", &[int, float]).value;
        let (condition, bound) = match op {
            BinaryOp::Less => (Condition::Less, 0),
            BinaryOp::LessEqual => (Condition::LessEqual, 0),
            BinaryOp::Greater => (Condition::Equal, 1),
            BinaryOp::GreaterEqual => (Condition::LessEqualUnsigned, 1),
            BinaryOp::NotEqual => (Condition::NotEqual, 0),
            _ => (Condition::Equal, 0),
        };
        self.ir.compare_to(condition, order, bound)
    }

    pub(super) fn truthy(&mut self, operand: Operand) -> Value {
        let ty = operand.ty;
        let is_always_truthy = |ty| matches!(ty, Type::Record(..) | Type::Function);
        match self.lowerer.raw_type(ty) {
            Raw::I32 => operand.value,
            Raw::Val if matches!(ty, Type::List(_)) => {
                let length = self.runtime("list_len", &[operand]);
                self.truthy(length)
            }
            Raw::Val if ty != Type::Nil && !is_always_truthy(self.lowerer.sema.without_nil(ty)) => {
                self.runtime("truthy", &[operand]).value
            }
            _ => self.ir.compare_to(Condition::NotEqual, operand.value, 0),
        }
    }
}

/// The comparison that holds of the operands swapped.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessEqual => BinaryOp::GreaterEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterEqual => BinaryOp::LessEqual,
        other => other,
    }
}

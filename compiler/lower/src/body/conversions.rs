//! From one source type to another: wrapping, tagging, and the checks on `any`.

use nytrix_nyir::object::Kinds;
use nytrix_nyir::{
    Access, BinaryOp, Block, Condition, Op, Scalar, Terminator, Type as Raw, UnaryOp, Value,
};
use nytrix_sema::{FloatType, IntType, Type};

use super::{Body, Operand};
use crate::objects::is_tagged;

impl Body<'_, '_, '_> {
    pub(super) fn convert(&mut self, from: Operand, to: Type) -> Operand {
        if from.ty == to {
            return from;
        }
        if from.ty == Type::Never
            || matches!(to, Type::Nil | Type::Never)
            || (from.ty == Type::Nil && to.admits_nil())
        {
            return self.zero(to);
        }
        let value = match (self.lowerer.raw_type(from.ty), self.lowerer.raw_type(to)) {
            (Raw::Val, _) if self.is_within(from.ty, to) => self.with_known_kind(from, to),
            (Raw::Val, _) => self.check(from.value, to, to),
            (own, wanted) if own.is_pointer() && wanted.is_pointer() => from.value,
            _ if from.ty.is_number() && to.is_number() => self.convert_number(from, to),
            _ if let inner = self.lowerer.sema.without_nil(to)
                && inner != to =>
            {
                let inner = self.convert(from, inner);
                self.convert(inner, Type::Any).value
            }
            _ => {
                let tagged = self.tag(from);
                if self.is_within(from.ty, to) { tagged } else { self.check(tagged, to, to) }
            }
        };
        Operand { value, ty: to }
    }

    /// Whether every value of `from`, once tagged, is one of `to`.
    fn is_within(&self, from: Type, to: Type) -> bool {
        let sema = &self.lowerer.sema;
        match to {
            Type::Any | Type::Brand(_) => true,
            Type::Group(group) => group.admits(from),
            Type::Nullable(_) => {
                sema.without_nil(from) == sema.without_nil(to)
                    || self.is_within(sema.without_nil(from), sema.without_nil(to))
            }
            Type::Char => from == to,
            _ => is_tagged(to) && from.kind() == to.kind(),
        }
    }

    /// Lets the optimizer see the kind of a value that is about to lose its type.
    fn with_known_kind(&mut self, from: Operand, to: Type) -> Value {
        match to.is_dynamic().then(|| self.lowerer.kinds(from.ty)).flatten() {
            Some(kinds) => self.ir.emit(Op::Narrow(kinds), &[from.value], Raw::Val),
            None => from.value,
        }
    }

    fn tag(&mut self, from: Operand) -> Value {
        let (scalar, raw) = match self.lowerer.raw_type(from.ty) {
            _ if from.ty == Type::U64 => {
                return self.runtime("from_u64", &[Operand { ty: Type::INT, ..from }]).value;
            }
            Raw::I64 => (Scalar::Int, from.value),
            Raw::F32 | Raw::F64 => (Scalar::Float, self.convert(from, Type::F64).value),
            Raw::I32 => (Scalar::Bool, from.value),
            Raw::Ptr32 | Raw::Ptr64 => (Scalar::Ptr, from.value),
            _ => return from.value,
        };
        self.ir.emit(Op::Tag(scalar), &[raw], Raw::Val)
    }

    /// Keeps the bits that `int` has.
    pub(super) fn wrap(&mut self, value: Value, int: IntType) -> Value {
        let extend = match int.bits {
            64 => return value,
            bits if !int.signed => {
                let mask = self.ir.int((1 << bits) - 1);
                return self.ir.binary(BinaryOp::And, value, mask);
            }
            8 => UnaryOp::Extend8,
            16 => UnaryOp::Extend16,
            _ => UnaryOp::Extend32,
        };
        self.ir.unary(extend, value, Raw::I64)
    }

    fn convert_number(&mut self, from: Operand, to: Type) -> Value {
        match (from.ty.as_int(), to.as_int()) {
            (Some(narrow), Some(wide)) if wide.includes(narrow) => from.value,
            (Some(_), Some(int)) => self.wrap(from.value, int),
            (Some(IntType::U64), None) => {
                self.ir.unary(UnaryOp::UintToFloat, from.value, self.lowerer.raw_type(to))
            }
            (Some(_), None) => {
                self.ir.unary(UnaryOp::IntToFloat, from.value, self.lowerer.raw_type(to))
            }
            (None, Some(IntType::U64)) => {
                let [signed, unsigned] = [UnaryOp::FloatToInt, UnaryOp::FloatToUint]
                    .map(|op| self.ir.unary(op, from.value, Raw::I64));
                let is_negative = self.ir.compare_to(Condition::Less, signed, 0);
                self.ir.emit(Op::Select, &[is_negative, signed, unsigned], Raw::I64)
            }
            (None, Some(int)) => {
                let whole = self.ir.unary(UnaryOp::FloatToInt, from.value, Raw::I64);
                self.wrap(whole, int)
            }
            (None, None) => self.ir.unary(UnaryOp::Round, from.value, self.lowerer.raw_type(to)),
        }
    }

    /// Converts a `val` to `to`, or panics with the name of `declared`.
    fn check(&mut self, value: Value, to: Type, declared: Type) -> Value {
        let any = Operand { value, ty: Type::Any };
        let wanted = self.string(self.lowerer.sema.type_name(declared));
        let expect = match to.kind() {
            Type::Int(_) if to == Type::U64 => "expect_u64",
            Type::Int(_) => "expect_int",
            Type::Float(_) if to == Type::Float(FloatType::F32) => "expect_f32",
            Type::Float(_) => "expect_float",
            Type::Bigint => "expect_bigint",
            Type::Ptr(_) => "expect_ptr",
            Type::Nullable(_) => return self.check_unless_nil(value, to),
            _ => {
                let [passed, failed] = [self.ir.add_block(), self.ir.add_block()];
                self.branch_on_type(value, to, [passed, failed]);
                self.ir.block = failed;
                self.runtime("type_mismatch", &[any, wanted]);
                self.ir.block = passed;
                return self.assume(any, to).value;
            }
        };
        let raw = self.runtime(expect, &[any, wanted]);
        self.convert(raw, to).value
    }

    fn check_unless_nil(&mut self, value: Value, to: Type) -> Value {
        let mut merge = self.merge(Type::Any);
        let is_nil = self.ir.emit(Op::Is(Kinds::NIL), &[value], Raw::I32);
        let present = self.ir.branch(is_nil);
        self.arrive(&mut merge, Operand { value, ty: Type::Any });
        self.ir.block = present;
        let ty = self.lowerer.sema.without_nil(to);
        let checked = Operand { value: self.check(value, ty, to), ty };
        self.arrive(&mut merge, checked);
        self.merged(merge).value
    }

    /// Goes to the first target if the `val` is of type `ty`.
    pub(super) fn branch_on_type(&mut self, value: Value, ty: Type, [yes, no]: [Block; 2]) {
        let members = match &ty {
            Type::Group(group) => group.members(),
            only => std::slice::from_ref(only),
        };
        for &member in members {
            let is_member = match (member, self.lowerer.kinds(member)) {
                (Type::Char, _) => {
                    self.runtime("is_char", &[Operand { value, ty: Type::Any }]).value
                }
                (_, Some(kinds)) => self.ir.emit(Op::Is(kinds), &[value], Raw::I32),
                (_, None) => self.ir.constant(Raw::I32, 1),
            };
            let next = self.ir.add_block();
            self.ir.end_then(Terminator::Branch(is_member, [yes, next]), next);
        }
        self.ir.end(Terminator::Jump(no));
    }

    /// `from` is known to hold a `to`.
    pub(super) fn assume(&mut self, from: Operand, to: Type) -> Operand {
        let (scalar, ty) = match self.lowerer.raw_type(to) {
            _ if !is_tagged(from.ty) || to == Type::U64 || from.ty == Type::Never => {
                return self.convert(from, to);
            }
            Raw::I64 => (Scalar::Int, to),
            Raw::F32 | Raw::F64 => (Scalar::Float, Type::F64),
            Raw::I32 => (Scalar::Bool, to),
            Raw::Ptr32 | Raw::Ptr64 => (Scalar::Ptr, to),
            _ => {
                let kinds = self.lowerer.kinds(to).filter(|_| from.ty.kind() != to.kind());
                return Operand {
                    value: kinds.map_or(from.value, |kinds| {
                        self.ir.emit(Op::Narrow(kinds), &[from.value], Raw::Val)
                    }),
                    ty: to,
                };
            }
        };
        let value =
            self.ir.emit(Op::Untag(scalar), &[from.value], scalar.raw_type(self.lowerer.pointer));
        self.convert(Operand { value, ty }, to)
    }

    /// A field or raw memory, which a signed integer is extended from.
    pub(super) fn load(&mut self, access: Access, base: Value, ty: Type) -> Operand {
        let value = self.ir.load(access, base, self.lowerer.raw_type(ty));
        Operand {
            value: ty.as_int().filter(|int| int.signed).map_or(value, |int| self.wrap(value, int)),
            ty,
        }
    }
}

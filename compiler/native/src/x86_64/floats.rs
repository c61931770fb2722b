//! Chooses SSE instructions, for floats and vectors.

use nytrix_nyir::{BinaryOp, Condition, Op, Type, UnaryOp, Value};
use regalloc2::RegClass::Float;

use super::X86_64;
use super::inst::{Flags, Inst, Source};
use super::opcodes::Opcode::{self, *};
use crate::machine::Reg;
use crate::machine::Size::{Bits32, Bits64};
use crate::select::{Question, Selector, Test};

const SIGN: u64 = 1 << 63;
const TWO_TO_THE_63: f64 = SIGN as f64;

fn for_type(ty: Type, [single, double, packed]: [Opcode; 3]) -> Opcode {
    match ty {
        Type::F32 => single,
        Type::F64 => double,
        _ => packed,
    }
}

fn in_both_lanes(bits: u64) -> u128 {
    u128::from(bits) << 64 | u128::from(bits)
}

impl Selector<'_, X86_64> {
    pub(super) fn float_operation(&mut self, value: Value) -> Reg {
        let (inst, ty) = (&self.function[value], self.function.type_of(value));
        match (inst.op, &inst.args[..]) {
            (Op::Unary(op), &[operand]) => self.float_unary(op, operand, ty),
            (Op::Binary(op), &[left, right]) if op.is_shift() => self.shift_lanes(op, left, right),
            (Op::Binary(op), &[left, right]) => self.float_binary(op, ty, left, right),
            (Op::Compare(condition), &[left, right]) => self.compare_lanes(condition, left, right),
            (Op::Select, &[mask, yes, no]) => {
                let (yes, no) =
                    (self.on_values(Andps, yes, mask), self.on_values(Andnps, mask, no));
                self.sse(Orps, yes, no)
            }
            (Op::Pair, &[first, second]) => {
                let (first, second) = (self.lane_in_vector(first), self.lane_in_vector(second));
                self.sse(Unpcklpd, first, second)
            }
            (Op::Lane(lane), &[vector]) => {
                let vector = self.reg(vector);
                let lane = if lane == 0 { vector } else { self.sse(Unpckhpd, vector, vector) };
                if ty.is_float() { lane } else { self.reinterpret(lane) }
            }
            (op, _) => unreachable!("{op:?} is not an operation on floats"),
        }
    }

    fn sse(&mut self, op: Opcode, left: Reg, right: Reg) -> Reg {
        self.binary(op, Bits32, left, Source::Reg(right))
    }

    fn with_bits(&mut self, op: Opcode, left: Reg, bits: u128) -> Reg {
        let right = self.pooled(bits);
        self.binary(op, Bits32, left, right)
    }

    fn on_values(&mut self, op: Opcode, left: Value, right: Value) -> Reg {
        let (left, right) = (self.reg(left), self.source(right));
        self.binary(op, Bits32, left, right)
    }

    fn lane_in_vector(&mut self, scalar: Value) -> Reg {
        let reg = self.reg(scalar);
        if reg.is_float() { reg } else { self.reinterpret(reg) }
    }

    fn float_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Reg {
        let (left, right) = self.best_order(op, left, right);
        let opcode = match (op, ty) {
            (BinaryOp::Mul, Type::I64x2) => return self.multiply_lanes(left, right),
            (BinaryOp::Add, Type::I64x2) => Paddq,
            (BinaryOp::Sub, Type::I64x2) => Psubq,
            (BinaryOp::And, _) => Andps,
            (BinaryOp::Or, _) => Orps,
            (BinaryOp::Xor, _) => Xorps,
            (BinaryOp::Add, _) => for_type(ty, [Addss, Addsd, Addpd]),
            (BinaryOp::Sub, _) => for_type(ty, [Subss, Subsd, Subpd]),
            (BinaryOp::Mul, _) => for_type(ty, [Mulss, Mulsd, Mulpd]),
            (BinaryOp::Div, _) => for_type(ty, [Divss, Divsd, Divpd]),
            _ => unreachable!("{op:?} has no form for {ty:?}"),
        };
        self.on_values(opcode, left, right)
    }

    fn float_unary(&mut self, op: UnaryOp, operand: Value, ty: Type) -> Reg {
        let (src, sign) = (self.reg(operand), 1 << (ty.bits() - 1));
        let opcode = match op {
            UnaryOp::Neg => return self.with_bits(Xorps, src, in_both_lanes(sign)),
            UnaryOp::Abs => return self.with_bits(Andps, src, in_both_lanes(!sign)),
            UnaryOp::IntToFloat => return self.signed_to_float(src, ty),
            UnaryOp::UintToFloat => return self.unsigned_to_float(src, ty),
            UnaryOp::FloatToInt | UnaryOp::FloatToUint => {
                let is_single = self.function.type_of(operand) == Type::F32;
                let src = if is_single { self.sse(Cvtss2sd, src, src) } else { src };
                return if op == UnaryOp::FloatToInt {
                    self.float_to_signed(src)
                } else {
                    self.float_to_unsigned(src)
                };
            }
            UnaryOp::Round if ty == Type::F32 => Cvtsd2ss,
            UnaryOp::Round => Cvtss2sd,
            UnaryOp::Sqrt => for_type(ty, [Sqrtss, Sqrtsd, Sqrtpd]),
            UnaryOp::Floor => for_type(ty, [RoundssDown, RoundsdDown, RoundpdDown]),
            UnaryOp::Ceil => for_type(ty, [RoundssUp, RoundsdUp, RoundpdUp]),
            UnaryOp::Trunc => for_type(ty, [RoundssInward, RoundsdInward, RoundpdInward]),
            _ => unreachable!("{op:?} involves no floats"),
        };
        // These keep part of their destination, so any other would have to be waited for.
        self.sse(opcode, src, src)
    }

    fn signed_to_float(&mut self, src: Reg, ty: Type) -> Reg {
        let zero = self.wide_constant(0, 16);
        self.binary(
            if ty == Type::F32 { Cvtsi2ss } else { Cvtsi2sd },
            Bits64,
            zero,
            Source::Reg(src),
        )
    }

    /// Halves a number whose top bit is set, and keeps its lowest bit so that it rounds the same.
    fn unsigned_to_float(&mut self, src: Reg, ty: Type) -> Reg {
        let half = self.by_integer(BinaryOp::ShrUnsigned, Bits64, src, 1);
        let lowest = self.by_integer(BinaryOp::And, Bits64, src, 1);
        let half = self.binary(Or, Bits64, half, Source::Reg(lowest));
        let (small, half) = (self.signed_to_float(src, ty), self.signed_to_float(half, ty));
        let large = self.sse(for_type(ty, [Addss, Addsd, Addpd]), half, half);
        self.emit(Inst::CompareConstant {
            op: Cmp,
            size: Bits64,
            left: Source::Reg(src),
            right: 0,
        });
        self.choose(Flags::Less, large, small)
    }

    fn compare_with(&mut self, left: Reg, bound: f64) {
        let right = self.pooled(bound.to_bits().into());
        self.emit(Inst::Compare { op: Ucomisd, size: Bits32, left, right });
    }

    /// The instruction gives the least integer for all that is out of range.
    fn float_to_signed(&mut self, src: Reg) -> Reg {
        let (greatest, zero) = (self.constant(!SIGN), self.constant(0));
        let converted = self.unary(Cvttsd2si, Bits64, Source::Reg(src));
        self.compare_with(src, TWO_TO_THE_63);
        let saturated = self.choose(Flags::AboveOrEqual, greatest, converted);
        self.choose(Flags::Unordered, zero, saturated)
    }

    fn float_to_unsigned(&mut self, src: Reg) -> Reg {
        let (greatest, zero) = (self.constant(u64::MAX), self.constant(0));
        let small = self.unary(Cvttsd2si, Bits64, Source::Reg(src));
        let excess = self.with_bits(Subsd, src, TWO_TO_THE_63.to_bits().into());
        let excess = self.unary(Cvttsd2si, Bits64, Source::Reg(excess));
        let large = self.by_integer(BinaryOp::Xor, Bits64, excess, SIGN as i64);
        self.compare_with(src, TWO_TO_THE_63);
        let converted = self.choose(Flags::AboveOrEqual, large, small);
        self.compare_with(src, 2.0 * TWO_TO_THE_63);
        let saturated = self.choose(Flags::AboveOrEqual, greatest, converted);
        self.compare_with(src, 0.0);
        self.choose(Flags::Above, saturated, zero)
    }

    /// Only `Above` and `AboveOrEqual` are false of what is unordered.
    pub(super) fn compare_floats(
        &mut self,
        condition: Condition,
        left: Value,
        right: Value,
    ) -> Flags {
        let is_zero = self.function.type_of(right) == Type::F64
            && self.function.as_constant(right) == Some(0);
        let (flags, left, right) = match condition {
            Condition::Equal if is_zero => return self.compare_with_zero(left),
            Condition::NotEqual if is_zero => return !self.compare_with_zero(left),
            Condition::Equal => (Flags::FloatEqual, left, right),
            Condition::NotEqual => (Flags::FloatNotEqual, left, right),
            Condition::Less | Condition::LessUnsigned => (Flags::Above, right, left),
            Condition::LessEqual | Condition::LessEqualUnsigned => {
                (Flags::AboveOrEqual, right, left)
            }
        };
        let op = if self.function.type_of(left) == Type::F32 { Ucomiss } else { Ucomisd };
        let (left, right) = (self.reg(left), self.source(right));
        self.emit(Inst::Compare { op, size: Bits32, left, right });
        flags
    }

    /// Every division asks this. Doubling the bits drops the sign, and leaves one jump to take.
    fn compare_with_zero(&mut self, float: Value) -> Flags {
        let float = self.reg(float);
        let bits = self.reinterpret(float);
        self.binary(Add, Bits64, bits, Source::Reg(bits));
        Flags::Equal
    }

    /// `minsd` and `maxsd` give their second operand unless the first is strictly beyond it.
    pub(super) fn float_extreme(&mut self, test: Test, yes: Value, no: Value) -> Option<Reg> {
        let (yes, no) = if test.is_negated { (no, yes) } else { (yes, no) };
        let op = match test.question {
            _ if self.function.type_of(yes) != Type::F64 => return None,
            Question::Compare(Condition::Less, less, more) if (less, more) == (yes, no) => Minsd,
            Question::Compare(Condition::Less, less, more) if (more, less) == (yes, no) => Maxsd,
            _ => return None,
        };
        Some(self.on_values(op, yes, no))
    }

    fn compare_lanes(&mut self, condition: Condition, left: Value, right: Value) -> Reg {
        let opposite = match (condition, self.function.type_of(left).is_float()) {
            (Condition::Equal, true) => return self.on_values(Cmpeqpd, left, right),
            (Condition::NotEqual, true) => return self.on_values(Cmpneqpd, left, right),
            (Condition::Less, true) => return self.on_values(Cmpltpd, left, right),
            (_, true) => return self.on_values(Cmplepd, left, right),
            (Condition::Equal, false) => return self.on_values(Pcmpeqq, left, right),
            (Condition::Less, false) => return self.on_values(Pcmpgtq, right, left),
            (Condition::NotEqual, false) => self.on_values(Pcmpeqq, left, right),
            (_, false) => self.on_values(Pcmpgtq, left, right),
        };
        self.with_bits(Xorps, opposite, u128::MAX)
    }

    /// From the products of 32-bit halves.
    fn multiply_lanes(&mut self, left: Value, right: Value) -> Reg {
        let (left, right) = (self.reg(left), self.reg(right));
        let [first, second] = [(left, right), (right, left)].map(|(upper, lower)| {
            let upper = self.with_bits(Psrlq, upper, 32);
            self.sse(Pmuludq, upper, lower)
        });
        let crossed = self.sse(Paddq, first, second);
        let (upper, lower) = (self.with_bits(Psllq, crossed, 32), self.sse(Pmuludq, left, right));
        self.sse(Paddq, upper, lower)
    }

    fn shift_lanes(&mut self, op: BinaryOp, vector: Value, count: Value) -> Reg {
        let count = match self.as_integer(count) {
            Some(count) => self.pooled((count & 63) as u128),
            None => {
                let count = self.reg(count);
                let count = self.by_integer(BinaryOp::And, Bits64, count, 63);
                Source::Reg(self.reinterpret(count))
            }
        };
        let vector = self.reg(vector);
        let shifted =
            self.binary(if op == BinaryOp::Shl { Psllq } else { Psrlq }, Bits32, vector, count);
        if op != BinaryOp::Shr {
            return shifted;
        }
        // SSE has no such shift, so the sign is spread by flipping it and subtracting it.
        let src = self.pooled(in_both_lanes(SIGN));
        let signs = self.compute(Float, |dst| Inst::Unary { op: Movaps, size: Bits32, dst, src });
        let signs = self.binary(Psrlq, Bits32, signs, count);
        let flipped = self.sse(Xorps, shifted, signs);
        self.sse(Psubq, flipped, signs)
    }
}

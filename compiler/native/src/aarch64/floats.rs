//! Chooses instructions for floats, and NEON's for vectors.

use nytrix_nyir::{BinaryOp, Condition, Op, Type, UnaryOp, Value};
use regalloc2::RegClass::Float;

use super::inst::Inst;
use super::opcodes::Opcode::{self, *};
use super::{Aarch64, ZERO};
use crate::abi::class_of;
use crate::machine::Reg;
use crate::machine::Size::{self, Bits64};
use crate::select::Selector;

impl Selector<'_, Aarch64> {
    pub(super) fn float_operation(&mut self, value: Value) -> Reg {
        let (inst, ty) = (&self.function[value], self.function.type_of(value));
        match (inst.op, &inst.args[..]) {
            (Op::Unary(op), &[operand]) => self.float_unary(op, operand, ty),
            (Op::Binary(op), &[left, right]) => self.float_binary(op, ty, left, right),
            (Op::Compare(condition), &[left, right]) => self.compare_lanes(condition, left, right),
            (Op::Select, &[test, yes, no]) => {
                let (mask, yes, no) = (self.mask(test), self.reg(yes), self.reg(no));
                self.compute(Float, |dst| Inst::Blend { dst, mask, yes, no })
            }
            (Op::Pair, &[first, second]) => {
                let (first, second) = (self.reg(first), self.reg(second));
                self.pair(first, second)
            }
            (Op::Lane(lane), &[vector]) => {
                let vector = self.reg(vector);
                let lane = self.lane(vector, lane);
                if ty.is_float() { lane } else { self.reinterpret(lane) }
            }
            (op, _) => unreachable!("{op:?} is not an operation on floats"),
        }
    }

    fn on_values(&mut self, op: Opcode, left: Value, right: Value) -> Reg {
        let size = Size::of(self.function.type_of(left));
        let (left, right) = (self.reg(left), self.reg(right));
        self.binary(op, size, left, right)
    }

    fn pair(&mut self, first: Reg, second: Reg) -> Reg {
        let [first, second] =
            [first, second].map(|reg| if reg.is_float() { reg } else { self.reinterpret(reg) });
        self.binary(Zip1Lanes, Bits64, first, second)
    }

    fn lane(&mut self, vector: Reg, lane: u8) -> Reg {
        if lane == 0 { vector } else { self.binary(Zip2Lanes, Bits64, vector, vector) }
    }

    fn mask(&mut self, test: Value) -> Reg {
        if self.function.type_of(test).is_vector() {
            return self.reg(test);
        }
        let truth = self.truth(test);
        let ones = self.binary(Sub, Bits64, ZERO, truth);
        self.unary(DupLanes, Bits64, Float, ones)
    }

    fn float_unary(&mut self, op: UnaryOp, operand: Value, ty: Type) -> Reg {
        let either = |scalar, lanes| if ty.is_vector() { lanes } else { scalar };
        let opcode = match op {
            UnaryOp::Neg => either(Fneg, FnegLanes),
            UnaryOp::Abs => either(Fabs, FabsLanes),
            UnaryOp::Sqrt => either(Fsqrt, FsqrtLanes),
            UnaryOp::Floor => either(Frintm, FrintmLanes),
            UnaryOp::Ceil => either(Frintp, FrintpLanes),
            UnaryOp::Trunc => either(Frintz, FrintzLanes),
            UnaryOp::IntToFloat => Scvtf,
            UnaryOp::UintToFloat => Ucvtf,
            UnaryOp::FloatToInt => Fcvtzs,
            UnaryOp::FloatToUint => Fcvtzu,
            UnaryOp::Round if ty == Type::F32 => FcvtToSingle,
            UnaryOp::Round => FcvtToDouble,
            _ => unreachable!("{op:?} involves no floats"),
        };
        let float = if ty.is_float() { ty } else { self.function.type_of(operand) };
        let src = self.reg(operand);
        self.unary(opcode, Size::of(float), class_of(ty), src)
    }

    fn float_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Reg {
        let either = |scalar, lanes| if ty.is_vector() { lanes } else { scalar };
        let opcode = match (op, ty) {
            _ if op.is_shift() => return self.shift_lanes(op, left, right),
            (BinaryOp::Mul, Type::I64x2) => return self.multiply_lanes(left, right),
            (BinaryOp::Add, Type::I64x2) => AddLanes,
            (BinaryOp::Sub, Type::I64x2) => SubLanes,
            (BinaryOp::And, _) => AndBytes,
            (BinaryOp::Or, _) => OrrBytes,
            (BinaryOp::Xor, _) => EorBytes,
            (BinaryOp::Add, _) => either(Fadd, FaddLanes),
            (BinaryOp::Sub, _) => either(Fsub, FsubLanes),
            (BinaryOp::Mul, _) => either(Fmul, FmulLanes),
            (BinaryOp::Div, _) => either(Fdiv, FdivLanes),
            _ => unreachable!("{op:?} has no form for {ty:?}"),
        };
        self.on_values(opcode, left, right)
    }

    /// NEON multiplies no lanes this wide.
    fn multiply_lanes(&mut self, left: Value, right: Value) -> Reg {
        let factors = [self.reg(left), self.reg(right)];
        let [first, second] = [0, 1].map(|lane| {
            let [left, right] = factors.map(|vector| {
                let lane = self.lane(vector, lane);
                self.reinterpret(lane)
            });
            self.binary(Mul, Bits64, left, right)
        });
        self.pair(first, second)
    }

    /// A negative count shifts to the right.
    fn shift_lanes(&mut self, op: BinaryOp, vector: Value, count: Value) -> Reg {
        let count = self.reg(count);
        let mut count = self.by_integer(BinaryOp::And, Bits64, count, 63);
        if op != BinaryOp::Shl {
            count = self.binary(Sub, Bits64, ZERO, count);
        }
        let (vector, counts) = (self.reg(vector), self.unary(DupLanes, Bits64, Float, count));
        self.binary(if op == BinaryOp::Shr { SshlLanes } else { UshlLanes }, Bits64, vector, counts)
    }

    fn compare_lanes(&mut self, condition: Condition, left: Value, right: Value) -> Reg {
        let is_float = self.function.type_of(left).is_float();
        let (on_floats, on_integers) = match condition {
            Condition::Equal | Condition::NotEqual => (FcmeqLanes, CmeqLanes),
            Condition::Less => (FcmgtLanes, CmgtLanes),
            _ => (FcmgeLanes, CmgeLanes),
        };
        let mask = self.on_values(if is_float { on_floats } else { on_integers }, right, left);
        if condition == Condition::NotEqual {
            self.unary(MvnBytes, Bits64, Float, mask)
        } else {
            mask
        }
    }
}

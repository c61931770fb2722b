//! Chooses instructions for integers, tests and choices.

use nytrix_nyir::{self as nyir, BinaryOp, Op, UnaryOp, Value};
use regalloc2::RegClass::{self, Float, Int};

use super::immediates::Immediate;
use super::inst::{Condition, Fact, Flags, Inst, Operand, Shift};
use super::opcodes::Opcode;
use super::{Aarch64, ZERO};
use crate::abi::class_of;
use crate::isa::{Right, Select};
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Reg};
use crate::select::{Question, Selector, Test};

impl Select for Aarch64 {
    fn operation(selector: &mut Selector<Self>, value: Value) -> Reg {
        let function = selector.function;
        let (inst, ty) = (&function[value], function.type_of(value));
        let input = function.type_of(inst.args[0]);
        match (inst.op, &inst.args[..]) {
            (Op::Select, &[test, yes, no]) if !ty.is_vector() => selector.select(test, yes, no),
            (Op::Compare(_), _) if !input.is_vector() => selector.truth(value),
            _ if class_of(ty) == Float || class_of(input) == Float => {
                selector.float_operation(value)
            }
            (Op::Unary(op), &[operand]) => selector.integer_unary(op, operand),
            (Op::Binary(op), &[left, right]) => selector.integer_binary(op, left, right),
            (op, _) => unreachable!("{op:?} is not an operation on integers"),
        }
    }

    fn branch_condition(selector: &mut Selector<Self>, test: Test) -> Condition {
        let Some(opposite) = selector.opposite_without_flags(test.question) else {
            let (flags, is_negated) = selector.flags(test);
            return Condition { fact: Fact::Flags(flags), is_negated };
        };
        Condition { fact: opposite, is_negated: !test.is_negated }
    }

    fn store_constant(
        selector: &mut Selector<Self>,
        constant: i64,
        bytes: u8,
        to: Address,
    ) -> bool {
        if constant == 0 {
            selector.store_reg(ZERO, bytes, to);
        }
        constant == 0
    }

    fn integer(selector: &mut Selector<Self>, op: BinaryOp, left: Reg, right: Right) -> Reg {
        match right {
            Right::Reg(right) => selector.by_reg(op, Bits64, left, right),
            Right::Constant(right) => selector.by_integer(op, Bits64, left, right),
        }
    }

    fn high_product(selector: &mut Selector<Self>, is_signed: bool, left: Reg, right: Reg) -> Reg {
        selector.binary(if is_signed { Opcode::Smulh } else { Opcode::Umulh }, Bits64, left, right)
    }

    fn unsigned_minimum(selector: &mut Selector<Self>, left: Reg, right: Reg) -> Reg {
        selector.emit(Inst::Binary {
            op: Opcode::Subs,
            size: Bits64,
            dst: ZERO,
            left,
            right: Operand::Reg(right),
        });
        selector.compute(Int, |dst| Inst::Choose { flags: Flags::Lower, dst, yes: left, no: right })
    }
}

fn opcode_for(op: BinaryOp) -> Opcode {
    match op {
        BinaryOp::Add => Opcode::Add,
        BinaryOp::Sub => Opcode::Sub,
        BinaryOp::Mul => Opcode::Mul,
        BinaryOp::Div | BinaryOp::Rem => Opcode::Sdiv,
        BinaryOp::DivUnsigned | BinaryOp::RemUnsigned => Opcode::Udiv,
        BinaryOp::And => Opcode::And,
        BinaryOp::Or => Opcode::Orr,
        BinaryOp::Xor => Opcode::Eor,
        BinaryOp::Shl => Opcode::Lsl,
        BinaryOp::Shr => Opcode::Asr,
        BinaryOp::ShrUnsigned => Opcode::Lsr,
        BinaryOp::Rotl => Opcode::Ror,
    }
}

const SHIFTS: [(BinaryOp, Shift); 3] =
    [(BinaryOp::Shl, Shift::Lsl), (BinaryOp::ShrUnsigned, Shift::Lsr), (BinaryOp::Shr, Shift::Asr)];

/// The constant inside the instruction, or its negative inside the opposite one.
fn with_immediate(op: Opcode, size: Size, constant: i64) -> Option<(Opcode, Operand)> {
    let form = |op, constant| Some((op, Operand::Immediate(Immediate::of(op, size, constant)?)));
    form(op, constant).or_else(|| match op {
        Opcode::Add => form(Opcode::Sub, constant.checked_neg()?),
        Opcode::Sub => form(Opcode::Add, constant.checked_neg()?),
        Opcode::Subs => form(Opcode::Adds, constant.checked_neg()?),
        _ => None,
    })
}

impl Selector<'_, Aarch64> {
    pub(super) fn unary(&mut self, op: Opcode, size: Size, class: RegClass, src: Reg) -> Reg {
        self.compute(class, |dst| Inst::Unary { op, size, dst, src })
    }

    pub(super) fn binary(&mut self, op: Opcode, size: Size, left: Reg, right: Reg) -> Reg {
        self.compute(right.class(), |dst| Inst::Binary {
            op,
            size,
            dst,
            left,
            right: Operand::Reg(right),
        })
    }

    fn integer_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Reg {
        let size = Size::of(self.function.type_of(left));
        if let Some(constant) = self.as_integer(right) {
            let left = self.reg(left);
            return self.by_integer(op, size, left, constant);
        }
        let fused = self.fused(op, size, left, right);
        let fused =
            fused.or_else(|| op.is_commutative().then(|| self.fused(op, size, right, left))?);
        fused.unwrap_or_else(|| {
            let (left, right) = (self.reg(left), self.reg(right));
            self.by_reg(op, size, left, right)
        })
    }

    /// One instruction that also does the product or the shift on its right.
    fn fused(&mut self, op: BinaryOp, size: Size, left: Value, right: Value) -> Option<Reg> {
        let adds = matches!(op, BinaryOp::Add | BinaryOp::Sub);
        if let Some(factors) = self.absorb(right, BinaryOp::Mul).filter(|_| adds) {
            let op = if op == BinaryOp::Add { Opcode::Madd } else { Opcode::Msub };
            let [total, left, right] = [left, factors.0, factors.1].map(|value| self.reg(value));
            return Some(self.compute(Int, |dst| Inst::Accumulate {
                op,
                size,
                dst,
                left,
                right,
                total,
            }));
        }
        let can_shift = adds || matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let (shifted, shift, count) =
            SHIFTS.iter().filter(|_| can_shift).find_map(|&(op, shift)| {
                let (shifted, count) = self.absorb(right, op)?;
                Some((shifted, shift, self.as_integer(count)? as u8 % size.bits()))
            })?;
        let (left, right) = (self.reg(left), Operand::Shifted(self.reg(shifted), shift, count));
        Some(self.compute(Int, |dst| Inst::Binary { op: opcode_for(op), size, dst, left, right }))
    }

    pub(super) fn by_reg(&mut self, op: BinaryOp, size: Size, left: Reg, right: Reg) -> Reg {
        match op {
            BinaryOp::Rem | BinaryOp::RemUnsigned => {
                let (total, left) = (left, self.binary(opcode_for(op), size, left, right));
                self.compute(Int, |dst| Inst::Accumulate {
                    op: Opcode::Msub,
                    size,
                    dst,
                    left,
                    right,
                    total,
                })
            }
            BinaryOp::Rotl => {
                let rightward = self.binary(Opcode::Sub, size, ZERO, right);
                self.binary(Opcode::Ror, size, left, rightward)
            }
            _ => self.binary(opcode_for(op), size, left, right),
        }
    }

    pub(super) fn by_integer(&mut self, op: BinaryOp, size: Size, left: Reg, constant: i64) -> Reg {
        let shift = match op {
            BinaryOp::Rotl => Some((Shift::Ror, constant.wrapping_neg())),
            BinaryOp::Mul if constant.count_ones() == 1 => {
                Some((Shift::Lsl, constant.trailing_zeros().into()))
            }
            _ => SHIFTS.iter().find(|(shift, _)| *shift == op).map(|&(_, shift)| (shift, constant)),
        };
        if let Some((op, count)) = shift {
            let count = count as u8 % size.bits();
            return self.compute(Int, |dst| Inst::Shift { op, size, dst, src: left, count });
        }
        if let Some((op, right)) = with_immediate(opcode_for(op), size, constant) {
            return self.compute(Int, |dst| Inst::Binary { op, size, dst, left, right });
        }
        let right = self.constant(constant as u64);
        self.by_reg(op, size, left, right)
    }

    fn integer_unary(&mut self, op: UnaryOp, operand: Value) -> Reg {
        let src = self.reg(operand);
        let (op, src) = match op {
            UnaryOp::Resize => return self.binary(Opcode::Orr, Bits32, ZERO, src),
            UnaryOp::Extend8 => (Opcode::Sxtb, src),
            UnaryOp::Extend16 => (Opcode::Sxth, src),
            UnaryOp::Extend32 => (Opcode::Sxtw, src),
            UnaryOp::LeadingZeros => (Opcode::Clz, src),
            UnaryOp::TrailingZeros => (Opcode::Clz, self.unary(Opcode::Rbit, Bits64, Int, src)),
            UnaryOp::CountOnes => {
                let bytes = self.reinterpret(src);
                let counts = self.unary(Opcode::CntBytes, Bits64, Float, bytes);
                (Opcode::FmovToInteger, self.unary(Opcode::AddvBytes, Bits64, Float, counts))
            }
            _ => unreachable!("{op:?} involves floats"),
        };
        self.unary(op, Bits64, Int, src)
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Reg {
        let (yes, no, test) = (self.reg(yes), self.reg(no), self.test(condition));
        let (flags, is_negated) = self.flags(test);
        let (yes, no) = if is_negated { (no, yes) } else { (yes, no) };
        self.compute(yes.class(), |dst| Inst::Choose { flags, dst, yes, no })
    }

    /// 1 if an `i32` is other than zero.
    pub(super) fn truth(&mut self, condition: Value) -> Reg {
        let (flags, is_negated) = self.flags(self.test(condition));
        self.compute(Int, |dst| Inst::Set { flags, is_negated, dst })
    }

    /// What a branch can test by itself, and holds when the answer is no.
    fn opposite_without_flags(&mut self, question: Question) -> Option<Fact> {
        let (value, bit) = match question {
            Question::IsNotZero(value) => {
                return Some(Fact::IsZero(Size::of(self.function.type_of(value)), self.reg(value)));
            }
            Question::HaveCommonBits(value, mask) => (
                value,
                self.function.as_constant(mask).filter(|mask| mask.is_power_of_two())?.ilog2(),
            ),
            Question::Compare(nyir::Condition::Less, value, zero)
                if self.as_integer(zero) == Some(0) =>
            {
                (value, self.function.type_of(value).bits() - 1)
            }
            Question::Compare(..) => return None,
        };
        Some(Fact::BitIsClear(self.reg(value), bit as u8))
    }

    /// The flags that answer the test, and whether it is passed when they do not hold.
    fn flags(&mut self, test: Test) -> (Flags, bool) {
        use nyir::Condition::{Equal, Less, LessEqual, LessEqualUnsigned, LessUnsigned, NotEqual};
        let condition = match test.question {
            Question::Compare(condition, left, right) if self.function.type_of(left).is_float() => {
                let size = Size::of(self.function.type_of(left));
                let (left, right) = (self.reg(left), self.reg(right));
                self.emit(Inst::CompareFloats { size, left, right });
                match condition {
                    Less | LessUnsigned => return (Flags::Negative, test.is_negated),
                    LessEqual | LessEqualUnsigned => LessEqualUnsigned,
                    Equal | NotEqual => condition,
                }
            }
            Question::Compare(condition, left, right) => {
                self.compare(Opcode::Subs, left, right);
                condition
            }
            Question::HaveCommonBits(left, right) => {
                self.compare(Opcode::Ands, left, right);
                NotEqual
            }
            Question::IsNotZero(value) => {
                self.compare(Opcode::Ands, value, value);
                NotEqual
            }
        };
        let flags = match condition {
            Equal | NotEqual => Flags::Equal,
            Less => Flags::Less,
            LessEqual => Flags::LessOrEqual,
            LessUnsigned => Flags::Lower,
            LessEqualUnsigned => Flags::LowerOrSame,
        };
        (flags, test.is_negated ^ (condition == NotEqual))
    }

    fn compare(&mut self, op: Opcode, left: Value, right: Value) {
        let (size, left) = (Size::of(self.function.type_of(left)), self.reg(left));
        let immediate =
            self.as_integer(right).and_then(|constant| with_immediate(op, size, constant));
        let (op, right) = immediate.unwrap_or_else(|| (op, Operand::Reg(self.reg(right))));
        self.emit(Inst::Binary { op, size, dst: ZERO, left, right });
    }
}

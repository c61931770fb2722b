//! Chooses instructions for integers, tests and choices.

use nytrix_nyir::{BinaryOp, Condition, Op, UnaryOp, Value};
use regalloc2::RegClass::{Float, Int};

use super::X86_64;
use super::inst::{Flags, Inst, Shift, Source};
use super::opcodes::Opcode;
use crate::abi::class_of;
use crate::image::Request;
use crate::isa::{Right, Select};
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Reg};
use crate::select::{Question, Selector, Test};

impl Select for X86_64 {
    fn operation(selector: &mut Selector<Self>, value: Value) -> Reg {
        let function = selector.function;
        let (inst, ty) = (&function[value], function.type_of(value));
        let input = function.type_of(inst.args[0]);
        match (inst.op, &inst.args[..]) {
            (Op::Select, &[test, yes, no]) if !input.is_vector() => selector.select(test, yes, no),
            (Op::Compare(_), _) if !input.is_vector() => selector.truth(value),
            _ if class_of(ty) == Float || class_of(input) == Float => {
                selector.float_operation(value)
            }
            (Op::Unary(op), &[operand]) => selector.integer_unary(op, operand),
            (Op::Binary(op), &[left, right]) => selector.integer_binary(op, left, right),
            (op, _) => unreachable!("{op:?} is not an operation on integers"),
        }
    }

    fn branch_condition(selector: &mut Selector<Self>, test: Test) -> Flags {
        selector.flags(test)
    }

    fn store_constant(
        selector: &mut Selector<Self>,
        constant: i64,
        bytes: u8,
        address: Address,
    ) -> bool {
        let fits = bytes < 8 || i32::try_from(constant).is_ok();
        if fits {
            selector.emit(Inst::StoreConstant { bytes, address, constant: constant as i32 });
        }
        fits
    }

    fn integer(selector: &mut Selector<Self>, op: BinaryOp, left: Reg, right: Right) -> Reg {
        match right {
            Right::Reg(right) => selector.by_source(op, Bits64, left, Source::Reg(right)),
            Right::Constant(right) => selector.by_integer(op, Bits64, left, right),
        }
    }

    fn high_product(selector: &mut Selector<Self>, is_signed: bool, left: Reg, right: Reg) -> Reg {
        let low = selector.temporary(Int);
        selector.compute(Int, |high| Inst::MultiplyWide { is_signed, low, high, left, right })
    }

    fn unsigned_minimum(selector: &mut Selector<Self>, left: Reg, right: Reg) -> Reg {
        selector.emit(Inst::Compare {
            op: Opcode::Cmp,
            size: Bits64,
            left,
            right: Source::Reg(right),
        });
        selector.choose(Flags::Below, left, right)
    }
}

fn shift_for(op: BinaryOp) -> Option<Shift> {
    match op {
        BinaryOp::Shl => Some(Shift::Shl),
        BinaryOp::Shr => Some(Shift::Sar),
        BinaryOp::ShrUnsigned => Some(Shift::Shr),
        BinaryOp::Rotl => Some(Shift::Rol),
        _ => None,
    }
}

fn opcode_for(op: BinaryOp) -> Opcode {
    match op {
        BinaryOp::Add => Opcode::Add,
        BinaryOp::Sub => Opcode::Sub,
        BinaryOp::Mul => Opcode::Imul,
        BinaryOp::And => Opcode::And,
        BinaryOp::Or => Opcode::Or,
        BinaryOp::Xor => Opcode::Xor,
        _ => unreachable!("{op:?} has an instruction of its own"),
    }
}

impl Selector<'_, X86_64> {
    /// The value where it is: a load or a float constant needs no register.
    pub(super) fn source(&mut self, value: Value) -> Source {
        if self.is_in_memory(value) {
            return Source::Memory(self.place(value));
        }
        match self.as_wide_constant(value) {
            Some(bits) => self.pooled(bits),
            None => Source::Reg(self.reg(value)),
        }
    }

    pub(super) fn pooled(&mut self, bits: u128) -> Source {
        Source::Memory(Address::of(self.image.request(Request::Constant(bits))))
    }

    /// The left operand is overwritten, and only the right one can be a constant or in memory.
    pub(super) fn best_order(&self, op: BinaryOp, left: Value, right: Value) -> (Value, Value) {
        let fitness_to_be_left = |value: Value| match self.function[value].op {
            Op::Const(_) => 0,
            _ if !self.ends_here(value) => 2,
            _ if self.is_in_memory(value) => 1,
            // The result is likely to go round the loop into it.
            Op::Phi => 4,
            _ => 3,
        };
        let swaps = op.is_commutative() && fitness_to_be_left(right) > fitness_to_be_left(left);
        if swaps { (right, left) } else { (left, right) }
    }

    pub(super) fn binary(&mut self, op: Opcode, size: Size, left: Reg, right: Source) -> Reg {
        self.compute(left.class(), |dst| Inst::Binary { op, size, dst, left, right })
    }

    fn integer_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Reg {
        let size = Size::of(self.function.type_of(left));
        if op.is_division() {
            return self.divide(op, size, left, right);
        }
        if let Some(address) = self.as_scaled_sum(op, left, right) {
            return self.address_of(address);
        }
        let (left, right) = self.best_order(op, left, right);
        if let Some(constant) = self.as_integer(right) {
            let left = self.reg(left);
            return self.by_integer(op, size, left, constant);
        }
        let right =
            if shift_for(op).is_some() { Source::Reg(self.reg(right)) } else { self.source(right) };
        let left = self.reg(left);
        self.by_source(op, size, left, right)
    }

    /// The sums of more than two parts that `lea` can do. Its upper half is no matter to an `i32`.
    fn as_scaled_sum(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Address> {
        if let (BinaryOp::Or | BinaryOp::Add, Some((half, 1)), Some(1)) =
            (op, self.absorb_scale(left), self.as_integer(right))
        {
            let half = self.reg(half);
            return Some(Address { offset: 1, ..Address::indexed(half, half, 0) });
        }
        if op != BinaryOp::Add || self.as_integer(right).is_some() {
            return None;
        }
        let scaled =
            |base, other| self.absorb_scale(other).map(|(index, shift)| (base, index, shift));
        let (base, index, shift) = scaled(left, right).or(scaled(right, left))?;
        Some(Address::indexed(self.reg(base), self.reg(index), shift))
    }

    fn by_source(&mut self, op: BinaryOp, size: Size, left: Reg, right: Source) -> Reg {
        match (op, shift_for(op), right) {
            (_, Some(op), Source::Reg(count)) => {
                self.compute(Int, |dst| Inst::Shift { op, size, dst, left, count })
            }
            (BinaryOp::Add, _, Source::Reg(right)) => {
                self.address_of(Address::indexed(left, right, 0))
            }
            _ => self.binary(opcode_for(op), size, left, right),
        }
    }

    pub(super) fn by_integer(&mut self, op: BinaryOp, size: Size, left: Reg, constant: i64) -> Reg {
        if let Some(op) = shift_for(op) {
            let count = constant as u8 % size.bits();
            return self.compute(Int, |dst| Inst::ShiftConstant { op, size, dst, left, count });
        }
        let src = Source::Reg(left);
        match (op, constant, i32::try_from(constant)) {
            (BinaryOp::Sub, ..) => {
                self.by_integer(BinaryOp::Add, size, left, constant.wrapping_neg())
            }
            (BinaryOp::Add, _, Ok(offset)) => self.address_of(Address::at(left, offset)),
            (BinaryOp::Mul, 3 | 5 | 9, _) => {
                self.address_of(Address::indexed(left, left, constant.ilog2() as u8))
            }
            (BinaryOp::Mul, 1.., _) if constant.count_ones() == 1 => {
                self.by_integer(BinaryOp::Shl, size, left, constant.ilog2().into())
            }
            (BinaryOp::Mul, _, Ok(factor)) => {
                self.compute(Int, |dst| Inst::MultiplyConstant { size, dst, src, factor })
            }
            (BinaryOp::And, 0xff, _) => self.unary(Opcode::MovzxByte, Bits32, src),
            (BinaryOp::And, 0xffff, _) => self.unary(Opcode::MovzxWord, Bits32, src),
            (BinaryOp::And, 0xffff_ffff, _) => self.unary(Opcode::Mov, Bits32, src),
            (_, _, Ok(right)) => self.compute(Int, |dst| Inst::BinaryConstant {
                op: opcode_for(op),
                size,
                dst,
                left,
                right,
            }),
            // Every operation that is left commutes, and the constant is the one to overwrite.
            (_, _, Err(_)) => {
                let constant = self.constant(constant as u64);
                self.by_source(op, size, constant, src)
            }
        }
    }

    fn divide(&mut self, op: BinaryOp, size: Size, dividend: Value, divisor: Value) -> Reg {
        let (left, mut right) = (self.reg(dividend), self.reg(divisor));
        if op == BinaryOp::Rem {
            // The remainder by -1 is that by 1, which cannot overflow.
            let one = self.constant(1);
            self.emit(Inst::CompareConstant {
                op: Opcode::Cmp,
                size,
                left: Source::Reg(right),
                right: -1,
            });
            right = self.choose(Flags::NotEqual, right, one);
        }
        let is_signed = matches!(op, BinaryOp::Div | BinaryOp::Rem);
        let (quotient, remainder) = (self.temporary(Int), self.temporary(Int));
        self.emit(Inst::Divide { is_signed, size, quotient, remainder, left, right });
        if matches!(op, BinaryOp::Div | BinaryOp::DivUnsigned) { quotient } else { remainder }
    }

    /// Gives an integer.
    pub(super) fn unary(&mut self, op: Opcode, size: Size, src: Source) -> Reg {
        self.compute(Int, |dst| Inst::Unary { op, size, dst, src })
    }

    fn integer_unary(&mut self, op: UnaryOp, operand: Value) -> Reg {
        let src = Source::Reg(self.reg(operand));
        match op {
            UnaryOp::Resize => self.unary(Opcode::Mov, Bits32, src),
            UnaryOp::Extend8 => self.unary(Opcode::MovsxByte, Bits64, src),
            UnaryOp::Extend16 => self.unary(Opcode::MovsxWord, Bits64, src),
            UnaryOp::Extend32 => self.unary(Opcode::Movsxd, Bits64, src),
            UnaryOp::CountOnes => self.unary(Opcode::Popcnt, Bits64, src),
            UnaryOp::TrailingZeros => self.find_bit(Opcode::Bsf, src, 64),
            UnaryOp::LeadingZeros => {
                let highest = self.find_bit(Opcode::Bsr, src, 64 ^ 63);
                self.by_integer(BinaryOp::Xor, Bits64, highest, 63)
            }
            _ => unreachable!("{op:?} involves floats"),
        }
    }

    fn find_bit(&mut self, op: Opcode, src: Source, if_none: u64) -> Reg {
        let (if_none, position) = (self.constant(if_none), self.unary(op, Bits64, src));
        self.choose(Flags::Equal, if_none, position)
    }

    pub(super) fn choose(&mut self, flags: Flags, yes: Reg, no: Reg) -> Reg {
        self.compute(no.class(), |dst| Inst::Choose { flags, dst, left: no, right: yes })
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Reg {
        let test = self.test(condition);
        if let Some(extreme) = self.float_extreme(test, yes, no) {
            return extreme;
        }
        let overwrites_yes = self.ends_here(yes) && !self.ends_here(no);
        let (yes, no) = (self.reg(yes), self.reg(no));
        let flags = self.flags(test);
        if overwrites_yes { self.choose(!flags, no, yes) } else { self.choose(flags, yes, no) }
    }

    fn truth(&mut self, comparison: Value) -> Reg {
        let test = self.test(comparison);
        if let Question::Compare(Condition::Equal | Condition::NotEqual, left, _) = test.question
            && self.function.type_of(left).is_float()
        {
            let (one, zero) = (self.constant(1), self.constant(0));
            let flags = self.flags(test);
            return self.choose(flags, one, zero);
        }
        let flags = self.flags(test);
        self.compute(Int, |dst| Inst::Set { flags, dst })
    }

    fn flags(&mut self, test: Test) -> Flags {
        let flags = match test.question {
            Question::Compare(condition, left, right) if self.function.type_of(left).is_float() => {
                self.compare_floats(condition, left, right)
            }
            Question::Compare(condition, left, right) => {
                let flags = match condition {
                    Condition::Equal => Flags::Equal,
                    Condition::NotEqual => Flags::NotEqual,
                    Condition::Less => Flags::Less,
                    Condition::LessEqual => Flags::LessOrEqual,
                    Condition::LessUnsigned => Flags::Below,
                    Condition::LessEqualUnsigned => Flags::BelowOrEqual,
                };
                self.compare(Opcode::Cmp, flags, left, right)
            }
            Question::HaveCommonBits(left, right) => {
                self.compare(Opcode::Test, Flags::NotEqual, left, right)
            }
            Question::IsNotZero(value) => {
                let (size, left) = (Size::of(self.function.type_of(value)), self.source(value));
                self.emit(Inst::CompareConstant { op: Opcode::Cmp, size, left, right: 0 });
                Flags::NotEqual
            }
        };
        if test.is_negated { !flags } else { flags }
    }

    fn compare(&mut self, op: Opcode, flags: Flags, left: Value, right: Value) -> Flags {
        let size = Size::of(self.function.type_of(left));
        let small =
            |value| self.as_integer(value).and_then(|constant| i32::try_from(constant).ok());
        let fitness_to_be_right = |value| (small(value).is_some(), self.is_in_memory(value));
        if fitness_to_be_right(left) > fitness_to_be_right(right) {
            return self.compare(op, flags.mirrored(), right, left);
        }
        let inst = match small(right) {
            Some(right) => Inst::CompareConstant { op, size, left: self.source(left), right },
            None => Inst::Compare { op, size, left: self.reg(left), right: self.source(right) },
        };
        self.emit(inst);
        flags
    }
}

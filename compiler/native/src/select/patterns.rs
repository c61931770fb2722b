//! Shapes of NYIR that one instruction can do at once. What a pattern looks through is not
//! computed by itself, unless something else asks for its register.

use nytrix_nyir::{Access, BinaryOp, Condition, Op, Type, Value, eval};
use regalloc2::RegClass;

use super::Selector;
use crate::abi::class_of;
use crate::isa::{Right, Select};
use crate::machine::{Address, Area, Base, Index};

/// Leaves room to add a frame's size, and suits every format's relocations.
const LARGEST_OFFSET: i64 = 1 << 22;

#[derive(Clone, Copy)]
pub enum Question {
    Compare(Condition, Value, Value),
    IsNotZero(Value),
    HaveCommonBits(Value, Value),
}

#[derive(Clone, Copy)]
pub struct Test {
    pub question: Question,
    pub is_negated: bool,
}

impl<I: Select> Selector<'_, I> {
    /// The value of an integer constant, with its sign.
    pub fn as_integer(&self, value: Value) -> Option<i64> {
        let ty = self.function.type_of(value);
        let bits = self.function.as_constant(value).filter(|_| class_of(ty) == RegClass::Int)?;
        Some(eval::signed(ty, bits))
    }

    /// The operands of a value that `op` computes from something and a constant.
    pub fn with_constant(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let inst = Some(&self.function[value]).filter(|inst| inst.op == Op::Binary(op))?;
        Some((inst.args[0], self.as_integer(inst.args[1])?))
    }

    /// Whether computing it here is no more often than where it stands.
    fn is_near(&self, value: Value) -> bool {
        let innermost = |block| self.loops.around(block).next();
        innermost(self.homes[value]) == innermost(self.block)
    }

    /// The operands of a value that `op` computes for the current instruction alone.
    pub fn absorb(&self, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
        let inst = &self.function[value];
        let suits = inst.op == Op::Binary(op) && self.uses[value] == 1 && self.is_near(value);
        suits.then(|| (inst.args[0], inst.args[1]))
    }

    /// The same for a shift to the left that an address can do.
    pub fn absorb_scale(&self, value: Value) -> Option<(Value, u8)> {
        let (scaled, count) = self.absorb(value, BinaryOp::Shl)?;
        self.as_integer(count)
            .filter(|count| (1..=3).contains(count))
            .map(|count| (scaled, count as u8))
    }

    /// Whether a value is all of some scalar in memory, read for the current instruction alone, and
    /// still there.
    pub fn is_in_memory(&self, value: Value) -> bool {
        let ty = self.function.type_of(value);
        let is_whole = match self.function[value].op {
            Op::Load(access) => access.width.bytes() * 8 == ty.bits() && !ty.is_vector(),
            op => matches!(op, Op::GlobalGet(_)),
        };
        is_whole && self.uses[value] == 1 && self.epochs[value] == self.epoch
    }

    /// Whether nothing after the current instruction seems to need the value, so that its
    /// register can take the result.
    pub fn ends_here(&self, value: Value) -> bool {
        self.registers[value].is_none() && self.is_near(value)
    }

    /// Whether the instruction that gives this `i32` clears the upper half of its register.
    pub fn is_zero_extended(&self, value: Value) -> bool {
        matches!(
            self.function[value].op,
            Op::Const(_)
                | Op::Load(_)
                | Op::GlobalGet(_)
                | Op::Compare(_)
                | Op::Binary(BinaryOp::Rotl)
        )
    }

    /// What makes an `i32` other than zero.
    pub fn test(&self, mut value: Value) -> Test {
        let mut is_negated = false;
        let question = loop {
            match (self.function[value].op, &self.function[value].args[..]) {
                (Op::Compare(condition), &[left, right]) if self.is_near(value) => {
                    let is_equality = matches!(condition, Condition::Equal | Condition::NotEqual);
                    if !is_equality || self.as_integer(right) != Some(0) {
                        break Question::Compare(condition, left, right);
                    }
                    is_negated ^= condition == Condition::Equal;
                    value = left;
                }
                _ => match self.absorb(value, BinaryOp::And) {
                    Some((left, right)) => break Question::HaveCommonBits(left, right),
                    None => break Question::IsNotZero(value),
                },
            }
        };
        Test { question, is_negated }
    }

    /// The place that a load or a store, of memory or of a global, goes to.
    pub fn place(&mut self, value: Value) -> Address {
        let inst = &self.function[value];
        match inst.op {
            Op::GlobalGet(global) | Op::GlobalSet(global) => Address::of(self.image.global(global)),
            Op::Load(access) => self.accessed(access, &inst.args),
            Op::Store(access) | Op::Init(access) => {
                self.accessed(access, &inst.args[..inst.args.len() - 1])
            }
            op => unreachable!("{op:?} touches no memory"),
        }
    }

    fn accessed(&mut self, access: Access, operands: &[Value]) -> Address {
        let mut offset = i64::from(access.offset);
        let mut base = self.without_displacement(operands[0], 0, &mut offset);
        let mut index = operands.get(1).map(|&index| (index, access.width as u8));
        if index.is_none()
            && self.is_for_addresses(base)
            && self.is_near(base)
            && self.function[base].op == Op::Binary(BinaryOp::Add)
        {
            let (left, right) = (self.function[base].args[0], self.function[base].args[1]);
            (base, index) = (left, Some(self.absorb_scale(right).unwrap_or((right, 0))));
        }
        let index = index.and_then(|(index, shift)| {
            let constant = self.as_integer(index);
            if constant.is_some_and(|items| displace(&mut offset, items, shift)) {
                return None;
            }
            let index = self.without_displacement(index, shift, &mut offset);
            Some(Index { reg: self.reg(index), shift })
        });
        if offset.abs() > LARGEST_OFFSET {
            let base = self.reg(base);
            let moved = I::integer(self, BinaryOp::Add, base, Right::Constant(offset));
            return Address { index, ..Address::at(moved, 0) };
        }
        let (base, start) = match self.function[base].op {
            Op::Data(data) if index.is_none() => (Base::Symbol(self.image.data(data)), 0),
            Op::Scratch(_) => (Base::Frame(Area::Scratch), self.scratch[base]),
            _ => (Base::Reg(self.reg(base)), 0),
        };
        Address { base, index, offset: offset as i32 + start as i32 }
    }

    /// A sum that has other uses is computed anyway, and its operands need not stay alive.
    fn is_for_addresses(&self, value: Value) -> bool {
        self.uses[value] == self.address_uses[value].max(1)
    }

    /// Moves a constant that is added to a part of an address into the offset.
    fn without_displacement(&self, value: Value, shift: u8, offset: &mut i64) -> Value {
        match self.with_constant(value, BinaryOp::Add) {
            Some((rest, added))
                if self.is_for_addresses(value) && displace(offset, added, shift) =>
            {
                rest
            }
            _ => value,
        }
    }

    /// The bits of a float or vector constant.
    pub fn as_wide_constant(&self, value: Value) -> Option<u128> {
        let inst = &self.function[value];
        let lanes = match (inst.op, inst.ty?) {
            (Op::Const(bits), Type::F32 | Type::F64) => [bits, 0],
            (Op::Const(bits), Type::I64x2 | Type::F64x2) => [bits; 2],
            (Op::Pair, _) => {
                [self.function.as_constant(inst.args[0])?, self.function.as_constant(inst.args[1])?]
            }
            _ => return None,
        };
        Some(u128::from(lanes[1]) << 64 | u128::from(lanes[0]))
    }
}

/// Adds so many items to an offset, if it then stays small.
fn displace(offset: &mut i64, items: i64, shift: u8) -> bool {
    let moved = items.checked_mul(1 << shift).and_then(|bytes| bytes.checked_add(*offset));
    let moved = moved.filter(|moved| (-LARGEST_OFFSET..=LARGEST_OFFSET).contains(moved));
    moved.inspect(|&moved| *offset = moved).is_some()
}

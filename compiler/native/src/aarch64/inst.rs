//! The instructions that only aarch64 has.

use super::immediates::Immediate;
use super::opcodes::Opcode;
use crate::machine::{Operands, Reg, Role, Size, Visitor};

/// Numbered as the instructions have them. After a comparison of floats, `Negative` means less,
/// and `LowerOrSame` less or equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Equal = 0,
    Lower = 3,
    Negative = 4,
    LowerOrSame = 9,
    Less = 11,
    LessOrEqual = 13,
}

#[derive(Clone, Copy, Debug)]
pub enum Fact {
    Flags(Flags),
    IsZero(Size, Reg),
    BitIsClear(Reg, u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub fact: Fact,
    pub is_negated: bool,
}

impl From<Fact> for Condition {
    fn from(fact: Fact) -> Self {
        Self { fact, is_negated: false }
    }
}

impl From<Flags> for Condition {
    fn from(flags: Flags) -> Self {
        Fact::Flags(flags).into()
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

impl Operands for Condition {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        if let Fact::IsZero(_, reg) | Fact::BitIsClear(reg, _) = &mut self.fact {
            visitor.reg(reg, Role::Read);
        }
    }
}

/// Numbered as the instructions have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl = 0,
    Lsr = 1,
    Asr = 2,
    Ror = 3,
}

/// The last two are for the opcodes from `Add` to `Eor`.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Reg(Reg),
    Shifted(Reg, Shift, u8),
    Immediate(Immediate),
}

/// A comparison is a `Binary` that writes to `ZERO`.
#[derive(Clone, Copy, Debug)]
pub enum Inst {
    Unary {
        op: Opcode,
        size: Size,
        dst: Reg,
        src: Reg,
    },
    Binary {
        op: Opcode,
        size: Size,
        dst: Reg,
        left: Reg,
        right: Operand,
    },
    /// `Madd` or `Msub`.
    Accumulate {
        op: Opcode,
        size: Size,
        dst: Reg,
        left: Reg,
        right: Reg,
        total: Reg,
    },
    Shift {
        op: Shift,
        size: Size,
        dst: Reg,
        src: Reg,
        count: u8,
    },
    CompareFloats {
        size: Size,
        left: Reg,
        right: Reg,
    },
    /// For scalars of either class.
    Choose {
        flags: Flags,
        dst: Reg,
        yes: Reg,
        no: Reg,
    },
    /// 1 if the flags hold, or if they do not.
    Set {
        flags: Flags,
        is_negated: bool,
        dst: Reg,
    },
    /// Bit by bit.
    Blend {
        dst: Reg,
        mask: Reg,
        yes: Reg,
        no: Reg,
    },
}

impl Operands for Inst {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        let mut read =
            |regs: &mut [&mut Reg]| regs.iter_mut().for_each(|reg| visitor.reg(reg, Role::Read));
        match self {
            Inst::Unary { src, .. } | Inst::Shift { src, .. } => read(&mut [src]),
            Inst::Binary { left, right: Operand::Immediate(_), .. } => read(&mut [left]),
            Inst::Binary {
                left, right: Operand::Reg(right) | Operand::Shifted(right, ..), ..
            }
            | Inst::CompareFloats { left, right, .. } => read(&mut [left, right]),
            Inst::Accumulate { left, right, total, .. } => read(&mut [left, right, total]),
            Inst::Choose { yes, no, .. } => read(&mut [yes, no]),
            Inst::Blend { mask, yes, no, .. } => read(&mut [mask, yes, no]),
            Inst::Set { .. } => {}
        }
        match self {
            Inst::Unary { dst, .. }
            | Inst::Binary { dst, .. }
            | Inst::Accumulate { dst, .. }
            | Inst::Shift { dst, .. }
            | Inst::Choose { dst, .. }
            | Inst::Set { dst, .. } => visitor.reg(dst, Role::Write),
            Inst::Blend { dst, .. } => visitor.reg(dst, Role::Overwrite),
            Inst::CompareFloats { .. } => {}
        }
    }
}

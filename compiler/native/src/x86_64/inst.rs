//! The instructions that only x86-64 has.

use regalloc2::RegClass;

use super::opcodes::Opcode;
use super::{RAX, RCX, RDX};
use crate::abi::register;
use crate::machine::{Address, Operands, Reg, Role, Size, Visitor};

/// Numbered as `jcc`, `setcc` and `cmovcc` have them, where the low bit negates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Below = 2,
    AboveOrEqual = 3,
    Equal = 4,
    NotEqual = 5,
    BelowOrEqual = 6,
    Above = 7,
    Unordered = 10,
    Ordered = 11,
    Less = 12,
    GreaterOrEqual = 13,
    LessOrEqual = 14,
    Greater = 15,
    /// These two take two jumps, as an unordered comparison also reports `Equal`.
    FloatEqual = 16,
    FloatNotEqual = 17,
}

impl Flags {
    pub fn is_single(self) -> bool {
        !matches!(self, Flags::FloatEqual | Flags::FloatNotEqual)
    }

    /// What holds after comparing the same operands the other way round.
    pub fn mirrored(self) -> Flags {
        match self {
            Flags::Below => Flags::Above,
            Flags::Above => Flags::Below,
            Flags::BelowOrEqual => Flags::AboveOrEqual,
            Flags::AboveOrEqual => Flags::BelowOrEqual,
            Flags::Less => Flags::Greater,
            Flags::Greater => Flags::Less,
            Flags::LessOrEqual => Flags::GreaterOrEqual,
            Flags::GreaterOrEqual => Flags::LessOrEqual,
            symmetric => symmetric,
        }
    }
}

impl std::ops::Not for Flags {
    type Output = Flags;

    fn not(self) -> Flags {
        match self {
            Flags::Below => Flags::AboveOrEqual,
            Flags::AboveOrEqual => Flags::Below,
            Flags::Equal => Flags::NotEqual,
            Flags::NotEqual => Flags::Equal,
            Flags::BelowOrEqual => Flags::Above,
            Flags::Above => Flags::BelowOrEqual,
            Flags::Unordered => Flags::Ordered,
            Flags::Ordered => Flags::Unordered,
            Flags::Less => Flags::GreaterOrEqual,
            Flags::GreaterOrEqual => Flags::Less,
            Flags::LessOrEqual => Flags::Greater,
            Flags::Greater => Flags::LessOrEqual,
            Flags::FloatEqual => Flags::FloatNotEqual,
            Flags::FloatNotEqual => Flags::FloatEqual,
        }
    }
}

impl Operands for Flags {
    fn visit(&mut self, _: &mut impl Visitor) {}
}

/// Numbered as the instructions have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Rol = 0,
    Shl = 4,
    Shr = 5,
    Sar = 7,
}

/// A register or memory.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Reg(Reg),
    Memory(Address),
}

impl Operands for Source {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        match self {
            Source::Reg(reg) => visitor.reg(reg, Role::Read),
            Source::Memory(address) => address.visit(visitor),
        }
    }
}

/// Where there is a `left` and a `dst`, they get one register. Instructions on floats have the
/// size of their integer operand, or else `Bits32`.
#[derive(Clone, Copy, Debug)]
pub enum Inst {
    Binary {
        op: Opcode,
        size: Size,
        dst: Reg,
        left: Reg,
        right: Source,
    },
    /// For the opcodes from `Add` to `Xor`.
    BinaryConstant {
        op: Opcode,
        size: Size,
        dst: Reg,
        left: Reg,
        right: i32,
    },
    Unary {
        op: Opcode,
        size: Size,
        dst: Reg,
        src: Source,
    },
    Compare {
        op: Opcode,
        size: Size,
        left: Reg,
        right: Source,
    },
    /// For `Cmp` and `Test`.
    CompareConstant {
        op: Opcode,
        size: Size,
        left: Source,
        right: i32,
    },
    StoreConstant {
        bytes: u8,
        address: Address,
        constant: i32,
    },
    MultiplyConstant {
        size: Size,
        dst: Reg,
        src: Source,
        factor: i32,
    },
    MultiplyWide {
        is_signed: bool,
        low: Reg,
        high: Reg,
        left: Reg,
        right: Reg,
    },
    Divide {
        is_signed: bool,
        size: Size,
        quotient: Reg,
        remainder: Reg,
        left: Reg,
        right: Reg,
    },
    Shift {
        op: Shift,
        size: Size,
        dst: Reg,
        left: Reg,
        count: Reg,
    },
    ShiftConstant {
        op: Shift,
        size: Size,
        dst: Reg,
        left: Reg,
        count: u8,
    },
    /// 1 or 0, for single flags.
    Set {
        flags: Flags,
        dst: Reg,
    },
    /// `right` if the flags hold, and else `left`, in either class.
    Choose {
        flags: Flags,
        dst: Reg,
        left: Reg,
        right: Reg,
    },
}

impl Operands for Inst {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        let [rax, rcx, rdx] = [RAX, RCX, RDX].map(|number| register(RegClass::Int, number));
        match self {
            Inst::Binary { dst, left, right, .. } => {
                visitor.reg(left, Role::Read);
                right.visit(visitor);
                visitor.reg(dst, Role::Overwrite);
            }
            Inst::BinaryConstant { dst, left, .. } | Inst::ShiftConstant { dst, left, .. } => {
                visitor.reg(left, Role::Read);
                visitor.reg(dst, Role::Overwrite);
            }
            Inst::Unary { dst, src, .. } | Inst::MultiplyConstant { dst, src, .. } => {
                src.visit(visitor);
                visitor.reg(dst, Role::Write);
            }
            Inst::Compare { left, right, .. } => {
                visitor.reg(left, Role::Read);
                right.visit(visitor);
            }
            Inst::CompareConstant { left, .. } => left.visit(visitor),
            Inst::StoreConstant { address, .. } => address.visit(visitor),
            Inst::MultiplyWide { low, high, left, right, .. } => {
                visitor.reg(left, Role::ReadFrom(rax));
                visitor.reg(right, Role::Read);
                visitor.reg(low, Role::WriteTo(rax));
                visitor.reg(high, Role::WriteTo(rdx));
            }
            Inst::Divide { quotient, remainder, left, right, .. } => {
                visitor.reg(left, Role::ReadFrom(rax));
                visitor.reg(right, Role::ReadLate);
                visitor.reg(quotient, Role::WriteTo(rax));
                visitor.reg(remainder, Role::WriteTo(rdx));
            }
            Inst::Shift { dst, left, count, .. } => {
                visitor.reg(left, Role::Read);
                visitor.reg(count, Role::ReadFrom(rcx));
                visitor.reg(dst, Role::Overwrite);
            }
            Inst::Set { dst, .. } => visitor.reg(dst, Role::Write),
            Inst::Choose { dst, left, right, .. } => {
                visitor.reg(left, Role::Read);
                visitor.reg(right, Role::Read);
                visitor.reg(dst, Role::Overwrite);
            }
        }
    }
}

//! The constants that fit inside an instruction.

use super::opcodes::Opcode;
use crate::machine::Size;

/// The bits of an instruction that tell what kind of operands it has, and two of their values.
const FAMILY: u32 = 0x1f00_0000;
const ARITHMETIC: u32 = 0x1100_0000;
const LOGICAL: u32 = 0x1200_0000;

/// The bits that turn an instruction on two registers into one on a register and a constant.
#[derive(Clone, Copy, Debug)]
pub struct Immediate(u32);

impl Immediate {
    /// `None` if `op` has no form for this constant.
    pub fn of(op: Opcode, size: Size, constant: i64) -> Option<Immediate> {
        match op {
            Opcode::Add | Opcode::Adds | Opcode::Sub | Opcode::Subs => Self::arithmetic(constant),
            Opcode::And | Opcode::Ands | Opcode::Orr | Opcode::Eor => {
                Self::logical(size, constant as u64)
            }
            _ => None,
        }
    }

    pub fn apply(self, word: u32) -> u32 {
        word & !FAMILY | self.0
    }

    /// Twelve bits, which may be shifted left by twelve.
    fn arithmetic(constant: i64) -> Option<Immediate> {
        match constant {
            0..0x1000 => Some(Self(ARITHMETIC | (constant as u32) << 10)),
            0..0x100_0000 if constant % 0x1000 == 0 => {
                Some(Self(ARITHMETIC | 1 << 22 | (constant as u32 >> 12) << 10))
            }
            _ => None,
        }
    }

    /// A run of ones, rotated within an element of 2 to 64 bits, which repeats.
    fn logical(size: Size, bits: u64) -> Option<Immediate> {
        let bits = if size == Size::Bits32 { bits << 32 | bits & 0xffff_ffff } else { bits };
        let width = [2, 4, 8, 16, 32]
            .into_iter()
            .find(|&width| bits.rotate_left(width) == bits)
            .unwrap_or(64);
        let ones = bits.count_ones() * width / 64;
        if ones == 0 || ones == width {
            return None;
        }
        let (element, run) = (u64::MAX >> (64 - width), (1 << ones) - 1);
        let rotation = (0..width).find(|&rotation| bits.rotate_left(rotation) & element == run)?;
        // The width is told by how many ones lead the field that counts the run.
        let length = (!(2 * width - 1) & 0x3f) | (ones - 1);
        Some(Self(LOGICAL | u32::from(width == 64) << 22 | rotation << 16 | length << 10))
    }
}

//! The word of each instruction.

use super::inst::{Condition, Fact, Inst, Operand, Shift};
use super::memory::{self, Direction};
use super::opcodes::Opcode;
use super::{Aarch64, ZERO, frame};
use crate::code::{Code, Label};
use crate::field::Field;
use crate::image::{Route, Symbol};
use crate::isa::Encode;
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Callee, Frame, Reg};

const B: u32 = 0x1400_0000;
const BL: u32 = 0x9400_0000;
const BR: u32 = 0xd61f_0000;
const BLR: u32 = 0xd63f_0000;
const B_IF: u32 = 0x5400_0000;
const CBZ: u32 = 0x3400_0000;
const TBZ: u32 = 0x3600_0000;
const BRK: u32 = 0xd420_0020;
const NOP: u32 = 0xd503_201f;
const MOVN: u32 = 0x9280_0000;
const MOVZ: u32 = 0xd280_0000;
const MOVK: u32 = 0xf280_0000;
const MOVI_ZERO: u32 = 0x6f00_e400;
const SBFM: u32 = 0x1300_0000;
const UBFM: u32 = 0x5300_0000;
const EXTR: u32 = 0x1380_0000;

pub fn put(code: &mut Code, word: u32) {
    code.put(&word.to_le_bytes());
}

/// In the fields that nearly every instruction has: the destination, and up to three sources.
pub fn registers<const N: usize>(regs: [Reg; N]) -> u32 {
    regs.iter().zip([0, 5, 16, 10]).map(|(reg, shift)| u32::from(reg.number()) << shift).sum()
}

impl Encode for Aarch64 {
    const LOOP_ALIGNMENT: usize = 16;

    fn own(code: &mut Code, inst: &Inst) {
        let word = match *inst {
            Inst::Unary { op, size, dst, src } => op.word(size) | registers([dst, src]),
            Inst::Binary { op, size, dst, left, right } => match right {
                Operand::Reg(right) => op.word(size) | registers([dst, left, right]),
                Operand::Shifted(right, shift, count) => {
                    let shift = (shift as u32) << 22 | u32::from(count) << 10;
                    op.word(size) | shift | registers([dst, left, right])
                }
                Operand::Immediate(right) => right.apply(op.word(size)) | registers([dst, left]),
            },
            Inst::Accumulate { op, size, dst, left, right, total } => {
                op.word(size) | registers([dst, left, right, total])
            }
            Inst::Shift { op, size, dst, src, count } => shift(op, size, dst, src, count.into()),
            Inst::CompareFloats { size, left, right } => {
                Opcode::Fcmp.word(size) | registers([Reg::integer(0), left, right])
            }
            Inst::Choose { flags, dst, yes, no } => {
                let op = if dst.is_float() { Opcode::Fcsel } else { Opcode::Csel };
                op.word(Bits64) | (flags as u32) << 12 | registers([dst, yes, no])
            }
            // It adds one to zero unless its condition holds.
            Inst::Set { flags, is_negated, dst } => {
                let opposite = flags as u32 ^ u32::from(!is_negated);
                Opcode::Csinc.word(Bits32) | opposite << 12 | registers([dst, ZERO, ZERO])
            }
            Inst::Blend { dst, yes, no, .. } => {
                Opcode::BslBytes.word(Bits64) | registers([dst, yes, no])
            }
        };
        put(code, word);
    }

    /// Starts from all zeros or all ones, and sets the quarters that differ.
    fn constant(code: &mut Code, dst: Reg, bits: u64) {
        if dst.is_float() {
            return put(code, MOVI_ZERO | registers([dst]));
        }
        let quarters = [0, 1, 2, 3].map(|position| (position, (bits >> (16 * position)) as u16));
        let count = |wanted| quarters.iter().filter(|&&(_, quarter)| quarter == wanted).count();
        let (start, background) =
            if count(u16::MAX) > count(0) { (MOVN, u16::MAX) } else { (MOVZ, 0) };
        let mut differing = quarters.into_iter().filter(|&(_, quarter)| quarter != background);
        let mut set = |word: u32, position: u32, quarter: u16| {
            put(code, word | position << 21 | u32::from(quarter) << 5 | registers([dst]));
        };
        let (position, first) = differing.next().unwrap_or((0, background));
        set(start, position, first ^ background);
        differing.for_each(|(position, quarter)| set(MOVK, position, quarter));
    }

    fn copy(code: &mut Code, dst: Reg, src: Reg) {
        let word = match (dst.is_float(), src.is_float()) {
            (false, false) => Opcode::Orr.word(Bits64) | registers([dst, ZERO, src]),
            (true, true) => Opcode::OrrBytes.word(Bits64) | registers([dst, src, src]),
            (true, false) => Opcode::FmovToFloat.word(Bits64) | registers([dst, src]),
            (false, true) => Opcode::FmovToInteger.word(Bits64) | registers([dst, src]),
        };
        put(code, word);
    }

    fn address_of(code: &mut Code, dst: Reg, address: Address) {
        memory::address_of(code, dst, address);
    }

    fn address_of_import(code: &mut Code, dst: Reg, import: Symbol) {
        memory::address_of_import(code, dst, import);
    }

    fn load(code: &mut Code, dst: Reg, bytes: u8, address: Address) {
        memory::access(code, Direction::Load, dst, bytes, address);
    }

    fn store(code: &mut Code, src: Reg, bytes: u8, address: Address) {
        memory::access(code, Direction::Store, src, bytes, address);
    }

    fn call(code: &mut Code, callee: Callee) {
        match callee {
            Callee::Reg(reg) => put(code, BLR | u32::from(reg.number()) << 5),
            Callee::Symbol(symbol) => {
                code.refer(Field::Branch26, Route::Call, symbol, 0);
                put(code, BL);
            }
        }
    }

    fn jump(code: &mut Code, target: Label) {
        code.link(Field::Branch26, target, 0);
        put(code, B);
    }

    fn branch(code: &mut Code, condition: Condition, target: Label) {
        if code.next_jump_is_far() {
            let two_instructions = 2 << 5;
            put(code, branch_word(!condition) | two_instructions);
            return Self::jump(code, target);
        }
        let tests_bit = matches!(condition.fact, Fact::BitIsClear(..));
        code.link(if tests_bit { Field::Branch14 } else { Field::Branch19 }, target, 0);
        put(code, branch_word(condition));
    }

    fn jump_to(code: &mut Code, destination: Reg) {
        put(code, BR | u32::from(destination.number()) << 5);
    }

    fn trap(code: &mut Code) {
        put(code, BRK);
    }

    fn pad(code: &mut Code, bytes: usize) {
        (0..bytes / 4).for_each(|_| put(code, NOP));
    }

    fn frame_bytes(frame: &Frame) -> u32 {
        frame::frame_bytes(frame)
    }

    fn enter(code: &mut Code, frame: &Frame) {
        frame::enter(code, frame);
    }

    fn leave(code: &mut Code, frame: &Frame) {
        frame::leave(code, frame);
    }
}

fn branch_word(Condition { fact, is_negated }: Condition) -> u32 {
    let negation = u32::from(is_negated);
    match fact {
        Fact::Flags(flags) => B_IF | (flags as u32 ^ negation),
        Fact::IsZero(size, reg) => {
            CBZ | u32::from(size == Bits64) << 31 | negation << 24 | registers([reg])
        }
        Fact::BitIsClear(reg, bit) => {
            let bit = u32::from(bit >> 5) << 31 | u32::from(bit & 31) << 19;
            TBZ | bit | negation << 24 | registers([reg])
        }
    }
}

/// A shift by a constant is a move of a bit field, and a rotation an extract from a pair.
fn shift(op: Shift, size: Size, dst: Reg, src: Reg, count: u32) -> u32 {
    let (bits, wide) = (u32::from(size.bits()), if size == Bits64 { 1 << 31 | 1 << 22 } else { 0 });
    let (word, rotation, last_bit) = match op {
        Shift::Lsl => (UBFM, (bits - count) % bits, bits - 1 - count),
        Shift::Lsr => (UBFM, count, bits - 1),
        Shift::Asr => (SBFM, count, bits - 1),
        Shift::Ror => return EXTR | wide | count << 10 | registers([dst, src, src]),
    };
    word | wide | rotation << 16 | last_bit << 10 | registers([dst, src])
}

//! Prologues and epilogues, in the one shape that Windows can unwind too.

use super::X86_64;
use super::assembler::{put_short, put_with_constant};
use super::inst::Source;
use super::opcodes::Opcode;
use crate::code::{Code, Unwind};
use crate::isa::{Encode, Isa};
use crate::machine::{Address, Frame, Reg, Size};

const PUSH: u8 = 0x50;
const POP: u8 = 0x58;
const RET: u8 = 0xc3;
const PAGE_BYTES: usize = 4096;
const STACK: Reg = X86_64::STACK_POINTER;

/// The saved integers are pushed, and the saved floats follow the locals.
fn saved(frame: &Frame) -> (&[Reg], impl Iterator<Item = (Reg, u32)>) {
    let (integers, floats) =
        frame.saved.split_at(frame.saved.partition_point(|reg| !reg.is_float()));
    (integers, floats.iter().copied().zip((frame.local_bytes..).step_by(16)))
}

/// With the return address.
fn pushed_bytes(integers: usize) -> u32 {
    8 + 8 * integers as u32
}

pub fn frame_bytes(frame: &Frame) -> u32 {
    let (integers, floats) = saved(frame);
    let (pushed, below) =
        (pushed_bytes(integers.len()), frame.local_bytes + 16 * floats.count() as u32);
    if frame.calls || below > 0 { pushed.next_multiple_of(16) + below } else { pushed }
}

pub fn enter(code: &mut Code, frame: &Frame) {
    let ((integers, floats), depth) = (saved(frame), frame_bytes(frame));
    let below = depth - pushed_bytes(integers.len());
    for (index, &reg) in integers.iter().enumerate() {
        put_short(code, PUSH, Size::Bits32, reg);
        code.note(Unwind::Pushed(reg, pushed_bytes(index + 1)));
    }
    if frame.probes && below as usize >= PAGE_BYTES {
        probe(code, below);
    }
    if below > 0 {
        put_with_constant(code, Opcode::Sub, Size::Bits64, None, Source::Reg(STACK), below as i32);
        code.note(Unwind::Depth(depth));
    }
    for (reg, offset) in floats {
        X86_64::store(code, reg, 16, Address::at(STACK, offset as i32));
        code.note(Unwind::Saved(reg, depth - offset));
    }
}

/// Reads a word of each page that the frame is about to take. `rax` holds no argument.
fn probe(code: &mut Code, bytes: u32) {
    let (distance, again) = (Reg::integer(super::RAX), code.label());
    X86_64::constant(code, distance, 0);
    code.bind(again);
    let counter = Source::Reg(distance);
    put_with_constant(code, Opcode::Sub, Size::Bits64, None, counter, PAGE_BYTES as i32);
    let word = Source::Memory(Address::indexed(STACK, distance, 0));
    put_with_constant(code, Opcode::Cmp, Size::Bits32, None, word, 0);
    put_with_constant(code, Opcode::Cmp, Size::Bits64, None, counter, -(bytes as i32));
    X86_64::branch(code, super::inst::Flags::Greater, again);
}

pub fn leave(code: &mut Code, frame: &Frame) {
    let (integers, floats) = saved(frame);
    let below = frame_bytes(frame) - pushed_bytes(integers.len());
    for (reg, offset) in floats {
        X86_64::load(code, reg, 16, Address::at(STACK, offset as i32));
    }
    if below > 0 {
        put_with_constant(code, Opcode::Add, Size::Bits64, None, Source::Reg(STACK), below as i32);
        code.note(Unwind::Depth(pushed_bytes(integers.len())));
    }
    for (index, &reg) in integers.iter().enumerate().rev() {
        put_short(code, POP, Size::Bits32, reg);
        code.note(Unwind::Depth(pushed_bytes(index)));
    }
    code.put(&[RET]);
}

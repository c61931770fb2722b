//! Prologues and epilogues. A function that calls keeps a frame record, as Apple requires.

use super::encode::{put, registers};
use super::memory::{Direction, access_word, address_of};
use super::{Aarch64, FRAME_POINTER, LINK};
use crate::code::{Code, Unwind};
use crate::isa::Isa;
use crate::machine::{Address, Frame, Reg};

const RET: u32 = 0xd65f_03c0;
const STACK: Reg = Aarch64::STACK_POINTER;
const PUSH_BYTES: u32 = 16;

/// What each push saves: one register, or two of one class.
fn pushes(frame: &Frame) -> Vec<&[Reg]> {
    let record = frame.calls.then_some(&[FRAME_POINTER, LINK][..]);
    let classes = frame.saved.chunk_by(|a, b| a.class() == b.class());
    record.into_iter().chain(classes.flat_map(|class| class.chunks(2))).collect()
}

pub fn frame_bytes(frame: &Frame) -> u32 {
    pushes(frame).len() as u32 * PUSH_BYTES + frame.local_bytes
}

pub fn enter(code: &mut Code, frame: &Frame) {
    for (regs, depth) in pushes(frame).into_iter().zip((1..).map(|count| count * PUSH_BYTES)) {
        transfer(code, Direction::Store, regs);
        code.note(Unwind::Pushed(regs[0], depth));
        regs.get(1).into_iter().for_each(|&second| code.note(Unwind::Saved(second, depth - 8)));
        if regs[0] == FRAME_POINTER {
            address_of(code, FRAME_POINTER, Address::at(STACK, 0));
        }
    }
    if frame.local_bytes > 0 {
        address_of(code, STACK, Address::at(STACK, -(frame.local_bytes as i32)));
        code.note(Unwind::Depth(frame_bytes(frame)));
    }
}

pub fn leave(code: &mut Code, frame: &Frame) {
    let pushes = pushes(frame);
    if frame.local_bytes > 0 {
        address_of(code, STACK, Address::at(STACK, frame.local_bytes as i32));
        code.note(Unwind::Depth(pushes.len() as u32 * PUSH_BYTES));
    }
    for (earlier, regs) in pushes.into_iter().enumerate().rev() {
        transfer(code, Direction::Load, regs);
        code.note(Unwind::Depth(earlier as u32 * PUSH_BYTES));
    }
    put(code, RET);
}

/// Moves the stack pointer by 16: down before a store, or up after a load.
fn transfer(code: &mut Code, direction: Direction, regs: &[Reg]) {
    let word = match (regs, direction) {
        (&[only], Direction::Store) => access_word(direction, only, 8) | 0x001f_0c00,
        (&[only], Direction::Load) => access_word(direction, only, 8) | 0x0001_0400,
        (_, Direction::Store) if regs[0].is_float() => 0x6dbf_0000,
        (_, Direction::Load) if regs[0].is_float() => 0x6cc1_0000,
        (_, Direction::Store) => 0xa9bf_0000,
        (_, Direction::Load) => 0xa8c1_0000,
    };
    let second = regs.get(1).map_or(0, |second| u32::from(second.number()) << 10);
    put(code, word | second | registers([regs[0], STACK]));
}

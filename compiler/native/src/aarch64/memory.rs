//! Addresses. One that no instruction can take is first worked out in the scratch registers.

use super::encode::{put, registers};
use super::immediates::Immediate;
use super::opcodes::Opcode;
use super::{Aarch64, SCRATCH};
use crate::code::Code;
use crate::field::Field;
use crate::image::{Route, Symbol};
use crate::isa::Encode;
use crate::machine::Size::Bits64;
use crate::machine::{Address, Base, Index, Reg};

const ADRP: u32 = 0x9000_0000;
const ADD_IMMEDIATE: u32 = 0x9100_0000;
/// Unlike the plain one, it can start from the stack pointer.
const ADD_EXTENDED: u32 = 0x8b20_6000;

/// A load or a store, with nine signed bits of offset.
const ACCESS: u32 = 0x3800_0000;
/// What gives it twelve unsigned bits that count items, or an index, instead.
const SCALED_OFFSET: u32 = 0x0100_0000;
const INDEXED: u32 = 0x0020_6800;

#[derive(Clone, Copy)]
pub enum Direction {
    Store = 0,
    Load = 1,
}

pub fn access_word(direction: Direction, reg: Reg, bytes: u8) -> u32 {
    let size = if bytes == 16 { 1 << 23 } else { bytes.ilog2() << 30 };
    ACCESS | size | u32::from(reg.is_float()) << 26 | (direction as u32) << 22
}

pub fn access(code: &mut Code, direction: Direction, reg: Reg, bytes: u8, address: Address) {
    let (word, log) = (access_word(direction, reg, bytes), bytes.ilog2() as u8);
    let scaled = |code: &mut Code, base, items: u32| {
        put(code, word | SCALED_OFFSET | items << 10 | registers([reg, base]));
    };
    let Address { base, index, offset } = address;
    match (base, index, offset) {
        (Base::Symbol(symbol), ..) if bytes == 8 && offset % 8 == 0 => {
            page(code, SCRATCH[0], Route::Direct, symbol, offset);
            code.refer(Field::PageOffsetInWords, Route::Direct, symbol, offset.into());
            scaled(code, SCRATCH[0], 0);
        }
        (Base::Reg(base), Some(Index { reg: index, shift }), 0) if shift == 0 || shift == log => {
            put(code, word | INDEXED | u32::from(shift > 0) << 12 | registers([reg, base, index]));
        }
        (Base::Reg(base), None, 0..)
            if offset % i32::from(bytes) == 0 && offset >> log < 0x1000 =>
        {
            scaled(code, base, offset as u32 >> log);
        }
        (Base::Reg(base), None, -256..256) => {
            put(code, word | (offset as u32 & 0x1ff) << 12 | registers([reg, base]));
        }
        (Base::Reg(_), Some(_), _) => {
            address_of(code, SCRATCH[0], Address { offset: 0, ..address });
            access(code, direction, reg, bytes, Address::at(SCRATCH[0], offset));
        }
        _ => {
            address_of(code, SCRATCH[0], address);
            scaled(code, SCRATCH[0], 0);
        }
    }
}

/// `dst` may be the stack pointer.
pub fn address_of(code: &mut Code, dst: Reg, address: Address) {
    let Address { base, index, offset } = address;
    match (base, index) {
        (Base::Symbol(symbol), _) => {
            page(code, dst, Route::Direct, symbol, offset);
            code.refer(Field::PageOffset, Route::Direct, symbol, offset.into());
            put(code, ADD_IMMEDIATE | registers([dst, dst]));
        }
        (Base::Reg(base), Some(Index { reg, shift })) => {
            put(code, ADD_EXTENDED | u32::from(shift) << 10 | registers([dst, base, reg]));
            if offset != 0 {
                address_of(code, dst, Address::at(dst, offset));
            }
        }
        (Base::Reg(base), None) => {
            let op = if offset < 0 { Opcode::Sub } else { Opcode::Add };
            if let Some(distance) = Immediate::of(op, Bits64, i64::from(offset).abs()) {
                return put(code, distance.apply(op.word(Bits64)) | registers([dst, base]));
            }
            Aarch64::constant(code, SCRATCH[1], i64::from(offset) as u64);
            address_of(code, dst, Address::indexed(base, SCRATCH[1], 0));
        }
        (Base::Frame(_), _) => unreachable!("the frame is laid out before code is encoded"),
    }
}

pub fn address_of_import(code: &mut Code, dst: Reg, import: Symbol) {
    page(code, dst, Route::Slot, import, 0);
    code.refer(Field::PageOffsetInWords, Route::Slot, import, 0);
    access(code, Direction::Load, dst, 8, Address::at(dst, 0));
}

fn page(code: &mut Code, dst: Reg, route: Route, symbol: Symbol, offset: i32) {
    code.refer(Field::Page, route, symbol, offset.into());
    put(code, ADRP | registers([dst]));
}

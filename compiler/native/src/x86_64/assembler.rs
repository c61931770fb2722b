//! The byte format: prefixes, REX, ModRM, SIB, displacements and immediates.

use super::inst::Source;
use super::opcodes::{Encoding, Opcode};
use super::{RBP, RSP};
use crate::code::Code;
use crate::field::Field;
use crate::image::Route;
use crate::machine::{Address, Base, Reg, Size};

const REX: u8 = 0x40;
/// In the place of a register: a SIB byte follows, or it has no index.
const EXTENDED: u8 = RSP;
/// In the place of a base without a displacement: the address is relative to the next instruction.
const RELATIVE: u8 = RBP;

/// An instruction with a ModRM byte.
pub struct Instruction<'a> {
    encoding: Encoding,
    size: Size,
    /// A register's number, or more of the opcode.
    field: u8,
    operand: Source,
    immediate: &'a [u8],
    route: Route,
    needs_rex: bool,
}

impl<'a> Instruction<'a> {
    pub fn new(encoding: Encoding, size: Size, field: u8, operand: Source) -> Self {
        Self {
            encoding,
            size,
            field,
            operand,
            immediate: &[],
            route: Route::Direct,
            needs_rex: false,
        }
    }

    pub fn of(op: Opcode, size: Size, reg: Reg, operand: Source) -> Self {
        let instruction = Self::new(op.encoding(), size, reg.number(), operand);
        match (op, operand) {
            (Opcode::MovzxByte | Opcode::MovsxByte, Source::Reg(src)) => {
                instruction.on_byte_of(src)
            }
            _ => instruction,
        }
    }

    pub fn with(self, immediate: &'a [u8]) -> Self {
        Self { immediate, ..self }
    }

    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// Without a REX prefix, the numbers from 4 on would name `ah` and its kin.
    pub fn on_byte_of(self, reg: Reg) -> Self {
        Self { needs_rex: reg.number() >= RSP, ..self }
    }

    pub fn put(self, code: &mut Code) {
        let Encoding { prefix, opcode, variant } = self.encoding;
        let (base, index) = match self.operand {
            Source::Reg(reg) => (reg.number(), 0),
            Source::Memory(Address { base: Base::Reg(base), index, .. }) => {
                (base.number(), index.map_or(0, |index| index.reg.number()))
            }
            Source::Memory(_) => (0, 0),
        };
        let is_wide = u8::from(self.size == Size::Bits64);
        let rex = REX | is_wide << 3 | (self.field >> 3) << 2 | (index >> 3) << 1 | base >> 3;
        code.put(prefix.as_slice());
        if rex != REX || self.needs_rex {
            code.put(&[rex]);
        }
        code.put(opcode);
        let last_bytes = if variant.is_some() { variant.as_slice() } else { self.immediate };
        match self.operand {
            Source::Reg(_) => code.put(&[triple(3, self.field, base)]),
            Source::Memory(address) => self.put_address(code, address, last_bytes.len()),
        }
        code.put(last_bytes);
    }

    fn put_address(&self, code: &mut Code, address: Address, bytes_after: usize) {
        let Address { base, index, offset } = address;
        let base = match base {
            Base::Reg(base) => base.number() & 7,
            Base::Symbol(symbol) => {
                code.put(&[triple(0, self.field, RELATIVE)]);
                let addend = i64::from(offset) - 4 - bytes_after as i64;
                code.refer(Field::Relative32, self.route, symbol, addend);
                return code.put(&[0; 4]);
            }
            Base::Frame(_) => unreachable!("the frame is laid out before code is encoded"),
        };
        let (mode, displacement_bytes) = match offset {
            0 if base != RELATIVE => (0, 0),
            -128..=127 => (1, 1),
            _ => (2, 4),
        };
        if index.is_some() || base == EXTENDED {
            let (shift, index) =
                index.map_or((0, EXTENDED), |index| (index.shift, index.reg.number()));
            code.put(&[triple(mode, self.field, EXTENDED), triple(shift, index, base)]);
        } else {
            code.put(&[triple(mode, self.field, base)]);
        }
        code.put(&offset.to_le_bytes()[..displacement_bytes]);
    }
}

/// ModRM and SIB both have fields of two, three and three bits.
fn triple(high: u8, middle: u8, low: u8) -> u8 {
    high << 6 | (middle & 7) << 3 | low & 7
}

/// An instruction whose register is added to its opcode.
pub fn put_short(code: &mut Code, opcode: u8, size: Size, reg: Reg) {
    let rex = REX | u8::from(size == Size::Bits64) << 3 | reg.number() >> 3;
    if rex != REX {
        code.put(&[rex]);
    }
    code.put(&[opcode + (reg.number() & 7)]);
}

/// One of the opcodes from `Add` to `Imul`, with a constant for its last operand. Only `Imul` has
/// a `dst` apart from that operand.
pub fn put_with_constant(
    code: &mut Code,
    op: Opcode,
    size: Size,
    dst: Option<Reg>,
    operand: Source,
    constant: i32,
) {
    let is_short = i8::try_from(constant).is_ok() && op != Opcode::Test;
    let (opcode, field): (&[u8], _) = match (op, dst) {
        (Opcode::Test, _) => (&[0xf7], 0),
        (_, Some(dst)) => (if is_short { &[0x6b] } else { &[0x69] }, dst.number()),
        (_, None) => (if is_short { &[0x83] } else { &[0x81] }, op.encoding().opcode[0] >> 3),
    };
    let immediate = &constant.to_le_bytes()[..if is_short { 1 } else { 4 }];
    Instruction::new(Encoding::plain(opcode), size, field, operand).with(immediate).put(code);
}

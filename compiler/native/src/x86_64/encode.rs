//! The bytes of each instruction.

use nytrix_base::Os;

use super::assembler::{Instruction, put_short, put_with_constant};
use super::inst::{Flags, Inst, Source};
use super::opcodes::{Encoding, Opcode};
use super::sha256;
use super::{RDX, X86_64, frame};
use crate::code::{Code, Label};
use crate::field::Field;
use crate::image::{Route, Symbol};
use crate::isa::Encode;
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Base, Callee, Frame, Index, Reg};

/// The forms of `nop` that the processors' manuals advise, by length.
const NOPS: [&[u8]; 8] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0x00],
    &[0x0f, 0x1f, 0x40, 0x00],
    &[0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x0f, 0x1f, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0f, 0x1f, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

const fn conditional(first: u8) -> [[u8; 2]; 16] {
    let (mut opcodes, mut flags) = ([[0x0f, 0]; 16], 0);
    while flags < 16 {
        opcodes[flags][1] = first + flags as u8;
        flags += 1;
    }
    opcodes
}

static CMOV: [[u8; 2]; 16] = conditional(0x40);
static FAR_JUMP_IF: [[u8; 2]; 16] = conditional(0x80);
static SET: [[u8; 2]; 16] = conditional(0x90);

impl Encode for X86_64 {
    const LOOP_ALIGNMENT: usize = 32;

    fn own(code: &mut Code, inst: &Inst) {
        match *inst {
            Inst::Binary { op, size, dst: reg, right: operand, .. }
            | Inst::Unary { op, size, dst: reg, src: operand }
            | Inst::Compare { op, size, left: reg, right: operand } => {
                Instruction::of(op, size, reg, operand).put(code);
            }
            Inst::BinaryConstant { op, size, dst, right, .. } => {
                put_with_constant(code, op, size, None, Source::Reg(dst), right);
            }
            Inst::CompareConstant { op, size, left, right } => {
                compare_constant(code, op, size, left, right)
            }
            Inst::MultiplyConstant { size, dst, src, factor } => {
                put_with_constant(code, Opcode::Imul, size, Some(dst), src, factor);
            }
            Inst::StoreConstant { bytes, address, constant } => {
                let (encoding, size) = integer_store(bytes, &[0xc6], &[0xc7]);
                let immediate = &constant.to_le_bytes()[..bytes.min(4).into()];
                Instruction::new(encoding, size, 0, Source::Memory(address))
                    .with(immediate)
                    .put(code);
            }
            Inst::MultiplyWide { is_signed, right, .. } => {
                in_group(&[0xf7], 4 + u8::from(is_signed), Bits64, right).put(code);
            }
            Inst::Divide { is_signed, size, right, .. } => {
                match (is_signed, size) {
                    (true, Bits32) => code.put(&[0x99]),
                    (true, Bits64) => code.put(&[0x48, 0x99]),
                    (false, _) => Self::constant(code, Reg::integer(RDX), 0),
                }
                in_group(&[0xf7], 6 + u8::from(is_signed), size, right).put(code);
            }
            Inst::Shift { op, size, dst, .. } => in_group(&[0xd3], op as u8, size, dst).put(code),
            Inst::ShiftConstant { op, size, dst, count, .. } => {
                in_group(&[0xc1], op as u8, size, dst).with(&[count]).put(code);
            }
            Inst::Set { flags, dst } => {
                in_group(&SET[flags as usize], 0, Bits32, dst).on_byte_of(dst).put(code);
                Instruction::of(Opcode::MovzxByte, Bits32, dst, Source::Reg(dst)).put(code);
            }
            Inst::Choose { flags, dst, right, .. } => choose(code, flags, dst, right),
        }
    }

    fn constant(code: &mut Code, dst: Reg, bits: u64) {
        if bits == 0 {
            let op = if dst.is_float() { Opcode::Xorps } else { Opcode::Xor };
            Instruction::of(op, Bits32, dst, Source::Reg(dst)).put(code);
        } else if let Ok(small) = u32::try_from(bits) {
            put_short(code, 0xb8, Bits32, dst);
            code.put(&small.to_le_bytes());
        } else if let Ok(negative) = i32::try_from(bits as i64) {
            in_group(&[0xc7], 0, Bits64, dst).with(&negative.to_le_bytes()).put(code);
        } else {
            put_short(code, 0xb8, Bits64, dst);
            code.put(&bits.to_le_bytes());
        }
    }

    fn copy(code: &mut Code, dst: Reg, src: Reg) {
        let movq = |opcode, float: Reg, integer| {
            Instruction::new(
                Encoding::prefixed(0x66, opcode),
                Bits64,
                float.number(),
                Source::Reg(integer),
            )
        };
        let instruction = match (dst.is_float(), src.is_float()) {
            (false, false) => Instruction::of(Opcode::Mov, Bits64, dst, Source::Reg(src)),
            (true, true) => Instruction::of(Opcode::Movaps, Bits32, dst, Source::Reg(src)),
            (true, false) => movq(&[0x0f, 0x6e], dst, src),
            (false, true) => movq(&[0x0f, 0x7e], src, dst),
        };
        instruction.put(code);
    }

    /// Most sums come here, since `lea` leaves its operands alone. Where that is not needed, `add`
    /// is shorter.
    fn address_of(code: &mut Code, dst: Reg, address: Address) {
        let add = |other| Instruction::of(Opcode::Add, Bits64, dst, Source::Reg(other));
        match (address.base, address.index, address.offset) {
            (Base::Reg(base), None, offset) if base == dst => {
                put_with_constant(code, Opcode::Add, Bits64, None, Source::Reg(dst), offset);
            }
            (Base::Reg(base), Some(Index { reg, shift: 0 }), 0) if base == dst => {
                add(reg).put(code)
            }
            (Base::Reg(base), Some(Index { reg, shift: 0 }), 0) if reg == dst => {
                add(base).put(code)
            }
            _ => Instruction::new(
                Encoding::plain(&[0x8d]),
                Bits64,
                dst.number(),
                Source::Memory(address),
            )
            .put(code),
        }
    }

    fn address_of_import(code: &mut Code, dst: Reg, import: Symbol) {
        let slot = Source::Memory(Address::of(import));
        Instruction::of(Opcode::Mov, Bits64, dst, slot).by(Route::Slot).put(code);
    }

    fn load(code: &mut Code, dst: Reg, bytes: u8, address: Address) {
        let (op, size) = match (dst.is_float(), bytes) {
            (false, 1) => (Opcode::MovzxByte, Bits32),
            (false, 2) => (Opcode::MovzxWord, Bits32),
            (false, 4) => (Opcode::Mov, Bits32),
            (false, _) => (Opcode::Mov, Bits64),
            (true, 4) => (Opcode::Movss, Bits32),
            (true, 8) => (Opcode::Movsd, Bits32),
            (true, _) => (Opcode::Movups, Bits32),
        };
        Instruction::of(op, size, dst, Source::Memory(address)).put(code);
    }

    fn store(code: &mut Code, src: Reg, bytes: u8, address: Address) {
        let (encoding, size) = match (src.is_float(), bytes) {
            (false, _) => integer_store(bytes, &[0x88], &[0x89]),
            (true, 4) => (Encoding::prefixed(0xf3, &[0x0f, 0x11]), Bits32),
            (true, 8) => (Encoding::prefixed(0xf2, &[0x0f, 0x11]), Bits32),
            (true, _) => (Encoding::plain(&[0x0f, 0x11]), Bits32),
        };
        let store = Instruction::new(encoding, size, src.number(), Source::Memory(address));
        if bytes == 1 { store.on_byte_of(src) } else { store }.put(code);
    }

    fn call(code: &mut Code, callee: Callee) {
        match callee {
            Callee::Reg(reg) => in_group(&[0xff], 2, Bits32, reg).put(code),
            Callee::Symbol(symbol) => {
                code.put(&[0xe8]);
                code.refer(Field::Relative32, Route::Call, symbol, -4);
                code.put(&[0; 4]);
            }
        }
    }

    fn jump(code: &mut Code, target: Label) {
        put_jump(code, 0xeb, &[0xe9], target);
    }

    fn branch(code: &mut Code, flags: Flags, target: Label) {
        match flags {
            Flags::FloatNotEqual => {
                Self::branch(code, Flags::NotEqual, target);
                Self::branch(code, Flags::Unordered, target);
            }
            Flags::FloatEqual => {
                let unequal = code.label();
                Self::branch(code, Flags::Unordered, unequal);
                Self::branch(code, Flags::Equal, target);
                code.bind(unequal);
            }
            _ => put_jump(code, 0x70 + flags as u8, &FAR_JUMP_IF[flags as usize], target),
        }
    }

    fn jump_to(code: &mut Code, destination: Reg) {
        in_group(&[0xff], 4, Bits32, destination).put(code);
    }

    fn routine(name: &str, os: Os) -> Option<Code> {
        match name {
            "has_sha256_instructions" => Code::assemble(|code| sha256::is_available(code, os)),
            "sha256_instructions" => Code::assemble(sha256::blocks),
            _ => None,
        }
    }

    fn trap(code: &mut Code) {
        code.put(&[0x0f, 0x0b]);
    }

    fn pad(code: &mut Code, mut bytes: usize) {
        while bytes > 0 {
            let nop = NOPS[bytes.min(NOPS.len()) - 1];
            code.put(nop);
            bytes -= nop.len();
        }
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

/// An instruction on one register, which shares its opcode with up to seven others.
fn in_group<'a>(opcode: &'static [u8], member: u8, size: Size, reg: Reg) -> Instruction<'a> {
    Instruction::new(Encoding::plain(opcode), size, member, Source::Reg(reg))
}

fn integer_store(bytes: u8, of_byte: &'static [u8], of_more: &'static [u8]) -> (Encoding, Size) {
    match bytes {
        1 => (Encoding::plain(of_byte), Bits32),
        2 => (Encoding::prefixed(0x66, of_more), Bits32),
        4 => (Encoding::plain(of_more), Bits32),
        _ => (Encoding::plain(of_more), Bits64),
    }
}

fn compare_constant(code: &mut Code, op: Opcode, size: Size, left: Source, right: i32) {
    match (op, left, right) {
        (Opcode::Cmp, Source::Reg(reg), 0) => {
            Instruction::of(Opcode::Test, size, reg, left).put(code)
        }
        (Opcode::Test, Source::Reg(reg), 0..=127) => {
            in_group(&[0xf6], 0, Bits32, reg).on_byte_of(reg).with(&[right as u8]).put(code);
        }
        _ => put_with_constant(code, op, size, None, left, right),
    }
}

/// There is a conditional move only for integers and single flags.
fn choose(code: &mut Code, flags: Flags, dst: Reg, chosen: Reg) {
    if flags.is_single() && !dst.is_float() {
        let cmov = Encoding::plain(&CMOV[flags as usize]);
        return Instruction::new(cmov, Bits64, dst.number(), Source::Reg(chosen)).put(code);
    }
    let kept = code.label();
    X86_64::branch(code, !flags, kept);
    X86_64::copy(code, dst, chosen);
    code.bind(kept);
}

fn put_jump(code: &mut Code, near: u8, far: &[u8], target: Label) {
    if code.next_jump_is_far() {
        code.put(far);
        code.link(Field::Relative32, target, -4);
        code.put(&[0; 4]);
    } else {
        code.put(&[near]);
        code.link(Field::Relative8, target, -1);
        code.put(&[0]);
    }
}

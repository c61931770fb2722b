//! The two routines of `runtime/source/x86_64/sha256.ny`, for processors with the SHA extensions.

use nytrix_base::Os;

use super::assembler::{Instruction, put_with_constant};
use super::inst::{Flags, Source};
use super::opcodes::{Encoding, Opcode};
use super::{RAX, RBX, RCX, RDI, RDX, RSI, X86_64};
use crate::code::Code;
use crate::isa::Encode;
use crate::machine::{Address, Reg, Size};

const CPUID: [u8; 2] = [0x0f, 0xa2];
const RET: u8 = 0xc3;
const STORE: Encoding = Encoding::plain(&[0x0f, 0x11]);
const PADDD: Encoding = Encoding::prefixed(0x66, &[0x0f, 0xfe]);
const PSHUFB: Encoding = Encoding::prefixed(0x66, &[0x0f, 0x38, 0x00]);
const PALIGNR: Encoding = Encoding::prefixed(0x66, &[0x0f, 0x3a, 0x0f]);
const SHA256RNDS2: Encoding = Encoding::plain(&[0x0f, 0x38, 0xcb]);
const SHA256MSG1: Encoding = Encoding::plain(&[0x0f, 0x38, 0xcc]);
const SHA256MSG2: Encoding = Encoding::plain(&[0x0f, 0x38, 0xcd]);

/// The leaf of `cpuid` that lists the extensions, and their bit in `ebx`.
const FEATURES_LEAF: i32 = 7;
const SHA_BIT: i32 = 1 << 29;

// The vector registers. `sha256rnds2` takes its two words from register 0.
const INPUT: u8 = 0;
const STATE: [u8; 2] = [1, 2];
const EARLIER_STATE: [u8; 2] = [3, 4];
const BYTE_ORDER: u8 = 5;
/// The last 16 words of the schedule.
const WORDS: [u8; 4] = [6, 7, 8, 9];

/// The answer on Windows is no, since `blocks` follows System V.
pub fn is_available(code: &mut Code, os: Os) {
    let [rax, rbx, rcx, keeper] = [RAX, RBX, RCX, 8].map(Reg::integer);
    let (absent, end) = (code.label(), code.label());
    X86_64::copy(code, keeper, rbx);
    if os != Os::Windows {
        X86_64::constant(code, rax, 0);
        code.put(&CPUID);
        put_with_constant(code, Opcode::Cmp, Size::Bits32, None, Source::Reg(rax), FEATURES_LEAF);
        X86_64::branch(code, Flags::Below, absent);
        X86_64::constant(code, rax, FEATURES_LEAF as u64);
        X86_64::constant(code, rcx, 0);
        code.put(&CPUID);
        X86_64::copy(code, rax, rbx);
        put_with_constant(code, Opcode::And, Size::Bits32, None, Source::Reg(rax), SHA_BIT);
        X86_64::jump(code, end);
    }
    code.bind(absent);
    X86_64::constant(code, rax, 0);
    code.bind(end);
    X86_64::copy(code, rbx, keeper);
    code.put(&[RET]);
}

pub fn blocks(code: &mut Code) {
    let (state, data, count, constants) = (RDI, RSI, RDX, RCX);
    let load = Opcode::Movups.encoding();
    put(code, load, BYTE_ORDER, vector_at(constants, 16));
    (0..2).for_each(|half| put(code, load, STATE[half], vector_at(state, half)));

    let next_block = code.label();
    code.bind(next_block);
    (0..2).for_each(|half| put(code, load, EARLIER_STATE[half], register(STATE[half])));
    for group in 0..16 {
        let words = WORDS[group % 4];
        if group < 4 {
            put(code, load, words, vector_at(data, group));
            put(code, PSHUFB, words, register(BYTE_ORDER));
        } else {
            extend_schedule(code, group);
        }
        put(code, load, INPUT, vector_at(constants, group));
        put(code, PADDD, INPUT, register(words));
        put(code, SHA256RNDS2, STATE[1], register(STATE[0]));
        put(code, Opcode::Unpckhpd.encoding(), INPUT, register(INPUT));
        put(code, SHA256RNDS2, STATE[0], register(STATE[1]));
    }
    (0..2).for_each(|half| put(code, PADDD, STATE[half], register(EARLIER_STATE[half])));
    put_with_constant(code, Opcode::Add, Size::Bits64, None, register(data), 64);
    put_with_constant(code, Opcode::Sub, Size::Bits64, None, register(count), 1);
    X86_64::branch(code, Flags::NotEqual, next_block);

    (0..2).for_each(|half| put(code, STORE, STATE[half], vector_at(state, half)));
    code.put(&[RET]);
}

/// Replaces the oldest four words by the next four.
fn extend_schedule(code: &mut Code, group: usize) {
    let [oldest, older, newer, newest] = [0, 1, 2, 3].map(|age| WORDS[(group + age) % 4]);
    put(code, SHA256MSG1, oldest, register(older));
    put(code, Opcode::Movaps.encoding(), INPUT, register(newest));
    Instruction::new(PALIGNR, Size::Bits32, INPUT, register(newer)).with(&[4]).put(code);
    put(code, PADDD, oldest, register(INPUT));
    put(code, SHA256MSG2, oldest, register(newest));
}

fn put(code: &mut Code, encoding: Encoding, vector: u8, operand: Source) {
    Instruction::new(encoding, Size::Bits32, vector, operand).put(code);
}

/// Of either class: only its number is encoded.
fn register(number: u8) -> Source {
    Source::Reg(Reg::integer(number))
}

fn vector_at(base: u8, index: usize) -> Source {
    Source::Memory(Address::at(Reg::integer(base), 16 * index as i32))
}

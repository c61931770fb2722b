//! x86-64, at the level `x86-64-v2`: SSE up to 4.2, and `popcnt`.

mod assembler;
mod encode;
mod floats;
mod frame;
mod inst;
mod opcodes;
mod select;
mod sha256;
#[cfg(test)]
mod tests;

use nytrix_base::Os;

use crate::abi::{Abi, Bank};
use crate::isa::Isa;
use crate::machine::Reg;

const RAX: u8 = 0;
const RCX: u8 = 1;
const RDX: u8 = 2;
const RBX: u8 = 3;
const RSP: u8 = 4;
const RBP: u8 = 5;
const RSI: u8 = 6;
const RDI: u8 = 7;

const SYSTEM_V: Abi = Abi {
    integers: Bank {
        arguments: &[RDI, RSI, RDX, RCX, 8, 9],
        results: &[RAX, RDX],
        clobbered: &[RAX, RCX, RDX, RSI, RDI, 8, 9, 10, 11],
        preserved: &[RBX, RBP, 12, 13, 14, 15],
    },
    floats: Bank {
        arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
        results: &[0, 1],
        clobbered: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        preserved: &[],
    },
    is_windows: false,
    float_count: Some(RAX),
    result_address: None,
    clobbers_upper_lanes: false,
};

const WIN64: Abi = Abi {
    integers: Bank {
        arguments: &[RCX, RDX, 8, 9],
        results: &[RAX],
        clobbered: &[RAX, RCX, RDX, 8, 9, 10, 11],
        preserved: &[RBX, RBP, RSI, RDI, 12, 13, 14, 15],
    },
    floats: Bank {
        arguments: &[0, 1, 2, 3],
        results: &[0],
        clobbered: &[0, 1, 2, 3, 4, 5],
        preserved: &[6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    },
    is_windows: true,
    float_count: None,
    ..SYSTEM_V
};

pub struct X86_64;

impl Isa for X86_64 {
    type Inst = inst::Inst;
    type Condition = inst::Flags;

    const STACK_POINTER: Reg = Reg::integer(RSP);

    fn abi(os: Os) -> Abi {
        if os == Os::Windows { WIN64 } else { SYSTEM_V }
    }
}

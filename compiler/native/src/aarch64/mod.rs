//! aarch64, as Armv8.0 with NEON has it.

mod encode;
mod floats;
mod frame;
mod immediates;
mod inst;
mod memory;
mod opcodes;
mod select;
#[cfg(test)]
mod tests;

use nytrix_base::Os;

use crate::abi::{Abi, Bank};
use crate::isa::Isa;
use crate::machine::Reg;

/// Never allocated, so that one machine instruction can become several.
const SCRATCH: [Reg; 2] = [Reg::integer(16), Reg::integer(17)];
const FRAME_POINTER: Reg = Reg::integer(29);
const LINK: Reg = Reg::integer(30);
/// As the base of an address, or beside an immediate to add, this number is the stack pointer.
const ZERO: Reg = Reg::integer(31);

/// `x18` belongs to the platform. What Apple does otherwise is settled before a backend runs.
const AAPCS64: Abi = Abi {
    integers: Bank {
        arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
        results: &[0, 1],
        clobbered: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        preserved: &[19, 20, 21, 22, 23, 24, 25, 26, 27, 28],
    },
    floats: Bank {
        arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
        results: &[0, 1, 2, 3],
        clobbered: &[
            0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
        ],
        preserved: &[8, 9, 10, 11, 12, 13, 14, 15],
    },
    is_windows: false,
    float_count: None,
    result_address: Some(8),
    clobbers_upper_lanes: true,
};

pub struct Aarch64;

impl Isa for Aarch64 {
    type Inst = inst::Inst;
    type Condition = inst::Condition;

    const STACK_POINTER: Reg = ZERO;

    fn abi(_: Os) -> Abi {
        AAPCS64
    }
}

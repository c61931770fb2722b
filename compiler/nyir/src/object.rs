//! What the compiler knows of values at run time. `runtime/source/tagging.ny` and `heap.ny` are the
//! other half of this contract, and describe the bits.

use serde::{Deserialize, Serialize};

use crate::Scalar;

/// A range of kinds. A heap object's header holds its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Kinds {
    pub first: u32,
    pub last: u32,
}

impl Kinds {
    pub const INT: Kinds = Kinds::only(1);
    pub const FLOAT: Kinds = Kinds::only(2);
    pub const NIL: Kinds = Kinds::only(3);
    pub const BOOL: Kinds = Kinds::only(4);
    pub const PTR: Kinds = Kinds::only(5);
    pub const FUNCTION: Kinds = Kinds::only(6);
    pub const TUPLE: Kinds = Kinds::only(7);
    pub const BUFFER: Kinds = Kinds::only(8);
    pub const STR: Kinds = Kinds::only(9);
    pub const BYTES: Kinds = Kinds::only(10);
    pub const LIST: Kinds = Kinds::only(11);
    pub const DICT: Kinds = Kinds::only(12);
    pub const SET: Kinds = Kinds::only(13);
    pub const RANGE: Kinds = Kinds::only(14);
    pub const BIGINT: Kinds = Kinds::only(15);
    /// The other structs of the runtime.
    pub const INTERNAL: Kinds = Kinds { first: 16, last: 63 };
    /// Results, and the structs and variants of the program and of `std`.
    pub const RECORD: Kinds = Kinds { first: 64, last: i32::MAX as u32 };
    pub const OK: Kinds = Kinds::only(64);
    pub const ERR: Kinds = Kinds::only(65);
    pub const ANY: Kinds = Kinds { first: 0, last: Self::RECORD.last };

    pub const fn only(kind: u32) -> Kinds {
        Kinds { first: kind, last: kind }
    }

    pub fn includes(self, other: Kinds) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    pub fn overlaps(self, other: Kinds) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

pub const NIL: u64 = 0;
pub const FALSE: u64 = 0x04;
pub const TRUE: u64 = 0x0c;
/// No program can see this value. It marks an argument or an entry that is not there.
pub const ABSENT: u64 = 0x1c;

pub const HEADER_BYTES: u32 = 8;
pub const KIND_OFFSET: u32 = 4;
/// Where the items of a tuple or a buffer start.
pub const ITEMS_OFFSET: u32 = 16;
/// The mark of an object that is never collected.
pub const PERMANENT: u64 = 0xff;

/// The header of an object in which `traced` words from word number `first` hold values.
pub fn header(kind: u32, first: u8, traced: u16) -> u64 {
    u64::from(kind) << 32 | u64::from(traced) << 16 | u64::from(first) << 8
}

pub fn kind_in_header(header: u64) -> Kinds {
    Kinds::only((header >> 32) as u32)
}

const FLOAT_BIAS: u64 = (1 << 59) + (2 << 60);

/// The tagged form of a raw constant, if it needs no box.
pub fn tag(scalar: Scalar, raw: u64) -> Option<u64> {
    match scalar {
        Scalar::Int => ((raw << 1) as i64 >> 1 == raw as i64).then_some(raw << 1 | 1),
        Scalar::Float => {
            Some(raw.wrapping_add(FLOAT_BIAS).rotate_left(4)).filter(|bits| bits & 3 == 2)
        }
        Scalar::Bool => Some(if raw == 0 { FALSE } else { TRUE }),
        Scalar::Ptr => None,
    }
}

/// The kind and the raw form of a constant that [`tag`] gave, or of `nil`.
pub fn untag(bits: u64) -> Option<(Kinds, u64)> {
    match bits {
        NIL => Some((Kinds::NIL, 0)),
        FALSE | TRUE => Some((Kinds::BOOL, u64::from(bits == TRUE))),
        _ if bits & 1 == 1 => Some((Kinds::INT, (bits as i64 >> 1) as u64)),
        _ if bits & 3 == 2 => Some((Kinds::FLOAT, bits.rotate_right(4).wrapping_sub(FLOAT_BIAS))),
        _ => None,
    }
}

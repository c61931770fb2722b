//! The input of generated programs. It is computed from a key as the program runs, so the optimizer
//! cannot fold it, and taking one use away changes no other.

use super::types::{FLOATS, INT, INTS, Type};

/// Each is a function of `prelude.ny`, which the evaluator has its own copy of.
#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    /// Not negative.
    Hash,
    Int,
    Edge,
    Step,
    Float,
    FloatEdge,
    Ints,
    Floats,
    /// What code that has seen only small ints does not expect.
    Odd,
}

/// The ends of each width, of the ints that a tagged value holds, and of those that floats hold.
#[rustfmt::skip]
pub const EDGES: [i64; 30] = [
    0, -1, 5, -7, 127, -128, 255, 256, 32767, -32768, 65535, (1 << 24) + 1, -(1 << 30),
    (1 << 31) - 2, -(1 << 31), (1 << 32) - 1, 1 << 32, (1 << 53) + 1, 1 << 60,
    (1 << 60) + (1 << 36) + 1, 1 << 61, (1 << 62) - 4, (1 << 62) - 1, 1 << 62, -(1 << 62),
    -(1 << 62) - 1, i64::MAX - 5, i64::MAX, i64::MIN + 4, i64::MIN,
];
pub const STEPS: [i64; 9] = [1, 2, 1, 3, -1, 1 << 28, 1 << 32, 1 << 62, i64::MAX];
/// The finite ones come first.
#[rustfmt::skip]
pub const FLOAT_EDGES: [f64; 17] = [
    0.1, -2.5, 0.0, -0.0, 1.0, 1e16, 5e-324, 1e-300, 1e300, 2147483648.0, 9007199254740992.0,
    9223372036854775808.0, -9223372036854775808.0, 18446744073709551616.0,
    f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];

impl Sample {
    pub fn function(self) -> &'static str {
        match self {
            Self::Hash => "some_hash",
            Self::Int => "some_int",
            Self::Edge => "some_edge",
            Self::Step => "some_step",
            Self::Float => "some_float",
            Self::FloatEdge => "some_float_edge",
            Self::Ints => "some_ints",
            Self::Floats => "some_floats",
            Self::Odd => "some_odd",
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Hash | Self::Int | Self::Edge | Self::Step => INT,
            Self::Float | Self::FloatEdge => Type::F64,
            Self::Ints => INTS,
            Self::Floats => FLOATS,
            Self::Odd => Type::Any,
        }
    }
}

pub fn hash(key: i64) -> i64 {
    let spread = key.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    ((spread ^ (spread >> 29)).wrapping_mul(6364136223846793005) >> 33) & 0xfff_ffff
}

pub fn pick<T: Copy>(table: &[T], hash: i64) -> T {
    table[hash as usize % table.len()]
}

pub fn int(key: i64) -> i64 {
    let hash = hash(key);
    if hash % 12 == 0 { pick(&EDGES, hash / 12) } else { hash / 12 % 40 - 8 }
}

pub fn float(key: i64) -> f64 {
    let hash = hash(key);
    if hash % 12 == 0 { pick(&FLOAT_EDGES, hash / 12) } else { (hash / 12 % 90 - 20) as f64 / 8.0 }
}

/// The keys of the items of a list.
pub fn items(key: i64) -> impl Iterator<Item = i64> {
    let hash = hash(key);
    let length = if hash % 8 == 0 { hash / 8 % 4 } else { 11 + hash / 8 % 4 };
    hash..hash + length
}

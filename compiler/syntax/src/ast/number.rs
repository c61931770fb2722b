//! The numeric types that a suffix or an annotation can name.

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct IntType {
    pub signed: bool,
    pub bits: u8,
}

impl IntType {
    pub const INT: IntType = IntType { signed: true, bits: 64 };
    pub const U64: IntType = IntType { signed: false, bits: 64 };

    /// The 128-bit types are computed at 64 bits.
    pub fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix(['i', 'u'])? {
            "8" => 8,
            "16" => 16,
            "32" => 32,
            "64" | "128" => 64,
            _ => return (name == "int").then_some(Self::INT),
        };
        Some(Self { signed: name.starts_with('i'), bits })
    }

    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u8::from(self.signed))) - 1
    }

    pub fn holds(self, value: &BigInt) -> bool {
        i128::try_from(value).is_ok_and(|value| (self.min()..=self.max()).contains(&value))
    }

    /// Whether every value of `other` is a value of this type.
    pub fn includes(self, other: IntType) -> bool {
        self.min() <= other.min() && other.max() <= self.max()
    }
}

impl std::fmt::Display for IntType {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::INT => f.write_str("int"),
            Self { signed, bits } => write!(f, "{}{bits}", if signed { 'i' } else { 'u' }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatType {
    F32,
    F64,
}

impl FloatType {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "f32" => Some(Self::F32),
            "f64" | "f128" => Some(Self::F64),
            _ => None,
        }
    }
}

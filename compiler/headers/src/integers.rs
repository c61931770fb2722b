//! C's integer types, their literals, and the conversions between them.

use lang_c::ast::{Integer, IntegerBase, IntegerSize};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Int {
    pub bits: u32,
    pub signed: bool,
}

impl Int {
    pub const BOOL: Int = Int { bits: 8, signed: false };
    pub const INT: Int = Int { bits: 32, signed: true };
    pub const SIZE: Int = Int { bits: 64, signed: false };

    /// The value that a conversion to this type gives.
    pub fn wrap(self, number: i128) -> Value {
        let spare = 128 - self.bits;
        let number =
            if self.signed { number << spare >> spare } else { number & ((1 << self.bits) - 1) };
        Value { number, ty: self }
    }

    pub fn holds(self, number: i128) -> bool {
        self.wrap(number).number == number
    }

    pub fn promoted(self) -> Int {
        if self.bits < 32 { Int::INT } else { self }
    }

    /// The usual arithmetic conversions.
    pub fn common(self, other: Int) -> Int {
        let (a, b) = (self.promoted(), other.promoted());
        if (a.bits, !a.signed) > (b.bits, !b.signed) { a } else { b }
    }

    pub fn name(self) -> &'static str {
        let names =
            if self.signed { ["i8", "i16", "i32", "int"] } else { ["u8", "u16", "u32", "u64"] };
        names[(self.bits / 8).ilog2() as usize]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub number: i128,
    pub ty: Int,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Int::INT.wrap(truth.into())
    }
}

/// A literal has the first type that holds it, of those that its base and its suffix allow.
pub(crate) fn integer_literal(literal: &Integer, long_bits: u32) -> Option<Value> {
    let radix = match literal.base {
        IntegerBase::Decimal => 10,
        IntegerBase::Octal => 8,
        IntegerBase::Hexadecimal => 16,
        IntegerBase::Binary => 2,
    };
    let number = u64::from_str_radix(&literal.number, radix).ok()?.into();
    let least_bits = match literal.suffix.size {
        _ if literal.suffix.imaginary => return None,
        IntegerSize::Int => 32,
        IntegerSize::Long => long_bits,
        IntegerSize::LongLong => 64,
    };
    let is_allowed = |int: &Int| {
        let unsigned = literal.suffix.unsigned;
        int.bits >= least_bits && if int.signed { !unsigned } else { unsigned || radix != 10 }
    };
    let types = [(32, true), (32, false), (64, true), (64, false)];
    let mut types = types.into_iter().map(|(bits, signed)| Int { bits, signed }).filter(is_allowed);
    Some(types.find(|int| int.holds(number))?.wrap(number))
}

/// `'a'`, or several characters such as `'RIFF'`, of which the first is the highest.
pub(crate) fn character_literal(literal: &str, char: Int) -> Option<Value> {
    let mut rest = literal.strip_prefix('\'')?.strip_suffix('\'')?.as_bytes();
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        bytes.push(if byte == b'\\' { escape(&mut rest)? } else { byte });
    }
    let number = match bytes[..] {
        [only] => char.wrap(only.into()).number,
        _ => bytes.iter().fold(0, |number, &byte| number << 8 | i128::from(byte)),
    };
    Some(Int::INT.wrap(number))
}

/// Takes what follows a backslash.
fn escape(rest: &mut &[u8]) -> Option<u8> {
    let (radix, most) = match *rest.first()? {
        b'0'..=b'7' => (8, 3),
        b'x' => {
            rest.split_off_first();
            (16, usize::MAX)
        }
        letter => {
            rest.split_off_first();
            let position = b"abtnvfr\\'\"?".iter().position(|&known| known == letter)?;
            return Some(b"\x07\x08\t\n\x0b\x0c\r\\'\"?"[position]);
        }
    };
    let length = rest.iter().take(most).take_while(|&&it| char::from(it).is_digit(radix)).count();
    u8::from_str_radix(str::from_utf8(rest.split_off(..length)?).ok()?, radix).ok()
}

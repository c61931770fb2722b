//! What a module's section says of its functions, as `docs/wasm-interface.md` gives it.

use std::borrow::Cow;

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Description {
    pub functions: Vec<Signature>,
    pub host: Vec<Signature>,
    pub records: Vec<Shape>,
    pub formula: Option<Signature>,
}

#[derive(Deserialize)]
pub(super) struct Signature {
    pub name: String,
    pub parameters: Vec<Slot>,
    #[serde(default)]
    pub constants: Vec<Slot>,
    pub result: Type,
}

#[derive(Deserialize)]
pub(super) struct Slot {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// A constant's encoding, in hexadecimal.
    #[serde(default)]
    pub value: String,
}

/// A struct, or one variant of an enum.
#[derive(Deserialize)]
pub(super) struct Shape {
    pub kind: u64,
    #[serde(rename = "type")]
    pub ty: String,
    pub variant: Option<String>,
    pub fields: Vec<Slot>,
}

impl Shape {
    pub fn name(&self) -> String {
        self.variant.as_ref().map_or(self.ty.clone(), |variant| format!("{}.{variant}", self.ty))
    }
}

#[derive(Clone, Deserialize)]
#[serde(from = "WrittenType")]
pub(super) struct Type {
    name: Cow<'static, str>,
    arguments: Vec<Type>,
}

pub(super) static ANY: Type = Type { name: Cow::Borrowed("any"), arguments: Vec::new() };

#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenType {
    Plain(String),
    Generic { name: String, arguments: Vec<Type> },
}

impl From<WrittenType> for Type {
    fn from(written: WrittenType) -> Self {
        match written {
            WrittenType::Plain(name) => Self { name: name.into(), arguments: Vec::new() },
            WrittenType::Generic { name, arguments } => Self { name: name.into(), arguments },
        }
    }
}

impl Type {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A lone argument is that of every item, also in a tuple.
    pub fn argument(&self, index: usize) -> &Type {
        match &self.arguments[..] {
            [every] => every,
            arguments => arguments.get(index).unwrap_or(&ANY),
        }
    }

    /// The length that a tuple of this type must have.
    pub fn length(&self) -> Option<usize> {
        Some(self.arguments.len()).filter(|&count| count > 1)
    }

    /// The type of a field, with the arguments of the enum `owner` in place of their numbers.
    pub fn within(&self, owner: &Type) -> Type {
        if let Ok(index) = self.name.parse() {
            return owner.argument(index).clone();
        }
        let arguments = self.arguments.iter().map(|it| it.within(owner)).collect();
        Type { name: self.name.clone(), arguments }
    }

    /// The values of an integer type, which an address counts as.
    pub fn integers(&self) -> Option<std::ops::RangeInclusive<i128>> {
        Some(match self.name() {
            "int" => i64::MIN.into()..=i64::MAX.into(),
            "i32" => i32::MIN.into()..=i32::MAX.into(),
            "i16" => i16::MIN.into()..=i16::MAX.into(),
            "i8" => i8::MIN.into()..=i8::MAX.into(),
            "u64" => 0..=u64::MAX.into(),
            "u32" | "ptr" => 0..=u32::MAX.into(),
            "u16" => 0..=u16::MAX.into(),
            "u8" => 0..=u8::MAX.into(),
            _ => return None,
        })
    }
}

/// The first word of an encoded value. Greater ones than these are records.
pub(super) mod kind {
    pub const INT: u64 = 1;
    pub const FLOAT: u64 = 2;
    pub const NIL: u64 = 3;
    pub const BOOL: u64 = 4;
    pub const TUPLE: u64 = 7;
    pub const STR: u64 = 9;
    pub const BYTES: u64 = 10;
    pub const LIST: u64 = 11;
    pub const DICT: u64 = 12;
    pub const SET: u64 = 13;
    pub const RANGE: u64 = 14;
    pub const BIGINT: u64 = 15;
    pub const OK: u64 = 64;
    pub const ERR: u64 = 65;
}

/// How deep the values that cross may nest.
pub(super) const DEEPEST: usize = 100;

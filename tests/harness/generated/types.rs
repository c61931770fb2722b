//! Static types, with the rules of `docs/language/types.md` and `operators.md`.

use std::ops::RangeInclusive;

use super::tree::Binary;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Type {
    /// Where inference starts.
    Never,
    Any,
    Nil,
    Bool,
    Int(Width),
    IntLiteral(i64),
    F32,
    F64,
    FloatLiteral,
    Str,
    Bytes,
    Raw,
    List(&'static Type),
    Dict,
    Function,
    Point,
    MaybePoint,
    Shape,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Width {
    pub bits: u32,
    pub is_signed: bool,
}

pub const INT: Type = integer(64, true);
pub const U64: Type = integer(64, false);
pub const U8: Type = integer(8, false);
pub const SIZED: [Type; 7] = [
    integer(8, true),
    integer(16, true),
    integer(32, true),
    U8,
    integer(16, false),
    integer(32, false),
    U64,
];
pub const INTS: Type = Type::List(&INT);
pub const FLOATS: Type = Type::List(&Type::F64);
pub const VALUES: Type = Type::List(&Type::Any);

/// Of the prelude's `Point`.
pub const FIELDS: [(&str, Type); 4] =
    [("u", INT), ("w", Type::F64), ("tiny", SIZED[0]), ("extra", Type::Any)];
/// Of the prelude's `Line`. A `Dot` has the first.
pub const SHAPE_FIELDS: [Type; 2] = [INT, Type::F64];

const fn integer(bits: u32, is_signed: bool) -> Type {
    Type::Int(Width { bits, is_signed })
}

impl Width {
    pub fn range(self) -> RangeInclusive<i128> {
        let count = 1i128 << self.bits;
        if self.is_signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
    }
}

impl Type {
    /// The type of a binding that is given only such values.
    pub fn settled(self) -> Self {
        match self {
            Self::IntLiteral(_) => INT,
            Self::FloatLiteral => Self::F64,
            _ => self,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.settled(), Self::Int(_))
    }

    pub fn is_number(self) -> bool {
        matches!(self.settled(), Self::Int(_) | Self::F32 | Self::F64)
    }

    /// What indexing or a `for` gives.
    pub fn item(self) -> Option<Self> {
        match self {
            Self::List(item) => Some(*item),
            Self::Bytes => Some(INT),
            Self::Any | Self::Never => Some(self),
            _ => None,
        }
    }

    /// "Of all that is assigned to it, if that is one type; else `any`."
    pub fn join(self, other: Self) -> Self {
        match (self.settled(), other.settled()) {
            (Self::Never, only) | (only, Self::Never) => only,
            (a, b) if a == b => a,
            (Self::List(_), Self::List(_)) => VALUES,
            _ => Self::Any,
        }
    }

    pub fn converts_to(self, wanted: Self) -> bool {
        match (self, wanted) {
            (Self::Never | Self::Any, _) | (_, Self::Any) => true,
            (Self::IntLiteral(value), Self::Int(width)) => width.range().contains(&value.into()),
            (Self::Int(_), Self::Int(_)) | (Self::Nil | Self::Point, Self::MaybePoint) => true,
            (_, Self::F32 | Self::F64) => self.is_number(),
            (Self::List(a), Self::List(b)) => a == b || [a, b].contains(&&Self::Any),
            _ => self == wanted,
        }
    }

    /// "A literal takes the other operand's type if it fits."
    pub fn beside(self, other: Self) -> Self {
        match (self, other) {
            (Self::IntLiteral(_), Self::Int(_)) if self.converts_to(other) => other,
            (Self::FloatLiteral, Self::F32) => other,
            _ => self.settled(),
        }
    }
}

/// The type in which `op` computes, if the operands suit it.
pub fn arithmetic(op: Binary, left: Type, right: Type) -> Option<Type> {
    let (a, b) = (left.beside(right), right.beside(left));
    let suits =
        |ty: Type| ty == Type::Any || ty.is_integer() || op.takes_floats() && ty.is_number();
    match (a, b) {
        (Type::Never, _) | (_, Type::Never) => Some(Type::Never),
        _ if !suits(a) || !suits(b) => None,
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        _ if op.shifts() => Some(left.settled()),
        (Type::F64, _) | (_, Type::F64) => Some(Type::F64),
        (Type::F32, _) | (_, Type::F32) => Some(Type::F32),
        (Type::Int(a), Type::Int(b)) => Some(mixed(a, b)),
        _ => None,
    }
}

fn mixed(a: Width, b: Width) -> Type {
    let (narrow, wide) = if a.bits < b.bits { (a, b) } else { (b, a) };
    if a.is_signed == b.is_signed || wide.is_signed && wide.bits > narrow.bits {
        Type::Int(wide)
    } else if [a, b].map(Type::Int).contains(&U64) {
        U64
    } else {
        INT
    }
}

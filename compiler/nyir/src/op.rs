//! Types and operations.

use serde::{Deserialize, Serialize};

use crate::object::Kinds;
use crate::{DataId, FuncId, GlobalId, Slot};

/// An enum whose variants have names in the text form.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn named(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

named! { #[derive(Default)] Type {
    I32 = "i32",
    I64 = "i64",
    F32 = "f32",
    F64 = "f64",
    /// A module has pointers of one width: see [`Function::pointer`](crate::Function::pointer).
    #[default]
    Ptr32 = "ptr",
    Ptr64 = "ptr64",
    /// A tagged dynamic value: the only type that the collector sees.
    Val = "val",
    /// Vectors of two lanes. They live only inside a function.
    I64x2 = "i64x2",
    F64x2 = "f64x2",
}}

impl Type {
    /// For a vector, those of one lane.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::I32 | Type::F32 | Type::Ptr32 => 32,
            Type::I64 | Type::F64 | Type::Ptr64 | Type::Val | Type::I64x2 | Type::F64x2 => 64,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64 | Type::F64x2)
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Ptr32 | Type::Ptr64)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, Type::I64x2 | Type::F64x2)
    }

    /// The type of a vector's lanes. Any other type is its own.
    pub fn lane(self) -> Type {
        match self {
            Type::I64x2 => Type::I64,
            Type::F64x2 => Type::F64,
            scalar => scalar,
        }
    }

    /// The vector that has lanes of this type.
    pub fn vector(self) -> Option<Type> {
        match self {
            Type::I64 => Some(Type::I64x2),
            Type::F64 => Some(Type::F64x2),
            _ => None,
        }
    }

    /// All ones, at this width. A value's bits are always held zero-extended.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

named! {
    /// Integer operations wrap, and take a shift count modulo the width. Integer division traps
    /// on a zero divisor and on overflow, so lowering tests first.
    BinaryOp {
    Add = "add",
    Sub = "sub",
    Mul = "mul",
    Div = "div",
    DivUnsigned = "udiv",
    Rem = "rem",
    RemUnsigned = "urem",
    And = "and",
    Or = "or",
    Xor = "xor",
    Shl = "shl",
    Shr = "shr",
    ShrUnsigned = "ushr",
    Rotl = "rotl",
}}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::ShrUnsigned)
    }

    pub fn is_division(self) -> bool {
        (Self::Div..=Self::RemUnsigned).contains(&self)
    }
}

named! { Condition {
    Equal = "eq",
    NotEqual = "ne",
    Less = "lt",
    LessEqual = "le",
    LessUnsigned = "ult",
    LessEqualUnsigned = "ule",
}}

impl Condition {
    /// The opposite test on integers, and whether it takes its operands swapped.
    pub fn inverse(self) -> (Condition, bool) {
        match self {
            Self::Equal => (Self::NotEqual, false),
            Self::NotEqual => (Self::Equal, false),
            Self::Less => (Self::LessEqual, true),
            Self::LessEqual => (Self::Less, true),
            Self::LessUnsigned => (Self::LessEqualUnsigned, true),
            Self::LessEqualUnsigned => (Self::LessUnsigned, true),
        }
    }
}

named! { UnaryOp {
    Neg = "neg",
    Abs = "abs",
    Sqrt = "sqrt",
    Floor = "floor",
    Ceil = "ceil",
    Trunc = "trunc",
    LeadingZeros = "clz",
    TrailingZeros = "ctz",
    CountOnes = "popcnt",
    /// Copies the sign of the low 8, 16 or 32 bits of an `i64` upward.
    Extend8 = "extend8",
    Extend16 = "extend16",
    Extend32 = "extend32",
    /// To another integer type: drops high bits, or adds zeros.
    Resize = "resize",
    /// To another type of the same width.
    Bitcast = "bitcast",
    IntToFloat = "int_to_float",
    UintToFloat = "uint_to_float",
    /// Toward zero; saturates, and gives 0 for `nan`.
    FloatToInt = "float_to_int",
    FloatToUint = "float_to_uint",
    /// Between `f32` and `f64`.
    Round = "round",
}}

named! {
    /// What can be tagged.
    Scalar {
    Int = "int",
    Float = "float",
    Bool = "bool",
    Ptr = "ptr",
}}

impl Scalar {
    pub fn raw_type(self, pointer: Type) -> Type {
        match self {
            Scalar::Int => Type::I64,
            Scalar::Float => Type::F64,
            Scalar::Bool => Type::I32,
            Scalar::Ptr => pointer,
        }
    }

    pub fn kinds(self) -> Kinds {
        match self {
            Scalar::Int => Kinds::INT,
            Scalar::Float => Kinds::FLOAT,
            Scalar::Bool => Kinds::BOOL,
            Scalar::Ptr => Kinds::PTR,
        }
    }
}

named! {
    /// The bytes that an access moves. A narrow load is zero-extended.
    Width {
    One = "1",
    Two = "2",
    Four = "4",
    Eight = "8",
}}

impl Width {
    pub fn bytes(self) -> u32 {
        1 << self as u32
    }

    pub fn of_bits(bits: u32) -> Width {
        match bits {
            ..=8 => Width::One,
            9..=16 => Width::Two,
            17..=32 => Width::Four,
            _ => Width::Eight,
        }
    }
}

named! {
    /// What a pass knows of how often code runs.
    Hint {
    /// Ordinary runs do not come here.
    Cold = "cold",
    /// This loop does only the passes that a faster one leaves over.
    Remainder = "remainder",
}}

/// A class of memory. Accesses of different classes never overlap, except that `RAW` covers
/// `VALUES` and `NUMBERS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alias(pub(crate) u8);

impl Alias {
    pub const COUNT: usize = 64;
    /// Raw memory, and the tails of objects.
    pub const RAW: Alias = Alias(0);
    /// Fields that only their object's construction writes.
    pub const IMMUTABLE: Alias = Alias(1);
    /// The items of a buffer or a tuple that are values, and those that are raw numbers.
    pub const VALUES: Alias = Alias(7);
    pub const NUMBERS: Alias = Alias(63);

    /// A field of the list, whose lengths are worth classes that nothing shares.
    pub fn list_field(index: usize) -> Alias {
        Alias(2 + (index % 5) as u8)
    }

    pub fn field(kind: u32, index: usize) -> Alias {
        Alias(8 + ((kind as usize * 7 + index) % 37) as u8)
    }

    pub fn global(global: GlobalId) -> Alias {
        Alias(45 + (global.as_u32() % 18) as u8)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// This class in a set of classes.
    pub fn bit(self) -> u64 {
        1 << self.0
    }

    /// The set of the classes that a store of this one may change.
    pub fn overlapping(self) -> u64 {
        match self {
            Self::RAW => self.bit() | Self::VALUES.bit() | Self::NUMBERS.bit(),
            Self::VALUES | Self::NUMBERS => self.bit() | Self::RAW.bit(),
            _ => self.bit(),
        }
    }

    pub fn overlaps(self, other: Alias) -> bool {
        self.overlapping() & other.bit() != 0
    }

    /// Whether every object of the right kind has such a place, so that no check guards it.
    pub fn is_field(self) -> bool {
        !Self::RAW.overlaps(self)
    }
}

/// The bytes at `base + offset`, or at `base + offset + index * width`. A vector's second lane
/// follows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub width: Width,
    pub offset: u32,
    pub alias: Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    // These five stand in no block, and are available everywhere.
    Param(u32),
    Const(u64),
    /// The address of static data; as a `val`, the object that is there.
    Data(DataId),
    /// What `CallIndirect` takes.
    Func(FuncId),
    /// The first address after all static data.
    HeapStart,

    Phi,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Gives an `i32` that is 0 or 1; for vectors, an `i64x2` whose lanes are 0 or -1.
    Compare(Condition),
    /// `condition, if_true, if_false`
    Select,
    /// The vector that has these two lanes.
    Pair,
    /// The first or the second lane of a vector.
    Lane(u8),
    /// Does nothing.
    Hint(Hint),

    Tag(Scalar),
    /// Only for a value of that kind.
    Untag(Scalar),
    Is(Kinds),
    /// Its operand, known here to be of these kinds. It never moves, so the accesses that use it
    /// stay behind the test that justifies them.
    Narrow(Kinds),
    /// An object with this header, of as many bytes as the operand says. `Init`s follow at once.
    New(u64),
    /// The address of an object, which stays alive while a pointer derived from this is in use.
    Address,

    /// `base` or `base, index`, where the base is a `ptr` or an object.
    Load(Access),
    /// As `Load`, followed by the value.
    Store(Access),
    /// A `Store` into an object that nothing else has seen yet.
    Init(Access),
    GlobalGet(GlobalId),
    GlobalSet(GlobalId),
    SlotGet(Slot),
    SlotSet(Slot),
    /// `to, from, size`; the ranges may overlap.
    MemoryCopy,
    /// `to, byte, size`
    MemoryFill,
    /// Native only: roughly where the call stack ends now. It grows downward.
    StackPointer,
    /// Native only: the address of this many bytes in the function's frame, aligned to 16.
    Scratch(u32),
    /// Linear memory only, as is `HeapStart`. In pages.
    MemorySize,
    /// Gives the old number of pages, or -1.
    MemoryGrow,

    Call(FuncId),
    /// `function, arguments...`
    CallIndirect,
}

impl Op {
    #[inline]
    pub fn floats(self) -> bool {
        matches!(self, Op::Param(_) | Op::Const(_) | Op::Data(_) | Op::Func(_) | Op::HeapStart)
    }

    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call(_) | Op::CallIndirect)
    }

    /// Whether the result depends on the operands alone, and nothing else happens.
    #[inline]
    pub fn is_pure(self) -> bool {
        matches!(self, Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select)
            || matches!(self, Op::Pair | Op::Lane(_))
            || matches!(self, Op::Tag(_) | Op::Untag(_) | Op::Is(_) | Op::Narrow(_) | Op::Address)
    }

    /// Whether the instruction matters even if its result is unused.
    #[inline]
    pub fn has_effect(self) -> bool {
        self.is_call()
            || self.writes() != 0
            || matches!(self, Op::Init(_) | Op::SlotSet(_) | Op::Hint(_))
    }

    /// Whether it has a form that works on each lane of vectors of `lane`s. A shift takes one
    /// count, a scalar, for both lanes.
    pub fn has_vector_form(self, lane: Type) -> bool {
        use UnaryOp::{Abs, Ceil, Floor, Neg, Sqrt, Trunc};
        match (self, lane) {
            (Op::Unary(op), Type::F64) => matches!(op, Neg | Abs | Sqrt | Floor | Ceil | Trunc),
            (Op::Binary(op), Type::F64) => op <= BinaryOp::Div,
            (Op::Binary(op), Type::I64) => !op.is_division() && op != BinaryOp::Rotl,
            (Op::Compare(condition), Type::I64 | Type::F64) => condition <= Condition::LessEqual,
            _ => false,
        }
    }

    /// The class that a load or a read of a global depends on.
    #[inline]
    pub fn reads(self) -> Option<Alias> {
        match self {
            Op::Load(access) => Some(access.alias),
            Op::GlobalGet(global) => Some(Alias::global(global)),
            _ => None,
        }
    }

    /// The set of classes that it changes, leaving aside what a callee does.
    #[inline]
    pub fn writes(self) -> u64 {
        match self {
            Op::Store(access) => access.alias.overlapping(),
            Op::GlobalSet(global) => Alias::global(global).bit(),
            Op::MemoryCopy | Op::MemoryFill | Op::MemoryGrow => Alias::RAW.overlapping(),
            _ => 0,
        }
    }

    /// The runtime function that this becomes a call of, once optimization is over.
    #[inline]
    pub fn helper(self) -> Option<&'static str> {
        Some(match self {
            Op::Tag(Scalar::Int) => "tag_int",
            Op::Tag(Scalar::Float) => "tag_float",
            Op::Tag(Scalar::Bool) => "tag_bool",
            Op::Tag(Scalar::Ptr) => "tag_ptr",
            Op::Untag(Scalar::Int) => "untag_int",
            Op::Untag(Scalar::Float) => "untag_float",
            Op::Untag(Scalar::Bool) => "untag_bool",
            Op::Untag(Scalar::Ptr) => "untag_ptr",
            Op::Is(Kinds::INT) => "holds_int",
            Op::Is(Kinds::FLOAT) => "holds_float",
            Op::Is(Kinds::BOOL) => "holds_bool",
            Op::Is(Kinds::PTR) => "holds_ptr",
            Op::Is(Kinds::NIL) => "holds_nil",
            Op::Is(_) => "holds_object",
            Op::New(_) => "allocate",
            _ => return None,
        })
    }
}

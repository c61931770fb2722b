//! A C function's type, with just what decides how it is called.

use nytrix_nyir::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
}

/// A scalar inside a struct, or inside a struct that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u32,
    /// A float has 4 or 8 bytes, an integer up to 16.
    pub size: u32,
    pub class: Class,
}

/// A struct that is not empty, and is aligned to 16 at most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aggregate {
    pub size: u32,
    pub align: u32,
    /// The largest alignment of a member, which leaves out what the struct as a whole asks for.
    pub member_align: u32,
    /// In order. They may be left out beyond [`Aggregate::LARGEST_IN_REGISTERS`].
    pub parts: Vec<Part>,
}

impl Aggregate {
    /// Four doubles, on aarch64.
    pub const LARGEST_IN_REGISTERS: u32 = 32;

    /// The offset and the size of each run of eight bytes. The last may be shorter.
    pub(crate) fn words(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.size).step_by(8).map(|offset| (offset, (self.size - offset).min(8)))
    }
}

/// The type of an argument or a result, and how the natural form holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An `i64`. What goes to C is extended from this many bytes; what comes from C has anything
    /// above them.
    Integer(u32),
    Pointer,
    F32,
    F64,
    /// Its address. The address for a result is the first parameter; a caller leaves room there
    /// for a whole number of words, and a callee writes just the struct.
    Aggregate(Aggregate),
    /// A variadic argument whose class is known only when the call is made: its bits as an `i64`,
    /// then an `i32` that is set for an `f64`. Only more of these may follow it.
    Undecided,
}

impl Shape {
    fn natural_types(&self) -> &'static [Type] {
        match self {
            Shape::Integer(_) => &[Type::I64],
            Shape::Pointer | Shape::Aggregate(_) => &[Type::Ptr64],
            Shape::F32 => &[Type::F32],
            Shape::F64 => &[Type::F64],
            Shape::Undecided => &[Type::I64, Type::I32],
        }
    }

    /// The register that a scalar takes.
    pub(crate) fn register(&self) -> Type {
        match self {
            Shape::F32 => Type::F32,
            Shape::F64 => Type::F64,
            _ => Type::I64,
        }
    }

    pub(crate) fn size(&self) -> u32 {
        match self {
            Shape::Integer(size) | Shape::Aggregate(Aggregate { size, .. }) => *size,
            Shape::F32 => 4,
            Shape::Pointer | Shape::F64 | Shape::Undecided => 8,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Shape>,
    /// What one call passes for a `...`: scalars of eight bytes. Only an import can have it.
    pub variadic: Option<Vec<Shape>>,
    pub result: Option<Shape>,
}

/// An argument, with its first parameter in the natural form.
pub(crate) struct Argument<'s> {
    pub shape: &'s Shape,
    pub param: usize,
    pub is_variadic: bool,
}

impl Signature {
    fn returns_aggregate(&self) -> bool {
        matches!(self.result, Some(Shape::Aggregate(_)))
    }

    pub fn natural_params(&self) -> Vec<Type> {
        let result = self.returns_aggregate().then_some(Type::Ptr64);
        let arguments = self.arguments().flat_map(|argument| argument.shape.natural_types());
        result.into_iter().chain(arguments.copied()).collect()
    }

    pub fn natural_result(&self) -> Option<Type> {
        let scalar = self.result.as_ref().filter(|_| !self.returns_aggregate());
        scalar.map(|shape| shape.natural_types()[0])
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = Argument<'_>> {
        let mut next = usize::from(self.returns_aggregate());
        let shapes = self.parameters.iter().chain(self.variadic.iter().flatten());
        shapes.enumerate().map(move |(position, shape)| {
            let param = next;
            next += shape.natural_types().len();
            Argument { shape, param, is_variadic: position >= self.parameters.len() }
        })
    }
}

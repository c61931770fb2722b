//! C's types, as far as Nytrix can tell them apart. None holds a chain of others, so no typedef
//! makes a walk deep.

use std::rc::Rc;

use nytrix_base::SmolStr;

use crate::integers::Int;

/// A struct, a union or an array of one header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AggregateId(pub(crate) usize);

#[derive(Clone)]
pub(crate) struct CType {
    pub kind: Kind,
    /// What a typedef has put in place of the natural alignment.
    pub align: Option<u64>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Void,
    Scalar(Scalar),
    Pointer(Pointee),
    /// A struct or a union.
    Aggregate(AggregateId),
    Array(AggregateId),
    Function(Rc<Prototype>),
    /// What Nytrix has no type for, as a message calls it. With a measure, a struct can hold it.
    Foreign(SmolStr, Option<Measure>),
}

#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Bool,
    /// Neither `signed` nor `unsigned`, so a pointer to it is text.
    Char(Int),
    Int(Int),
    Float,
    Double,
}

#[derive(Clone, Copy)]
pub(crate) enum Pointee {
    Scalar(Scalar),
    Pointer,
    Aggregate(AggregateId),
    Function,
    Other,
}

pub(crate) struct Prototype {
    pub parameters: Vec<(Option<SmolStr>, CType)>,
    pub variadic: bool,
    pub result: CType,
}

#[derive(Clone, Copy)]
pub(crate) struct Measure {
    pub size: u64,
    pub align: u64,
}

impl Measure {
    pub const fn of_scalar(size: u64) -> Self {
        Self { size, align: size }
    }
}

impl Scalar {
    pub fn size(self) -> u64 {
        match self {
            Scalar::Bool => 1,
            Scalar::Char(int) | Scalar::Int(int) => u64::from(int.bits / 8),
            Scalar::Float => 4,
            Scalar::Double => 8,
        }
    }

    /// In Nytrix.
    pub fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::Char(int) | Scalar::Int(int) => int.name(),
            Scalar::Float => "f32",
            Scalar::Double => "f64",
        }
    }
}

impl CType {
    pub fn foreign(what: impl Into<SmolStr>, measure: Option<Measure>) -> Self {
        Kind::Foreign(what.into(), measure).into()
    }

    pub fn pointer(&self) -> Self {
        let pointee = match self.kind {
            Kind::Scalar(scalar) => Pointee::Scalar(scalar),
            Kind::Pointer(_) => Pointee::Pointer,
            Kind::Aggregate(id) => Pointee::Aggregate(id),
            Kind::Function(_) => Pointee::Function,
            Kind::Void | Kind::Array(_) | Kind::Foreign(..) => Pointee::Other,
        };
        Kind::Pointer(pointee).into()
    }

    /// As a parameter, an array or a function is a pointer.
    pub fn decayed(self) -> Self {
        if matches!(self.kind, Kind::Array(_) | Kind::Function(_)) { self.pointer() } else { self }
    }
}

impl From<Kind> for CType {
    fn from(kind: Kind) -> Self {
        Self { kind, align: None }
    }
}

impl From<Scalar> for CType {
    fn from(scalar: Scalar) -> Self {
        Kind::Scalar(scalar).into()
    }
}

impl From<Int> for CType {
    fn from(int: Int) -> Self {
        Scalar::Int(int).into()
    }
}

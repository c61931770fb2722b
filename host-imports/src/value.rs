//! What crosses between a host and a module.

/// A copy of a Nytrix value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    /// In decimal. A `u64` that no `i64` can hold is one too.
    Bigint(String),
    Float(f64),
    Str(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Range {
        start: i64,
        stop: i64,
        step: i64,
    },
    Ok(Box<Value>),
    Err(Box<Value>),
    /// A struct, or a variant that is named as `Shape.Circle`. Its fields are in their order.
    Record {
        name: String,
        fields: Vec<Value>,
    },
}

impl Value {
    /// The type that a binding gets when only this value is known of it.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Nil => "any",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Bigint(_) => "bigint",
            Self::Float(_) => "f64",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::Range { .. } => "range",
            Self::Ok(_) | Self::Err(_) => "Result",
            Self::Record { name, .. } => name.split('.').next().unwrap_or(name),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Str(value.to_owned())
    }
}

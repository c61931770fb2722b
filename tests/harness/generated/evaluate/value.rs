//! Values, and how `print` shows them.

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;

use super::{Outcome, Stop};
use crate::generated::tree::{Block, Signature};

pub type Shared<T> = Rc<RefCell<T>>;

/// Deeper values are cut off, which the manual describes only for lists.
const DEEPEST_SHOWN: usize = 3;

#[derive(Clone)]
pub enum Value<'p> {
    Nil,
    Bool(bool),
    /// Of any type: a sized integer is its value, and a `bigint` is one past 64 bits.
    Int(BigInt),
    Float(f64),
    Str(Rc<str>),
    /// Also raw memory.
    Bytes(Shared<Vec<u8>>),
    List(Shared<Vec<Value<'p>>>),
    Dict(Shared<Vec<(i64, Value<'p>)>>),
    Point(Shared<Vec<Value<'p>>>),
    Shape(Rc<[Value<'p>]>),
    Function(Rc<Function<'p>>),
}

pub struct Function<'p> {
    pub signature: &'p Signature,
    pub body: &'p Block,
    /// A closure's own copy of the variables around it.
    pub captured: Option<RefCell<Vec<Value<'p>>>>,
}

pub fn shared<T>(contents: T) -> Shared<T> {
    Rc::new(RefCell::new(contents))
}

impl<'p> Value<'p> {
    pub fn int(value: impl Into<BigInt>) -> Self {
        Self::Int(value.into())
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(shared(items.into_iter().collect()))
    }

    pub fn show(&self) -> Outcome<'p, String> {
        self.show_at(0, false)
    }

    fn show_at(&self, depth: usize, quotes: bool) -> Outcome<'p, String> {
        let all = |items: &[Self], quotes| {
            let shown = items.iter().map(|item| item.show_at(depth + 1, quotes));
            shown.collect::<Outcome<Vec<_>>>().map(|shown| shown.join(", "))
        };
        Ok(match self {
            _ if depth > DEEPEST_SHOWN => return Err(Stop::Refused("printing a deep value")),
            Self::Nil => "nil".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => show_float(*value),
            Self::Str(text) if quotes => format!("{text:?}"),
            Self::Str(text) => text.to_string(),
            Self::List(items) => format!("[{}]", all(&items.borrow(), quotes)?),
            Self::Dict(entries) => {
                let mut shown = Vec::new();
                for (key, value) in entries.borrow().iter() {
                    shown.push(format!("{key}: {}", value.show_at(depth + 1, quotes)?));
                }
                format!("{{{}}}", shown.join(", "))
            }
            Self::Point(fields) => format!("Point({})", all(&fields.borrow(), true)?),
            Self::Shape(fields) => match fields.len() {
                0 => "Shape.Blank".to_owned(),
                1 => format!("Shape.Dot({})", all(fields, true)?),
                _ => format!("Shape.Line({})", all(fields, true)?),
            },
            Self::Bytes(_) | Self::Function(_) => return Err(Stop::Refused("printing no data")),
        })
    }
}

/// The fewest digits that identify it, with an exponent below 1e-6 and from 1e21.
pub fn show_float(value: f64) -> String {
    if !value.is_finite() || value == 0.0 {
        return value.to_string().to_lowercase();
    }
    let sign = if value < 0.0 { "-" } else { "" };
    let (digits, exponent) = shortest_digits(value.abs());
    let whole = exponent + 1;
    let magnitude = match exponent {
        0..=20 if digits.len() <= whole as usize => format!("{digits:0<0$}", whole as usize),
        0..=20 => with_point(&digits, whole as usize),
        -6..0 => format!("0.{}{digits}", "0".repeat(-whole as usize)),
        _ if digits.len() == 1 => format!("{digits}e{exponent:+}"),
        _ => format!("{}e{exponent:+}", with_point(&digits, 1)),
    };
    format!("{sign}{magnitude}")
}

fn with_point(digits: &str, after: usize) -> String {
    format!("{}.{}", &digits[..after], &digits[after..])
}

fn shortest_digits(value: f64) -> (String, i32) {
    let split = |text: &str| {
        let (digits, exponent) = text.split_once('e').expect("it was asked for");
        (digits.replace('.', ""), exponent.parse().expect("Rust wrote it"))
    };
    let shortest: (String, i32) = split(&format!("{value:e}"));
    // Of two that are equally short and equally near, this is the even one.
    let nearest = format!("{value:.*e}", shortest.0.len() - 1);
    if nearest.parse() == Ok(value) { split(&nearest) } else { shortest }
}

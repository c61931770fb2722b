//! Checks a value against its declared type, and writes it as a module reads it.

use std::ops::RangeInclusive;

use wasmtime::Val;

use super::description::{ANY, DEEPEST, Shape, Type, kind};
use crate::Value;

/// Why a value does not fit, and where in it.
pub(super) struct Misfit {
    path: String,
    expected: String,
}

impl Misfit {
    fn new(expected: impl Into<String>) -> Self {
        Self { path: String::new(), expected: expected.into() }
    }

    fn of_type(ty: &Type) -> Self {
        Self::new(format!("of the type {}", ty.name()))
    }

    fn inside(self, step: std::fmt::Arguments) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }

    pub fn message(&self, place: &str) -> String {
        format!("`{place}{}` must be {}", self.path, self.expected)
    }
}

/// The one Wasm value that a number or a bool crosses as. Other types give `None`.
pub(super) fn scalar(value: &Value, ty: &Type) -> Option<Result<Val, Misfit>> {
    Some(match ty.name() {
        "f64" => float(value, ty).map(Val::from),
        "f32" => float(value, ty).map(|float| Val::from(float as f32)),
        "bool" => match value {
            &Value::Bool(truth) => Ok(Val::I32(truth.into())),
            _ => Err(Misfit::of_type(ty)),
        },
        "ptr" => integer(value, ty, ty.integers()?).map(|address| Val::I32(address as i32)),
        _ => integer(value, ty, ty.integers()?).map(|whole| Val::I64(whole as i64)),
    })
}

fn float(value: &Value, ty: &Type) -> Result<f64, Misfit> {
    let float = match *value {
        Value::Float(float) => float,
        Value::Int(whole) => whole as f64,
        _ => return Err(Misfit::of_type(ty)),
    };
    Ok(if ty.name() == "f32" { (float as f32).into() } else { float })
}

fn integer(value: &Value, ty: &Type, range: RangeInclusive<i128>) -> Result<i128, Misfit> {
    let whole = match value {
        &Value::Int(whole) => whole.into(),
        Value::Bigint(digits) => digits.parse().unwrap_or(i128::MAX),
        _ => return Err(Misfit::of_type(ty)),
    };
    if range.contains(&whole) {
        Ok(whole)
    } else {
        Err(Misfit::new(format!("within the range of {}", ty.name())))
    }
}

pub(super) fn encode(value: &Value, ty: &Type, records: &[Shape]) -> Result<Vec<u8>, Misfit> {
    let mut encoder = Encoder { bytes: Vec::new(), records, depth: 0 };
    encoder.value(value, ty)?;
    Ok(encoder.bytes)
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    records: &'a [Shape],
    depth: usize,
}

impl Encoder<'_> {
    fn value(&mut self, value: &Value, mut ty: &Type) -> Result<(), Misfit> {
        while ty.name() == "nullable" {
            ty = if *value == Value::Nil { &ANY } else { ty.argument(0) };
        }
        if let "f64" | "f32" = ty.name() {
            self.words(&[kind::FLOAT, float(value, ty)?.to_bits()]);
        } else if let Some(range) = ty.integers() {
            let whole = integer(value, ty, range)?;
            match i64::try_from(whole) {
                Ok(small) => self.words(&[kind::INT, small as u64]),
                Err(_) => self.sized(kind::BIGINT, whole.to_string().as_bytes()),
            }
        } else if !is_of(value, ty.name()) {
            return Err(Misfit::of_type(ty));
        } else if self.depth == DEEPEST {
            return Err(Misfit::new(format!("nested at most {DEEPEST} deep")));
        } else {
            self.depth += 1;
            self.contents(value, ty)?;
            self.depth -= 1;
        }
        Ok(())
    }

    fn contents(&mut self, value: &Value, ty: &Type) -> Result<(), Misfit> {
        match value {
            Value::Nil => self.words(&[kind::NIL]),
            &Value::Bool(truth) => self.words(&[kind::BOOL, truth.into()]),
            Value::Int(whole) if ty.name() == "bigint" => {
                self.sized(kind::BIGINT, whole.to_string().as_bytes());
            }
            &Value::Int(whole) => self.words(&[kind::INT, whole as u64]),
            Value::Float(float) => self.words(&[kind::FLOAT, float.to_bits()]),
            Value::Bigint(text) => {
                let digits = text.strip_prefix('-').unwrap_or(text);
                if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                    return Err(Misfit::new("a whole number in decimal"));
                }
                self.sized(kind::BIGINT, text.as_bytes());
            }
            Value::Str(text) => self.sized(kind::STR, text.as_bytes()),
            Value::Bytes(bytes) => self.sized(kind::BYTES, bytes),
            &Value::Range { start, stop, step } => {
                self.words(&[kind::RANGE, start as u64, stop as u64, step as u64]);
            }
            Value::List(items) => self.items(kind::LIST, items, ty)?,
            Value::Set(items) => self.items(kind::SET, items, ty)?,
            Value::Tuple(items)
                if let Some(length) = ty.length().filter(|&it| it != items.len()) =>
            {
                return Err(Misfit::new(format!("a tuple of {length}")));
            }
            Value::Tuple(items) => self.items(kind::TUPLE, items, ty)?,
            Value::Dict(entries) => self.entries(entries, ty)?,
            Value::Ok(payload) => {
                self.words(&[kind::OK, 1]);
                self.value(payload, ty.argument(0))?;
            }
            Value::Err(payload) => {
                self.words(&[kind::ERR, 1]);
                self.value(payload, ty.argument(1))?;
            }
            Value::Record { name, fields } => self.record(name, fields, ty)?,
        }
        Ok(())
    }

    fn items(&mut self, kind: u64, items: &[Value], ty: &Type) -> Result<(), Misfit> {
        self.words(&[kind, items.len() as u64]);
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.value(item, ty.argument(index))
                .map_err(|why| why.inside(format_args!("[{index}]")))
        })
    }

    fn entries(&mut self, entries: &[(Value, Value)], ty: &Type) -> Result<(), Misfit> {
        self.words(&[kind::DICT, 2 * entries.len() as u64]);
        for (key, item) in entries {
            let shown = if let Value::Str(key) = key { key } else { "…" };
            self.value(key, ty.argument(0)).map_err(|why| why.inside(format_args!(".keys[…]")))?;
            self.value(item, ty.argument(1))
                .map_err(|why| why.inside(format_args!("[{shown}]")))?;
        }
        Ok(())
    }

    fn record(&mut self, name: &str, fields: &[Value], ty: &Type) -> Result<(), Misfit> {
        let fits = |shape: &&Shape| shape.name() == name && shape.fields.len() == fields.len();
        let shape = self.records.iter().find(fits);
        let shape = shape.ok_or(Misfit::new("a record of the program, with all its fields"))?;
        self.words(&[shape.kind, fields.len() as u64]);
        fields.iter().zip(&shape.fields).try_for_each(|(value, field)| {
            self.value(value, &field.ty.within(ty))
                .map_err(|why| why.inside(format_args!(".{}", field.name)))
        })
    }

    fn words(&mut self, words: &[u64]) {
        self.bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn sized(&mut self, kind: u64, bytes: &[u8]) {
        self.words(&[kind, bytes.len() as u64]);
        self.bytes.extend(bytes);
    }
}

fn is_of(value: &Value, ty: &str) -> bool {
    match (value, ty) {
        (_, "any") | (Value::Nil, "nil") | (Value::Int(_), "bigint") => true,
        _ => value.type_name() == ty,
    }
}

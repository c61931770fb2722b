//! Reads a value that a module wrote. The module may have written anything.

use wasmtime::Val;

use super::description::{DEEPEST, Shape, Type, kind};
use crate::Value;

/// The number or the bool that one Wasm value is. Other types give `None`.
pub(super) fn scalar(value: &Val, ty: &Type) -> Option<Value> {
    Some(match (*value, ty.name()) {
        (Val::F64(bits), _) => Value::Float(f64::from_bits(bits)),
        (Val::F32(bits), _) => Value::Float(f32::from_bits(bits).into()),
        (Val::I64(whole), _) => integer(whole as u64, ty),
        (Val::I32(truth), "bool") => Value::Bool(truth != 0),
        (Val::I32(address), "ptr") => Value::Int(address.cast_unsigned().into()),
        _ => return None,
    })
}

fn integer(bits: u64, ty: &Type) -> Value {
    match bits.cast_signed() {
        ..0 if ty.name() == "u64" => Value::Bigint(bits.to_string()),
        whole => Value::Int(whole),
    }
}

/// The value that `bytes` start with.
pub(super) fn decode(bytes: &[u8], records: &[Shape]) -> Option<Value> {
    Decoder { rest: bytes, records }.value(0)
}

struct Decoder<'a> {
    rest: &'a [u8],
    records: &'a [Shape],
}

impl<'a> Decoder<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let inner = Some(depth + 1).filter(|_| depth <= DEEPEST)?;
        Some(match self.word()? {
            kind::NIL => Value::Nil,
            kind::BOOL => Value::Bool(self.word()? != 0),
            kind::INT => Value::Int(self.word()?.cast_signed()),
            kind::FLOAT => Value::Float(f64::from_bits(self.word()?)),
            kind::STR => Value::Str(String::from_utf8_lossy(self.sized()?).into()),
            kind::BIGINT => Value::Bigint(String::from_utf8_lossy(self.sized()?).into()),
            kind::BYTES => Value::Bytes(self.sized()?.to_vec()),
            kind::RANGE => {
                let [start, stop, step] = [self.word()?, self.word()?, self.word()?];
                Value::Range { start: start as i64, stop: stop as i64, step: step as i64 }
            }
            kind::LIST => Value::List(self.items(inner)?),
            kind::SET => Value::Set(self.items(inner)?),
            kind::TUPLE => Value::Tuple(self.items(inner)?),
            kind::DICT => {
                let mut items = self.items(inner)?.into_iter();
                Value::Dict(std::iter::from_fn(|| items.next().zip(items.next())).collect())
            }
            kind::OK => Value::Ok(self.items(inner)?.pop()?.into()),
            kind::ERR => Value::Err(self.items(inner)?.pop()?.into()),
            other => {
                let shape = self.records.iter().find(|shape| shape.kind == other)?;
                Value::Record { name: shape.name(), fields: self.items(inner)? }
            }
        })
    }

    fn items(&mut self, depth: usize) -> Option<Vec<Value>> {
        let count = usize::try_from(self.word()?).ok()?;
        (0..count).map(|_| self.value(depth)).collect()
    }

    fn word(&mut self) -> Option<u64> {
        self.rest.split_off(..8)?.try_into().ok().map(u64::from_le_bytes)
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        let size = usize::try_from(self.word()?).ok()?;
        self.rest.split_off(..size)
    }
}

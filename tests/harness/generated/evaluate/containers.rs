//! Reading and writing the parts of lists, bytes, dicts, structs and raw memory.

use num_bigint::Sign;

use super::numbers::{cast, convert, to_int};
use super::value::Value;
use super::{Outcome, Stop, fault};
use crate::generated::types::{FIELDS, U8};

pub fn length<'p>(value: &Value<'p>) -> Outcome<'p, usize> {
    match value {
        Value::List(items) => Ok(items.borrow().len()),
        Value::Bytes(bytes) => Ok(bytes.borrow().len()),
        Value::Dict(entries) => Ok(entries.borrow().len()),
        Value::Str(text) => Ok(text.len()),
        _ => Err(fault()),
    }
}

/// Counts from the end if `index` is negative.
pub fn position(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&at| at < length)
}

/// An index past 64 bits is out of range as the nearest int is.
fn index<'p>(value: &Value<'p>) -> Outcome<'p, i64> {
    let Value::Int(index) = value else { return Err(fault()) };
    Ok(index.try_into().unwrap_or(if index.sign() == Sign::Minus { i64::MIN } else { i64::MAX }))
}

fn key<'p>(value: &Value<'p>) -> Outcome<'p, i64> {
    let Value::Int(key) = value else { return Err(Stop::Refused("a key that is no int")) };
    key.try_into().map_err(|_| Stop::Refused("a key that is no int"))
}

pub fn item<'p>(container: &Value<'p>, at: &Value<'p>) -> Outcome<'p> {
    let place = || {
        let (size, index) = (length(container)?, index(at)?);
        let message = || format!("index_read out of range: index={index}, size={size}");
        position(index, size).ok_or_else(|| Stop::Panic(Value::Str(message().into())))
    };
    match container {
        Value::List(items) => Ok(items.borrow()[place()?].clone()),
        Value::Bytes(bytes) => Ok(Value::int(bytes.borrow()[place()?])),
        Value::Dict(entries) => {
            let (key, entries) = (key(at)?, entries.borrow());
            Ok(entries.iter().find(|entry| entry.0 == key).map_or(Value::Nil, |it| it.1.clone()))
        }
        Value::Str(_) => Err(Stop::Refused("indexing a string")),
        _ => Err(fault()),
    }
}

pub fn set_item<'p>(container: &Value<'p>, at: &Value<'p>, value: Value<'p>) -> Outcome<'p, ()> {
    let place = || position(index(at)?, length(container)?).ok_or_else(fault);
    match container {
        Value::List(items) => {
            let place = place()?;
            items.borrow_mut()[place] = value;
        }
        Value::Bytes(bytes) => {
            let low = if matches!(value, Value::Int(_)) { cast(&value, U8)? } else { value };
            let (byte, place) = (to_int(low)? as u8, place()?);
            bytes.borrow_mut()[place] = byte;
        }
        Value::Dict(entries) => {
            let (key, mut entries) = (key(at)?, entries.borrow_mut());
            match entries.iter_mut().find(|entry| entry.0 == key) {
                Some(entry) => entry.1 = value,
                None => entries.push((key, value)),
            }
        }
        _ => return Err(fault()),
    }
    Ok(())
}

pub fn field<'p>(owner: &Value<'p>, place: usize) -> Outcome<'p> {
    match owner {
        Value::Point(fields) => Ok(fields.borrow()[place].clone()),
        Value::Dict(_) => Err(Stop::Refused("a member of a dict")),
        _ => Err(fault()),
    }
}

pub fn set_field<'p>(owner: &Value<'p>, place: usize, value: Value<'p>) -> Outcome<'p, ()> {
    let Value::Point(fields) = owner else { return field(owner, place).map(drop) };
    fields.borrow_mut()[place] = convert(value, FIELDS[place].1)?;
    Ok(())
}

/// Lends the `size` bytes at an offset in a block of raw memory.
pub fn with_raw<'p, T>(
    block: &Value<'p>,
    offset: i64,
    size: usize,
    access: impl FnOnce(&mut [u8]) -> T,
) -> Outcome<'p, T> {
    let outside = Stop::Refused("raw memory outside a block");
    let (Value::Bytes(bytes), Ok(start)) = (block, u32::try_from(offset)) else {
        return Err(outside);
    };
    bytes.borrow_mut().get_mut(start as usize..start as usize + size).map(access).ok_or(outside)
}

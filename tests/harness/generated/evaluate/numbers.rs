//! Arithmetic, comparisons, casts and conversions, as `docs/language/operators.md` has them.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::value::Value;
use super::{Outcome, Stop, fault};
use crate::generated::tree::Binary;
use crate::generated::types::{INT, Type, U64, Width};

/// Exact arithmetic in a loop can double the length of a number in each pass.
const MOST_BITS: u64 = 1500;

/// `ty` is the type that the static types of the operands choose.
pub fn arithmetic<'p>(op: Binary, ty: Type, left: &Value<'p>, right: &Value<'p>) -> Outcome<'p> {
    match (ty, left, right) {
        (Type::Int(width), Value::Int(a), Value::Int(b)) => wrapping(op, width, a, b),
        (Type::Any, Value::Int(a), Value::Int(b)) => {
            let result = exact(op, a, b)?;
            let is_big = |n: &BigInt| i64::try_from(n).is_err();
            let follows_right = op == Binary::Remainder && (is_big(a) || is_big(b));
            let is_other_sign = result.sign() != Sign::NoSign && result.sign() != b.sign();
            Ok(Value::Int(if follows_right && is_other_sign { result + b } else { result }))
        }
        // A double has enough bits that rounding twice gives what single precision would.
        _ => Ok(rounded(floating(op, to_float(left, ty)?, to_float(right, ty)?)?, ty)),
    }
}

fn wrapping<'p>(op: Binary, width: Width, a: &BigInt, b: &BigInt) -> Outcome<'p> {
    let b = if op.shifts() { (low_bits(b) % u64::from(width.bits)).into() } else { wrap(b, width) };
    let result = exact(op, &wrap(a, width), &b)?;
    let wrapped = wrap(&result, width);
    if op == Binary::Power && wrapped != result { Err(fault()) } else { Ok(Value::Int(wrapped)) }
}

fn exact<'p>(op: Binary, a: &BigInt, b: &BigInt) -> Outcome<'p, BigInt> {
    let too_long = Stop::Refused("a very long number");
    let count = u32::try_from(b).ok().filter(|&count| u64::from(count) <= MOST_BITS);
    let result = match op {
        Binary::Divide | Binary::Remainder if b.sign() == Sign::NoSign => return Err(fault()),
        Binary::ShiftLeft | Binary::ShiftRight if b.sign() == Sign::Minus => return Err(fault()),
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Remainder => a % b,
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        Binary::ShiftRight => a >> count.unwrap_or(MOST_BITS as u32),
        Binary::ShiftLeft => a << count.ok_or(too_long.clone())?,
        Binary::Power => a.pow(count.ok_or(too_long.clone())?),
        _ => unreachable!("a comparison is no arithmetic"),
    };
    if result.bits() > MOST_BITS { Err(too_long) } else { Ok(result) }
}

fn floating<'p>(op: Binary, a: f64, b: f64) -> Outcome<'p, f64> {
    match op {
        Binary::Add => Ok(a + b),
        Binary::Subtract => Ok(a - b),
        Binary::Multiply => Ok(a * b),
        Binary::Divide if b != 0.0 => Ok(a / b),
        Binary::Remainder if b != 0.0 => Ok(a % b),
        Binary::Power => Err(Stop::Refused("a power that may be inexact")),
        _ => Err(fault()),
    }
}

pub fn negate<'p>(ty: Type, value: &Value<'p>) -> Outcome<'p> {
    match value {
        Value::Float(value) => Ok(Value::Float(-value)),
        _ => arithmetic(Binary::Subtract, ty, &Value::int(0), value),
    }
}

pub fn compare<'p>(op: Binary, left: &Value<'p>, right: &Value<'p>) -> Outcome<'p, bool> {
    let is_equality = matches!(op, Binary::Equal | Binary::NotEqual);
    let is_scalar = |value: &Value| matches!(value, Value::Int(_) | Value::Float(_) | Value::Nil);
    let order = match (left, right) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Int(a), Value::Float(b)) => order_by_value(a, *b),
        (Value::Float(a), Value::Int(b)) => order_by_value(b, *a).map(Ordering::reverse),
        _ if !is_scalar(left) && !is_scalar(right) => return Err(Stop::Refused("comparing data")),
        _ if !is_equality => return Err(fault()),
        (Value::Nil, Value::Nil) => Some(Ordering::Equal),
        _ => None,
    };
    Ok(match op {
        Binary::Equal => order == Some(Ordering::Equal),
        Binary::NotEqual => order != Some(Ordering::Equal),
        Binary::Less => order.is_some_and(Ordering::is_lt),
        Binary::AtMost => order.is_some_and(Ordering::is_le),
        Binary::Greater => order.is_some_and(Ordering::is_gt),
        _ => order.is_some_and(Ordering::is_ge),
    })
}

fn order_by_value(int: &BigInt, float: f64) -> Option<Ordering> {
    if !float.is_finite() {
        return 0.0.partial_cmp(&float);
    }
    let whole: BigInt = format!("{:.0}", float.trunc()).parse().expect("these are digits");
    Some(int.cmp(&whole).then(0.0.partial_cmp(&float.fract())?))
}

/// `u8(x)`, `f32(x)` and so on.
pub fn cast<'p>(value: &Value<'p>, ty: Type) -> Outcome<'p> {
    match (value, ty) {
        (Value::Int(value), Type::Int(width)) => Ok(Value::Int(wrap(value, width))),
        (&Value::Float(value), Type::Int(width)) => {
            let largest = if ty == U64 { u64::MAX.into() } else { i64::MAX.into() };
            Ok(Value::Int(wrap(&(value as i128).clamp(i64::MIN.into(), largest).into(), width)))
        }
        (Value::Nil, INT) => Ok(Value::int(0)),
        (Value::Int(_) | Value::Float(_), _) => Ok(Value::Float(to_float(value, ty)?)),
        (Value::Nil, _) => Err(fault()),
        _ => Err(Stop::Refused("a cast of no number")),
    }
}

/// What a binding, a parameter, a field or an item of the type makes of the value.
pub fn convert<'p>(value: Value<'p>, ty: Type) -> Outcome<'p> {
    let has_64_bits = |n: &BigInt| i64::try_from(n).is_ok() || u64::try_from(n).is_ok();
    match (&value, ty) {
        (Value::Int(n), Type::Int(_)) if !has_64_bits(n) => Err(fault()),
        (Value::Int(_) | Value::Float(_), _) if ty.is_number() => cast(&value, ty),
        (_, Type::Any)
        | (Value::Bool(_), Type::Bool)
        | (Value::Str(_), Type::Str)
        | (Value::Bytes(_), Type::Bytes | Type::Raw)
        | (Value::List(_), Type::List(_))
        | (Value::Dict(_), Type::Dict)
        | (Value::Function(_), Type::Function)
        | (Value::Point(_), Type::Point | Type::MaybePoint)
        | (Value::Nil, Type::MaybePoint)
        | (Value::Shape(_), Type::Shape) => Ok(value),
        _ => Err(fault()),
    }
}

/// The argument of a parameter of type `int`.
pub fn to_int(value: Value<'_>) -> Outcome<'_, i64> {
    match convert(value, INT)? {
        Value::Int(value) => Ok(low_bits(&value) as i64),
        _ => unreachable!("it was converted"),
    }
}

/// To single precision for `f32`, and else to double.
pub fn to_float<'p>(value: &Value<'p>, ty: Type) -> Outcome<'p, f64> {
    let parsed = match value {
        Value::Float(value) if ty == Type::F32 => Ok((*value as f32).into()),
        Value::Float(value) => Ok(*value),
        Value::Int(value) if ty == Type::F32 => value.to_string().parse::<f32>().map(f64::from),
        Value::Int(value) => value.to_string().parse(),
        Value::Nil => return Err(fault()),
        _ => return Err(Stop::Refused("arithmetic on no number")),
    };
    Ok(parsed.expect("these are digits"))
}

fn rounded<'p>(value: f64, ty: Type) -> Value<'p> {
    Value::Float(if ty == Type::F32 { (value as f32).into() } else { value })
}

fn low_bits(value: &BigInt) -> u64 {
    let magnitude = value.iter_u64_digits().next().unwrap_or(0);
    if value.sign() == Sign::Minus { magnitude.wrapping_neg() } else { magnitude }
}

fn wrap(value: &BigInt, width: Width) -> BigInt {
    let unused = 64 - width.bits;
    let high = low_bits(value) << unused;
    if width.is_signed { (high as i64 >> unused).into() } else { (high >> unused).into() }
}

//! The meaning of arithmetic, on the bits of values. The interpreter and constant folding share it.

use crate::{BinaryOp, Condition, Op, Type, UnaryOp};

/// The result of an arithmetic `op`, whose first operand has the type `input`. `None` if it traps,
/// or is some other operation.
pub fn arithmetic(op: Op, input: Type, result: Type, a: u64, b: u64) -> Option<u64> {
    let bits = match op {
        Op::Unary(op) => unary(op, input, result, a),
        Op::Binary(op) if input.is_float() => float_binary(op, input, a, b)?,
        Op::Binary(op) => int_binary(op, input, a, b)?,
        Op::Compare(condition) => compare(condition, input, a, b).into(),
        _ => return None,
    };
    Some(bits & result.mask())
}

pub fn signed(ty: Type, bits: u64) -> i64 {
    if ty.bits() == 32 { (bits as i32).into() } else { bits as i64 }
}

pub fn float(ty: Type, bits: u64) -> f64 {
    if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// Computing at 64 bits and then rounding is exact for the `f32` operations that NYIR has.
pub fn float_bits(ty: Type, value: f64) -> u64 {
    if ty == Type::F32 { (value as f32).to_bits().into() } else { value.to_bits() }
}

fn unary(op: UnaryOp, input: Type, result: Type, a: u64) -> u64 {
    let sign = 1 << (input.bits() - 1);
    let rounded = |value| float_bits(result, value);
    match op {
        UnaryOp::Neg => a ^ sign,
        UnaryOp::Abs => a & !sign,
        UnaryOp::Sqrt => rounded(float(input, a).sqrt()),
        UnaryOp::Floor => rounded(float(input, a).floor()),
        UnaryOp::Ceil => rounded(float(input, a).ceil()),
        UnaryOp::Trunc => rounded(float(input, a).trunc()),
        UnaryOp::Round => rounded(float(input, a)),
        UnaryOp::LeadingZeros => a.leading_zeros().into(),
        UnaryOp::TrailingZeros => a.trailing_zeros().into(),
        UnaryOp::CountOnes => a.count_ones().into(),
        UnaryOp::Extend8 => a as i8 as u64,
        UnaryOp::Extend16 => a as i16 as u64,
        UnaryOp::Extend32 => a as i32 as u64,
        UnaryOp::Resize | UnaryOp::Bitcast => a,
        UnaryOp::IntToFloat if result == Type::F32 => (a as i64 as f32).to_bits().into(),
        UnaryOp::UintToFloat if result == Type::F32 => (a as f32).to_bits().into(),
        UnaryOp::IntToFloat => rounded(a as i64 as f64),
        UnaryOp::UintToFloat => rounded(a as f64),
        UnaryOp::FloatToInt => float(input, a) as i64 as u64,
        UnaryOp::FloatToUint => float(input, a) as u64,
    }
}

fn float_binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    let (a, b) = (float(ty, a), float(ty, b));
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        _ => return None,
    };
    // Hosts differ in the sign of the `nan` that they make; a build must not.
    Some(float_bits(ty, if value.is_nan() { f64::NAN } else { value }))
}

fn int_binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    let count = b as u32 % ty.bits();
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div if ty.bits() == 32 => (a as i32).checked_div(b as i32)? as u64,
        BinaryOp::Div => (a as i64).checked_div(b as i64)? as u64,
        BinaryOp::DivUnsigned => a.checked_div(b)?,
        BinaryOp::Rem => (b != 0).then(|| signed(ty, a).wrapping_rem(signed(ty, b)))? as u64,
        BinaryOp::RemUnsigned => a.checked_rem(b)?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << count,
        BinaryOp::Shr => (signed(ty, a) >> count) as u64,
        BinaryOp::ShrUnsigned => a >> count,
        BinaryOp::Rotl if ty.bits() == 32 => (a as u32).rotate_left(count).into(),
        BinaryOp::Rotl => a.rotate_left(count),
    })
}

fn compare(condition: Condition, ty: Type, a: u64, b: u64) -> bool {
    let order = match condition {
        _ if ty.is_float() => float(ty, a).partial_cmp(&float(ty, b)),
        Condition::LessUnsigned | Condition::LessEqualUnsigned => Some(a.cmp(&b)),
        _ => Some(signed(ty, a).cmp(&signed(ty, b))),
    };
    match condition {
        Condition::Equal => order.is_some_and(|order| order.is_eq()),
        Condition::NotEqual => order.is_none_or(|order| order.is_ne()),
        Condition::Less | Condition::LessUnsigned => order.is_some_and(|order| order.is_lt()),
        Condition::LessEqual | Condition::LessEqualUnsigned => {
            order.is_some_and(|order| order.is_le())
        }
    }
}

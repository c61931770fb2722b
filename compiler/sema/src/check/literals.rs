//! Arithmetic on integer literals alone, which is exact (row D2).

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use nytrix_base::{Span, limits};

use crate::BinaryOp;
use crate::tree::Expr;

/// `None` leaves the operation to run time: it panics, gives a float, or is too large to do here.
pub(super) fn fold(op: BinaryOp, a: &BigInt, b: &BigInt, span: Span) -> Option<Expr> {
    let count = |bits_each: u64| {
        b.to_u32()
            .filter(|&count| u64::from(count).saturating_mul(bits_each) <= limits::FOLDED_BITS)
    };
    if a.bits().max(b.bits()) > limits::FOLDED_BITS {
        return None;
    }
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide if !b.is_zero() => a / b,
        // With a `bigint`, the sign of a remainder follows another rule.
        BinaryOp::Modulo
            if !b.is_zero()
                && (a.is_negative() == b.is_negative() || a.to_i64().and(b.to_i64()).is_some()) =>
        {
            a % b
        }
        BinaryOp::Power => a.pow(count(a.bits())?),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::ShiftLeft => a << count(1)?,
        BinaryOp::ShiftRight => a >> count(1)?,
        _ => return holds(op, a.cmp(b)).map(|holds| Expr::bool(holds, span)),
    };
    Some(Expr::literal(value, span))
}

/// Whether operands in this order satisfy `op`, if it is a comparison.
pub(super) fn holds(op: BinaryOp, order: std::cmp::Ordering) -> Option<bool> {
    Some(match op {
        BinaryOp::Equal => order.is_eq(),
        BinaryOp::NotEqual => order.is_ne(),
        BinaryOp::Less => order.is_lt(),
        BinaryOp::LessEqual => order.is_le(),
        BinaryOp::Greater => order.is_gt(),
        BinaryOp::GreaterEqual => order.is_ge(),
        _ => return None,
    })
}

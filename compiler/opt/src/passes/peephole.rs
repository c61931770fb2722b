//! Algebra on one instruction and those that feed it. Floats are left alone: even `x + 0.0` is not `x`.

use nytrix_nyir::{BinaryOp, Condition, Function, Op, Type, UnaryOp, Value};

use crate::loops::evolution::split_constant;
use crate::rewrite::{Rewriter, rewrite};

pub fn run(function: &mut Function) {
    rewrite(function, rule);
}

pub fn rule(rewriter: &mut Rewriter, value: Value) -> Option<Value> {
    let inst = &rewriter.function[value];
    // There are no constants of a vector type to rewrite to.
    let input = inst.args.first().map(|&first| rewriter.function.type_of(first));
    let on_integers = input.is_some_and(|ty| !ty.is_float() && !ty.is_vector());
    match inst.op {
        Op::Binary(op) if on_integers => binary(rewriter, value, op),
        Op::Compare(condition) if on_integers => compare(rewriter, value, condition),
        Op::Unary(op) => unary(rewriter, value, op),
        _ => None,
    }
}

fn binary(rewriter: &mut Rewriter, value: Value, op: BinaryOp) -> Option<Value> {
    use BinaryOp::*;
    let function = &mut *rewriter.function;
    if op.is_commutative() && function.as_constant(function[value].args[0]).is_some() {
        function[value].args.swap(0, 1);
    }
    let (ty, left, right) =
        (function.type_of(value), function[value].args[0], function[value].args[1]);
    let Some(constant) = function.as_constant(right) else {
        return match op {
            And | Or if left == right => Some(left),
            Sub | Xor if left == right => Some(function.constant(ty, 0)),
            _ => None,
        };
    };
    let shift = u64::from(constant.trailing_zeros());
    let inner = function[left].args.get(1).and_then(|&operand| function.as_constant(operand));
    let (op, left, constant) = match (op, constant) {
        (Add | Sub | Or | Xor | Shl | Shr | ShrUnsigned | Rotl, 0)
        | (Mul | Div | DivUnsigned, 1) => return Some(left),
        (And, _) if possible_bits(function, left) & !constant == 0 => return Some(left),
        (Mul | And, 0) | (Rem | RemUnsigned, 1) => return Some(function.constant(ty, 0)),
        (Xor, 1) if let Some(inverse) = invert(rewriter, left) => return Some(inverse),
        (Sub, _) => (Add, left, constant.wrapping_neg()),
        (Mul, _) if constant.is_power_of_two() => (Shl, left, shift),
        (DivUnsigned, _) if constant.is_power_of_two() => (ShrUnsigned, left, shift),
        (RemUnsigned, _) if constant.is_power_of_two() => (And, left, constant - 1),
        (Add | And, _)
            if let Some(inner) = inner.filter(|_| rewriter.function[left].op == Op::Binary(op)) =>
        {
            let combined = if op == Add { inner.wrapping_add(constant) } else { inner & constant };
            (op, rewriter.function[left].args[0], combined)
        }
        _ => return None,
    };
    let right = rewriter.function.constant(ty, constant);
    rewriter.function[value].op = Op::Binary(op);
    rewriter.function[value].args.copy_from_slice(&[left, right]);
    None
}

/// The bits of `value` that may be set.
fn possible_bits(function: &Function, value: Value) -> u64 {
    let inst = &function[value];
    match inst.op {
        Op::Compare(_) | Op::Is(_) => 1,
        Op::Load(access) => u64::MAX >> (64 - access.width.bytes() * 8),
        Op::Binary(BinaryOp::And) if let Some(mask) = function.as_constant(inst.args[1]) => mask,
        _ => function.type_of(value).mask(),
    }
}

/// The opposite of a comparison of integers.
fn invert(rewriter: &mut Rewriter, test: Value) -> Option<Value> {
    let (Op::Compare(condition), &[a, b]) =
        (rewriter.function[test].op, &rewriter.function[test].args[..])
    else {
        return None;
    };
    let (inverse, swaps) = condition.inverse();
    let operands = if swaps { [b, a] } else { [a, b] };
    (!swaps || !rewriter.function.type_of(a).is_float())
        .then(|| rewriter.emit(Op::Compare(inverse), &operands, Type::I32))
}

fn compare(rewriter: &mut Rewriter, value: Value, condition: Condition) -> Option<Value> {
    use Condition::*;
    let function = &mut *rewriter.function;
    if condition <= NotEqual && function.as_constant(function[value].args[0]).is_some() {
        function[value].args.swap(0, 1);
    }
    let (left, right) = (function[value].args[0], function[value].args[1]);
    if left == right {
        return Some(function.constant(
            Type::I32,
            matches!(condition, Equal | LessEqual | LessEqualUnsigned).into(),
        ));
    }
    if condition == LessEqualUnsigned && function.as_constant(left) == Some(0) {
        return Some(function.constant(Type::I32, 1));
    }
    let constant = function.as_constant(right)?;
    let most = possible_bits(function, left);
    match (condition, constant) {
        (LessUnsigned, 0) => Some(function.constant(Type::I32, 0)),
        (LessUnsigned, 1) => {
            let (root, offset) = split_constant(function, left);
            let only = function.constant(function.type_of(left), offset.wrapping_neg() as u64);
            Some(rewriter.emit(Op::Compare(Equal), &[root, only], Type::I32))
        }
        (LessUnsigned, _) if most < constant => Some(function.constant(Type::I32, 1)),
        (Less, 0) if most < 1 << 31 => Some(function.constant(Type::I32, 0)),
        (NotEqual, 0) if most == 1 && function.type_of(left) == Type::I32 => Some(left),
        (Equal | NotEqual, 0) if function[left].op == Op::Binary(BinaryOp::Rem) => {
            // The sign of a remainder does not matter to whether it is zero.
            let (ty, dividend) = (function.type_of(left), function[left].args[0]);
            let divisor =
                function.as_constant(function[left].args[1]).filter(|d| d.is_power_of_two())?;
            let mask = function.constant(ty, divisor - 1);
            rewriter.function[value].args[0] =
                rewriter.emit(Op::Binary(BinaryOp::And), &[dividend, mask], ty);
            None
        }
        (Equal, 0) => invert(rewriter, left),
        _ => None,
    }
}

fn unary(rewriter: &mut Rewriter, value: Value, op: UnaryOp) -> Option<Value> {
    let function = &*rewriter.function;
    let operand = function[value].args[0];
    let original =
        *function[operand].args.first().filter(|_| function[operand].op == Op::Unary(op))?;
    let comes_back = function[original].ty == function[value].ty;
    let keeps_bits = function.type_of(operand).bits() >= function.type_of(original).bits();
    match op {
        // A `val` must stay in use for the collector to see it, so its bits are not looked through.
        UnaryOp::Bitcast if function.type_of(operand) == Type::Val => None,
        UnaryOp::Bitcast | UnaryOp::Resize | UnaryOp::Neg if comes_back && keeps_bits => {
            Some(original)
        }
        UnaryOp::Extend8 | UnaryOp::Extend16 | UnaryOp::Extend32 | UnaryOp::Abs => Some(operand),
        _ => None,
    }
}

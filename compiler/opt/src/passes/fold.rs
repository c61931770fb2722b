//! Constant folding.

use nytrix_nyir::{Function, Op, Type, Value, eval, object};

use crate::rewrite::{Rewriter, rewrite};

pub fn run(function: &mut Function) {
    rewrite(function, rule);
}

pub fn rule(rewriter: &mut Rewriter, value: Value) -> Option<Value> {
    let function = &mut *rewriter.function;
    let bits = evaluate(function, value, |operand| function.as_constant(operand))?;
    Some(function.constant(function.type_of(value), bits))
}

/// The bits of `value`, if `known` gives those of its operands and they decide it.
pub fn evaluate(
    function: &Function,
    value: Value,
    known: impl Fn(Value) -> Option<u64>,
) -> Option<u64> {
    let inst = &function[value];
    let first = *inst.args.first().filter(|_| inst.op.is_pure())?;
    let a = known(first)?;
    match inst.op {
        Op::Select => known(inst.args[if a != 0 { 1 } else { 2 }]),
        Op::Tag(scalar) => object::tag(scalar, a),
        Op::Untag(scalar) => {
            object::untag(a).filter(|(kind, _)| *kind == scalar.kinds()).map(|(_, raw)| raw)
        }
        Op::Is(kinds) => object::untag(a).map(|(kind, _)| kinds.includes(kind).into()),
        op => {
            let b = inst.args.get(1).map_or(Some(0), |&second| known(second))?;
            eval::arithmetic(op, function.type_of(first), inst.ty.unwrap_or(Type::I64), a, b)
        }
    }
}

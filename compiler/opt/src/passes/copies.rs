//! Copy propagation. In SSA a copy is a PHI or a `select` with one choice, or a conversion to the
//! type that its operand has.

use nytrix_nyir::{Function, Op, UnaryOp, Value};

use crate::rewrite::{Rewriter, rewrite};

pub fn run(function: &mut Function) {
    rewrite(function, rule);
}

pub fn rule(rewriter: &mut Rewriter, value: Value) -> Option<Value> {
    let function = &*rewriter.function;
    let inst = &function[value];
    match (inst.op, &inst.args[..]) {
        (Op::Phi, inputs) => {
            let mut others = inputs.iter().copied().filter(|&input| input != value);
            others.next().filter(|&first| others.all(|input| input == first))
        }
        (Op::Select, &[_, a, b]) if a == b => Some(a),
        (Op::Select, &[test, a, b]) => {
            function.as_constant(test).map(|bits| if bits != 0 { a } else { b })
        }
        (Op::Unary(UnaryOp::Resize | UnaryOp::Bitcast), &[operand])
            if function[operand].ty == inst.ty =>
        {
            Some(operand)
        }
        _ => None,
    }
}

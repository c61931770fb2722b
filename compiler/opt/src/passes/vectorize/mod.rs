//! Loop vectorization, two passes at a time. Sums of floats keep their order: the terms are
//! computed as vectors, and added one lane after the other.

mod overlap;
mod widen;

use nytrix_nyir::{BinaryOp, Function, Op, Terminator, Type, UnaryOp, Value};
use rustc_hash::FxHashSet;

use crate::facts::Facts;
use crate::loops::evolution::Evolution;
use crate::loops::lead::Lead;
use crate::loops::{Loop, Nest};

const LARGEST: usize = 120;

pub fn run(function: &mut Function, facts: &Facts, nest: &Nest) -> bool {
    let (blocks, mut changed) = (function.blocks.len(), false);
    for inside in &nest.loops {
        match vectorize(function, nest, inside) {
            Ok(()) => changed = true,
            Err(why) => {
                function.blocks[inside.preheader].terminator = Terminator::Jump(inside.header);
                facts.remark(function, &inside.blocks, "loop not vectorized", why);
            }
        }
    }
    let changed = changed || function.blocks.len() != blocks;
    if changed {
        function.tidy();
        super::simplify(function);
    }
    changed
}

/// On failure, all that it has added is dead once the preheader leads to the header again.
fn vectorize(function: &mut Function, nest: &Nest, inside: &Loop) -> Result<(), &'static str> {
    if inside.blocks.iter().any(|&block| function.calls_in(block)) {
        return Err("it calls a function");
    }
    if inside.blocks.len() > 1 {
        return Err("it has a branch or a check inside");
    }
    if inside.size(function) > LARGEST {
        return Err("it is too large");
    }
    let mut evolution = Evolution::of(function, nest, inside);
    let race =
        evolution.race(function).ok_or("the number of passes is not known when it starts")?;
    let accesses = overlap::accesses(function, &evolution)?;

    let mut lead = Lead::new(function, &mut evolution, race, 2);
    overlap::rule_out(function, &mut evolution, &mut lead, &accesses)?;
    let carried = widen::fill(function, &evolution, &mut lead)?;

    let phis = function.phis(inside.header).iter();
    let scalar_results: Vec<_> = phis.map(|&phi| inside.inputs(function, phi)[1]).collect();
    let scalar = cost(function, &function.blocks[inside.header].insts, &scalar_results);
    let vector = cost(function, &function.blocks[lead.body].insts, &carried);
    // The tests beforehand, and the passes left over, have to be paid for.
    if vector * 10 > scalar * 2 * 8 {
        return Err("it would not be faster");
    }
    lead.finish(function, inside);
    Ok(())
}

/// Roughly the cycles for the stores among `insts`, for `results`, and for all that they need.
fn cost(function: &Function, insts: &[Value], results: &[Value]) -> usize {
    let mut needed: FxHashSet<Value> = results.iter().copied().collect();
    let mut total = 0;
    for &value in insts.iter().rev() {
        let inst = &function[value];
        if inst.op.has_effect() || needed.contains(&value) {
            needed.extend(&inst.args);
            total += match (inst.op, inst.ty) {
                (Op::Phi, _) => 0,
                (Op::Binary(op), _) if op.is_division() => 10,
                (Op::Unary(UnaryOp::Sqrt), _) => 10,
                // Processors lack these two.
                (Op::Binary(BinaryOp::Mul | BinaryOp::Shr), Some(Type::I64x2)) => 6,
                (Op::Select, Some(ty)) if ty.is_vector() => 3,
                (Op::Load(_) | Op::Store(_) | Op::Pair, _) => 2,
                _ => 1,
            };
        }
    }
    total
}

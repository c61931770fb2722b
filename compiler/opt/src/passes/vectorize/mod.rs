//! Loop vectorization, two passes at a time. Sums of floats keep their order: the terms are
//! computed as vectors, and added one lane after the other. A check that is left, as for a zero
//! divisor, is made for both lanes, and the original loop takes over if it fails.

mod overlap;
mod widen;

use nytrix_nyir::{BinaryOp, Block, Function, Op, Terminator, Type, UnaryOp, Value};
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
    let ends_in_check = |&block: &Block| {
        inside.exit_of(function, block).is_some_and(|exit| nest.cold[exit.outside])
    };
    if !inside.blocks.iter().filter(|&&block| block != inside.latch).all(ends_in_check) {
        return Err("it has a branch inside");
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
    let scalar = cost(function, &inside.blocks, &scalar_results);
    let next_in_round = |&block: &Block| {
        function.successors(block).iter().copied().find(|&next| next != lead.give_up)
    };
    let round: Vec<_> = std::iter::successors(Some(lead.body), next_in_round).collect();
    let vector = cost(function, &round, &carried);
    // The tests beforehand, and the passes left over, have to be paid for.
    if vector * 10 > scalar * 2 * 8 {
        return Err("it would not be faster");
    }
    lead.finish(function, inside);
    Ok(())
}

/// Roughly the cycles for the checks and stores in `blocks`, for `results`, and for all they need.
fn cost(function: &Function, blocks: &[Block], results: &[Value]) -> usize {
    let checks = blocks
        .iter()
        .rev()
        .skip(1)
        .filter_map(|&block| function.blocks[block].terminator.operand());
    let mut needed: FxHashSet<Value> = results.iter().copied().chain(checks).collect();
    let mut total = 0;
    for &value in blocks.iter().flat_map(|&block| &function.blocks[block].insts).rev() {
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

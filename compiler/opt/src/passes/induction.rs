//! Induction variable elimination. Of two counters that are always equal, one goes; and a counter
//! that only counts the passes goes if a pointer that the loop has anyway can tell the end.

use nytrix_nyir::{BinaryOp, Condition, Function, Inst, Op, Table, Terminator, Type, Value, Width};

use crate::emit::Emitter;
use crate::facts::Facts;
use crate::loops::Nest;
use crate::loops::evolution::{Evolution, split_constant};
use crate::rewrite::Replacements;

/// How many of a header's PHIs are compared with one another.
const MOST_PHIS: usize = 16;

pub fn run(function: &mut Function, _: &Facts, nest: &Nest) -> bool {
    let (uses, mut replacements, mut changed) =
        (function.use_counts(), Replacements::default(), false);
    for inside in &nest.loops {
        let mut evolution = Evolution::of(function, nest, inside);
        let course = |phi: Value| Some((inside.inputs(function, phi)[0], evolution.step(phi)?));
        let phis = function.phis(inside.header);
        for (position, &phi) in phis.iter().enumerate().take(MOST_PHIS) {
            let mut earlier = phis[..position].iter().filter(|_| course(phi).is_some());
            if let Some(&twin) = earlier.find(|&&other| course(other) == course(phi)) {
                replacements.insert(phi, twin);
            }
        }
        changed |= end_by_pointer(function, &mut evolution, &uses).is_some();
    }
    let changed = replacements.apply(function) || changed;
    if changed {
        super::simplify(function);
    }
    changed
}

fn end_by_pointer(
    function: &mut Function,
    evolution: &mut Evolution,
    uses: &Table<Value, u32>,
) -> Option<()> {
    let inside = evolution.inside;
    let race =
        evolution.race(function).filter(|race| race.test.condition == Condition::NotEqual)?;
    let sides = [race.test.left, race.test.right];
    let tested = sides.into_iter().find(|&side| !evolution.is_invariant(side))?;
    let (counter, _) = split_constant(function, tested);
    let only_counts = uses[counter] == 1 && uses[tested] == 2;
    // A pointer that each pass goes through stays in memory, so it cannot come round again.
    let is_used = |phi: Value| {
        let is_access = |value: Value| matches!(function[value].op, Op::Load(_) | Op::Store(_));
        inside.insts(function).any(|value| is_access(value) && function[value].args[0] == phi)
    };
    let (pointer, step) = function.phis(inside.header).iter().find_map(|&phi| {
        let step = evolution.step(phi)?.small().filter(|&step| step != 0)?;
        (function.type_of(phi).is_pointer() && is_used(phi)).then_some((phi, step))
    })?;
    let exit = inside
        .exit_of(function, inside.latch)
        .filter(|_| only_counts && inside.blocks.len() == 1)?;

    let [start, next] = inside.inputs(function, pointer);
    let mut before = Emitter::new(function, inside.preheader);
    let [left, right] = sides.map(|side| evolution.first(&mut before, side));
    let back_edges = before.binary(BinaryOp::Sub, right, left);
    let passes = before.by(BinaryOp::Add, back_edges, 1);
    let distance = before.by(BinaryOp::Mul, passes, step);
    let end = before.item_address(start, distance, Width::One);
    let goes_on = Inst::new(Op::Compare(Condition::NotEqual), &[next, end], Type::I32);
    let goes_on = function.append(inside.latch, goes_on);
    function.blocks[inside.latch].terminator =
        Terminator::Branch(goes_on, [exit.inside, exit.outside]);
    Some(())
}

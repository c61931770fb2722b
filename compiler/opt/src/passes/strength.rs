//! Strength reduction. A product that moves by a fixed step becomes a counter of its own, and so
//! does the address of an item whose index would have to be computed in each pass.

use nytrix_nyir::{BinaryOp, Condition, Function, Inst, Op, Type, Value, Width};

use crate::emit::Emitter;
use crate::facts::Facts;
use crate::loops::Nest;
use crate::loops::evolution::{Evolution, Step};
use crate::place::Place;
use crate::rewrite::Replacements;

/// Each takes a register for the whole loop.
const MOST_COUNTERS: usize = 4;

/// The items that one pointer can walk over.
#[derive(Clone, Copy, PartialEq)]
struct Walk {
    base: Value,
    index: Value,
    width: Width,
}

pub fn run(function: &mut Function, facts: &Facts, nest: &Nest) -> bool {
    let (mut replacements, mut changed) = (Replacements::default(), false);
    for inside in &nest.loops {
        if inside.is_remainder(function) || inside.blocks.iter().any(|&b| function.calls_in(b)) {
            continue;
        }
        let mut evolution = Evolution::of(function, nest, inside);
        let regular =
            inside.insts(function).filter(|&value| nest.always_runs(nest.homes[value], inside));
        let regular: Vec<_> = regular.collect();
        // A check keeps its index alive. And the collector would not know a pointer's object.
        let mut targets = inside.blocks.iter().flat_map(|&block| function.successors(block));
        if !targets.any(|&target| nest.cold[target])
            && !inside.insts(function).any(|value| facts.may_collect(function[value].op))
        {
            changed |= walk_by_pointers(function, &mut evolution, &regular);
        }
        let products =
            regular.iter().filter(|&&value| function[value].op == Op::Binary(BinaryOp::Mul));
        let moving = products.filter_map(|&value| Some((value, evolution.step(value)?)));
        for (product, step) in moving.take(MOST_COUNTERS).collect::<Vec<_>>() {
            let ty = function.type_of(product);
            let mut before = Emitter::new(function, inside.preheader);
            let start = evolution.first(&mut before, product);
            let step = step.emit(&mut before, ty);
            replacements.insert(product, add_counter(function, &evolution, start, step));
        }
    }
    let changed = replacements.apply(function) || changed;
    if changed {
        super::simplify(function);
    }
    changed
}

fn add_counter(function: &mut Function, evolution: &Evolution, start: Value, step: Value) -> Value {
    let (inside, ty) = (evolution.inside, function.type_of(start));
    let counter = function.add_phi(inside.header, Inst::phi(ty, [(inside.preheader, start)]));
    let next = Emitter::new(function, inside.latch).binary(BinaryOp::Add, counter, step);
    function[counter].add_input(inside.latch, next);
    counter
}

fn walk_of(function: &Function, evolution: &Evolution, value: Value) -> Option<(Walk, Step)> {
    let Place { access, base, index, .. } = Place::of_load_or_store(function, value)?;
    let (width, index) = (access.width, index?);
    let step = evolution.step(index).filter(|&step| step != Step::NONE)?;
    evolution.is_invariant(base).then_some((Walk { base, index, width }, step))
}

fn walk_by_pointers(function: &mut Function, evolution: &mut Evolution, regular: &[Value]) -> bool {
    let mut walks = Vec::new();
    for walk in regular.iter().filter_map(|&value| walk_of(function, evolution, value)) {
        if !walks.contains(&walk) && walks.len() <= MOST_COUNTERS {
            walks.push(walk);
        }
    }
    // A counter that the loop's test needs anyway makes as good an index as a pointer.
    let counts_to_zero =
        evolution.race(function).is_some_and(|race| race.test.condition == Condition::NotEqual);
    let is_computed = |(walk, _): &(Walk, Step)| function[walk.index].op != Op::Phi;
    if walks.len() > MOST_COUNTERS || !(counts_to_zero || walks.iter().any(is_computed)) {
        return false;
    }
    for &(walk, step) in &walks {
        let mut before = Emitter::new(function, evolution.inside.preheader);
        let first = evolution.first(&mut before, walk.index);
        let start = before.item_address(walk.base, first, walk.width);
        let (null, items) = (
            before.function.constant(before.function.pointer, 0),
            step.emit(&mut before, Type::I64),
        );
        let bytes = before.item_address(null, items, walk.width);
        let pointer = add_counter(function, evolution, start, bytes);
        for &value in regular {
            if walk_of(function, evolution, value) == Some((walk, step)) {
                function[value].args.remove(1);
                function[value].args[0] = pointer;
            }
        }
    }
    !walks.is_empty()
}

//! What the loop passes share: the shape of a loop, how its integers evolve, and faster loops that
//! run ahead of it.

pub mod evolution;
pub mod lead;

use nytrix_nyir::analysis::{Cfg, Dominators, Loops};
use nytrix_nyir::{Block, Function, Hint, Op, Table, Terminator, Value};

use crate::facts::Facts;

/// A loop in canonical form, with no other loop inside it.
pub struct Loop {
    pub header: Block,
    /// In order, so the header is the first.
    pub blocks: Vec<Block>,
    /// The only block that enters the loop. It leads nowhere else.
    pub preheader: Block,
    /// The only block that goes back to the header.
    pub latch: Block,
}

impl Loop {
    pub fn contains(&self, block: Block) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    pub fn insts<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| function.blocks[block].insts.iter().copied())
    }

    pub fn size(&self, function: &Function) -> usize {
        self.blocks.iter().map(|&block| function.blocks[block].insts.len() + 1).sum()
    }

    /// What a PHI of the header starts as, and what it becomes after a pass.
    pub fn inputs(&self, function: &Function, phi: Value) -> [Value; 2] {
        [self.preheader, self.latch].map(|from| function[phi].input_from(from).unwrap_or(phi))
    }

    /// If `block` ends in a test that may leave the loop.
    pub fn exit_of(&self, function: &Function, block: Block) -> Option<Exit> {
        let Terminator::Branch(test, [yes, no]) = function.blocks[block].terminator else {
            return None;
        };
        match (self.contains(yes), self.contains(no)) {
            (true, false) => Some(Exit { test, stays_if: true, inside: yes, outside: no }),
            (false, true) => Some(Exit { test, stays_if: false, inside: no, outside: yes }),
            _ => None,
        }
    }

    pub fn is_remainder(&self, function: &Function) -> bool {
        let mut insts = function.blocks[self.header].insts.iter();
        insts.any(|&value| function[value].op == Op::Hint(Hint::Remainder))
    }
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub test: Value,
    pub stays_if: bool,
    pub inside: Block,
    pub outside: Block,
}

/// The loops of a function that are worth the effort: those that are innermost and not cold.
pub struct Nest {
    pub loops: Vec<Loop>,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub cold: Table<Block, bool>,
    pub homes: Table<Value, Block>,
}

impl Nest {
    /// Absent if there are none.
    pub fn of(function: &Function, facts: &Facts) -> Option<Self> {
        if function.hints.cold || !function.has_cycle() {
            return None;
        }
        let cfg = Cfg::of(function);
        let dominators = Dominators::of(function, &cfg);
        let all = Loops::of(function, &cfg, &dominators);
        let cold = facts.cold_blocks(function, &cfg);
        let bodies = innermost_bodies(function, &all).into_iter().filter(|body| !cold[body[0]]);
        let canonical = bodies.filter_map(|blocks| {
            let header = blocks[0];
            let &[preheader, latch] = cfg.predecessors(header) else { return None };
            let only_enters = function.blocks[preheader].terminator == Terminator::Jump(header);
            only_enters.then_some(Loop { header, blocks, preheader, latch })
        });
        let loops: Vec<_> = canonical.collect();
        (!loops.is_empty() && !all.irreducible).then(|| Self {
            loops,
            cfg,
            dominators,
            cold,
            homes: function.homes(),
        })
    }

    pub fn is_invariant(&self, value: Value, inside: &Loop) -> bool {
        !inside.contains(self.homes[value])
    }

    /// Whether each pass that goes round again runs `block`.
    pub fn always_runs(&self, block: Block, inside: &Loop) -> bool {
        self.dominators.dominates(block, inside.latch)
    }
}

/// The blocks of each loop that holds no other.
pub fn innermost_bodies(function: &Function, loops: &Loops) -> Vec<Vec<Block>> {
    let mut bodies: Table<Block, Vec<Block>> = Table::new();
    let mut is_outer: Table<Block, bool> = Table::new();
    for block in function.blocks.keys() {
        let mut around = loops.around(block);
        around.next().into_iter().for_each(|header| bodies[header].push(block));
        around.next().into_iter().for_each(|outer| is_outer[outer] = true);
    }
    let innermost =
        bodies.iter_mut().filter(|(header, body)| !body.is_empty() && !is_outer[*header]);
    innermost.map(|(_, body)| std::mem::take(body)).collect()
}

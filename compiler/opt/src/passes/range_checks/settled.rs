//! Finds what is the same in each pass, but had to stay in the loop because a check guards it: the
//! row of `table[i][j]` in a loop over `j`, its length, and the checks themselves.

use nytrix_nyir::{Alias, Block, Function, Op, Type, Value};
use rustc_hash::FxHashSet;

use crate::emit::Emitter;
use crate::facts::Facts;
use crate::loops::evolution::Evolution;
use crate::loops::{Exit, Loop, Nest};
use crate::passes::licm::{block_writes, can_speculate};

enum Item {
    Inst(Value),
    Check(Exit),
}

/// In the order in which a pass meets them.
#[derive(Default)]
pub struct Settled {
    items: Vec<Item>,
    pub values: FxHashSet<Value>,
    /// The blocks that end in a settled check, and where they go on.
    pub checks: Vec<(Block, Block)>,
}

impl Settled {
    pub fn of(function: &Function, facts: &Facts, nest: &Nest, inside: &Loop) -> Self {
        let writes =
            inside.blocks.iter().map(|&block| block_writes(function, block, &facts.summaries));
        let written = writes.fold(0, |written, own| written | own);
        let mut settled = Self::default();
        let is_known = |settled: &Self, value| {
            nest.is_invariant(value, inside) || settled.values.contains(&value)
        };
        // What a check justifies stands right behind it.
        let mut justified = None;
        // A test that stays in the loop may justify it as well: one that ends the loop may
        // justify anything, and a check an access to raw memory.
        let (mut may_have_left, mut may_have_failed) = (false, false);
        for &block in &inside.blocks {
            let always_runs = nest.always_runs(block, inside);
            for &value in function.blocks[block].insts.iter().filter(|_| always_runs) {
                let inst = &function[value];
                let is_guarded = match inst.op {
                    _ if may_have_left => false,
                    Op::Load(access) => access.alias != Alias::RAW || !may_have_failed,
                    op => matches!(op, Op::Narrow(_) | Op::Untag(_)),
                };
                let can_move = can_speculate(function, value, &facts.volatile)
                    || (is_guarded && justified == Some(block));
                if can_move
                    && !matches!(inst.op, Op::Tag(_))
                    && !inst.ty.is_some_and(Type::is_pointer)
                    && inst.op.reads().map_or(0, Alias::bit) & written == 0
                    && inst.args.iter().all(|&arg| is_known(&settled, arg))
                {
                    settled.values.insert(value);
                    settled.items.push(Item::Inst(value));
                }
            }
            match super::check_at(function, nest, inside, block) {
                Some(exit) if always_runs && is_known(&settled, exit.test) => {
                    settled.items.push(Item::Check(exit));
                    settled.checks.push((block, exit.inside));
                    justified = Some(exit.inside)
                        .filter(|&next| only_follows(function, inside, block, next));
                }
                Some(_) => may_have_failed = true,
                None => may_have_left |= inside.exit_of(function, block).is_some(),
            }
        }
        settled
    }

    /// Repeats it all before the loop. A check that fails goes to `failed`.
    pub fn emit(&self, emitter: &mut Emitter, evolution: &mut Evolution, failed: Block) {
        for item in &self.items {
            match *item {
                Item::Inst(value) => {
                    let mut inst = emitter.function[value].clone();
                    inst.args.iter_mut().for_each(|arg| *arg = evolution.first(emitter, *arg));
                    evolution.settle(value, emitter.function.append(emitter.block, inst));
                }
                Item::Check(Exit { test, stays_if, .. }) => {
                    let test = evolution.first(emitter, test);
                    emitter.require_outcome(test, stays_if, failed);
                }
            }
        }
    }
}

fn only_follows(function: &Function, inside: &Loop, block: Block, next: Block) -> bool {
    inside.blocks.iter().all(|&other| other == block || !function.successors(other).contains(&next))
}

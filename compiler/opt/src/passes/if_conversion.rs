//! Turns a branch in an innermost loop that only chooses between cheap values into `select`s, which
//! are never mispredicted, and leave a loop of one block that can be vectorized.

use nytrix_nyir::analysis::Cfg;
use nytrix_nyir::{Block, Function, Inst, Op, Terminator, Type, UnaryOp, Value};

use super::simplify_cfg;
use crate::facts::Facts;
use crate::loops::Nest;

/// The instructions of both arms, and the `select`s.
const MOST_WORK: usize = 4;

pub fn run(function: &mut Function, _: &Facts, nest: &Nest) -> bool {
    let mut changed = false;
    for inside in &nest.loops {
        for &block in &inside.blocks {
            if let Some(choice) = Choice::at(function, &nest.cfg, block)
                && inside.contains(choice.join)
                && choice.join != inside.header
                && choice.is_cheap(function)
            {
                choice.convert(function);
                changed = true;
            }
        }
    }
    if changed {
        function.tidy();
        simplify_cfg::run(function);
    }
    changed
}

/// A branch whose two ways meet again after at most one block each.
struct Choice {
    block: Block,
    test: Value,
    /// The last block of each way before `join`; for a way with none, `block`.
    arms: [Block; 2],
    join: Block,
}

impl Choice {
    fn at(function: &Function, cfg: &Cfg, block: Block) -> Option<Self> {
        let Terminator::Branch(test, [yes, no]) = function.blocks[block].terminator else {
            return None;
        };
        let after = |arm: Block| match function.blocks[arm].terminator {
            Terminator::Jump(next) if cfg.predecessors(arm).len() == 1 => Some(next),
            _ => None,
        };
        let (arms, join) = match (after(yes), after(no)) {
            (Some(join), other) if other == Some(join) => ([yes, no], join),
            (Some(join), _) if join == no => ([yes, block], join),
            (_, Some(join)) if join == yes => ([block, no], join),
            _ => return None,
        };
        // An earlier conversion may have given the join an edge that `cfg` does not know.
        let is_whole = arms.iter().all(|arm| cfg.predecessors(join).contains(arm));
        is_whole.then_some(Self { block, test, arms, join })
    }

    fn work<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = Value> {
        let arms = self.arms.iter().filter(|&&arm| arm != self.block);
        arms.flat_map(|&arm| function.blocks[arm].insts.iter().copied())
    }

    fn is_cheap(&self, function: &Function) -> bool {
        let is_quick = |value: Value| match function[value].op {
            Op::Binary(op) => !op.is_division(),
            Op::Unary(op) => op != UnaryOp::Sqrt,
            op => matches!(op, Op::Compare(_) | Op::Select),
        };
        // The collector could not follow a pointer through a `select`.
        let is_number =
            |&phi: &Value| !matches!(function.type_of(phi), Type::Ptr32 | Type::Ptr64 | Type::Val);
        let phis = function.phis(self.join);
        self.work(function).count() + phis.len() <= MOST_WORK
            && self.work(function).all(is_quick)
            && phis.iter().all(is_number)
    }

    fn convert(&self, function: &mut Function) {
        for arm in self.arms.into_iter().filter(|&arm| arm != self.block) {
            let moved = std::mem::take(&mut function.blocks[arm].insts);
            function.blocks[self.block].insts.extend(moved);
        }
        for phi in function.phis(self.join).to_vec() {
            let [yes, no] = self.arms.map(|arm| function[phi].input_from(arm).unwrap_or(phi));
            let select = Inst::new(Op::Select, &[self.test, yes, no], function.type_of(phi));
            let chosen = function.append(self.block, select);
            match function[phi].from.iter().position(|&from| from == self.block) {
                Some(index) => function[phi].args[index] = chosen,
                None => function[phi].add_input(self.block, chosen),
            }
        }
        function.blocks[self.block].terminator = Terminator::Jump(self.join);
    }
}

//! Gives values locals. Two values share one if they are never live together; in SSA, taking the
//! blocks in order and the first free local is enough. A PHI and its inputs try to share. A value
//! that reaches too far to be followed shares with none.

use nytrix_nyir::analysis::{Cfg, Liveness};
use nytrix_nyir::{Block, Function, Op, Table, Value};
use rustc_hash::FxHashSet;
use wasm_encoder::ValType;

use crate::select::value_type;
use crate::trees::{Trees, used_at_end};

pub struct Locals {
    /// Absent for a result that nothing uses.
    pub assigned: Table<Value, Option<u32>>,
    /// Starts with the parameters.
    pub types: Vec<ValType>,
}

struct Allocator<'a> {
    function: &'a Function,
    trees: &'a Trees,
    locals: Locals,
    occupied: Vec<bool>,
    /// A PHI that the value flows into.
    feeds: Table<Value, Option<Value>>,
}

impl Locals {
    pub fn of(function: &Function, cfg: &Cfg, trees: &Trees) -> Self {
        let types: Vec<_> = function.params.iter().copied().map(value_type).collect();
        let locals = Locals { assigned: Table::with_capacity(function.values.len()), types };
        let mut allocator =
            Allocator { function, trees, locals, occupied: Vec::new(), feeds: Table::new() };
        for value in function.operands() {
            if let Op::Param(index) = function[value].op {
                allocator.locals.assigned[value] = Some(index);
            }
        }
        for &phi in function.blocks.keys().flat_map(|block| function.phis(block)) {
            function[phi].args.iter().for_each(|&input| allocator.feeds[input] = Some(phi));
        }
        let liveness = Liveness::of(function, cfg, |value| {
            trees.needs_local(function, value).then_some(value)
        });
        function.blocks.keys().for_each(|block| allocator.block(block, &liveness));
        let mut locals = allocator.locals;
        for &value in liveness.far_reaching() {
            locals.assigned[value] = Some(locals.types.len() as u32);
            locals.types.push(value_type(function.type_of(value)));
        }
        locals
    }
}

impl Allocator<'_> {
    fn block(&mut self, block: Block, liveness: &Liveness) {
        let (function, trees) = (self.function, self.trees);
        let data = &function.blocks[block];
        let mut live: FxHashSet<Value> = liveness.live_out(block).iter().copied().collect();
        used_at_end(function, block)
            .for_each(|operand| trees.leaves(function, operand, &mut |leaf| _ = live.insert(leaf)));

        // Backward, to find where each value is last used and which results are used at all.
        let mut steps = Vec::new();
        for &value in data.insts.iter().rev().filter(|&&value| !trees.is_folded(value)) {
            let is_phi = function[value].op == Op::Phi;
            let is_used = live.remove(&value);
            let mut dying = Vec::new();
            for &arg in function[value].args.iter().filter(|_| !is_phi) {
                trees.leaves(function, arg, &mut |leaf| {
                    dying.extend(live.insert(leaf).then_some(leaf))
                });
            }
            steps.push((value, is_used, dying));
        }

        self.occupied.clear();
        self.occupied.resize(self.locals.types.len(), false);
        liveness.live_in(block).iter().for_each(|&value| self.set_occupied(value, true));
        for (value, is_used, dying) in steps.into_iter().rev() {
            dying.into_iter().for_each(|dead| self.set_occupied(dead, false));
            if is_used && liveness.far_reaching().binary_search(&value).is_err() {
                self.locals.assigned[value] = Some(self.choose(value));
                self.set_occupied(value, true);
            }
        }
    }

    fn set_occupied(&mut self, value: Value, occupied: bool) {
        self.locals.assigned[value]
            .into_iter()
            .for_each(|local| self.occupied[local as usize] = occupied);
    }

    fn choose(&mut self, value: Value) -> u32 {
        let function = self.function;
        let ty = value_type(function.type_of(value));
        let inputs = |phi: Value| {
            function[phi].args.iter().copied().take(4).filter(move |_| function[phi].op == Op::Phi)
        };
        let siblings = self.feeds[value].into_iter().flat_map(inputs);
        let related = self.feeds[value].into_iter().chain(inputs(value)).chain(siblings);
        let mut candidates = related
            .filter_map(|other| self.locals.assigned[other])
            .chain(0..self.occupied.len() as u32);
        let free = candidates.find(|&local| {
            !self.occupied[local as usize] && self.locals.types[local as usize] == ty
        });
        free.unwrap_or_else(|| {
            self.locals.types.push(ty);
            self.occupied.push(false);
            self.occupied.len() as u32 - 1
        })
    }
}

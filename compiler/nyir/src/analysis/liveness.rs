//! Which values are needed where, found by walking back from each use to the definition.
//!
//! Thousands of values that are live in thousands of blocks would take quadratic time and memory.
//! In such a function, a value that reaches far is not followed, and needs a place of its own.

use super::Cfg;
use crate::{Block, Function, Table, Value};

/// In a crowded function, a value is followed into this many blocks.
const NEAR: usize = 32;

#[derive(Default)]
pub struct Liveness {
    live_in: Table<Block, Vec<Value>>,
    live_out: Table<Block, Vec<Value>>,
    far_reaching: Vec<Value>,
}

/// A value, a block that uses it, and whether a PHI does so on an edge from that block.
type Use = (Value, Block, bool);

impl Liveness {
    /// A use of a value counts as a use of `tracked(value)`, if there is one. A PHI uses its inputs
    /// at the ends of its predecessors. Parameters are live into the entry block.
    pub fn of(function: &Function, cfg: &Cfg, tracked: impl Fn(Value) -> Option<Value>) -> Self {
        let mut home: Table<Value, Option<Block>> = Table::with_capacity(function.values.len());
        let mut uses = Vec::new();
        for (block, data) in function.blocks.iter() {
            for &value in &data.insts {
                home[value] = Some(block);
                for (index, &arg) in function[value].args.iter().enumerate() {
                    let edge = function[value].from.get(index).copied();
                    uses.extend(
                        tracked(arg).map(|used| (used, edge.unwrap_or(block), edge.is_some())),
                    );
                }
            }
            uses.extend(
                data.terminator.operand().and_then(&tracked).map(|used| (used, block, false)),
            );
        }
        uses.sort_unstable();
        Self::exact(&uses, &home, cfg, Self::budget(function))
            .unwrap_or_else(|| Self::of_near_values(&uses, &home, cfg))
    }

    /// A function is crowded if its lists of live values are together longer than this.
    pub fn budget(function: &Function) -> usize {
        10_000 + 16 * function.size()
    }

    fn exact(
        uses: &[Use],
        home: &Table<Value, Option<Block>>,
        cfg: &Cfg,
        mut budget: usize,
    ) -> Option<Self> {
        let mut liveness = Self::default();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            budget = liveness.follow(uses, home[uses[0].0], cfg, budget)?;
        }
        Some(liveness)
    }

    fn of_near_values(uses: &[Use], home: &Table<Value, Option<Block>>, cfg: &Cfg) -> Self {
        let mut liveness = Self::default();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            let reach = if home[value].is_some() { NEAR } else { usize::MAX };
            if liveness.follow(uses, home[value], cfg, reach).is_none() {
                liveness.far_reaching.push(value);
            }
        }
        liveness
    }

    /// Follows one value into at most `reach` blocks, and gives how many of those are left.
    fn follow(
        &mut self,
        uses: &[Use],
        home: Option<Block>,
        cfg: &Cfg,
        mut reach: usize,
    ) -> Option<usize> {
        // Values come in order, so "already there" means "last in the list".
        let add = |list: &mut Vec<Value>, value| {
            list.last() != Some(&value) && (list.push(value), true).1
        };
        let mut pending = Vec::new();
        for &(value, block, on_edge) in uses {
            let mut next = Some((block, on_edge));
            while let Some((block, at_end)) = next {
                if at_end {
                    add(&mut self.live_out[block], value);
                }
                if home != Some(block) && add(&mut self.live_in[block], value) {
                    reach = reach.checked_sub(1)?;
                    pending.extend(cfg.predecessors(block).iter().map(|&from| (from, true)));
                }
                next = pending.pop();
            }
        }
        Some(reach)
    }

    /// The values that may be live anywhere, whatever the lists say. Sorted, and never parameters.
    pub fn far_reaching(&self) -> &[Value] {
        &self.far_reaching
    }

    /// Sorted, and without the block's own PHIs.
    pub fn live_in(&self, block: Block) -> &[Value] {
        &self.live_in[block]
    }

    /// Sorted.
    pub fn live_out(&self, block: Block) -> &[Value] {
        &self.live_out[block]
    }
}

//! Which values are needed where, found by walking back from each use to the definition.

use super::Cfg;
use crate::{Block, Function, Table, Value};

pub struct Liveness {
    live_in: Table<Block, Vec<Value>>,
    live_out: Table<Block, Vec<Value>>,
}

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
        // With the uses of a value together, "already there" means "last in the list".
        uses.sort_unstable();
        let add = |list: &mut Vec<Value>, value| {
            list.last() != Some(&value) && (list.push(value), true).1
        };
        let mut liveness = Self { live_in: Table::new(), live_out: Table::new() };
        let mut pending = Vec::new();
        for (value, block, on_edge) in uses {
            pending.push((block, on_edge));
            while let Some((block, at_end)) = pending.pop() {
                if at_end {
                    add(&mut liveness.live_out[block], value);
                }
                if home[value] != Some(block) && add(&mut liveness.live_in[block], value) {
                    pending.extend(cfg.predecessors(block).iter().map(|&from| (from, true)));
                }
            }
        }
        liveness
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

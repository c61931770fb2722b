//! What calling a function may do.

use serde::{Deserialize, Serialize};

use super::{CallGraph, Cfg};
use crate::{Alias, FuncId, Module, Op, Table, Terminator};

/// `writes` and `collects` cover only the runs in which the function returns: what it does on the
/// way to a panic cannot matter to the code after the call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effects {
    /// A set of [`Alias`] classes.
    pub writes: u64,
    pub collects: bool,
    pub may_panic: bool,
}

impl Effects {
    /// Every class that can be written.
    pub const ALL_WRITES: u64 = !(1 << Alias::IMMUTABLE.0);

    fn add(&mut self, other: Effects, returning: bool) {
        self.may_panic |= other.may_panic;
        if returning {
            self.writes |= other.writes;
            self.collects |= other.collects;
        }
    }
}

#[derive(Default)]
pub struct Summaries {
    functions: Table<FuncId, Effects>,
    indirect: Effects,
}

impl Summaries {
    pub fn of(module: &Module, graph: &CallGraph) -> Self {
        let collector = module.runtime_function("collect");
        let switch = module.runtime_function(Module::SWITCH);
        let mut summaries = Self { functions: Table::new(), indirect: Effects::default() };
        // Each call, and whether its function can return after it.
        let mut calls: Table<FuncId, Vec<(Op, bool)>> = Table::new();
        for (id, function) in module.functions.iter() {
            let own = &mut summaries.functions[id];
            own.collects = Some(id) == collector;
            own.writes = if function.import.is_some() { Alias::RAW.overlapping() } else { 0 };
            if function.may_reenter() || Some(id) == switch {
                (own.collects, own.writes) = (true, Effects::ALL_WRITES);
            }
            let returning = Cfg::of(function).returning_blocks(function);
            for (block, data) in function.blocks.iter() {
                own.may_panic |= data.terminator == Terminator::Throw;
                if matches!(data.terminator, Terminator::Unwind(_)) {
                    own.writes = Effects::ALL_WRITES;
                }
                for op in data.insts.iter().map(|&value| function[value].op) {
                    own.add(
                        Effects { writes: op.writes(), ..Effects::default() },
                        returning[block],
                    );
                    calls[id].extend(op.is_call().then_some((op, returning[block])));
                }
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in &graph.bottom_up {
                let mut effects = summaries.functions[id];
                calls[id]
                    .iter()
                    .for_each(|&(op, returning)| effects.add(summaries.of_op(op), returning));
                changed |= std::mem::replace(&mut summaries.functions[id], effects) != effects;
            }
            let before = summaries.indirect;
            graph
                .address_taken
                .iter()
                .for_each(|&id| summaries.indirect.add(summaries.functions[id], true));
            changed |= before != summaries.indirect;
        }
        summaries
    }

    #[inline]
    pub fn of_op(&self, op: Op) -> Effects {
        match op {
            Op::Call(callee) => self.functions[callee],
            Op::CallIndirect => self.indirect,
            _ => Effects { writes: op.writes(), ..Effects::default() },
        }
    }
}

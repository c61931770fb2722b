//! A guess at how often each function runs, from the loops around its calls.

use nytrix_nyir::analysis::{CallGraph, Cfg, Loops};
use nytrix_nyir::{FuncId, Function, Module, Op, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frequency {
    #[default]
    Once,
    /// From one loop.
    Repeatedly,
    /// From loops within loops, or from a recursion.
    Often,
}

impl Frequency {
    fn inside(self, loops: usize) -> Self {
        match self as usize + loops {
            0 => Self::Once,
            1 => Self::Repeatedly,
            _ => Self::Often,
        }
    }
}

pub fn frequencies(module: &Module, graph: &CallGraph) -> Table<FuncId, Frequency> {
    let mut table = Table::with_capacity(module.functions.len());
    let unseen_callers = graph.address_taken.iter().copied().chain(module.roots().skip(1));
    unseen_callers.for_each(|id| table[id] = Frequency::Repeatedly);
    for &id in graph.bottom_up.iter().rev() {
        let function = &module.functions[id];
        let own = match () {
            () if function.hints.cold => Frequency::Once,
            () if graph.recursive[id] => Frequency::Often,
            () if function.hints.library => table[id].max(Frequency::Repeatedly),
            () => table[id],
        };
        table[id] = own;
        graph.callees[id].iter().for_each(|&callee| table[callee] = own.max(table[callee]));
        if own < Frequency::Often && function.has_cycle() {
            count_loops(function, own, &mut table);
        }
    }
    table
}

fn count_loops(function: &Function, own: Frequency, table: &mut Table<FuncId, Frequency>) {
    let cfg = Cfg::of(function);
    let loops = Loops::in_graph(function, &cfg);
    for (block, data) in function.blocks.iter() {
        let depth = loops.around(block).take(2).count() + usize::from(loops.irreducible);
        for &value in &data.insts {
            if let Op::Call(callee) = function[value].op {
                table[callee] = own.inside(depth).max(table[callee]);
            }
        }
    }
}

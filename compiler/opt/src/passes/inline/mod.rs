//! Inlining: one sweep from callees to callers, so each callee is measured after its own clean-up.
//! Recursive functions stay calls.

mod splice;

use nytrix_nyir::analysis::{CallGraph, Cfg, Dominators, Loops, cold_blocks};
use nytrix_nyir::{Block, FuncId, Function, Inlining, Module, Op, Table};

use super::licm::cold_functions;
use crate::rewrite::Replacements;

/// A callee up to this size is no bigger than the call.
const TINY: usize = 4;
const SMALL: usize = 16;
/// For a call in a loop.
const MEDIUM: usize = 64;
/// A function grows no further, which bounds both our time and the engine's.
const LARGEST_CALLER: usize = 8000;

pub fn run(module: &mut Module) {
    sweep(module, true);
}

/// Inlines only the functions that ask for it.
pub fn run_marked(module: &mut Module) {
    sweep(module, false);
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Heat {
    Cold,
    Warm,
    InLoop,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Instructions, with the cold ones counting for less.
    size: usize,
    has_loop: bool,
}

fn sweep(module: &mut Module, by_size: bool) {
    let graph = CallGraph::of(module);
    let cold = cold_functions(module);
    let runs_once = functions_that_run_once(module, &graph, &cold);
    let mut costs: Table<FuncId, Option<Cost>> = Table::new();
    for &id in &graph.bottom_up {
        let candidates = graph.callees[id].iter().any(|&callee| costs[callee].is_some());
        if candidates {
            let mut function = std::mem::take(&mut module.functions[id]);
            let heat = heat(&function, &cold, runs_once[id] || cold[id]);
            let is_worth_it = |callee: FuncId, block: Block| {
                let is_marked = module.functions[callee].hints.inlining == Inlining::Always;
                costs[callee].is_some_and(|cost| {
                    is_worth_it(cost, is_marked, heat[block].unwrap_or(Heat::Cold))
                })
            };
            if inline_calls(&mut function, module, is_worth_it) {
                super::simplify(&mut function);
            }
            module.functions[id] = function;
        }
        let function = &module.functions[id];
        let is_wanted = match function.hints.inlining {
            Inlining::Always => true,
            Inlining::BySize => by_size && !function.hints.cold,
            Inlining::Never => false,
        };
        if is_wanted && !graph.recursive[id] && !function.blocks.is_empty() {
            costs[id] = Some(cost(function, &cold));
        }
    }
}

fn is_worth_it(cost: Cost, is_marked: bool, heat: Heat) -> bool {
    match heat {
        Heat::Cold => cost.size <= TINY,
        _ if is_marked => true,
        // An engine compiles a hot function again only for its next call, so loops stay in their own.
        _ if cost.has_loop => false,
        Heat::Warm => cost.size <= SMALL,
        Heat::InLoop => cost.size <= MEDIUM,
    }
}

fn cost(function: &Function, cold: &Table<FuncId, bool>) -> Cost {
    let cold = cold_blocks(function, &Cfg::of(function), |callee| cold[callee]);
    let sizes = function
        .blocks
        .iter()
        .map(|(block, data)| (data.insts.len() + 1) / if cold[block] { 2 } else { 1 });
    Cost { size: sizes.sum(), has_loop: function.has_cycle() }
}

/// In a function that seldom runs, only loops are worth making faster.
fn heat(
    function: &Function,
    cold: &Table<FuncId, bool>,
    seldom_runs: bool,
) -> Table<Block, Option<Heat>> {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function, &cfg, &Dominators::of(function, &cfg));
    let cold = cold_blocks(function, &cfg, |callee| cold[callee]);
    let heat_of = |block| match loops.around(block).next() {
        _ if cold[block] => Heat::Cold,
        Some(_) => Heat::InLoop,
        None if seldom_runs && !loops.irreducible => Heat::Cold,
        None => Heat::Warm,
    };
    function.blocks.keys().map(|block| (block, Some(heat_of(block)))).collect()
}

/// The entry function, and the user's functions that such a function alone calls, outside loops.
fn functions_that_run_once(
    module: &Module,
    graph: &CallGraph,
    cold: &Table<FuncId, bool>,
) -> Table<FuncId, bool> {
    let mut repeated: Table<FuncId, bool> =
        graph.address_taken.iter().map(|&id| (id, true)).collect();
    module.exports.iter().for_each(|(_, function)| repeated[*function] = true);
    let mut once = Table::new();
    for &id in graph.bottom_up.iter().rev() {
        let function = &module.functions[id];
        once[id] = !repeated[id]
            && !graph.recursive[id]
            && !function.hints.library
            && !function.blocks.is_empty();
        if !once[id] {
            graph.callees[id].iter().for_each(|&callee| repeated[callee] = true);
            continue;
        }
        let heat = heat(function, cold, true);
        for (_, data) in
            function.blocks.iter().filter(|(block, _)| heat[*block] != Some(Heat::Cold))
        {
            for &value in &data.insts {
                if let Op::Call(callee) = function[value].op {
                    repeated[callee] = true;
                }
            }
        }
    }
    once
}

fn inline_calls(
    function: &mut Function,
    module: &Module,
    is_worth_it: impl Fn(FuncId, Block) -> bool,
) -> bool {
    let mut size = function.size();
    let mut results = Replacements::default();
    let mut changed = false;
    for block in function.blocks.keys() {
        // Going backward, each split moves only what lies between two calls.
        for index in (0..function.blocks[block].insts.len()).rev() {
            if let Op::Call(callee) = function[function.blocks[block].insts[index]].op
                && size < LARGEST_CALLER
                && is_worth_it(callee, block)
            {
                splice::inline_call(
                    function,
                    block,
                    index,
                    &module.functions[callee],
                    &mut results,
                );
                size += module.functions[callee].size();
                changed = true;
            }
        }
    }
    if changed {
        results.apply(function);
        function.tidy();
    }
    changed
}

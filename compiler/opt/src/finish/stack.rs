//! Native code has no engine to stop a recursion, so it compares the stack pointer with a limit
//! before a call that may recur. Other chains of calls are bounded, and fit below the limit. A
//! recursion through C is checked where C comes back in.

use nytrix_nyir::analysis::{CallGraph, Cfg, Dominators, Loops, cold_blocks};
use nytrix_nyir::{
    Block, Condition, FuncId, Function, GlobalId, Inst, Module, Op, Table, Terminator, Type,
};

use super::roots::OVERFLOW;

/// The runtime function that sets the limit. Only a native module has it.
pub const SET_UP: &str = "limit_stack";

pub fn run(module: &mut Module) {
    let Some(limit) = module.global_named(Module::STACK_LIMIT) else { return };
    let Some(overflow) = module.runtime_function(OVERFLOW) else { return };
    let graph = CallGraph::of(module);
    let is_cold: Table<FuncId, bool> =
        module.functions.iter().map(|(id, f)| (id, f.hints.cold)).collect();
    for (id, function) in module.bodies_mut() {
        let may_recur = |op| match op {
            Op::Call(callee) => graph.recursive[id] && graph.recursive[callee],
            op => op == Op::CallIndirect,
        };
        let recurs_in = |&block: &Block| {
            function.blocks[block].insts.iter().any(|&value| may_recur(function[value].op))
        };
        let risky: Vec<_> = function.blocks.keys().filter(recurs_in).collect();
        if !risky.is_empty() {
            let places = places_to_check(function, &risky, &is_cold);
            add_checks(function, &places, limit, overflow);
        }
    }
}

/// One check covers all that it dominates, and the stack pointer is the same in each pass of a loop.
fn places_to_check(
    function: &Function,
    risky: &[Block],
    is_cold: &Table<FuncId, bool>,
) -> Vec<Block> {
    let cfg = Cfg::of(function);
    let dominators = Dominators::of(function, &cfg);
    let loops = Loops::of(function, &cfg, &dominators);
    let cold = cold_blocks(function, &cfg, |callee| is_cold[callee]);
    let mut wanted: Table<Block, bool> = Table::new();
    for &block in risky {
        let outermost = loops.around(block).last().filter(|_| !cold[block]);
        wanted[outermost.map_or(block, |header| dominators.parent(header))] = true;
    }
    let mut covered: Table<Block, bool> = Table::new();
    let mut places = Vec::new();
    for block in function.blocks.keys() {
        let inherited = covered[dominators.parent(block)];
        covered[block] = inherited || wanted[block];
        places.extend((wanted[block] && !inherited).then_some(block));
    }
    places
}

fn add_checks(function: &mut Function, places: &[Block], limit: GlobalId, overflow: FuncId) {
    let (full, pointer) = (function.add_block(), function.pointer);
    function.append(full, Inst::new(Op::Call(overflow), &[], None));
    for &block in places {
        let rest = function.split_block(block, function.phis(block).len());
        let sides = [Op::StackPointer, Op::GlobalGet(limit)]
            .map(|op| function.append(block, Inst::new(op, &[], pointer)));
        let is_full = Inst::new(Op::Compare(Condition::LessUnsigned), &sides, Type::I32);
        let is_full = function.append(block, is_full);
        function.blocks[block].terminator = Terminator::Branch(is_full, [full, rest]);
    }
    function.tidy();
}

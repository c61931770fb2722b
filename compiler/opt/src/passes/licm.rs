//! Loop-invariant code motion. It hoists what cannot trap: arithmetic, globals, and the fields of
//! objects, such as the length and the buffer of a list.

use nytrix_nyir::analysis::{Cfg, Effects, Loops, Summaries};
use nytrix_nyir::{Alias, Block, Function, GlobalId, Op, Table, Terminator, Type, Value};

use crate::facts::Facts;

/// The classes of memory that each loop may write.
pub fn loop_writes(function: &Function, loops: &Loops, summaries: &Summaries) -> Table<Block, u64> {
    let mut writes = Table::new();
    for block in function.blocks.keys().filter(|&block| loops.around(block).next().is_some()) {
        let own = block_writes(function, block, summaries);
        loops.around(block).for_each(|header| writes[header] |= own);
    }
    writes
}

/// A summary leaves out what a callee writes before it panics, which a handler may see.
pub fn block_writes(function: &Function, block: Block, summaries: &Summaries) -> u64 {
    let data = &function.blocks[block];
    match data.terminator {
        Terminator::Unwind(_) => Effects::ALL_WRITES,
        _ => data
            .insts
            .iter()
            .fold(0, |own, &value| own | summaries.of_op(function[value].op).writes),
    }
}

pub fn run(function: &mut Function, facts: &Facts) {
    if !function.has_cycle() {
        return;
    }
    let cfg = Cfg::of(function);
    let loops = Loops::in_graph(function, &cfg);
    let writes = loop_writes(function, &loops, &facts.summaries);
    let cold = facts.cold_blocks(function, &cfg);
    let mut homes: Table<Value, Block> = Table::new();
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&value| {
            homes[value] = block;
            if cold[block] || !can_speculate(function, value, &facts.volatile) {
                return true;
            }
            let read = function[value].op.reads().map_or(0, Alias::bit);
            let is_invariant = |header: &Block| {
                writes[*header] & read == 0
                    && function[value].args.iter().all(|&arg| !loops.contains(*header, homes[arg]))
            };
            let invariant_in = loops.around(block).take_while(is_invariant);
            let Some(target) =
                invariant_in.map_while(|header| preheader(function, &cfg, header)).last()
            else {
                return true;
            };
            homes[value] = target;
            function.blocks[target].insts.push(value);
            false
        });
        function.blocks[block].insts = insts;
    }
}

/// The one block from which the loop is entered.
fn preheader(function: &Function, cfg: &Cfg, header: Block) -> Option<Block> {
    match *cfg.predecessors(header) {
        [only, latch, ..]
            if latch >= header
                && !matches!(function.blocks[only].terminator, Terminator::Unwind(_)) =>
        {
            Some(only)
        }
        _ => None,
    }
}

/// Whether the instruction may run where the program would not have run it.
pub fn can_speculate(function: &Function, value: Value, volatile: &Table<GlobalId, bool>) -> bool {
    let inst = &function[value];
    match inst.op {
        Op::Narrow(_) | Op::Untag(_) => false,
        Op::Binary(op) if op.is_division() && !function.type_of(value).is_float() => function
            .as_constant(inst.args[1])
            .is_some_and(|divisor| nytrix_nyir::eval::signed(function.type_of(value), divisor) > 0),
        Op::Load(access) => access.alias.is_field() && function.type_of(inst.args[0]) == Type::Val,
        Op::GlobalGet(global) => !volatile[global],
        op => op.is_pure(),
    }
}

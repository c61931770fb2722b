//! Reshapes a copy of a function for selection, and decides the order of its blocks.

use nytrix_nyir::analysis::{Cfg, Loops};
use nytrix_nyir::{Block, Function, Op, Table, Terminator, UnaryOp, Value};

use crate::abi::class_of;

/// In the copy, no operand is a mere other name for a value, so the types of operands agree only
/// in class and width. And a move can be put on any edge.
pub fn prepared(original: &Function) -> Function {
    let mut function = original.clone();
    for data in function.blocks.values_mut() {
        if let Terminator::Branch(_, [yes, no]) = data.terminator
            && yes == no
        {
            data.terminator = Terminator::Jump(yes);
        }
    }
    let cfg = Cfg::of(&function);
    drop_aliases(&mut function, &cfg);
    split_critical_edges(&mut function, &cfg);
    function.tidy();
    function
}

fn drop_aliases(function: &mut Function, cfg: &Cfg) {
    let mut originals: Table<Value, Option<Value>> = Table::new();
    for (block, data) in function.blocks.iter() {
        for &value in &data.insts {
            let inst = &function[value];
            let is_alias = match inst.op {
                Op::Narrow(_) | Op::Address => true,
                Op::Phi => cfg.predecessors(block).len() == 1,
                Op::Unary(UnaryOp::Bitcast | UnaryOp::Resize) => {
                    let (from, to) = (function.type_of(inst.args[0]), function.type_of(value));
                    from.bits() == to.bits() && class_of(from) == class_of(to)
                }
                _ => false,
            };
            if is_alias {
                originals[value] = originals[inst.args[0]].or(Some(inst.args[0]));
            }
        }
    }
    for data in function.blocks.values_mut() {
        data.insts.retain(|&value| originals[value].is_none());
    }
    function.map_operands(|value| originals[value].unwrap_or(value));
}

fn split_critical_edges(function: &mut Function, cfg: &Cfg) {
    for block in function.blocks.keys() {
        if let Terminator::Branch(_, targets) = function.blocks[block].terminator {
            for target in targets.into_iter().filter(|&it| cfg.predecessors(it).len() > 1) {
                function.split_edge(block, target);
            }
        }
    }
}

/// Reverse postorder, except that the blocks of a loop all follow its header at once. regalloc2
/// tells loops by that.
pub fn block_order(function: &Function, loops: &Loops) -> Vec<Block> {
    let mut members: Table<Block, Vec<Block>> = Table::new();
    let mut pending = Vec::new();
    for block in function.blocks.keys().rev() {
        match loops.around(block).find(|&header| header != block) {
            Some(header) => members[header].push(block),
            None => pending.push(block),
        }
    }
    let mut order = Vec::with_capacity(function.blocks.len());
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.append(&mut members[block]);
    }
    order
}

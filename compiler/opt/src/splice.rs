//! Puts a copy of a function's blocks in place of a call.

use nytrix_nyir::{Block, Function, Inst, Op, Site, Table, Terminator, Value};

use crate::rewrite::Replacements;

/// The call is instruction `index` of `block`. Its result goes into `results`.
pub fn inline_call(
    function: &mut Function,
    block: Block,
    index: usize,
    callee: &Function,
    results: &mut Replacements,
) {
    let is_last = index + 1 == function.blocks[block].insts.len();
    let rest = function.split_block(block, index + 1);
    let call = function.blocks[block].insts.remove(index);
    let handler = match function.blocks[rest].terminator {
        Terminator::Unwind([normal, handler]) if is_last => {
            function.blocks[rest].terminator = Terminator::Jump(normal);
            Some(handler)
        }
        _ => None,
    };

    let copies = copy_blocks(function, callee, call);
    function.blocks[block].terminator = Terminator::Jump(copies[0]);
    let mut returned = Vec::new();
    for mut copy in copies {
        if let Some(handler) = handler {
            copy = guard_calls(function, copy, handler, rest);
        }
        match (function.blocks[copy].terminator, handler) {
            (Terminator::Return(value), _) => {
                returned.extend(value.map(|value| (copy, value)));
                function.blocks[copy].terminator = Terminator::Jump(rest);
            }
            (Terminator::Throw, Some(handler)) => {
                function.blocks[copy].terminator = Terminator::Jump(handler);
                function.copy_predecessor(handler, rest, copy);
            }
            _ => {}
        }
    }
    if let Some(ty) = callee.result {
        let phi = function.values.push(Inst::phi(ty, returned));
        function.blocks[rest].insts.insert(0, phi);
        results.insert(call, phi);
    }
}

fn copy_blocks(function: &mut Function, callee: &Function, call: Value) -> Vec<Block> {
    let Inst { args: arguments, site, .. } = function[call].clone();
    let copies: Vec<_> = callee.blocks.keys().map(|_| function.add_block()).collect();
    let copy_of = |block: Block| copies[block.as_u32() as usize];
    let mut values: Table<Value, Option<Value>> = Table::with_capacity(callee.values.len());
    for (block, data) in callee.blocks.iter() {
        for &value in &data.insts {
            let mut inst = callee[value].clone();
            inst.from.iter_mut().for_each(|from| *from = copy_of(*from));
            if inst.site == Site::NONE {
                inst.site = site;
            }
            values[value] = Some(function.append(copy_of(block), inst));
        }
    }
    let translate =
        |function: &mut Function, operand: Value| match (values[operand], callee[operand].op) {
            (Some(copy), _) => copy,
            (None, Op::Param(index)) => arguments[index as usize],
            (None, op) => function.floating(op, callee.type_of(operand)),
        };
    for (block, data) in callee.blocks.iter() {
        for &value in &data.insts {
            let copy = translate(function, value);
            function[copy].args =
                callee[value].args.iter().map(|&arg| translate(function, arg)).collect();
        }
        let mut terminator = data.terminator;
        terminator
            .operand_mut()
            .into_iter()
            .for_each(|operand| *operand = translate(function, *operand));
        terminator.successors_mut().iter_mut().for_each(|target| *target = copy_of(*target));
        function.blocks[copy_of(block)].terminator = terminator;
    }
    copies
}

/// Gives each call in `block` that has no handler an edge to `handler`, like the one from `like`.
/// Gives the block that now holds the terminator.
fn guard_calls(function: &mut Function, block: Block, handler: Block, like: Block) -> Block {
    let data = &function.blocks[block];
    let unguarded =
        data.insts.len() - usize::from(matches!(data.terminator, Terminator::Unwind(_)));
    let mut last = None;
    for index in (0..unguarded).rev() {
        if function[function.blocks[block].insts[index]].op.is_call() {
            let next = function.split_block(block, index + 1);
            // Splitting again renames this edge to the block that then holds the call.
            function.blocks[block].terminator = Terminator::Unwind([next, handler]);
            function.copy_predecessor(handler, like, block);
            last.get_or_insert(next);
        }
    }
    last.unwrap_or(block)
}

//! Takes the cold paths out of innermost loops. A slow path that calls and comes back makes an
//! engine keep the loop's values in memory, and hides from CSE that a check has passed. Instead it
//! finishes its pass in a copy of the body, and enters the loop afresh.

use nytrix_nyir::analysis::{Cfg, Dominators, Loops, cold_blocks};
use nytrix_nyir::{Block, FuncId, Function, Inst, Module, Op, Slot, Table, Terminator, Value};

use super::licm::cold_functions;
use super::mem2reg;

/// A larger loop is not worth its copy.
const LARGEST: usize = 400;

pub fn run(module: &mut Module) {
    let cold = cold_functions(module);
    for (_, function) in
        module.bodies_mut().filter(|(_, function)| function.has_cycle() && !function.hints.cold)
    {
        split_loops(function, &cold);
    }
}

fn split_loops(function: &mut Function, cold_functions: &Table<FuncId, bool>) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function, &cfg, &Dominators::of(function, &cfg));
    let cold = cold_blocks(function, &cfg, |callee| cold_functions[callee]);
    let mut bodies: Table<Block, Vec<Block>> = Table::new();
    function
        .blocks
        .keys()
        .for_each(|block| loops.around(block).for_each(|header| bodies[header].push(block)));
    let calls = |block: Block| {
        function.blocks[block].insts.iter().any(|&value| function[value].op.is_call())
    };
    let is_worth_it = |body: &&Vec<Block>| {
        body.iter().any(|&block| cold[block] && calls(block))
            && body.iter().all(|&block| cold[block] || !calls(block))
            && body[1..].iter().all(|&block| !loops.is_header(block))
            && !cold[body[0]]
            && body.iter().map(|&block| function.blocks[block].insts.len() + 1).sum::<usize>()
                <= LARGEST
    };
    let chosen: Vec<_> = bodies.values().filter(is_worth_it).collect();
    let catches =
        function.blocks.values().any(|block| matches!(block.terminator, Terminator::Unwind(_)));
    if chosen.is_empty() || catches || loops.irreducible {
        return;
    }
    demote(function, &chosen.iter().copied().flatten().copied().collect::<Vec<_>>());
    for body in chosen {
        split(function, &cfg, body, &cold);
    }
    function.tidy();
    mem2reg::run(function);
}

/// Passes through slots all that flows into or out of `blocks`, so that each can be copied alone.
fn demote(function: &mut Function, blocks: &[Block]) {
    let mut merges: Vec<_> = blocks
        .iter()
        .flat_map(|&block| function.successors(block))
        .chain(blocks)
        .copied()
        .collect();
    merges.sort_unstable();
    merges.dedup();
    for phi in
        merges.into_iter().flat_map(|block| function.phis(block).to_vec()).collect::<Vec<_>>()
    {
        let ty = function.type_of(phi);
        let slot = function.slots.push(ty);
        let old = std::mem::replace(&mut function[phi], Inst::new(Op::SlotGet(slot), &[], ty));
        old.inputs().for_each(|(from, input)| {
            _ = function.append(from, Inst::new(Op::SlotSet(slot), &[input], None))
        });
    }

    let mut homes: Table<Value, Option<Block>> = Table::new();
    blocks.iter().for_each(|&block| {
        function.blocks[block].insts.iter().for_each(|&value| homes[value] = Some(block))
    });
    let mut slots: Table<Value, Option<Slot>> = Table::new();
    let mut reload = |function: &mut Function, operand: Value, at: Block| {
        let Some(home) = homes[operand].filter(|&home| home != at) else { return operand };
        let ty = function.type_of(operand);
        let slot = *slots[operand].get_or_insert_with(|| {
            let slot = function.slots.push(ty);
            function.append(home, Inst::new(Op::SlotSet(slot), &[operand], None));
            slot
        });
        function.append(at, Inst::new(Op::SlotGet(slot), &[], ty))
    };
    for block in function.blocks.keys() {
        for value in std::mem::take(&mut function.blocks[block].insts) {
            for index in (0..function[value].args.len())
                .filter(|_| function[value].op != Op::Phi)
                .collect::<Vec<_>>()
            {
                function[value].args[index] = reload(function, function[value].args[index], block);
            }
            function.blocks[block].insts.push(value);
        }
        let mut terminator = function.blocks[block].terminator;
        terminator
            .operand_mut()
            .into_iter()
            .for_each(|operand| *operand = reload(function, *operand, block));
        function.blocks[block].terminator = terminator;
    }
    for phi in
        function.blocks.keys().flat_map(|block| function.phis(block).to_vec()).collect::<Vec<_>>()
    {
        function[phi].args = function[phi]
            .clone()
            .inputs()
            .map(|(from, input)| reload(function, input, from))
            .collect();
    }
}

/// `body` starts with the loop's header.
fn split(function: &mut Function, cfg: &Cfg, body: &[Block], cold: &Table<Block, bool>) {
    let header = body[0];
    let (restart, preheader) = (function.add_block(), function.add_block());
    function.blocks[restart].terminator = Terminator::Jump(preheader);
    function.blocks[preheader].terminator = Terminator::Jump(header);
    for &from in cfg.predecessors(header).iter().filter(|&&from| from < header) {
        function.blocks[from].terminator.retarget(header, restart);
    }
    let copies: Vec<_> = body
        .iter()
        .map(|&block| if block == header { restart } else { copy_block(function, block) })
        .collect();
    for (&block, &copy) in body.iter().zip(&copies) {
        let copy_of =
            |target: &Block| body.binary_search(target).ok().map(|position| copies[position]);
        for target in function.blocks[block]
            .terminator
            .successors_mut()
            .iter_mut()
            .filter(|target| cold[**target])
        {
            *target = copy_of(target).unwrap_or(*target);
        }
        for target in function.blocks[copy].terminator.successors_mut() {
            *target = copy_of(target).unwrap_or(*target);
        }
    }
}

fn copy_block(function: &mut Function, block: Block) -> Block {
    let (original, copy) = (function.blocks[block].clone(), function.add_block());
    let mut copies = rustc_hash::FxHashMap::default();
    for value in original.insts {
        let mut inst = function[value].clone();
        inst.args.iter_mut().for_each(|arg| *arg = copies.get(arg).copied().unwrap_or(*arg));
        copies.insert(value, function.append(copy, inst));
    }
    let mut terminator = original.terminator;
    terminator
        .operand_mut()
        .into_iter()
        .for_each(|operand| *operand = copies.get(operand).copied().unwrap_or(*operand));
    function.blocks[copy].terminator = terminator;
    copy
}

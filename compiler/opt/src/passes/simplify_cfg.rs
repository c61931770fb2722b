//! Simpler control flow: decides constant branches, threads jumps, and joins blocks.

use nytrix_nyir::analysis::Cfg;
use nytrix_nyir::{BinaryOp, Block, Function, Op, Table, Terminator, Value};

use crate::rewrite::Replacements;

pub fn run(function: &mut Function) {
    simplify(function);
}

/// Tells whether an edge went away, after which there may be more to fold.
pub fn simplify(function: &mut Function) -> bool {
    let mut changed = false;
    for step in [decide_branches, thread_jumps] {
        if step(function) {
            function.tidy();
            changed = true;
        }
    }
    if join_blocks(function) {
        function.tidy();
    }
    changed
}

fn decide_branches(function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.blocks.keys() {
        let Terminator::Branch(test, [yes, no]) = function.blocks[block].terminator else {
            continue;
        };
        function.blocks[block].terminator = match (function[test].op, &function[test].args[..]) {
            (Op::Const(bits), _) => Terminator::Jump(if bits != 0 { yes } else { no }),
            (Op::Binary(BinaryOp::Xor), &[negated, one])
                if function.as_constant(one) == Some(1) =>
            {
                Terminator::Branch(negated, [no, yes])
            }
            _ => continue,
        };
        changed = true;
    }
    changed
}

/// Lets the predecessors of a block that does nothing go straight to where it leads.
fn thread_jumps(function: &mut Function) -> bool {
    let cfg = Cfg::of(function);
    let mut uses = None;
    let is_loop_header = |block| cfg.predecessors(block).last().is_some_and(|&from| from >= block);
    let mut changed = false;
    // Going backward, a block's edges are final before its predecessors are looked at.
    for block in function.blocks.keys().rev().filter(|&block| !is_loop_header(block)) {
        let data = &function.blocks[block];
        match (&data.insts[..], data.terminator) {
            // The block before a loop stays, as a place to hoist to.
            ([], Terminator::Jump(target)) if target < block || !is_loop_header(target) => {
                for &from in cfg.predecessors(block) {
                    changed |= redirect(function, from, block, target);
                }
            }
            ([], Terminator::Branch(test, targets)) if !targets.into_iter().any(is_loop_header) => {
                for &from in cfg.predecessors(block) {
                    if let Some(holds) = outcome_on_edge(function, &cfg, test, from, block) {
                        changed |= redirect(function, from, block, targets[usize::from(!holds)]);
                    }
                }
            }
            (&[phi], Terminator::Branch(test, targets))
                if test == phi
                    && function[phi].op == Op::Phi
                    && uses.get_or_insert_with(|| function.use_counts())[phi] == 1
                    && !targets.into_iter().any(is_loop_header) =>
            {
                for &from in cfg.predecessors(block) {
                    changed |= thread_branch(function, from, block, targets);
                }
            }
            _ => {}
        }
    }
    changed
}

/// What `test` is on the way from one block to another, if a branch shortly before has decided it.
/// Only earlier blocks are looked at, since their edges have not been moved yet.
fn outcome_on_edge(
    function: &Function,
    cfg: &Cfg,
    test: Value,
    mut from: Block,
    mut to: Block,
) -> Option<bool> {
    const FARTHEST: usize = 3;
    for _ in 0..FARTHEST {
        match (function.blocks[from].terminator, cfg.predecessors(from)) {
            (Terminator::Branch(tested, [yes, no]), _) if tested == test => {
                return (yes == to || no == to).then_some(yes == to);
            }
            (_, &[only]) => (from, to) = (only, from),
            _ => return None,
        }
    }
    None
}

/// `block` only branches on its PHI, so `from` can do that with its own input.
fn thread_branch(function: &mut Function, from: Block, block: Block, targets: [Block; 2]) -> bool {
    let Some(input) = function[function.blocks[block].insts[0]].input_from(from) else {
        return false;
    };
    if let Some(bits) = function.as_constant(input) {
        return redirect(function, from, block, targets[usize::from(bits == 0)]);
    }
    let only_jumps = function.blocks[from].terminator == Terminator::Jump(block);
    if only_jumps {
        function.blocks[from].terminator = Terminator::Branch(input, targets);
        targets.into_iter().for_each(|target| function.copy_predecessor(target, block, from));
    }
    only_jumps
}

/// Replaces the edges `from` to `skipped` to `target` by one.
fn redirect(function: &mut Function, from: Block, skipped: Block, target: Block) -> bool {
    let terminator = function.blocks[from].terminator;
    if matches!(terminator, Terminator::Unwind(_)) || !terminator.successors().contains(&skipped) {
        return false;
    }
    if !terminator.successors().contains(&target) {
        function.blocks[from].terminator.retarget(skipped, target);
        function.copy_predecessor(target, skipped, from);
        return true;
    }
    let agree = function
        .phis(target)
        .iter()
        .all(|&phi| function[phi].input_from(from) == function[phi].input_from(skipped));
    if agree {
        function.blocks[from].terminator = Terminator::Jump(target);
    }
    agree
}

/// Appends to a block the one that it jumps to, if nothing else leads there.
fn join_blocks(function: &mut Function) -> bool {
    let mut edges: Table<Block, u32> = Table::with_capacity(function.blocks.len());
    function
        .blocks
        .values()
        .flat_map(|block| block.terminator.successors())
        .for_each(|&next| edges[next] += 1);
    let mut replacements = Replacements::default();
    let mut changed = false;
    for block in function.blocks.keys() {
        while let Terminator::Jump(next) = function.blocks[block].terminator
            && edges[next] == 1
        {
            function
                .phis(next)
                .iter()
                .for_each(|&phi| replacements.insert(phi, function[phi].args[0]));
            let joined = std::mem::take(&mut function.blocks[next]);
            joined
                .terminator
                .successors()
                .iter()
                .for_each(|&after| function.rename_predecessor(after, next, block));
            function.blocks[block].insts.extend(joined.insts);
            function.blocks[block].terminator = joined.terminator;
            changed = true;
        }
    }
    replacements.apply(function);
    changed
}

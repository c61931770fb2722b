//! Gives each loop one block that enters it and does nothing else, and one that goes back to its
//! header.

use nytrix_nyir::analysis::Cfg;
use nytrix_nyir::{Block, Function, Inst, Terminator};

pub fn run(function: &mut Function) {
    if !function.has_cycle() {
        return;
    }
    let (cfg, blocks) = (Cfg::of(function), function.blocks.len());
    for header in function.blocks.keys() {
        let predecessors = cfg.predecessors(header);
        let (entries, latches) =
            predecessors.split_at(predecessors.partition_point(|&from| from < header));
        if latches.is_empty() {
            continue;
        }
        if !matches!(*entries, [only] if function.successors(only).len() == 1) {
            funnel(function, entries, header);
        }
        if latches.len() > 1 {
            funnel(function, latches, header);
        }
    }
    if function.blocks.len() != blocks {
        function.tidy();
    }
}

/// Leads the edges from `sources` to `target` through one new block.
fn funnel(function: &mut Function, sources: &[Block], target: Block) {
    let between = function.add_block();
    function.blocks[between].terminator = Terminator::Jump(target);
    for &source in sources {
        function.blocks[source].terminator.retarget(target, between);
    }
    for phi in function.phis(target).to_vec() {
        let is_moved = |(from, _): &(Block, _)| sources.binary_search(from).is_ok();
        let inputs: Vec<_> = function[phi].inputs().filter(is_moved).collect();
        let merged = match inputs[..] {
            [(_, first), ..] if inputs.iter().all(|&(_, input)| input == first) => first,
            _ => function.add_phi(between, Inst::phi(function.type_of(phi), inputs)),
        };
        function[phi].add_input(between, merged);
    }
}

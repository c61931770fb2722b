//! Keeps the predecessors of a block few. The end of a long `case`, or the handler of a long `try`,
//! has thousands, and every pass would search a PHI's inputs once for each of them.

use nytrix_nyir::analysis::Cfg;
use nytrix_nyir::{Block, Function, Inst, Table, Terminator};

/// A block keeps this many edges.
const MOST_EDGES: usize = 256;
/// More are led through new blocks, each of which takes this many.
const FUNNEL_EDGES: usize = 128;

/// Gives the flow graph as it is afterwards.
pub fn narrow_merges(function: &mut Function) -> Cfg {
    loop {
        let (cfg, blocks) = (Cfg::of(function), function.blocks.len());
        for block in function.blocks.keys() {
            let edges = cfg.predecessors(block);
            if edges.len() > MOST_EDGES {
                // A funnel that took both the ways into a loop and the ways back would be its header.
                let (forward, back) = edges.split_at(edges.partition_point(|&from| from < block));
                add_funnels(function, block, forward);
                add_funnels(function, block, back);
            }
        }
        if function.blocks.len() == blocks {
            return cfg;
        }
        function.tidy();
    }
}

/// The inputs from the old edges stay in the PHIs of `block` until the function is tidied.
pub fn add_funnels(function: &mut Function, block: Block, edges: &[Block]) {
    let mut funnels: Table<Block, Option<usize>> = Table::new();
    let mut added = Vec::new();
    for group in edges.chunks(FUNNEL_EDGES) {
        let funnel = function.add_block();
        function.blocks[funnel].terminator = Terminator::Jump(block);
        for &from in group {
            function.blocks[from].terminator.retarget(block, funnel);
            funnels[from] = Some(added.len());
        }
        added.push(funnel);
    }
    for phi in function.phis(block).to_vec() {
        let mut parts = vec![Inst::phi(function.type_of(phi), []); added.len()];
        for (from, input) in function[phi].inputs() {
            funnels[from].into_iter().for_each(|index| parts[index].add_input(from, input));
        }
        for (&funnel, part) in added.iter().zip(parts) {
            let part = function.append(funnel, part);
            function[phi].add_input(funnel, part);
        }
    }
}

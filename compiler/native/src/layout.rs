//! The order of blocks in memory: hot ones first, and none that only jumps on.

use crate::isa::Isa;
use crate::machine::{Block, Inst};

pub struct Layout {
    pub order: Vec<usize>,
    /// For each block, the one that a jump to it goes to instead.
    pub destinations: Vec<usize>,
    /// Whether a block is the first of a hot loop that holds no other.
    pub is_aligned: Vec<bool>,
}

impl Layout {
    pub fn of<I: Isa>(blocks: &[Block<I>]) -> Self {
        let destinations = skip_empty(blocks);
        let kept = (0..blocks.len()).filter(|&index| destinations[index] == index);
        let (cold, hot): (Vec<_>, Vec<_>) = kept.partition(|&index| blocks[index].is_cold);
        let mut layout =
            Self { order: Vec::new(), destinations, is_aligned: vec![false; blocks.len()] };
        for run in hot.chunk_by(|&a, &b| blocks[a].in_loop == blocks[b].in_loop) {
            layout.place(blocks, run);
        }
        layout.order.extend(cold);
        layout
    }

    /// Takes neighbours that have the same innermost loop.
    fn place<I: Isa>(&mut self, blocks: &[Block<I>], run: &[usize]) {
        let start = self.order.len();
        self.order.extend(run);
        let (first, last) = (run[0], &blocks[run[run.len() - 1]]);
        let repeats = last.successors.iter().any(|&next| self.destinations[next] == first);
        if !repeats || last.in_loop.is_none() {
            return;
        }
        // With a last block that only goes round put on top, a pass takes one jump and not two.
        if let [.., before, _] = *run
            && last.successors.len() == 1
            && blocks[before]
                .successors
                .iter()
                .any(|&next| blocks[next].in_loop != last.in_loop && !blocks[next].is_cold)
        {
            self.order[start..].rotate_right(1);
        }
        self.is_aligned[self.order[start]] = true;
    }
}

fn skip_empty<I: Isa>(blocks: &[Block<I>]) -> Vec<usize> {
    let only_jumps = |index: usize| matches!(blocks[index].insts[..], [(Inst::Jump, _)]);
    let mut destinations: Vec<_> = (0..blocks.len()).collect();
    // Going backward, a later block is settled. An earlier one that is empty may be a cycle.
    for index in (1..blocks.len()).rev().filter(|&index| only_jumps(index)) {
        let next = blocks[index].successors[0];
        if next > index || !only_jumps(next) {
            destinations[index] = destinations[next];
        }
    }
    destinations
}

//! Takes the cold paths out of innermost loops. A slow path that calls and comes back makes an
//! engine keep the loop's values in memory, and hides from CSE that a check has passed. Instead it
//! finishes its pass in a copy of the body, and enters the loop afresh.

use nytrix_nyir::Function;

use crate::duplicate::{Duplicator, pinned_blocks};
use crate::facts::Facts;
use crate::loops::{Loop, Nest};

/// A larger loop is not worth its copy.
const LARGEST: usize = 400;

pub fn run(function: &mut Function, facts: &Facts, nest: &Nest) -> bool {
    let pinned = pinned_blocks(function);
    let is_worth_it = |inside: &&Loop| {
        let mut calling =
            inside.blocks.iter().filter(|&&block| function.calls_in(block)).peekable();
        calling.peek().is_some()
            && calling.all(|&block| nest.cold[block])
            && !inside.blocks.iter().any(|&block| pinned[block])
            && inside.size(function) <= LARGEST
    };
    let chosen: Vec<_> = nest.loops.iter().filter(is_worth_it).collect();
    if chosen.is_empty() {
        return false;
    }
    let blocks = chosen.iter().flat_map(|inside| inside.blocks.iter().copied());
    let mut duplicator = Duplicator::new(function, blocks);
    for &Loop { header, ref blocks, preheader, latch } in chosen {
        let copies = duplicator.copy(function, &blocks[1..]);
        let restart = function.split_edge(preheader, header);
        function.split_edge(restart, header);
        function.blocks[copies.of(latch)].terminator.retarget(header, restart);
        for &block in blocks {
            let targets = function.blocks[block].terminator.successors_mut().iter_mut();
            targets.filter(|target| nest.cold[**target]).for_each(|cold| *cold = copies.of(*cold));
        }
    }
    duplicator.finish(function);
    super::cse::run(function, facts);
    super::simplify(function);
    // What the slow paths may write no longer holds anything back.
    super::licm::run(function, facts);
    true
}

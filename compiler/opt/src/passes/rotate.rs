//! Loop rotation: a loop that tests before each pass gets a copy of the test in front, and tests
//! after each pass instead. A pass then takes one branch, and the test counts the passes.

use nytrix_nyir::Function;

use crate::duplicate::{Duplicator, pinned_blocks};
use crate::facts::Facts;
use crate::loops::{Loop, Nest};

const LARGEST_TEST: usize = 16;

pub fn run(function: &mut Function, _: &Facts, nest: &Nest) -> bool {
    let pinned = pinned_blocks(function);
    let ends_in = |inside: &Loop, block| {
        inside.exit_of(function, block).filter(|exit| !nest.cold[exit.outside])
    };
    let test_at_top = |inside: &Loop| {
        let exit = ends_in(inside, inside.header)?;
        let test = &function.blocks[inside.header].insts[function.phis(inside.header).len()..];
        // Beside a call, one more jump is nothing.
        let mut hot = inside.blocks.iter().filter(|&&block| !nest.cold[block]);
        let calls = hot.any(|&block| function.calls_in(block));
        let is_worth_it = test.len() <= LARGEST_TEST && !calls && !pinned[inside.header];
        (is_worth_it && ends_in(inside, inside.latch).is_none()).then_some(exit.inside)
    };
    let chosen: Vec<_> =
        nest.loops.iter().filter_map(|inside| Some((inside, test_at_top(inside)?))).collect();
    if chosen.is_empty() {
        return false;
    }
    let mut duplicator = Duplicator::new(function, chosen.iter().map(|(inside, _)| inside.header));
    for (&Loop { header, preheader, .. }, body) in chosen {
        let guard = duplicator.copy(function, &[header]).of(header);
        function.blocks[preheader].terminator.retarget(header, guard);
        function.split_edge(guard, body);
    }
    duplicator.finish(function);
    super::simplify(function);
    true
}

//! Inductive range check elimination. If an index moves by a fixed step and the passes can be
//! counted, its first and last values tell whether a check will ever fail. The loop gets a copy
//! without those checks, and runs as it was only when one might.

mod settled;

use nytrix_nyir::{BinaryOp, Block, Condition, Function, Hint, Inst, Op, Terminator, Type, Value};
use rustc_hash::FxHashSet;

use self::settled::Settled;
use crate::duplicate::{Duplicator, pinned_blocks};
use crate::emit::Emitter;
use crate::facts::Facts;
use crate::loops::evolution::{Evolution, LARGEST_STEP, Race, Staying, Step};
use crate::loops::{Exit, Loop, Nest};

/// A larger loop is not worth its copy.
const LARGEST: usize = 300;
const KEPT: &str = "check kept";

/// A check that `0 <= index < length`.
struct Bounds {
    index: Value,
    step: Step,
    length: Value,
}

/// A loop whose preheader goes on to `passed` if no check will fail, and else to `failed`.
struct Tested<'a> {
    inside: &'a Loop,
    /// Each block that ends in a check, and where it goes on.
    checks: Vec<(Block, Block)>,
    /// The preheader, if only the checked loop's cold paths come back to it. They get a copy of
    /// it, so that the tests see the loop's true first values.
    restart: Option<Block>,
    passed: Block,
    failed: Block,
}

pub fn run(function: &mut Function, facts: &Facts, nest: &Nest) -> bool {
    let pinned = pinned_blocks(function);
    let mut tested = Vec::new();
    for inside in &nest.loops {
        let any_block =
            |holds: &dyn Fn(Block) -> bool| inside.blocks.iter().any(|&block| holds(block));
        let obstacle = if inside.size(function) > LARGEST {
            "the loop is too large to copy"
        } else if any_block(&|block| function.calls_in(block) && !nest.cold[block]) {
            "the loop calls a function"
        } else if any_block(&|block| pinned[block]) {
            "the loop points into an object"
        } else {
            let found = test_beforehand(function, facts, nest, inside);
            tested.extend(
                found
                    .map(|it| Tested { restart: it.restart.filter(|&block| !pinned[block]), ..it }),
            );
            continue;
        };
        let checks =
            inside.blocks.iter().filter_map(|&block| check_at(function, nest, inside, block));
        checks.for_each(|check| facts.remark(function, &[check.outside], KEPT, obstacle));
    }
    if tested.is_empty() {
        return false;
    }
    let blocks = tested.iter().flat_map(|it| it.inside.blocks.iter().chain(&it.restart).copied());
    let mut duplicator = Duplicator::new(function, blocks);
    for Tested { inside, checks, restart, passed, failed } in tested {
        if let Some(restart) = restart {
            let copy = duplicator.copy(function, &[restart]).of(restart);
            function.blocks[copy].terminator = Terminator::Jump(failed);
            for &latch in nest.cfg.predecessors(restart).iter().filter(|&&from| from > restart) {
                function.blocks[latch].terminator.retarget(restart, copy);
            }
        }
        let unchecked = duplicator.copy(function, &inside.blocks);
        for (block, next) in checks {
            function.blocks[unchecked.of(block)].terminator = Terminator::Jump(unchecked.of(next));
        }
        function.blocks[passed].terminator = Terminator::Jump(unchecked.of(inside.header));
        function.append(failed, Inst::new(Op::Hint(Hint::Cold), &[], None));
    }
    duplicator.finish(function);
    super::cse::run(function, facts);
    super::simplify(function);
    true
}

/// If `block` ends in a test with one outcome that is cold, and that does not end the loop.
fn check_at(function: &Function, nest: &Nest, inside: &Loop, block: Block) -> Option<Exit> {
    let Terminator::Branch(test, [yes, no]) = function.blocks[block].terminator else {
        return None;
    };
    let stays_if = nest.cold[no];
    let (next, cold) = if stays_if { (yes, no) } else { (no, yes) };
    let is_check =
        nest.cold[cold] && !nest.cold[next] && inside.contains(next) && block != inside.latch;
    is_check.then_some(Exit { test, stays_if, inside: next, outside: cold })
}

fn test_beforehand<'a>(
    function: &mut Function,
    facts: &Facts,
    nest: &'a Nest,
    inside: &'a Loop,
) -> Option<Tested<'a>> {
    let settled = Settled::of(function, facts, nest, inside);
    let mut evolution = Evolution::with_settled(function, nest, inside, &settled.values);
    let race = evolution.race(function);
    let (mut checks, mut bounds) = (settled.checks.clone(), Vec::new());
    for &block in &inside.blocks {
        let Some(check) = check_at(function, nest, inside, block) else { continue };
        let found = match nest.always_runs(block, inside) {
            true if evolution.step(check.test).is_some() => continue,
            true => classify(function, &evolution, race, check),
            false => Err("not every pass makes it"),
        };
        match found {
            Ok(found) => {
                checks.push((block, check.inside));
                bounds.push(found);
            }
            Err(why) => facts.remark(function, &[check.outside], KEPT, why),
        }
    }
    if bounds.is_empty() && checks.len() < 2 {
        for &(block, _) in &checks {
            facts.remark(
                function,
                function.successors(block),
                KEPT,
                "alone, it is not worth a copy",
            );
        }
        return None;
    }

    let restart = Some(inside.preheader).filter(|_| restarts_only_after(nest, inside, &checks));
    let [tests, failed] = [(); 2].map(|()| function.add_block());
    function.blocks[inside.preheader].terminator = Terminator::Jump(tests);
    let mut emitter = Emitter::new(function, tests);
    settled.emit(&mut emitter, &mut evolution, failed);
    if let Some(race) = race.filter(|_| !bounds.is_empty()) {
        let back_edges = evolution.back_edges(&mut emitter, race, failed);
        bounds.iter().for_each(|it| it.require(&mut emitter, &mut evolution, back_edges, failed));
    }
    let passed = emitter.block;
    function.rename_predecessor(inside.header, inside.preheader, failed);
    function.copy_predecessor(inside.header, failed, passed);
    for entry in [passed, failed] {
        function.blocks[entry].terminator = Terminator::Jump(inside.header);
    }
    Some(Tested { inside, checks, restart, passed, failed })
}

/// Whether the preheader is also where cold paths come back, and each starts at one of `checks`.
fn restarts_only_after(nest: &Nest, inside: &Loop, checks: &[(Block, Block)]) -> bool {
    let is_check = |block: Block| checks.iter().any(|&(check, _)| check == block);
    let latches =
        nest.cfg.predecessors(inside.preheader).iter().filter(|&&from| from > inside.preheader);
    let mut pending: Vec<_> = latches.copied().collect();
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        match nest.cold[block] {
            true if seen.insert(block) => pending.extend(nest.cfg.predecessors(block)),
            true => {}
            false if is_check(block) => {}
            false => return false,
        }
    }
    !seen.is_empty()
}

fn classify(
    function: &Function,
    evolution: &Evolution,
    race: Option<Race>,
    check: Exit,
) -> Result<Bounds, &'static str> {
    let test =
        Staying::at(function, check).filter(|test| test.condition == Condition::LessUnsigned);
    let Staying { left: index, right: length, .. } = test.ok_or("it depends on the data")?;
    if evolution.step(length) != Some(Step::NONE) {
        return Err("the length may change in the loop");
    }
    let step = evolution.step(index).filter(|step| step.unit.is_some() || step.small().is_some());
    let step = step.ok_or("the index does not move by a fixed step")?;
    race.ok_or("the number of passes is not known when the loop starts")?;
    Ok(Bounds { index, step, length })
}

impl Bounds {
    fn require(
        &self,
        emitter: &mut Emitter,
        evolution: &mut Evolution,
        back_edges: Value,
        failed: Block,
    ) {
        let stride = self.step.emit(emitter, Type::I64);
        if self.step.unit.is_some() {
            let is_small = emitter.is_below(stride, LARGEST_STEP);
            emitter.require(is_small, failed);
        }
        let [first, length] =
            [self.index, self.length].map(|value| evolution.first(emitter, value));
        let [low, high] = match self.step.small() {
            Some(step @ ..0) => {
                let distance = emitter.by(BinaryOp::Mul, back_edges, -step);
                [emitter.binary(BinaryOp::Sub, first, distance), first]
            }
            _ => {
                let distance = emitter.binary(BinaryOp::Mul, back_edges, stride);
                [first, emitter.binary(BinaryOp::Add, first, distance)]
            }
        };
        // With the ends in order, the index has not wrapped between them.
        if emitter.function.as_constant(low).is_none_or(|low| (low as i64) < 0) {
            let is_ordered = emitter.compare(Condition::LessEqualUnsigned, low, high);
            emitter.require(is_ordered, failed);
        }
        let fits = emitter.compare(Condition::LessUnsigned, high, length);
        emitter.require(fits, failed);
    }
}

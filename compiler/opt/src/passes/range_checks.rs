//! Inductive range check elimination. If an index moves by a fixed step and the passes can be
//! counted, its first and last values tell whether a check will ever fail. The loop gets a copy
//! without those checks, and runs as it was only when one might.

use nytrix_nyir::{BinaryOp, Block, Condition, Function, Hint, Inst, Op, Terminator, Type, Value};

use crate::duplicate::{Duplicator, pinned_blocks};
use crate::emit::Emitter;
use crate::facts::Facts;
use crate::loops::evolution::{Evolution, LARGEST_STEP, Race, Staying, Step};
use crate::loops::{Exit, Loop, Nest};

/// A larger loop is not worth its copy.
const LARGEST: usize = 300;

#[derive(Clone, Copy)]
enum Check {
    /// It has the same outcome in each pass.
    Invariant(Exit),
    /// `0 <= index < length`
    Bounds { index: Value, step: Step, length: Value },
}

/// A loop whose preheader goes on to `passed` if no check will fail, and else to `failed`.
struct Tested<'a> {
    inside: &'a Loop,
    /// Each block that ends in a check, and where it goes on.
    checks: Vec<(Block, Block)>,
    passed: Block,
    failed: Block,
}

pub fn run(function: &mut Function, facts: &Facts) {
    let Some(nest) = Nest::of(function, facts) else { return };
    let (pinned, catches) = (pinned_blocks(function), function.catches());
    let mut tested = Vec::new();
    for inside in &nest.loops {
        let obstacle = match () {
            () if catches => Some("the function has a `try` or a `defer`"),
            () if inside.size(function) > LARGEST => Some("the loop is too large to copy"),
            () if inside.blocks.iter().any(|&block| pinned[block]) => {
                Some("the loop points into an object")
            }
            () => None,
        };
        tested.extend(test_beforehand(function, facts, &nest, inside, obstacle));
    }
    if tested.is_empty() {
        return;
    }
    let blocks = tested.iter().flat_map(|loop_| loop_.inside.blocks.iter().copied());
    let mut duplicator = Duplicator::new(function, blocks);
    for Tested { inside, checks, passed, failed } in tested {
        let unchecked = duplicator.copy(function, &inside.blocks);
        for (block, next) in checks {
            function.blocks[unchecked.of(block)].terminator = Terminator::Jump(unchecked.of(next));
        }
        function.blocks[passed].terminator = Terminator::Jump(unchecked.of(inside.header));
        function.append(failed, Inst::new(Op::Hint(Hint::Cold), &[], None));
    }
    duplicator.finish(function);
    super::simplify(function);
}

fn test_beforehand<'a>(
    function: &mut Function,
    facts: &Facts,
    nest: &'a Nest,
    inside: &'a Loop,
    obstacle: Option<&str>,
) -> Option<Tested<'a>> {
    let mut evolution = Evolution::of(function, nest, inside);
    let race = evolution.race(function);
    let mut checks = Vec::new();
    for &block in &inside.blocks {
        let exit = inside.exit_of(function, block);
        let Some(exit) = exit.filter(|exit| block != inside.latch && nest.cold[exit.outside])
        else {
            continue;
        };
        let check = match obstacle {
            Some(obstacle) => Err(obstacle),
            None if !nest.always_runs(block, inside) => Err("not every pass makes it"),
            None => classify(function, &evolution, race, exit),
        };
        match check {
            Ok(check) => checks.push((block, exit.inside, check)),
            Err(why) => facts.remark(function, &[exit.outside], "check kept", why),
        }
    }
    let race =
        race.filter(|_| checks.iter().any(|(.., check)| matches!(check, Check::Bounds { .. })))?;

    let failed = function.add_block();
    let mut emitter = Emitter::new(function, inside.preheader);
    let back_edges = evolution.back_edges(&mut emitter, race, failed);
    for &(.., check) in &checks {
        require(&mut emitter, &mut evolution, check, back_edges, failed);
    }
    let passed = emitter.block;
    function.rename_predecessor(inside.header, inside.preheader, failed);
    function.copy_predecessor(inside.header, failed, passed);
    for entry in [passed, failed] {
        function.blocks[entry].terminator = Terminator::Jump(inside.header);
    }
    let checks = checks.into_iter().map(|(block, next, _)| (block, next)).collect();
    Some(Tested { inside, checks, passed, failed })
}

fn classify(
    function: &Function,
    evolution: &Evolution,
    race: Option<Race>,
    exit: Exit,
) -> Result<Check, &'static str> {
    if evolution.is_invariant(exit.test) {
        return Ok(Check::Invariant(exit));
    }
    let test = Staying::at(function, exit).filter(|test| test.condition == Condition::LessUnsigned);
    let Staying { left: index, right: length, .. } = test.ok_or("it depends on the data")?;
    if !evolution.is_invariant(length) {
        return Err("the length may change in the loop");
    }
    let step = evolution.step(index).filter(|step| step.unit.is_some() || step.small().is_some());
    let step = step.ok_or("the index does not move by a fixed step")?;
    race.ok_or("the number of passes is not known when the loop starts")?;
    Ok(Check::Bounds { index, step, length })
}

fn require(
    emitter: &mut Emitter,
    evolution: &mut Evolution,
    check: Check,
    back_edges: Value,
    failed: Block,
) {
    let (index, step, length) = match check {
        Check::Invariant(Exit { test, stays_if: true, .. }) => {
            return emitter.require(test, failed);
        }
        Check::Invariant(Exit { test, .. }) => {
            let zero = emitter.function.constant(Type::I32, 0);
            let stays = emitter.compare(Condition::Equal, test, zero);
            return emitter.require(stays, failed);
        }
        Check::Bounds { index, step, length } => (index, step, length),
    };
    let stride = step.emit(emitter, Type::I64);
    if step.unit.is_some() {
        let is_small = emitter.is_below(stride, LARGEST_STEP);
        emitter.require(is_small, failed);
    }
    let first = evolution.first(emitter, index);
    let distance = emitter.binary(BinaryOp::Mul, back_edges, stride);
    let last = emitter.binary(BinaryOp::Add, first, distance);
    // With the ends in order, the index has not wrapped between them.
    let [low, high] =
        if step.unit.is_none() && step.factor < 0 { [last, first] } else { [first, last] };
    if emitter.function.as_constant(low).is_none_or(|low| (low as i64) < 0) {
        let is_ordered = emitter.compare(Condition::LessEqualUnsigned, low, high);
        emitter.require(is_ordered, failed);
    }
    let fits = emitter.compare(Condition::LessUnsigned, high, length);
    emitter.require(fits, failed);
}

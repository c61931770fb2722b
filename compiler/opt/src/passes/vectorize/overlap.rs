//! Shows that doing each access for two passes at once changes nothing that is read or written.

use nytrix_nyir::{Access, BinaryOp, Condition, Function, Type, Value, Width};
use rustc_hash::FxHashSet;

use crate::emit::Emitter;
use crate::loops::evolution::{Evolution, Step, split_constant};
use crate::loops::lead::Lead;
use crate::place::Place;

const MOST_TESTS: usize = 12;

#[derive(Clone, Copy)]
pub struct Touch {
    access: Access,
    base: Value,
    /// Absent for a load of the same place in each pass.
    index: Option<Value>,
    is_store: bool,
}

/// The loop's loads and stores, in order.
pub fn accesses(function: &Function, evolution: &Evolution) -> Result<Vec<Touch>, &'static str> {
    let mut touches = Vec::new();
    for value in evolution.inside.insts(function) {
        let Some(Place { access, base, index, item }) = Place::of_load_or_store(function, value)
        else {
            continue;
        };
        // The second lane is read even if a check stops the first, so it has to be there.
        if evolution.inside.blocks.len() > 1 && function.type_of(base).is_pointer() {
            return Err("it has a check, and goes through a pointer");
        }
        let (is_store, has_fixed_base) = (item != value, evolution.is_invariant(base));
        let index = match index {
            _ if !is_store
                && has_fixed_base
                && index.is_none_or(|it| evolution.is_invariant(it)) =>
            {
                None
            }
            _ if access.width != Width::Eight || function.type_of(item).vector().is_none() => {
                return Err("its items are not of type `int` or `f64`");
            }
            Some(index) if has_fixed_base && evolution.step(index) == Some(Step::constant(1)) => {
                Some(index)
            }
            _ => return Err("it does not go through memory item by item"),
        };
        touches.push(Touch { access, base, index, is_store });
    }
    Ok(touches)
}

/// Adds the tests that skip `lead` if a pass touches what the one before it does later on.
pub fn rule_out(
    function: &mut Function,
    evolution: &mut Evolution,
    lead: &mut Lead,
    touches: &[Touch],
) -> Result<(), &'static str> {
    const DEPENDENT: &str = "a pass may depend on what the one before it stored";
    let mut emitter = Emitter::new(function, lead.before);
    let mut tested = FxHashSet::default();
    for (position, later) in touches.iter().enumerate() {
        let may_clash = |earlier: &&Touch| {
            (earlier.is_store || later.is_store)
                && earlier.access.alias.overlaps(later.access.alias)
        };
        for earlier in touches[..position].iter().filter(may_clash) {
            let bases = [earlier.base, later.base];
            let are_objects = bases.iter().all(|&base| emitter.function.type_of(base) == Type::Val);
            let distance = distance(emitter.function, earlier, later);
            let is_harmless = distance.is_some_and(|bytes| !(1..16).contains(&bytes));
            if is_harmless && (are_objects || earlier.base == later.base) {
                continue;
            }
            let indices = earlier.index.zip(later.index);
            let offsets = indices.map(|_| [earlier.access.offset, later.access.offset]);
            if !tested.insert((bases, indices, offsets)) {
                continue;
            }
            let test = match indices {
                _ if tested.len() > MOST_TESTS => return Err("too many of its lists may overlap"),
                Some(_) if earlier.base != later.base || distance.is_none() => {
                    let [from, to] =
                        [earlier, later].map(|it| address(&mut emitter, evolution, it));
                    let ahead = emitter.binary(BinaryOp::Sub, to, from);
                    let beyond = emitter.by(BinaryOp::Sub, ahead, 1);
                    let last_unsafe = emitter.function.constant(emitter.function.pointer, 14);
                    emitter.compare(Condition::LessUnsigned, last_unsafe, beyond)
                }
                None if are_objects && earlier.base != later.base => {
                    emitter.compare(Condition::NotEqual, earlier.base, later.base)
                }
                _ => return Err(DEPENDENT),
            };
            emitter.require(test, lead.skip);
        }
    }
    lead.before = emitter.block;
    Ok(())
}

/// How many bytes `later` is ahead of `earlier` if they have one base, when the code says it.
fn distance(function: &Function, earlier: &Touch, later: &Touch) -> Option<i64> {
    let place = |touch: &Touch| {
        let (root, items) = split_constant(function, touch.index?);
        let items = i64::from(i16::try_from(items).ok()?);
        Some((root, items * 8 + i64::from(touch.access.offset)))
    };
    let (from, to) = (place(earlier)?, place(later)?);
    (from.0 == to.0).then_some(to.1 - from.1)
}

/// In the first pass.
fn address(emitter: &mut Emitter, evolution: &mut Evolution, touch: &Touch) -> Value {
    let first = match touch.index {
        Some(index) => evolution.first(emitter, index),
        None => emitter.int(0),
    };
    let item = emitter.item_address(touch.base, first, touch.access.width);
    emitter.by(BinaryOp::Add, item, touch.access.offset.into())
}

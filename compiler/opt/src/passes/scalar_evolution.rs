//! Uses the range of a loop's counter: decides comparisons with constants, and makes a division
//! unsigned, which needs no correction for a negative dividend.

use std::ops::RangeInclusive;

use nytrix_nyir::{BinaryOp, Condition, Function, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::facts::Facts;
use crate::loops::evolution::{Evolution, split_constant};
use crate::loops::{Loop, Nest};
use crate::rewrite::{Rewriter, rewrite};

type Range = RangeInclusive<i64>;

pub fn run(function: &mut Function, _: &Facts, nest: &Nest) -> bool {
    let counters = nest.loops.iter().filter_map(|inside| counter_range(function, nest, inside));
    let ranges: FxHashMap<Value, Range> = counters.collect();
    let changed =
        !ranges.is_empty() && rewrite(function, |rewriter, value| rule(rewriter, value, &ranges));
    if changed {
        super::simplify(function);
    }
    changed
}

/// The PHI that counts upward from a constant until the latch's test stops it, and its values.
fn counter_range(function: &Function, nest: &Nest, inside: &Loop) -> Option<(Value, Range)> {
    let evolution = Evolution::of(function, nest, inside);
    let race = evolution.race(function)?;
    let (counter, _) = split_constant(function, race.test.left);
    let is_next = function.phis(inside.header).contains(&counter)
        && inside.inputs(function, counter)[1] == race.test.left;
    let start = function.as_constant(inside.inputs(function, counter)[0]).filter(|_| is_next)?;
    let start = i64::from(i32::try_from(start as i64).ok()?);
    let step = evolution.step(counter)?.small().filter(|&step| step > 0)?;
    let last = match evolution.constant_back_edges(function, race) {
        Some(back_edges) => start + step * back_edges,
        // It goes on only while it is less than something, so one more cannot wrap.
        None if step == 1 && race.test.condition == Condition::Less => i64::MAX - 1,
        None => return None,
    };
    Some((counter, start..=last))
}

fn range_of(function: &Function, value: Value, ranges: &FxHashMap<Value, Range>) -> Option<Range> {
    if let Some(bits) = function.as_constant(value) {
        return Some(bits as i64..=bits as i64);
    }
    let (root, offset) = split_constant(function, value);
    let range = ranges.get(&root)?;
    Some(range.start().checked_add(offset)?..=range.end().checked_add(offset)?)
}

fn rule(rewriter: &mut Rewriter, value: Value, ranges: &FxHashMap<Value, Range>) -> Option<Value> {
    let function = &*rewriter.function;
    let &[a, b] = &function[value].args[..] else { return None };
    if function.type_of(a) != Type::I64 {
        return None;
    }
    let (left, right) = (range_of(function, a, ranges)?, range_of(function, b, ranges)?);
    let is_natural = *left.start() >= 0 && *right.start() >= 0;
    let outcome = match function[value].op {
        Op::Binary(BinaryOp::Div) if is_natural => {
            return Some(rewriter.emit(Op::Binary(BinaryOp::DivUnsigned), &[a, b], Type::I64));
        }
        Op::Binary(BinaryOp::Rem) if is_natural => {
            return Some(rewriter.emit(Op::Binary(BinaryOp::RemUnsigned), &[a, b], Type::I64));
        }
        Op::Compare(condition) if is_natural || condition < Condition::LessUnsigned => {
            decide(condition, &left, &right)?
        }
        _ => return None,
    };
    Some(rewriter.function.constant(Type::I32, outcome.into()))
}

fn decide(condition: Condition, left: &Range, right: &Range) -> Option<bool> {
    let (is_below, is_above) = (left.end() < right.start(), left.start() > right.end());
    let (always, never) = match condition {
        Condition::Equal => (false, is_below || is_above),
        Condition::NotEqual => (is_below || is_above, false),
        Condition::Less | Condition::LessUnsigned => (is_below, left.start() >= right.end()),
        Condition::LessEqual | Condition::LessEqualUnsigned => {
            (left.end() <= right.start(), is_above)
        }
    };
    (always || never).then_some(always)
}

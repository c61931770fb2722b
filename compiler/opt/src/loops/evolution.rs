//! Scalar evolution: which integers of a loop move by a fixed step in each pass, and how many
//! passes there are. All of it holds for arithmetic that wraps.

use nytrix_nyir::{BinaryOp, Block, Condition, Function, Inst, Op, Type, Value, eval};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Exit, Loop, Nest};
use crate::emit::Emitter;

/// A step below this, times a count below [`LONGEST_TRIP`], cannot overflow.
pub const LARGEST_STEP: i64 = 1 << 28;
pub const LONGEST_TRIP: i64 = 1 << 32;

/// `factor` times `unit`, a value that is the same in each pass; without one, just `factor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub factor: i64,
    pub unit: Option<Value>,
}

impl Step {
    pub const NONE: Step = Step::constant(0);

    pub const fn constant(factor: i64) -> Self {
        Self { factor, unit: None }
    }

    fn of_size(function: &Function, value: Value) -> Self {
        match function.as_constant(value) {
            Some(bits) => Self::constant(eval::signed(function.type_of(value), bits)),
            None => Self { factor: 1, unit: Some(value) },
        }
    }

    /// If it is a constant, and less than [`LARGEST_STEP`] either way.
    pub fn small(self) -> Option<i64> {
        let is_small = self.factor.unsigned_abs() < LARGEST_STEP as u64;
        (self.unit.is_none() && is_small).then_some(self.factor)
    }

    fn plus(self, other: Step) -> Option<Step> {
        match (self, other) {
            (Self::NONE, only) | (only, Self::NONE) => Some(only),
            _ if self.unit != other.unit => None,
            _ => Some(Step { factor: self.factor.wrapping_add(other.factor), ..self }),
        }
    }

    fn times(self, other: Step) -> Option<Step> {
        let factor = self.factor.wrapping_mul(other.factor);
        match (self.unit, other.unit) {
            _ if factor == 0 => Some(Self::NONE),
            (Some(_), Some(_)) => None,
            (first, second) => Some(Step { factor, unit: first.or(second) }),
        }
    }

    fn negated(self) -> Step {
        Step { factor: self.factor.wrapping_neg(), ..self }
    }

    pub fn emit(self, emitter: &mut Emitter, ty: Type) -> Value {
        match self.unit {
            Some(unit) => emitter.by(BinaryOp::Mul, unit, self.factor),
            None => emitter.function.constant(ty, self.factor as u64),
        }
    }
}

/// A comparison of integers, as it reads when the loop goes on.
#[derive(Clone, Copy)]
pub struct Staying {
    pub condition: Condition,
    pub left: Value,
    pub right: Value,
}

impl Staying {
    pub fn at(function: &Function, exit: Exit) -> Option<Self> {
        let (Op::Compare(condition), &[a, b]) =
            (function[exit.test].op, &function[exit.test].args[..])
        else {
            return None;
        };
        let (condition, swaps) =
            if exit.stays_if { (condition, false) } else { condition.inverse() };
        let (left, right) = if swaps { (b, a) } else { (a, b) };
        (function.type_of(a) == Type::I64).then_some(Self { condition, left, right })
    }
}

/// The test that ends a loop: `left` gains on `right` by `closing` in each pass.
#[derive(Clone, Copy)]
pub struct Race {
    pub test: Staying,
    pub closing: Step,
}

pub struct Evolution<'a> {
    nest: &'a Nest,
    pub inside: &'a Loop,
    steps: FxHashMap<Value, Step>,
    firsts: FxHashMap<Value, Value>,
}

impl<'a> Evolution<'a> {
    pub fn of(function: &Function, nest: &'a Nest, inside: &'a Loop) -> Self {
        Self::with_settled(function, nest, inside, &FxHashSet::default())
    }

    /// `settled` are in the loop, but the same in each pass. Before [`Self::first`] meets one,
    /// [`Self::settle`] has to name its value.
    pub fn with_settled(
        function: &Function,
        nest: &'a Nest,
        inside: &'a Loop,
        settled: &FxHashSet<Value>,
    ) -> Self {
        let mut evolution =
            Self { nest, inside, steps: Default::default(), firsts: Default::default() };
        for value in inside.insts(function) {
            let step = match (function[value].ty, function[value].op) {
                _ if settled.contains(&value) => Some(Step::NONE),
                (Some(Type::I64 | Type::Ptr32 | Type::Ptr64), Op::Phi)
                    if nest.homes[value] == inside.header =>
                {
                    evolution.step_of_phi(function, value)
                }
                (Some(Type::I64 | Type::Ptr32 | Type::Ptr64), Op::Binary(op)) => {
                    evolution.derived_step(function, op, &function[value].args)
                }
                _ => None,
            };
            evolution.steps.extend(step.map(|step| (value, step)));
        }
        evolution
    }

    pub fn settle(&mut self, value: Value, before_loop: Value) {
        self.firsts.insert(value, before_loop);
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        self.nest.is_invariant(value, self.inside)
    }

    pub fn step(&self, value: Value) -> Option<Step> {
        if self.is_invariant(value) { Some(Step::NONE) } else { self.steps.get(&value).copied() }
    }

    fn step_of_phi(&self, function: &Function, phi: Value) -> Option<Step> {
        let [_, mut value] = self.inside.inputs(function, phi);
        let mut total = Step::NONE;
        while value != phi && !self.is_invariant(value) {
            let (rest, step) = match (function[value].op, &function[value].args[..]) {
                (Op::Binary(BinaryOp::Add), &[a, b] | &[b, a]) if self.is_invariant(b) => {
                    (a, Step::of_size(function, b))
                }
                (Op::Binary(BinaryOp::Sub), &[a, b]) if self.is_invariant(b) => {
                    (a, Step::of_size(function, b).negated())
                }
                _ => return None,
            };
            (value, total) = (rest, total.plus(step)?);
        }
        (value == phi).then_some(total)
    }

    fn derived_step(&self, function: &Function, op: BinaryOp, args: &[Value]) -> Option<Step> {
        let (left, right) = (self.step(args[0])?, self.step(args[1])?);
        match (op, args) {
            (BinaryOp::Add, _) => left.plus(right),
            (BinaryOp::Sub, _) => left.plus(right.negated()),
            (BinaryOp::Mul, &[moving, fixed] | &[fixed, moving]) if self.is_invariant(fixed) => {
                self.step(moving)?.times(Step::of_size(function, fixed))
            }
            (BinaryOp::Shl, &[_, count]) => {
                let count = function.as_constant(count).filter(|&count| count < 31)?;
                left.times(Step::constant(1 << count))
            }
            _ => None,
        }
    }

    /// Computes, before the loop, what a value that has a step is in the first pass.
    pub fn first(&mut self, emitter: &mut Emitter, wanted: Value) -> Value {
        let mut pending = vec![wanted];
        while let Some(&value) = pending.last() {
            let Inst { op, ref args, .. } = emitter.function[value];
            let first = match op {
                _ if self.is_invariant(value) => value,
                _ if let Some(&first) = self.firsts.get(&value) => first,
                Op::Binary(op) => {
                    let [left, right] = [args[0], args[1]].map(|arg| self.firsts.get(&arg));
                    let (Some(&left), Some(&right)) = (left, right) else {
                        pending.extend(args);
                        continue;
                    };
                    emitter.binary(op, left, right)
                }
                _ => self.inside.inputs(emitter.function, value)[0],
            };
            self.firsts.insert(value, first);
            pending.pop();
        }
        self.firsts[&wanted]
    }

    /// The test at the end of each pass, if it counts the passes.
    pub fn race(&self, function: &Function) -> Option<Race> {
        let mut test = Staying::at(function, self.inside.exit_of(function, self.inside.latch)?)?;
        let (left, right) = (self.step(test.left)?, self.step(test.right)?);
        let mut closing = left.plus(right.negated())?;
        if test.condition == Condition::NotEqual && closing == Step::constant(-1) {
            (test.left, test.right, closing) = (test.right, test.left, closing.negated());
        }
        let counts = match (test.condition, left.small().zip(right.small())) {
            (Condition::NotEqual, Some(_)) => closing == Step::constant(1),
            (Condition::Less | Condition::LessEqual, Some(_)) => closing.factor > 0,
            (Condition::Less | Condition::LessEqual, None) => {
                closing.unit.is_some() && (left == Step::NONE || right == Step::NONE)
            }
            _ => false,
        };
        counts.then_some(Race { test, closing })
    }

    /// Computes, before the loop, how often the latch's test lets it go round again. That is less
    /// than [`LONGEST_TRIP`]; where it cannot be told, the code goes to `otherwise`.
    pub fn back_edges(&mut self, emitter: &mut Emitter, race: Race, otherwise: Block) -> Value {
        let [left, right] = [race.test.left, race.test.right].map(|side| self.first(emitter, side));
        let closing = race.closing.emit(emitter, Type::I64);
        let spare = emitter.by(BinaryOp::Sub, closing, 1);
        let is_small = emitter.is_below(spare, LARGEST_STEP);
        emitter.require(is_small, otherwise);

        // Far from the ends of the range, neither side can wrap on its way.
        let known = if emitter.function.as_constant(right).is_some() { right } else { left };
        let shifted = emitter.by(BinaryOp::Add, known, 1 << 30);
        let is_modest = emitter.is_below(shifted, 1 << 62);
        emitter.require(is_modest, otherwise);

        let gap = emitter.binary(BinaryOp::Sub, right, left);
        let rounding = if race.test.condition == Condition::LessEqual { closing } else { spare };
        let reach = emitter.binary(BinaryOp::Add, gap, rounding);
        let is_short = emitter.is_below(reach, LONGEST_TRIP);
        emitter.require(is_short, otherwise);
        emitter.binary(BinaryOp::DivUnsigned, reach, closing)
    }

    /// As [`Self::back_edges`], if the code says it.
    pub fn constant_back_edges(&self, function: &Function, race: Race) -> Option<i64> {
        let first = |side: Value| {
            let (root, offset) = split_constant(function, side);
            let is_counter = function[root].op == Op::Phi && !self.is_invariant(root);
            let start = if is_counter { self.inside.inputs(function, root)[0] } else { root };
            i32::try_from((function.as_constant(start)? as i64).wrapping_add(offset)).ok()
        };
        let gap = i64::from(first(race.test.right)?) - i64::from(first(race.test.left)?);
        let closing = race.closing.small()?;
        let reach = gap + closing - i64::from(race.test.condition != Condition::LessEqual);
        (reach >= 0).then_some(reach / closing)
    }
}

/// `value` as another value plus a constant.
pub fn split_constant(function: &Function, value: Value) -> (Value, i64) {
    match (function[value].op, &function[value].args[..]) {
        (Op::Binary(BinaryOp::Add), &[root, offset])
            if let Some(bits) = function.as_constant(offset) =>
        {
            (root, eval::signed(function.type_of(value), bits))
        }
        _ => (value, 0),
    }
}

//! Writes the body of the vector loop.

use nytrix_nyir::{BinaryOp, Function, Inst, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::emit::Emitter;
use crate::loops::Exit;
use crate::loops::evolution::Evolution;
use crate::loops::lead::Lead;

/// What stands for one of the loop's values. A form that is missing is made from the other.
#[derive(Clone, Copy, Default)]
struct Forms {
    vector: Option<Value>,
    lanes: [Option<Value>; 2],
}

/// How a PHI of the header gets from one pass to the next.
#[derive(Clone, Copy, PartialEq)]
enum Carried {
    Counter,
    /// Integers combined by an operation in which order does not matter: each lane has a total.
    Total(BinaryOp),
    /// The second lane has to wait for the first.
    InOrder,
}

struct Widener<'a> {
    emitter: Emitter<'a>,
    evolution: &'a Evolution<'a>,
    lead: &'a mut Lead,
    forms: FxHashMap<Value, Forms>,
}

/// Gives the values that go on to the next round.
pub fn fill<'a>(
    function: &'a mut Function,
    evolution: &'a Evolution<'a>,
    lead: &'a mut Lead,
) -> Result<Vec<Value>, &'static str> {
    let header = evolution.inside.header;
    let phis = function.phis(header).to_vec();
    let kinds: Vec<_> = phis.iter().map(|&phi| carried(function, evolution, phi)).collect();
    let emitter = Emitter::new(function, lead.body);
    let mut widener = Widener { emitter, evolution, lead, forms: FxHashMap::default() };

    let merges: Vec<_> =
        phis.iter().zip(&kinds).map(|(&phi, &kind)| widener.start(phi, kind)).collect();
    let in_order = phis.iter().zip(&kinds).filter(|(_, kind)| **kind == Carried::InOrder);
    let in_order: Vec<_> = in_order.map(|(&phi, _)| phi).collect();
    let waiting = widener.widen_all(&in_order)?;
    waiting.iter().for_each(|&value| widener.repeat(value, 0));
    for &phi in &in_order {
        let next = widener.lane(widener.next_of(phi), 0);
        widener.forms.entry(phi).or_default().lanes[1] = Some(next);
    }
    waiting.iter().for_each(|&value| widener.repeat(value, 1));
    widener.lead.latch = widener.emitter.block;
    let carried = phis.iter().zip(kinds).zip(merges);
    Ok(carried.map(|((&phi, kind), merge)| widener.finish(phi, kind, merge)).collect())
}

fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select)
}

fn carried(function: &Function, evolution: &Evolution, phi: Value) -> Carried {
    use BinaryOp::{Add, And, Or, Xor};
    let [_, next] = evolution.inside.inputs(function, phi);
    let uses = |value: Value| {
        let operands = evolution.inside.insts(function).flat_map(|user| &function[user].args);
        operands.filter(|&&operand| operand == value).count()
    };
    match (function[next].op, function.type_of(phi)) {
        _ if evolution.step(phi).is_some() => Carried::Counter,
        // A check that fails hands over in the middle of a round.
        _ if evolution.inside.blocks.len() > 1 => Carried::InOrder,
        (Op::Binary(op @ (Add | And | Or | Xor)), Type::I64)
            if function[next].args.contains(&phi) && uses(phi) == 1 && uses(next) == 1 =>
        {
            Carried::Total(op)
        }
        _ => Carried::InOrder,
    }
}

impl Widener<'_> {
    fn next_of(&self, phi: Value) -> Value {
        self.evolution.inside.inputs(self.emitter.function, phi)[1]
    }

    /// Gives the PHI that stands for `phi` in the vector loop.
    fn start(&mut self, phi: Value, kind: Carried) -> Value {
        let function = &mut *self.emitter.function;
        let [mut start, _] = self.evolution.inside.inputs(function, phi);
        if let Carried::Total(op) = kind {
            let neutral = function.constant(Type::I64, if op == BinaryOp::And { !0 } else { 0 });
            start = function
                .append(self.lead.before, Inst::new(Op::Pair, &[start, neutral], Type::I64x2));
        }
        let merge = self.lead.add_phi(function, start);
        let forms = self.forms.entry(phi).or_default();
        match kind {
            Carried::Total(_) => forms.vector = Some(merge),
            Carried::Counter | Carried::InOrder => forms.lanes[0] = Some(merge),
        }
        merge
    }

    /// Gives the value that `merge` takes in the next round.
    fn finish(&mut self, phi: Value, kind: Carried, merge: Value) -> Value {
        let next = match kind {
            Carried::Total(_) => self.vector(self.next_of(phi)),
            Carried::Counter | Carried::InOrder => self.lane(self.next_of(phi), 1),
        };
        let mut after = Emitter::new(self.emitter.function, self.lead.after);
        let result = match kind {
            Carried::Total(op) => {
                let [first, second] =
                    [0, 1].map(|lane| after.emit(Op::Lane(lane), &[next], Type::I64));
                after.binary(op, first, second)
            }
            Carried::Counter | Carried::InOrder => next,
        };
        self.lead.carry(self.emitter.function, merge, next);
        self.lead.hand_over(phi, merge, result);
        next
    }

    /// Gives the instructions that have to wait, because they depend on the PHIs `in_order`.
    fn widen_all(&mut self, in_order: &[Value]) -> Result<Vec<Value>, &'static str> {
        const DEPENDENT: &str = "a pass needs what the one before it computed";
        let inside = self.evolution.inside;
        let mut waits: FxHashSet<Value> = in_order.iter().copied().collect();
        let mut waiting = Vec::new();
        for &block in &inside.blocks {
            let phis = self.emitter.function.phis(block).len();
            for value in self.emitter.function.blocks[block].insts.clone().split_off(phis) {
                let Inst { op, ref args, .. } = self.emitter.function[value];
                let has_to_wait = args.iter().any(|arg| waits.contains(arg));
                match op {
                    Op::Load(_) | Op::Store(_) if has_to_wait => return Err(DEPENDENT),
                    Op::Store(_) if block != inside.latch => return Err("a check follows a store"),
                    Op::Load(_) | Op::Store(_) => self.widen(value),
                    _ if !is_arithmetic(op) => {
                        return Err("it works on more than numbers in lists");
                    }
                    _ if has_to_wait => waiting.extend(waits.insert(value).then_some(value)),
                    _ => self.widen(value),
                }
            }
            match inside.exit_of(self.emitter.function, block).filter(|_| block != inside.latch) {
                Some(check) if waits.contains(&check.test) => return Err(DEPENDENT),
                Some(check) => self.check_both_lanes(check),
                None => {}
            }
        }
        Ok(waiting)
    }

    /// Nothing has been stored yet, so the original loop can do this round again.
    fn check_both_lanes(&mut self, check: Exit) {
        for lane in 0..2 {
            let test = self.lane(check.test, lane);
            self.emitter.require_outcome(test, check.stays_if, self.lead.give_up);
        }
    }

    fn widen(&mut self, value: Value) {
        let Inst { op, ty, args, .. } = self.emitter.function[value].clone();
        let vector_type = ty.and_then(Type::vector);
        let is_fixed = |arg: &Value| self.evolution.is_invariant(*arg);
        let operands = match op {
            _ if self.evolution.step(value).is_some() => return self.repeat(value, 0),
            Op::Load(_) if args.iter().all(is_fixed) => return self.load_once(value),
            Op::Load(_) => vec![args[0], self.lane(args[1], 0)],
            Op::Store(_) => vec![args[0], self.lane(args[1], 0), self.vector(args[2])],
            Op::Select
                if vector_type.is_some()
                    && let Some(mask) = self.mask(args[0]) =>
            {
                vec![mask, self.vector(args[1]), self.vector(args[2])]
            }
            Op::Binary(op) if op.is_shift() && is_fixed(&args[1]) && self.is_vector(args[0]) => {
                vec![self.vector(args[0]), args[1]]
            }
            _ if self.suits_vectors(value) => args.iter().map(|&arg| self.vector(arg)).collect(),
            _ => return (0..2).for_each(|lane| self.repeat(value, lane)),
        };
        let vector = self.emitter.emit(op, &operands, vector_type);
        self.forms.entry(value).or_default().vector = Some(vector);
    }

    fn is_vector(&self, value: Value) -> bool {
        self.forms.get(&value).is_some_and(|forms| forms.vector.is_some())
    }

    /// Integers that are not in a vector already are better left out of one.
    fn suits_vectors(&self, value: Value) -> bool {
        let function = &*self.emitter.function;
        let (inst, ty) = (&function[value], function.type_of(value));
        !matches!(inst.op, Op::Binary(op) if op.is_shift())
            && function.type_of(inst.args[0]) == ty
            && inst.op.has_vector_form(ty)
            && (ty.is_float() || inst.args.iter().any(|&arg| self.is_vector(arg)))
    }

    fn mask(&mut self, test: Value) -> Option<Value> {
        let Inst { op, args, .. } = self.emitter.function[test].clone();
        let compared = self.emitter.function.type_of(*args.first()?);
        if !matches!(op, Op::Compare(_)) || !op.has_vector_form(compared) {
            return None;
        }
        let operands = [args[0], args[1]].map(|arg| self.vector(arg));
        Some(self.emitter.emit(op, &operands, Type::I64x2))
    }

    /// Loads what is the same in each pass: before the loop, unless a check may guard it.
    fn load_once(&mut self, load: Value) {
        let (inst, block) = (self.emitter.function[load].clone(), self.emitter.block);
        let is_unguarded = block == self.lead.body;
        let loaded =
            self.emitter.function.append(if is_unguarded { self.lead.before } else { block }, inst);
        let vector = is_unguarded.then(|| self.spread(loaded)).flatten();
        self.forms.insert(load, Forms { vector, lanes: [Some(loaded); 2] });
    }

    fn spread(&mut self, fixed: Value) -> Option<Value> {
        let function = &mut *self.emitter.function;
        let ty = function.type_of(fixed).vector()?;
        Some(function.append(self.lead.before, Inst::new(Op::Pair, &[fixed, fixed], ty)))
    }

    /// Computes one lane of `value` as the original does.
    fn repeat(&mut self, value: Value, lane: usize) {
        let mut inst = self.emitter.function[value].clone();
        inst.args.iter_mut().for_each(|arg| *arg = self.lane(*arg, lane));
        let copy = self.emitter.function.append(self.emitter.block, inst);
        self.forms.entry(value).or_default().lanes[lane] = Some(copy);
    }

    fn lane(&mut self, value: Value, lane: usize) -> Value {
        if self.evolution.is_invariant(value) {
            return value;
        }
        let (forms, ty) = (self.forms[&value], self.emitter.function.type_of(value));
        let made = match (forms.lanes[lane], self.evolution.step(value), forms) {
            (Some(known), ..) => return known,
            (_, Some(step), Forms { lanes: [Some(first), _], .. }) => {
                let step = step.emit(&mut self.emitter, ty);
                self.emitter.binary(BinaryOp::Add, first, step)
            }
            _ => {
                let vector = forms.vector.expect("a value has its lanes or a vector");
                self.emitter.emit(Op::Lane(lane as u8), &[vector], ty)
            }
        };
        *self.forms.entry(value).or_default().lanes[lane].insert(made)
    }

    /// `value` is an `i64` or an `f64`.
    fn vector(&mut self, value: Value) -> Value {
        if let Some(known) = self.forms.get(&value).and_then(|forms| forms.vector) {
            return known;
        }
        let spread = self.evolution.is_invariant(value).then(|| self.spread(value)).flatten();
        let made = spread.unwrap_or_else(|| {
            let lanes = [0, 1].map(|lane| self.lane(value, lane));
            self.emitter.emit(Op::Pair, &lanes, self.emitter.function.type_of(value).vector())
        });
        *self.forms.entry(value).or_default().vector.insert(made)
    }
}

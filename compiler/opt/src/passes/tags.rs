//! Removes tagging that is undone again, and tests of a kind that is known.

use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Function, Inst, Op, Scalar, Table, Type, Value};

use crate::rewrite::{Rewriter, rewrite};

pub fn run(function: &mut Function) {
    untag_phis(function);
    rewrite(function, rule);
}

pub fn rule(rewriter: &mut Rewriter, value: Value) -> Option<Value> {
    let function = &mut *rewriter.function;
    let operand = *function[value].args.first()?;
    match (function[value].op, function[operand].op) {
        (Op::Untag(outer), Op::Tag(inner)) | (Op::Tag(outer), Op::Untag(inner))
            if outer == inner =>
        {
            Some(function[operand].args[0])
        }
        (Op::Is(tested), _) => {
            let known = known_kinds(function, operand)?;
            let is_decided = tested.includes(known) || !tested.overlaps(known);
            is_decided.then(|| function.constant(Type::I32, tested.includes(known).into()))
        }
        (Op::Narrow(kinds), _)
            if known_kinds(function, operand).is_some_and(|known| kinds.includes(known)) =>
        {
            Some(operand).filter(|_| kinds != Kinds::ANY)
        }
        _ => None,
    }
}

pub fn known_kinds(function: &Function, value: Value) -> Option<Kinds> {
    match function[value].op {
        Op::Tag(scalar) => Some(scalar.kinds()),
        Op::Narrow(kinds) => Some(kinds),
        Op::New(header) => Some(object::kind_in_header(header)),
        Op::Const(bits) => object::untag(bits).map(|(kind, _)| kind),
        _ => None,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Holds {
    #[default]
    Nothing,
    Only(Scalar),
    Several,
}

/// Turns a PHI whose inputs are all tagged alike into the tagging of a raw PHI.
fn untag_phis(function: &mut Function) {
    let is_candidate =
        |value: Value| function[value].op == Op::Phi && function[value].ty == Some(Type::Val);
    let phis: Vec<_> = function.insts().filter(|&value| is_candidate(value)).collect();
    // Only for these is the runtime's function sure to be linked.
    let is_tagged = |scalar| function.insts().any(|value| function[value].op == Op::Tag(scalar));
    let scalars = [Scalar::Int, Scalar::Float, Scalar::Bool].into_iter();
    let taggable: Vec<_> =
        scalars.filter(|&scalar| !phis.is_empty() && is_tagged(scalar)).collect();
    let mut holds: Table<Value, Holds> = Table::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &phi in &phis {
            let inputs = function[phi].args.iter().map(|&input| match function[input].op {
                Op::Phi => holds[input],
                Op::Tag(scalar) => Holds::Only(scalar),
                Op::Const(_) => {
                    let kinds = known_kinds(function, input);
                    let matching = taggable.iter().find(|scalar| kinds == Some(scalar.kinds()));
                    matching.copied().map_or(Holds::Several, Holds::Only)
                }
                _ => Holds::Several,
            });
            let inputs = inputs.filter(|input| *input != Holds::Nothing);
            let joined =
                inputs.reduce(|a, b| if a == b { a } else { Holds::Several }).unwrap_or_default();
            changed |= std::mem::replace(&mut holds[phi], joined) != joined;
        }
    }

    let mut raw_phis = Vec::new();
    for block in function.blocks.keys() {
        let count = function.phis(block).len();
        for index in 0..count {
            let phi = function.blocks[block].insts[index];
            let Holds::Only(scalar) = holds[phi] else { continue };
            let raw = function.values.push(Inst {
                ty: Some(scalar.raw_type(function.pointer)),
                ..function[phi].clone()
            });
            function[phi] = Inst::new(Op::Tag(scalar), &[raw], Type::Val);
            function.blocks[block].insts[index] = raw;
            function.blocks[block].insts.insert(count, phi);
            raw_phis.push(raw);
        }
    }
    for raw in raw_phis {
        for index in 0..function[raw].args.len() {
            let input = function[raw].args[index];
            function[raw].args[index] = match function.as_constant(input).and_then(object::untag) {
                Some((_, bits)) => function.constant(function.type_of(raw), bits),
                None => function[input].args[0],
            };
        }
    }
}

//! Once its inputs are known, an untyped result may always be a number. It then needs no block of
//! memory to cross in, which takes far longer than a short formula does.

use nytrix_nyir::{
    Block, FuncId, Function, Inst, Module, Op, Scalar, Terminator, Type, Value, object,
};
use rustc_hash::FxHashSet;

use super::closing_calls;
use crate::manager::{Observe, run};
use crate::presets::passes_before_lowering;

/// Makes the export number `index` give its result raw, if that is sure to be one kind of scalar.
pub fn raw_result(module: &mut Module, index: usize) -> Option<Scalar> {
    let export = module.exports[index].1;
    let send = module.runtime_function("block_of")?;
    let (block, sent) = closing_calls(&module.functions[export], send).next()?;

    // The optimizer finds it out, on a copy whose export gives the value as it is.
    let mut trial = module.clone();
    give_directly(&mut trial.functions[export], block, sent, None);
    run(&mut trial, &passes_before_lowering(), Observe::default()).ok()?;
    let scalar = only_scalar(&trial, trial.exports[index].1)?;
    give_directly(&mut module.functions[export], block, sent, Some(scalar));
    Some(scalar)
}

/// Without a `scalar`, the value stays tagged, and a panic gives no result.
fn give_directly(function: &mut Function, block: Block, sent: Value, scalar: Option<Scalar>) {
    let ty = scalar.map_or(Type::Val, |scalar| scalar.raw_type(function.pointer));
    function.result = Some(ty);
    let after_panic = Terminator::Return(Some(function.constant(ty, 0)));
    for data in function.blocks.values_mut() {
        if let Terminator::Return(_) = data.terminator {
            data.terminator = scalar.map_or(Terminator::Unreachable, |_| after_panic);
        }
    }
    let mut result = function[sent].args[0];
    function.blocks[block].insts.pop();
    if let Some(scalar) = scalar {
        result = function.append(block, Inst::new(Op::Untag(scalar), &[result], ty));
    }
    function.blocks[block].terminator = Terminator::Return(Some(result));
    function.tidy();
}

fn only_scalar(module: &Module, root: FuncId) -> Option<Scalar> {
    let returned = |id: FuncId| {
        module.functions[id].blocks.values().filter_map(move |data| match data.terminator {
            Terminator::Return(value) => Some((id, value?)),
            _ => None,
        })
    };
    let (mut pending, mut seen): (Vec<_>, _) = (returned(root).collect(), FxHashSet::default());
    let mut found = None;
    while let Some((id, value)) = pending.pop() {
        let inst = &module.functions[id][value];
        match inst.op {
            _ if !seen.insert((id, value)) => {}
            Op::Phi | Op::Narrow(_) => pending.extend(inst.args.iter().map(|&arg| (id, arg))),
            Op::Select => pending.extend(inst.args[1..].iter().map(|&arg| (id, arg))),
            Op::Call(callee) if module.functions[callee].import.is_none() => {
                pending.extend(returned(callee));
            }
            op => {
                let scalar = scalar_of(op)?;
                (*found.get_or_insert(scalar) == scalar).then_some(())?;
            }
        }
    }
    found
}

fn scalar_of(op: Op) -> Option<Scalar> {
    let kinds = match op {
        Op::Tag(scalar) => scalar.kinds(),
        Op::Const(bits) => object::untag(bits)?.0,
        _ => return None,
    };
    [Scalar::Int, Scalar::Float, Scalar::Bool].into_iter().find(|scalar| scalar.kinds() == kinds)
}

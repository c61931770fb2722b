//! Turns a function's last call of itself into a jump, also when an integer is then added to its
//! result or the like. Every so often the call is made after all, so that a recursion without an
//! end still overflows the stack, as it does at the other levels. That is left out only if the
//! jumps must end, and another call of itself takes up the stack anyway.

use nytrix_nyir::{
    BinaryOp, Block, Condition, FuncId, Function, Inst, Module, Op, Slot, Terminator, Type, Value,
};

use super::mem2reg;
use crate::emit::Emitter;
use crate::loops::evolution::split_constant;

const JUMPS_PER_CALL: i64 = 64;

pub fn run(module: &mut Module) {
    for (id, function) in module.bodies_mut().filter(|(_, function)| !function.hints.cold) {
        let mut calls: Vec<_> =
            function.blocks.keys().filter_map(|b| tail_call(function, id, b)).collect();
        let op = calls.iter().find_map(|call| call.then).map(|(op, _)| op);
        calls.retain(|call| call.then.is_none_or(|(own, _)| Some(own) == op));
        // The callers root the parameters, but not what a pointer among them is into.
        if !calls.is_empty() && !function.catches() && !function.params.contains(&function.pointer)
        {
            let own_calls = function.insts().filter(|&value| function[value].op == Op::Call(id));
            let is_counted = own_calls.count() == calls.len() || !counts_down(function, &calls);
            make_loop(function, &calls, op, is_counted);
        }
    }
}

/// Whether the function starts by returning if a parameter is below a constant, and each of `calls`
/// passes less for it.
fn counts_down(function: &Function, calls: &[TailCall]) -> bool {
    let Terminator::Branch(test, [base, _]) = function.blocks[Function::ENTRY].terminator else {
        return false;
    };
    let (Op::Compare(Condition::Less | Condition::LessEqual), &[param, floor]) =
        (function[test].op, &function[test].args[..])
    else {
        return false;
    };
    let (Op::Param(index), Some(Type::I64)) = (function[param].op, function[param].ty) else {
        return false;
    };
    let passes_less = |call: &TailCall| {
        let (root, change) = split_constant(function, function[call.call].args[index as usize]);
        call.block != base && root == param && change < 0
    };
    function.as_constant(floor).is_some_and(|floor| floor as i64 >= 0)
        && returned(function, base).is_some()
        && calls.iter().all(passes_less)
}

struct TailCall {
    block: Block,
    call: Value,
    /// What is done to the call's result before it is returned.
    then: Option<(BinaryOp, Value)>,
}

/// What the function returns right after `block`, if it does.
fn returned(function: &Function, block: Block) -> Option<Option<Value>> {
    match function.blocks[block].terminator {
        Terminator::Return(result) => Some(result),
        Terminator::Jump(next) => {
            match (&function.blocks[next].insts[..], function.blocks[next].terminator) {
                ([], Terminator::Return(None)) => Some(None),
                (&[phi], Terminator::Return(result)) if result == Some(phi) => {
                    function[phi].input_from(block).map(Some)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn tail_call(function: &Function, id: FuncId, block: Block) -> Option<TailCall> {
    use BinaryOp::{Add, And, Mul, Or, Xor};
    let is_own = |call: Value| function[call].op == Op::Call(id);
    match function.blocks[block].insts[..] {
        [.., call] if is_own(call) => {
            let is_result = returned(function, block)?.is_none_or(|result| result == call);
            is_result.then_some(TailCall { block, call, then: None })
        }
        [.., call, last] if is_own(call) && returned(function, block)? == Some(last) => {
            match (function[last].op, &function[last].args[..], function[last].ty) {
                (
                    Op::Binary(op @ (Add | Mul | And | Or | Xor)),
                    &[a, b] | &[b, a],
                    Some(Type::I64),
                ) if a == call && b != call => Some(TailCall { block, call, then: Some((op, b)) }),
                _ => None,
            }
        }
        _ => None,
    }
}

fn make_loop(function: &mut Function, calls: &[TailCall], op: Option<BinaryOp>, is_counted: bool) {
    let params: Vec<Slot> =
        function.params.clone().into_iter().map(|ty| function.slots.push(ty)).collect();
    let [total, jumps_left] = [Type::I64; 2].map(|ty| function.slots.push(ty));
    let body = function.split_block(Function::ENTRY, 0);
    let header = function.split_edge(Function::ENTRY, body);

    let mut emitter = Emitter::new(function, header);
    let get = |emitter: &mut Emitter, slot| {
        emitter.emit(Op::SlotGet(slot), &[], emitter.function.slots[slot])
    };
    let set =
        |emitter: &mut Emitter, slot, value| _ = emitter.emit(Op::SlotSet(slot), &[value], None);
    let current: Vec<_> = params.iter().map(|&slot| get(&mut emitter, slot)).collect();
    let renamed: Vec<_> = (0..params.len()).map(|index| emitter.function.param(index)).collect();
    let rename =
        |value: Value| renamed.iter().position(|&p| p == value).map_or(value, |at| current[at]);
    emitter.function.map_operands(rename);

    emitter.block = Function::ENTRY;
    params.iter().zip(&renamed).for_each(|(&slot, &param)| set(&mut emitter, slot, param));
    let neutral = match op {
        Some(BinaryOp::Mul) => 1,
        Some(BinaryOp::And) => -1,
        _ => 0,
    };
    for (slot, start) in [(total, neutral), (jumps_left, JUMPS_PER_CALL)] {
        let start = emitter.int(start);
        set(&mut emitter, slot, start);
    }

    for &TailCall { block, call, then } in calls {
        emitter.block = if block == Function::ENTRY { body } else { block };
        let position = emitter.function.blocks[emitter.block].insts.iter().position(|&v| v == call);
        let really_call = emitter.function.split_block(emitter.block, position.unwrap_or_default());
        if is_counted {
            let left = get(&mut emitter, jumps_left);
            let (fewer, zero) = (emitter.by(BinaryOp::Add, left, -1), emitter.int(0));
            let may_jump = emitter.compare(Condition::NotEqual, fewer, zero);
            emitter.require(may_jump, really_call);
            set(&mut emitter, jumps_left, fewer);
        }
        if let Some((op, term)) = then {
            let so_far = get(&mut emitter, total);
            let sum = emitter.binary(op, so_far, rename(term));
            set(&mut emitter, total, sum);
        }
        let arguments = emitter.function[call].args.clone();
        params
            .iter()
            .zip(arguments)
            .for_each(|(&slot, argument)| set(&mut emitter, slot, argument));
        emitter.jump(header);
    }
    op.into_iter().for_each(|op| combine_results(function, op, total));
    function.tidy();
    mem2reg::run(function);
    super::simplify(function);
}

fn combine_results(function: &mut Function, op: BinaryOp, total: Slot) {
    for block in function.blocks.keys() {
        if let Terminator::Return(Some(result)) = function.blocks[block].terminator {
            let so_far = function.append(block, Inst::new(Op::SlotGet(total), &[], Type::I64));
            let whole = Emitter::new(function, block).binary(op, so_far, result);
            function.blocks[block].terminator = Terminator::Return(Some(whole));
        }
    }
}

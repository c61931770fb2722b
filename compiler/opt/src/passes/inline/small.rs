//! Inlines the small functions that are one block with no call. That never splits a block, so it is
//! cheap enough to do before anything is known about the caller.

use nytrix_nyir::analysis::CallGraph;
use nytrix_nyir::{FuncId, Function, Inlining, Inst, Module, Op, Site, Table, Terminator, Value};

use crate::rewrite::Replacements;

/// About the size of a call and its operands.
const LARGEST: usize = 6;

pub fn run(module: &mut Module) {
    let graph = CallGraph::of(module);
    let mut is_small: Table<FuncId, bool> = Table::with_capacity(module.functions.len());
    for &id in &graph.bottom_up {
        if graph.callees[id].iter().any(|&callee| is_small[callee]) {
            let mut function = std::mem::take(&mut module.functions[id]);
            inline_calls(&mut function, module, &is_small);
            module.functions[id] = function;
        }
        let function = &module.functions[id];
        is_small[id] = function.blocks.len() == 1
            && matches!(function.blocks[Function::ENTRY].terminator, Terminator::Return(_))
            && function.size() <= LARGEST
            && function.hints.inlining != Inlining::Never
            && !function.hints.cold
            && !function.calls_in(Function::ENTRY);
    }
}

fn inline_calls(function: &mut Function, module: &Module, is_small: &Table<FuncId, bool>) {
    let mut results = Replacements::default();
    let mut kept = Vec::new();
    for block in function.blocks.keys() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let is_guarded = matches!(function.blocks[block].terminator, Terminator::Unwind(_));
        let guarded = insts.last().copied().filter(|_| is_guarded);
        for &value in &insts {
            match function[value].op {
                Op::Call(callee) if is_small[callee] && Some(value) != guarded => {
                    let result = copy_body(function, &module.functions[callee], value, &mut kept);
                    result.into_iter().for_each(|result| results.insert(value, result));
                }
                _ => kept.push(value),
            }
        }
        function.blocks[block].insts = std::mem::replace(&mut kept, insts);
        kept.clear();
    }
    results.apply(function);
}

/// Appends the copies to `insts`, and gives the result.
fn copy_body(
    function: &mut Function,
    callee: &Function,
    call: Value,
    insts: &mut Vec<Value>,
) -> Option<Value> {
    let Inst { args: arguments, site, .. } = function[call].clone();
    let (body, start) = (&callee.blocks[Function::ENTRY], insts.len());
    let translate = |function: &mut Function, insts: &[Value], operand: Value| match (
        body.insts.iter().position(|&value| value == operand),
        callee[operand].op,
    ) {
        (Some(position), _) => insts[start + position],
        (None, Op::Param(index)) => arguments[index as usize],
        (None, op) => function.floating(op, callee.type_of(operand)),
    };
    for &value in &body.insts {
        let mut inst = callee[value].clone();
        inst.args.iter_mut().for_each(|arg| *arg = translate(function, insts, *arg));
        if inst.site == Site::NONE {
            inst.site = site;
        }
        insts.push(function.values.push(inst));
    }
    body.terminator.operand().map(|result| translate(function, insts, result))
}

//! Dead code elimination: keeps what has an effect and all that it needs, so dead cycles go too.

use nytrix_nyir::{Function, Op, Table, Value};

pub fn run(function: &mut Function) {
    // Setting up an object matters only if the object does.
    let new_object = |value: Value| match function[value].op {
        Op::Init(_) => Some(function[value].args[0])
            .filter(|&object| matches!(function[object].op, Op::New(_))),
        _ => None,
    };
    let mut inits: Table<Value, Vec<Value>> = Table::new();
    let mut pending: Vec<_> =
        function.blocks.values().filter_map(|block| block.terminator.operand()).collect();
    for value in function.insts().filter(|&value| function[value].op.has_effect()) {
        match new_object(value) {
            Some(object) => inits[object].push(value),
            None => pending.push(value),
        }
    }
    let mut needed = Table::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut needed[value], true) {
            pending.extend(function[value].args.iter().chain(&inits[value]));
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|&value| needed[value]);
    }
}

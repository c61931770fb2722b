//! Turns tagging, kind tests and allocation into calls of the runtime, which owns their bits.

use nytrix_nyir::{Module, Op, Type};
use rustc_hash::FxHashMap;

pub fn run(module: &mut Module) {
    let mut helpers = FxHashMap::default();
    for function in module.functions.values() {
        for name in function.insts().filter_map(|value| function[value].op.helper()) {
            helpers.entry(name).or_insert_with(|| module.runtime_function(name));
        }
    }
    for (_, function) in module.bodies_mut() {
        for value in function.insts().collect::<Vec<_>>() {
            let op = function[value].op;
            let Some(name) = op.helper() else { continue };
            let Some(helper) = helpers[name] else { continue };
            let immediates = match op {
                Op::New(header) => vec![header],
                Op::Is(kinds) if name == "holds_object" => {
                    vec![kinds.first.into(), kinds.last.into()]
                }
                _ => Vec::new(),
            };
            for bits in immediates {
                let immediate = function.constant(Type::I64, bits);
                function[value].args.push(immediate);
            }
            function[value].op = Op::Call(helper);
        }
    }
}

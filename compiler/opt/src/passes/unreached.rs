//! Drops the functions, globals and data that the entry function does not reach.

use cranelift_entity::{EntityRef, PrimaryMap};
use nytrix_nyir::{Module, Op, Table};
use rustc_hash::FxHashSet;

use crate::finish::implicit_callees;

pub fn run(module: &mut Module) {
    module.spares.clear();
    keep_spares(module);
}

pub fn keep_spares(module: &mut Module) {
    let (mut functions, mut globals, mut data) = (Table::new(), Table::new(), Table::new());
    let mut helpers = FxHashSet::default();
    let mut pending: Vec<_> = module.roots().chain(module.spares.iter().copied()).collect();
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut functions[id], true) {
            continue;
        }
        let function = &module.functions[id];
        let addresses = function.floating_operands(|op| matches!(op, Op::Func(_) | Op::Data(_)));
        function.insts().map(|value| function[value].op).chain(addresses).for_each(|op| match op {
            Op::Call(callee) | Op::Func(callee) => pending.push(callee),
            Op::GlobalGet(global) | Op::GlobalSet(global) => globals[global] = true,
            Op::Data(id) => {
                data[id] = true;
                pending.extend(module.data[id].code);
            }
            _ => {}
        });
        let needed = function.blocks.keys().flat_map(|block| implicit_callees(function, block));
        needed
            .filter(|name| helpers.insert(*name))
            .for_each(|name| pending.extend(module.runtime_function(name)));
    }

    if module.functions.keys().all(|id| functions[id])
        && module.globals.keys().all(|id| globals[id])
        && module.data.keys().all(|id| data[id])
    {
        return;
    }

    let functions = retain(&mut module.functions, &functions);
    let globals = retain(&mut module.globals, &globals);
    let data = retain(&mut module.data, &data);
    let exports = module.exports.iter_mut().map(|(_, function)| function);
    for root in exports.chain([&mut module.entry]).chain(&mut module.spares) {
        *root = functions[*root].unwrap_or(*root);
    }
    module
        .data
        .values_mut()
        .for_each(|data| data.code = data.code.and_then(|code| functions[code]));
    for function in module.functions.values_mut() {
        function.map_ops(|op| {
            let renumbered = match op {
                Op::Call(id) => functions[id].map(Op::Call),
                Op::Func(id) => functions[id].map(Op::Func),
                Op::GlobalGet(id) => globals[id].map(Op::GlobalGet),
                Op::GlobalSet(id) => globals[id].map(Op::GlobalSet),
                Op::Data(id) => data[id].map(Op::Data),
                op => Some(op),
            };
            // Only an instruction that no block holds can name what was dropped.
            renumbered.unwrap_or(Op::Phi)
        });
    }
}

/// Keeps the marked entries, and gives the new id of each.
fn retain<K: EntityRef, V>(
    entries: &mut PrimaryMap<K, V>,
    marked: &Table<K, bool>,
) -> Table<K, Option<K>> {
    let kept = std::mem::take(entries).into_iter().filter(|(old, _)| marked[*old]);
    kept.map(|(old, entry)| (old, Some(entries.push(entry)))).collect()
}

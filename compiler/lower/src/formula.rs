//! A formula's top-level variables are globals, so that its functions see them. Those that no
//! function uses can be its locals, of which the optimizer knows far more.

use nytrix_nyir::{FuncId, GlobalId, Module, Op, Slot, Table};
use nytrix_sema::Formula;

/// For a linked module. A run starts by setting each of them, so none carries a value to the next.
pub fn localize_globals(module: &mut Module) {
    let mut functions = module.functions.iter();
    let Some((formula, _)) = functions.find(|(_, it)| it.name == Formula::NAME) else { return };
    let is_local = only_for(module, formula);
    let function = &mut module.functions[formula];
    let mut slots: Table<GlobalId, Option<Slot>> = Table::new();
    for (id, global) in module.globals.iter().filter(|(id, it)| is_local[*id] && !it.volatile) {
        slots[id] = Some(function.slots.push(global.ty));
    }
    function.map_ops(|op| match op {
        Op::GlobalGet(global) => slots[global].map_or(op, Op::SlotGet),
        Op::GlobalSet(global) => slots[global].map_or(op, Op::SlotSet),
        op => op,
    });
}

/// The globals that `formula` sets, and that nothing else touches.
fn only_for(module: &Module, formula: FuncId) -> Table<GlobalId, bool> {
    let ops_of =
        |id: FuncId| module.functions[id].insts().map(move |it| module.functions[id][it].op);
    let mut is_local = Table::new();
    for op in ops_of(formula) {
        if let Op::GlobalSet(global) = op {
            is_local[global] = true;
        }
    }
    for op in module.functions.keys().filter(|&id| id != formula).flat_map(ops_of) {
        if let Op::GlobalGet(global) | Op::GlobalSet(global) = op {
            is_local[global] = false;
        }
    }
    is_local
}

//! Makes code without types fast, by guessing them. A function gets a second copy of its blocks.
//! The first copy tests each guess and then works on raw numbers; when a test fails, or an integer
//! overflows, it goes over to the second, which is the code as it was. That returns to the first at
//! the top of the next loop. A wrong guess therefore costs time, and changes nothing else.

mod guess;
mod shortcuts;
mod twin;

use nytrix_nyir::analysis::{CallGraph, Cfg, Loops};
use nytrix_nyir::object::Kinds;
use nytrix_nyir::{Block, FuncId, Function, Module, Op, Value};
use rustc_hash::FxHashMap;

use self::guess::Guesses;
use self::shortcuts::{Plan, Shortcuts};
use crate::frequency::{Frequency, frequencies};

const LARGEST: usize = 2000;

/// A program that calls none of these has nothing to guess.
const DYNAMIC: [&str; 11] = [
    "add",
    "subtract",
    "multiply",
    "divide",
    "modulo",
    "less",
    "less_equal",
    "greater",
    "greater_equal",
    "index_read",
    "index_write",
];

/// The runtime functions that the pass may come to call or be guided by, each with the kind it is for.
pub const SPARES: [(&str, Kinds); 14] = [
    ("holds_object", Kinds::INT),
    ("holds_int", Kinds::INT),
    ("tag_int", Kinds::INT),
    ("untag_int", Kinds::INT),
    ("guessed_int_at", Kinds::INT),
    ("guessed_put_int", Kinds::INT),
    ("guessed_value_at", Kinds::LIST),
    ("guessed_put_value", Kinds::LIST),
    ("guessed_list_of", Kinds::LIST),
    ("holds_float", Kinds::FLOAT),
    ("tag_float", Kinds::FLOAT),
    ("untag_float", Kinds::FLOAT),
    ("guessed_float_at", Kinds::FLOAT),
    ("guessed_put_float", Kinds::FLOAT),
];

/// Whether a call of this function from the program is a reason to link the [`SPARES`].
pub fn is_dynamic(callee: &Function) -> bool {
    callee.name.strip_prefix(Module::RUNTIME_PREFIX).is_some_and(|name| DYNAMIC.contains(&name))
}

pub fn run(module: &mut Module) {
    if module.spares.is_empty() {
        return;
    }
    let frequencies = frequencies(module, &CallGraph::of(module));
    let mut shortcuts = Shortcuts::new(module);
    let guesses = Guesses::of(module, &mut shortcuts);
    for id in module.functions.keys() {
        let function = &module.functions[id];
        let runs_once = frequencies[id] == Frequency::Once;
        let is_unfit = function.hints.library || function.hints.cold || function.blocks.is_empty();
        if is_unfit || (runs_once && !function.has_cycle()) || function.size() > LARGEST {
            continue;
        }
        let loops = loops_of(function);
        let is_hot = |&block: &Block| !runs_once || loops.around(block).next().is_some();
        let hot: Vec<_> = function.blocks.keys().filter(is_hot).collect();
        let plans = plan(module, id, &hot, &guesses, &mut shortcuts);
        if !loops.irreducible && plans.values().any(|plan| plan.shortcut.is_some()) {
            let number_in =
                |value| guesses.at(id, value).number().filter(|&it| shortcuts.can_test_for(it));
            twin::build(&mut module.functions[id], !runs_once, &plans, &shortcuts, number_in);
        }
    }
}

fn loops_of(function: &Function) -> Loops {
    Loops::in_graph(function, &Cfg::of(function))
}

fn plan(
    module: &Module,
    id: FuncId,
    blocks: &[Block],
    guesses: &Guesses,
    shortcuts: &mut Shortcuts,
) -> FxHashMap<Value, Plan> {
    let function = &module.functions[id];
    let insts = blocks.iter().flat_map(|&block| &function.blocks[block].insts);
    let planned = insts.filter_map(|&call| {
        let Op::Call(callee) = function[call].op else { return None };
        let operands = guesses.operands(function, id, call);
        Some((call, shortcuts.plan(module, callee, &operands)?))
    });
    planned.collect()
}

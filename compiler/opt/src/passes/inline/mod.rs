//! Inlining, in sweeps from callees to callers, so each callee is measured after its own clean-up.
//! A function that calls itself stays a call. So once one of two functions that call each other
//! is inside the other, the call back stays.

pub mod small;

use nytrix_nyir::analysis::{CallGraph, Cfg, Loops, cold_blocks};
use nytrix_nyir::{Block, FuncId, Function, Inlining, Inst, Module, Op, Table, Value};

use super::devirtualize;
use crate::facts::{Facts, cold_functions};
use crate::frequency::{Frequency, frequencies};
use crate::rewrite::Replacements;
use crate::splice::inline_call;

const MOST_SWEEPS: usize = 4;
/// A callee up to this size is no bigger than the call.
const TINY: usize = 4;
/// A function grows no further, which bounds both our time and the engine's.
const LARGEST_CALLER: usize = 8000;

/// The largest callee that is not marked `@inline`.
#[derive(Clone, Copy)]
struct Limits {
    small: usize,
    /// For a call in a loop, or one that may keep an object from escaping.
    medium: usize,
}

pub fn run(module: &mut Module) {
    sweep_until_done(module, Some(Limits { small: 16, medium: 64 }));
}

/// For a build that trades size and compile time for speed.
pub fn run_eagerly(module: &mut Module) {
    sweep_until_done(module, Some(Limits { small: 60, medium: 240 }));
}

/// Inlines only the functions that ask for it.
pub fn run_marked(module: &mut Module) {
    sweep_until_done(module, None);
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Heat {
    #[default]
    Cold,
    Warm,
    InLoop,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Instructions, with the cold ones counting for less.
    size: usize,
    has_loop: bool,
    is_marked: bool,
    builds_result: bool,
}

struct Inliner {
    limits: Option<Limits>,
    cold: Table<FuncId, bool>,
    /// For CSE, when no later pass will do it.
    facts: Option<Facts>,
    /// Absent for what must stay a call, and until its function has had its turn.
    costs: Table<FuncId, Option<Cost>>,
}

fn sweep_until_done(module: &mut Module, limits: Option<Limits>) {
    let facts = limits.is_none().then(|| Facts::of(module, false));
    let mut inliner = Inliner { limits, facts, cold: cold_functions(module), costs: Table::new() };
    let mut unsettled: Table<FuncId, bool> = Table::with_default(true);
    for _ in 0..MOST_SWEEPS {
        let graph = CallGraph::of(module);
        let frequencies = frequencies(module, &graph);
        let mut goes_on = false;
        for &id in &graph.bottom_up {
            if unsettled[id] {
                unsettled[id] = inliner.visit(module, id, frequencies[id]);
                goes_on |= unsettled[id];
            }
        }
        if !goes_on {
            break;
        }
    }
}

impl Inliner {
    /// Tells whether the function has new direct calls, which another sweep should look at.
    fn visit(&mut self, module: &mut Module, id: FuncId, frequency: Frequency) -> bool {
        let mut function = std::mem::take(&mut module.functions[id]);
        self.costs[id] = None;
        if self.inline_calls(&mut function, module, frequency) {
            super::simplify(&mut function);
            if let Some(facts) = &self.facts {
                super::cse::run(&mut function, facts);
                super::simplify(&mut function);
            }
        }
        let has_new_calls =
            self.limits.is_some() && devirtualize::known_callees(&mut function, module);
        let is_wanted = match function.hints.inlining {
            Inlining::Always => true,
            Inlining::BySize => self.limits.is_some() && !function.hints.cold,
            Inlining::Never => false,
        };
        let calls_itself = || function.insts().any(|value| function[value].op == Op::Call(id));
        if is_wanted && !function.blocks.is_empty() && !calls_itself() {
            self.costs[id] = self.cost(&function);
        }
        module.functions[id] = function;
        has_new_calls
    }

    fn cost(&self, function: &Function) -> Option<Cost> {
        let is_marked = function.hints.inlining == Inlining::Always;
        if !is_marked && function.size() > 2 * self.limits?.medium {
            return None;
        }
        let cold = cold_blocks(function, &Cfg::of(function), |callee| self.cold[callee]);
        let blocks = function.blocks.iter();
        let sizes =
            blocks.map(|(block, data)| (data.insts.len() + 1) / if cold[block] { 2 } else { 1 });
        let mut results = function.blocks.values().filter_map(|block| block.terminator.operand());
        let builds_result = results.any(|result| is_new(function, result));
        Some(Cost { size: sizes.sum(), has_loop: function.has_cycle(), is_marked, builds_result })
    }

    fn is_worth_it(
        &self,
        function: &Function,
        call: &Inst,
        heat: Heat,
        frequency: Frequency,
    ) -> bool {
        let Op::Call(callee) = call.op else { return false };
        let Some(cost) = self.costs[callee] else { return false };
        let may_save_object =
            || cost.builds_result || call.args.iter().any(|&arg| is_new(function, arg));
        match (heat, self.limits) {
            (Heat::Cold, _) => cost.size <= TINY,
            _ if cost.is_marked => true,
            (_, None) => false,
            // An engine compiles a hot function again only for its next call, so a loop moves only
            // into a function that is called often.
            _ if cost.has_loop && (frequency < Frequency::Often || heat != Heat::InLoop) => false,
            (Heat::Warm, Some(limits)) if !may_save_object() => cost.size <= limits.small,
            (_, Some(limits)) => cost.size <= limits.medium,
        }
    }

    fn inline_calls(&self, function: &mut Function, module: &Module, frequency: Frequency) -> bool {
        let has_cost = |op| matches!(op, Op::Call(callee) if self.costs[callee].is_some());
        if !function.insts().any(|value| has_cost(function[value].op)) {
            return false;
        }
        let heat = self.heat(function, frequency);
        let (mut size, mut results, mut changed) =
            (function.size(), Replacements::default(), false);
        for block in function.blocks.keys() {
            // Going backward, each split moves only what lies between two calls.
            for index in (0..function.blocks[block].insts.len()).rev() {
                let call = &function[function.blocks[block].insts[index]];
                if let Op::Call(callee) = call.op
                    && size < LARGEST_CALLER
                    && self.is_worth_it(function, call, heat[block], frequency)
                {
                    inline_call(function, block, index, &module.functions[callee], &mut results);
                    size += module.functions[callee].size();
                    changed = true;
                }
            }
        }
        if changed {
            results.apply(function);
            function.tidy();
        }
        changed
    }

    /// In a function that runs once, only loops are worth making faster.
    fn heat(&self, function: &Function, frequency: Frequency) -> Table<Block, Heat> {
        let cfg = Cfg::of(function);
        let find_loops = || Loops::in_graph(function, &cfg);
        let loops = function.has_cycle().then(find_loops);
        let cold = cold_blocks(function, &cfg, |callee| self.cold[callee]);
        let heat_of = |block| match &loops {
            _ if cold[block] => Heat::Cold,
            Some(loops) if loops.around(block).next().is_some() => Heat::InLoop,
            Some(loops) if loops.irreducible => Heat::Warm,
            _ if frequency == Frequency::Once => Heat::Cold,
            _ => Heat::Warm,
        };
        function.blocks.keys().map(|block| (block, heat_of(block))).collect()
    }
}

fn is_new(function: &Function, value: Value) -> bool {
    matches!(function[function.unnarrowed(value)].op, Op::New(_))
}

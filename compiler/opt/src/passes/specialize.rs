//! Gives a function a copy for the types of the arguments at a call: numbers are then passed
//! untagged and need no tests, and a closure that is known is called directly.

use nytrix_nyir::analysis::{CallGraph, Cfg, cold_blocks};
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Block, FuncId, Function, Inst, Module, Op, Scalar, Table, Type, Value};
use rustc_hash::FxHashMap;

use super::devirtualize::{Closures, call_directly, closure_called_by};
use super::tags;
use crate::facts::cold_functions;
use crate::frequency::{Frequency, frequencies};
use crate::tailor::{Known, tailor};

const LARGEST: usize = 600;
const MOST_COPIES: u8 = 4;
/// The copies may add a quarter to the module, or this many instructions if that is more.
const LEAST_BUDGET: usize = 1500;
const NUMBERS: [Scalar; 2] = [Scalar::Int, Scalar::Float];

/// What a function would gain from knowing about a parameter.
#[derive(Clone, Copy, Default, PartialEq)]
enum Interest {
    #[default]
    None,
    Number,
    Callee,
}

struct Specializer {
    interests: Table<FuncId, Vec<Interest>>,
    copies: FxHashMap<(FuncId, Vec<Known>), FuncId>,
    counts: Table<FuncId, u8>,
    cold: Table<FuncId, bool>,
    budget: usize,
    /// Tags that cancel nowhere else need the runtime's function for them.
    taggable: Vec<Scalar>,
}

pub fn run(module: &mut Module) {
    if !module.functions.values().any(|function| passes_something_known(module, function)) {
        return;
    }
    let interests: Table<FuncId, _> =
        module.functions.iter().map(|(id, f)| (id, interests(module, f))).collect();
    if interests.values().all(Vec::is_empty) {
        return;
    }
    let frequencies = frequencies(module, &CallGraph::of(module));
    let size: usize = module.functions.values().map(Function::size).sum();
    let mut specializer = Specializer {
        interests,
        copies: FxHashMap::default(),
        counts: Table::new(),
        cold: cold_functions(module),
        budget: LEAST_BUDGET.max(size / 4),
        taggable: NUMBERS.into_iter().filter(|&scalar| has_tag_helpers(module, scalar)).collect(),
    };
    for (id, function) in module.functions.iter() {
        if frequencies[id] == Frequency::Once && !function.has_cycle() {
            specializer.interests[id].clear();
        }
    }
    // The copies come last, and have their turn too.
    let mut next = 0;
    while module.functions.is_valid(FuncId::from_u32(next)) {
        specializer.visit(module, FuncId::from_u32(next));
        next += 1;
    }
}

fn has_tag_helpers(module: &Module, scalar: Scalar) -> bool {
    let is_linked = |op: &Op| op.helper().and_then(|name| module.runtime_function(name)).is_some();
    [Op::Tag(scalar), Op::Untag(scalar)].iter().all(is_linked)
}

/// A quick test, which most programs with types fail.
fn passes_something_known(module: &Module, function: &Function) -> bool {
    function.insts().any(|call| {
        let Op::Call(callee) = function[call].op else { return false };
        let is_own = !module.functions[callee].hints.library;
        function[call].args.iter().filter(|&&arg| function.type_of(arg) == Type::Val).any(|&arg| {
            (is_own && number_in(function, arg).is_some())
                || tags::known_kinds(function, arg) == Some(Kinds::FUNCTION)
                || matches!(function[arg].op, Op::Data(data) if module.data[data].code.is_some())
        })
    })
}

/// Empty if there is nothing to gain.
fn interests(module: &Module, function: &Function) -> Vec<Interest> {
    if function.hints.cold || !function.params.contains(&Type::Val) || function.size() > LARGEST {
        return Vec::new();
    }
    let is_library = |op| matches!(op, Op::Call(callee) if module.functions[callee].hints.library);
    let mut interests = vec![Interest::None; function.params.len()];
    let mut note = |value: Value, interest: Interest| {
        if let Op::Param(index) = function[origin(function, module, value)].op
            && function.params[index as usize] == Type::Val
            && interests[index as usize] != Interest::Callee
        {
            interests[index as usize] = interest;
        }
    };
    for value in function.insts() {
        let Inst { op, ref args, .. } = function[value];
        if let Some(closure) = closure_called_by(function, value) {
            note(closure, Interest::Callee);
        } else if !function.hints.library && (matches!(op, Op::Is(_) | Op::Phi) || is_library(op)) {
            args.iter().for_each(|&arg| note(arg, Interest::Number));
        }
    }
    if interests.iter().all(|&interest| interest == Interest::None) {
        Vec::new()
    } else {
        interests
    }
}

/// Looks through the tests that a value is a closure.
fn origin(function: &Function, module: &Module, value: Value) -> Value {
    let value = function.unnarrowed(value);
    match function[value].op {
        Op::Call(callee) if module.functions[callee].name == "rt:expect_callable" => {
            function.unnarrowed(function[value].args[0])
        }
        _ => value,
    }
}

fn number_in(function: &Function, value: Value) -> Option<Scalar> {
    let kinds = tags::known_kinds(function, value)?;
    NUMBERS.into_iter().find(|scalar| scalar.kinds() == kinds)
}

impl Specializer {
    fn visit(&mut self, module: &mut Module, id: FuncId) {
        for (block, call, callee, known) in self.candidates(module, &module.functions[id]) {
            if let Some(copy) = self.copy_for(module, callee, &known) {
                redirect(&mut module.functions[id], block, call, copy, &known);
            }
        }
    }

    fn candidates(
        &self,
        module: &Module,
        function: &Function,
    ) -> Vec<(Block, Value, FuncId, Vec<Known>)> {
        let (mut found, mut closures) = (Vec::new(), None);
        for (block, data) in function.blocks.iter() {
            for &call in &data.insts {
                let Op::Call(callee) = function[call].op else { continue };
                let mut about = |(&arg, &interest): (&Value, &Interest)| match interest {
                    Interest::None => None,
                    Interest::Number => number_in(function, arg).map(Known::Raw),
                    Interest::Callee => {
                        let closures = closures.get_or_insert_with(|| Closures::of(function));
                        closures.code_of(function, module, arg).map(Known::Closure)
                    }
                };
                let pairs = function[call].args.iter().zip(&self.interests[callee]);
                let known: Vec<_> =
                    pairs.map(|pair| about(pair).unwrap_or(Known::Nothing)).collect();
                if known.iter().any(|&known| known != Known::Nothing) {
                    found.push((block, call, callee, known));
                }
            }
        }
        if !found.is_empty() {
            let cold = cold_blocks(function, &Cfg::of(function), |callee| self.cold[callee]);
            found.retain(|(block, ..)| !cold[*block]);
        }
        found
    }

    fn copy_for(&mut self, module: &mut Module, callee: FuncId, known: &[Known]) -> Option<FuncId> {
        let key = (callee, known.to_vec());
        if let Some(&copy) = self.copies.get(&key) {
            return Some(copy);
        }
        let can_tag = |known: &Known| match known {
            Known::Raw(scalar) => self.taggable.contains(scalar),
            _ => true,
        };
        if self.counts[callee] == MOST_COPIES || !known.iter().all(can_tag) {
            return None;
        }
        self.budget = self.budget.checked_sub(module.functions[callee].size())?;
        self.counts[callee] += 1;

        let mut copy = tailor(module, callee, known);
        copy.name = format!("{}.<copy{}>", copy.name, module.functions.len()).into();
        call_directly(&mut copy, module, |copy, closure| {
            match copy[origin(copy, module, closure)].op {
                Op::Param(index) if let Known::Closure(code) = known[index as usize] => Some(code),
                _ => None,
            }
        });
        super::simplify(&mut copy);
        Some(*self.copies.entry(key).or_insert(module.functions.push(copy)))
    }
}

fn redirect(function: &mut Function, block: Block, call: Value, copy: FuncId, known: &[Known]) {
    function[call].op = Op::Call(copy);
    for (index, known) in known.iter().enumerate() {
        let (&Known::Raw(scalar), tagged) = (known, function[call].args[index]) else { continue };
        function[call].args[index] = match function[tagged].op {
            Op::Tag(_) => function[tagged].args[0],
            Op::Const(bits) if let Some((_, raw)) = object::untag(bits) => {
                function.constant(scalar.raw_type(function.pointer), raw)
            }
            _ => {
                let raw = function.values.push(Inst::new(
                    Op::Untag(scalar),
                    &[tagged],
                    scalar.raw_type(function.pointer),
                ));
                let insts = &mut function.blocks[block].insts;
                insts
                    .insert(insts.iter().position(|&value| value == call).unwrap_or_default(), raw);
                raw
            }
        };
    }
}

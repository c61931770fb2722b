//! Finds all that the entry function reaches, and has it lowered. The code behind a test for a
//! kind is reached only once something that makes the kind is, so `print` of a list brings in big
//! integers only for a program that has them.

use std::collections::BTreeSet;

use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{Block, FuncId, Function, Module, Op, Table, Terminator, Type, Value};
use rustc_hash::FxHashSet;

use crate::finish::implicit_callees;
use crate::passes::{speculate, unreached};
use crate::presets::Preset;
use crate::rewrite::rewrite;

/// A module whose functions get their bodies on demand.
pub trait Source {
    fn module(&mut self) -> &mut Module;
    /// Gives `function` its body, unless it has it.
    fn define(&mut self, function: FuncId);
    fn runtime_function(&mut self, name: &'static str) -> Option<FuncId>;
    /// Rewrites the functions that describe the whole program, if it has grown. Tells whether it had.
    fn refresh(&mut self) -> bool;
}

pub fn link(source: &mut dyn Source, preset: Preset) -> Module {
    let mut reach = Reach::from_entry(source, preset);
    while source.refresh() {
        reach = Reach::from_entry(source, preset);
    }
    let mut module = std::mem::take(source.module());
    module.spares = std::mem::take(&mut reach.spares);
    for (_, function) in module.bodies_mut() {
        reach.remove_failing_tests(function);
    }
    unreached::keep_spares(&mut module);
    module
}

/// Drops what a linked module no longer reaches, after a change or for another preset.
pub fn relink(module: Module, preset: Preset) -> Module {
    struct Complete(Module);

    impl Source for Complete {
        fn module(&mut self) -> &mut Module {
            &mut self.0
        }

        fn define(&mut self, _: FuncId) {}

        fn runtime_function(&mut self, name: &'static str) -> Option<FuncId> {
            self.0.runtime_function(name)
        }

        fn refresh(&mut self) -> bool {
            false
        }
    }

    link(&mut Complete(module), preset)
}

/// A runtime function that the finishing passes will call, and that the module lacks.
pub fn missing_helper(module: &Module) -> Option<&'static str> {
    let mut seen = FxHashSet::default();
    let mut needed = module.functions.values().flat_map(|function| {
        function.blocks.keys().flat_map(move |block| implicit_callees(function, block))
    });
    needed.find(|name| seen.insert(*name) && module.runtime_function(name).is_none())
}

/// What the earlier inputs at a prompt may have left in memory.
#[derive(Default)]
pub(crate) struct Known {
    constructed: BTreeSet<u32>,
    /// In the order in which they were found.
    pub address_taken: Vec<FuncId>,
}

/// Gives a copy of the source's module, in which nothing is dropped or renumbered.
pub(crate) fn link_again(source: &mut dyn Source, known: &mut Known) -> Module {
    // Only a module with a collector keeps its `val` globals in memory.
    let roots = [Some(source.module().entry), source.runtime_function("collect")];
    let reach = loop {
        let mut reach = Reach { constructed: known.constructed.clone(), ..Reach::default() };
        reach.start(source, roots.iter().flatten().chain(&known.address_taken).copied());
        if !source.refresh() {
            break reach;
        }
    };
    let mut module = source.module().clone();
    for (_, function) in module.bodies_mut() {
        reach.remove_failing_tests(function);
    }
    for taken in reach.address_taken {
        if !known.address_taken.contains(&taken) {
            known.address_taken.push(taken);
        }
    }
    known.constructed = reach.constructed;
    module
}

#[derive(Default)]
struct Reach {
    blocks: Table<FuncId, Table<Block, bool>>,
    pending: Vec<(FuncId, Block)>,
    constructed: BTreeSet<u32>,
    address_taken: Vec<FuncId>,
    /// Blocks behind a test that nothing passes yet.
    waiting: Vec<(Kinds, FuncId, Block)>,
    helpers: FxHashSet<&'static str>,
    /// Whether the program's own code operates on values of unknown type.
    is_dynamic: bool,
    spares: Vec<FuncId>,
}

impl Reach {
    fn from_entry(source: &mut dyn Source, preset: Preset) -> Self {
        let mut reach = Self::default();
        let roots: Vec<_> = source.module().roots().collect();
        reach.start(source, roots.into_iter());
        if reach.is_dynamic && preset.speculates() {
            let wanted = speculate::SPARES.iter().filter(|(_, kind)| reach.is_constructed(*kind));
            reach.spares = wanted.filter_map(|(name, _)| source.runtime_function(name)).collect();
            reach.pending.extend(reach.spares.iter().map(|&spare| (spare, Function::ENTRY)));
            reach.follow(source);
        }
        reach
    }

    fn start(&mut self, source: &mut dyn Source, roots: impl Iterator<Item = FuncId>) {
        [Kinds::NIL, Kinds::BOOL, Kinds::INT].into_iter().for_each(|kind| self.construct(kind));
        self.pending.extend(roots.map(|root| (root, Function::ENTRY)));
        self.follow(source);
    }

    fn follow(&mut self, source: &mut dyn Source) {
        let mut helpers = Vec::new();
        while let Some((function, block)) = self.pending.pop() {
            if std::mem::replace(&mut self.blocks[function][block], true) {
                continue;
            }
            if block == Function::ENTRY {
                source.define(function);
            }
            self.visit(source.module(), function, block, &mut helpers);
            let needed = helpers.drain(..).filter_map(|name| source.runtime_function(name));
            self.pending.extend(needed.map(|helper| (helper, Function::ENTRY)));
        }
    }

    fn is_constructed(&self, kinds: Kinds) -> bool {
        self.constructed.range(kinds.first..=kinds.last).next().is_some()
    }

    fn construct(&mut self, kind: Kinds) {
        if self.constructed.insert(kind.first) {
            let released = self.waiting.extract_if(.., |(kinds, ..)| kinds.includes(kind));
            self.pending.extend(released.map(|(_, function, block)| (function, block)));
        }
    }

    fn visit(
        &mut self,
        module: &Module,
        id: FuncId,
        block: Block,
        helpers: &mut Vec<&'static str>,
    ) {
        let function = &module.functions[id];
        let Some(data) = function.blocks.get(block) else { return };
        helpers.extend(implicit_callees(function, block).filter(|name| self.helpers.insert(name)));
        let operands = data.insts.iter().flat_map(|&value| function[value].args.iter().copied());
        for value in data.insts.iter().copied().chain(operands).chain(data.terminator.operand()) {
            self.visit_value(module, function, value);
        }
        match data.terminator {
            Terminator::Branch(test, [yes, no])
                if let Some(kinds) = self.failing_test(function, test) =>
            {
                self.waiting.push((kinds, id, yes));
                self.pending.push((id, no));
            }
            terminator => {
                self.pending.extend(terminator.successors().iter().map(|&next| (id, next)))
            }
        }
    }

    fn visit_value(&mut self, module: &Module, function: &Function, value: Value) {
        let is_tagged = function[value].ty == Some(Type::Val);
        let constant_kind = |bits| object::untag(bits).map(|(kind, _)| kind);
        let (kind, callee) = match function[value].op {
            Op::Call(callee) | Op::Func(callee) => (None, Some(callee)),
            Op::Tag(scalar) => (Some(scalar.kinds()), None),
            Op::New(header) => (Some(object::kind_in_header(header)), None),
            Op::Const(bits) if is_tagged => (constant_kind(bits), None),
            Op::GlobalGet(global) if is_tagged => {
                (constant_kind(module.globals[global].initial), None)
            }
            Op::Data(data) if is_tagged => (module.data[data].kind(), module.data[data].code),
            _ => return,
        };
        kind.into_iter().for_each(|kind| self.construct(kind));
        self.address_taken.extend(callee.filter(|_| !function[value].op.is_call()));
        self.is_dynamic |= !function.hints.library
            && callee.is_some_and(|callee| speculate::is_dynamic(&module.functions[callee]));
        self.pending.extend(callee.map(|callee| (callee, Function::ENTRY)));
    }

    fn failing_test(&self, function: &Function, value: Value) -> Option<Kinds> {
        match function[value].op {
            Op::Is(kinds) if !self.is_constructed(kinds) => Some(kinds),
            _ => None,
        }
    }

    fn remove_failing_tests(&self, function: &mut Function) {
        if function.insts().all(|value| self.failing_test(function, value).is_none()) {
            return;
        }
        for block in function.blocks.keys() {
            if let Terminator::Branch(test, [_, no]) = function.blocks[block].terminator
                && self.failing_test(function, test).is_some()
            {
                function.blocks[block].terminator = Terminator::Jump(no);
            }
        }
        rewrite(function, |rewriter, value| {
            self.failing_test(rewriter.function, value)
                .map(|_| rewriter.function.constant(Type::I32, 0))
        });
        function.tidy();
    }
}

//! Replaces a global by its value, if that is a constant which is stored once, during start-up,
//! before anything can read it.

use nytrix_nyir::analysis::{Cfg, Dominators};
use nytrix_nyir::{FuncId, Function, GlobalId, Module, Op, Table, Value};

use super::fold;
use crate::rewrite::rewrite;

pub fn run(module: &mut Module) {
    let mut stores: Table<GlobalId, u32> = Table::new();
    for function in module.functions.values() {
        for value in function.insts() {
            if let Op::GlobalSet(global) = function[value].op {
                stores[global] += 1;
            }
        }
    }
    let mut start =
        StartUp { module, stores, seen: Table::new(), read: Table::new(), constants: Table::new() };
    start.follow(module.entry, true);
    let constants = start.constants;
    if constants.values().all(Option::is_none) {
        return;
    }

    for (_, function) in module.bodies_mut() {
        let changed = rewrite(function, |rewriter, value| match rewriter.function[value].op {
            Op::GlobalGet(global) => Some(
                rewriter.function.floating(constants[global]?, rewriter.function.type_of(value)),
            ),
            _ => None,
        });
        for block in function.blocks.values_mut() {
            block.insts.retain(|&value| !matches!(function.values[value].op, Op::GlobalSet(g) if constants[g].is_some()));
        }
        if changed {
            super::simplify(function);
        }
    }
}

struct StartUp<'a> {
    module: &'a Module,
    stores: Table<GlobalId, u32>,
    /// The functions that may have run so far, and the globals that they read.
    seen: Table<FuncId, bool>,
    read: Table<GlobalId, bool>,
    constants: Table<GlobalId, Option<Op>>,
}

impl StartUp<'_> {
    /// Goes through the entry function, and through the initializers that it calls, in order.
    fn follow(&mut self, id: FuncId, is_entry: bool) {
        let function = &self.module.functions[id];
        let catches = function.catches();
        if self.seen[id] || function.blocks.is_empty() {
            return;
        }
        let dominators = Dominators::of(function, &Cfg::of(function));
        let mut known: Table<Value, Option<Op>> = Table::new();
        for (block, data) in function.blocks.iter() {
            let mut is_certain = None;
            for &value in &data.insts {
                let inst = &function[value];
                let constant = |operand: Value| {
                    known[operand].or(Some(function[operand].op).filter(is_constant))
                };
                match inst.op {
                    Op::Call(callee) if is_entry && !catches && block == Function::ENTRY => {
                        self.follow(callee, false)
                    }
                    Op::GlobalGet(global) if self.constants[global].is_some() => {
                        known[value] = self.constants[global]
                    }
                    Op::GlobalSet(global) if self.stores[global] == 1 && !self.read[global] => {
                        let mut later = function.blocks.keys().filter(|&other| other > block);
                        let precedes_all = || later.all(|other| dominators.dominates(block, other));
                        if *is_certain.get_or_insert_with(precedes_all)
                            && !self.module.globals[global].volatile
                        {
                            self.constants[global] = constant(inst.args[0]);
                        }
                    }
                    op if op.is_pure() => {
                        let bits = |operand| {
                            if let Some(Op::Const(bits)) = constant(operand) {
                                Some(bits)
                            } else {
                                None
                            }
                        };
                        known[value] = fold::evaluate(function, value, bits).map(Op::Const);
                    }
                    op => self.may_run(op),
                }
                inst.args
                    .iter()
                    .map(|&arg| function[arg].op)
                    .filter(|op| op.floats())
                    .for_each(|op| self.may_run(op));
            }
        }
    }

    fn may_run(&mut self, op: Op) {
        let mut pending = vec![op];
        while let Some(op) = pending.pop() {
            match op {
                Op::GlobalGet(global) => self.read[global] = true,
                Op::Data(data) => pending.extend(self.module.data[data].code.map(Op::Func)),
                Op::Call(id) | Op::Func(id) if !std::mem::replace(&mut self.seen[id], true) => {
                    let function = &self.module.functions[id];
                    pending.extend(
                        self.module
                            .roots()
                            .skip(1)
                            .filter(|_| function.may_reenter())
                            .map(Op::Call),
                    );
                    let operands =
                        function.operands().filter(|&operand| function[operand].op.floats());
                    pending
                        .extend(function.insts().chain(operands).map(|value| function[value].op));
                }
                _ => {}
            }
        }
    }
}

fn is_constant(op: &Op) -> bool {
    matches!(op, Op::Const(_) | Op::Data(_))
}

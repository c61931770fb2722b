//! Sparse conditional constant propagation, after Wegman and Zadeck: it finds the constants that
//! hold only because some edges are never taken, as around a loop.

use nytrix_nyir::{Block, Function, Op, Table, Terminator, Value};

use super::{fold, simplify_cfg};
use crate::rewrite::rewrite;

#[derive(Clone, Copy, Default, PartialEq)]
enum Fact {
    #[default]
    Unreached,
    Constant(u64),
    Varies,
}

#[derive(Clone, Copy)]
enum User {
    Inst(Block, Value),
    Terminator(Block),
}

struct Solver<'a> {
    function: &'a Function,
    facts: Table<Value, Fact>,
    reached: Table<Block, bool>,
    /// Which of a block's successors it may go to.
    taken: Table<Block, [bool; 2]>,
    users: Table<Value, Vec<User>>,
    pending: Vec<User>,
    merges: Vec<Block>,
    has_new_edges: Table<Block, bool>,
}

pub fn run(function: &mut Function) {
    let mut solver = Solver {
        function,
        facts: Table::new(),
        reached: Table::new(),
        taken: Table::new(),
        users: Table::new(),
        pending: Vec::new(),
        merges: Vec::new(),
        has_new_edges: Table::new(),
    };
    solver.reach(Function::ENTRY);
    solver.solve();
    let facts = solver.facts;
    let found = rewrite(function, |rewriter, value| match facts[value] {
        Fact::Constant(bits) => {
            Some(rewriter.function.constant(rewriter.function.type_of(value), bits))
        }
        _ => None,
    });
    if found {
        simplify_cfg::run(function);
    }
}

impl Solver<'_> {
    fn solve(&mut self) {
        loop {
            match self.pending.pop() {
                Some(User::Inst(block, value)) => self.visit(block, value),
                Some(User::Terminator(block)) => self.visit_terminator(block),
                None => {
                    let Some(block) = self.merges.pop() else { return };
                    self.has_new_edges[block] = false;
                    self.pending.extend(
                        self.function.phis(block).iter().map(|&phi| User::Inst(block, phi)),
                    );
                }
            }
        }
    }

    fn fact(&self, value: Value) -> Fact {
        match self.function[value].op {
            Op::Const(bits) => Fact::Constant(bits),
            op if op.floats() => Fact::Varies,
            _ => self.facts[value],
        }
    }

    fn reach(&mut self, block: Block) {
        let function = self.function;
        if std::mem::replace(&mut self.reached[block], true) {
            // A PHI with many inputs is looked at once the edges that are waiting have been taken.
            if !std::mem::replace(&mut self.has_new_edges[block], true) {
                self.merges.push(block);
            }
            return;
        }
        let data = &function.blocks[block];
        for &value in &data.insts {
            self.visit(block, value);
            if self.facts[value] != Fact::Varies {
                function[value]
                    .args
                    .iter()
                    .for_each(|&arg| self.users[arg].push(User::Inst(block, value)));
            }
        }
        data.terminator
            .operand()
            .into_iter()
            .for_each(|test| self.users[test].push(User::Terminator(block)));
        self.pending.push(User::Terminator(block));
    }

    fn is_taken(&self, from: Block, to: Block) -> bool {
        self.function
            .successors(from)
            .iter()
            .zip(self.taken[from])
            .any(|(&next, taken)| taken && next == to)
    }

    fn visit(&mut self, block: Block, value: Value) {
        let inst = &self.function[value];
        if self.facts[value] == Fact::Varies {
            return;
        }
        let fact = if inst.op == Op::Phi {
            let inputs = inst
                .inputs()
                .filter(|&(from, _)| self.is_taken(from, block))
                .map(|(_, input)| self.fact(input));
            let inputs = inputs.filter(|&fact| fact != Fact::Unreached);
            inputs.reduce(|a, b| if a == b { a } else { Fact::Varies }).unwrap_or_default()
        } else {
            let known = |operand| {
                if let Fact::Constant(bits) = self.fact(operand) { Some(bits) } else { None }
            };
            fold::evaluate(self.function, value, known).map_or(Fact::Varies, Fact::Constant)
        };
        let before = self.facts[value];
        if fact != before {
            self.facts[value] = if before == Fact::Unreached { fact } else { Fact::Varies };
            self.pending.extend(&self.users[value]);
        }
    }

    fn visit_terminator(&mut self, block: Block) {
        let terminator = self.function.blocks[block].terminator;
        let only = match terminator {
            Terminator::Branch(test, _) if let Fact::Constant(bits) = self.fact(test) => {
                Some(usize::from(bits == 0))
            }
            _ => None,
        };
        for (index, &next) in terminator.successors().iter().enumerate() {
            if only.is_none_or(|only| only == index)
                && !std::mem::replace(&mut self.taken[block][index], true)
            {
                self.reach(next);
            }
        }
    }
}

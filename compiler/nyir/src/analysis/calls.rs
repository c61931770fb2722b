//! Who calls whom.

use crate::{FuncId, Module, Op, Table};

pub struct CallGraph {
    /// Direct callees, without repeats.
    pub callees: Table<FuncId, Vec<FuncId>>,
    /// What an indirect call may reach.
    pub address_taken: Vec<FuncId>,
    /// Callees before their callers, except within a cycle.
    pub bottom_up: Vec<FuncId>,
    /// Whether a function is in a cycle of direct calls.
    pub recursive: Table<FuncId, bool>,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut callees: Table<FuncId, Vec<FuncId>> = Table::with_capacity(module.functions.len());
        for (id, function) in module.functions.iter() {
            for value in function.insts() {
                if let Op::Call(callee) = function[value].op {
                    callees[id].push(callee);
                }
            }
            callees[id].sort_unstable();
            callees[id].dedup();
        }
        let address_taken = crate::layout::address_taken(module);
        let mut graph =
            Self { callees, address_taken, bottom_up: Vec::new(), recursive: Table::new() };
        graph.find_cycles(module);
        graph
    }

    /// Tarjan's strongly connected components, with an explicit stack.
    fn find_cycles(&mut self, module: &Module) {
        const DONE: u32 = u32::MAX;
        let mut low: Table<FuncId, u32> = Table::new();
        let mut open = Vec::new();
        for root in module.functions.keys() {
            let mut path = if low[root] == 0 { vec![(root, 0, 0)] } else { Vec::new() };
            while let Some((function, mut number, next)) = path.pop() {
                if number == 0 {
                    open.push(function);
                    number = open.len() as u32;
                    low[function] = number;
                }
                match self.callees[function].get(next) {
                    Some(&callee) if low[callee] == 0 => {
                        path.extend([(function, number, next), (callee, 0, 0)])
                    }
                    Some(&callee) => {
                        low[function] = low[function].min(low[callee]);
                        self.recursive[function] |= callee == function;
                        path.push((function, number, next + 1));
                    }
                    None if low[function] == number => {
                        let is_cycle = open.len() > number as usize;
                        for member in open.drain(number as usize - 1..).rev() {
                            low[member] = DONE;
                            self.recursive[member] |= is_cycle;
                            self.bottom_up.push(member);
                        }
                    }
                    None => {}
                }
            }
        }
    }
}

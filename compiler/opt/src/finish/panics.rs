//! Replaces unwinding by tests. Where something on the stack may catch, a panic sets a flag and
//! returns, and callers test the flag. Elsewhere it reports and exits at once, and costs nothing.

use nytrix_nyir::analysis::{CallGraph, Summaries};
use nytrix_nyir::{
    Block, FuncId, Function, GlobalId, Inst, Module, Op, Site, Table, Terminator, Type, Value,
};

/// The runtime function that reports an uncaught panic and exits.
pub const REPORT: &str = "report_panic";
/// The one that writes the user's line where there is no panic.
const REPORT_SITE: &str = "report_current_site";
/// The global that is set while a panic is on its way to a handler.
pub const FLAG: &str = "rt:panicking";

pub fn run(module: &mut Module) {
    let graph = CallGraph::of(module);
    let summaries = Summaries::of(module, &graph);
    record_sites(module, &graph, &summaries);
    let (catchable, catchable_indirectly) = catchable_functions(module, &graph);
    let flag = module.volatile_global(FLAG, Type::I32);
    let report = module.runtime_function(REPORT);
    let sets_flag = |op: Op| match op {
        Op::Call(callee) => catchable[callee] && summaries.of_op(op).may_panic,
        Op::CallIndirect => catchable_indirectly && summaries.of_op(op).may_panic,
        _ => false,
    };
    for (id, function) in module.bodies_mut() {
        Unwinder { function, flag, report, catchable: catchable[id], escape: None }.run(sets_flag);
    }
}

/// Stores the site before each call from the user's code into library code that may panic, or
/// may report the site itself.
fn record_sites(module: &mut Module, graph: &CallGraph, summaries: &Summaries) {
    let Some(site) = module.global_named(Module::SITE) else { return };
    let mut reports: Table<FuncId, bool> = Table::new();
    if let Some(reporter) = module.runtime_function(REPORT_SITE) {
        for &id in &graph.bottom_up {
            reports[id] = id == reporter || graph.callees[id].iter().any(|&callee| reports[callee]);
        }
    }
    let is_library: Table<FuncId, bool> =
        module.functions.iter().map(|(id, f)| (id, f.hints.library)).collect();
    for (_, function) in module.bodies_mut() {
        for block in function.blocks.keys() {
            for value in std::mem::take(&mut function.blocks[block].insts) {
                let Inst { op, site: place, .. } = function[value];
                let enters_library = !matches!(op, Op::Call(callee) if !is_library[callee]);
                let needs_site = summaries.of_op(op).may_panic
                    || matches!(op, Op::Call(callee) if reports[callee]);
                if place != Site::NONE && enters_library && needs_site {
                    let place = function.constant(Type::I64, place.0);
                    function.append(block, Inst::new(Op::GlobalSet(site), &[place], None));
                }
                function.blocks[block].insts.push(value);
            }
        }
    }
}

/// The functions that may run under a handler, and whether those called indirectly are among them.
fn catchable_functions(module: &Module, graph: &CallGraph) -> (Table<FuncId, bool>, bool) {
    let mut pending = Vec::new();
    for function in module.functions.values() {
        let guarded = function
            .blocks
            .values()
            .filter(|block| matches!(block.terminator, Terminator::Unwind(_)));
        pending
            .extend(guarded.filter_map(|block| block.insts.last()).map(|&call| function[call].op));
    }
    let (mut catchable, mut indirectly) = (Table::new(), false);
    while let Some(op) = pending.pop() {
        match op {
            Op::Call(id) if !std::mem::replace(&mut catchable[id], true) => {
                let function = &module.functions[id];
                pending.extend(
                    function.insts().map(|value| function[value].op).filter(|op| op.is_call()),
                );
            }
            Op::CallIndirect if !std::mem::replace(&mut indirectly, true) => {
                pending.extend(graph.address_taken.iter().copied().map(Op::Call));
            }
            _ => {}
        }
    }
    (catchable, indirectly)
}

struct Unwinder<'a> {
    function: &'a mut Function,
    flag: GlobalId,
    report: Option<FuncId>,
    catchable: bool,
    escape: Option<Block>,
}

impl Unwinder<'_> {
    fn run(mut self, sets_flag: impl Fn(Op) -> bool) {
        let blocks = self.function.blocks.len();
        let mut lost_handler = false;
        for block in self.function.blocks.keys() {
            let mut unguarded = self.function.blocks[block].insts.len();
            match self.function.blocks[block].terminator {
                Terminator::Throw => {
                    if self.catchable {
                        self.set_flag(block, true);
                    }
                    self.function.blocks[block].terminator = Terminator::Jump(self.escape());
                }
                Terminator::Unwind([normal, handler]) => {
                    unguarded -= 1;
                    self.function.blocks[block].terminator = Terminator::Jump(normal);
                    if sets_flag(self.op_at(block, unguarded)) {
                        self.catch(block, normal, handler);
                    } else {
                        lost_handler = true;
                    }
                }
                _ => {}
            }
            for index in (0..unguarded).rev() {
                if sets_flag(self.op_at(block, index)) {
                    let targets = [self.escape(), self.function.split_block(block, index + 1)];
                    self.test_flag(block, targets);
                }
            }
        }
        if lost_handler || self.function.blocks.len() != blocks {
            self.function.tidy();
        }
    }

    fn op_at(&self, block: Block, index: usize) -> Op {
        self.function[self.function.blocks[block].insts[index]].op
    }

    fn set_flag(&mut self, block: Block, set: bool) -> Value {
        let bit = self.function.constant(Type::I32, set.into());
        self.function.append(block, Inst::new(Op::GlobalSet(self.flag), &[bit], None))
    }

    fn test_flag(&mut self, block: Block, targets: [Block; 2]) {
        let is_set =
            self.function.append(block, Inst::new(Op::GlobalGet(self.flag), &[], Type::I32));
        self.function.blocks[block].terminator = Terminator::Branch(is_set, targets);
    }

    fn catch(&mut self, block: Block, normal: Block, handler: Block) {
        let landing = self.function.add_block();
        self.set_flag(landing, false);
        self.function.blocks[landing].terminator = Terminator::Jump(handler);
        self.function.rename_predecessor(handler, block, landing);
        self.test_flag(block, [landing, normal]);
    }

    /// The block by which a panic leaves this function.
    fn escape(&mut self) -> Block {
        if let Some(escape) = self.escape {
            return escape;
        }
        let escape = *self.escape.insert(self.function.add_block());
        if self.catchable {
            let unused = self.function.result.map(|ty| self.function.constant(ty, 0));
            self.function.blocks[escape].terminator = Terminator::Return(unused);
        } else if let Some(report) = self.report {
            self.set_flag(escape, false);
            self.function.append(escape, Inst::new(Op::Call(report), &[], None));
        }
        escape
    }
}

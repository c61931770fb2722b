//! Lets a host stop a module on the thread that runs it. The module counts down its steps, and
//! calls the host whenever none are left. A step is a pass of a loop, a call of a function that
//! calls others, or 64 bytes of a copy.

use nytrix_nyir::analysis::{Cfg, Loops};
use nytrix_nyir::{
    BinaryOp, Block, Condition, FuncId, Function, Global, GlobalId, Import, Inst, Module, Op,
    Table, Terminator, Type, Value,
};

use crate::funnel::add_funnels;

const STEPS_BETWEEN_POLLS: u64 = 10_000;
const LOG_BYTES_PER_STEP: u64 = 6;
const IMPORT: &str = "nytrix:poll";

/// The host's function never collects and never returns a panic, so this can follow all else.
pub fn run(module: &mut Module) {
    let steps = Global {
        name: "rt:steps".into(),
        ty: Type::I32,
        initial: STEPS_BETWEEN_POLLS,
        volatile: true,
    };
    let mut import = Function::new(IMPORT.into(), Vec::new(), None);
    import.import = Some(Import { module: Module::HOST.into(), name: IMPORT.into() });
    import.hints.cold = true;
    let counter =
        Counter { steps: module.globals.push(steps), poll: module.functions.push(import) };

    let is_root: Table<FuncId, bool> = module.roots().map(|root| (root, true)).collect();
    for (id, function) in module.bodies_mut() {
        counter.count_steps(function, is_root[id]);
        function.tidy();
    }
}

/// For the header of each loop that has no call and no loop in it, the one block that enters it.
fn ways_into_tight_loops(function: &Function) -> Table<Block, Option<Block>> {
    if !function.has_cycle() {
        return Table::new();
    }
    let cfg = Cfg::of(function);
    let loops = Loops::in_graph(function, &cfg);
    let mut ways_in = Table::new();
    // A header comes before the rest of its loop.
    for block in function.blocks.keys() {
        if loops.is_header(block) {
            loops.around(block).take(2).for_each(|header| ways_in[header] = None);
            let mut earlier = cfg.predecessors(block).iter().filter(|&&from| from < block);
            ways_in[block] = earlier.next().copied().filter(|_| earlier.next().is_none());
        }
        if function.calls_in(block) {
            loops.around(block).take(1).for_each(|header| ways_in[header] = None);
        }
    }
    ways_in
}

/// Makes a poll leave its loop and enter it anew. With a call inside the loop, however rare, an
/// engine would keep the loop's variables in memory.
fn poll_outside(function: &mut Function, header: Block, way_in: Block, polling: Block) {
    function.blocks[polling].terminator = Terminator::Jump(header);
    for phi in function.phis(header).to_vec() {
        function[phi].add_input(polling, phi);
    }
    add_funnels(function, header, &[way_in, polling]);
}

struct Counter {
    steps: GlobalId,
    poll: FuncId,
}

impl Counter {
    fn count_steps(&self, function: &mut Function, is_root: bool) {
        let mut is_step: Table<Block, bool> = Table::new();
        let calls = function.blocks.keys().any(|block| function.calls_in(block));
        is_step[Function::ENTRY] = calls && !is_root;
        for block in function.blocks.keys() {
            function.successors(block).iter().for_each(|&next| is_step[next] |= next <= block);
        }
        let ways_in = ways_into_tight_loops(function);
        // From the last, so that the way into a loop has not yet been split.
        for block in function.blocks.keys().rev() {
            self.count_copies(function, block);
            if is_step[block] {
                let one = function.constant(Type::I32, 1);
                let polling = self.count(function, block, function.phis(block).len(), |_| one);
                if let Some(way_in) = ways_in[block] {
                    poll_outside(function, block, way_in, polling);
                }
            }
        }
    }

    fn count_copies(&self, function: &mut Function, block: Block) {
        // From the last, since each count moves what follows it to another block.
        for (index, value) in function.blocks[block].insts.clone().into_iter().enumerate().rev() {
            let (Op::MemoryCopy | Op::MemoryFill, &[_, _, size]) =
                (function[value].op, &function[value].args[..])
            else {
                continue;
            };
            self.count(function, block, index, |function| {
                let shift = function.constant(function.pointer, LOG_BYTES_PER_STEP);
                let op = Op::Binary(BinaryOp::ShrUnsigned);
                let cost = function.append(block, Inst::new(op, &[size, shift], function.pointer));
                let resize = Op::Unary(nytrix_nyir::UnaryOp::Resize);
                function.append(block, Inst::new(resize, &[cost], Type::I32))
            });
        }
    }

    /// Puts the count before the instruction `index` of `block`. Gives the block that polls.
    fn count(
        &self,
        function: &mut Function,
        block: Block,
        index: usize,
        cost: impl FnOnce(&mut Function) -> Value,
    ) -> Block {
        let (rest, polling) = (function.split_block(block, index), function.add_block());
        let cost = cost(function);
        let [zero, full] = [0, STEPS_BETWEEN_POLLS].map(|it| function.constant(Type::I32, it));
        let mut emit =
            |block, op, args: &[Value], ty| function.append(block, Inst::new(op, args, ty));
        let before = emit(block, Op::GlobalGet(self.steps), &[], Some(Type::I32));
        let left = emit(block, Op::Binary(BinaryOp::Sub), &[before, cost], Some(Type::I32));
        emit(block, Op::GlobalSet(self.steps), &[left], None);
        let is_due = emit(block, Op::Compare(Condition::Less), &[left, zero], Some(Type::I32));
        emit(polling, Op::GlobalSet(self.steps), &[full], None);
        emit(polling, Op::Call(self.poll), &[], None);
        function.blocks[block].terminator = Terminator::Branch(is_due, [polling, rest]);
        function.blocks[polling].terminator = Terminator::Jump(rest);
        polling
    }
}

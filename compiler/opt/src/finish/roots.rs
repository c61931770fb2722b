//! Shows the collector the values that are in use. Around each call that may collect, the values
//! that are live are pushed on the shadow stack, so a path that allocates nothing pays nothing.
//!
//! The caller also roots the arguments of such a call. A function that may collect therefore never
//! roots its parameters, nor the immutable fields of those.

use std::collections::BTreeSet;

use nytrix_nyir::analysis::{CallGraph, Cfg, Liveness, Summaries};
use nytrix_nyir::{
    Access, Alias, BinaryOp, Block, Condition, Data, DataId, FuncId, Function, GlobalId, Inst,
    Module, Op, Table, Terminator, Type, Value, Width,
};

use super::residents::Residents;

/// The runtime function that reports a full shadow stack.
pub const OVERFLOW: &str = "stack_overflow";
/// The room for recursion. Calls that cannot recur are not checked, and have room beyond this.
const CHECKED_BYTES: u32 = 2 << 20;
/// A crowded function pushes at most this many values around a call.
const MOST_PUSHED: usize = 32;

pub fn run(module: &mut Module) {
    if module.runtime_function("collect").is_none() {
        return;
    }
    let graph = CallGraph::of(module);
    let summaries = Summaries::of(module, &graph);
    let calls_back = functions_that_call_back(module, &graph);
    let data = module.data.push(Data::default());
    let top = module.volatile_global(Module::ROOTS_END, module.pointer());
    let globals_end = move_globals(module, data);
    let stack = ShadowStack {
        data,
        top,
        limit: globals_end + CHECKED_BYTES,
        overflow: module.runtime_function(OVERFLOW),
    };

    let (entry, mut size) = (module.entry, stack.limit);
    for (id, function) in module.bodies_mut() {
        let may_recur = |op| match op {
            Op::Call(callee) => {
                calls_back[callee] || (graph.recursive[id] && graph.recursive[callee])
            }
            _ => true,
        };
        let (safepoints, residents) =
            find_safepoints(function, &summaries, summaries.of_op(Op::Call(id)).collects);
        size +=
            safepoints.iter().map(|safepoint| safepoint.roots.len() as u32 * 8).max().unwrap_or(0);
        size += residents.bytes;
        let blocks = function.blocks.len();
        for in_block in safepoints.chunk_by(|a, b| a.block == b.block) {
            stack.push_around(function, in_block, may_recur);
        }
        if residents.bytes > 0 {
            stack.open_frame(function, &residents, id == entry, may_recur);
        }
        if function.blocks.len() != blocks {
            function.tidy();
        }
    }
    module.data[data] = Data::zeroed(size);
}

/// The functions that make an indirect call or call the host, or that reach one which does.
fn functions_that_call_back(module: &Module, graph: &CallGraph) -> Table<FuncId, bool> {
    let is_direct = |function: &Function| {
        function.may_reenter()
            || function.insts().any(|value| function[value].op == Op::CallIndirect)
    };
    let mut found: Table<FuncId, bool> =
        module.functions.iter().map(|(id, f)| (id, is_direct(f))).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &id in &graph.bottom_up {
            if !found[id] && graph.callees[id].iter().any(|&callee| found[callee]) {
                (found[id], changed) = (true, true);
            }
        }
    }
    found
}

/// `collect` would sort first, and so add a copy of the sorting code to the compiler's download.
fn set_of(values: &[Value]) -> BTreeSet<Value> {
    let mut set = BTreeSet::new();
    set.extend(values);
    set
}

pub(super) fn word_at(offset: u32) -> Access {
    Access { width: Width::Eight, offset, alias: Alias::RAW }
}

/// Moves the `val` globals to the bottom of the shadow stack, and gives the bytes that they take.
fn move_globals(module: &mut Module, stack: DataId) -> u32 {
    let tagged: Vec<_> = module
        .globals
        .iter()
        .filter(|(_, g)| g.ty == Type::Val)
        .map(|(id, g)| (id, g.initial))
        .collect();
    let offsets: Table<GlobalId, Option<u32>> =
        tagged.iter().zip(0..).map(|((id, _), at)| (*id, Some(at * 8))).collect();
    let end = tagged.len() as u32 * 8;

    let pointer = module.pointer();
    let bounds =
        [Module::ROOTS_START, Module::ROOTS_END].map(|name| module.volatile_global(name, pointer));
    let entry = &mut module.functions[module.entry];
    let body = std::mem::take(&mut entry.blocks[Function::ENTRY].insts);
    let operands = [entry.floating(Op::Data(stack), pointer), entry.constant(pointer, end.into())];
    let top =
        entry.append(Function::ENTRY, Inst::new(Op::Binary(BinaryOp::Add), &operands, pointer));
    let mut initial = vec![(bounds[0], operands[0]), (bounds[1], top)];
    initial.extend(
        tagged
            .iter()
            .filter(|(_, bits)| *bits != 0)
            .map(|&(id, bits)| (id, entry.constant(Type::Val, bits))),
    );
    for (global, value) in initial {
        entry.append(Function::ENTRY, Inst::new(Op::GlobalSet(global), &[value], None));
    }
    entry.blocks[Function::ENTRY].insts.extend(body);

    for (_, function) in module.bodies_mut() {
        for value in function.insts().collect::<Vec<_>>() {
            function[value].op = match function[value].op {
                Op::GlobalGet(global) if let Some(offset) = offsets[global] => {
                    Op::Load(word_at(offset))
                }
                Op::GlobalSet(global) if let Some(offset) = offsets[global] => {
                    Op::Store(word_at(offset))
                }
                _ => continue,
            };
            let base = function.floating(Op::Data(stack), function.pointer);
            function[value].args.insert(0, base);
        }
    }
    end
}

/// A call that may collect, and what must survive it.
struct Safepoint {
    block: Block,
    index: usize,
    roots: Vec<Value>,
}

/// For each value, the object that has to be rooted while it is in use.
fn owners(function: &Function, callers_root: bool) -> Table<Value, Option<Value>> {
    let mut owners = Table::with_capacity(function.values.len());
    for (value, inst) in function.values.iter() {
        if matches!(inst.op, Op::Param(_)) && inst.ty == Some(Type::Val) && !callers_root {
            owners[value] = Some(value);
        }
    }
    for value in function.insts() {
        let inst = &function[value];
        let of_first = inst.args.first().and_then(|&first| owners[first]);
        owners[value] = match (inst.op, inst.ty) {
            (Op::Narrow(_) | Op::Address, _) => of_first,
            (
                Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Call(_),
                Some(Type::Ptr32 | Type::Ptr64),
            ) => of_first,
            (Op::Load(access), _) if access.alias == Alias::IMMUTABLE && of_first.is_none() => None,
            (_, Some(Type::Val)) => Some(value),
            _ => None,
        };
    }
    owners
}

/// Within a block they come last first. Only a crowded function has residents.
fn find_safepoints(
    function: &Function,
    summaries: &Summaries,
    callers_root: bool,
) -> (Vec<Safepoint>, Residents) {
    let collects = |value: Value| summaries.of_op(function[value].op).collects;
    if !function.insts().any(collects) {
        return Default::default();
    }
    let owners = owners(function, callers_root);
    let liveness = Liveness::of(function, &Cfg::of(function), |value| owners[value]);
    let search = Search { function, owners, liveness, collects: &collects };
    search
        .run(usize::MAX, Liveness::budget(function))
        .or_else(|| search.run(MOST_PUSHED, usize::MAX))
        .unwrap_or_default()
}

struct Search<'a> {
    function: &'a Function,
    owners: Table<Value, Option<Value>>,
    liveness: Liveness,
    collects: &'a dyn Fn(Value) -> bool,
}

impl Search<'_> {
    /// Where more than `most_pushed` values are live, they become residents. Gives up if all the
    /// safepoints together have more roots than `budget`.
    fn run(&self, most_pushed: usize, mut budget: usize) -> Option<(Vec<Safepoint>, Residents)> {
        let Self { function, owners, liveness, collects } = self;
        let (mut safepoints, mut residents) = (Vec::new(), Residents::default());
        liveness.far_reaching().iter().for_each(|&value| residents.add(value));
        for (block, data) in function.blocks.iter() {
            if !data.insts.iter().copied().any(collects) {
                continue;
            }
            let mut live = set_of(liveness.live_out(block));
            live.extend(data.terminator.operand().and_then(|operand| owners[operand]));
            for (index, &value) in data.insts.iter().enumerate().rev() {
                live.remove(&value);
                live.extend(function[value].args.iter().filter_map(|&arg| owners[arg]));
                if !collects(value) {
                    continue;
                }
                let is_crowd = live.len() > most_pushed;
                live.retain(|&root| {
                    if is_crowd && !matches!(function[root].op, Op::Param(_)) {
                        residents.add(root);
                    }
                    !residents.contains(root)
                });
                budget = budget.checked_sub(live.len())?;
                if !live.is_empty() {
                    let roots = live.iter().copied().collect();
                    safepoints.push(Safepoint { block, index, roots });
                }
            }
        }
        Some((safepoints, residents))
    }
}

/// A frame, which lasts from the first safepoint of a block to its last. A slot keeps its value
/// until another needs it: what it holds is still an object, since it has been a root all along.
#[derive(Default)]
struct Pushed {
    base: Option<Value>,
    slots: Vec<Value>,
}

struct ShadowStack {
    data: DataId,
    top: GlobalId,
    limit: u32,
    overflow: Option<FuncId>,
}

impl ShadowStack {
    /// The safepoints are those of one block, last first.
    fn push_around(
        &self,
        function: &mut Function,
        safepoints: &[Safepoint],
        may_recur: impl Fn(Op) -> bool,
    ) {
        let block = safepoints[0].block;
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut safepoints = safepoints.iter().rev().peekable();
        let mut pushed = Pushed::default();
        let (mut check, mut recurs) = (None, false);
        for (index, value) in insts.into_iter().enumerate() {
            let safepoint = safepoints.next_if(|next| next.index == index);
            if let Some(Safepoint { roots, .. }) = safepoint {
                let base = self.push(function, block, roots, &mut pushed);
                check.get_or_insert((function.blocks[block].insts.len(), base));
            }
            // The frame is also under the calls between its safepoints.
            recurs |= pushed.base.is_some()
                && function[value].op.is_call()
                && may_recur(function[value].op);
            function.blocks[block].insts.push(value);
            if let Some(base) =
                pushed.base.filter(|_| safepoint.is_some() && safepoints.peek().is_none())
            {
                function.append(block, Inst::new(Op::GlobalSet(self.top), &[base], None));
            }
        }
        check
            .filter(|_| recurs)
            .into_iter()
            .for_each(|(index, base)| self.check(function, block, index, base));
    }

    /// Stores only what differs from the block's previous safepoint. Gives the bottom of the frame.
    fn push(
        &self,
        function: &mut Function,
        block: Block,
        roots: &[Value],
        pushed: &mut Pushed,
    ) -> Value {
        let base = *pushed.base.get_or_insert_with(|| {
            function.append(block, Inst::new(Op::GlobalGet(self.top), &[], function.pointer))
        });
        let held = set_of(&pushed.slots);
        let mut free = (0..).filter(|&slot| {
            pushed.slots.get(slot).is_none_or(|old| roots.binary_search(old).is_err())
        });
        let stores: Vec<_> =
            roots.iter().filter(|root| !held.contains(root)).zip(&mut free).collect();
        let before = pushed.slots.len();
        for (&root, slot) in stores {
            function
                .append(block, Inst::new(Op::Store(word_at(slot as u32 * 8)), &[base, root], None));
            match pushed.slots.get_mut(slot) {
                Some(old) => *old = root,
                None => pushed.slots.push(root),
            }
        }
        if pushed.slots.len() > before {
            let size = function.constant(function.pointer, pushed.slots.len() as u64 * 8);
            let top = function.append(
                block,
                Inst::new(Op::Binary(BinaryOp::Add), &[base, size], function.pointer),
            );
            function.append(block, Inst::new(Op::GlobalSet(self.top), &[top], None));
        }
        base
    }

    /// The module's entry starts by setting up the shadow stack, so there the frame comes second.
    fn open_frame(
        &self,
        function: &mut Function,
        residents: &Residents,
        is_entry: bool,
        may_recur: impl Fn(Op) -> bool,
    ) {
        let sets_top = |&value: &Value| is_entry && function[value].op == Op::GlobalSet(self.top);
        let set_up = function.blocks[Function::ENTRY].insts.iter().position(sets_top);
        let start = set_up.map_or(0, |index| index + 1);
        let base = residents.house(function, self.top, start);
        if function.insts().map(|value| function[value].op).any(|op| op.is_call() && may_recur(op))
        {
            self.check(function, Function::ENTRY, start + 1, base);
        }
    }

    /// Tests, before instruction `index`, that `base` is within the limit.
    fn check(&self, function: &mut Function, block: Block, index: usize, base: Value) {
        let rest = function.split_block(block, index);
        let full = function.add_block();
        self.overflow.into_iter().for_each(|overflow| {
            _ = function.append(full, Inst::new(Op::Call(overflow), &[], None))
        });
        let operands = [
            function.floating(Op::Data(self.data), function.pointer),
            function.constant(function.pointer, self.limit.into()),
        ];
        let limit = function
            .append(block, Inst::new(Op::Binary(BinaryOp::Add), &operands, function.pointer));
        let is_full = function.append(
            block,
            Inst::new(Op::Compare(Condition::LessUnsigned), &[limit, base], Type::I32),
        );
        function.blocks[block].terminator = Terminator::Branch(is_full, [full, rest]);
    }
}

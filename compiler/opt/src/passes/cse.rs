//! Common subexpression elimination. It covers loads, which it numbers by the version of their
//! class of memory, values that were just stored, and tests that a dominating branch has decided.

use nytrix_nyir::analysis::{Cfg, Dominators, Loops, Summaries};
use nytrix_nyir::object::Kinds;
use nytrix_nyir::{Alias, Block, Function, GlobalId, Inst, Op, Table, Terminator, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::licm::loop_writes;
use crate::facts::Facts;
use crate::rewrite::Replacements;

pub fn run(function: &mut Function, facts: &Facts) {
    let cfg = Cfg::of(function);
    let dominators = Dominators::of(function, &cfg);
    let loops = Loops::of(function, &cfg, &dominators);
    let mut pass = Cse {
        loop_writes: loop_writes(function, &loops, &facts.summaries),
        irreducible: loops.irreducible,
        summaries: &facts.summaries,
        volatile: &facts.volatile,
        available: Scoped { dominators: &dominators, entries: FxHashMap::default() },
        kinds: Scoped { dominators: &dominators, entries: FxHashMap::default() },
        exits: Vec::with_capacity(function.blocks.len()),
        last_version: 0,
        replacements: Replacements::default(),
    };
    pass.available.entries.reserve(function.size());
    for block in function.blocks.keys() {
        pass.block(function, &cfg, block);
    }
    pass.replacements.apply(function);
}

/// The version of each class of memory.
type Memory = [u32; Alias::COUNT];

#[derive(PartialEq, Eq, Hash)]
struct Expression {
    op: Op,
    ty: Option<Type>,
    args: SmallVec<[Value; 4]>,
    version: u32,
}

/// Facts that hold from some block downward in the dominator tree.
struct Scoped<'a, K, V> {
    dominators: &'a Dominators,
    entries: FxHashMap<K, SmallVec<[(Block, V); 2]>>,
}

impl<K: Eq + std::hash::Hash, V: Copy> Scoped<'_, K, V> {
    fn insert(&mut self, key: K, block: Block, value: V) {
        const REMEMBERED: usize = 8;
        let entries = self.entries.entry(key).or_default();
        if entries.len() == REMEMBERED {
            entries.retain(|&mut (above, _)| is_near(above, block));
        }
        entries.truncate(REMEMBERED - 1);
        entries.push((block, value));
    }

    fn get(&self, key: &K, block: Block) -> Option<V> {
        let mut entries = self.entries.get(key)?.iter().rev();
        let holds = |above: Block| is_near(above, block) && self.dominators.dominates(above, block);
        entries.find(|(above, _)| holds(*above)).map(|(_, value)| *value)
    }
}

/// To reuse values from any distance would keep more and more of them alive in a long function,
/// which costs the backend and the engine more than to compute them again.
fn is_near(above: Block, below: Block) -> bool {
    const FARTHEST: u32 = 500;
    below.as_u32() - above.as_u32() <= FARTHEST
}

struct Cse<'a> {
    summaries: &'a Summaries,
    volatile: &'a Table<GlobalId, bool>,
    loop_writes: Table<Block, u64>,
    irreducible: bool,
    available: Scoped<'a, Expression, Value>,
    kinds: Scoped<'a, Value, Kinds>,
    /// Memory at the end of each block so far.
    exits: Vec<Memory>,
    last_version: u32,
    replacements: Replacements,
}

impl Cse<'_> {
    fn clobber(&mut self, memory: &mut Memory, classes: u64) {
        self.last_version += 1;
        let mut left = classes & !Alias::IMMUTABLE.bit();
        while left != 0 {
            memory[left.trailing_zeros() as usize] = self.last_version;
            left &= left - 1;
        }
    }

    fn memory_at_entry(
        &mut self,
        function: &Function,
        predecessors: &[Block],
        block: Block,
    ) -> Memory {
        let exit = |from: Block| &self.exits[from.as_u32() as usize];
        let mut memory = predecessors.first().map_or([0; Alias::COUNT], |&first| *exit(first));
        let mut differing = self.loop_writes[block];
        for &from in predecessors {
            let caught = matches!(function.blocks[from].terminator, Terminator::Unwind([_, handler]) if handler == block);
            if caught || (from >= block && self.irreducible) {
                differing = u64::MAX;
            } else if from < block && *exit(from) != memory {
                (0..Alias::COUNT).for_each(|class| {
                    differing |= u64::from(exit(from)[class] != memory[class]) << class
                });
            }
        }
        self.clobber(&mut memory, differing);
        memory
    }

    fn expression(&self, inst: &Inst, memory: &Memory) -> Option<Expression> {
        let version = match inst.op {
            Op::GlobalGet(global) if self.volatile[global] => return None,
            op if op.is_pure() => 0,
            op => memory[op.reads()?.index()],
        };
        Some(Expression { op: inst.op, ty: inst.ty, args: inst.args.clone(), version })
    }

    /// Records what taking the edge into `block` says about `test`.
    fn assume(&mut self, function: &mut Function, block: Block, test: Value, holds: bool) {
        let outcomes = [holds, !holds].map(|outcome| function.constant(Type::I32, outcome.into()));
        let Inst { op, ty, ref args, .. } = function[test];
        if op.is_pure() {
            self.available.insert(
                Expression { op, ty, args: args.clone(), version: 0 },
                block,
                outcomes[0],
            );
        }
        match op {
            Op::Is(kinds) if holds => self.kinds.insert(args[0], block, kinds),
            Op::Compare(condition) if !function.type_of(args[0]).is_float() => {
                let (inverse, swaps) = condition.inverse();
                let args =
                    SmallVec::from_slice(&[args[usize::from(swaps)], args[usize::from(!swaps)]]);
                self.available.insert(
                    Expression { op: Op::Compare(inverse), ty, args, version: 0 },
                    block,
                    outcomes[1],
                );
            }
            _ => {}
        }
    }

    fn block(&mut self, function: &mut Function, cfg: &Cfg, block: Block) {
        let mut memory = self.memory_at_entry(function, cfg.predecessors(block), block);
        if let [from] = *cfg.predecessors(block)
            && let Terminator::Branch(test, [yes, _]) = function.blocks[from].terminator
        {
            self.assume(function, block, self.replacements.resolve(test), yes == block);
        }
        for index in 0..function.blocks[block].insts.len() {
            let value = function.blocks[block].insts[index];
            self.replacements.resolve_operands(&mut function[value]);
            let inst = &function[value];
            if let Op::Is(tested) = inst.op
                && self.kinds.get(&inst.args[0], block).is_some_and(|known| !known.overlaps(tested))
            {
                self.replacements.insert(value, function.constant(Type::I32, 0));
            } else if let Some(expression) = self.expression(inst, &memory) {
                match self.available.get(&expression, block) {
                    Some(earlier) => self.replacements.insert(value, earlier),
                    None => self.available.insert(expression, block, value),
                }
            } else {
                self.clobber(&mut memory, self.summaries.of_op(inst.op).writes);
                self.remember_stored(function, block, inst, &memory);
            }
        }
        // An earlier branch may have tested this very value.
        if let Terminator::Branch(test, targets) = function.blocks[block].terminator
            && let test = &function[self.replacements.resolve(test)]
            && let Some(expression) = self.expression(test, &memory).filter(|_| test.op.is_pure())
            && let Some(known) = self.available.get(&expression, block)
        {
            function.blocks[block].terminator = Terminator::Branch(known, targets);
        }
        self.exits.push(memory);
    }

    fn remember_stored(
        &mut self,
        function: &Function,
        block: Block,
        store: &Inst,
        memory: &Memory,
    ) {
        let Some((&stored, address)) = store.args.split_last() else { return };
        let ty = function.type_of(stored);
        let load = match store.op {
            Op::Store(access) | Op::Init(access) if access.width.bytes() * 8 == ty.bits() => {
                Op::Load(access)
            }
            Op::GlobalSet(global) => Op::GlobalGet(global),
            _ => return,
        };
        if let Some(expression) = self.expression(&Inst::new(load, address, ty), memory) {
            self.available.insert(expression, block, stored);
        }
    }
}

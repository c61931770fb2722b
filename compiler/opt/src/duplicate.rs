//! Copies blocks. While a [`Duplicator`] is at work, the blocks that it was given and their
//! successors have no PHIs, so a pass may move their edges at will; and a use of a value means the
//! latest result of that instruction or of any copy of it. Until it is done, accesses to slots may
//! stand between a call and its `unwind`.

use nytrix_nyir::{BinaryOp, Block, BlockData, Function, Inst, Op, Slot, Table, Type, Value};

use crate::passes::mem2reg;

/// The blocks that must not be copied. The collector finds the object of a pointer by following
/// the pointer's definition, which a merge of two copies would hide.
pub fn pinned_blocks(function: &Function) -> Table<Block, bool> {
    let mut pointers: Table<Value, Option<Block>> = Table::new();
    let mut pinned = Table::new();
    for (block, data) in function.blocks.iter() {
        for &value in &data.insts {
            let inst = &function[value];
            let homes = inst.args.iter().filter_map(|&arg| pointers[arg]);
            homes.filter(|&home| home != block).for_each(|home| pinned[home] = true);
            let Some(&first) = inst.args.first().filter(|_| inst.ty.is_some_and(Type::is_pointer))
            else {
                continue;
            };
            let is_derived = pointers[first].is_some() || function.type_of(first) == Type::Val;
            let derives = matches!(inst.op, Op::Binary(BinaryOp::Add | BinaryOp::Sub));
            if is_derived && (derives || matches!(inst.op, Op::Address | Op::Call(_))) {
                pointers[value] = Some(block);
            }
        }
    }
    pinned
}

#[derive(Default)]
pub struct Duplicator {
    /// For each copy of an instruction, and for each instruction that has one, the original.
    originals: Table<Value, Option<Value>>,
    /// The slots that stand for PHIs.
    merges: Table<Value, Option<Slot>>,
}

/// One copy of each of some blocks.
pub struct Copies(Vec<(Block, Block)>);

impl Copies {
    /// A block that was not copied is its own.
    pub fn of(&self, block: Block) -> Block {
        let found = self.0.binary_search_by_key(&block, |&(original, _)| original);
        found.map_or(block, |position| self.0[position].1)
    }
}

impl Duplicator {
    pub fn new(function: &mut Function, blocks: impl IntoIterator<Item = Block>) -> Self {
        let mut duplicator = Self::default();
        for block in blocks {
            let terminator = function.blocks[block].terminator;
            for &merge in terminator.successors().iter().chain([&block]) {
                duplicator.demote_phis(function, merge);
            }
        }
        duplicator
    }

    fn demote_phis(&mut self, function: &mut Function, block: Block) {
        for index in 0..function.phis(block).len() {
            let phi = function.blocks[block].insts[index];
            let ty = function.type_of(phi);
            let slot = *self.merges[phi].insert(function.slots.push(ty));
            let old = std::mem::replace(&mut function[phi], Inst::new(Op::SlotGet(slot), &[], ty));
            for (from, input) in old.inputs() {
                function.append(from, Inst::new(Op::SlotSet(slot), &[input], None));
            }
        }
    }

    /// The slot that holds the next value of what was a PHI.
    pub fn slot_of(&self, phi: Value) -> Option<Slot> {
        self.merges[phi]
    }

    /// `blocks` are in order. Edges between them lead from copy to copy.
    pub fn copy(&mut self, function: &mut Function, blocks: &[Block]) -> Copies {
        let copies = Copies(blocks.iter().map(|&block| (block, function.add_block())).collect());
        let mut latest: rustc_hash::FxHashMap<Value, Value> = Default::default();
        for &(block, copy) in &copies.0 {
            let BlockData { mut insts, mut terminator } = function.blocks[block].clone();
            latest.clear();
            for value in &mut insts {
                let mut inst = function[*value].clone();
                inst.args.iter_mut().for_each(|arg| *arg = *latest.get(arg).unwrap_or(arg));
                let original = std::mem::replace(value, function.values.push(inst));
                latest.insert(original, *value);
                self.originals[*value] = Some(*self.originals[original].get_or_insert(original));
            }
            if let Some(operand) = terminator.operand_mut() {
                *operand = *latest.get(operand).unwrap_or(operand);
            }
            terminator.successors_mut().iter_mut().for_each(|target| *target = copies.of(*target));
            function.blocks[copy] = BlockData { insts, terminator };
        }
        copies
    }

    /// Puts the function back in SSA form.
    pub fn finish(self, function: &mut Function) {
        let mut repair = Repair {
            originals: self.originals,
            homes: function.homes(),
            slots: Table::with_capacity(function.values.len()),
        };
        function.blocks.keys().for_each(|block| repair.reload_operands(function, block));
        for block in function.blocks.keys() {
            repair.reload_phi_inputs(function, block);
        }
        function.blocks.keys().for_each(|block| repair.save_results(function, block));
        function.tidy();
        mem2reg::run(function);
    }
}

/// Passes through a slot each copied value that is used outside its block.
struct Repair {
    originals: Table<Value, Option<Value>>,
    homes: Table<Value, Block>,
    slots: Table<Value, Option<Slot>>,
}

impl Repair {
    fn is_foreign(&self, operand: Value, at: Block) -> bool {
        self.originals[operand].is_some() && self.homes[operand] != at
    }

    fn reload(&mut self, function: &mut Function, operand: Value, at: Block) -> Value {
        let Some(original) = self.originals[operand].filter(|_| self.homes[operand] != at) else {
            return operand;
        };
        let ty = function.type_of(operand);
        let slot = *self.slots[original].get_or_insert_with(|| function.slots.push(ty));
        function.append(at, Inst::new(Op::SlotGet(slot), &[], ty))
    }

    fn reload_operands(&mut self, function: &mut Function, block: Block) {
        let needs_it =
            |&value: &Value| function[value].args.iter().any(|&arg| self.is_foreign(arg, block));
        if let Some(first) = function.blocks[block].insts.iter().position(needs_it) {
            for value in function.blocks[block].insts.split_off(first) {
                let count =
                    if function[value].op == Op::Phi { 0 } else { function[value].args.len() };
                for index in 0..count {
                    let operand = function[value].args[index];
                    function[value].args[index] = self.reload(function, operand, block);
                }
                function.blocks[block].insts.push(value);
            }
        }
        let mut terminator = function.blocks[block].terminator;
        if let Some(operand) = terminator.operand_mut() {
            *operand = self.reload(function, *operand, block);
        }
        function.blocks[block].terminator = terminator;
    }

    fn reload_phi_inputs(&mut self, function: &mut Function, block: Block) {
        for position in 0..function.phis(block).len() {
            let phi = function.blocks[block].insts[position];
            for index in 0..function[phi].args.len() {
                let (from, input) = (function[phi].from[index], function[phi].args[index]);
                function[phi].args[index] = self.reload(function, input, from);
            }
        }
    }

    fn save_results(&self, function: &mut Function, block: Block) {
        let slot_of =
            |value: Value| self.originals[value].and_then(|original| self.slots[original]);
        let insts = &function.blocks[block].insts;
        let Some(first) = insts.iter().position(|&value| slot_of(value).is_some()) else { return };
        for value in function.blocks[block].insts.split_off(first) {
            function.blocks[block].insts.push(value);
            if let Some(slot) = slot_of(value) {
                function.append(block, Inst::new(Op::SlotSet(slot), &[value], None));
            }
        }
    }
}

//! Pushing thousands of live values around each of thousands of calls would make code of quadratic
//! size. A function with such a crowd gets a frame on the shadow stack for its whole run instead.
//! Each value of the crowd is stored there once, and loaded where it is used.

use nytrix_nyir::{BinaryOp, Block, Function, GlobalId, Inst, Op, Table, Terminator, Type, Value};

use super::roots::word_at;

/// The values that live in the frame.
#[derive(Default)]
pub(super) struct Residents {
    offsets: Table<Value, Option<u32>>,
    pub bytes: u32,
}

impl Residents {
    pub(super) fn add(&mut self, value: Value) {
        if self.offsets[value].is_none() {
            self.offsets[value] = Some(self.bytes);
            self.bytes += 8;
        }
    }

    pub(super) fn contains(&self, value: Value) -> bool {
        self.offsets[value].is_some()
    }

    /// Opens the frame before instruction `start` of the entry block, and gives its bottom.
    pub(super) fn house(&self, function: &mut Function, top: GlobalId, start: usize) -> Value {
        let base = self.open(function, top, start);
        for block in function.blocks.keys() {
            self.rewrite(function, block, base);
        }
        for block in function.blocks.keys() {
            for phi in function.phis(block).to_vec() {
                for input in 0..function[phi].args.len() {
                    let (from, value) = (function[phi].from[input], function[phi].args[input]);
                    function[phi].args[input] = self.load(function, from, base, value);
                }
            }
            if let Terminator::Return(_) = function.blocks[block].terminator {
                function.append(block, Inst::new(Op::GlobalSet(top), &[base], None));
            }
        }
        base
    }

    fn open(&self, function: &mut Function, top: GlobalId, start: usize) -> Value {
        let (entry, pointer) = (Function::ENTRY, function.pointer);
        let body = function.blocks[entry].insts.split_off(start);
        let size = function.constant(pointer, self.bytes.into());
        let zero = function.constant(Type::I32, 0);
        let base = function.append(entry, Inst::new(Op::GlobalGet(top), &[], pointer));
        let end = Inst::new(Op::Binary(BinaryOp::Add), &[base, size], pointer);
        let end = function.append(entry, end);
        function.append(entry, Inst::new(Op::GlobalSet(top), &[end], None));
        function.append(entry, Inst::new(Op::MemoryFill, &[base, zero, size], None));
        function.blocks[entry].insts.extend(body);
        base
    }

    /// Leaves the inputs of PHIs as they are.
    fn rewrite(&self, function: &mut Function, block: Block, base: Value) {
        let phis = function.phis(block).to_vec();
        let body = function.blocks[block].insts.split_off(phis.len());
        phis.into_iter().for_each(|phi| self.store(function, block, base, phi));
        for value in body {
            // An `init` belongs to the instruction that made its object.
            let first = usize::from(matches!(function[value].op, Op::Init(_)));
            for index in first..function[value].args.len() {
                let arg = function[value].args[index];
                function[value].args[index] = self.load(function, block, base, arg);
            }
            function.blocks[block].insts.push(value);
            self.store(function, block, base, value);
        }
    }

    fn store(&self, function: &mut Function, block: Block, base: Value, value: Value) {
        if let Some(offset) = self.offsets[value] {
            function.append(block, Inst::new(Op::Store(word_at(offset)), &[base, value], None));
        }
    }

    fn load(&self, function: &mut Function, block: Block, base: Value, value: Value) -> Value {
        self.offsets[value].map_or(value, |offset| {
            function.append(block, Inst::new(Op::Load(word_at(offset)), &[base], Type::Val))
        })
    }
}

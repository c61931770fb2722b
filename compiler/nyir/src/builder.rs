//! Appends instructions to a function.

use crate::{
    Access, BinaryOp, Block, Condition, Function, Inst, Op, Site, Slot, SourceLine, Terminator,
    Type, UnaryOp, Value,
};

pub struct Builder {
    pub function: Function,
    /// Where the next instruction goes.
    pub block: Block,
    /// What the next instruction carries.
    pub site: Site,
    pub line: SourceLine,
}

impl Builder {
    /// Starts a function that has no blocks yet.
    pub fn new(mut function: Function) -> Self {
        Self { block: function.add_block(), function, site: Site::NONE, line: SourceLine::NONE }
    }

    pub fn finish(mut self) -> Function {
        self.function.tidy();
        self.function
    }

    pub fn add_block(&mut self) -> Block {
        self.function.add_block()
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: impl Into<Option<Type>>) -> Value {
        let inst = Inst { site: self.site, line: self.line, ..Inst::new(op, args, ty) };
        self.function.append(self.block, inst)
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.function.constant(ty, bits)
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.constant(Type::I64, value as u64)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value, ty: Type) -> Value {
        self.emit(Op::Unary(op), &[operand], ty)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), &[left, right], self.function.type_of(left))
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(condition), &[left, right], Type::I32)
    }

    /// Compares with a constant of the operand's type.
    pub fn compare_to(&mut self, condition: Condition, left: Value, bits: u64) -> Value {
        let right = self.constant(self.function.type_of(left), bits);
        self.compare(condition, left, right)
    }

    pub fn load(&mut self, access: Access, base: Value, ty: Type) -> Value {
        self.emit(Op::Load(access), &[base], ty)
    }

    pub fn add_slot(&mut self, ty: Type) -> Slot {
        self.function.slots.push(ty)
    }

    pub fn get(&mut self, slot: Slot) -> Value {
        self.emit(Op::SlotGet(slot), &[], self.function.slots[slot])
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        self.emit(Op::SlotSet(slot), &[value], None);
    }

    /// Ends the current block, and goes on in `next`.
    pub fn end_then(&mut self, terminator: Terminator, next: Block) {
        self.function.blocks[self.block].terminator = terminator;
        self.block = next;
    }

    /// Ends the current block. What is emitted next is unreachable.
    pub fn end(&mut self, terminator: Terminator) {
        let unreachable = self.add_block();
        self.end_then(terminator, unreachable);
    }

    /// Falls through to `block`, and goes on there.
    pub fn enter(&mut self, block: Block) {
        self.end_then(Terminator::Jump(block), block);
    }

    /// Goes on where `condition` holds, and gives the block where it does not.
    pub fn branch(&mut self, condition: Value) -> Block {
        let targets = [self.add_block(), self.add_block()];
        self.end_then(Terminator::Branch(condition, targets), targets[0]);
        targets[1]
    }
}

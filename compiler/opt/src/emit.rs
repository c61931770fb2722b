//! Appends the integer arithmetic that a pass needs to a block, and leaves out what is trivial.

use nytrix_nyir::{
    BinaryOp, Block, Condition, Function, Inst, Op, Terminator, Type, UnaryOp, Value, Width, eval,
};

pub struct Emitter<'a> {
    pub function: &'a mut Function,
    pub block: Block,
}

impl<'a> Emitter<'a> {
    pub fn new(function: &'a mut Function, block: Block) -> Self {
        Self { function, block }
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: impl Into<Option<Type>>) -> Value {
        self.function.append(self.block, Inst::new(op, args, ty))
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.function.constant(Type::I64, value as u64)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.function.type_of(left);
        match (op, self.function.as_constant(left), self.function.as_constant(right)) {
            (BinaryOp::Add | BinaryOp::Sub, _, Some(0)) => left,
            (BinaryOp::Mul | BinaryOp::DivUnsigned, _, Some(1)) => left,
            (BinaryOp::Add, Some(0), _) => right,
            _ => self.folded(Op::Binary(op), left, right, ty),
        }
    }

    /// As [`Self::binary`], with a constant on the right.
    pub fn by(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.function.constant(self.function.type_of(left), right as u64);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.folded(Op::Compare(condition), left, right, Type::I32)
    }

    /// Tests for `0 <= value < limit`.
    pub fn is_below(&mut self, value: Value, limit: i64) -> Value {
        let limit = self.function.constant(self.function.type_of(value), limit as u64);
        self.compare(Condition::LessUnsigned, value, limit)
    }

    /// Where the item `index` of a `ptr` or an object is, leaving aside an access's offset.
    pub fn item_address(&mut self, base: Value, index: Value, width: Width) -> Value {
        let start = match self.function.type_of(base) {
            Type::Val => self.emit(Op::Address, &[base], self.function.pointer),
            _ => base,
        };
        let items = self.emit(Op::Unary(UnaryOp::Resize), &[index], self.function.pointer);
        let bytes = self.by(BinaryOp::Mul, items, width.bytes().into());
        self.binary(BinaryOp::Add, start, bytes)
    }

    fn folded(&mut self, op: Op, left: Value, right: Value, ty: Type) -> Value {
        let known = self.function.as_constant(left).zip(self.function.as_constant(right));
        let input = self.function.type_of(left);
        match known.and_then(|(a, b)| eval::arithmetic(op, input, ty, a, b)) {
            Some(bits) => self.function.constant(ty, bits),
            None => self.emit(op, &[left, right], ty),
        }
    }

    /// Goes on in a new block if `test` holds, and in `otherwise` if not. That block may have no
    /// PHIs.
    pub fn require(&mut self, test: Value, otherwise: Block) {
        self.require_outcome(test, true, otherwise);
    }

    pub fn require_outcome(&mut self, test: Value, outcome: bool, otherwise: Block) {
        if self.function.as_constant(test).is_some_and(|bits| (bits != 0) == outcome) {
            return;
        }
        let next = self.function.add_block();
        let targets = if outcome { [next, otherwise] } else { [otherwise, next] };
        self.function.blocks[self.block].terminator = Terminator::Branch(test, targets);
        self.block = next;
    }

    pub fn jump(&mut self, target: Block) {
        self.function.blocks[self.block].terminator = Terminator::Jump(target);
    }
}

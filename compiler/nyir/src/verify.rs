//! The verifier. It checks that:
//!
//! 1. every id refers to an entry of its table;
//! 2. each value has one definition, which dominates its uses;
//! 3. targets exist, a block's targets differ, nothing leads to the entry, and every other block
//!    has a predecessor that stands before it;
//! 4. PHIs stand at the head of a block, with exactly one input for each predecessor;
//! 5. each instruction has the operands that its operation takes;
//! 6. types agree, so that a raw value meets a `val` only through `tag`, `untag` or `bitcast`;
//! 7. what an instruction or a terminator relies on is there: a call before `unwind`, and only
//!    `init`s between a `new` and its `init`s. Nothing else is stored, so nothing else can go stale.

use crate::analysis::{Cfg, Dominators};
use crate::{BinaryOp, Block, Function, Inst, Module, Op, Table, Terminator, Type, UnaryOp, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub function: String,
    /// The instruction or the block.
    pub place: String,
    pub message: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "@{}, {}: {}", self.function, self.place, self.message)
    }
}

/// Gives all the faults that can be found safely.
pub fn verify(module: &Module) -> Vec<Fault> {
    let mut faults = Vec::new();
    for function in module.functions.values().filter(|function| !function.blocks.is_empty()) {
        let mut verifier = Verifier { module, function, faults: Vec::new() };
        verifier.check_ids();
        if verifier.faults.is_empty() {
            verifier.check_flow();
        }
        faults.extend(verifier.faults);
    }
    faults
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    faults: Vec<Fault>,
}

impl Verifier<'_> {
    fn require(&mut self, holds: bool, place: impl std::fmt::Display, message: &str) {
        if !holds {
            let (function, place) = (self.function.name.to_string(), place.to_string());
            self.faults.push(Fault { function, place, message: message.to_owned() });
        }
    }

    fn exists(&self, op: Op) -> bool {
        match op {
            Op::Param(index) => (index as usize) < self.function.params.len(),
            Op::Data(data) => self.module.data.is_valid(data),
            Op::Func(function) | Op::Call(function) => self.module.functions.is_valid(function),
            Op::GlobalGet(global) | Op::GlobalSet(global) => self.module.globals.is_valid(global),
            Op::SlotGet(slot) | Op::SlotSet(slot) => self.function.slots.is_valid(slot),
            _ => true,
        }
    }

    fn is_value(&self, value: Value) -> bool {
        self.function.values.get(value).is_some_and(|inst| {
            inst.ty.is_some_and(|ty| !(ty.is_vector() && inst.op.floats())) && self.exists(inst.op)
        })
    }

    /// What the other checks need in order to run at all.
    fn check_ids(&mut self) {
        let function = self.function;
        let is_scalar = |ty: &Type| !ty.is_vector();
        let signature_is_scalar = function.params.iter().chain(&function.result).all(is_scalar);
        self.require(signature_is_scalar, "signature", "a vector cannot cross a call");
        let is_uniform = self
            .module
            .functions
            .get(self.module.entry)
            .is_none_or(|entry| entry.pointer == function.pointer);
        self.require(is_uniform, "signature", "its pointers differ in width from the entry's");
        let mut reached = Table::new();
        reached[Function::ENTRY] = true;
        for (block, data) in function.blocks.iter() {
            self.require(reached[block], block, "no earlier block leads here");
            let targets = data.terminator.successors();
            for &target in targets {
                self.require(function.blocks.is_valid(target), block, "a target does not exist");
                self.require(target != Function::ENTRY, block, "an edge leads to the entry block");
                reached[target] = true;
            }
            self.require(!matches!(targets, [a, b] if a == b), block, "both targets are the same");
            self.require(
                data.terminator.operand().is_none_or(|v| self.is_value(v)),
                block,
                "an operand is not a value",
            );
            for &value in &data.insts {
                let inst = function.values.get(value).filter(|inst| self.exists(inst.op));
                self.require(inst.is_some(), value, "it names something that does not exist");
                let args = inst.map_or(&[][..], |inst| &inst.args);
                self.require(
                    args.iter().all(|&arg| self.is_value(arg)),
                    value,
                    "an operand is not a value",
                );
            }
        }
    }

    fn check_flow(&mut self) {
        let function = self.function;
        let cfg = Cfg::of(function);
        let dominators = Dominators::of(function, &cfg);
        let mut homes: Table<Value, Option<(Block, usize)>> = Table::new();
        for (block, data) in function.blocks.iter() {
            for (index, &value) in data.insts.iter().enumerate() {
                let is_first =
                    homes[value].replace((block, index)).is_none() && !function[value].op.floats();
                self.require(is_first, value, "it is defined twice");
            }
        }
        let reaches = |value: Value, block: Block, index: usize| match homes[value] {
            Some((home, position)) if home == block => position < index,
            Some((home, _)) => dominators.dominates(home, block),
            None => function[value].op.floats() && function.is_floating(value),
        };
        const UNDOMINATED: &str = "an operand's definition does not dominate its use";
        for (block, data) in function.blocks.iter() {
            let phis = function.phis(block).len();
            for (index, &value) in data.insts.iter().enumerate() {
                let inst = &function[value];
                self.require(
                    self.is_well_typed(inst),
                    value,
                    "its operands or result have the wrong number or types",
                );
                if inst.op != Op::Phi {
                    self.require(
                        inst.args.iter().all(|&arg| reaches(arg, block, index)),
                        value,
                        UNDOMINATED,
                    );
                    continue;
                }
                self.require(index < phis, value, "a PHI follows another instruction");
                let mut from = inst.from.to_vec();
                nytrix_base::sort_by_key(&mut from, |&block| block);
                let matches = from == cfg.predecessors(block) && from.len() == inst.args.len();
                self.require(matches, value, "a PHI needs exactly one input for each predecessor");
                self.require(
                    !matches || inst.inputs().all(|(from, arg)| reaches(arg, from, usize::MAX)),
                    value,
                    UNDOMINATED,
                );
            }
            let operand = data.terminator.operand();
            self.require(
                operand.is_none_or(|value| reaches(value, block, usize::MAX)),
                block,
                UNDOMINATED,
            );
            self.check_terminator(block);
            self.check_initialization(block);
        }
    }

    fn check_terminator(&mut self, block: Block) {
        let function = self.function;
        let data = &function.blocks[block];
        let operand = data.terminator.operand().map(|value| function.type_of(value));
        match data.terminator {
            Terminator::Branch(..) => {
                self.require(operand == Some(Type::I32), block, "a condition must be an i32")
            }
            Terminator::Return(_) => {
                self.require(operand == function.result, block, "the result has the wrong type")
            }
            Terminator::Unwind(_) => {
                let follows_call =
                    data.insts.last().is_some_and(|&last| function[last].op.is_call());
                self.require(follows_call, block, "`unwind` must follow a call");
            }
            Terminator::Jump(_) | Terminator::Throw | Terminator::Unreachable => {}
        }
    }

    /// The collector must never see an object whose fields are not yet set.
    fn check_initialization(&mut self, block: Block) {
        let function = self.function;
        let mut unfinished = Vec::new();
        for &value in function.blocks[block].insts.iter().rev() {
            match function[value].op {
                Op::Init(_) => unfinished.extend(function[value].args.first().copied()),
                op if op.is_call() || matches!(op, Op::New(_) | Op::Tag(_)) => {
                    let is_late = unfinished.drain(..).any(|object| object != value);
                    self.require(
                        !is_late,
                        value,
                        "it may collect before an object's `init`s are done",
                    );
                }
                _ => {}
            }
        }
    }

    fn is_well_typed(&self, inst: &Inst) -> bool {
        use Type::{F32, F64, I32, I64, Ptr32, Ptr64, Val};
        let pointer = self.function.pointer;
        let types: Vec<Type> = inst.args.iter().map(|&arg| self.function.type_of(arg)).collect();
        let is = |args: &[Type], result: Option<Type>| types == args && inst.ty == result;
        let is_address = |operands: &[Type]| matches!(*operands, [base] | [base, I64] if base == pointer || base == Val);
        let fits = |access: crate::Access, ty: Type| match ty {
            I32 | I64 => access.width.bytes() * 8 <= ty.bits(),
            _ => access.width.bytes() * 8 == ty.bits(),
        };
        match (inst.op, &types[..], inst.ty) {
            (Op::Phi, _, Some(result)) => types.iter().all(|&ty| ty == result),
            (Op::Hint(_), ..) => is(&[], None),
            (Op::Pair, &[lane, _], Some(_)) => is(&[lane, lane], lane.vector()),
            (op, &[first, ..], Some(result)) if first.is_vector() => {
                suits_vectors(op, &types, result)
            }
            (Op::Unary(op), &[input], Some(result)) => {
                !result.is_vector() && converts(op, input, result)
            }
            (Op::Binary(op), &[a @ (F32 | F64), _], _) => {
                is(&[a, a], Some(a)) && op <= BinaryOp::Div
            }
            (Op::Binary(_), &[a @ (I32 | I64 | Ptr32 | Ptr64), _], _) => is(&[a, a], Some(a)),
            (Op::Compare(_), &[a, _], _) => is(&[a, a], Some(I32)),
            (Op::Select, _, Some(result)) => types == [I32, result, result],
            (Op::Tag(scalar), ..) => is(&[scalar.raw_type(pointer)], Some(Val)),
            (Op::Untag(scalar), ..) => is(&[Val], Some(scalar.raw_type(pointer))),
            (Op::Is(_), ..) => is(&[Val], Some(I32)),
            (Op::Narrow(_), ..) => is(&[Val], Some(Val)),
            (Op::New(_), ..) => is(&[I64], Some(Val)),
            (Op::Address, ..) => is(&[Val], Some(pointer)),
            (Op::StackPointer | Op::Scratch(_), ..) => is(&[], Some(Ptr64)),
            (Op::Load(access), address, Some(result)) => {
                is_address(address) && fits(access, result)
            }
            (Op::Store(access) | Op::Init(access), [address @ .., stored], None) => {
                is_address(address) && fits(access, *stored)
            }
            (Op::GlobalGet(global), ..) => is(&[], Some(self.module.globals[global].ty)),
            (Op::GlobalSet(global), ..) => is(&[self.module.globals[global].ty], None),
            (Op::SlotGet(slot), ..) => is(&[], Some(self.function.slots[slot])),
            (Op::SlotSet(slot), ..) => is(&[self.function.slots[slot]], None),
            (Op::MemoryCopy, ..) => is(&[pointer; 3], None),
            (Op::MemoryFill, ..) => is(&[pointer, I32, pointer], None),
            (Op::MemorySize, ..) => is(&[], Some(I32)),
            (Op::MemoryGrow, ..) => is(&[I32], Some(I32)),
            (Op::Call(callee), ..) => {
                is(&self.module.functions[callee].params, self.module.functions[callee].result)
            }
            (Op::CallIndirect, &[code, ..], _) => code == pointer,
            _ => false,
        }
    }
}

/// For an instruction whose first operand is a vector.
fn suits_vectors(op: Op, operands: &[Type], result: Type) -> bool {
    let vector = operands[0];
    match op {
        Op::Lane(lane) => lane < 2 && operands == [vector] && result == vector.lane(),
        Op::Select => result.is_vector() && operands == [Type::I64x2, result, result],
        _ if !op.has_vector_form(vector.lane()) => false,
        Op::Compare(_) => operands == [vector, vector] && result == Type::I64x2,
        Op::Binary(op) if op.is_shift() => operands == [vector, Type::I64] && result == vector,
        Op::Binary(_) => operands == [vector, vector] && result == vector,
        _ => operands == [vector] && result == vector,
    }
}

fn converts(op: UnaryOp, input: Type, result: Type) -> bool {
    use UnaryOp::*;
    let is_integer = |ty| matches!(ty, Type::I32 | Type::I64 | Type::Ptr32 | Type::Ptr64);
    match op {
        Neg | Abs | Sqrt | Floor | Ceil | Trunc => input.is_float() && input == result,
        LeadingZeros | TrailingZeros | CountOnes | Extend8 | Extend16 | Extend32 => {
            input == Type::I64 && input == result
        }
        Resize => is_integer(input) && is_integer(result),
        Bitcast => input.bits() == result.bits(),
        IntToFloat | UintToFloat => input == Type::I64 && result.is_float(),
        FloatToInt | FloatToUint => input.is_float() && result == Type::I64,
        Round => input.is_float() && result.is_float() && input != result,
    }
}

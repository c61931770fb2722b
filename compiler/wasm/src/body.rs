//! Writes the instructions of one function.

use nytrix_nyir::analysis::Cfg;
use nytrix_nyir::{
    Access, BinaryOp, Block, Condition, Function, MemoryLayout, Op, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;
use wasm_encoder::Instruction::{self as Wasm};
use wasm_encoder::{BlockType, ValType};

use crate::locals::Locals;
use crate::module::Indices;
use crate::select;
use crate::structure::{Label, Step, structure};
use crate::trees::{Trees, fixed_address};

/// The limits that engines have agreed on.
const MAX_PARAMS: usize = 1000;
const MAX_LOCALS: usize = 50_000;
const MAX_BYTES: usize = 7_654_321;

pub fn emit(function: &Function, indices: &mut Indices) -> Result<wasm_encoder::Function, String> {
    let cfg = Cfg::of(function);
    let trees = Trees::of(function);
    let locals = Locals::of(function, &cfg, &trees);
    let mut writer = Writer {
        function,
        indices,
        trees,
        locals,
        code: Vec::new(),
        depth: 0,
        labels: FxHashMap::default(),
        open_blocks: Vec::new(),
        next_block: None,
        unfinished: false,
    };
    structure(function, &cfg).into_iter().for_each(|step| writer.step(step));
    match writer.code.last() {
        Some(Wasm::Return) => _ = writer.code.pop(),
        Some(Wasm::End) => writer.code.push(Wasm::Unreachable),
        _ => {}
    }

    let declared = &writer.locals.types[function.params.len()..];
    let mut body = wasm_encoder::Function::new_with_locals_types(declared.iter().copied());
    writer
        .code
        .iter()
        .chain([&Wasm::End])
        .for_each(|instruction| _ = body.instruction(instruction));
    if writer.unfinished {
        return Err("has not been through the finishing passes".to_owned());
    }
    if function.params.len() > MAX_PARAMS
        || writer.locals.types.len() > MAX_LOCALS
        || body.byte_len() > MAX_BYTES
    {
        return Err("is too large for a WebAssembly function".to_owned());
    }
    Ok(body)
}

struct Writer<'a> {
    function: &'a Function,
    indices: &'a mut Indices,
    trees: Trees,
    locals: Locals,
    code: Vec<Wasm<'static>>,
    depth: u32,
    /// The depth inside each label's construct.
    labels: FxHashMap<Label, u32>,
    /// The depths of the `block`s that are open: a `br` to the end of one is not needed.
    open_blocks: Vec<u32>,
    /// The local that tells the dispatcher where to go.
    next_block: Option<u32>,
    unfinished: bool,
}

impl Writer<'_> {
    fn step(&mut self, step: Step) {
        match step {
            Step::Open(label) => {
                self.depth += 1;
                self.labels.insert(label, self.depth);
                let is_block = matches!(label, Label::Before(_));
                self.open_blocks.extend(is_block.then_some(self.depth));
                self.code.push(if is_block {
                    Wasm::Block(BlockType::Empty)
                } else {
                    Wasm::Loop(BlockType::Empty)
                });
            }
            Step::If(block, target) => {
                if let Terminator::Branch(test, [yes, _]) = self.function.blocks[block].terminator {
                    self.test(test, yes == target);
                }
                self.depth += 1;
                self.code.push(Wasm::If(BlockType::Empty));
            }
            Step::End => self.end(),
            Step::Code(block) => self.block(block),
            Step::Copy(from, to) => self.copy_phis(from, to),
            Step::Br(label) => self.code.push(Wasm::Br(self.depth - self.labels[&label])),
            Step::Choose(block) => {
                self.code.push(Wasm::I32Const(block.as_u32() as i32));
                self.code.extend(self.next_block.map(Wasm::LocalSet));
            }
            Step::Dispatch => {
                let local = *self.next_block.insert(self.locals.types.len() as u32);
                self.locals.types.push(ValType::I32);
                let targets = (0..self.function.blocks.len() as u32).collect();
                self.code.extend([Wasm::LocalGet(local), Wasm::BrTable(targets, 0)]);
            }
        }
    }

    fn end(&mut self) {
        let depth = self.depth;
        self.depth -= 1;
        if let [.., Wasm::If(_), Wasm::Br(outward)] = self.code[..] {
            self.code.truncate(self.code.len() - 2);
            return self.code.push(Wasm::BrIf(outward - 1));
        }
        let closes_block = self.open_blocks.pop_if(|open| *open == depth).is_some();
        if closes_block && matches!(self.code.last(), Some(Wasm::Br(0))) {
            self.code.pop();
        }
        self.code.push(Wasm::End);
    }

    /// Pushes whether `test` is `wanted`.
    fn test(&mut self, test: Value, wanted: bool) {
        let function = self.function;
        if let (Op::Compare(condition), &[a, b]) = (function[test].op, &function[test].args[..])
            && !wanted
            && self.trees.is_folded(test)
            && !function.type_of(a).is_float()
        {
            return self.compare(condition, a, b, true);
        }
        self.operand(test);
        self.code.extend((!wanted).then_some(Wasm::I32Eqz));
    }

    fn compare(&mut self, condition: Condition, a: Value, b: Value, negated: bool) {
        let ty = self.function.type_of(a);
        let equality = if negated { Condition::NotEqual } else { Condition::Equal };
        self.operand(a);
        if condition == equality && self.function.as_constant(b) == Some(0) && !ty.is_float() {
            return self.code.push(if ty.bits() == 32 { Wasm::I32Eqz } else { Wasm::I64Eqz });
        }
        self.operand(b);
        self.code.push(if negated {
            select::compare_negated(condition, ty)
        } else {
            select::compare(condition, ty)
        });
    }

    fn block(&mut self, block: Block) {
        let function = self.function;
        let data = &function.blocks[block];
        for &value in &data.insts[function.phis(block).len()..] {
            if !self.trees.is_folded(value) {
                self.compute(value);
                let keep = self.locals.assigned[value].map_or(Wasm::Drop, Wasm::LocalSet);
                self.code.extend(function[value].ty.map(|_| keep));
            }
        }
        match data.terminator {
            Terminator::Jump(_) | Terminator::Branch(..) => {}
            Terminator::Return(result) => {
                result.into_iter().for_each(|result| self.operand(result));
                self.code.push(Wasm::Return);
            }
            Terminator::Unreachable => self.code.push(Wasm::Unreachable),
            Terminator::Unwind(_) | Terminator::Throw => self.unfinished = true,
        }
    }

    /// All inputs are read before any PHI is set, through the operand stack.
    fn copy_phis(&mut self, from: Block, to: Block) {
        let function = self.function;
        let mut sets = Vec::new();
        for &phi in function.phis(to) {
            let (Some(input), local) = (function[phi].input_from(from), self.locals.assigned[phi])
            else {
                continue;
            };
            if local.is_some() && local != self.locals.assigned[input] {
                self.operand(input);
                sets.extend(local.map(Wasm::LocalSet));
            }
        }
        self.code.extend(sets.into_iter().rev());
    }

    fn operand(&mut self, value: Value) {
        match (self.locals.assigned[value], self.code.last_mut()) {
            (Some(local), Some(last)) if matches!(*last, Wasm::LocalSet(set) if set == local) => {
                *last = Wasm::LocalTee(local)
            }
            (Some(local), _) => self.code.push(Wasm::LocalGet(local)),
            (None, _) => self.compute(value),
        }
    }

    fn operands(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.operand(value));
    }

    /// Pushes the address for `base` or `base, index`, and gives the access to make there.
    fn address(&mut self, access: Access, operands: &[Value]) -> Access {
        if let [base] = *operands
            && let Some((root, distance)) = self.short_way(base)
        {
            self.word(root);
            return Access { offset: access.offset + distance, ..access };
        }
        self.word(operands[0]);
        match operands.get(1).map(|&index| (index, self.function.as_constant(index))) {
            None => access,
            Some((_, Some(index @ ..0x10000))) => {
                Access { offset: access.offset + index as u32 * access.width.bytes(), ..access }
            }
            Some((index, _)) => {
                self.word(index);
                if access.width.bytes() > 1 {
                    self.code.extend([Wasm::I32Const(access.width as i32), Wasm::I32Shl]);
                }
                self.code.push(Wasm::I32Add);
                access
            }
        }
    }

    /// `base` as a pointer plus a constant, which can go into an access's offset. Unlike a sum, an
    /// offset does not wrap, but so short a one could only wrap to where no data is.
    fn short_way(&self, base: Value) -> Option<(Value, u32)> {
        let (Op::Binary(BinaryOp::Add), &[root, distance]) =
            (self.function[base].op, &self.function[base].args[..])
        else {
            return None;
        };
        let distance =
            self.function.as_constant(distance).filter(|&it| it <= MemoryLayout::START.into())?;
        let is_free = self.trees.is_folded(base) && fixed_address(self.function, base).is_none();
        is_free.then_some((root, distance as u32))
    }

    /// Pushes the low 32 bits of `value`.
    fn word(&mut self, value: Value) {
        self.operand(value);
        match self.code.last_mut() {
            _ if self.function.type_of(value).bits() == 32 => {}
            Some(last) if let Wasm::I64Const(bits) = *last => *last = Wasm::I32Const(bits as i32),
            Some(Wasm::I64ExtendI32U) => _ = self.code.pop(),
            _ => self.code.push(Wasm::I32WrapI64),
        }
    }

    fn compute(&mut self, value: Value) {
        let function = self.function;
        let (op, args) = (function[value].op, &function[value].args[..]);
        let ty = function[value].ty.unwrap_or(Type::I32);
        let instruction = match op {
            Op::Hint(_) => None,
            _ if let Some((data, distance)) = fixed_address(function, value) => {
                let start = self.indices.layout.constant(data);
                start.map(|start| select::constant(ty, start + distance))
            }
            _ if op.is_pure() && (ty.is_vector() || matches!(op, Op::Lane(_))) => {
                self.on_vectors(op, args)
            }
            Op::Compare(condition) => return self.compare(condition, args[0], args[1], false),
            Op::Narrow(_) => return self.operand(args[0]),
            Op::Address => return self.word(args[0]),
            Op::Select => {
                self.operands(&[args[1], args[2], args[0]]);
                Some(Wasm::Select)
            }
            Op::Load(access) => Some(select::load(self.address(access, args), ty)),
            Op::Store(access) | Op::Init(access) => {
                let (address, stored) = args.split_at(args.len() - 1);
                let access = self.address(access, address);
                self.operands(stored);
                Some(select::store(access, function.type_of(stored[0])))
            }
            Op::CallIndirect => {
                self.operands(&args[1..]);
                self.operand(args[0]);
                let params = args[1..].iter().map(|&arg| function.type_of(arg));
                Some(Wasm::CallIndirect {
                    type_index: self.indices.signature(params, function[value].ty),
                    table_index: 0,
                })
            }
            _ => {
                self.operands(args);
                self.on_stack(value, ty)
            }
        };
        self.code.extend(instruction);
    }

    /// Pushes the operands of an operation on vectors, and gives its instruction.
    fn on_vectors(&mut self, op: Op, args: &[Value]) -> Option<Wasm<'static>> {
        let ty = self.function.type_of(args[0]);
        match op {
            Op::Pair => {
                let (splat, replace) = match ty.is_float() {
                    true => (Wasm::F64x2Splat, Wasm::F64x2ReplaceLane(1)),
                    false => (Wasm::I64x2Splat, Wasm::I64x2ReplaceLane(1)),
                };
                self.operand(args[0]);
                self.code.push(splat);
                if args[0] == args[1] {
                    return None;
                }
                self.operand(args[1]);
                return Some(replace);
            }
            Op::Select => {
                self.operands(&[args[1], args[2], args[0]]);
                return Some(Wasm::V128Bitselect);
            }
            Op::Binary(op) if op.is_shift() => {
                self.operand(args[0]);
                self.word(args[1]);
            }
            _ => self.operands(args),
        }
        let instruction = select::on_vectors(op, ty);
        self.unfinished |= instruction.is_none();
        instruction
    }

    /// The instruction for an operation that takes its operands in order.
    fn on_stack(&mut self, value: Value, ty: Type) -> Option<Wasm<'static>> {
        let inst = &self.function[value];
        Some(match inst.op {
            op if let Some(bits) = self.indices.layout.constant(op) => select::constant(ty, bits),
            Op::Unary(op) => select::unary(op, self.function.type_of(inst.args[0]), ty)?,
            Op::Binary(op) => select::binary(op, ty),
            Op::GlobalGet(global) => Wasm::GlobalGet(global.as_u32()),
            Op::GlobalSet(global) => Wasm::GlobalSet(global.as_u32()),
            Op::MemoryCopy => Wasm::MemoryCopy { src_mem: 0, dst_mem: 0 },
            Op::MemoryFill => Wasm::MemoryFill(0),
            Op::MemorySize => Wasm::MemorySize(0),
            Op::MemoryGrow => Wasm::MemoryGrow(0),
            Op::Call(callee) => Wasm::Call(self.indices.functions[callee]),
            _ => {
                self.unfinished = true;
                return None;
            }
        })
    }
}

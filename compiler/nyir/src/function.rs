//! Functions: their instructions, blocks and slots.

use cranelift_entity::{PrimaryMap, entity_impl};
use nytrix_base::SmolStr;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::{Op, Table, Type};
use crate::{Site, SourceLine};

/// An instruction, and the value that it defines if it has a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// A variable, until `mem2reg` turns it into values. It starts as zero bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot(u32);
entity_impl!(Slot, "s");

/// It fits in one line of a processor's cache, since passes over a module spend their time there.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Option<Type>,
    pub args: SmallVec<[Value; 4]>,
    /// For a PHI, the predecessor that each operand comes from.
    pub from: ThinVec<Block>,
    pub site: Site,
    pub line: SourceLine,
}

const _: () = assert!(size_of::<Inst>() <= 64);

impl Inst {
    pub fn new(op: Op, args: &[Value], ty: impl Into<Option<Type>>) -> Self {
        Self {
            op,
            ty: ty.into(),
            args: SmallVec::from_slice(args),
            from: ThinVec::new(),
            site: Site::NONE,
            line: SourceLine::NONE,
        }
    }

    pub fn phi(ty: Type, inputs: impl IntoIterator<Item = (Block, Value)>) -> Self {
        let (from, args) = inputs.into_iter().unzip();
        Self { op: Op::Phi, ty: Some(ty), args, from, site: Site::NONE, line: SourceLine::NONE }
    }

    /// The file's number in [`Module::traced_files`](crate::Module::traced_files), and the line.
    /// Library code has none of its own, but once inlined it has the site of the call.
    pub fn position(&self) -> Option<(usize, u32)> {
        self.line.file_and_line().or(SourceLine::of(self.site).file_and_line())
    }

    pub fn inputs(&self) -> impl Iterator<Item = (Block, Value)> {
        self.from.iter().copied().zip(self.args.iter().copied())
    }

    pub fn input_from(&self, block: Block) -> Option<Value> {
        self.from.iter().position(|from| *from == block).map(|index| self.args[index])
    }

    pub fn add_input(&mut self, block: Block, value: Value) {
        self.from.push(block);
        self.args.push(value);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terminator {
    Jump(Block),
    /// To the first block if the `i32` is not zero.
    Branch(Value, [Block; 2]),
    /// Follows a call: to the first block if it returned, to the second if it panicked.
    Unwind([Block; 2]),
    Return(Option<Value>),
    /// Starts unwinding. The runtime holds the value that was thrown.
    Throw,
    #[default]
    Unreachable,
}

impl Terminator {
    #[inline]
    pub fn successors(&self) -> &[Block] {
        match self {
            Terminator::Jump(target) => std::slice::from_ref(target),
            Terminator::Branch(_, targets) | Terminator::Unwind(targets) => targets,
            Terminator::Return(_) | Terminator::Throw | Terminator::Unreachable => &[],
        }
    }

    pub fn successors_mut(&mut self) -> &mut [Block] {
        match self {
            Terminator::Jump(target) => std::slice::from_mut(target),
            Terminator::Branch(_, targets) | Terminator::Unwind(targets) => targets,
            Terminator::Return(_) | Terminator::Throw | Terminator::Unreachable => &mut [],
        }
    }

    #[inline]
    pub fn operand(mut self) -> Option<Value> {
        self.operand_mut().copied()
    }

    #[inline]
    pub fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Terminator::Branch(value, _) | Terminator::Return(Some(value)) => Some(value),
            _ => None,
        }
    }

    pub fn retarget(&mut self, from: Block, to: Block) {
        self.successors_mut()
            .iter_mut()
            .filter(|target| **target == from)
            .for_each(|target| *target = to);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockData {
    pub insts: Vec<Value>,
    pub terminator: Terminator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inlining {
    #[default]
    BySize,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Hints {
    pub inlining: Inlining,
    /// Ordinary runs do not call it.
    pub cold: bool,
    /// A panic inside it reports the site of the call from the user's code.
    pub library: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub module: SmolStr,
    pub name: SmolStr,
}

/// What a native function that C calls, or that is written in C, does besides passing scalars.
///
/// Otherwise integers and floats each take their target's next register, or on Windows that of
/// their position, and what is left goes on the stack in order, in eight bytes each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Convention {
    /// The callee is told how many float registers hold arguments, where the target wants that.
    pub variadic: bool,
    /// The first parameter is the address for the result, in the register that aarch64 has for it.
    pub indirect_result: bool,
    /// The registers of a result that takes several, which lie in memory eight bytes apart. An
    /// import stores them at its first argument, which is not passed on. A function with blocks
    /// returns their address.
    pub results: Vec<Type>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: SmolStr,
    pub params: Vec<Type>,
    pub result: Option<Type>,
    pub hints: Hints,
    /// The type of its pointers.
    pub pointer: Type,
    pub convention: Convention,
    /// Set for a function of the host, which has no blocks.
    pub import: Option<Import>,
    /// Includes instructions that passes have taken out of their blocks.
    pub values: PrimaryMap<Value, Inst>,
    /// In reverse postorder, once [`Function::tidy`] has run.
    pub blocks: PrimaryMap<Block, BlockData>,
    pub slots: PrimaryMap<Slot, Type>,
    pub(crate) floating: FxHashMap<(Op, Type), Value>,
}

impl std::ops::Index<Value> for Function {
    type Output = Inst;
    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.values[value]
    }
}

impl std::ops::IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.values[value]
    }
}

impl Function {
    pub const ENTRY: Block = Block(0);

    pub fn new(name: SmolStr, params: Vec<Type>, result: Option<Type>) -> Self {
        Self { name, params, result, ..Self::default() }
    }

    /// A function without blocks that has this one's name, types and hints.
    pub fn declaration(&self) -> Self {
        let declared = Self::new(self.name.clone(), self.params.clone(), self.result);
        Self { hints: self.hints, pointer: self.pointer, ..declared }
    }

    /// The one value for an operation that stands in no block.
    pub fn floating(&mut self, op: Op, ty: Type) -> Value {
        *self.floating.entry((op, ty)).or_insert_with(|| self.values.push(Inst::new(op, &[], ty)))
    }

    /// Those that [`Function::floating`] has made, in no order. Some may no longer be used.
    pub fn floating_values(&self) -> impl Iterator<Item = Value> {
        self.floating.iter().filter(|((op, _), _)| op.floats()).map(|(_, &value)| value)
    }

    pub(crate) fn is_floating(&self, value: Value) -> bool {
        self[value].ty.and_then(|ty| self.floating.get(&(self[value].op, ty))) == Some(&value)
    }

    /// The operands that stand in no block and that are `wanted`, with repeats. This is quick if
    /// the function has never had one.
    pub fn floating_operands(&self, wanted: fn(Op) -> bool) -> impl Iterator<Item = Op> {
        let may_have_any = self.floating.keys().any(|&(op, _)| wanted(op));
        let operands = may_have_any.then(|| self.operands()).into_iter().flatten();
        operands.map(|operand| self[operand].op).filter(move |&op| wanted(op))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.floating(Op::Const(bits & ty.mask()), ty)
    }

    pub fn param(&mut self, index: usize) -> Value {
        self.floating(Op::Param(index as u32), self.params[index])
    }

    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self[value].ty.expect("only an instruction with a result is an operand")
    }

    /// The value that `value` is, without what tests have found out about its kind.
    pub fn unnarrowed(&self, mut value: Value) -> Value {
        while let Op::Narrow(_) = self[value].op {
            value = self[value].args[0];
        }
        value
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn append(&mut self, block: Block, inst: Inst) -> Value {
        let value = self.values.push(inst);
        self.blocks[block].insts.push(value);
        value
    }

    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.blocks[block].terminator.successors()
    }

    /// Adds a PHI after those that `block` has.
    pub fn add_phi(&mut self, block: Block, phi: Inst) -> Value {
        let (position, value) = (self.phis(block).len(), self.values.push(phi));
        self.blocks[block].insts.insert(position, value);
        value
    }

    /// The block of each instruction. What stands in no block has the entry.
    pub fn homes(&self) -> Table<Value, Block> {
        let mut homes = Table::with_capacity(self.values.len());
        for (block, data) in self.blocks.iter() {
            data.insts.iter().for_each(|&value| homes[value] = block);
        }
        homes
    }

    pub fn calls_in(&self, block: Block) -> bool {
        self.blocks[block].insts.iter().any(|&value| self[value].op.is_call())
    }

    /// Whether some call has a handler.
    pub fn catches(&self) -> bool {
        self.blocks.values().any(|block| matches!(block.terminator, Terminator::Unwind(_)))
    }

    #[inline]
    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.iter().take_while(|value| self[**value].op == Op::Phi).count()]
    }

    /// Every instruction that stands in a block, in order.
    pub fn insts(&self) -> impl Iterator<Item = Value> {
        self.blocks.values().flat_map(|block| block.insts.iter().copied())
    }

    /// Whether this is an import that may call the module's exports.
    pub fn may_reenter(&self) -> bool {
        self.import.as_ref().is_some_and(|import| import.module == crate::Module::HOST)
    }

    pub fn has_cycle(&self) -> bool {
        self.blocks.keys().any(|block| self.successors(block).iter().any(|&next| next <= block))
    }

    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.insts.len() + 1).sum()
    }

    /// Every operand of an instruction or a terminator.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let of_terminators = self.blocks.values().filter_map(|block| block.terminator.operand());
        self.insts().flat_map(|value| self[value].args.iter().copied()).chain(of_terminators)
    }

    pub fn use_counts(&self) -> Table<Value, u32> {
        let mut counts = Table::with_capacity(self.values.len());
        self.operands().for_each(|operand| counts[operand] += 1);
        counts
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in self.blocks.values_mut() {
            for &value in &block.insts {
                self.values[value].args.iter_mut().for_each(|arg| *arg = map(*arg));
            }
            block.terminator.operand_mut().into_iter().for_each(|arg| *arg = map(*arg));
        }
    }

    /// Rewrites every operation, as after the module's entities got new numbers.
    pub fn map_ops(&mut self, map: impl Fn(Op) -> Op) {
        self.values.values_mut().for_each(|inst| inst.op = map(inst.op));
        let moved: Vec<_> = self.floating.extract_if(|&(op, _), _| map(op) != op).collect();
        self.floating.extend(moved.into_iter().map(|((op, ty), value)| ((map(op), ty), value)));
    }
}

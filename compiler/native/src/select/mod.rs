//! Instruction selection, as far as the targets share it. It goes backward, so that uses come
//! before their definition, and a pure value whose register nothing has asked for is left out.

mod calls;
mod division;
mod parking;
mod patterns;
mod prepare;
mod switches;

use nytrix_nyir::analysis::{Cfg, Loops, cold_blocks};
use nytrix_nyir::{Block, FuncId, Function, Module, Op, Table, Terminator, Type, UnaryOp, Value};
use regalloc2::{RegClass, VReg};

use crate::abi::{Abi, class_of};
use crate::image::{Image, Request, Symbol};
use crate::isa::Select;
use crate::machine::{self, Address, Area, Inst, Line, Needs, Operands, Reg, Role, Visitor};
pub use patterns::{Question, Test};
use switches::{Switch, Switches};

pub struct Selector<'a, I: Select> {
    pub function: &'a Function,
    pub image: &'a mut Image,
    module: &'a Module,
    abi: &'a Abi,
    symbol: Symbol,
    loops: &'a Loops,
    homes: Table<Value, Block>,
    uses: Table<Value, u32>,
    /// How many of those are as the base or the index of an access.
    address_uses: Table<Value, u32>,
    /// Two instructions of one epoch are in one block, with no effect between them.
    epochs: Table<Value, u32>,
    last_epochs: Table<Block, u32>,
    /// The offset of each `Scratch`.
    scratch: Table<Value, u32>,
    /// The offset in the same area of each value that stays there, and not in a register.
    parked: Table<Value, Option<u32>>,
    needs: Needs,

    /// The register that the uses so far have been promised.
    registers: Table<Value, Option<VReg>>,
    promises: Promises,
    /// The place being selected, and its instructions so far.
    block: Block,
    epoch: u32,
    pending: Vec<Inst<I>>,
}

pub fn select<I: Select>(
    module: &Module,
    id: FuncId,
    abi: &Abi,
    image: &mut Image,
) -> machine::Function<I> {
    let function = &prepare::prepared(&module.functions[id]);
    let cfg = Cfg::of(function);
    let loops = &Loops::in_graph(function, &cfg);
    let cold = cold_blocks(function, &cfg, |callee| module.functions[callee].hints.cold);
    let mut selector = Selector::<I> {
        function,
        symbol: image.function(id),
        image,
        module,
        abi,
        loops,
        homes: function.homes(),
        uses: function.use_counts(),
        address_uses: Table::new(),
        epochs: Table::new(),
        last_epochs: Table::new(),
        scratch: Table::new(),
        parked: Table::new(),
        needs: Needs::default(),
        registers: Table::with_capacity(function.values.len()),
        promises: Promises::default(),
        block: Function::ENTRY,
        epoch: 0,
        pending: Vec::new(),
    };
    selector.survey();
    selector.park_far_reaching(&cfg);

    let switches = Switches::of(function, &selector.uses);
    let mut order = prepare::block_order(function, loops);
    order.retain(|&block| !switches.is_absorbed[block]);
    let numbers: Table<Block, usize> = order.iter().copied().zip(0..).collect();
    let select_block = |&block: &Block| {
        let switch = switches.at[block].as_ref();
        let successors = switch.map_or(function.successors(block), |switch| &switch.targets);
        machine::Block {
            successors: successors.iter().map(|&next| numbers[next]).collect(),
            is_cold: cold[block],
            in_loop: loops.around(block).next().map(|header| numbers[header]),
            ..selector.select_block(block, switch)
        }
    };
    let mut blocks: Vec<_> = order.iter().rev().map(select_block).collect();
    blocks.reverse();
    blocks.iter_mut().for_each(|block| selector.promises.keep(block));
    machine::Function { blocks, registers: selector.promises.0.len(), needs: selector.needs }
}

/// In memory.
fn bytes_of(ty: Type) -> u8 {
    if ty.is_vector() { 16 } else { ty.bits() as u8 / 8 }
}

impl<I: Select> Selector<'_, I> {
    fn survey(&mut self) {
        let mut epoch = 0;
        for (block, data) in self.function.blocks.iter() {
            epoch += 1;
            for &value in &data.insts {
                let inst = &self.function[value];
                self.epochs[value] = epoch;
                epoch += u32::from(inst.op.has_effect());
                self.needs.has_vectors |= inst.ty.is_some_and(Type::is_vector);
                let address = match inst.op {
                    Op::Load(_) => &inst.args[..],
                    Op::Store(_) | Op::Init(_) => &inst.args[..inst.args.len() - 1],
                    _ => &[],
                };
                address.iter().for_each(|&part| self.address_uses[part] += 1);
                if let Op::Scratch(bytes) = inst.op {
                    self.scratch[value] = self.needs.scratch_bytes;
                    self.needs.scratch_bytes += bytes.next_multiple_of(16);
                }
            }
            self.last_epochs[block] = epoch;
        }
    }

    /// Leaves the block's place in the graph to the caller.
    fn select_block(&mut self, block: Block, switch: Option<&Switch>) -> machine::Block<I> {
        let (function, phis) = (self.function, self.function.phis(block));
        let body = &function.blocks[block].insts[phis.len()..];
        (self.block, self.epoch) = (block, self.last_epochs[block]);
        let mut insts = Vec::new();
        let arguments = self.terminator(switch);
        self.flush(None, &mut insts);
        for &value in body.iter().rev() {
            if function[value].op.has_effect() || self.registers[value].is_some() {
                self.epoch = self.epochs[value];
                let result = self.instruction(value);
                if let (Some(promised), Some(Reg::Virtual(result))) =
                    (self.registers[value], result)
                {
                    self.promises.0[promised.vreg()] = Some(result);
                }
                self.store_if_parked(value);
                self.flush(function[value].position(), &mut insts);
            }
        }
        phis.iter().for_each(|&phi| self.store_if_parked(phi));
        self.flush(None, &mut insts);
        if block == Function::ENTRY {
            self.parameters();
            self.flush(None, &mut insts);
        }
        insts.reverse();
        let parameters = phis.iter().map(|&phi| self.promise(phi)).collect();
        machine::Block {
            insts,
            parameters,
            arguments,
            successors: Vec::new(),
            is_cold: false,
            in_loop: None,
        }
    }

    fn flush(&mut self, line: Option<Line>, backward: &mut Vec<(Inst<I>, Option<Line>)>) {
        backward.extend(self.pending.drain(..).rev().map(|inst| (inst, line)));
    }

    /// Gives what a jump passes to the PHIs of its target.
    fn terminator(&mut self, switch: Option<&Switch>) -> Vec<VReg> {
        let (function, mut arguments) = (self.function, Vec::new());
        let inst = match (switch, function.blocks[self.block].terminator) {
            (Some(switch), _) => self.switch(switch),
            (_, Terminator::Jump(target)) => {
                for &phi in function.phis(target) {
                    let input = function[phi].input_from(self.block).map(|input| self.reg(input));
                    if let Some(Reg::Virtual(register)) = input {
                        arguments.push(register);
                    }
                }
                Inst::Jump
            }
            (_, Terminator::Branch(condition, _)) => {
                let test = self.test(condition);
                Inst::Branch(I::branch_condition(self, test))
            }
            (_, Terminator::Return(result)) => self.return_(result),
            (_, Terminator::Unreachable | Terminator::Unwind(_) | Terminator::Throw) => Inst::Trap,
        };
        self.pending.push(inst);
        arguments
    }

    fn instruction(&mut self, value: Value) -> Option<Reg> {
        let function = self.function;
        let (op, args) = (function[value].op, &function[value].args[..]);
        // A narrow access moves fewer bytes than its type has.
        let accessed_bytes = |item: Value| match op {
            _ if function.type_of(item).is_vector() => 16,
            Op::Load(access) | Op::Store(access) | Op::Init(access) => access.width.bytes() as u8,
            _ => bytes_of(function.type_of(item)),
        };
        match op {
            Op::Hint(_) => None,
            Op::Load(_) | Op::GlobalGet(_) => {
                let address = self.place(value);
                Some(self.load(class_of(function.type_of(value)), accessed_bytes(value), address))
            }
            Op::Store(_) | Op::Init(_) | Op::GlobalSet(_) => {
                let (address, stored) = (self.place(value), args[args.len() - 1]);
                self.store(stored, accessed_bytes(stored), address);
                None
            }
            Op::Call(_) | Op::CallIndirect | Op::MemoryCopy | Op::MemoryFill => self.call(value),
            Op::StackPointer => Some(self.address_of(Address::in_frame(Area::Outgoing, 0))),
            Op::Scratch(_) => {
                Some(self.address_of(Address::in_frame(Area::Scratch, self.scratch[value])))
            }
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Pair | Op::Lane(_) => {
                Some(self.shared_operation(value).unwrap_or_else(|| I::operation(self, value)))
            }
            Op::Param(_)
            | Op::Const(_)
            | Op::Data(_)
            | Op::Func(_)
            | Op::Phi
            | Op::Narrow(_)
            | Op::Address => {
                unreachable!("{op:?} is not in the body of a prepared block")
            }
            Op::HeapStart
            | Op::MemorySize
            | Op::MemoryGrow
            | Op::Tag(_)
            | Op::Untag(_)
            | Op::Is(_)
            | Op::New(_)
            | Op::SlotGet(_)
            | Op::SlotSet(_) => {
                unreachable!("{op:?} is not in a finished native module")
            }
        }
    }

    /// The operations that need nothing of the target's own.
    fn shared_operation(&mut self, value: Value) -> Option<Reg> {
        let (inst, ty) = (&self.function[value], self.function.type_of(value));
        match (inst.op, &inst.args[..]) {
            (Op::Unary(UnaryOp::Resize), &[operand]) => {
                (ty.bits() == 32 || self.is_zero_extended(operand)).then(|| self.reg(operand))
            }
            (Op::Unary(UnaryOp::Bitcast), &[operand]) => {
                let src = self.reg(operand);
                Some(self.reinterpret(src))
            }
            (Op::Binary(op), &[left, right]) if op.is_division() => {
                self.divide_by_constant(op, left, right)
            }
            (Op::Pair, _) => self.as_wide_constant(value).map(|bits| self.wide_constant(bits, 16)),
            _ => None,
        }
    }

    /// A register that holds the value. A constant is made anew for each use, which costs less than
    /// keeping it.
    pub fn reg(&mut self, value: Value) -> Reg {
        let ty = self.function.type_of(value);
        match self.function[value].op {
            Op::Const(bits) => match self.as_wide_constant(value) {
                Some(bits) => self.wide_constant(bits, bytes_of(ty)),
                None => self.constant(bits),
            },
            Op::Data(data) => self.address_of(Address::of(self.image.data(data))),
            Op::Func(id) if self.module.functions[id].import.is_some() => {
                let import = self.image.function(id);
                self.define(RegClass::Int, |dst| Inst::AddressOfImport { dst, import })
            }
            Op::Func(id) => self.address_of(Address::of(self.image.function(id))),
            _ => {
                let register = Reg::Virtual(self.promise(value));
                let parking = self.parking(value);
                parking.map_or(register, |(bytes, address)| self.load(class_of(ty), bytes, address))
            }
        }
    }

    fn promise(&mut self, value: Value) -> VReg {
        let class = class_of(self.function.type_of(value));
        *self.registers[value].get_or_insert_with(|| self.promises.fresh(class))
    }

    pub fn temporary(&mut self, class: RegClass) -> Reg {
        Reg::Virtual(self.promises.fresh(class))
    }

    pub fn emit(&mut self, inst: I::Inst) {
        self.pending.push(Inst::Own(inst));
    }

    /// Emits an instruction of the target's that writes a new register, and gives that.
    pub fn compute(&mut self, class: RegClass, inst: impl FnOnce(Reg) -> I::Inst) -> Reg {
        self.define(class, |dst| Inst::Own(inst(dst)))
    }

    fn define(&mut self, class: RegClass, inst: impl FnOnce(Reg) -> Inst<I>) -> Reg {
        let dst = self.temporary(class);
        self.pending.push(inst(dst));
        dst
    }

    pub fn constant(&mut self, bits: u64) -> Reg {
        self.define(RegClass::Int, |dst| Inst::Constant { dst, bits })
    }

    pub fn wide_constant(&mut self, bits: u128, bytes: u8) -> Reg {
        if bits == 0 {
            return self.define(RegClass::Float, |dst| Inst::Constant { dst, bits: 0 });
        }
        let address = Address::of(self.image.request(Request::Constant(bits)));
        self.load(RegClass::Float, bytes, address)
    }

    /// The same bits in a register of the other class.
    pub fn reinterpret(&mut self, src: Reg) -> Reg {
        let class = if src.is_float() { RegClass::Int } else { RegClass::Float };
        self.define(class, |dst| Inst::Copy { dst, src })
    }

    pub fn address_of(&mut self, address: Address) -> Reg {
        self.define(RegClass::Int, |dst| Inst::AddressOf { dst, address })
    }

    fn load(&mut self, class: RegClass, bytes: u8, address: Address) -> Reg {
        self.define(class, |dst| Inst::Load { dst, bytes, address })
    }

    fn store(&mut self, stored: Value, bytes: u8, address: Address) {
        let constant = self.function.as_constant(stored).filter(|_| bytes <= 8);
        let constant =
            constant.map(|bits| nytrix_nyir::eval::signed(self.function.type_of(stored), bits));
        if !constant.is_some_and(|constant| I::store_constant(self, constant, bytes, address)) {
            let src = self.reg(stored);
            self.store_reg(src, bytes, address);
        }
    }

    pub fn store_reg(&mut self, src: Reg, bytes: u8, address: Address) {
        self.pending.push(Inst::Store { src, bytes, address });
    }
}

/// For each virtual register that was promised to uses, the one that turned out to hold the value.
#[derive(Default)]
struct Promises(Vec<Option<VReg>>);

impl Promises {
    fn fresh(&mut self, class: RegClass) -> VReg {
        self.0.push(None);
        VReg::new(self.0.len() - 1, class)
    }

    fn holder(&self, mut register: VReg) -> VReg {
        while let Some(holder) = self.0[register.vreg()] {
            register = holder;
        }
        register
    }

    fn keep<I: Select>(&mut self, block: &mut machine::Block<I>) {
        block.insts.iter_mut().for_each(|(inst, _)| inst.visit(self));
        block.arguments.iter_mut().for_each(|argument| *argument = self.holder(*argument));
    }
}

impl Visitor for Promises {
    fn reg(&mut self, reg: &mut Reg, _: Role) {
        if let Reg::Virtual(register) = reg {
            *register = self.holder(*register);
        }
    }
}

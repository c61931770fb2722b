//! Register allocation, by regalloc2, and the stack frame that follows from it.

use regalloc2::checker::Checker;
use regalloc2::{
    self as ra, Allocation, Edit, InstPosition, InstRange, MachineEnv, Operand, Output, PRegSet,
    ProgPoint, RegClass, RegallocOptions, VReg,
};

use crate::abi::Abi;
use crate::isa::{Encode, Isa};
use crate::machine::{
    Address, Area, Base, Block, Frame, Function, Inst, Line, Needs, Operands, Reg, Role, Visitor,
};

const SPILL_SLOT_BYTES: u32 = 8;
/// In a function with more, the order of the registers matters to the time that allocation takes.
const MANY_BLOCKS: usize = 1000;

/// A function with only real registers, whose blocks pass nothing to each other.
pub struct Allocated<I: Isa> {
    pub blocks: Vec<Block<I>>,
    pub frame: Frame,
}

/// Keeps its scratch memory from one function to the next.
pub struct Allocator<'a> {
    abi: &'a Abi,
    environment: MachineEnv,
    context: ra::Ctx,
    verify: bool,
}

impl<'a> Allocator<'a> {
    pub fn new(abi: &'a Abi, verify: bool) -> Self {
        Self { abi, environment: abi.environment(), context: ra::Ctx::default(), verify }
    }

    /// The results are in the order of `functions`.
    pub fn allocate_all<I: Encode>(
        &mut self,
        functions: Vec<Function<I>>,
        threads: usize,
    ) -> Vec<Result<Allocated<I>, String>> {
        if threads < 2 {
            return functions.into_iter().map(|function| self.allocate(function)).collect();
        }
        let mut results: Vec<_> = functions.iter().map(|_| Err(String::new())).collect();
        let (abi, verify) = (self.abi, self.verify);
        nytrix_base::threads::share(functions.into_iter().zip(&mut results), threads, &|share| {
            let mut allocator = Allocator::new(abi, verify);
            share.for_each(|(function, result)| *result = allocator.allocate(function));
        });
        results
    }

    fn allocate<I: Encode>(&mut self, mut function: Function<I>) -> Result<Allocated<I>, String> {
        if function.blocks.len() > MANY_BLOCKS {
            number_forward(&mut function);
        }
        let problem = Problem::of(&mut function);
        let options = RegallocOptions { validate_ssa: self.verify, ..RegallocOptions::default() };
        let output = ra::run_with_ctx(&problem, &self.environment, &options, &mut self.context)
            .map_err(|error| format!("no registers could be allocated: {error}"))?;
        if self.verify {
            let mut checker = Checker::new(&problem, &self.environment);
            checker.prepare(output);
            checker.run().map_err(|errors| format!("registers are misallocated: {errors:?}"))?;
        }

        let needs = function.needs;
        let spills = needs.outgoing_bytes.next_multiple_of(16);
        let scratch =
            (spills + output.num_spillslots as u32 * SPILL_SLOT_BYTES).next_multiple_of(16);
        let frame = Frame {
            local_bytes: scratch + needs.scratch_bytes,
            saved: (used_registers(output) & self.abi.preserved())
                .into_iter()
                .map(Reg::Real)
                .collect(),
            calls: needs.calls,
            probes: self.abi.is_windows,
        };
        let offsets = Offsets { spills, scratch, incoming: I::frame_bytes(&frame) };
        rewrite(&mut function.blocks, output, offsets, needs);
        Ok(Allocated { blocks: function.blocks, frame })
    }
}

/// Selection numbers registers from the end of the function. regalloc2 joins live ranges in the
/// order of those numbers, and its bound on that quadratic work holds only when it goes forward.
fn number_forward<I: Isa>(function: &mut Function<I>) {
    let mut mirror = Mirror { registers: function.registers };
    for block in &mut function.blocks {
        block.insts.iter_mut().for_each(|(inst, _)| inst.visit(&mut mirror));
        block.parameters.iter_mut().chain(&mut block.arguments).for_each(|it| mirror.flip(it));
    }
}

struct Mirror {
    registers: usize,
}

impl Mirror {
    fn flip(&self, register: &mut VReg) {
        *register = VReg::new(self.registers - 1 - register.vreg(), register.class());
    }
}

impl Visitor for Mirror {
    fn reg(&mut self, reg: &mut Reg, _: Role) {
        if let Reg::Virtual(register) = reg {
            self.flip(register);
        }
    }
}

fn used_registers(output: &Output) -> PRegSet {
    let moved_into = output.edits.iter().map(|(_, Edit::Move { to, .. })| to);
    output.allocs.iter().chain(moved_into).filter_map(|allocation| allocation.as_reg()).collect()
}

fn spilled_bytes(class: RegClass, needs: Needs) -> u8 {
    if class == RegClass::Float && needs.has_vectors { 16 } else { 8 }
}

/// From the stack pointer.
#[derive(Clone, Copy)]
struct Offsets {
    spills: u32,
    scratch: u32,
    incoming: u32,
}

fn rewrite<I: Isa>(blocks: &mut [Block<I>], output: &Output, offsets: Offsets, needs: Needs) {
    let mut edits = output.edits.iter().peekable();
    let mut numbers = (0..).map(ra::Inst::new);
    for block in blocks {
        let mut rewritten = Vec::with_capacity(block.insts.len());
        for ((mut inst, line), number) in block.insts.drain(..).zip(&mut numbers) {
            let mut moves = |position, into: &mut Vec<(Inst<I>, Option<Line>)>| {
                let point = ProgPoint::new(number, position);
                while let Some((_, edit)) = edits.next_if(|(at, _)| *at == point) {
                    into.push((transfer(edit, offsets, needs), line));
                }
            };
            let chosen = output.inst_allocs(number).iter();
            inst.visit(&mut Assign { chosen, offsets, stack_pointer: I::STACK_POINTER });
            moves(InstPosition::Before, &mut rewritten);
            rewritten.push((inst, line));
            moves(InstPosition::After, &mut rewritten);
        }
        block.insts = rewritten;
    }
}

fn transfer<I: Isa>(&Edit::Move { from, to }: &Edit, offsets: Offsets, needs: Needs) -> Inst<I> {
    let slot = |spilled: Allocation| {
        let offset = offsets.spills + spilled.index() as u32 * SPILL_SLOT_BYTES;
        Address::at(I::STACK_POINTER, offset as i32)
    };
    match (from.as_reg().map(Reg::Real), to.as_reg().map(Reg::Real)) {
        (Some(src), Some(dst)) => Inst::Copy { dst, src },
        (Some(src), None) => {
            Inst::Store { src, bytes: spilled_bytes(src.class(), needs), address: slot(to) }
        }
        (None, Some(dst)) => {
            Inst::Load { dst, bytes: spilled_bytes(dst.class(), needs), address: slot(from) }
        }
        (None, None) => unreachable!("regalloc2 moves between slots through a register"),
    }
}

/// Puts the allocator's choices into an instruction.
struct Assign<'a> {
    chosen: std::slice::Iter<'a, Allocation>,
    offsets: Offsets,
    stack_pointer: Reg,
}

impl Visitor for Assign<'_> {
    fn reg(&mut self, reg: &mut Reg, _: Role) {
        if let Reg::Virtual(_) = reg {
            let chosen = self.chosen.next().and_then(|allocation| allocation.as_reg());
            *reg = Reg::Real(chosen.expect("each operand asked for a register"));
        }
    }

    fn address(&mut self, address: &mut Address) {
        let Base::Frame(area) = address.base else { return };
        address.base = Base::Reg(self.stack_pointer);
        address.offset += match area {
            Area::Outgoing => 0,
            Area::Scratch => self.offsets.scratch as i32,
            Area::Incoming => self.offsets.incoming as i32,
        };
    }
}

impl Visitor for Vec<Operand> {
    fn reg(&mut self, reg: &mut Reg, role: Role) {
        let Reg::Virtual(register) = *reg else { return };
        self.push(match role {
            Role::Read => Operand::reg_use(register),
            Role::ReadLate => Operand::reg_use_at_end(register),
            Role::ReadFrom(place) => Operand::reg_fixed_use(register, place),
            Role::Write => Operand::reg_def(register),
            Role::WriteTo(place) => Operand::reg_fixed_def(register, place),
            Role::Overwrite => Operand::reg_reuse_def(register, 0),
        });
    }
}

/// A function as regalloc2 sees it.
struct Problem {
    blocks: Vec<ProblemBlock>,
    insts: Vec<ProblemInst>,
    operands: Vec<Operand>,
    registers: usize,
    needs: Needs,
}

struct ProblemBlock {
    insts: InstRange,
    successors: Vec<ra::Block>,
    predecessors: Vec<ra::Block>,
    parameters: Vec<VReg>,
    arguments: Vec<VReg>,
    is_cold: bool,
}

struct ProblemInst {
    operands: std::ops::Range<usize>,
    clobbers: PRegSet,
    branches: bool,
    leaves: bool,
}

impl Problem {
    fn of<I: Isa>(function: &mut Function<I>) -> Self {
        let (mut blocks, mut insts, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        for block in &mut function.blocks {
            let first = ra::Inst::new(insts.len());
            for (inst, _) in &mut block.insts {
                let start = operands.len();
                inst.visit(&mut operands);
                insts.push(ProblemInst {
                    operands: start..operands.len(),
                    clobbers: if let Inst::Call(call) = inst {
                        call.clobbers
                    } else {
                        PRegSet::empty()
                    },
                    branches: matches!(inst, Inst::Jump | Inst::Branch(_) | Inst::Dispatch(_)),
                    leaves: matches!(inst, Inst::Return(_) | Inst::Trap),
                });
            }
            blocks.push(ProblemBlock {
                insts: InstRange::new(first, ra::Inst::new(insts.len())),
                successors: block.successors.iter().copied().map(ra::Block::new).collect(),
                predecessors: Vec::new(),
                parameters: std::mem::take(&mut block.parameters),
                arguments: std::mem::take(&mut block.arguments),
                is_cold: block.is_cold,
            });
        }
        for (index, block) in function.blocks.iter().enumerate() {
            for &next in &block.successors {
                blocks[next].predecessors.push(ra::Block::new(index));
            }
        }
        Self { blocks, insts, operands, registers: function.registers, needs: function.needs }
    }
}

impl ra::Function for Problem {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn num_vregs(&self) -> usize {
        self.registers
    }

    fn entry_block(&self) -> ra::Block {
        ra::Block::new(0)
    }

    fn block_insns(&self, block: ra::Block) -> InstRange {
        self.blocks[block.index()].insts
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn is_block_cold(&self, block: ra::Block) -> bool {
        self.blocks[block.index()].is_cold
    }

    fn is_ret(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].leaves
    }

    fn is_branch(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].branches
    }

    fn inst_operands(&self, inst: ra::Inst) -> &[Operand] {
        &self.operands[self.insts[inst.index()].operands.clone()]
    }

    fn inst_clobbers(&self, inst: ra::Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        usize::from(spilled_bytes(class, self.needs)) / SPILL_SLOT_BYTES as usize
    }
}

//! The reference meaning of NYIR, over a linear memory of its own. It runs a module as a backend
//! receives it, after the finishing passes, and keeps its call stack on the heap.

mod vectors;

use nytrix_base::SmolStr;

use crate::{
    Access, Block, FuncId, Function, GlobalId, MemoryLayout, Module, Op, PAGE_SIZE, Table,
    Terminator, Type, Value, eval,
};

/// Answers the calls of imported functions.
pub trait Host {
    /// Arguments and the result are the bits of values, zero-extended. An `Err` ends the run.
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]) -> Result<u64, Outcome>;

    /// The bytes to which this host lets the memory grow.
    fn memory_limit(&self) -> usize {
        usize::MAX
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Exit(i32),
    StackOverflow,
    OutOfFuel,
    Trap(String),
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Instructions to run.
    pub fuel: u64,
    /// Bytes of linear memory.
    pub memory: usize,
    /// Calls inside one another.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: u64::MAX, memory: u32::MAX as usize, depth: 100_000 }
    }
}

pub fn run(module: &Module, host: &mut dyn Host, limits: Limits) -> Outcome {
    run_with_backtrace(module, host, limits).0
}

/// Also gives the user's functions that were running at the end, innermost first.
pub fn run_with_backtrace(
    module: &Module,
    host: &mut dyn Host,
    limits: Limits,
) -> (Outcome, Vec<SmolStr>) {
    let layout = MemoryLayout::of(module);
    let mut memory = vec![0; layout.initial_pages() * PAGE_SIZE];
    memory[MemoryLayout::START as usize..][..layout.image.len()].copy_from_slice(&layout.image);
    let mut globals = Table::new();
    module.globals.iter().for_each(|(id, global)| globals[id] = global.initial);
    let mut machine = Machine {
        module,
        host,
        layout,
        limits,
        memory,
        globals,
        registers: Vec::new(),
        second_lanes: Vec::new(),
        frames: Vec::new(),
        scratch: Vec::new(),
    };
    let Err(outcome) = machine.run();
    let running = machine.frames.iter().rev().filter(|frame| !frame.function.hints.library);
    (outcome, running.map(|frame| frame.function.name.clone()).collect())
}

/// A frame's registers are its parameters, then one for each value.
#[derive(Clone, Copy)]
struct Frame<'m> {
    function: &'m Function,
    base: usize,
    block: Block,
    /// The position in the block of the instruction that runs next.
    next: usize,
}

impl Frame<'_> {
    fn register(&self, value: Value) -> usize {
        self.base + self.function.params.len() + value.as_u32() as usize
    }
}

struct Machine<'m> {
    module: &'m Module,
    host: &'m mut dyn Host,
    layout: MemoryLayout,
    limits: Limits,
    memory: Vec<u8>,
    globals: Table<GlobalId, u64>,
    registers: Vec<u64>,
    /// A register holds the first lane of a vector. This grows only as far as vectors are used.
    second_lanes: Vec<u64>,
    frames: Vec<Frame<'m>>,
    scratch: Vec<u64>,
}

fn trap<T>(reason: &str) -> Result<T, Outcome> {
    Err(Outcome::Trap(reason.to_owned()))
}

impl<'m> Machine<'m> {
    fn run(&mut self) -> Result<std::convert::Infallible, Outcome> {
        self.enter(self.module.entry, 0)?;
        while let Some(&frame) = self.frames.last() {
            self.resume(frame)?;
        }
        trap("the entry function gave no status")
    }

    /// Starts a call, with the arguments in `scratch` and its registers from `base`.
    fn enter(&mut self, callee: FuncId, base: usize) -> Result<(), Outcome> {
        const MAX_REGISTERS: usize = 1 << 25;
        let function = &self.module.functions[callee];
        let end = base + function.params.len() + function.values.len();
        if self.frames.len() == self.limits.depth || end > MAX_REGISTERS {
            return Err(Outcome::StackOverflow);
        }
        if self.registers.len() < end {
            self.registers.resize(end, 0);
        }
        self.registers[base..][..self.scratch.len()].copy_from_slice(&self.scratch);
        self.frames.push(Frame { function, base, block: Function::ENTRY, next: 0 });
        Ok(())
    }

    fn read(&self, frame: &Frame, value: Value) -> u64 {
        match frame.function[value].op {
            Op::Param(index) => self.registers[frame.base + index as usize],
            op => self.layout.constant(op).unwrap_or_else(|| self.registers[frame.register(value)]),
        }
    }

    fn read_into_scratch(&mut self, frame: &Frame, values: impl Iterator<Item = Value>) {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        scratch.extend(values.map(|value| self.read(frame, value)));
        self.scratch = scratch;
    }

    /// Runs the innermost frame until it calls or returns.
    fn resume(&mut self, mut frame: Frame<'m>) -> Result<(), Outcome> {
        loop {
            let block = &frame.function.blocks[frame.block];
            while let Some(&value) = block.insts.get(frame.next) {
                frame.next += 1;
                let bits = match self.callee(&frame, value)? {
                    None => self.execute(&frame, value)?,
                    Some(callee) => match &self.module.functions[callee].import {
                        Some(import) => {
                            self.host.call(&import.name, &self.scratch, &mut self.memory)?
                        }
                        None => {
                            self.frames.last_mut().into_iter().for_each(|saved| *saved = frame);
                            let size = frame.function.params.len() + frame.function.values.len();
                            return self.enter(callee, frame.base + size);
                        }
                    },
                };
                self.registers[frame.register(value)] =
                    bits & frame.function[value].ty.map_or(0, Type::mask);
            }
            self.burn(block.insts.len() + 1)?;
            let target = match block.terminator {
                Terminator::Jump(target) => target,
                Terminator::Branch(test, targets) => {
                    targets[usize::from(self.read(&frame, test) == 0)]
                }
                Terminator::Return(result) => {
                    return self.leave(result.map_or(0, |r| self.read(&frame, r)));
                }
                Terminator::Unreachable => return trap("unreachable code was reached"),
                Terminator::Unwind(_) | Terminator::Throw => {
                    return trap("the module is not finished");
                }
            };
            let phis = frame.function.phis(target);
            let inputs = phis.iter().filter_map(|&phi| frame.function[phi].input_from(frame.block));
            self.read_into_scratch(&frame, inputs);
            if !self.second_lanes.is_empty() {
                self.copy_second_lanes(&frame, phis);
            }
            for (&phi, &bits) in phis.iter().zip(&self.scratch) {
                self.registers[frame.register(phi)] = bits;
            }
            (frame.block, frame.next) = (target, phis.len());
        }
    }

    fn burn(&mut self, steps: usize) -> Result<(), Outcome> {
        self.limits.fuel = self.limits.fuel.checked_sub(steps as u64).ok_or(Outcome::OutOfFuel)?;
        Ok(())
    }

    /// If `value` is a call, puts its arguments in `scratch` and gives the function.
    fn callee(&mut self, frame: &Frame, value: Value) -> Result<Option<FuncId>, Outcome> {
        let inst = &frame.function[value];
        let (callee, arguments) = match inst.op {
            Op::Call(callee) => (callee, &inst.args[..]),
            Op::CallIndirect => {
                let position = (self.read(frame, inst.args[0]) as usize).wrapping_sub(1);
                match self.layout.table.get(position) {
                    Some(&callee) => (callee, &inst.args[1..]),
                    None => return trap("a call of an invalid function address"),
                }
            }
            _ => return Ok(None),
        };
        self.read_into_scratch(frame, arguments.iter().copied());
        Ok(Some(callee))
    }

    fn leave(&mut self, result: u64) -> Result<(), Outcome> {
        self.frames.pop();
        let caller = self.frames.last().ok_or(Outcome::Exit(result as i32))?;
        let call = caller.function.blocks[caller.block].insts[caller.next - 1];
        self.registers[caller.register(call)] = result;
        Ok(())
    }

    fn range(&self, start: u64, size: u64) -> Result<std::ops::Range<usize>, Outcome> {
        match start + size <= self.memory.len() as u64 {
            true => Ok(start as usize..(start + size) as usize),
            false => trap("out of bounds memory access"),
        }
    }

    fn accessed(
        &self,
        access: Access,
        base: u64,
        index: u64,
    ) -> Result<std::ops::Range<usize>, Outcome> {
        let size = u64::from(access.width.bytes());
        let address = base.wrapping_add(index.wrapping_mul(size)) & Type::Ptr32.mask();
        self.range(address + u64::from(access.offset), size)
    }

    fn execute(&mut self, frame: &Frame, value: Value) -> Result<u64, Outcome> {
        let inst = &frame.function[value];
        if vectors::involves_vectors(frame.function, inst) {
            return self.execute_on_vectors(frame, value);
        }
        let operand = |index: usize| inst.args.get(index).map_or(0, |&arg| self.read(frame, arg));
        let (a, b, c) = (operand(0), operand(1), operand(2));
        match inst.op {
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) => {
                let (input, result) =
                    (frame.function.type_of(inst.args[0]), frame.function.type_of(value));
                return eval::arithmetic(inst.op, input, result, a, b)
                    .map_or_else(|| trap("invalid division"), Ok);
            }
            Op::Select => return Ok(if a != 0 { b } else { c }),
            Op::Narrow(_) | Op::Address => return Ok(a),
            Op::GlobalGet(global) => return Ok(self.globals[global]),
            Op::MemorySize => return Ok((self.memory.len() / PAGE_SIZE) as u64),
            Op::MemoryGrow => return Ok(self.grow(a)),
            Op::Load(access) => {
                let bytes = &self.memory[self.accessed(access, a, b)?];
                return Ok(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
            }
            Op::Store(access) | Op::Init(access) => {
                let (index, stored) = if inst.args.len() == 3 { (b, c) } else { (0, b) };
                let range = self.accessed(access, a, index)?;
                self.memory[range.clone()].copy_from_slice(&stored.to_le_bytes()[..range.len()]);
            }
            Op::GlobalSet(global) => self.globals[global] = a,
            Op::Hint(_) => {}
            Op::MemoryCopy => {
                let (to, from) = (self.range(a, c)?, self.range(b, c)?);
                self.burn(to.len() / 64)?;
                self.memory.copy_within(from, to.start);
            }
            Op::MemoryFill => {
                let range = self.range(a, c)?;
                self.burn(range.len() / 64)?;
                self.memory[range].fill(b as u8);
            }
            _ => return trap("the module is not finished"),
        }
        Ok(0)
    }

    fn grow(&mut self, pages: u64) -> u64 {
        let old = self.memory.len();
        let size = usize::try_from(old as u64 + pages * PAGE_SIZE as u64);
        let limit = self.limits.memory.min(self.host.memory_limit());
        match size {
            Ok(size) if size <= limit && self.memory.try_reserve(size - old).is_ok() => {
                self.memory.resize(size, 0);
                (old / PAGE_SIZE) as u64
            }
            _ => u64::MAX,
        }
    }
}

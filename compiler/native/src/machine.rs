//! The machine form: instructions of one target, over virtual registers until they are allocated.

use regalloc2::{PReg, PRegSet, RegClass, VReg};
use serde::{Deserialize, Serialize};

use crate::image::Symbol;
use crate::isa::Isa;

/// A register that holds 32 bits may have anything in its upper half. Vectors are in the class of
/// floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub enum Reg {
    Virtual(VReg),
    Real(PReg),
}

impl Reg {
    pub const fn integer(number: u8) -> Reg {
        Reg::Real(PReg::new(number as usize, RegClass::Int))
    }

    pub fn class(self) -> RegClass {
        match self {
            Reg::Virtual(register) => register.class(),
            Reg::Real(register) => register.class(),
        }
    }

    pub fn is_float(self) -> bool {
        self.class() == RegClass::Float
    }

    /// What stands for it in an instruction.
    pub fn number(self) -> u8 {
        match self {
            Reg::Real(register) => register.hw_enc() as u8,
            Reg::Virtual(_) => unreachable!("only allocated code is encoded"),
        }
    }
}

impl From<usize> for Reg {
    fn from(index: usize) -> Self {
        Reg::Real(PReg::from_index(index))
    }
}

impl From<Reg> for usize {
    fn from(register: Reg) -> Self {
        PReg::new(register.number().into(), register.class()).index()
    }
}

/// How much of its registers an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Bits32,
    Bits64,
}

impl Size {
    pub fn of(ty: nytrix_nyir::Type) -> Size {
        if ty.bits() == 32 { Size::Bits32 } else { Size::Bits64 }
    }

    pub fn bits(self) -> u8 {
        if self == Size::Bits32 { 32 } else { 64 }
    }
}

/// A part of the stack frame, whose place is known once registers are allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// The arguments of calls. It starts at the stack pointer.
    Outgoing,
    Scratch,
    /// The function's own arguments.
    Incoming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Reg(Reg),
    /// Takes no index.
    Symbol(Symbol),
    Frame(Area),
}

/// A register shifted left by at most 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    pub reg: Reg,
    pub shift: u8,
}

/// `base + index + offset`. A target that has no such mode takes more than one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Base,
    pub index: Option<Index>,
    pub offset: i32,
}

impl Address {
    pub fn at(base: Reg, offset: i32) -> Self {
        Self { base: Base::Reg(base), index: None, offset }
    }

    pub fn indexed(base: Reg, reg: Reg, shift: u8) -> Self {
        Self { index: Some(Index { reg, shift }), ..Self::at(base, 0) }
    }

    pub fn of(symbol: Symbol) -> Self {
        Self { base: Base::Symbol(symbol), index: None, offset: 0 }
    }

    pub fn in_frame(area: Area, offset: u32) -> Self {
        Self { base: Base::Frame(area), index: None, offset: offset as i32 }
    }
}

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Read,
    /// Still needed when the results are written.
    ReadLate,
    ReadFrom(PReg),
    Write,
    WriteTo(PReg),
    /// Written in the register of the instruction's first operand.
    Overwrite,
}

pub trait Visitor {
    fn reg(&mut self, reg: &mut Reg, role: Role);

    /// Comes after the address's registers.
    fn address(&mut self, _: &mut Address) {}
}

/// One walk both tells the allocator of the registers and puts its choices in their place.
pub trait Operands {
    fn visit(&mut self, visitor: &mut impl Visitor);
}

impl Operands for Address {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        if let Base::Reg(base) = &mut self.base {
            visitor.reg(base, Role::Read);
        }
        if let Some(index) = &mut self.index {
            visitor.reg(&mut index.reg, Role::Read);
        }
        visitor.address(self);
    }
}

/// Values, and the registers that the calling convention wants them in.
pub type Placed = Vec<(Reg, PReg)>;

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Symbol(Symbol),
    Reg(Reg),
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Placed,
    pub results: Placed,
    pub clobbers: PRegSet,
}

/// A jump through a table of offsets from the start of the function.
pub struct Dispatch {
    pub destination: Reg,
    pub table: Symbol,
    /// For each entry, the number of a successor.
    pub entries: Vec<usize>,
}

/// What every target can do, and a place for what only one can. Of the former, only `Constant`,
/// `AddressOf` and `Call` may change the flags.
pub enum Inst<I: Isa> {
    Own(I::Inst),
    /// Opens the function.
    Parameters(Placed),
    /// The only float is zero.
    Constant {
        dst: Reg,
        bits: u64,
    },
    /// Between the two classes, of the low 64 bits.
    Copy {
        dst: Reg,
        src: Reg,
    },
    AddressOf {
        dst: Reg,
        address: Address,
    },
    AddressOfImport {
        dst: Reg,
        import: Symbol,
    },
    /// Fills the rest of an integer register with zeros.
    Load {
        dst: Reg,
        bytes: u8,
        address: Address,
    },
    Store {
        src: Reg,
        bytes: u8,
        address: Address,
    },
    Call(Box<Call>),

    Jump,
    /// To the first successor if the condition holds.
    Branch(I::Condition),
    Dispatch(Box<Dispatch>),
    Return(Placed),
    Trap,
}

impl<I: Isa> Operands for Inst<I> {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        match self {
            Inst::Own(inst) => inst.visit(visitor),
            Inst::Parameters(placed) => visit_placed(placed, Role::WriteTo, visitor),
            Inst::Constant { dst, .. } | Inst::AddressOfImport { dst, .. } => {
                visitor.reg(dst, Role::Write);
            }
            Inst::Copy { dst, src } => {
                visitor.reg(src, Role::Read);
                visitor.reg(dst, Role::Write);
            }
            Inst::AddressOf { dst, address } | Inst::Load { dst, address, .. } => {
                address.visit(visitor);
                visitor.reg(dst, Role::Write);
            }
            Inst::Store { src, address, .. } => {
                address.visit(visitor);
                visitor.reg(src, Role::Read);
            }
            Inst::Call(call) => {
                if let Callee::Reg(callee) = &mut call.callee {
                    visitor.reg(callee, Role::Read);
                }
                visit_placed(&mut call.arguments, Role::ReadFrom, visitor);
                visit_placed(&mut call.results, Role::WriteTo, visitor);
            }
            Inst::Branch(condition) => condition.visit(visitor),
            Inst::Dispatch(dispatch) => visitor.reg(&mut dispatch.destination, Role::Read),
            Inst::Return(placed) => visit_placed(placed, Role::ReadFrom, visitor),
            Inst::Jump | Inst::Trap => {}
        }
    }
}

fn visit_placed(placed: &mut Placed, role: fn(PReg) -> Role, visitor: &mut impl Visitor) {
    placed.iter_mut().for_each(|(reg, place)| visitor.reg(reg, role(*place)));
}

/// The number of a source file, and a line of it.
pub type Line = (usize, u32);

pub struct Block<I: Isa> {
    /// The last one is the terminator.
    pub insts: Vec<(Inst<I>, Option<Line>)>,
    /// A block with several has none that anything else leads to.
    pub successors: Vec<usize>,
    /// What were PHIs, and what a `Jump` gives to those of its target.
    pub parameters: Vec<VReg>,
    pub arguments: Vec<VReg>,
    pub is_cold: bool,
    /// The header of the innermost loop that holds it.
    pub in_loop: Option<usize>,
}

/// The blocks of a loop are together, and a block comes after those that dominate it.
pub struct Function<I: Isa> {
    pub blocks: Vec<Block<I>>,
    /// How many virtual registers there are.
    pub registers: usize,
    pub needs: Needs,
}

/// What a function's instructions need of its frame.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub outgoing_bytes: u32,
    pub scratch_bytes: u32,
    pub calls: bool,
    pub has_vectors: bool,
}

/// From the stack pointer upward, a frame holds outgoing arguments, spilled registers, scratch
/// memory, and then what the target saves.
#[derive(Default)]
pub struct Frame {
    /// Of the first three; a multiple of 16.
    pub local_bytes: u32,
    /// The caller's registers that the function changes, integers first.
    pub saved: Vec<Reg>,
    pub calls: bool,
    /// Whether the stack grows only for a program that touches its pages in order.
    pub probes: bool,
}

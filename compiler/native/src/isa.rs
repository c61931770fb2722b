//! The seam between the shared code and an instruction set.

use nytrix_base::Os;
use nytrix_nyir::{BinaryOp, Value};

use crate::abi::Abi;
use crate::code::{Code, Label};
use crate::image::Symbol;
use crate::machine::{Address, Callee, Frame, Operands, Reg};
use crate::select::{Selector, Test};

pub trait Isa: Sized {
    type Inst: Operands + Send;
    /// What a branch depends on.
    type Condition: Operands + Copy + Send + std::ops::Not<Output = Self::Condition>;

    const STACK_POINTER: Reg;

    fn abi(os: Os) -> Abi;
}

/// The second operand of integer arithmetic.
#[derive(Clone, Copy)]
pub enum Right {
    Reg(Reg),
    Constant(i64),
}

/// Chooses instructions. Each function emits what computes a result, and gives its register.
pub trait Select: Isa {
    /// For a pure operation of NYIR.
    fn operation(selector: &mut Selector<Self>, value: Value) -> Reg;

    /// Nothing may be emitted between this and the branch.
    fn branch_condition(selector: &mut Selector<Self>, test: Test) -> Self::Condition;

    /// Tells whether the target can store this integer without a register, and has done so.
    fn store_constant(selector: &mut Selector<Self>, constant: i64, bytes: u8, to: Address)
    -> bool;

    /// These three work on 64 bits, and are what divisions and jump tables are made of.
    fn integer(selector: &mut Selector<Self>, op: BinaryOp, left: Reg, right: Right) -> Reg;
    fn high_product(selector: &mut Selector<Self>, is_signed: bool, left: Reg, right: Reg) -> Reg;
    fn unsigned_minimum(selector: &mut Selector<Self>, left: Reg, right: Reg) -> Reg;
}

/// Writes the bytes of each [`Inst`](crate::machine::Inst).
pub trait Encode: Isa {
    /// Where the start of a hot inner loop is best fetched from.
    const LOOP_ALIGNMENT: usize;

    fn own(code: &mut Code, inst: &Self::Inst);
    fn constant(code: &mut Code, dst: Reg, bits: u64);
    fn copy(code: &mut Code, dst: Reg, src: Reg);
    fn address_of(code: &mut Code, dst: Reg, address: Address);
    fn address_of_import(code: &mut Code, dst: Reg, import: Symbol);
    fn load(code: &mut Code, dst: Reg, bytes: u8, address: Address);
    fn store(code: &mut Code, src: Reg, bytes: u8, address: Address);
    fn call(code: &mut Code, callee: Callee);
    fn jump(code: &mut Code, target: Label);
    fn branch(code: &mut Code, condition: Self::Condition, target: Label);
    fn jump_to(code: &mut Code, destination: Reg);
    fn trap(code: &mut Code);
    /// Instructions that do nothing.
    fn pad(code: &mut Code, bytes: usize);

    /// The distance from the stack pointer to the function's arguments on the stack.
    fn frame_bytes(frame: &Frame) -> u32;
    fn enter(code: &mut Code, frame: &Frame);
    /// Also returns.
    fn leave(code: &mut Code, frame: &Frame);

    /// One of [`Module::ROUTINES`](nytrix_nyir::Module::ROUTINES).
    fn routine(_name: &str, _: Os) -> Option<Code> {
        None
    }
}

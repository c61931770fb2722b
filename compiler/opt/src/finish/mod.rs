//! The passes that every level ends with. They leave only what a backend has to know: no tagging,
//! no allocation, no unwinding, and every root in the shadow stack.

pub mod expand;
pub mod panics;
pub mod polls;
mod residents;
pub mod roots;
pub mod stack;

use nytrix_nyir::{Block, Function, Op, Terminator};

/// The runtime functions that these passes will make `block` call.
pub fn implicit_callees(function: &Function, block: Block) -> impl Iterator<Item = &'static str> {
    let data = &function.blocks[block];
    let ops = data.insts.iter().map(|&value| function[value].op);
    let name = function.name.strip_prefix(nytrix_nyir::Module::RUNTIME_PREFIX);
    let has_stack = block == Function::ENTRY && matches!(name, Some("collect" | stack::SET_UP));
    ops.filter_map(Op::helper)
        .chain((data.terminator == Terminator::Throw).then_some(panics::REPORT))
        .chain(has_stack.then_some(roots::OVERFLOW))
}

//! The passes that every level ends with. They leave only what a backend has to know: no tagging,
//! no allocation, no unwinding, and every root in the shadow stack.

pub mod expand;
pub mod panics;
pub mod roots;

use nytrix_nyir::{Block, Function, Op, Terminator};

/// The runtime functions that these passes will make `block` call.
pub fn implicit_callees(function: &Function, block: Block) -> impl Iterator<Item = &'static str> {
    let data = &function.blocks[block];
    let ops = data.insts.iter().map(|&value| function[value].op);
    let is_collector = block == Function::ENTRY
        && function.name.strip_prefix(nytrix_nyir::Module::RUNTIME_PREFIX) == Some("collect");
    ops.filter_map(Op::helper)
        .chain((data.terminator == Terminator::Throw).then_some(panics::REPORT))
        .chain(is_collector.then_some(roots::OVERFLOW))
}

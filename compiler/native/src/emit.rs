//! Encodes an allocated function.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::allocate::Allocated;
use crate::code::{Code, Label, Unwind};
use crate::image::Symbol;
use crate::isa::Encode;
use crate::layout::Layout;
use crate::machine::Inst;

/// A function that only lacks its place in the image.
#[derive(Clone, Serialize, Deserialize)]
pub struct Encoded {
    pub code: Code,
    pub alignment: usize,
    /// Each jump table, with its offsets in the code.
    pub tables: Vec<(Symbol, Vec<usize>)>,
}

pub fn emit<I: Encode>(function: &Allocated<I>) -> Result<Encoded, Error> {
    let layout = Layout::of(&function.blocks);
    let write = |code: &mut Code| Writer { code, function, layout: &layout }.function();
    let mut code = Code::assemble(write).ok_or(Error::TooLarge)?;
    let mut tables = Vec::new();
    for block in &function.blocks {
        if let Some((Inst::Dispatch(dispatch), _)) = block.insts.last() {
            let target = |&entry: &usize| Label(layout.destinations[block.successors[entry]]);
            let targets: Vec<_> = dispatch.entries.iter().map(target).collect();
            tables
                .push((dispatch.table, targets.iter().map(|label| code.labels[label.0]).collect()));
            code.tabled.extend(targets);
        }
    }
    let has_loops = layout.is_aligned.contains(&true);
    Ok(Encoded { code, alignment: if has_loops { I::LOOP_ALIGNMENT } else { 16 }, tables })
}

/// A block's label has the block's number.
struct Writer<'a, I: Encode> {
    code: &'a mut Code,
    function: &'a Allocated<I>,
    layout: &'a Layout,
}

impl<I: Encode> Writer<'_, I> {
    fn function(&mut self) {
        let Allocated { blocks, frame } = self.function;
        self.code.labels.resize(blocks.len(), 0);
        I::enter(self.code, frame);
        for (position, &index) in self.layout.order.iter().enumerate() {
            if self.layout.is_aligned[index] {
                let end = self.code.bytes.len();
                I::pad(self.code, end.next_multiple_of(I::LOOP_ALIGNMENT) - end);
            }
            self.code.bind(Label(index));
            let next = self.layout.order.get(position + 1).copied().map(Label);
            for (inst, line) in &blocks[index].insts {
                self.code.set_line(*line);
                self.instruction(inst, &blocks[index].successors, next);
            }
        }
    }

    fn instruction(&mut self, inst: &Inst<I>, successors: &[usize], next: Option<Label>) {
        let code = &mut *self.code;
        let successor = |number: usize| Label(self.layout.destinations[successors[number]]);
        let go_on = |code: &mut Code, target| {
            if next != Some(target) {
                I::jump(code, target);
            }
        };
        match *inst {
            Inst::Own(ref own) => I::own(code, own),
            Inst::Parameters(_) => {}
            Inst::Constant { dst, bits } => I::constant(code, dst, bits),
            Inst::Copy { dst, src } => I::copy(code, dst, src),
            Inst::AddressOf { dst, address } => I::address_of(code, dst, address),
            Inst::AddressOfImport { dst, import } => I::address_of_import(code, dst, import),
            Inst::Load { dst, bytes, address } => I::load(code, dst, bytes, address),
            Inst::Store { src, bytes, address } => I::store(code, src, bytes, address),
            Inst::Call(ref call) => I::call(code, call.callee),
            Inst::Jump => go_on(code, successor(0)),
            Inst::Branch(condition) if next == Some(successor(0)) => {
                I::branch(code, !condition, successor(1));
            }
            Inst::Branch(condition) => {
                I::branch(code, condition, successor(0));
                go_on(code, successor(1));
            }
            Inst::Dispatch(ref dispatch) => I::jump_to(code, dispatch.destination),
            Inst::Return(_) => {
                code.note(Unwind::Leaving);
                I::leave(code, &self.function.frame);
                code.note(Unwind::Left);
            }
            Inst::Trap => I::trap(code),
        }
    }
}

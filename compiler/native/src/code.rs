//! The bytes of one function, with what refers out of them and what describes them.

use serde::{Deserialize, Serialize};

use crate::field::Field;
use crate::image::{Relocation, Route, Symbol};
use crate::machine::{Line, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label(pub usize);

/// What the instruction that ends at some offset did to the frame. Distances go down from where
/// the stack pointer was before the call.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Unwind {
    /// The stack pointer is now this far down.
    Depth(u32),
    /// The same, and the register is saved there.
    Pushed(Reg, u32),
    Saved(Reg, u32),
    /// These two enclose an epilogue, after which the frame is as it was.
    Leaving,
    Left,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Jump {
    pub offset: usize,
    pub target: Label,
    field: Field,
    addend: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Code {
    #[serde(with = "nytrix_base::cache::whole")]
    pub bytes: Vec<u8>,
    pub labels: Vec<usize>,
    pub jumps: Vec<Jump>,
    /// The labels that jump tables lead to.
    pub tabled: Vec<Label>,
    pub relocations: Vec<Relocation>,
    pub unwind: Vec<(usize, Unwind)>,
    /// Where each run of instructions from one line starts.
    pub lines: Vec<(usize, Line)>,
    /// The jumps, by their order, that an earlier attempt found too long for their short form.
    #[serde(skip)]
    far: Vec<bool>,
}

impl Code {
    /// Each attempt lengthens some jumps, which may put others out of reach. After this many, all
    /// are made long.
    const PATIENCE: usize = 8;

    /// Calls `write` until every jump reaches its target. Gives `None` if one never can.
    pub fn assemble(mut write: impl FnMut(&mut Code)) -> Option<Code> {
        let mut far = Vec::new();
        for attempt in 1..=Self::PATIENCE + 1 {
            let mut code = Code { far, ..Code::default() };
            write(&mut code);
            if code.fill_jumps() {
                return Some(code);
            }
            far = if attempt < Self::PATIENCE { code.far } else { vec![true; code.jumps.len()] };
        }
        None
    }

    fn fill_jumps(&mut self) -> bool {
        let mut all_reach = true;
        self.far.resize(self.jumps.len(), false);
        for (jump, is_far) in self.jumps.iter().zip(&mut self.far) {
            let target = self.labels[jump.target.0] as i64 + jump.addend;
            if jump.field.fill(&mut self.bytes[jump.offset..], jump.offset as i64, target).is_none()
            {
                (*is_far, all_reach) = (true, false);
            }
        }
        all_reach
    }

    pub fn put(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0] = self.bytes.len();
    }

    pub fn next_jump_is_far(&self) -> bool {
        self.far.get(self.jumps.len()) == Some(&true)
    }

    /// Says that the bytes which come next are a field that refers to a label.
    pub fn link(&mut self, field: Field, target: Label, addend: i64) {
        self.jumps.push(Jump { offset: self.bytes.len(), target, field, addend });
    }

    /// The same for a symbol.
    pub fn refer(&mut self, field: Field, route: Route, symbol: Symbol, addend: i64) {
        self.relocations.push(Relocation {
            offset: self.bytes.len(),
            field,
            route,
            symbol,
            addend,
        });
    }

    pub fn note(&mut self, step: Unwind) {
        self.unwind.push((self.bytes.len(), step));
    }

    /// Code that has no line of its own counts toward the one before it.
    pub fn set_line(&mut self, line: Option<Line>) {
        if let Some(line) = line
            && self.lines.last().is_none_or(|&(_, last)| last != line)
        {
            self.lines.pop_if(|(offset, _)| *offset == self.bytes.len());
            self.lines.push((self.bytes.len(), line));
        }
    }
}

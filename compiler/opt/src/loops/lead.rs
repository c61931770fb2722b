//! A loop that runs ahead of another, and does several of its passes at a time. It always leaves
//! the last pass to the original, so the code after that needs no change.

use nytrix_nyir::{BinaryOp, Block, Condition, Function, Hint, Inst, Op, Terminator, Type, Value};

use super::Loop;
use super::evolution::{Evolution, Race};
use crate::emit::Emitter;

pub struct Lead {
    /// Where the tests that decide whether it runs go, and then what it needs beforehand.
    pub before: Block,
    /// Goes straight to the original loop.
    pub skip: Block,
    /// The first block of a round, and the last.
    pub body: Block,
    pub latch: Block,
    /// Leaves to the original loop a round that has had no effect yet.
    pub give_up: Block,
    pub after: Block,
    /// How often the body runs; at least once.
    rounds: Value,
    /// Each PHI of the original, and what it is at the start of a round and after the last.
    handed_over: Vec<[Value; 3]>,
}

impl Lead {
    /// `width` is the number of passes at a time.
    pub fn new(function: &mut Function, evolution: &mut Evolution, race: Race, width: i64) -> Self {
        let [skip, body, give_up, after] = [(); 4].map(|()| function.add_block());
        let mut emitter = Emitter::new(function, evolution.inside.preheader);
        let back_edges = evolution.back_edges(&mut emitter, race, skip);
        let rounds = emitter.by(BinaryOp::DivUnsigned, back_edges, width);
        let zero = emitter.int(0);
        let has_work = emitter.compare(Condition::NotEqual, rounds, zero);
        emitter.require(has_work, skip);
        let (before, handed_over) = (emitter.block, Vec::new());
        Self { before, skip, body, latch: body, give_up, after, rounds, handed_over }
    }

    /// Adds a PHI to the body. It is for [`Self::carry`] to give it its next value.
    pub fn add_phi(&self, function: &mut Function, start: Value) -> Value {
        function.add_phi(self.body, Inst::phi(function.type_of(start), [(self.before, start)]))
    }

    pub fn carry(&self, function: &mut Function, phi: Value, next: Value) {
        function[phi].add_input(self.latch, next);
    }

    pub fn hand_over(&mut self, original_phi: Value, at_start: Value, at_end: Value) {
        self.handed_over.push([original_phi, at_start, at_end]);
    }

    /// Closes the loop, and puts it on the way to the original.
    pub fn finish(self, function: &mut Function, original: &Loop) {
        let left = self.add_phi(function, self.rounds);
        let mut emitter = Emitter::new(function, self.latch);
        let (next, zero) = (emitter.by(BinaryOp::Add, left, -1), emitter.int(0));
        let goes_on = emitter.emit(Op::Compare(Condition::NotEqual), &[next, zero], Type::I32);
        self.carry(function, left, next);

        let join = function.add_block();
        function.blocks[self.before].terminator = Terminator::Jump(self.body);
        function.blocks[self.latch].terminator =
            Terminator::Branch(goes_on, [self.body, self.after]);
        for way in [self.skip, self.give_up, self.after] {
            function.blocks[way].terminator = Terminator::Jump(join);
        }
        function.blocks[join].terminator = Terminator::Jump(original.header);
        for [phi, at_start, at_end] in self.handed_over {
            let [start, _] = original.inputs(function, phi);
            let inputs = [(self.skip, start), (self.give_up, at_start), (self.after, at_end)];
            let joined = function.add_phi(join, Inst::phi(function.type_of(phi), inputs));
            function[phi].add_input(join, joined);
        }
        function.append(original.header, Inst::new(Op::Hint(Hint::Remainder), &[], None));
    }
}

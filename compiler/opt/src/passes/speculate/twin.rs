//! Gives the hot blocks of a function their slow twins, and puts shortcuts in the originals. A test
//! that fails goes to the start of its block's twin, so nothing with an effect may precede it.

use nytrix_nyir::analysis::Loops;
use nytrix_nyir::object::Kinds;
use nytrix_nyir::{
    Block, Function, Hint, Inst, Op, Scalar, Table, Terminator, Type, UnaryOp, Value,
};
use rustc_hash::FxHashMap;

use super::loops_of;
use super::shortcuts::{Passing, Plan, Shortcuts};
use crate::duplicate::{Copies, Duplicator, pinned_blocks};
use crate::emit::Emitter;
use crate::loops::innermost_bodies;
use crate::passes::{copies, simplify, tags};
use crate::rewrite::Replacements;
use crate::splice::inline_call;

struct Builder<'a> {
    function: &'a mut Function,
    plans: &'a FxHashMap<Value, Plan>,
    shortcuts: &'a Shortcuts,
    twins: Copies,
    /// The operands that were tested before the loop that a block is in, and what they became.
    tested: FxHashMap<(Block, Value, Passing), Value>,
    results: Replacements,
}

pub fn build(
    function: &mut Function,
    everywhere: bool,
    plans: &FxHashMap<Value, Plan>,
    shortcuts: &Shortcuts,
    number_in: impl Fn(Value) -> Option<Scalar>,
) {
    split_after_effects(function, plans, shortcuts);
    let (loops, homes) = (loops_of(function), function.homes());
    let is_hot = |&block: &Block| everywhere || loops.around(block).next().is_some();
    let hot: Vec<_> = function.blocks.keys().filter(is_hot).collect();
    if pinned_blocks(function).values().any(|&pinned| pinned) {
        return;
    }
    let innermost = innermost_bodies(function, &loops);
    let numbers =
        |header| function.phis(header).iter().filter_map(|&phi| Some((phi, number_in(phi)?)));
    let carried: Vec<Vec<_>> = innermost.iter().map(|body| numbers(body[0]).collect()).collect();

    let originals = function.blocks.keys();
    let mut duplicator = Duplicator::new(function, hot.iter().copied());
    let twins = duplicator.copy(function, &hot);
    let (tested, results) = Default::default();
    let mut builder = Builder { function, plans, shortcuts, twins, tested, results };
    let mut restarts: Table<Block, Option<Block>> = Table::new();
    for (body, carried) in innermost.iter().zip(carried) {
        restarts[body[0]] = Some(builder.test_before_loop(body, &carried, &duplicator, &homes));
    }
    originals.for_each(|block| builder.enter_loops(block, &loops, &restarts));
    for block in hot {
        builder.take_shortcuts(block, loops.around(block).next());
    }
    builder.results.apply(function);
    duplicator.finish(function);
    // The PHIs must lose their tags before a tag of what was just untagged cancels.
    copies::run(function);
    tags::run(function);
    simplify(function);
}

fn split_after_effects(
    function: &mut Function,
    plans: &FxHashMap<Value, Plan>,
    shortcuts: &Shortcuts,
) {
    for block in function.blocks.keys() {
        let (mut starts, mut has_effect) = (Vec::new(), false);
        for (index, value) in function.blocks[block].insts.iter().enumerate() {
            if plans.contains_key(value) && std::mem::take(&mut has_effect) {
                starts.push(index);
            }
            has_effect |= match plans.get(value).and_then(|plan| plan.shortcut) {
                Some(shortcut) => shortcuts[shortcut].writes,
                None => function[*value].op.has_effect(),
            };
        }
        starts.into_iter().rev().for_each(|index| _ = function.split_block(block, index));
    }
    function.tidy();
}

/// Goes to `slow` unless `operand` is what `passing` takes it for.
fn convert(emitter: &mut Emitter, operand: Value, passing: Passing, slow: Block) -> Value {
    let (kinds, op, ty) = match passing {
        Passing::AsItIs => return operand,
        Passing::Untagged(scalar) => {
            (scalar.kinds(), Op::Untag(scalar), scalar.raw_type(emitter.function.pointer))
        }
        Passing::IntAsFloat => (Kinds::INT, Op::Untag(Scalar::Int), Type::I64),
        Passing::Narrowed(kinds) => (kinds, Op::Narrow(kinds), Type::Val),
    };
    let test = emitter.emit(Op::Is(kinds), &[operand], Type::I32);
    emitter.require(test, slow);
    let converted = emitter.emit(op, &[operand], ty);
    match passing {
        Passing::IntAsFloat => {
            emitter.emit(Op::Unary(UnaryOp::IntToFloat), &[converted], Type::F64)
        }
        _ => converted,
    }
}

impl Builder<'_> {
    fn has_shortcut(&self, call: Value) -> bool {
        self.plans.get(&call).is_some_and(|plan| plan.shortcut.is_some())
    }

    fn way_to_twin(&mut self, block: Block) -> Block {
        let way = self.function.add_block();
        self.function.append(way, Inst::new(Op::Hint(Hint::Cold), &[], None));
        self.function.blocks[way].terminator = Terminator::Jump(self.twins.of(block));
        way
    }

    /// Tests once what an innermost loop starts with, and what it does not change. Gives the block
    /// by which the loop is entered from now on.
    fn test_before_loop(
        &mut self,
        body: &[Block],
        carried: &[(Value, Scalar)],
        duplicator: &Duplicator,
        homes: &Table<Value, Block>,
    ) -> Block {
        let (header, restart) = (body[0], self.function.add_block());
        let slow = self.way_to_twin(header);
        let insts = body.iter().flat_map(|&block| &self.function.blocks[block].insts);
        let planned =
            insts.filter_map(|call| Some((&self.function[*call].args, self.plans.get(call)?)));
        let operands =
            planned.flat_map(|(args, plan)| args.iter().copied().zip(plan.operands.clone()));
        let fixed: Vec<_> =
            operands.filter(|(operand, _)| body.binary_search(&homes[*operand]).is_err()).collect();

        let mut emitter = Emitter::new(self.function, restart);
        for (operand, passing) in fixed {
            let entry = self.tested.entry((header, operand, passing));
            entry.or_insert_with(|| convert(&mut emitter, operand, passing, slow));
        }
        let mut starts = Vec::new();
        for &(phi, scalar) in carried {
            let Some(slot) = duplicator.slot_of(phi) else { continue };
            let start = emitter.emit(Op::SlotGet(slot), &[], Type::Val);
            starts.push((
                slot,
                scalar,
                convert(&mut emitter, start, Passing::Untagged(scalar), slow),
            ));
        }
        for (slot, scalar, raw) in starts {
            let tagged = emitter.emit(Op::Tag(scalar), &[raw], Type::Val);
            emitter.emit(Op::SlotSet(slot), &[tagged], None);
        }
        emitter.jump(header);
        restart
    }

    /// Leads the edges of `block` and its twin that go to the top of a loop to the fast code.
    fn enter_loops(&mut self, block: Block, loops: &Loops, restarts: &Table<Block, Option<Block>>) {
        let (terminator, twin) = (self.function.blocks[block].terminator, self.twins.of(block));
        for &header in terminator.successors().iter().filter(|&&next| loops.is_header(next)) {
            let entry = restarts[header].unwrap_or(header);
            self.function.blocks[twin].terminator.retarget(self.twins.of(header), entry);
            if block < header {
                self.function.blocks[block].terminator.retarget(header, entry);
            }
        }
    }

    fn take_shortcuts(&mut self, mut block: Block, header: Option<Block>) {
        if !self.function.blocks[block].insts.iter().any(|value| self.plans.contains_key(value)) {
            return;
        }
        let (slow, data) = (self.way_to_twin(block), &self.function.blocks[block]);
        let last_call = data.insts.iter().rfind(|&&value| self.function[value].op.is_call());
        let terminator = match data.terminator {
            // What panics does so in the twin.
            Terminator::Unwind([normal, _])
                if last_call.is_some_and(|&call| self.has_shortcut(call)) =>
            {
                Terminator::Jump(normal)
            }
            terminator => terminator,
        };
        for value in std::mem::take(&mut self.function.blocks[block].insts) {
            if let Some(plan) = self.plans.get(&value) {
                block = self.take_shortcut(block, value, plan, header, slow);
            }
            if self.function[value].ty.is_some() || !self.has_shortcut(value) {
                self.function.blocks[block].insts.push(value);
            }
        }
        self.function.blocks[block].terminator = terminator;
    }

    /// Makes `call` give the result of the shortcut, which goes at the end of `block`. Gives the
    /// block in which the code goes on.
    fn take_shortcut(
        &mut self,
        block: Block,
        call: Value,
        plan: &Plan,
        header: Option<Block>,
        slow: Block,
    ) -> Block {
        let mut emitter = Emitter::new(self.function, block);
        let mut args = emitter.function[call].args.clone();
        for (arg, &passing) in args.iter_mut().zip(&plan.operands) {
            let tested = header.and_then(|header| self.tested.get(&(header, *arg, passing)));
            *arg = tested.copied().unwrap_or_else(|| convert(&mut emitter, *arg, passing, slow));
        }
        let Some(shortcut) = plan.shortcut.map(|index| &self.shortcuts[index]) else {
            emitter.function[call].args = args;
            return emitter.block;
        };
        let result = emitter.emit(emitter.function[call].op, &args, shortcut.code.result);
        let (block, next) = (emitter.block, self.function.add_block());
        self.function[result].site = self.function[call].site;
        self.function.blocks[block].terminator = Terminator::Unwind([next, slow]);
        let position = self.function.blocks[block].insts.len() - 1;
        inline_call(self.function, block, position, &shortcut.code, &mut self.results);

        self.function[call].op = shortcut.untagged.map_or(Op::Unary(UnaryOp::Bitcast), Op::Tag);
        self.function[call].args = [result][..].into();
        next
    }
}

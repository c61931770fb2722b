//! Tags a value where the tag is needed, if that is only on cold paths or after the loop.

use nytrix_nyir::analysis::{Cfg, Loops};
use nytrix_nyir::{Block, Function, Op, Table, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::facts::Facts;

pub fn run(function: &mut Function, facts: &Facts) {
    let is_tag = |function: &Function, value: Value| matches!(function[value].op, Op::Tag(_));
    if function.blocks.len() == 1 || !function.insts().any(|value| is_tag(function, value)) {
        return;
    }
    let cfg = Cfg::of(function);
    let loops = Loops::in_graph(function, &cfg);
    let (cold, homes) = (facts.cold_blocks(function, &cfg), function.homes());
    let is_rarer = |tag: Value, at: Block| {
        let innermost = loops.around(homes[tag]).next();
        let has_left = innermost.is_some_and(|header| !loops.contains(header, at));
        let has_entered =
            loops.around(at).next().is_some_and(|header| !loops.contains(header, homes[tag]));
        !cold[homes[tag]] && (cold[at] || (has_left && !has_entered))
    };

    let mut stays: Table<Value, bool> = Table::with_capacity(function.values.len());
    for (block, data) in function.blocks.iter() {
        for inst in data.insts.iter().map(|&value| &function[value]) {
            for (index, &tag) in
                inst.args.iter().enumerate().filter(|(_, arg)| is_tag(function, **arg))
            {
                let on_rare_edge = inst.from.get(index).is_some_and(|&from| is_rarer(tag, from));
                // Nothing that may collect can stand among an object's `init`s.
                stays[tag] |=
                    !(on_rare_edge || is_rarer(tag, block)) || matches!(inst.op, Op::Init(_));
            }
        }
        let returned = data.terminator.operand().filter(|&operand| is_tag(function, operand));
        returned.into_iter().for_each(|tag| stays[tag] |= !is_rarer(tag, block));
    }
    let sinks: Table<Value, bool> =
        function.insts().map(|value| (value, is_tag(function, value) && !stays[value])).collect();
    if sinks.values().any(|&sinks| sinks) {
        let mut sinker = Sinker { function, sinks, copies: FxHashMap::default() };
        sinker.function.blocks.keys().for_each(|block| sinker.before_uses(block));
        sinker.function.blocks.keys().for_each(|block| sinker.on_edges(block));
        function.tidy();
    }
}

struct Sinker<'a> {
    function: &'a mut Function,
    sinks: Table<Value, bool>,
    copies: FxHashMap<(Block, Value), Value>,
}

impl Sinker<'_> {
    fn at_end_of(&mut self, block: Block, operand: Value) -> Value {
        if !self.sinks[operand] {
            return operand;
        }
        let function = &mut *self.function;
        *self
            .copies
            .entry((block, operand))
            .or_insert_with(|| function.append(block, function[operand].clone()))
    }

    fn before_uses(&mut self, block: Block) {
        let phis = self.function.phis(block).len();
        for value in self.function.blocks[block].insts.split_off(phis) {
            for index in 0..self.function[value].args.len() {
                let operand = self.function[value].args[index];
                self.function[value].args[index] = self.at_end_of(block, operand);
            }
            if !self.sinks[value] {
                self.function.blocks[block].insts.push(value);
            }
        }
        if let Terminator::Return(Some(result)) = self.function.blocks[block].terminator {
            let result = self.at_end_of(block, result);
            self.function.blocks[block].terminator = Terminator::Return(Some(result));
        }
    }

    fn on_edges(&mut self, block: Block) {
        for phi in self.function.phis(block).to_vec() {
            for index in 0..self.function[phi].args.len() {
                let (mut from, input) =
                    (self.function[phi].from[index], self.function[phi].args[index]);
                if self.sinks[input] && self.function.successors(from).len() > 1 {
                    from = self.function.split_edge(from, block);
                }
                self.function[phi].args[index] = self.at_end_of(from, input);
            }
        }
    }
}

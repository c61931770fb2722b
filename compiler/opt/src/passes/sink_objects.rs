//! Makes an object in the one block that uses it, so that the other paths allocate nothing.

use nytrix_nyir::analysis::{Cfg, Loops};
use nytrix_nyir::{Block, Function, Op, Table, Value};

#[derive(Clone, Copy, Default, PartialEq)]
enum Used {
    #[default]
    Nowhere,
    OnlyIn(Block),
    Widely,
}

pub fn run(function: &mut Function) {
    let is_new = |value: Value| matches!(function[value].op, Op::New(_));
    if function.blocks.len() == 1 || !function.insts().any(is_new) {
        return;
    }
    let (uses, cfg) = (uses(function), Cfg::of(function));
    let loops = Loops::in_graph(function, &cfg);
    if loops.irreducible {
        return;
    }
    let mut arriving: Table<Block, Vec<Value>> = Table::new();
    for home in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[home].insts);
        insts.retain(|&value| {
            let object =
                if let Op::Init(_) = function[value].op { function[value].args[0] } else { value };
            let Used::OnlyIn(user) = uses[object] else { return true };
            // In another loop, one object would become many.
            let moves = user != home
                && loops.around(user).next().is_none_or(|header| loops.contains(header, home));
            arriving[user].extend(moves.then_some(value));
            !moves
        });
        function.blocks[home].insts = insts;
    }
    for (block, moved) in arriving.iter() {
        let start = function.phis(block).len();
        function.blocks[block].insts.splice(start..start, moved.iter().copied());
    }
}

/// For each new object. Its own `init`s do not count.
fn uses(function: &Function) -> Table<Value, Used> {
    let mut uses = Table::new();
    let mut note = |operand: Value, used: Used| {
        if matches!(function[operand].op, Op::New(_)) {
            let is_alike = uses[operand] == Used::Nowhere || uses[operand] == used;
            uses[operand] = if is_alike { used } else { Used::Widely };
        }
    };
    for (block, data) in function.blocks.iter() {
        for inst in data.insts.iter().map(|&value| &function[value]) {
            let own = usize::from(matches!(inst.op, Op::Init(_)));
            let used = if inst.op == Op::Phi { Used::Widely } else { Used::OnlyIn(block) };
            inst.args[own..].iter().for_each(|&arg| note(arg, used));
        }
        data.terminator
            .operand()
            .into_iter()
            .for_each(|operand| note(operand, Used::OnlyIn(block)));
    }
    uses
}

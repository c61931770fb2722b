//! Chooses the values that are computed where they are used, and so need no local.

use nytrix_nyir::{BinaryOp, Block, Function, Op, Table, Terminator, Value};

/// Emitting a tree recurses this deep.
const MAX_DEPTH: u8 = 24;

pub struct Trees {
    folded: Table<Value, bool>,
}

/// Where a value will be computed.
#[derive(Clone, Copy, Default)]
struct Place {
    /// How many effects of the block come after it.
    effects_after: u32,
    depth: u8,
}

/// What is computed after a block's last instruction: the operand of its terminator, or the inputs
/// of the PHIs that it jumps to.
pub fn used_at_end(function: &Function, block: Block) -> impl Iterator<Item = Value> {
    let terminator = function.blocks[block].terminator;
    let phis = match terminator {
        Terminator::Jump(target) => function.phis(target),
        _ => &[],
    };
    let inputs = phis.iter().filter_map(move |&phi| function[phi].input_from(block));
    terminator.operand().into_iter().chain(inputs)
}

/// For an address that is a constant distance into static data, the data and the distance.
pub fn fixed_address(function: &Function, value: Value) -> Option<(Op, u64)> {
    match (function[value].op, &function[value].args[..]) {
        (Op::Binary(BinaryOp::Add), &[data, distance])
            if matches!(function[data].op, Op::Data(_)) =>
        {
            Some((function[data].op, function.as_constant(distance)?))
        }
        _ => None,
    }
}

impl Trees {
    /// A value folds into its only user in the same block, if no effect between them can change it.
    pub fn of(function: &Function) -> Self {
        let uses = function.use_counts();
        let mut folded = Table::with_capacity(function.values.len());
        let mut users: Table<Value, Option<(Block, Place)>> =
            Table::with_capacity(function.values.len());
        for (block, data) in function.blocks.iter() {
            used_at_end(function, block)
                .for_each(|operand| users[operand] = Some((block, Place::default())));
            let mut effects_after = 0;
            // What the instruction after the current one takes, if that stays where it is.
            let mut next_operands = data.terminator.operand().into_iter().collect::<Vec<_>>();
            for &value in
                data.insts.iter().rev().take_while(|&&value| function[value].op != Op::Phi)
            {
                let op = function[value].op;
                let user = users[value]
                    .filter(|(home, _)| *home == block)
                    .map(|(_, place)| place)
                    .filter(|user| uses[value] == 1 && user.depth < MAX_DEPTH)
                    .filter(|user| {
                        let undisturbed = user.effects_after == effects_after;
                        op.is_pure()
                            || (undisturbed && (!op.has_effect() || next_operands.contains(&value)))
                    });
                folded[value] = user.is_some() || fixed_address(function, value).is_some();
                effects_after += u32::from(op.has_effect());
                let place = match user {
                    Some(user) if !op.has_effect() => Place { depth: user.depth + 1, ..user },
                    _ => Place { effects_after, depth: user.map_or(0, |user| user.depth + 1) },
                };
                next_operands.clear();
                next_operands.extend(function[value].args.iter().filter(|_| user.is_none()));
                function[value].args.iter().for_each(|&arg| users[arg] = Some((block, place)));
            }
        }
        Self { folded }
    }

    pub fn is_folded(&self, value: Value) -> bool {
        self.folded[value]
    }

    /// Calls `visit` with each value in a local that computing `operand` reads.
    pub fn leaves(&self, function: &Function, operand: Value, visit: &mut impl FnMut(Value)) {
        if self.folded[operand] {
            function[operand].args.iter().for_each(|&arg| self.leaves(function, arg, visit));
        } else if self.needs_local(function, operand) {
            visit(operand);
        }
    }

    pub fn needs_local(&self, function: &Function, value: Value) -> bool {
        let op = function[value].op;
        !self.folded[value] && (!op.floats() || matches!(op, Op::Param(_)))
    }
}

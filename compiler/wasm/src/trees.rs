//! Chooses the values that are computed where they are used, and so need no local.

use nytrix_nyir::{Function, Op, Table, Terminator, Value};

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

impl Trees {
    /// A value folds into its only user in the same block, if no effect between them can change it.
    pub fn of(function: &Function) -> Self {
        let uses = function.use_counts();
        let mut folded = Table::with_capacity(function.values.len());
        for (block, data) in function.blocks.iter() {
            let mut users = rustc_hash::FxHashMap::default();
            let mut at_end: Vec<_> = data.terminator.operand().into_iter().collect();
            if let Terminator::Jump(target) = data.terminator {
                at_end.extend(
                    function.phis(target).iter().filter_map(|&phi| function[phi].input_from(block)),
                );
            }
            users.extend(at_end.into_iter().map(|operand| (operand, Place::default())));
            let mut effects_after = 0;
            // What the instruction after the current one takes, if that stays where it is.
            let mut next_operands = data.terminator.operand().into_iter().collect::<Vec<_>>();
            for &value in
                data.insts.iter().rev().take_while(|&&value| function[value].op != Op::Phi)
            {
                let op = function[value].op;
                let user = users
                    .get(&value)
                    .filter(|user| uses[value] == 1 && user.depth < MAX_DEPTH)
                    .filter(|user| {
                        let undisturbed = user.effects_after == effects_after;
                        op.is_pure()
                            || (undisturbed && (!op.has_effect() || next_operands.contains(&value)))
                    });
                folded[value] = user.is_some();
                effects_after += u32::from(op.has_effect());
                let place = match user {
                    Some(user) if !op.has_effect() => Place { depth: user.depth + 1, ..*user },
                    _ => Place { effects_after, depth: user.map_or(0, |user| user.depth + 1) },
                };
                next_operands.clear();
                next_operands.extend(function[value].args.iter().filter(|_| user.is_none()));
                users.extend(function[value].args.iter().map(|&arg| (arg, place)));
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

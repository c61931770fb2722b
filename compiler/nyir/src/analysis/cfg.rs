//! Predecessors and dominators.

use smallvec::SmallVec;

use crate::{Block, FuncId, Function, Hint, Op, Table, Terminator};

pub struct Cfg {
    predecessors: Table<Block, SmallVec<[Block; 4]>>,
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        let mut predecessors: Table<Block, SmallVec<_>> =
            Table::with_capacity(function.blocks.len());
        for block in function.blocks.keys() {
            function.successors(block).iter().for_each(|&next| predecessors[next].push(block));
        }
        Self { predecessors }
    }

    /// In the order of the blocks.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// The blocks from which a `return` can be reached.
    pub fn returning_blocks(&self, function: &Function) -> Table<Block, bool> {
        let returns =
            |block: &Block| matches!(function.blocks[*block].terminator, Terminator::Return(_));
        let mut pending: Vec<_> = function.blocks.keys().filter(returns).collect();
        let mut returning = Table::with_capacity(function.blocks.len());
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut returning[block], true) {
                pending.extend(self.predecessors(block));
            }
        }
        returning
    }
}

/// The blocks that are marked cold, call a cold function, lead only to a panic, or are reached only from such.
pub fn cold_blocks(
    function: &Function,
    cfg: &Cfg,
    is_cold: impl Fn(FuncId) -> bool,
) -> Table<Block, bool> {
    let mut cold: Table<Block, bool> = Table::with_capacity(function.blocks.len());
    for (block, data) in function.blocks.iter().rev() {
        let calls_cold = |&value: &crate::Value| match function[value].op {
            Op::Call(callee) => is_cold(callee),
            op => op == Op::Hint(Hint::Cold),
        };
        let dead_end = match data.terminator {
            Terminator::Return(_) => false,
            terminator => terminator.successors().iter().all(|&next| cold[next]),
        };
        cold[block] = dead_end || data.insts.iter().any(calls_cold);
    }
    // A program that ends in `exit` is not cold from its start.
    if cold[Function::ENTRY] {
        cold.clear();
    }
    for block in function.blocks.keys().skip(1) {
        cold[block] |=
            cfg.predecessors(block).iter().filter(|&&from| from < block).all(|&from| cold[from]);
    }
    cold
}

/// A step of a walk over the dominator tree.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(Block),
    Leave,
}

pub struct Dominators {
    parents: Table<Block, Block>,
    /// Each block's number in a preorder of the tree, and how many blocks are below it.
    spans: Table<Block, (u32, u32)>,
}

impl Dominators {
    /// By Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut parents: Table<Block, Block> = Table::with_capacity(function.blocks.len());
        let (mut first_round, mut changed, has_cycle) = (true, true, function.has_cycle());
        while std::mem::take(&mut changed) {
            for block in function.blocks.keys().skip(1) {
                let known = cfg
                    .predecessors(block)
                    .iter()
                    .rev()
                    .filter(|&&from| !first_round || from < block);
                let parent = known
                    .copied()
                    .reduce(|a, b| common_ancestor(&parents, a, b))
                    .unwrap_or_default();
                changed |= if first_round { has_cycle } else { parents[block] != parent };
                parents[block] = parent;
            }
            first_round = false;
        }

        // A parent comes before its children, so neither sweep needs a stack.
        let mut spans: Table<Block, (u32, u32)> = Table::with_capacity(function.blocks.len());
        for block in function.blocks.keys().skip(1).rev() {
            spans[parents[block]].1 += spans[block].1 + 1;
        }
        let mut taken: Table<Block, u32> = Table::with_capacity(function.blocks.len());
        for block in function.blocks.keys().skip(1) {
            let parent = parents[block];
            spans[block].0 = spans[parent].0 + taken[parent] + 1;
            taken[parent] += spans[block].1 + 1;
        }
        Self { parents, spans }
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: Block) -> Block {
        self.parents[block]
    }

    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (number, descendants) = self.spans[above];
        self.spans[below].0.wrapping_sub(number) <= descendants
    }

    /// The numbers, in a preorder of the tree, of the block and of those that it dominates.
    pub fn span(&self, block: Block) -> std::ops::Range<u32> {
        let (number, descendants) = self.spans[block];
        number..number + descendants + 1
    }

    /// Children are entered in the order of the blocks.
    pub fn walk(&self, function: &Function) -> Vec<Visit> {
        let mut preorder = vec![Function::ENTRY; function.blocks.len()];
        function.blocks.keys().for_each(|block| preorder[self.spans[block].0 as usize] = block);
        let (mut walk, mut open) = (Vec::with_capacity(preorder.len() * 2), Vec::new());
        for block in preorder {
            while open.pop_if(|above| !self.dominates(*above, block)).is_some() {
                walk.push(Visit::Leave);
            }
            open.push(block);
            walk.push(Visit::Enter(block));
        }
        walk.extend(open.iter().map(|_| Visit::Leave));
        walk
    }
}

fn common_ancestor(parents: &Table<Block, Block>, mut a: Block, mut b: Block) -> Block {
    while a != b {
        if a > b { a = parents[a] } else { b = parents[b] }
    }
    a
}

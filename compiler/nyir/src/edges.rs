//! Changes to a function's edges that keep its PHIs right.

use cranelift_entity::PrimaryMap;

use crate::Table;
use crate::{Block, BlockData, Function, Terminator};

impl Function {
    /// Tells the PHIs of `block` that the edge from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for index in 0..self.phis(block).len() {
            let from = &mut self.values[self.blocks[block].insts[index]].from;
            from.iter_mut().filter(|from| **from == old).for_each(|from| *from = new);
        }
    }

    /// Gives `block` a new edge from `new`, on which its PHIs take what they take from `like`.
    pub fn copy_predecessor(&mut self, block: Block, like: Block, new: Block) {
        for index in 0..self.phis(block).len() {
            let phi = &mut self.values[self.blocks[block].insts[index]];
            phi.input_from(like).into_iter().for_each(|input| phi.add_input(new, input));
        }
    }

    /// Moves the instructions from `index` on, and the terminator, to a new block that follows.
    pub fn split_block(&mut self, block: Block, index: usize) -> Block {
        let insts = self.blocks[block].insts.split_off(index);
        let terminator = self.blocks[block].terminator;
        let rest = self.blocks.push(BlockData { insts, terminator });
        self.blocks[block].terminator = Terminator::Jump(rest);
        terminator.successors().iter().for_each(|&next| self.rename_predecessor(next, block, rest));
        rest
    }

    /// Puts a new, empty block on the edge between two blocks.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let between = self.add_block();
        self.blocks[between].terminator = Terminator::Jump(to);
        self.blocks[from].terminator.retarget(to, between);
        self.rename_predecessor(to, from, between);
        between
    }

    /// Follows any change to the edges: drops the blocks and PHI inputs that nothing reaches, and
    /// numbers the rest in reverse postorder.
    pub fn tidy(&mut self) {
        let order = self.reverse_postorder();
        let mut renumbered: Table<Block, Option<Block>> = Table::with_capacity(self.blocks.len());
        for (index, &block) in order.iter().enumerate() {
            renumbered[block] = Some(Block::from_u32(index as u32));
        }
        for &block in &order {
            for index in 0..self.phis(block).len() {
                let phi = &mut self.values[self.blocks[block].insts[index]];
                let mut kept = 0;
                for input in 0..phi.from.len() {
                    let from = phi.from[input];
                    if let Some(new) = renumbered[from]
                        && self.blocks[from].terminator.successors().contains(&block)
                    {
                        (phi.from[kept], phi.args[kept]) = (new, phi.args[input]);
                        kept += 1;
                    }
                }
                phi.from.truncate(kept);
                phi.args.truncate(kept);
            }
        }
        let mut old = std::mem::replace(&mut self.blocks, PrimaryMap::with_capacity(order.len()));
        for block in order {
            let mut data = std::mem::take(&mut old[block]);
            for target in data.terminator.successors_mut() {
                *target = renumbered[*target].unwrap_or(*target);
            }
            self.blocks.push(data);
        }
    }

    fn reverse_postorder(&self) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut seen = Table::with_capacity(self.blocks.len());
        let mut path = vec![(Self::ENTRY, 0)];
        seen[Self::ENTRY] = true;
        while let Some((block, visited)) = path.pop() {
            // Visiting the last successor first puts the first one earlier in the result.
            let Some(&next) = self.successors(block).iter().rev().nth(visited) else {
                order.push(block);
                continue;
            };
            path.push((block, visited + 1));
            if !std::mem::replace(&mut seen[next], true) {
                path.push((next, 0));
            }
        }
        order.reverse();
        order
    }
}

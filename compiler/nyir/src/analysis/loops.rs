//! Natural loops. A loop is named by its header.

use super::{Cfg, Dominators};
use crate::{Block, Function, Table};

pub struct Loops {
    innermost: Table<Block, Option<Block>>,
    parents: Table<Block, Option<Block>>,
    /// Whether some cycle has more than one entry. Such a cycle is not a loop here.
    pub irreducible: bool,
}

impl Loops {
    pub fn of(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops = Self { innermost: Table::new(), parents: Table::new(), irreducible: false };
        // Inner loops have later headers, so they are found first.
        for header in function.blocks.keys().rev() {
            let retreating =
                cfg.predecessors(header).iter().copied().filter(|&from| from >= header);
            let (mut pending, others): (Vec<_>, Vec<_>) =
                retreating.partition(|&from| dominators.dominates(header, from));
            loops.irreducible |= !others.is_empty();
            if !pending.is_empty() {
                loops.innermost[header] = Some(header);
            }
            while let Some(block) = pending.pop() {
                match loops.around(block).last() {
                    Some(outermost) if outermost == header => {}
                    Some(inner) => {
                        loops.parents[inner] = Some(header);
                        pending.extend(cfg.predecessors(inner));
                    }
                    None => {
                        loops.innermost[block] = Some(header);
                        pending.extend(cfg.predecessors(block));
                    }
                }
            }
        }
        loops
    }

    /// For a caller that has no other use for the dominators.
    pub fn in_graph(function: &Function, cfg: &Cfg) -> Self {
        Self::of(function, cfg, &Dominators::of(function, cfg))
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost[block] == Some(block)
    }

    /// The loops that hold `block`, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.innermost[block], |&header| self.parents[header])
    }

    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.around(block).any(|around| around == header)
    }
}

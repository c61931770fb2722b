//! How tall the tree is getting. Every later stage recurses as deep as it is tall.

use nytrix_base::limits;

#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// The level of the rule that is being parsed.
    depth: u32,
    /// The deepest level so far in the innermost chain of operators, or of calls and members.
    deepest: u32,
    /// The links of that chain so far.
    links: u32,
}

impl Nesting {
    pub(super) fn is_too_deep(self) -> bool {
        self.deepest > limits::NESTING
    }

    pub(super) fn inside(self) -> Self {
        Self { depth: self.depth + 1, deepest: self.depth + 1, links: 0 }
    }

    pub(super) fn new_chain(self) -> Self {
        Self { deepest: self.depth, links: 0, ..self }
    }

    /// Goes on after a part that began with [`Self::inside`] or [`Self::new_chain`].
    pub(super) fn after(self, part: Self) -> Self {
        Self { deepest: self.deepest.max(part.deepest), ..self }
    }

    /// A link lies above the operands before it, and may lie above those after it. It takes about
    /// half the stack of a bracket, and the checker cuts longer chains into pieces.
    pub(super) fn add_link(&mut self) {
        self.links += 1;
        if self.links % 2 == 1 && (3..=limits::CHAIN_LINKS + 1).contains(&(self.links as usize)) {
            self.depth += 1;
            self.deepest += 1;
        }
    }
}

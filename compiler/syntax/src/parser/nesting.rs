//! How tall the tree is getting. Every later stage recurses as deep as it is tall.
//!
//! Each construct weighs what it takes of a browser's stack, in the stage where it takes the most.
//! A frame there has room for all that was inlined, so rules that are only one choice are not.

use nytrix_base::limits;

use crate::Kind;

/// A statement, and so each block that holds one.
pub(super) const BLOCK: u32 = 4;
/// A bracket, an argument or a prefix operator.
pub(super) const BRACKET: u32 = 3;
/// A binary operator, or a call, index or member after the first.
const LINK: u32 = 2;
const FIRST_STEP: u32 = 1;

/// The chain of calls and members. Those of the binary operators go by precedence, from 1.
pub(super) const STEPS: usize = 0;
const CHAINS: usize = 8;

/// Of an operand that starts with this token.
pub(super) fn weight_of(kind: Kind) -> u32 {
    match kind {
        // Each of their parts has a weight.
        Kind::Fn | Kind::Lambda => 0,
        Kind::If => 1,
        Kind::Match | Kind::Comptime => BLOCK,
        _ => BRACKET,
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// The weight of all that is around the rule that is being parsed.
    depth: u32,
    /// The most so far in the innermost expression, or in its chain of calls and members.
    deepest: u32,
    /// The links of its chains so far.
    links: [u8; CHAINS],
    /// Pratt parsing reads an operator again at each level that it leaves.
    last_link: usize,
}

impl Nesting {
    pub(super) fn is_too_deep(self) -> bool {
        self.deepest > limits::NESTING * BLOCK
    }

    pub(super) fn inside(self, weight: u32) -> Self {
        Self { depth: self.depth + weight, deepest: self.depth + weight, ..Self::default() }
    }

    pub(super) fn new_chain(self) -> Self {
        self.inside(0)
    }

    /// Goes on after a part that began with [`Self::inside`] or [`Self::new_chain`].
    pub(super) fn after(self, part: Self) -> Self {
        Self { deepest: self.deepest.max(part.deepest), ..self }
    }

    /// A link lies above the operands before it, and may lie above those after it. The checker cuts
    /// long chains into pieces, but a chain of each precedence may lie inside one of the next.
    pub(super) fn add_link(&mut self, chain: usize, position: usize) {
        let links = usize::from(self.links[chain]);
        if std::mem::replace(&mut self.last_link, position) == position
            || links == limits::CHAIN_LINKS
        {
            return;
        }
        let weight = if chain == STEPS && links == 0 { FIRST_STEP } else { LINK };
        self.links[chain] += 1;
        self.depth += weight;
        self.deepest += weight;
    }
}

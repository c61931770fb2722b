//! Jump tables, for chains of blocks that each compare one value with a constant.

use nytrix_nyir::{BinaryOp, Block, Condition, Function, Op, Table, Terminator, Value};
use regalloc2::RegClass;

use super::Selector;
use crate::abi::class_of;
use crate::image::Request;
use crate::isa::{Right, Select};
use crate::machine::{Address, Dispatch, Inst};

const FEWEST_CASES: usize = 6;
const MOST_ENTRIES_PER_CASE: u64 = 4;

#[derive(Clone)]
pub struct Switch {
    subject: Value,
    constants: Vec<i64>,
    /// One for each constant, and then the default.
    pub targets: Vec<Block>,
}

#[derive(Default)]
pub struct Switches {
    /// By the first block of the chain.
    pub at: Table<Block, Option<Switch>>,
    /// The other blocks of the chain, which the table replaces.
    pub is_absorbed: Table<Block, bool>,
}

/// One block of a chain.
#[derive(Clone, Copy)]
struct Link {
    subject: Value,
    constant: i64,
    matched: Block,
    otherwise: Block,
}

impl Link {
    fn at(function: &Function, block: Block) -> Option<Link> {
        let Terminator::Branch(test, [yes, no]) = function.blocks[block].terminator else {
            return None;
        };
        let (matched, otherwise) = match function[test].op {
            Op::Compare(Condition::Equal) => (yes, no),
            Op::Compare(Condition::NotEqual) => (no, yes),
            _ => return None,
        };
        let (subject, constant) = (function[test].args[0], function[test].args[1]);
        let (ty, constant) = (function.type_of(subject), function.as_constant(constant)? as i64);
        let is_word = class_of(ty) == RegClass::Int && ty.bits() == 64;
        is_word.then_some(Link { subject, constant, matched, otherwise })
    }
}

impl Switches {
    /// Takes a function without critical edges, where a link is the only way to the next.
    pub fn of(function: &Function, uses: &Table<Value, u32>) -> Self {
        let only_tests = |block: Block| {
            let data = &function.blocks[block];
            matches!(data.insts[..], [test] if data.terminator.operand() == Some(test) && uses[test] == 1)
        };
        let next = |link: &Link| {
            let next = Link::at(function, link.otherwise)?;
            (next.subject == link.subject && only_tests(link.otherwise)).then_some(next)
        };
        let (mut switches, mut is_seen) = (Self::default(), Table::<Block, bool>::new());
        for block in function.blocks.keys() {
            if is_seen[block] {
                continue;
            }
            let chain: Vec<_> = std::iter::successors(Link::at(function, block), next).collect();
            chain.iter().rev().skip(1).for_each(|link| is_seen[link.otherwise] = true);
            switches.add(block, dense_start(&chain));
        }
        switches
    }

    fn add(&mut self, block: Block, chain: &[Link]) {
        let Some((last, others)) = chain.split_last().filter(|_| chain.len() >= FEWEST_CASES)
        else {
            return;
        };
        others.iter().for_each(|link| self.is_absorbed[link.otherwise] = true);
        self.at[block] = Some(Switch {
            subject: last.subject,
            constants: chain.iter().map(|link| link.constant).collect(),
            targets: chain.iter().map(|link| link.matched).chain([last.otherwise]).collect(),
        });
    }
}

/// The longest start of a chain whose constants lie close together.
fn dense_start(chain: &[Link]) -> &[Link] {
    let (mut least, mut greatest, mut length) = (i64::MAX, i64::MIN, 0);
    for (count, link) in (1..).zip(chain) {
        (least, greatest) = (least.min(link.constant), greatest.max(link.constant));
        if greatest.abs_diff(least) < count as u64 * MOST_ENTRIES_PER_CASE {
            length = count;
        }
    }
    &chain[..length]
}

impl<I: Select> Selector<'_, I> {
    /// The table's last entry is for all that is out of range.
    pub(super) fn switch(&mut self, switch: &Switch) -> Inst<I> {
        let least = switch.constants.iter().copied().min().unwrap_or(0);
        let positions =
            || switch.constants.iter().map(|constant| constant.abs_diff(least) as usize);
        let out_of_range = positions().max().unwrap_or(0) + 1;
        let mut entries = vec![switch.constants.len(); out_of_range + 1];
        // Of equal constants, the first counts.
        positions().enumerate().rev().for_each(|(case, position)| entries[position] = case);

        let mut position = self.reg(switch.subject);
        if least != 0 {
            position = I::integer(self, BinaryOp::Sub, position, Right::Constant(least));
        }
        let limit = self.constant(out_of_range as u64);
        let position = I::unsigned_minimum(self, position, limit);
        let table = self.image.request(Request::Table(entries.len()));
        let first_entry = self.address_of(Address::of(table));
        let offset = self.load(RegClass::Int, 4, Address::indexed(first_entry, position, 2));
        let start = self.address_of(Address::of(self.symbol));
        let destination = I::integer(self, BinaryOp::Add, start, Right::Reg(offset));
        Inst::Dispatch(Box::new(Dispatch { destination, table, entries }))
    }
}

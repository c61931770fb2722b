//! Turns slots into values, by Cytron and others' dominance frontiers. A PHI goes only where its
//! slot is live.

use nytrix_nyir::analysis::{Cfg, Dominators, Visit};
use nytrix_nyir::{Block, Function, Inst, Op, Slot, Table, Value};

use crate::funnel::narrow_merges;
use crate::rewrite::Replacements;

pub fn run(function: &mut Function) {
    if function.slots.is_empty() {
        return;
    }
    let cfg = narrow_merges(function);
    let dominators = Dominators::of(function, &cfg);
    let phis = place_phis(function, &cfg, &dominators);
    rename(function, &dominators, &phis);
    function.slots.clear();
}

fn frontiers(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Table<Block, Vec<Block>> {
    let mut frontiers: Table<Block, Vec<Block>> = Table::new();
    for block in function.blocks.keys() {
        for &from in cfg.predecessors(block) {
            let mut runner = from;
            while runner != dominators.parent(block) && frontiers[runner].last() != Some(&block) {
                frontiers[runner].push(block);
                runner = dominators.parent(runner);
            }
        }
    }
    frontiers
}

fn place_phis(
    function: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
) -> Table<Block, Vec<(Slot, Value)>> {
    let mut setters: Table<Slot, Vec<Block>> = Table::new();
    // The blocks that read a slot before they set it.
    let mut readers: Table<Slot, Vec<Block>> = Table::new();
    for (block, data) in function.blocks.iter() {
        for &value in &data.insts {
            match function[value].op {
                Op::SlotSet(slot) if setters[slot].last() != Some(&block) => {
                    setters[slot].push(block)
                }
                Op::SlotGet(slot) if setters[slot].last() != Some(&block) => {
                    readers[slot].push(block)
                }
                _ => {}
            }
        }
    }
    let frontiers = frontiers(function, cfg, dominators);
    let mut phis: Table<Block, Vec<(Slot, Value)>> = Table::new();
    let [sets, joins, live]: [Marks; 3] = Default::default();
    let mut placement = Placement { cfg, dominators, frontiers, sets, joins, live };
    for slot in function.slots.keys() {
        let (defining, reading) =
            (std::mem::take(&mut setters[slot]), std::mem::take(&mut readers[slot]));
        if reading.is_empty() {
            continue;
        }
        // Most variables are set once, before all that read them. Those need no PHI.
        if let [only] = defining[..]
            && reading.iter().all(|&block| block != only && dominators.dominates(only, block))
        {
            continue;
        }
        for merge in placement.merges_of(slot, defining, reading) {
            phis[merge].push((slot, function.values.push(Inst::phi(function.slots[slot], []))));
        }
    }
    phis
}

/// A mark names the slot that it is about, so the tables need no clearing.
type Marks = Table<Block, Option<Slot>>;

struct Placement<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: Table<Block, Vec<Block>>,
    sets: Marks,
    /// Where different values of the slot meet, and where the result is read.
    joins: Marks,
    live: Marks,
}

impl Placement<'_> {
    /// The blocks that need a PHI. From a read it goes straight to the nearest block that sets the
    /// slot or joins its values, so the blocks in between take no time.
    fn merges_of(
        &mut self,
        slot: Slot,
        defining: Vec<Block>,
        mut reading: Vec<Block>,
    ) -> Vec<Block> {
        defining.iter().for_each(|&block| self.sets[block] = Some(slot));
        let sources = Nearest::of(self.with_joins(slot, defining), self.dominators);
        let join_at_end = |block| sources.above(block).filter(|&it| self.sets[it] != Some(slot));
        let mut merges = Vec::new();
        while let Some(block) = reading.pop() {
            if self.joins[block] != Some(slot) {
                reading.extend(join_at_end(self.dominators.parent(block)));
            } else if self.live[block].replace(slot) != Some(slot) {
                merges.push(block);
                reading
                    .extend(self.cfg.predecessors(block).iter().copied().filter_map(join_at_end));
            }
        }
        merges
    }

    /// Marks the iterated frontier of `sources`, and adds it to them.
    fn with_joins(&mut self, slot: Slot, mut sources: Vec<Block>) -> Vec<Block> {
        let mut next = 0;
        while let Some(&block) = sources.get(next) {
            next += 1;
            for &join in &self.frontiers[block] {
                if self.joins[join].replace(slot) != Some(slot) && self.sets[join] != Some(slot) {
                    sources.push(join);
                }
            }
        }
        sources
    }
}

/// Finds the nearest of some blocks that dominates a given one.
struct Nearest<'a> {
    dominators: &'a Dominators,
    /// The answer from each number of the tree's preorder up to the next.
    stretches: Vec<(u32, Option<Block>)>,
}

impl<'a> Nearest<'a> {
    fn of(mut blocks: Vec<Block>, dominators: &'a Dominators) -> Self {
        nytrix_base::sort_by_key(&mut blocks, |&block| dominators.span(block).start);
        let (mut stretches, mut open) = (vec![(0, None)], Vec::new());
        for next in blocks.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |block| dominators.span(block).start);
            while let Some(left) = open.pop_if(|above| dominators.span(*above).end <= start) {
                stretches.push((dominators.span(left).end, open.last().copied()));
            }
            stretches.push((start, next));
            open.extend(next);
        }
        Self { dominators, stretches }
    }

    fn above(&self, block: Block) -> Option<Block> {
        let number = self.dominators.span(block).start;
        self.stretches[self.stretches.partition_point(|&(start, _)| start <= number) - 1].1
    }
}

fn rename(
    function: &mut Function,
    dominators: &Dominators,
    phis: &Table<Block, Vec<(Slot, Value)>>,
) {
    let mut current: Table<Slot, Option<Value>> = Table::new();
    let mut undo = Vec::new();
    let mut scopes = Vec::new();
    let mut replacements = Replacements::default();
    let read = |function: &mut Function, held: Option<Value>, slot: Slot| {
        held.unwrap_or_else(|| function.constant(function.slots[slot], 0))
    };
    for visit in dominators.walk(function) {
        let Visit::Enter(block) = visit else {
            undo.drain(scopes.pop().unwrap_or(0)..)
                .rev()
                .for_each(|(slot, held)| current[slot] = held);
            continue;
        };
        scopes.push(undo.len());
        undo.extend(phis[block].iter().map(|&(slot, phi)| (slot, current[slot].replace(phi))));
        let mut kept: Vec<_> = phis[block].iter().map(|&(_, phi)| phi).collect();
        for value in std::mem::take(&mut function.blocks[block].insts) {
            match function[value].op {
                Op::SlotGet(slot) => {
                    replacements.insert(value, read(function, current[slot], slot))
                }
                Op::SlotSet(slot) => {
                    undo.push((slot, current[slot].replace(function[value].args[0])))
                }
                _ => kept.push(value),
            }
        }
        function.blocks[block].insts = kept;
        let terminator = function.blocks[block].terminator;
        for &(slot, phi) in terminator.successors().iter().flat_map(|&next| &phis[next]) {
            let input = read(function, current[slot], slot);
            function[phi].add_input(block, input);
        }
    }
    replacements.apply(function);
}

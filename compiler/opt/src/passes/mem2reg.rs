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
    // A mark names the slot that it is about, so the tables need no clearing.
    let [mut sets, mut live, mut merges]: [Table<Block, Option<Slot>>; 3] = Default::default();
    for slot in function.slots.keys() {
        let (mut defining, mut reading) =
            (std::mem::take(&mut setters[slot]), std::mem::take(&mut readers[slot]));
        defining.iter().for_each(|&block| sets[block] = Some(slot));
        while let Some(block) = reading.pop() {
            if live[block].replace(slot) != Some(slot) {
                reading.extend(
                    cfg.predecessors(block).iter().filter(|&&from| sets[from] != Some(slot)),
                );
            }
        }
        while let Some(block) = defining.pop() {
            for &merge in &frontiers[block] {
                if live[merge] == Some(slot) && merges[merge].replace(slot) != Some(slot) {
                    phis[merge]
                        .push((slot, function.values.push(Inst::phi(function.slots[slot], []))));
                    defining.push(merge);
                }
            }
        }
    }
    phis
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

//! Unrolls small loops of one block whose passes can be counted: wholly if they are few, and else
//! in a loop that runs ahead and tests once for several passes.

use nytrix_nyir::{Block, Function, Inst, Op, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::facts::Facts;
use crate::loops::evolution::{Evolution, Race};
use crate::loops::lead::Lead;
use crate::loops::{Loop, Nest};
use crate::place::Place;

/// In instructions, after unrolling.
const LARGEST_LOOP: usize = 48;
const LARGEST_WHOLE: usize = 128;

pub fn run(function: &mut Function, _: &Facts, nest: &Nest) -> bool {
    let mut changed = false;
    for inside in nest.loops.iter().filter(|inside| inside.blocks.len() == 1) {
        let mut evolution = Evolution::of(function, nest, inside);
        let Some(race) = evolution.race(function) else { continue };
        if function.calls_in(inside.header) || inside.is_remainder(function) {
            continue;
        }
        let size = inside.size(function) - function.phis(inside.header).len();
        let back_edges = evolution.constant_back_edges(function, race);
        let width = [4, 2].into_iter().find(|width| width * size <= LARGEST_LOOP);
        match (back_edges, width) {
            (Some(count), _) if count < (LARGEST_WHOLE / size) as i64 => {
                unroll_wholly(function, &evolution, count as usize)
            }
            (_, Some(width)) if only_ascends(function, &evolution) => {
                unroll_ahead(function, &mut evolution, race, width)
            }
            _ => continue,
        }
        changed = true;
    }
    if changed {
        function.tidy();
        super::simplify(function);
    }
    changed
}

/// Only then do the passes share their addresses, which is most of the gain.
fn only_ascends(function: &Function, evolution: &Evolution) -> bool {
    let insts = evolution.inside.insts(function);
    let mut steps =
        insts.filter_map(|value| evolution.step(Place::of_load_or_store(function, value)?.index?));
    steps.all(|step| step.factor >= 0)
}

/// The original block stays, as the last pass.
fn unroll_wholly(function: &mut Function, evolution: &Evolution, back_edges: usize) {
    let &Loop { header, preheader, .. } = evolution.inside;
    let Some(exit) = evolution.inside.exit_of(function, header) else { return };
    let phis = function.phis(header).to_vec();
    let starts = phis.iter().map(|&phi| evolution.inside.inputs(function, phi)[0]).collect();
    let lasts = repeat(function, evolution, preheader, starts, back_edges);
    for (phi, last) in phis.into_iter().zip(lasts) {
        function[phi] = Inst::phi(function.type_of(phi), [(preheader, last)]);
    }
    function.blocks[header].terminator = Terminator::Jump(exit.outside);
}

fn unroll_ahead(function: &mut Function, evolution: &mut Evolution, race: Race, width: usize) {
    let inside = evolution.inside;
    let mut lead = Lead::new(function, evolution, race, width as i64);
    let phis = function.phis(inside.header).to_vec();
    let mut merges = Vec::new();
    for &phi in &phis {
        let [start, _] = inside.inputs(function, phi);
        merges.push(lead.add_phi(function, start));
    }
    let nexts = repeat(function, evolution, lead.body, merges.clone(), width);
    for ((phi, merge), next) in phis.into_iter().zip(merges).zip(nexts) {
        lead.carry(function, merge, next);
        lead.hand_over(phi, merge, next);
    }
    lead.finish(function, inside);
}

/// Appends some passes to `block`. Takes the values of the PHIs before them, and gives those after.
fn repeat(
    function: &mut Function,
    evolution: &Evolution,
    block: Block,
    mut carried: Vec<Value>,
    passes: usize,
) -> Vec<Value> {
    let insts = function.blocks[evolution.inside.header].insts.clone();
    let (phis, body) = insts.split_at(carried.len());
    let mut firsts = FxHashMap::default();
    for pass in 0..passes {
        let mut copies: FxHashMap<_, _> = phis.iter().copied().zip(carried).collect();
        for &value in body {
            let mut inst = function[value].clone();
            let moved = bytes_per_pass(function, evolution, value).filter(|_| pass > 0);
            inst.args.iter_mut().for_each(|arg| *arg = *copies.get(arg).unwrap_or(arg));
            if let (Some(bytes), Op::Load(access) | Op::Store(access)) = (moved, &mut inst.op) {
                access.offset += bytes * pass as u32;
                inst.args[1] = firsts[&function[value].args[1]];
            }
            copies.insert(value, function.append(block, inst));
        }
        let nexts = phis.iter().map(|&phi| evolution.inside.inputs(function, phi)[1]);
        carried = nexts.map(|next| *copies.get(&next).unwrap_or(&next)).collect();
        if pass == 0 {
            firsts = copies;
        }
    }
    carried
}

/// How far an access moves forward, if later passes can share the first one's address.
fn bytes_per_pass(function: &Function, evolution: &Evolution, value: Value) -> Option<u32> {
    let Place { access, base, index, .. } = Place::of_load_or_store(function, value)?;
    let step = evolution.step(index?)?.small().filter(|step| (1..=1024).contains(step))?;
    let has_room = access.offset < 1 << 30;
    (has_room && evolution.is_invariant(base)).then_some(step as u32 * access.width.bytes())
}

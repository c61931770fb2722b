//! Dead store elimination: drops a store that the same block overwrites before anything can read it.

use nytrix_nyir::{Function, Op, Value};

/// How many later stores to remember.
const WINDOW: usize = 32;

pub fn run(function: &mut Function) {
    let mut later: Vec<Value> = Vec::new();
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        // The store of a vector covers more than its access says.
        let place = |store: Value| {
            let (&stored, address) = function[store].args.split_last()?;
            Some((function[store].op, address, function.type_of(stored).is_vector()))
        };
        later.clear();
        insts.reverse();
        insts.retain(|&value| {
            match function[value].op {
                Op::Store(_) | Op::GlobalSet(_)
                    if later.iter().any(|&store| place(store) == place(value)) =>
                {
                    return false;
                }
                Op::Store(_) | Op::GlobalSet(_) if later.len() < WINDOW => later.push(value),
                op if let Some(class) = op.reads() => {
                    later.retain(|&store| function[store].op.writes() & class.overlapping() == 0)
                }
                // The collector reads everything.
                Op::Call(_) | Op::CallIndirect | Op::New(_) | Op::Tag(_) | Op::MemoryCopy => {
                    later.clear()
                }
                _ => {}
            }
            true
        });
        insts.reverse();
        function.blocks[block].insts = insts;
    }
}

//! Recalls what a stretch of passes made of a function in the last build. Such passes see only the
//! function and the [`Facts`] about what it refers to, so those are the key.

use nytrix_base::cache::{Memo, append, digest};
use nytrix_nyir::portable::{self, References};
use nytrix_nyir::{Function, Op};

use crate::facts::Facts;
use crate::manager::Pass;

/// `run` is called unless its result is known.
pub fn through(
    memo: &Memo,
    function: &mut Function,
    passes: &[Pass],
    facts: &Facts,
    run: impl FnOnce(&mut Function),
) {
    let mut references = References::default();
    let mut input = portable::encode(function, &mut references);
    references.list.iter().for_each(|&reference| facts.describe(reference, &mut input));
    if function.insts().any(|value| function[value].op == Op::CallIndirect) {
        append(&mut input, &facts.summaries.of_op(Op::CallIndirect));
    }
    passes.iter().for_each(|pass| append(&mut input, &pass.name));
    let key = digest(&[b"passes", &input]);

    match memo.recall(&key).and_then(|result| portable::decode(result, &references.list)) {
        Some(mut result) => {
            result.name = std::mem::take(&mut function.name);
            *function = result;
        }
        None => {
            run(function);
            memo.remember(key, portable::encode(function, &mut references));
        }
    }
}

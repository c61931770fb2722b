//! Unwind tables, as the C library's `backtrace` reads them.

use nytrix::{OptLevel, Target};

use super::{Object, runner};
use crate::test::Verdict;
use crate::tools::output_of;

/// It keeps values across its calls, so each frame has saved registers.
const PROGRAM: &str = "extern { fn backtrace(ptr frames, i32 room) i32 }
@noinline
fn descend(int levels, f64 weight) int {
   if levels == 0 { return backtrace(malloc(8000), 1000) }
   def int found = descend(levels - 1, weight * 0.5)
   if weight < 0.0 || levels > 500 { print(levels, weight) }
   found
}
print(descend(45, 1.0) - descend(5, 1.0))
";

pub fn finds_every_frame(target: Target) -> Verdict {
    for level in [OptLevel::O0, OptLevel::O1] {
        let object = Object::compile(target, level, false, &[("main.ny", PROGRAM)])?;
        assert_eq!(output_of(&mut runner(target, &object.link(None)?))?, "40\n");
    }
    Ok(())
}

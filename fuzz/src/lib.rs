//! What each fuzz target does with an input. A fault is a panic. The main suite includes this module
//! too, and gives it the inputs in `fuzz/findings`.

mod frozen;
mod nyir;
mod source;

use nytrix::{Diagnostic, OptLevel, Options, Target};
use nytrix_base::Code;

pub use self::frozen::frozen;
pub use self::nyir::nyir;
pub use self::source::{checker, formatter, syntax};

const LEVELS: [OptLevel; 4] = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];

/// Options that verify each pass, at one of the levels.
fn verifying(target: Target, level: usize) -> Options {
    let mut options = Options::default();
    options.target = target;
    options.opt_level = LEVELS[level % LEVELS.len()];
    options.verify = true;
    options
}

fn assert_no_internal_error(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        assert!(diagnostic.code != Code::Internal.id(), "{diagnostic}");
    }
}

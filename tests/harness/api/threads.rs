//! Threads change nothing in the output.

use nytrix::{OptLevel, Target};

use super::{at, bytes_of, compile};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![any_number_gives_the_same_bytes]
}

fn any_number_gives_the_same_bytes() {
    let source = crate::read_text("tests/bench/expr-eval/main.ny");
    let builds = [
        (Target::Wasm32, OptLevel::O3),
        (Target::X86_64Linux, OptLevel::O0),
        (Target::Aarch64Macos, OptLevel::O3),
    ];
    for (target, level) in builds {
        let [alone, two, five] = [0, 2, 5].map(|threads| {
            let mut options = at(level);
            (options.target, options.threads, options.verify) = (target, threads, false);
            bytes_of(&compile(&source, &options)).to_vec()
        });
        assert!(alone == two && alone == five, "{target:?}");
    }
}

//! The interpreter's limits and traps, which whole programs seldom reach.

use nytrix_nyir::interpreter::{Host, Limits, Outcome, run};
use nytrix_nyir::{PAGE_SIZE, verify};

/// Doubles its argument, and ends the run on 0.
struct Doubler;

impl Host for Doubler {
    fn call(&mut self, name: &str, arguments: &[u64], _: &mut [u8]) -> Result<u64, Outcome> {
        match (name, arguments) {
            ("double", [0]) => Err(Outcome::Exit(99)),
            ("double", [number]) => Ok(number * 2),
            _ => panic!("a call of {name} with {arguments:?}"),
        }
    }
}

/// Runs a `main` with this body. A `|` stands for a line break.
fn outcome(body: &str) -> Outcome {
    let module = crate::parse(&format!(
        "fn @main() -> i32 {{\nb0:\n{}\n}}\nfn @twice(i32) -> i32 import host double",
        body.replace('|', "\n")
    ));
    assert_eq!(verify(&module), []);
    run(&module, &mut Doubler, Limits { fuel: 10_000, memory: 4 * PAGE_SIZE, depth: 100 })
}

#[test]
fn the_host_answers_or_ends_the_run() {
    assert_eq!(outcome("v0: i32 = call @twice 21:i32 | return v0"), Outcome::Exit(42));
    assert_eq!(outcome("v0: i32 = call @twice 0:i32 | return v0"), Outcome::Exit(99));
}

#[test]
fn the_phis_of_a_block_are_assigned_together() {
    let swap_once = "jump b1 | b1:
        v0: i32 = phi b0 1:i32, b1 v1
        v1: i32 = phi b0 0:i32, b1 v0
        branch v0, b1, b2 | b2: | return v1";
    assert_eq!(outcome(swap_once), Outcome::Exit(1));
}

#[test]
fn fuel_depth_and_memory_are_limited() {
    assert_eq!(outcome("jump b1 | b1: | jump b1"), Outcome::OutOfFuel);
    assert_eq!(outcome("v0: i32 = call @main | return v0"), Outcome::StackOverflow);
    assert_eq!(outcome("v0: i32 = memory_grow 3:i32 | return v0"), Outcome::Exit(1));
    assert_eq!(outcome("v0: i32 = memory_grow 4:i32 | return v0"), Outcome::Exit(-1));
}

#[test]
fn what_traps_in_wasm_traps_here() {
    let instructions = [
        "v0: i64 = div 1:i64, 0:i64",
        "v0: i64 = div -9223372036854775808:i64, -1:i64",
        "v0: i64 = load.8.0.0 65529:ptr",
        "v0: i64 = load.1.16.0 -8:ptr",
        "store.1.65536.0 0:ptr, 0:i64",
        "memory_fill 65535:ptr, 0:i32, 2:ptr",
        "memory_copy 0:ptr, 65535:ptr, 2:ptr",
        "call_indirect 77:ptr",
    ];
    for instruction in instructions {
        let outcome = outcome(&format!("{instruction} | return 0:i32"));
        assert!(matches!(outcome, Outcome::Trap(_)), "{instruction}: {outcome:?}");
    }
    assert!(matches!(outcome("unreachable"), Outcome::Trap(_)));
    assert_eq!(outcome("v0: i32 = load.4.0.0 65532:ptr | return v0"), Outcome::Exit(0));
}

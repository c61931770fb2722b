//! Seeded edits to a project whose files bear on one another in every way that imports do not show.

use nytrix::MemoryFiles;

use super::Builder;
use crate::random::{Random, seeds};
use crate::test::Test;

/// Each file is a list of passages, and each passage has versions. An edit changes one version.
const PROJECT: &[(&str, &[&[&str]])] = &[
    ("data.txt", &[&["1", "22"]]),
    (
        "state.ny",
        &[
            &[
                "def LIMIT = 3",
                "def LIMIT = 2.5",
                "def LIMIT = comptime { embed(\"data.txt\").len }",
            ],
            &["def TABLE = [1, 2, 3]", "def TABLE = [1, 2, 3, 4]"],
            &["mut total = 0", "mut int total = 0", "mut total = argc() > 9 ? nil : 1"],
            &["fn put(n) { total = n }", "fn put(n) { total = 1 }"],
            &["fn get() { total }", "fn get() { [total] }"],
            &["fn third() { TABLE[2] }", "fn third(int at = 2) int { TABLE[at] }"],
            &[
                "",
                "enum Size { Small = comptime { embed(\"data.txt\").len }, Large }\nprint(Size.Large)",
            ],
        ],
    ),
    (
        "generic.ny",
        &[
            &["use \"state.ny\" (LIMIT, get, third)", "use \"state.ny\""],
            &["fn area_of(shape) { shape.area() }", "fn area_of(shape) { shape.side }"],
            &["fn sum(a, b) { a + b }", "fn sum(a, b) { def unused = 1\n a + b }"],
            &[
                "fn scaled(n) { fn(m) { n * m * LIMIT } }",
                "fn scaled(n) { fn(m) { [get(), third()] } }",
            ],
            &[
                "fn even(n) { n == 0 ? true : odd(n - 1) }\nfn odd(n) { n == 0 ? nil : even(n - 1) }",
            ],
            &["", "@pure\nfn twice(int n) int { helper(n) * 2 }\nfn helper(int n) int { n + 1 }"],
        ],
    ),
    (
        "shapes.ny",
        &[
            &["", "use \"generic.ny\"", "use std.math.complex"],
            &[
                "struct Square { int side, fn area(self s) { s.side * s.side } }",
                "struct Square { f64 side, fn area(self s) { f\"{s.side}\" } }",
                "struct Square { int side, fn area(self s) bool { true } }",
            ],
            &[
                "",
                "fn join(Square a, Square b) Square { a }\noperator Square + Square: Square = join",
            ],
            &["", "struct Disc { int side, fn area(self d) int { 3 } }\nprint(Disc(1))"],
        ],
    ),
    (
        "main.ny",
        &[
            &["", "use \"shapes.ny\""],
            &["use \"generic.ny\"\nuse \"state.ny\"\nuse \"shapes.ny\" (Square)"],
            &["", "struct First { int side }\nprint(First(1))"],
            &["", "put(2)", "total = 7", "TABLE.append(9)"],
            &["", "print(area_of(Square(2)))", "print(sum(Square(1), Square(2)))"],
            &["", "print(scaled(2)(3), get())", "print(third(), even(4))"],
            &["", "print(comptime { sum(1, 2) })", "print(sum(1, 2), Square(3))"],
        ],
    ),
];

const EDITS: usize = 20;

pub fn tests() -> Vec<Test> {
    let test = |seed| {
        Test::new(format!("reusing::edits::{seed}"), move || {
            edit_and_build(seed);
            Ok(())
        })
    };
    seeds(0..3).map(test).collect()
}

fn edit_and_build(seed: u64) {
    let mut random = Random::new(seed);
    let mut builder = Builder::new(&["--target", "wasm32", "-O1"]);
    let choose = |(_, passages): &(_, &[&[&'static str]])| {
        passages.iter().map(|versions| random.pick(versions)).collect()
    };
    let mut chosen: Vec<Vec<&str>> = PROJECT.iter().map(choose).collect();
    let mut programs = 0;
    for _ in 0..EDITS {
        let file = random.below(PROJECT.len());
        let passage = random.below(chosen[file].len());
        chosen[file][passage] = random.pick(PROJECT[file].1[passage]);
        let mut files = MemoryFiles::new();
        for ((name, _), passages) in PROJECT.iter().zip(&chosen) {
            files.insert(name, passages.join("\n"));
        }
        programs += usize::from(builder.build("main.ny", &files).has_program);
    }
    assert_eq!(programs, EDITS, "every version should suit every other");
}

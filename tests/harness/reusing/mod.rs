//! A build that reuses the work of earlier ones gives what a build from nothing gives.

mod cases;
mod edits;
mod hidden;

use std::collections::HashMap;

use nytrix::{Build, Compiler, Files, MemoryFiles, Options, stored};

use crate::case::rendered;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let own = from_functions![
        an_edit_redoes_its_module_and_those_that_import_it,
        functions_are_found_again_under_new_numbers,
        a_function_that_is_reached_at_last_is_lowered_then,
    ];
    own.into_iter().chain(cases::tests()).chain(edits::tests()).chain(hidden::tests()).collect()
}

/// A cache in memory.
struct Builder {
    options: Options,
    kept: HashMap<[u8; 32], Vec<u8>>,
}

#[derive(Debug)]
struct Outcome {
    has_program: bool,
    /// The modules of which some work was done and kept.
    redone: Vec<String>,
    /// How many functions were optimized or emitted, and how many recalled.
    made: usize,
    reused: usize,
}

impl Builder {
    fn new(flags: &[&str]) -> Self {
        Self { options: nytrix_cli::compiler_options(flags).unwrap(), kept: HashMap::new() }
    }

    /// Fails unless the bytes and the messages are those of a cold build.
    #[track_caller]
    fn build(&mut self, entry: &str, files: &dyn Files) -> Outcome {
        let (warm, work) =
            stored::compile(entry, files, &self.options, &|key| self.kept.get(key).cloned());
        let cold = Compiler::new().compile(entry, files, &self.options);
        assert_eq!(rendered(&warm), rendered(&cold));
        assert!(bytes(&warm) == bytes(&cold), "the bytes differ from those of a cold build");

        let mut outcome =
            Outcome { has_program: cold.program.is_some(), redone: Vec::new(), made: 0, reused: 0 };
        for unit in work.units {
            if let Some(bytes) = unit.bytes {
                self.kept.insert(unit.address, bytes);
                outcome.redone.push(unit.name);
            }
        }
        if let Some((address, functions)) = work.functions {
            (outcome.made, outcome.reused) = (functions.made, functions.reused);
            self.kept.extend(functions.bytes.map(|bytes| (address, bytes)));
        }
        outcome
    }
}

fn bytes(build: &Build) -> Option<&[u8]> {
    build.program.as_ref().map(|program| program.bytes())
}

fn files(texts: &[(&str, &str)]) -> MemoryFiles {
    let mut files = MemoryFiles::new();
    texts.iter().for_each(|&(name, text)| files.insert(name, text));
    files
}

fn an_edit_redoes_its_module_and_those_that_import_it() {
    let mut files = files(&[
        ("main.ny", "use \"a.ny\" (a)\nuse \"b.ny\" (b)\nprint(a(argc()), b(argc())(2))"),
        ("a.ny", "use \"base.ny\" (base)\nfn a(n) { base(n) + 1 }"),
        ("base.ny", "fn base(n) { n * 2 }"),
        ("b.ny", "struct Box { any held }\nfn b(n) { fn(m) { Box([n, m, \"b\"]) } }"),
    ]);
    let mut builder = Builder::new(&["--target", "wasm32"]);
    assert_eq!(builder.build("main.ny", &files).redone, ["a.ny", "base.ny", "b.ny"]);
    assert_eq!(builder.build("main.ny", &files).redone, [""; 0]);
    files.insert("base.ny", "fn base(n) { f\"{n}\".len }");
    assert_eq!(builder.build("main.ny", &files).redone, ["a.ny", "base.ny"]);
    files.insert("b.ny", "fn b(n) { fn(m) { n + m } }");
    assert_eq!(builder.build("main.ny", &files).redone, ["b.ny"]);
}

fn functions_are_found_again_under_new_numbers() {
    let library = "fn show(n) { print({\"n\": n, \"half\": n / 2.5, \"big\": n ^ 90}) }";
    let main = "use \"show.ny\" (show)\nshow(argc())";
    let mut files = files(&[("main.ny", main), ("show.ny", library)]);
    let mut builder = Builder::new(&["--target", "aarch64-linux"]);
    let first = builder.build("main.ny", &files);
    assert!(first.made > 100, "{first:?}");
    files.insert(
        "main.ny",
        format!("@noinline\nfn early() {{ \"another string\" }}\nprint(early())\n{main}"),
    );
    let second = builder.build("main.ny", &files);
    assert!(second.redone.is_empty() && second.made * 5 < second.reused, "{second:?}");
}

fn a_function_that_is_reached_at_last_is_lowered_then() {
    let library = "fn count(n) { n < 1 ? 0 : count(n - 1) + 1 }\nfn adder(n) { fn(m) { n + m } }";
    let mut builder = Builder::new(&["--target", "wasm32"]);
    let steps =
        [("1", true), ("count(3)", true), ("adder(1)(2)", true), ("adder(count(1))", false)];
    for (value, is_new) in steps {
        let main = format!("use \"lib.ny\"\nprint({value})");
        let outcome = builder.build("main.ny", &files(&[("main.ny", &main), ("lib.ny", library)]));
        assert!(outcome.has_program && outcome.redone.is_empty() != is_new, "{value}: {outcome:?}");
    }
}

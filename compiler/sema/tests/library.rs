//! A build checks only what it reaches of the library, so this checks all of it.

use nytrix_base::{FileId, Files, ReadError, Target};
use nytrix_sema::{Evaluation, Evaluator, FunctionId, Library, Ownership, Sema, Settings};
use nytrix_syntax::{braces_by_layout, braces_of_bodies, lex};

struct Nothing;

impl Files for Nothing {
    fn read(&self, _: &str) -> Result<Vec<u8>, ReadError> {
        Err(ReadError::NotFound)
    }
}

impl Evaluator for Nothing {
    fn evaluate(&self, _: &mut Sema, _: FunctionId) -> Evaluation {
        panic!("`comptime` in the library would slow every build")
    }
}

#[test]
fn every_declaration_checks() {
    let library = Library::default();
    let native = [Target::X86_64Linux, Target::Aarch64Macos, Target::X86_64Windows];
    let targets = [Target::Wasm32, Target::Wasm32Wasi].into_iter().chain(native);
    targets.for_each(|target| check_for(target, &library));
}

fn check_for(target: Target, library: &Library) {
    let settings = Settings {
        target,
        assembler: None,
        library: false,
        strict_types: false,
        ownership: Ownership::Off,
        prove_accesses: false,
    };
    let mut sema = Sema::new(library, &Nothing, &Nothing, settings);
    sema.check_library();
    let errors: Vec<_> =
        sema.diagnostics().iter().map(|error| error.render(&sema.sources, false)).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    assert!(sema.functions.len() > 1000, "the library was not loaded");
}

#[test]
fn the_layout_shows_where_bodies_are() {
    let runtime = nytrix_runtime::files().map(|(name, text)| (name.to_owned(), text.to_owned()));
    let as_text =
        |(path, bytes): (&str, _)| (path.to_owned(), String::from_utf8_lossy(bytes).into_owned());
    let mut skipped = 0;
    for (name, text) in runtime.chain(nytrix_std::files().into_iter().map(as_text)) {
        let bodies = braces_of_bodies(&lex(FileId::library(0), &text).tokens);
        for braces in braces_by_layout(&text) {
            assert!(bodies.contains(&braces), "{name}: {}", &text[braces.0..=braces.1]);
            skipped += 1;
        }
    }
    assert!(skipped > 500, "only {skipped} bodies are skipped");
}

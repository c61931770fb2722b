//! Compiles a program input by input, for `ny`'s prompt. Each input becomes a Wasm module that runs
//! only that input, in the memory that the one before it left.

use std::ops::{ControlFlow, Range};

use nytrix_base::Code;
use nytrix_lower::{Lowerer, Purpose};
use nytrix_opt::{Part, Sequel};
use nytrix_sema::{Library, Sema};

use crate::comptime::Interpreter;
use crate::pipeline::{OnDemand, internal_error, settings};
use crate::remembered::Remembered;
use crate::{Diagnostic, Files, Options, Severity};

/// The exit status of an input that ran to its end, and of one that has reported its failure.
pub const FINISHED: i32 = Sema::INPUT_FINISHED;
pub const FAILED: i32 = Sequel::FAILED;

pub struct Input {
    pub name: String,
    pub text: Vec<u8>,
}

pub trait Console {
    /// `None` ends the dialogue.
    fn read(&mut self) -> Option<Input>;
    fn report(&mut self, diagnostics: &[Diagnostic]);
    /// Runs the latest input, and tells whether it stands. If so, the next one starts with the
    /// `kept` parts of its memory. If not, it is forgotten.
    fn run(&mut self, wasm: &[u8], kept: &[Range<usize>]) -> bool;
}

pub fn converse(files: &dyn Files, options: &Options, console: &mut dyn Console) {
    // The inputs that stand must see each file as they first did, whatever has happened to it since.
    let files = Remembered::new(files);
    let mut dialogue = Dialogue { files: &files, options, console, standing: Vec::new() };
    let library = Library::default();
    while dialogue.until_failure(&library).is_continue() {}
}

struct Dialogue<'a> {
    files: &'a Remembered<'a>,
    options: &'a Options,
    console: &'a mut dyn Console,
    standing: Vec<Input>,
}

impl Dialogue<'_> {
    /// A failed input leaves traces in the checker. They go by starting afresh: compiling the inputs
    /// that stand, and running none, gives everything the number and the address that it had.
    fn until_failure(&mut self, library: &Library) -> ControlFlow<()> {
        let evaluator = Interpreter { verify: self.options.verify };
        let mut sema = Sema::new(library, self.files, &evaluator, settings(self.options));
        // An empty first input lets a lowerer exist before anything can go wrong.
        sema.load_input("<prompt>", Vec::new());
        let (start, purpose) =
            (sema.check(), Purpose::Program { gc_stress: self.options.gc_stress });
        let mut program =
            Growing { lowerer: Lowerer::new(&mut sema, start, purpose), sequel: Sequel::default() };
        for input in &self.standing {
            program.add(input);
        }
        while let Some(input) = self.console.read() {
            let files_read = self.files.read.borrow().len();
            if !self.take(&mut program, &input) {
                self.files.read.borrow_mut().truncate(files_read);
                return ControlFlow::Continue(());
            }
            self.standing.push(input);
        }
        ControlFlow::Break(())
    }

    /// Tells whether the input stands.
    fn take(&mut self, program: &mut Growing, input: &Input) -> bool {
        let first_file = program.lowerer.sema().sources.next_id().index();
        let compiled = program.add(input).and_then(|part| program.emit(part, self.options.verify));
        let sema = program.lowerer.sema();
        // What was said of earlier inputs is not said again, and an import is for later ones.
        let is_news = |found: &nytrix_base::Diagnostic| {
            let is_here = found.span.is_some_and(|span| span.file.index() >= first_file);
            found.is_error() || (is_here && found.code != Code::UnusedImport)
        };
        let found = sema.diagnostics().into_iter().filter(is_news);
        let shown: Vec<_> = found.map(|found| Diagnostic::new(&found, &sema.sources)).collect();
        self.console.report(&shown);
        let is_sound = shown.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        compiled.is_some_and(|(wasm, kept)| is_sound && self.console.run(&wasm, &kept))
    }
}

/// Where its methods give `None`, the checker has an error.
struct Growing<'s, 'a> {
    lowerer: Lowerer<'s, 'a>,
    sequel: Sequel,
}

impl Growing<'_, '_> {
    fn add(&mut self, input: &Input) -> Option<Part> {
        let sema = self.lowerer.sema();
        let start = sema.load_input(&input.name, input.text.clone()).then(|| sema.check());
        let start = start.filter(|_| !sema.has_errors())?;
        self.lowerer.start_over(start);
        let part = self.sequel.link(&mut OnDemand(&mut self.lowerer));
        let mut errors = std::mem::take(&mut self.lowerer.errors);
        errors.extend(
            part.is_none().then(|| too_large("the prompt has no room for more static data")),
        );
        errors.into_iter().for_each(|error| self.lowerer.sema().report(error));
        part.filter(|_| !self.lowerer.sema().has_errors())
    }

    fn emit(&mut self, mut part: Part, verify: bool) -> Option<(Vec<u8>, [Range<usize>; 3])> {
        let finished =
            self.sequel.finish(&mut part.module, verify).map_err(|fault| internal_error(&fault));
        let wasm = finished.and_then(|()| nytrix_wasm::emit(&part.module).map_err(too_large));
        Some((wasm.map_err(|error| self.lowerer.sema().report(error)).ok()?, part.kept))
    }
}

fn too_large(reason: impl Into<String>) -> nytrix_base::Diagnostic {
    nytrix_base::Diagnostic::unplaced(Code::Limit, reason)
}

//! `ny` with no file: compiles and runs what is typed, input by input.

mod editor;
mod unfinished;

use std::io::{self, BufRead, IsTerminal};
use std::ops::Range;

use nytrix::prompt::{self, Console, Input};
use nytrix::{Diagnostic, Severity, Target};
use nytrix_host_imports::Capability;
use nytrix_host_imports::host::{Module, Snapshot, Streams};

use crate::files::{DiskFiles, Entry};
use crate::flags::RunFlags;
use crate::{Error, output, plan, report, run};
use editor::Editor;

/// Gives the exit status.
pub(crate) fn repl(flags: &RunFlags) -> Result<i32, Error> {
    refuse_other_work(flags)?;
    let (first, arguments) = run::named_program(flags).unzip();
    let as_input = |Entry { name, contents }| match contents {
        Ok(text) => Ok(Input { name, text }),
        Err(error) => Err(Error::unreadable(name, &error)),
    };
    let mut session = Session {
        flags,
        arguments: arguments.unwrap_or_default(),
        first: first.map(as_input).transpose()?,
        editor: io::stdin().is_terminal().then(Editor::new).transpose()?,
        inputs: 0,
        latest: Vec::new(),
        memory: Snapshot::default(),
        has_failed: false,
        ending: None,
    };
    prompt::converse(&DiskFiles::default(), &flags.options(Target::Wasm32), &mut session);
    // A script that feeds the prompt can learn that something went wrong.
    session.ending.unwrap_or(Ok((session.has_failed && session.editor.is_none()).into()))
}

fn refuse_other_work(flags: &RunFlags) -> Result<(), Error> {
    let RunFlags { build, dumps, debugging, language, .. } = flags;
    let refused = plan::native_flag(flags).or(plan::first_given([
        (build.output.is_some(), "`-o`"),
        (build.emit_only, "`--emit-only`"),
        (build.emit_wat, "`--emit-wat`"),
        (build.trace, "`--trace`"),
        (dumps.any(), "a dump"),
        (debugging.nyir_run, "`--nyir-run`"),
        (debugging.has_oracle(), "an oracle"),
        (language.target.is_some_and(|target| target != Target::Wasm32), "this `--target`"),
    ]));
    let Some(flag) = refused else { return Ok(()) };
    let advice = "give a FILE, `-c CODE` or `-`, and no `-i`";
    Err(Error::usage(&format!("there is no program for {flag}; {advice}")))
}

struct Session<'a> {
    flags: &'a RunFlags,
    arguments: &'a [std::ffi::OsString],
    /// The program that `-i` came with.
    first: Option<Input>,
    /// Absent unless someone is typing.
    editor: Option<Editor>,
    inputs: usize,
    latest: Vec<u8>,
    /// As the last input that stands left it.
    memory: Snapshot,
    has_failed: bool,
    /// Set by an input that ends the program.
    ending: Option<Result<i32, Error>>,
}

impl Session<'_> {
    fn next_input(&mut self) -> Result<Option<Input>, Error> {
        if let Some(first) = self.first.take() {
            return Ok(Some(first));
        }
        let text = match &mut self.editor {
            Some(editor) => editor.read()?.map(String::into_bytes),
            None => read_piped().map_err(|error| Error::Failed(format!("cannot read: {error}")))?,
        };
        self.inputs += 1;
        Ok(text.map(|text| Input { name: format!("<input {}>", self.inputs), text }))
    }

    /// Gives the memory that an input which ran to its end has left.
    fn execute(&mut self, wasm: &[u8], kept: &[Range<usize>]) -> Result<Option<Snapshot>, Error> {
        let mut streams = Streams::inherited();
        if self.editor.is_none() {
            // What is piped in is all code.
            streams.stdin = Box::new(io::empty());
        }
        let system = run::system(self.flags, streams, "<prompt>", self.arguments)?;
        let module = Module::load_interruptible(wasm, Capability::ALL);
        let resumed =
            module.and_then(|it| it.resume(system, &self.memory, kept, self.editor.is_some()));
        match resumed {
            Ok((prompt::FINISHED, memory)) => return Ok(memory),
            Ok((prompt::FAILED, _) | (1, None)) => {}
            Ok((status, _)) => self.ending = Some(Ok(status)),
            Err(refusal) => output::say(&format!("error: cannot run this: {refusal}\n")),
        }
        Ok(None)
    }
}

impl Console for Session<'_> {
    fn read(&mut self) -> Option<Input> {
        if self.ending.is_some() {
            return None;
        }
        let input = self.next_input().map_err(|error| self.ending = Some(Err(error))).ok()??;
        self.latest.clone_from(&input.text);
        Some(input)
    }

    fn report(&mut self, diagnostics: &[Diagnostic]) {
        self.has_failed |= diagnostics.iter().any(|it| it.severity == Severity::Error);
        report::show(diagnostics, &self.flags.diagnostics);
    }

    fn run(&mut self, wasm: &[u8], kept: &[Range<usize>]) -> bool {
        let outcome = self.execute(wasm, kept).map_err(|error| self.ending = Some(Err(error)));
        let Ok(Some(memory)) = outcome else {
            self.has_failed = true;
            return false;
        };
        self.memory = memory;
        self.editor.iter_mut().for_each(|editor| editor.learn(&self.latest));
        true
    }
}

/// Lines, until they make a whole input.
fn read_piped() -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    while io::stdin().lock().read_until(b'\n', &mut text)? > 0 {
        if text.trim_ascii().is_empty() {
            text.clear();
        } else if !unfinished::wants_more(&String::from_utf8_lossy(&text)) {
            break;
        }
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

//! The first half of the way: from source to a linked program.

use nytrix_base::{FileId, ReadError};
use nytrix_lower::{Lowerer, Purpose};
use nytrix_nyir::{FuncId, Module, text};
use nytrix_opt::Preset;
use nytrix_sema::{FunctionId, Sema};

use super::{Goal, Job, check_target, preset, settings};
use crate::comptime::Interpreter;
use crate::linked::Linked;
use crate::{Diagnostic, Files, Options, Ownership, backends};

impl Job<'_> {
    /// Gives nothing after an error, or if the goal is only to check.
    pub fn front_end(
        &mut self,
        entry: &str,
        contents: Result<Vec<u8>, ReadError>,
        files: &dyn Files,
        goal: Goal,
    ) -> Option<Linked> {
        self.front_end_replaying(entry, contents, files, goal, true)
    }

    fn front_end_replaying(
        &mut self,
        entry: &str,
        contents: Result<Vec<u8>, ReadError>,
        files: &dyn Files,
        goal: Goal,
        may_replay: bool,
    ) -> Option<Linked> {
        let (options, extensions) = (self.options, self.extensions);
        check_target(options).map_err(|error| self.report(&error)).ok()?;
        self.begin("parse");
        let evaluator = Interpreter { verify: options.verify };
        let rewrite = |path: &str, text| {
            extensions.iter().try_fold(text, |text, hooks| hooks.rewrite_source(path, text))
        };
        let mut sema = Sema::new(self.library, files, &evaluator, settings(options));
        sema.rewrite = Some(&rewrite);
        // The analysis of ownership goes through every body.
        let has_use_for_journal = sema.settings.ownership == Ownership::Off;
        let fetch = self.reuse().map(|reuse| reuse.fetch).filter(|_| has_use_for_journal);
        fetch.into_iter().for_each(|fetch| sema.open_journal(fetch, may_replay));
        let spare = fetch.map(|_| contents.clone());
        let is_loaded = sema.load_from(entry, contents)
            && options.bindings.as_ref().is_none_or(|bindings| sema.load_bindings(bindings));
        self.end(is_loaded);
        self.dump_syntax(&sema);

        let mut linked = None;
        if is_loaded {
            self.begin("check");
            let start = sema.check();
            self.end(!sema.has_errors());
            if goal != Goal::Check && !sema.has_errors() {
                self.begin("lower");
                linked = self.lower(&mut sema, start);
                self.end(linked.is_some());
            }
        }
        if let Some(contents) = spare.filter(|_| sema.is_spoiled()) {
            return self.front_end_replaying(entry, contents, files, goal, false);
        }
        if let Some(reuse) = self.reuse().filter(|_| linked.is_some()) {
            reuse.units = sema.close_journal();
        }
        self.build.diagnostics =
            sema.diagnostics().iter().map(|found| Diagnostic::new(found, &sema.sources)).collect();
        linked
    }

    fn lower(&mut self, sema: &mut Sema, start: FunctionId) -> Option<Linked> {
        let options = self.options;
        if options.dumps.raw_nyir {
            let mut unlinked = new_lowerer(sema, start, options);
            unlinked.define_program();
            self.build.dumps.raw_nyir = Some(text::print(&unlinked.module));
        }
        let mut lowerer = new_lowerer(sema, start, options);
        let mut module = link(&mut lowerer, preset(options));
        if lowerer.sema().is_spoiled() {
            return None;
        }
        nytrix_lower::localize_globals(&mut module);
        let description = lowerer.describe(&module);
        backends::adapt_to_c(&mut lowerer, &mut module, options);
        let file_names = lowerer.file_names;
        lowerer.errors.into_iter().for_each(|error| sema.report(error));
        let c_header = backends::c_header(sema, &module);
        if sema.has_errors() {
            return None;
        }
        let mut linked = Linked {
            target: options.target,
            module,
            is_interruptible: options.interruptible || description.formula.is_some(),
            description,
            file_names,
            libraries: std::mem::take(&mut sema.c_libraries),
            c_header,
            questions: std::mem::take(&mut sema.questions),
        };
        for hooks in self.extensions {
            hooks.rewrite_nyir(&mut linked).map_err(|error| sema.report(*error)).ok()?;
        }
        Some(linked)
    }

    fn dump_syntax(&mut self, sema: &Sema) {
        let (dumps, entry) = (self.options.dumps, FileId::program(0));
        if !(dumps.tokens || dumps.ast) || sema.sources.next_id() == entry {
            return;
        }
        let tokens = nytrix_syntax::lex(entry, &sema.sources.file(entry).text).tokens;
        let describe = |token: &nytrix_syntax::Token| {
            let at = sema.sources.position(token.span);
            format!("{}:{} {:?} {:?}\n", at.line, at.column, token.kind, token.text)
        };
        self.build.dumps.tokens =
            dumps.tokens.then(|| tokens.as_slice().iter().map(describe).collect());
        self.build.dumps.ast = dumps.ast.then(|| {
            format!(
                "{:#?}\n",
                nytrix_syntax::parse(&tokens, nytrix_syntax::Bodies::Parse).0.statements
            )
        });
    }
}

fn new_lowerer<'s, 'a>(
    sema: &'s mut Sema<'a>,
    start: FunctionId,
    options: &Options,
) -> Lowerer<'s, 'a> {
    let mut lowerer = Lowerer::new(sema, start, Purpose::Program { gc_stress: options.gc_stress });
    if options.dumps.source_lines || options.debug_info {
        lowerer.trace_source_lines();
    }
    if options.trace {
        lowerer.trace_calls();
    }
    lowerer
}

/// Lowers all that the entry function reaches, of the program and of the library.
pub(crate) fn link(lowerer: &mut Lowerer, preset: Preset) -> Module {
    nytrix_opt::link(&mut OnDemand(lowerer), preset)
}

pub(crate) struct OnDemand<'l, 's, 'a>(pub &'l mut Lowerer<'s, 'a>);

impl nytrix_opt::Source for OnDemand<'_, '_, '_> {
    fn module(&mut self) -> &mut Module {
        &mut self.0.module
    }

    fn define(&mut self, function: FuncId) {
        self.0.define(function);
    }

    fn runtime_function(&mut self, name: &'static str) -> Option<FuncId> {
        self.0.runtime_function(name)
    }

    fn refresh(&mut self) -> bool {
        self.0.refresh()
    }
}

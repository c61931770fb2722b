//! The way from source to a module, top to bottom.

use nytrix_base::cache;
use nytrix_base::{Code, FileId, ReadError, is_frozen};
use nytrix_lower::{Lowerer, Purpose};
use nytrix_nyir::{FuncId, Module, text};
use nytrix_opt::{Capabilities, Observe, Preset, Remark};
use nytrix_sema::{FunctionId, Library, Sema, Settings};

use crate::comptime::Interpreter;
use crate::extension::{Event, Hooks};
use crate::linked::Linked;
use crate::reuse::Reuse;
use crate::stages::Collector;
use crate::{Build, Diagnostic, Files, Frozen, Options, Ownership, Program, backends};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Check,
    Freeze,
    Compile,
}

/// One build.
pub(crate) struct Job<'a> {
    pub build: Build,
    pub library: &'a Library,
    pub extensions: &'a [Box<dyn Hooks>],
    pub options: &'a Options,
    pub is_observed: bool,
    pub reuse: Option<Reuse<'a>>,
    stage: &'static str,
    stage_start: f64,
}

impl<'a> Job<'a> {
    pub fn new(
        library: &'a Library,
        extensions: &'a [Box<dyn Hooks>],
        options: &'a Options,
    ) -> Self {
        let build = Build::default();
        Self {
            build,
            library,
            extensions,
            options,
            is_observed: true,
            reuse: None,
            stage: "",
            stage_start: 0.0,
        }
    }

    pub fn start(&mut self, entry: &str, files: &dyn Files, goal: Goal) {
        let contents = files.read(entry);
        let frozen = contents.as_deref().ok().filter(|bytes| is_frozen(entry, bytes));
        match frozen.map(|bytes| Frozen::read(bytes, entry)) {
            Some(Ok(module)) => self.start_from_frozen(&module, goal),
            Some(Err(error)) => self.report(&error),
            None => self.start_from_source(entry, contents, files, goal),
        }
    }

    fn start_from_source(
        &mut self,
        entry: &str,
        contents: Result<Vec<u8>, ReadError>,
        files: &dyn Files,
        goal: Goal,
    ) {
        if goal == Goal::Freeze {
            self.build.frozen = self.freeze(entry, &contents, files);
        } else if let Some(linked) = self.front_end(entry, contents, files, goal) {
            self.build.program = self.back_end(linked);
        }
    }

    pub fn start_from_frozen(&mut self, module: &Frozen, goal: Goal) {
        self.begin("verify");
        let linked = module.thaw(self.options).map_err(|error| self.report(&error)).ok();
        self.end(linked.is_some());
        match (linked, goal) {
            (None, _) | (_, Goal::Check) => {}
            (Some(_), Goal::Freeze) => self.build.frozen = Some(module.clone()),
            (Some(mut linked), Goal::Compile) => {
                linked.module = nytrix_opt::relink(linked.module, preset(self.options));
                self.build.dumps.raw_nyir =
                    self.options.dumps.raw_nyir.then(|| text::print(&linked.module));
                self.build.program = self.back_end(linked);
            }
        }
    }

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

    fn back_end(&mut self, linked: Linked) -> Option<Program> {
        let Linked { mut module, file_names, libraries, c_header, .. } = linked;
        module.interface = linked.description.members();
        self.reuse().into_iter().for_each(|reuse| reuse.open_memo(&module));

        self.begin("optimize");
        let preset = Preset { interruptible: linked.is_interruptible, ..preset(self.options) };
        let stages = self.optimize(&mut module, preset, &file_names);
        self.end(stages.is_ok());
        let stages = stages.map_err(|fault| self.report(&internal_error(&fault))).ok()?;

        self.begin("emit");
        let memo = self.reuse.as_ref().and_then(|reuse| reuse.memo.as_ref());
        let code = backends::emit(&module, self.options, memo, &mut self.build.dumps);
        self.end(code.is_ok());
        let code = code.map_err(|error| self.report(&error)).ok()?;
        Some(Program { module, code, stages: stages.into_stages(), libraries, c_header })
    }

    fn optimize(
        &mut self,
        module: &mut Module,
        preset: Preset,
        file_names: &[String],
    ) -> Result<Collector, String> {
        let (options, dumps) = (self.options, self.options.dumps);
        let stages = Collector::default();
        let keep_stage = |name, module: &Module| stages.add(name, module);
        if options.keep_stages {
            keep_stage("lowering", module);
        }
        let observe = Observe {
            verify: options.verify,
            report: dumps.passes || dumps.nyir_per_pass,
            dump: dumps.nyir_per_pass,
            remarks: dumps.remarks,
            clock: options.clock,
            inspect: options.keep_stages.then_some(&keep_stage),
            threads: options.threads,
            memo: self.reuse.as_ref().and_then(|reuse| reuse.memo.as_ref()),
        };
        let outcome = nytrix_opt::run(module, &preset.passes(), observe)?;
        self.build.passes = outcome.reports;
        self.build.dumps.remarks = dumps.remarks.then(|| list_remarks(outcome.remarks, file_names));
        self.build.dumps.nyir = dumps.nyir.then(|| text::print(module));
        self.build.dumps.cfg = dumps.cfg.then(|| text::print_cfg(module));
        Ok(stages)
    }

    fn reuse(&mut self) -> Option<&mut Reuse<'a>> {
        self.reuse.as_mut().filter(|_| cache::IS_AVAILABLE)
    }

    /// For an error that has no place in the source. Such errors come first.
    pub fn report(&mut self, error: &nytrix_base::Diagnostic) {
        self.build.diagnostics.insert(0, Diagnostic::unplaced(error));
    }

    pub fn begin(&mut self, stage: &'static str) {
        self.announce(Event::Started { stage });
        (self.stage, self.stage_start) = (stage, self.options.clock.map_or(0.0, |clock| clock()));
    }

    pub fn end(&mut self, succeeded: bool) {
        if let Some(clock) = self.options.clock {
            self.build.timings.push((self.stage, clock() - self.stage_start));
        }
        self.announce(Event::Finished { stage: self.stage, succeeded });
    }

    fn announce(&self, event: Event) {
        if self.is_observed {
            self.extensions.iter().for_each(|hooks| hooks.observe(event));
        }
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

pub(crate) fn settings(options: &Options) -> Settings {
    Settings {
        target: options.target,
        library: options.library && options.target.is_native(),
        assembler: backends::assembler(options),
        strict_types: options.strict_types || options.safe_mode,
        ownership: if options.safe_mode { Ownership::Deny } else { options.ownership },
        prove_accesses: options.safe_mode,
    }
}

pub(crate) fn preset(options: &Options) -> Preset {
    Preset {
        level: options.opt_level,
        whole_program: options.whole_program,
        capabilities: Capabilities { vectors: !options.no_simd },
        interruptible: false,
    }
}

pub(crate) fn check_target(options: &Options) -> Result<(), Box<nytrix_base::Diagnostic>> {
    let feature = match (&options.bindings, options.interruptible) {
        _ if options.target == crate::Target::Wasm32 => return Ok(()),
        (None, false) => return Ok(()),
        (Some(_), _) => "bindings are",
        (None, true) => "the option `interruptible` is",
    };
    let message = format!("{feature} not available on {}", options.target.name());
    let error = nytrix_base::Diagnostic::unplaced(Code::Unsupported, message);
    Err(Box::new(error.hint("a session runs a module for wasm32")))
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

/// Inlining and specialization copy loops, so a remark may have been made more than once.
fn list_remarks(mut remarks: Vec<Remark>, file_names: &[String]) -> String {
    nytrix_base::sort_by_key(&mut remarks, |remark| (remark.site.0, remark.message.clone()));
    remarks.dedup();
    let line = |Remark { site, message }: &Remark| {
        let file = file_names.get(site.file()).map_or("", String::as_str);
        format!("{file}:{}: {message}\n", site.line())
    };
    remarks.iter().map(line).collect()
}

pub(crate) fn internal_error(fault: &str) -> nytrix_base::Diagnostic {
    bug(format!("invalid NYIR {fault}"))
}

pub(crate) fn bug(fault: String) -> nytrix_base::Diagnostic {
    nytrix_base::Diagnostic::unplaced(Code::Internal, fault)
        .hint("this is a bug in the compiler; please report it, with the program")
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

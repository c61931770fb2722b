//! The way from source to a module, top to bottom.

use nytrix_base::{Code, FileId};
use nytrix_lower::{Lowerer, Purpose};
use nytrix_nyir::{FuncId, Module, text};
use nytrix_opt::{Capabilities, Observe, Preset, Remark};
use nytrix_sema::{FunctionId, Library, Sema, Settings};

use crate::comptime::Interpreter;
use crate::stages::Collector;
use crate::{Build, Diagnostic, Files, Inspection, Options, Ownership, Program, backends};

/// Keeps what it has parsed of the library, so later builds are faster than the first. Builds share
/// nothing else.
#[derive(Default)]
pub struct Compiler {
    library: Library,
}

impl Compiler {
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles the program that starts in the file `entry`.
    pub fn compile(&mut self, entry: &str, files: &dyn Files, options: &Options) -> Build {
        self.build(entry, files, options, true)
    }

    /// Finds the program's errors and warnings, and makes no code.
    pub fn check(&mut self, entry: &str, files: &dyn Files, options: &Options) -> Build {
        self.build(entry, files, options, false)
    }

    /// Tells what stands at a byte offset of the file `path`, even in a program with errors.
    pub fn inspect(
        &mut self,
        entry: &str,
        files: &dyn Files,
        path: &str,
        offset: usize,
    ) -> Inspection {
        let files = nytrix_ide::Unfinished::new(files, path, offset);
        let mut sema = Sema::new(
            &self.library,
            &files,
            &Interpreter { verify: false },
            settings(&Options::default()),
        );
        Inspection::new(nytrix_ide::inspect(&mut sema, entry, &files), &sema.sources)
    }

    /// Lends a tool a checker that has read nothing yet.
    #[cfg(feature = "editor")]
    #[doc(hidden)]
    pub fn with_sema(&self, files: &dyn Files, options: &Options, task: &mut dyn FnMut(&mut Sema)) {
        let evaluator = Interpreter { verify: false };
        task(&mut Sema::new(&self.library, files, &evaluator, settings(options)));
    }

    fn build(&self, entry: &str, files: &dyn Files, options: &Options, makes_code: bool) -> Build {
        let mut job = Job {
            build: Build::default(),
            options,
            last_time: options.clock.map_or(0.0, |clock| clock()),
        };
        let evaluator = Interpreter { verify: options.verify };
        let mut sema = Sema::new(&self.library, files, &evaluator, settings(options));
        let is_loaded = sema.load(entry);
        job.finished("parse");
        job.dump_syntax(&sema);
        if is_loaded {
            let start = sema.check();
            job.finished("check");
            if makes_code && !sema.has_errors() {
                job.build.program = job.generate(&mut sema, start);
            }
        }
        job.build.diagnostics =
            sema.diagnostics().iter().map(|found| Diagnostic::new(found, &sema.sources)).collect();
        job.build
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

struct Job<'a> {
    build: Build,
    options: &'a Options,
    last_time: f64,
}

impl Job<'_> {
    fn finished(&mut self, stage: &'static str) {
        if let Some(now) = self.options.clock.map(|clock| clock()) {
            self.build.timings.push((stage, now - std::mem::replace(&mut self.last_time, now)));
        }
    }

    fn generate(&mut self, sema: &mut Sema, start: FunctionId) -> Option<Program> {
        let (options, dumps) = (self.options, self.options.dumps);
        if dumps.raw_nyir {
            let mut unlinked = new_lowerer(sema, start, options);
            unlinked.define_program();
            self.build.dumps.raw_nyir = Some(text::print(&unlinked.module));
        }
        let preset = Preset {
            level: options.opt_level,
            whole_program: options.whole_program,
            capabilities: Capabilities { vectors: !options.no_simd },
        };
        let mut lowerer = new_lowerer(sema, start, options);
        let mut module = link(&mut lowerer, preset);
        module.interface = lowerer.interface(&module);
        backends::adapt_to_c(&mut lowerer, &mut module, options);
        let file_names = lowerer.file_names;
        lowerer.errors.into_iter().for_each(|error| sema.report(error));
        let c_header = backends::c_header(sema, &module);
        self.finished("lower");
        if sema.has_errors() {
            return None;
        }

        let stages = Collector::default();
        let keep_stage = |name, module: &Module| stages.add(name, module);
        if options.keep_stages {
            keep_stage("lowering", &module);
        }
        let observe = Observe {
            verify: options.verify,
            report: dumps.passes || dumps.nyir_per_pass,
            dump: dumps.nyir_per_pass,
            remarks: dumps.remarks,
            clock: options.clock,
            inspect: options.keep_stages.then_some(&keep_stage),
        };
        let outcome = nytrix_opt::run(&mut module, &preset.passes(), observe);
        let outcome = outcome.map_err(|fault| sema.report(internal_error(&fault))).ok()?;
        self.finished("optimize");
        self.build.passes = outcome.reports;
        self.build.dumps.remarks =
            dumps.remarks.then(|| list_remarks(outcome.remarks, &file_names));
        self.build.dumps.nyir = dumps.nyir.then(|| text::print(&module));
        self.build.dumps.cfg = dumps.cfg.then(|| text::print_cfg(&module));

        let code = backends::emit(&module, options, &mut self.build.dumps);
        let code = code.map_err(|error| sema.report(error)).ok()?;
        self.finished("emit");
        let libraries = std::mem::take(&mut sema.c_libraries);
        Some(Program { module, code, stages: stages.into_stages(), libraries, c_header })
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

/// Inlining and specialization copy loops, so a remark may have been made more than once.
fn list_remarks(mut remarks: Vec<Remark>, file_names: &[String]) -> String {
    remarks.sort_by(|a, b| (a.site.0, &a.message).cmp(&(b.site.0, &b.message)));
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

//! The way from source to a module, top to bottom.

mod back;
mod front;

#[cfg(feature = "prompt")]
pub(crate) use front::OnDemand;
pub(crate) use front::link;
use nytrix_base::cache;
use nytrix_base::{Code, ReadError, is_frozen};
use nytrix_nyir::text;
use nytrix_opt::{Capabilities, Preset};
use nytrix_sema::{Library, Settings};

use crate::extension::{Event, Hooks};
use crate::reuse::Reuse;
use crate::{Build, Diagnostic, Files, Frozen, Options, Ownership, backends};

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

pub(crate) fn internal_error(fault: &str) -> nytrix_base::Diagnostic {
    bug(format!("invalid NYIR {fault}"))
}

pub(crate) fn bug(fault: String) -> nytrix_base::Diagnostic {
    nytrix_base::Diagnostic::unplaced(Code::Internal, fault)
        .hint("this is a bug in the compiler; please report it, with the program")
}

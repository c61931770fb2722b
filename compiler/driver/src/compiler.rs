//! The ways into the pipeline.

use nytrix_sema::{Library, Sema};

use crate::comptime::Interpreter;
use crate::extension::{Adapter, Hooks};
use crate::pipeline::{Goal, Job, settings};
use crate::{Build, Extension, Files, Frozen, Inspection, Options};

/// Keeps its extensions, and what it has parsed of the library, so later builds are faster than the
/// first. Builds share nothing else.
#[derive(Default)]
pub struct Compiler {
    library: Library,
    extensions: Vec<Box<dyn Hooks>>,
}

impl Compiler {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an extension to every later build, after those that there are.
    pub fn extend(&mut self, extension: impl Extension + 'static) {
        self.extensions.push(Box::new(Adapter(extension)));
    }

    /// Compiles the program that starts in the file `entry`, which may hold a frozen module.
    pub fn compile(&mut self, entry: &str, files: &dyn Files, options: &Options) -> Build {
        self.build(entry, files, options, Goal::Compile)
    }

    /// Finds the program's errors and warnings, and makes no code.
    pub fn check(&mut self, entry: &str, files: &dyn Files, options: &Options) -> Build {
        self.build(entry, files, options, Goal::Check)
    }

    /// Checks the program for the target of `options`, and gives it as [`Build::frozen`].
    pub fn frontend(&mut self, entry: &str, files: &dyn Files, options: &Options) -> Build {
        self.build(entry, files, options, Goal::Freeze)
    }

    /// Verifies a frozen module and compiles it, without the front end.
    pub fn compile_frozen(&mut self, module: &Frozen, options: &Options) -> Build {
        let mut job = self.job(options);
        job.start_from_frozen(module, Goal::Compile);
        job.build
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

    pub(crate) fn job<'a>(&'a self, options: &'a Options) -> Job<'a> {
        Job::new(&self.library, &self.extensions, options)
    }

    fn build(&self, entry: &str, files: &dyn Files, options: &Options, goal: Goal) -> Build {
        let mut job = self.job(options);
        job.start(entry, files, goal);
        job.build
    }
}

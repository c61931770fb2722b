//! `ny FILE`: compiles a program, then writes it or runs it.

use std::env;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};

use nytrix::{Backend, Build, Compiler, Dumps, Files, Options, Program};
use nytrix_host_imports::Capability;
use nytrix_host_imports::host::{Folders, Module, Refusal, Streams, System};

use crate::files::{DiskFiles, Entry};
use crate::flags::RunFlags;
use crate::native::{Workshop, memory};
use crate::plan::{self, Engine, Plan, Product};
use crate::timings::Timings;
use crate::{Error, cache, interpret, memory_limit, oracle, output, postmortem, report, test};

/// Gives the exit status.
pub(crate) fn run(flags: &RunFlags, plan: Plan) -> Result<i32, Error> {
    let (mut entry, arguments) =
        named_program(flags).ok_or_else(|| Error::usage("give a FILE, `-c CODE` or `-`"))?;
    if let (Some(function), Ok(source)) = (&flags.as_test, &mut entry.contents)
        && !function.is_empty()
    {
        source.extend(test::call_of(function).bytes());
    }
    let name = entry.name.clone();
    let mut job = Job { flags, plan, name, arguments, timings: Timings::start() };
    let status = if entry.is_module() { job.start_compiled(entry) } else { job.compile(entry) };
    job.report_times();
    status
}

/// The program that the command line names, and its arguments.
pub(crate) fn named_program(flags: &RunFlags) -> Option<(Entry, &[OsString])> {
    match (&flags.code, flags.operands.as_slice()) {
        (Some(code), arguments) => Some((Entry::inline(code), arguments)),
        (None, [file, arguments @ ..]) => Some((Entry::read(file), arguments)),
        (None, []) => None,
    }
}

struct Job<'a> {
    flags: &'a RunFlags,
    plan: Plan,
    name: String,
    arguments: &'a [OsString],
    timings: Timings,
}

impl Job<'_> {
    fn compile(&mut self, entry: Entry) -> Result<i32, Error> {
        let flags = self.flags;
        let options = flags.options(self.plan.target);
        let files = DiskFiles::with_entry(entry);
        let compile = AssertUnwindSafe(|| self.build(&files, &options));
        let build = panic::catch_unwind(compile).unwrap_or_else(|bug| {
            self.dump_on_error(&files, &Dumps::default());
            panic::resume_unwind(bug)
        });
        self.timings.extend(&build.timings);
        if flags.as_test.is_none() || build.has_errors() {
            report::show(&build.diagnostics, &flags.diagnostics);
        }
        flags.dumps.write(&build, &files)?;

        let status = self.deliver(&build, &options, &files);
        if matches!(
            status,
            Err(Error::Rejected | Error::Bug | Error::Failed(_) | Error::Differs(_))
        ) {
            self.dump_on_error(&files, &build.dumps);
        }
        status
    }

    fn build(&self, files: &DiskFiles, options: &Options) -> Build {
        assert!(!self.flags.debugging.provoke_bug, "`--provoke-bug` was given");
        if self.plan.product == Some(Product::Frozen) {
            Compiler::new().frontend(&self.name, files, options)
        } else if self.flags.may_use_cache() {
            cache::compile(&self.name, files, options)
        } else {
            Compiler::new().compile(&self.name, files, options)
        }
    }

    fn report_times(&self) {
        if self.flags.debugging.time {
            output::say(&self.timings.table());
        }
    }

    fn dump_on_error(&self, files: &DiskFiles, dumps: &Dumps) {
        if self.flags.debugging.dump_on_error
            && let Ok(source) = files.read(&self.name)
        {
            postmortem::write(&source, dumps);
        }
    }

    /// Writes what the plan asks for, and then runs what it asks for.
    fn deliver(
        &mut self,
        build: &Build,
        options: &Options,
        files: &DiskFiles,
    ) -> Result<i32, Error> {
        let destination = self.plan.destination.as_deref();
        if let Some(frozen) = &build.frozen {
            return output::write(destination, &frozen.to_bytes(), files).map(|()| 0);
        }
        let program = build.program.as_ref().ok_or_else(|| Error::of_build(&build.diagnostics))?;
        let will_run = self.plan.engine.is_some();
        let mut workshop = Workshop::new(program, options, &self.flags.native, will_run);
        let write_text = |text: &Option<String>| {
            output::write(destination, text.as_deref().unwrap_or_default().as_bytes(), files)
        };
        match self.plan.product {
            Some(Product::Module) => output::write(destination, program.bytes(), files)?,
            Some(Product::Wat) => write_text(&build.dumps.wat)?,
            Some(Product::Assembly) if options.backend == Backend::Own => {
                write_text(&build.dumps.assembly)?;
            }
            Some(Product::Assembly) => {
                output::write(destination, &workshop.llvm_assembly()?, files)?;
            }
            Some(Product::Native(artifact)) => {
                self.timings.measure("link", || workshop.write(artifact, destination, files))?;
            }
            Some(Product::Frozen) | None => {}
        }
        self.plan.engine.map_or(Ok(0), |engine| self.start(engine, program, workshop))
    }

    fn start(
        &mut self,
        engine: Engine,
        program: &Program,
        mut workshop: Workshop,
    ) -> Result<i32, Error> {
        let (name, arguments) = (self.name.clone(), self.arguments);
        match engine {
            Engine::Wasmtime => self.execute(program.bytes()),
            Engine::Interpreter => {
                let system = self.system()?.with_memory_limit(memory_limit::of_interpreter());
                Ok(self.timings.measure("interpret", || interpret(program, system)))
            }
            Engine::Oracle => {
                let checks_backend = self.flags.debugging.native_result_oracle;
                let backend = checks_backend.then(|| self.load(program.bytes())).transpose()?;
                // The replays have no limit, so the run that they are held to must have none.
                let system = self.system()?.with_memory_limit(usize::MAX);
                self.timings.measure("oracle", || oracle::run(program, backend.as_ref(), system))
            }
            Engine::Memory => {
                let loaded = self.timings.measure("load", || workshop.load())?;
                // The program ends the process, so there is no later.
                drop(workshop);
                self.report_times();
                Ok(memory::run(loaded, &name, arguments))
            }
            Engine::Executable => {
                if self.plan.product.is_none() {
                    self.timings.measure("link", || workshop.executable())?;
                }
                self.timings.measure("run", || workshop.run_executable(&name, arguments))
            }
            Engine::Lli => self.timings.measure("lli", || workshop.run_in_lli(arguments)),
        }
    }

    fn start_compiled(&mut self, entry: Entry) -> Result<i32, Error> {
        let (RunFlags { build, dumps, debugging, .. }, name) = (self.flags, &self.name);
        let builds = build.output.is_some() || build.emit_only || build.emit_wat;
        let debugs =
            build.trace || debugging.nyir_run || debugging.gc_stress || debugging.has_oracle();
        if builds || dumps.any() || debugs || plan::native_flag(self.flags).is_some() {
            let problem = format!("`{name}` is already compiled, and these flags need its source");
            return Err(Error::usage(&problem));
        }
        let wasm = entry.contents.map_err(|error| Error::unreadable(name, &error))?;
        self.execute(&wasm)
    }

    fn execute(&mut self, wasm: &[u8]) -> Result<i32, Error> {
        let (module, system) = (self.load(wasm)?, self.system()?);
        let run = self.timings.measure("run", || module.run(system));
        run.map(|run| run.status).map_err(|refusal| self.refused(refusal))
    }

    fn load(&mut self, wasm: &[u8]) -> Result<Module, Error> {
        let module = self.timings.measure("wasmtime", || Module::load(wasm, Capability::ALL));
        module.map_err(|refusal| self.refused(refusal))
    }

    fn refused(&self, refusal: Refusal) -> Error {
        Error::Failed(format!("cannot run `{}`: {refusal}", self.name))
    }

    fn system(&self) -> Result<System, Error> {
        system(self.flags, Streams::inherited(), &self.name, self.arguments)
    }
}

/// What a module that runs as `name` may reach.
pub(crate) fn system(
    flags: &RunFlags,
    streams: Streams,
    name: &str,
    words: &[OsString],
) -> Result<System, Error> {
    let mut folders = Folders::default();
    for path in &flags.granted_folders {
        let failed = |error| Error::Failed(format!("cannot grant `{}`: {error}", path.display()));
        folders.grant(path).map_err(failed)?;
    }
    let mut arguments = vec![name.as_bytes().to_vec()];
    arguments.extend(words.iter().map(|word| word.as_encoded_bytes().to_vec()));
    let variables = env::vars_os()
        .map(|(name, value)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat());
    let system = System::new(streams, arguments).with_memory_limit(memory_limit::of_module());
    Ok(system.with_environment(variables.collect()).with_folders(folders))
}

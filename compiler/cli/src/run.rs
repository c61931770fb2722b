//! `ny FILE`: compiles a program, then writes it or runs it.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};

use nytrix::Compiler;
use nytrix_host_imports::Capability;
use nytrix_host_imports::host::{Module, Refusal, Streams, System};

use crate::files::{DiskFiles, Entry};
use crate::flags::RunFlags;
use crate::timings::Timings;
use crate::{Error, interpret, oracle, output, report};

/// Gives the exit status.
pub(crate) fn run(flags: &RunFlags) -> Result<i32, Error> {
    let (entry, arguments) = match (&flags.code, flags.operands.as_slice()) {
        (Some(code), arguments) => (Entry::inline(code), arguments),
        (None, [file, arguments @ ..]) => (Entry::read(file), arguments),
        (None, []) => return Err(Error::usage("no program: give a FILE, `-c CODE` or `-`")),
    };
    let mut job = Job { flags, name: entry.name.clone(), arguments, timings: Timings::start() };
    let status = if entry.is_module() { job.start_compiled(entry) } else { job.compile(entry) };
    if flags.debugging.time {
        output::say(&job.timings.table());
    }
    status
}

struct Job<'a> {
    flags: &'a RunFlags,
    name: String,
    arguments: &'a [OsString],
    timings: Timings,
}

impl Job<'_> {
    fn compile(&mut self, entry: Entry) -> Result<i32, Error> {
        let flags = self.flags;
        let files = DiskFiles::with_entry(entry);
        let build = Compiler::new().compile(&self.name, &files, &flags.options());
        self.timings.extend(&build.timings);
        report::show(&build.diagnostics, &flags.diagnostics);
        flags.dumps.write(&build, &files)?;
        let program = build.program.as_ref().ok_or(Error::Rejected)?;

        let destination = flags.build.output.as_deref();
        if let Some(wat) = &build.dumps.wat {
            output::write(destination, wat.as_bytes(), &files).map(|()| 0)
        } else if destination.is_some_and(|path| path == "-") && io::stdout().is_terminal() {
            Err(Error::usage("a module is not text; redirect it, or use `--emit-wat`"))
        } else if destination.is_some() {
            output::write(destination, program.bytes(), &files).map(|()| 0)
        } else if flags.build.emit_only {
            Ok(0)
        } else if flags.debugging.has_oracle() {
            let checks_backend = flags.debugging.native_result_oracle;
            let backend = checks_backend.then(|| self.load(program.bytes())).transpose()?;
            let system = self.system();
            self.timings.measure("oracle", || oracle::run(program, backend.as_ref(), system))
        } else if flags.debugging.nyir_run {
            let system = self.system();
            Ok(self.timings.measure("interpret", || interpret(program, system)))
        } else {
            self.execute(program.bytes())
        }
    }

    fn start_compiled(&mut self, entry: Entry) -> Result<i32, Error> {
        let (RunFlags { build, dumps, debugging, .. }, name) = (self.flags, &self.name);
        let builds = build.output.is_some() || build.emit_only || build.emit_wat;
        let debugs = debugging.nyir_run || debugging.gc_stress || debugging.has_oracle();
        if builds || dumps.any() || debugs {
            let problem = format!("`{name}` is already compiled, and these flags need its source");
            return Err(Error::usage(&problem));
        }
        let unreadable = |error| Error::Failed(format!("cannot read `{name}`: {error}"));
        let wasm = entry.contents.map_err(unreadable)?;
        self.execute(&wasm)
    }

    fn execute(&mut self, wasm: &[u8]) -> Result<i32, Error> {
        let (module, system) = (self.load(wasm)?, self.system());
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

    fn system(&self) -> System {
        let mut arguments = vec![self.name.as_bytes().to_vec()];
        arguments.extend(self.arguments.iter().map(|word| word.as_encoded_bytes().to_vec()));
        let variables = env::vars_os().map(|(name, value)| {
            [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat()
        });
        System::new(Streams::inherited(), arguments).with_environment(variables.collect())
    }
}

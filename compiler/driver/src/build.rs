//! What a build gives back.

use nytrix_nyir::interpreter::{self, Host, Outcome};
pub use nytrix_opt::{Counts, PassReport};

use crate::backends::Emitted;
use crate::{Diagnostic, Frozen, Library, Stage};

/// The result of compiling or checking a program.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Build {
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Absent after an error, and from [`Compiler::check`](crate::Compiler::check).
    pub program: Option<Program>,
    /// What [`Compiler::frontend`](crate::Compiler::frontend) gives, unless there is an error.
    pub frozen: Option<Frozen>,
    pub dumps: Dumps,
    /// One entry for each pass that ran, in order, if they were asked for.
    pub passes: Vec<PassReport>,
    /// Each stage and the seconds it took.
    pub timings: Vec<(&'static str, f64)>,
}

impl Build {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == crate::Severity::Error)
    }
}

/// The texts that [`DumpRequest`](crate::DumpRequest) asked for, if the build got that far.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Dumps {
    /// The tokens of the entry file.
    pub tokens: Option<String>,
    /// The syntax tree of the entry file.
    pub ast: Option<String>,
    /// NYIR as lowering left it, before the runtime is linked.
    pub raw_nyir: Option<String>,
    /// NYIR as the backend receives it.
    pub nyir: Option<String>,
    /// The control-flow graphs of `nyir`, for Graphviz.
    pub cfg: Option<String>,
    pub wat: Option<String>,
    /// LLVM IR, for a native target.
    pub llvm: Option<String>,
    /// The instructions that Nytrix's own backend made for a native target.
    pub assembly: Option<String>,
    /// A line for each of the program's loops that was not vectorized, and for each check that
    /// stayed in a loop, with the reason.
    pub remarks: Option<String>,
}

/// A compiled program.
#[derive(Debug)]
pub struct Program {
    pub(crate) module: nytrix_nyir::Module,
    pub(crate) code: Emitted,
    pub(crate) stages: Vec<Stage>,
    pub(crate) libraries: Vec<Library>,
    pub(crate) c_header: Option<String>,
}

impl Program {
    /// What the backend made: a WebAssembly module, an object file, or LLVM IR.
    pub fn bytes(&self) -> &[u8] {
        &self.code.bytes
    }

    /// Puts a program that Nytrix's own backend made for this machine into this process. Its C
    /// functions come from the shared `libraries`, or from those that the process has.
    #[cfg(feature = "native")]
    pub fn load(
        &self,
        libraries: &[std::path::PathBuf],
    ) -> Result<crate::Loaded, crate::LoadError> {
        self.code.image.as_ref().ok_or(crate::LoadError::NotRunnable)?.load(libraries)
    }

    /// What native code must be linked with besides the C library, in the order of the source.
    pub fn libraries(&self) -> &[Library] {
        &self.libraries
    }

    /// The declarations of a [library](crate::Options::library), in C99.
    pub fn c_header(&self) -> Option<&str> {
        self.c_header.as_deref()
    }

    /// The program after lowering and after each pass that changed it. Empty without
    /// [`Options::keep_stages`](crate::Options::keep_stages).
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Runs the program in the NYIR interpreter. `host` answers the calls that the Wasm module
    /// would make to its imports.
    pub fn interpret(&self, host: &mut dyn Host) -> Outcome {
        interpreter::run(&self.module, host, interpreter::Limits::default())
    }
}

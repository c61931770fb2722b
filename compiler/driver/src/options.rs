//! What a build is given: its files and its options.

use std::collections::BTreeMap;

pub use nytrix_base::{Files, ReadError, Target};
pub use nytrix_opt::OptLevel;
pub use nytrix_sema::Ownership;

/// Files held in memory, by path.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<String, Vec<u8>>);

impl MemoryFiles {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn insert(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.0.insert(nytrix_base::path::normalize(path), contents.into());
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.get(&nytrix_base::path::normalize(path)).cloned().ok_or(ReadError::NotFound)
    }
}

/// What makes the code for a native target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Nytrix's own, which writes an object file.
    #[default]
    Own,
    /// LLVM IR as text, for `clang` or `lli`.
    Llvm,
}

/// How to compile. Start from `Options::default()`, which is O2 with no dumps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A native one needs this crate's feature `native`.
    pub target: Target,
    pub backend: Backend,
    /// For a native target, make a library and not a program. Its C functions are those of the
    /// entry file's `module` list.
    pub library: bool,
    /// Makes a formula of the entry file: each run of a session gives these names their values,
    /// and gets that of the last expression. Each is a name and a type.
    pub bindings: Option<Vec<(String, String)>>,
    /// On wasm32, lets a session keep a limit on time. The module then runs only in a session. A
    /// formula is always made so.
    pub interruptible: bool,
    pub opt_level: OptLevel,
    /// Whatever the level, run O3 with more inlining and specialization across the whole program.
    pub whole_program: bool,
    /// Use no vector instructions.
    pub no_simd: bool,
    /// How many threads may optimize functions and allocate their registers. The bytes that come
    /// out are the same for any number.
    pub threads: usize,
    /// Run the NYIR verifier after lowering and after each pass.
    pub verify: bool,
    /// Keep the program as each pass leaves it, for [`Program::stages`](crate::Program::stages).
    pub keep_stages: bool,
    /// Make the program collect garbage at every allocation.
    pub gc_stress: bool,
    /// Make the program print each call of its own functions, and each return, to standard error.
    pub trace: bool,
    /// Give native code a table of source lines, for debuggers and profilers.
    pub debug_info: bool,
    /// Refuse to operate on a value that is declared `any`.
    pub strict_types: bool,
    pub ownership: Ownership,
    /// Strict types, ownership findings as errors, and raw accesses that are proven in bounds.
    pub safe_mode: bool,
    pub dumps: DumpRequest,
    /// Reads a monotonic clock, in seconds. Without one, a build reports no timings.
    pub clock: Option<fn() -> f64>,
}

/// Which of the texts in [`Dumps`](crate::Dumps) to produce.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DumpRequest {
    pub tokens: bool,
    pub ast: bool,
    pub raw_nyir: bool,
    /// [`Build::passes`](crate::Build::passes), which `nyir_per_pass` also asks for.
    pub passes: bool,
    /// The module after each pass, in [`PassReport::nyir`](crate::PassReport::nyir).
    pub nyir_per_pass: bool,
    pub nyir: bool,
    pub cfg: bool,
    pub wat: bool,
    pub llvm: bool,
    pub assembly: bool,
    /// In NYIR and in assembly, an instruction whose source line is known ends in `; FILE:LINE`.
    pub source_lines: bool,
    pub remarks: bool,
}

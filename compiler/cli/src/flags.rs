//! The flags. Their doc comments are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, ValueEnum};
use nytrix::{OptLevel, Options, Ownership, Target};

/// For a run too: it costs a short program little, and halves a long one. `docs/cli.md` has the
/// measurements.
const DEFAULT_LEVEL: OptLevel = OptLevel::O2;

/// The flags that leave an oracle no run of its own.
const NO_ORACLE: [&str; 4] = ["output", "emit_only", "emit_wat", "nyir_run"];

/// The flags that run no code in memory.
const NOT_IN_MEMORY: [&str; 5] = ["run", "output", "emit_asm", "emit_only", "jit"];

/// The flags for what comes after the front end.
const NOT_FROZEN: [&str; 7] =
    ["run", "emit_wat", "emit_asm", "emit_only", "libraries", "library_folders", "interactive"];

const USAGE: &str = "\
ny [FLAGS] FILE [ARGS]...
       ny [FLAGS] -c CODE [ARGS]...
       ny [FLAGS] [-i FILE [ARGS]...]
       ny fmt [FLAGS] PATH...
       ny test [FLAGS] [PATH]...
       ny new NAME
       ny lsp [FLAGS]
       ny check [FLAGS] FILE...
       ny doc search TEXT | get NAME
       ny targets";

/// Compiles a Nytrix program and runs it.
#[derive(Debug, Parser)]
#[command(name = "ny", version = nytrix::VERSION, override_usage = USAGE)]
#[command(args_override_self = true)]
#[command(after_help = "Flags go before FILE. A long flag takes one dash or two.")]
pub(crate) struct RunFlags {
    /// A source file, a .nym or .wasm module, or - for standard input; then the program's arguments
    #[arg(value_name = "FILE [ARGS]")]
    pub(crate) operands: Vec<OsString>,
    /// Take the program from CODE instead of a file
    #[arg(short = 'c', value_name = "CODE", allow_hyphen_values = true)]
    pub(crate) code: Option<OsString>,
    /// Go on at a prompt after the program, as with no program at all
    #[arg(short = 'i')]
    pub(crate) interactive: bool,
    // For `ny test`: shows no warnings, and calls this function, if one is named, in place of `main`.
    #[arg(long, hide = true, require_equals = true)]
    pub(crate) as_test: Option<String>,
    /// Run as WebAssembly, which reaches no files but those in each FOLDER
    #[arg(long = "dir", value_name = "FOLDER")]
    pub(crate) granted_folders: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) build: BuildFlags,
    #[command(flatten)]
    pub(crate) native: NativeFlags,
    #[command(flatten)]
    pub(crate) language: LanguageFlags,
    #[command(flatten)]
    pub(crate) diagnostics: DiagnosticFlags,
    #[command(flatten)]
    pub(crate) dumps: DumpFlags,
    #[command(flatten)]
    pub(crate) debugging: DebuggingFlags,
}

/// Reports the errors and warnings of each program, without generating code.
#[derive(Debug, Parser)]
#[command(name = "ny check", override_usage = "ny check [FLAGS] FILE...")]
#[command(args_override_self = true)]
pub(crate) struct CheckFlags {
    /// Source files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<OsString>,
    #[command(flatten)]
    pub(crate) language: LanguageFlags,
    #[command(flatten)]
    pub(crate) diagnostics: DiagnosticFlags,
}

/// Lists the targets, and what this machine can do for each.
#[derive(Debug, Parser)]
#[command(name = "ny targets", override_usage = "ny targets")]
pub(crate) struct TargetsFlags {}

#[derive(Debug, Args)]
#[command(next_help_heading = "Building")]
pub(crate) struct BuildFlags {
    /// Write an executable to PATH instead of running it, or a module if PATH ends in .wasm
    #[arg(short = 'o', value_name = "PATH")]
    pub(crate) output: Option<PathBuf>,
    /// How hard to optimize: -O0 to -O3 [default: 2]
    #[arg(short = 'O', value_name = "LEVEL", hide_possible_values = true)]
    level: Option<Level>,
    /// -O3, with more inlining and specialization across the whole program
    #[arg(long)]
    flto: bool,
    /// Use no vector instructions
    #[arg(long)]
    no_simd: bool,
    /// Make the program print its calls and returns on standard error
    #[arg(long)]
    pub(crate) trace: bool,
    /// Compile, and do not run
    #[arg(long)]
    pub(crate) emit_only: bool,
    /// Print the module as WebAssembly text instead of running it; with -o, write that text
    #[arg(long)]
    pub(crate) emit_wat: bool,
    /// With -o, write a frozen module, which compiles for many targets without its source
    #[arg(long, requires = "output", conflicts_with_all = NOT_FROZEN)]
    pub(crate) freeze: bool,
    /// Use all processors for the work on single functions; the output is the same [default: off]
    #[arg(long, value_name = "WHAT")]
    parallel: Option<Parallel>,
    /// Neither use nor keep an earlier build
    #[arg(long)]
    no_cache: bool,
    /// Remove all the builds that were kept
    #[arg(long)]
    pub(crate) clean_cache: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Native code")]
pub(crate) struct NativeFlags {
    /// Link an executable and run it; with -o, keep it too
    #[arg(long, conflicts_with_all = ["emit", "emit_asm", "emit_only"])]
    pub(crate) run: bool,
    /// Run our own machine code in memory, or fail
    #[arg(long, conflicts_with_all = NOT_IN_MEMORY)]
    pub(crate) native_only: bool,
    /// What -o writes; a library's C header goes beside it [default: exe]
    #[arg(long, value_name = "KIND", requires = "output")]
    pub(crate) emit: Option<Artifact>,
    /// Print the machine code as text instead of running it; with -o, write that text
    #[arg(long, conflicts_with = "emit")]
    pub(crate) emit_asm: bool,
    /// Use a C library: a name such as `z`, or a file
    #[arg(short = 'l', value_name = "LIBRARY", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) libraries: Vec<String>,
    /// Look for libraries in FOLDER first
    #[arg(short = 'L', value_name = "FOLDER")]
    pub(crate) library_folders: Vec<PathBuf>,
    /// Add line tables, for a debugger or a profiler
    #[arg(short = 'g')]
    pub(crate) debug_info: bool,
    /// What makes the machine code: ny itself, or an installed clang [default: own]
    #[arg(long, value_name = "BACKEND")]
    pub(crate) native_backend: Option<Backend>,
    /// With --native-backend llvm, run in lli
    #[arg(long, conflicts_with_all = ["run", "output", "emit_asm", "emit_only"])]
    pub(crate) jit: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Checking")]
pub(crate) struct LanguageFlags {
    /// What to compile for; `ny targets` lists them, and marks the default
    #[arg(long, value_parser = parse_target)]
    pub(crate) target: Option<Target>,
    /// Reject unchecked uses of a value that is declared `any`
    #[arg(long)]
    strict_types: bool,
    /// Undo --strict-types
    #[arg(long, overrides_with = "strict_types")]
    no_strict_types: bool,
    /// Warn about ownership
    #[arg(long, visible_aliases = ["ownership", "raii"])]
    borrow_check: bool,
    /// Reject mistakes of ownership
    #[arg(long, visible_alias = "strict")]
    ownership_strict: bool,
    /// Undo --borrow-check and --ownership-strict
    #[arg(long, overrides_with_all = ["borrow_check", "ownership_strict"])]
    no_borrow_check: bool,
    /// --strict-types and --ownership-strict, and raw accesses must be proven in bounds
    #[arg(long)]
    safe_mode: bool,
    #[arg(long, hide = true)]
    mode: Option<Mode>,
    // Nytrix 0.8 has a choice of heaps. Here there is one, so these change nothing.
    #[arg(long, alias = "no-gc", hide = true)]
    gc: bool,
    #[arg(long, hide = true)]
    heap: Option<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Diagnostics")]
pub(crate) struct DiagnosticFlags {
    /// One line for each diagnostic
    #[arg(long)]
    pub(crate) diag_compact: bool,
    /// One line of JSON for each diagnostic
    #[arg(long, overrides_with = "diag_compact")]
    pub(crate) diag_json: bool,
    /// Show at most N errors and N warnings, or all for 0 [default: 20; all with --diag-json]
    #[arg(long, value_name = "N")]
    pub(crate) max_errors: Option<usize>,
    /// Colour the diagnostics
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: clap::ColorChoice,
}

/// An `Option<Option<_>>` is absent, present for standard output, or present with a path.
#[derive(Debug, Args)]
#[command(next_help_heading = "Dumps (to standard output, before the program runs)")]
#[group(id = "dumps")]
pub(crate) struct DumpFlags {
    /// The tokens of FILE
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) dump_tokens: Option<Option<PathBuf>>,
    /// The syntax tree of FILE
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) dump_ast: Option<Option<PathBuf>>,
    /// NYIR before it is optimized
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) nyir_dump_raw: Option<Option<PathBuf>>,
    /// NYIR after each pass
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) nyir_dump_passes: Option<Option<PathBuf>>,
    /// NYIR as the backend receives it
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) nyir_dump: Option<Option<PathBuf>>,
    /// Its control-flow graphs, for Graphviz
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) nyir_dump_cfg: Option<Option<PathBuf>>,
    /// The size of NYIR before and after each pass
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) nyir_dump_stats: Option<Option<PathBuf>>,
    /// Why a check stayed in a loop, or at -O3 why a loop was not vectorized
    #[arg(long, value_name = "PATH", require_equals = true)]
    pub(crate) remarks: Option<Option<PathBuf>>,
    /// LLVM IR, to standard error
    #[arg(long)]
    pub(crate) dump_llvm: bool,
    /// LLVM IR, to PATH
    #[arg(long, value_name = "PATH")]
    pub(crate) emit_ir: Option<PathBuf>,
    /// The stages, times, passes and diagnostics of the build, as JSON
    #[arg(long, value_name = "PATH")]
    pub(crate) trace_json: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Debugging the compiler")]
pub(crate) struct DebuggingFlags {
    /// Run in the NYIR interpreter
    #[arg(long, conflicts_with_all = ["output", "emit_wat"])]
    pub(crate) nyir_run: bool,
    /// Verify NYIR after lowering and after each pass
    #[arg(long)]
    pub(crate) nyir_verify: bool,
    /// Run in the interpreter, and check that the module does the same in wasmtime
    #[arg(long, conflicts_with_all = NO_ORACLE)]
    pub(crate) native_result_oracle: bool,
    /// Interpret the program after each pass, and name the first that changes what it does
    #[arg(long, conflicts_with_all = NO_ORACLE)]
    pub(crate) native_oracle_per_pass: bool,
    /// Collect garbage at every allocation
    #[arg(long)]
    pub(crate) gc_stress: bool,
    /// If the build fails, write the source and the last IR to a new temporary folder
    #[arg(long)]
    pub(crate) dump_on_error: bool,
    /// Panic instead of compiling, as a bug in the compiler would
    #[arg(long, hide = true)]
    pub(crate) provoke_bug: bool,
    /// Report the time of each stage on standard error
    #[arg(long)]
    pub(crate) time: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Level {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[value(name = "3")]
    O3,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Parallel {
    Off,
    Modules,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Backend {
    Own,
    Llvm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Artifact {
    Exe,
    Obj,
    Staticlib,
    Dylib,
}

fn parse_target(text: &str) -> Result<Target, String> {
    let names = || Target::ALL.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ");
    Target::named(text).ok_or_else(|| format!("the targets are {}", names()))
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Mode {
    Safe,
}

impl RunFlags {
    pub(crate) fn wants_prompt(&self) -> bool {
        self.interactive || (self.code.is_none() && self.operands.is_empty())
    }

    pub(crate) fn only_cleans_cache(&self) -> bool {
        let has_job = self.interactive || self.build.output.is_some();
        self.build.clean_cache && self.wants_prompt() && !has_job
    }

    /// The cache has only finished code, and whoever watches a build wants it to happen.
    pub(crate) fn may_use_cache(&self) -> bool {
        let Self { build, native, dumps, debugging, .. } = self;
        let shows_text = build.emit_wat || native.emit_asm || dumps.any() || dumps.dump_llvm;
        let needs_nyir = debugging.nyir_run || debugging.has_oracle() || debugging.dump_on_error;
        !(build.no_cache || shows_text || dumps.emit_ir.is_some() || needs_nyir || debugging.time)
    }

    pub(crate) fn options(&self, target: Target) -> Options {
        let mut options = self.language.options(target);
        options.opt_level = match self.build.level {
            Some(Level::O0) => OptLevel::O0,
            Some(Level::O1) => OptLevel::O1,
            Some(Level::O2) => OptLevel::O2,
            Some(Level::O3) => OptLevel::O3,
            None => DEFAULT_LEVEL,
        };
        options.backend = self.native.backend();
        options.library = matches!(self.native.emit, Some(Artifact::Staticlib | Artifact::Dylib));
        options.whole_program = self.build.flto;
        options.trace = self.build.trace;
        options.debug_info = self.native.debug_info;
        options.no_simd = self.build.no_simd;
        if let Some(Parallel::Modules) = self.build.parallel {
            options.threads = std::thread::available_parallelism().map_or(1, usize::from);
        }
        options.verify = self.debugging.nyir_verify;
        options.keep_stages = self.debugging.native_oracle_per_pass;
        options.gc_stress = self.debugging.gc_stress;
        options.clock = Some(crate::timings::clock);
        options.dumps = self.dumps.request();
        options.dumps.wat = self.build.emit_wat;
        options.dumps.assembly = self.native.emit_asm;
        if self.debugging.dump_on_error {
            crate::postmortem::request(&mut options);
        }
        options
    }
}

impl NativeFlags {
    pub(crate) fn backend(&self) -> nytrix::Backend {
        match self.native_backend {
            None | Some(Backend::Own) => nytrix::Backend::Own,
            Some(Backend::Llvm) => nytrix::Backend::Llvm,
        }
    }
}

impl DebuggingFlags {
    pub(crate) fn has_oracle(&self) -> bool {
        self.native_result_oracle || self.native_oracle_per_pass
    }
}

impl LanguageFlags {
    pub(crate) fn options(&self, target: Target) -> Options {
        let mut options = Options::default();
        options.target = target;
        options.safe_mode = self.safe_mode || matches!(self.mode, Some(Mode::Safe));
        options.strict_types = self.strict_types;
        options.ownership = if self.ownership_strict {
            Ownership::Deny
        } else if self.borrow_check {
            Ownership::Warn
        } else {
            Ownership::Off
        };
        options
    }
}

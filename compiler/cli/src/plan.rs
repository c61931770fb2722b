//! What the flags come to: a target, what is written, and what runs the program.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use nytrix::{Backend, Target};

use crate::Error;
use crate::flags::{Artifact, RunFlags};
use crate::native::memory;
use crate::native::tools::Tool;

pub(crate) struct Plan {
    pub(crate) target: Target,
    pub(crate) product: Option<Product>,
    /// Where the product goes, if not to standard output.
    pub(crate) destination: Option<PathBuf>,
    pub(crate) engine: Option<Engine>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Module,
    Frozen,
    Wat,
    Assembly,
    Native(Artifact),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    Wasmtime,
    Interpreter,
    Oracle,
    Memory,
    Executable,
    Lli,
}

impl Plan {
    pub(crate) fn new(flags: &RunFlags) -> Result<Self, Error> {
        let target = target(flags)?;
        let product = product(flags, target);
        check_output_name(flags)?;
        let runs = flags.native.run || (product.is_none() && !flags.build.emit_only);
        let engine = runs.then(|| engine(flags, target)).transpose()?;
        let destination = flags.build.output.clone();
        let is_binary =
            matches!(product, Some(Product::Module | Product::Frozen | Product::Native(_)));
        let is_printed = destination.as_ref().is_some_and(|path| path.as_os_str() == "-");
        if is_binary && is_printed && io::stdout().is_terminal() {
            let advice = "redirect it, or use `--emit-asm` or `--emit-wat`";
            return Err(Error::usage(&format!("compiled code is not text; {advice}")));
        }
        Ok(Self { target, product, destination, engine })
    }

    pub(crate) fn also_linking(self, executable: Option<PathBuf>) -> Self {
        match executable {
            None => self,
            destination => {
                Self { product: Some(Product::Native(Artifact::Exe)), destination, ..self }
            }
        }
    }
}

/// What `ny FILE` compiles for.
pub(crate) fn default_target() -> Target {
    Target::host().filter(|_| memory::IS_SUPPORTED).unwrap_or(Target::Wasm32)
}

fn target(flags: &RunFlags) -> Result<Target, Error> {
    let problem = match (flags.language.target, wasm_flag(flags), native_flag(flags)) {
        (_, Some(wasm), Some(native)) => format!("{native} cannot be used with {wasm}"),
        (Some(target), Some(flag), _) if target.is_native() => {
            format!("{flag} is for WebAssembly, and cannot be used with {}", target.name())
        }
        (Some(target), _, Some(flag)) if !target.is_native() => {
            format!("{flag} is for native code, and cannot be used with {}", target.name())
        }
        (Some(target), ..) => return Ok(target),
        (None, Some(_), _) => return Ok(Target::Wasm32),
        (None, _, Some(flag)) => match Target::host() {
            Some(host) => return Ok(host),
            None => format!("{flag} needs `--target`, since ny has no backend for this machine"),
        },
        (None, None, None) if flags.build.freeze => return Ok(default_target()),
        (None, None, None) if flags.build.output.is_some() => match Target::host() {
            Some(host) => return Ok(host),
            None => "ny has no backend for this machine; end the output's name in `.wasm`".into(),
        },
        (None, None, None) => return Ok(default_target()),
    };
    Err(Error::usage(&problem))
}

/// A flag that only a WebAssembly target can obey.
fn wasm_flag(flags: &RunFlags) -> Option<&'static str> {
    let RunFlags { build, debugging, .. } = flags;
    let extension = build.output.as_ref().and_then(|path| path.extension());
    first_given([
        (build.emit_wat, "`--emit-wat`"),
        (extension.is_some_and(|it| it == "wasm"), "an output that ends in `.wasm`"),
        (!flags.granted_folders.is_empty(), "`--dir`"),
        (debugging.nyir_run, "`--nyir-run`"),
        (debugging.native_result_oracle, "`--native-result-oracle`"),
        (debugging.native_oracle_per_pass, "`--native-oracle-per-pass`"),
    ])
}

/// A flag that only a native target can obey.
pub(crate) fn native_flag(flags: &RunFlags) -> Option<&'static str> {
    let RunFlags { native, dumps, .. } = flags;
    first_given([
        (native.run, "`-run`"),
        (native.native_only, "`--native-only`"),
        (native.debug_info, "`-g`"),
        (native.emit.is_some(), "`--emit`"),
        (native.emit_asm, "`--emit-asm`"),
        (!native.libraries.is_empty(), "`-l`"),
        (!native.library_folders.is_empty(), "`-L`"),
        (native.jit, "`--jit`"),
        (native.native_backend.is_some(), "`--native-backend`"),
        (dumps.dump_llvm, "`-dump-llvm`"),
        (dumps.emit_ir.is_some(), "`--emit-ir`"),
    ])
}

pub(crate) fn first_given<const N: usize>(
    flags: [(bool, &'static str); N],
) -> Option<&'static str> {
    flags.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
}

/// `ny` goes by these endings when it is given the file again.
fn check_output_name(flags: &RunFlags) -> Result<(), Error> {
    let extension = flags.build.output.as_ref().and_then(|path| path.extension()?.to_str());
    match (extension, flags.build.freeze) {
        (Some("nym"), false) => Err(Error::usage("an output that ends in `.nym` needs `--freeze`")),
        (Some("wasm"), true) => Err(Error::usage("a frozen module's name cannot end in `.wasm`")),
        _ => Ok(()),
    }
}

fn product(flags: &RunFlags, target: Target) -> Option<Product> {
    if flags.build.freeze {
        Some(Product::Frozen)
    } else if flags.build.emit_wat {
        Some(Product::Wat)
    } else if flags.native.emit_asm {
        Some(Product::Assembly)
    } else if flags.build.output.is_none() {
        None
    } else if target.is_native() {
        Some(Product::Native(flags.native.emit.unwrap_or(Artifact::Exe)))
    } else {
        Some(Product::Module)
    }
}

fn engine(flags: &RunFlags, target: Target) -> Result<Engine, Error> {
    let RunFlags { native, debugging, .. } = flags;
    if debugging.has_oracle() {
        Ok(Engine::Oracle)
    } else if debugging.nyir_run {
        Ok(Engine::Interpreter)
    } else if !target.is_native() {
        Ok(Engine::Wasmtime)
    } else if native.native_only && native.backend() == Backend::Llvm {
        Err(Error::usage("`--native-only` cannot be used with `--native-backend llvm`"))
    } else if Target::host() != Some(target) {
        if Tool::runner().is_some() && !native.native_only && !native.jit {
            return Ok(Engine::Executable);
        }
        let advice = "write it with `-o`, or name an emulator in NYTRIX_RUNNER";
        Err(Error::usage(&format!("code for {} cannot run here; {advice}", target.name())))
    } else if native.jit && native.backend() != Backend::Llvm {
        Err(Error::usage("`--jit` needs `--native-backend llvm`"))
    } else if native.jit {
        Ok(Engine::Lli)
    } else if memory::IS_SUPPORTED && !native.run && native.backend() == Backend::Own {
        Ok(Engine::Memory)
    } else if native.native_only {
        Err(Error::usage("on this system, native code cannot run in memory; use `-run`"))
    } else {
        Ok(Engine::Executable)
    }
}

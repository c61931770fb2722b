//! The ways to compile and run a program, which must all agree.

use nytrix::Program;
use nytrix_host_imports::Capability;
use nytrix_host_imports::host::{Module, Run, System};
use wasmparser::{Validator, WasmFeatures};

/// What Node 20 and Safari 16.4 accept: bulk memory, multi-value and SIMD128 are in, and garbage
/// collection, exceptions, tail calls and threads are not.
const PORTABLE: WasmFeatures = WasmFeatures::WASM2;

#[derive(Clone, Copy)]
pub struct Mode {
    pub name: &'static str,
    /// The flags of `ny` that select it.
    pub flags: &'static [&'static str],
}

pub const O0: Mode = Mode { name: "O0", flags: &["-O0"] };
pub const O1: Mode = Mode { name: "O1", flags: &["-O1"] };
pub const O2: Mode = Mode { name: "O2", flags: &["-O2"] };
pub const O3: Mode = Mode { name: "O3", flags: &["-O3"] };
/// Optimized, because that is where a root is most easily lost.
pub const GC_STRESS: Mode = Mode { name: "gc-stress", flags: &["-O2", "--gc-stress"] };
pub const INTERPRETER: Mode = Mode { name: "interpreter", flags: &["-O2", "--nyir-run"] };
/// At O2, where a write that the optimizer thought nobody reads would be lost.
pub const WASI: Mode = Mode { name: "wasi", flags: &["-O2", "--target", "wasm32-wasi"] };

pub const ALL: &[Mode] = &[O0, O1, O2, O3, GC_STRESS, INTERPRETER];

impl Mode {
    /// Validates the module, runs the program, and gives its exit status.
    pub fn run(self, program: &Program, system: System) -> Result<i32, String> {
        if self.flags.contains(&"--nyir-run") {
            validate(program)?;
            Ok(nytrix_cli::interpret(program, system))
        } else {
            Ok(run_wasm(program, system)?.status)
        }
    }
}

pub fn run_wasm(program: &Program, system: System) -> Result<Run, String> {
    validate(program)?;
    let module = Module::load(program.bytes(), Capability::ALL);
    module.and_then(|module| module.run(system)).map_err(|refusal| refusal.to_string())
}

pub fn validate(program: &Program) -> Result<(), String> {
    match Validator::new_with_features(PORTABLE).validate_all(program.bytes()) {
        Ok(_) => Ok(()),
        Err(error) => Err(format!("the module is not portable WebAssembly: {error}")),
    }
}

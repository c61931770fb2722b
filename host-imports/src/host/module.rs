//! Compiles and runs a module in wasmtime.

use std::{panic, thread};

use wasmtime::{Caller, Config, Engine, Extern, Func, Instance, Memory, Store, Trap, Val};

use super::admission::{self, Refusal};
use super::{Ending, System, wasi};
use crate::{Capability, Import, Type};

/// The language promises ten thousand nested calls; this holds that many frames of 12 KiB.
const WASM_STACK_SIZE: usize = 128 << 20;
/// Room above the deepest Wasm frame, for the imports and for wasmtime itself.
const HOST_STACK_SIZE: usize = 2 << 20;

/// A module that was admitted and compiled to machine code.
pub struct Module {
    code: wasmtime::Module,
    imports: Vec<&'static Import>,
}

/// What came of running a module.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run {
    pub status: i32,
    /// The final size of the linear memory, which never shrinks.
    pub memory_bytes: usize,
}

struct State {
    system: System,
    /// Absent until the module has been instantiated.
    memory: Option<Memory>,
}

impl Module {
    /// Compiles `wasm`, if all that it imports is in the table and among the `granted`.
    pub fn load(wasm: &[u8], granted: &[Capability]) -> Result<Self, Refusal> {
        admission::check_version(wasm)?;
        let engine =
            Engine::new(&config()).map_err(|error| Refusal::CannotStart(format!("{error:#}")))?;
        let code = wasmtime::Module::from_binary(&engine, wasm)
            .map_err(|error| Refusal::Malformed(format!("{error:#}")))?;
        let imports = code
            .imports()
            .map(|wanted| admission::resolve_import(&engine, &wanted, granted))
            .collect::<Result<_, _>>()?;
        admission::check_exports(&code)?;
        Ok(Self { code, imports })
    }

    /// Calls `main`, on a thread of its own so that the caller's stack does not limit recursion.
    /// A trap is reported on the standard error of `system`.
    pub fn run(&self, system: System) -> Result<Run, Refusal> {
        thread::scope(|scope| {
            let program = thread::Builder::new()
                .stack_size(WASM_STACK_SIZE + HOST_STACK_SIZE)
                .spawn_scoped(scope, || self.run_on_this_thread(system))
                .map_err(|error| Refusal::CannotStart(error.to_string()))?;
            Ok(program.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    }

    fn run_on_this_thread(&self, system: System) -> Run {
        let mut store = Store::new(self.code.engine(), State { system, memory: None });
        let ending = self.call_main(&mut store).map_or_else(|error| explain(&error), Ending::Exit);
        let memory_bytes = store.data().memory.map_or(0, |memory| memory.data_size(&store));
        Run { status: store.into_data().system.finish(ending), memory_bytes }
    }

    fn call_main(&self, store: &mut Store<State>) -> wasmtime::Result<i32> {
        let imports: Vec<Extern> =
            self.imports.iter().map(|import| bind(store, import).into()).collect();
        let instance = Instance::new(&mut *store, &self.code, &imports)?;
        store.data_mut().memory = instance.get_memory(&mut *store, "memory");
        if let Ok(command) = instance.get_typed_func::<(), ()>(&mut *store, wasi::ENTRY) {
            return command.call(store, ()).map(|()| 0);
        }
        instance.get_typed_func::<(), i32>(&mut *store, "main")?.call(store, ())
    }
}

fn config() -> Config {
    let mut config = Config::new();
    // wasmtime wants the second to cover the first, although nothing here is asynchronous.
    config.max_wasm_stack(WASM_STACK_SIZE).async_stack_size(WASM_STACK_SIZE + HOST_STACK_SIZE);
    // Programs report their own panics, with source locations, so none of this is ever read.
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    config
}

fn bind(store: &mut Store<State>, import: &'static Import) -> Func {
    // Programs call `write` for each item that they print, and a closure with static types costs a
    // fraction of one that is given its type at run time.
    if import.name == "write" {
        return Func::wrap(
            store,
            |caller: Caller<'_, State>, stream: u32, data: u32, size: u32| {
                call(caller, "write", &[stream, data, size].map(u64::from)).map(drop)
            },
        );
    }
    let ty = admission::function_type(store.engine(), import);
    Func::new(store, ty, move |caller, arguments, results| {
        let bits = |value: &Val| value.i64().or(value.i32().map(i64::from)).unwrap_or(0) as u64;
        let result = call(caller, import.name, &arguments.iter().map(bits).collect::<Vec<_>>())?;
        match import.result {
            Some(Type::I32 | Type::Pointer) => results[0] = Val::I32(result as i32),
            Some(Type::I64) => results[0] = Val::I64(result as i64),
            None => {}
        }
        Ok(())
    })
}

fn call(mut caller: Caller<'_, State>, name: &str, arguments: &[u64]) -> wasmtime::Result<u64> {
    let (memory, state) = match caller.data().memory {
        Some(memory) => memory.data_and_store_mut(&mut caller),
        None => (&mut [][..], caller.data_mut()),
    };
    Ok(state.system.call(name, arguments, memory)?)
}

fn explain(error: &wasmtime::Error) -> Ending {
    if let Some(ending) = error.downcast_ref::<Ending>() {
        return ending.clone();
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => Ending::StackOverflow,
        Some(trap) => Ending::Trap(trap.to_string().trim_start_matches("wasm trap: ").to_owned()),
        None => Ending::SystemError(format!("the module cannot start: {error:#}")),
    }
}

//! Compiles and runs a module in wasmtime.

use std::ops::Range;
use std::{panic, thread};

use wasmtime::{
    Caller, Config, Extern, Func, Instance, Memory, Store, StoreLimits, StoreLimitsBuilder, Trap,
    Val,
};

use super::admission::{self, Refusal};
use super::resume::Snapshot;
use super::{Ending, System, ctrl_c, wasi};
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
    limits: StoreLimits,
}

impl Module {
    /// Compiles `wasm`, if all that it imports is in the table and among the `granted`.
    pub fn load(wasm: &[u8], granted: &[Capability]) -> Result<Self, Refusal> {
        Self::compile(wasm, granted, &config())
    }

    /// The same, for [`Module::resume`].
    pub fn load_interruptible(wasm: &[u8], granted: &[Capability]) -> Result<Self, Refusal> {
        Self::compile(wasm, granted, config().epoch_interruption(true))
    }

    fn compile(wasm: &[u8], granted: &[Capability], config: &Config) -> Result<Self, Refusal> {
        let code = admission::compile(wasm, config)?;
        let imports = code
            .imports()
            .map(|wanted| admission::resolve_import(code.engine(), &wanted, granted))
            .collect::<Result<_, _>>()?;
        admission::check_exports(&code)?;
        Ok(Self { code, imports })
    }

    /// Calls `main`, on a thread of its own so that the caller's stack does not limit recursion.
    /// A trap is reported on the standard error of `system`.
    pub fn run(&self, system: System) -> Result<Run, Refusal> {
        on_deep_stack(|| {
            let (ending, store) = self.start(system, None);
            let memory_bytes = store.data().memory.map_or(0, |memory| memory.data_size(&store));
            Run { status: store.into_data().system.finish(ending), memory_bytes }
        })
    }

    /// As [`Module::run`], in the memory that another module left. Gives the exit status, and the
    /// `kept` parts of the memory unless the module was stopped.
    pub fn resume(
        &self,
        system: System,
        before: &Snapshot,
        kept: &[Range<usize>],
        takes_ctrl_c: bool,
    ) -> Result<(i32, Option<Snapshot>), Refusal> {
        let run = || {
            let (ending, store) = self.start(system, Some(before));
            let memory = store.data().memory.filter(|_| matches!(ending, Ending::Exit(_)));
            let after = memory.map(|memory| Snapshot::take(memory.data(&store), kept));
            (store.into_data().system.finish(ending), after)
        };
        on_deep_stack(
            || if takes_ctrl_c { ctrl_c::catching(self.code.engine(), run) } else { run() },
        )
    }

    fn start(&self, system: System, before: Option<&Snapshot>) -> (Ending, Store<State>) {
        let limits = StoreLimitsBuilder::new().memory_size(system.memory_limit()).build();
        let mut store = Store::new(self.code.engine(), State { system, memory: None, limits });
        store.limiter(|state| &mut state.limits);
        store.set_epoch_deadline(1);
        (
            self.call_main(&mut store, before).map_or_else(|error| explain(&error), Ending::Exit),
            store,
        )
    }

    fn call_main(
        &self,
        store: &mut Store<State>,
        before: Option<&Snapshot>,
    ) -> wasmtime::Result<i32> {
        let imports: Vec<Extern> =
            self.imports.iter().map(|import| bind(store, import).into()).collect();
        let instance = Instance::new(&mut *store, &self.code, &imports)?;
        store.data_mut().memory = instance.get_memory(&mut *store, "memory");
        if let Some((before, memory)) = before.zip(store.data().memory) {
            before.restore(memory, store)?;
        }
        if let Ok(command) = instance.get_typed_func::<(), ()>(&mut *store, wasi::ENTRY) {
            return command.call(store, ()).map(|()| 0);
        }
        instance.get_typed_func::<(), i32>(&mut *store, "main")?.call(store, ())
    }
}

fn on_deep_stack<T: Send>(run: impl FnOnce() -> T + Send) -> Result<T, Refusal> {
    thread::scope(|scope| {
        let program = thread::Builder::new()
            .stack_size(WASM_STACK_SIZE + HOST_STACK_SIZE)
            .spawn_scoped(scope, run)
            .map_err(|error| Refusal::CannotStart(error.to_string()))?;
        Ok(program.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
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
    bind_to(store, import, call)
}

/// An import whose arguments and result are as [`System::call`] has them.
pub(super) fn bind_to<T: 'static>(
    store: &mut Store<T>,
    import: &'static Import,
    call: fn(Caller<'_, T>, &str, &[u64]) -> wasmtime::Result<u64>,
) -> Func {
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

pub(super) fn explain(error: &wasmtime::Error) -> Ending {
    if let Some(ending) = error.downcast_ref::<Ending>() {
        return ending.clone();
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => Ending::StackOverflow,
        Some(Trap::Interrupt) => ctrl_c::interruption(),
        Some(trap) => Ending::Trap(trap.to_string().trim_start_matches("wasm trap: ").to_owned()),
        None => Ending::SystemError(format!("the module cannot start: {error:#}")),
    }
}

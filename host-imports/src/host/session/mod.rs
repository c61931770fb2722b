//! One instance of a module, which is called many times on the caller's own thread.

mod decode;
mod description;
mod encode;
mod error;
mod guest;
mod imports;
mod options;

use std::sync::Arc;
use std::time::Instant;

use description::{Description, Signature, Slot};
pub use error::SessionError;
use guest::{Context, Guest};
use imports::State;
pub use options::{SessionOptions, Stream};
use wasmtime::{AsContextMut, Config, Func, Instance, Module, Store, Val};

use super::admission::{self, HOST, POLL};
use super::{Ending, Refusal, module};
use crate::Value;

/// What the module may use of the caller's stack.
const WASM_STACK_SIZE: usize = 512 << 10;

/// A running module, with a memory of its own.
pub struct Session {
    store: Store<State>,
    instance: Instance,
    description: Arc<Description>,
    formula: Option<Func>,
    /// A trap or an exit leaves the module as it was in mid-call.
    stopped: Option<SessionError>,
}

impl Session {
    /// Loads a module for wasm32, and runs the top-level statements that are not a formula's.
    pub fn new(wasm: &[u8], options: SessionOptions) -> Result<Self, SessionError> {
        let code = compile(wasm)?;
        let description = admission::descriptions(wasm).next().transpose()?;
        let description = Arc::new(description.unwrap_or_default());
        let polls = code.imports().any(|import| (import.module(), import.name()) == (HOST, POLL));
        if options.timeout.is_some() && !polls {
            let problem = "a limit on time needs a module that was compiled as `interruptible`";
            return Err(SessionError::Refused(problem.to_owned()));
        }
        let mut store = Store::new(code.engine(), State::new(options)?);
        store.limiter(|state| &mut state.limits);
        let imports = code.imports().map(|wanted| imports::bind(&mut store, &wanted, &description));
        let imports = imports.collect::<Result<Vec<_>, _>>()?;
        let instance = Instance::new(&mut store, &code, &imports)
            .map_err(|error| Refusal::CannotStart(format!("{error:#}")))?;

        let guest = Guest::of(instance, &mut store.as_context_mut(), description.clone());
        store.data_mut().guest = guest.map(Arc::new);
        store.data_mut().memory = instance.get_memory(&mut store, "memory");
        let formula = instance.get_func(&mut store, "export:run");
        let mut session = Self { store, instance, description, formula, stopped: None };
        session.enter(|store| {
            match instance.get_typed_func::<(), i32>(&mut *store, "main")?.call(store, ())? {
                0 => Ok(()),
                status => Err(Ending::Exit(status).into()),
            }
        })?;
        Ok(session)
    }

    /// Runs the formula, and gives its value. Each binding needs one of `values`, and the others
    /// are ignored.
    pub fn run(&mut self, values: &[(&str, Value)]) -> Result<Value, SessionError> {
        let description = self.description.clone();
        let (Some(signature), Some(function)) = (&description.formula, self.formula) else {
            let problem = "the module is not a formula: it was compiled without `bindings`";
            return Err(SessionError::Refused(problem.to_owned()));
        };
        let given = |slot: &Slot| values.iter().find(|it| it.0 == slot.name).map(|it| &it.1);
        for constant in &signature.constants {
            given(constant).map_or(Ok(()), |value| check_constant(constant, value))?;
        }
        let missing = |slot: &Slot| SessionError::Value(format!("`{}` has no value", slot.name));
        let arguments = signature.parameters.iter().map(|it| given(it).ok_or_else(|| missing(it)));
        self.invoke(function, signature, &arguments.collect::<Result<Vec<_>, _>>()?)
    }

    /// Calls a function of the entry file's `module` list.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, SessionError> {
        let description = self.description.clone();
        let signature = description.functions.iter().find(|signature| signature.name == name);
        let function = self.instance.get_func(&mut self.store, &format!("export:{name}"));
        let (Some(signature), Some(function)) = (signature, function) else {
            return Err(SessionError::Refused(format!("the module exports no function `{name}`")));
        };
        if arguments.len() != signature.parameters.len() {
            let names: Vec<_> = signature.parameters.iter().map(|it| it.name.as_str()).collect();
            let (names, count) = (names.join(", "), arguments.len());
            return Err(SessionError::Value(format!(
                "{name}({names}) was given {count} arguments"
            )));
        }
        self.invoke(function, signature, &arguments.iter().collect::<Vec<_>>())
    }

    fn invoke(
        &mut self,
        function: Func,
        signature: &Signature,
        arguments: &[&Value],
    ) -> Result<Value, SessionError> {
        let guest = self.store.data().guest.clone();
        let guest = guest.ok_or_else(|| Refusal::Malformed("it cannot be given values".into()))?;
        // All are checked before any is stored, so that a wrong one leaves nothing in the module.
        let mut prepared = Vec::new();
        for (value, Slot { name, ty, .. }) in arguments.iter().zip(&signature.parameters) {
            let fitting = guest.prepare(value, ty);
            prepared.push(fitting.map_err(|misfit| SessionError::Value(misfit.message(name)))?);
        }
        self.enter(|store| {
            let given = prepared.into_iter().map(|prepared| guest.give(store, prepared));
            let given = given.collect::<wasmtime::Result<Vec<_>>>()?;
            let mut result = (signature.result.name() != "nil").then_some(Val::I32(0));
            function.call(&mut *store, &given, result.as_mut_slice())?;
            Ok(match (guest.take_panic(store)?, result) {
                (Some(panic), _) => Err(panic),
                (None, Some(result)) => Ok(guest.take(store, &result, &signature.result)?),
                (None, None) => Ok(Value::Nil),
            })
        })?
    }

    /// Starts the clock, and runs code of the module. Any error in `work` stops the session.
    fn enter<T>(
        &mut self,
        work: impl FnOnce(&mut Context) -> wasmtime::Result<T>,
    ) -> Result<T, SessionError> {
        if let Some(stopped) = &self.stopped {
            return Err(stopped.clone());
        }
        let state = self.store.data_mut();
        state.deadline = state.options.timeout.and_then(|it| Instant::now().checked_add(it));
        state.report.clear();
        work(&mut self.store.as_context_mut()).map_err(|error| {
            self.stopped.insert(explain(&error, &self.store.data().report)).clone()
        })
    }
}

fn compile(wasm: &[u8]) -> Result<Module, Refusal> {
    let mut config = Config::new();
    config.max_wasm_stack(WASM_STACK_SIZE).wasm_backtrace_max_frames(None);
    // The embedder's process gets no threads that it did not ask for.
    config.generate_address_map(false).parallel_compilation(false);
    let code = admission::compile(wasm, &config)?;
    admission::check_exports(&code)?;
    Ok(code)
}

fn check_constant(constant: &Slot, value: &Value) -> Result<(), SessionError> {
    let Slot { name, ty, value: assumed } = constant;
    let encoding = encode::encode(value, ty, &[]);
    let encoding = encoding.map_err(|misfit| SessionError::Value(misfit.message(name)))?;
    if encoding.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == *assumed {
        return Ok(());
    }
    Err(SessionError::Value(format!(
        "`{name}` must be the value that the module was specialized for"
    )))
}

fn explain(error: &wasmtime::Error, report: &[u8]) -> SessionError {
    if let Some(own) = error.downcast_ref::<SessionError>() {
        return own.clone();
    }
    let report = String::from_utf8_lossy(report);
    match (module::explain(error), report.trim_end()) {
        (Ending::Exit(1), report) if report.ends_with("error: out of memory") => {
            SessionError::OutOfMemory
        }
        (Ending::Exit(status), report) => {
            let reason = format!("it exited with status {status}\n{report}");
            SessionError::Stopped(reason.trim_end().to_owned())
        }
        (ending, _) => SessionError::Stopped(ending.to_string()),
    }
}

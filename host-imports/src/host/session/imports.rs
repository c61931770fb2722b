//! What a session's module can call.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use wasmtime::{
    AsContextMut, Caller, Extern, Func, ImportType, Memory, Store, StoreLimits, StoreLimitsBuilder,
    Val,
};

use super::description::{Description, Signature};
use super::guest::{Context, Guest, malformed};
use super::{SessionError, SessionOptions, Stream};
use crate::host::admission::{self, HOST, POLL};
use crate::host::system::region;
use crate::host::{Folders, Refusal, Streams, System, module};

/// How much of standard error is kept, to explain an exit.
const REPORT_BYTES: usize = 1000;

pub(super) struct State {
    pub options: SessionOptions,
    pub limits: StoreLimits,
    system: System,
    pub deadline: Option<Instant>,
    /// The end of what the running call has written to standard error.
    pub report: Vec<u8>,
    /// Both are absent until the module has been instantiated.
    pub memory: Option<Memory>,
    pub guest: Option<Arc<Guest>>,
}

impl State {
    pub fn new(options: SessionOptions) -> Result<Self, SessionError> {
        let mut folders = Folders::default();
        for path in &options.folders {
            let refused = |error| format!("cannot grant `{}`: {error}", path.display());
            folders.grant(path).map_err(|error| SessionError::Refused(refused(error)))?;
        }
        let streams = Streams {
            stdin: Box::new(io::empty()),
            stdout: Box::new(io::sink()),
            stderr: Box::new(io::sink()),
            interactive: false,
            inherited: false,
        };
        let most = options.max_memory_bytes.unwrap_or(usize::MAX);
        Ok(Self {
            limits: StoreLimitsBuilder::new().memory_size(most).memories(1).build(),
            system: System::new(streams, vec![b"main".to_vec()]).with_folders(folders),
            options,
            deadline: None,
            report: Vec::new(),
            memory: None,
            guest: None,
        })
    }

    /// Fails if the time is up after a further `wait`.
    fn keep_time(&self, wait: Duration) -> Result<(), SessionError> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left.is_some_and(|left| left <= wait) { Err(SessionError::Timeout) } else { Ok(()) }
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stderr {
            self.report.extend(&bytes[bytes.len().saturating_sub(REPORT_BYTES)..]);
            self.report.drain(..self.report.len().saturating_sub(REPORT_BYTES));
        }
        // A formula's result does not depend on whether anyone reads what it prints.
        match (&mut self.options.on_output, stream) {
            (Some(listener), _) => listener(bytes, stream),
            (None, Stream::Stdout) => _ = io::stdout().write_all(bytes),
            (None, Stream::Stderr) => _ = io::stderr().write_all(bytes),
        }
    }
}

pub(super) fn bind(
    store: &mut Store<State>,
    wanted: &ImportType,
    description: &Arc<Description>,
) -> Result<Extern, SessionError> {
    match (wanted.module(), wanted.name()) {
        (HOST, POLL) => {
            let poll = |caller: Caller<'_, State>| -> wasmtime::Result<()> {
                Ok(caller.data().keep_time(Duration::ZERO)?)
            };
            Ok(Func::wrap(store, poll).into())
        }
        (HOST, _) => bind_host(store, wanted, description.clone()),
        // WASI has ways to write and to wait that a session would not see.
        (crate::MODULE, _) => {
            let granted = &store.data().options.capabilities;
            let import = admission::resolve_import(store.engine(), wanted, granted)?;
            Ok(module::bind_to(store, import, call_system).into())
        }
        (module, name) => Err(Refusal::UnknownImport { module: module.into(), name: name.into() })?,
    }
}

fn call_system(
    mut caller: Caller<'_, State>,
    name: &str,
    arguments: &[u64],
) -> wasmtime::Result<u64> {
    let (memory, state) = match caller.data().memory {
        Some(memory) => memory.data_and_store_mut(&mut caller),
        None => (&mut [][..], caller.data_mut()),
    };
    let wait = match (name, arguments) {
        ("sleep", &[nanoseconds]) => nanoseconds.cast_signed().try_into().unwrap_or(0),
        _ => 0,
    };
    state.keep_time(Duration::from_nanos(wait))?;
    match (name, arguments) {
        ("write", &[1, data, size]) | ("terminal_draw", &[data, size]) => {
            state.write(Stream::Stdout, region(memory, data, size)?);
        }
        ("write", &[2, data, size]) => state.write(Stream::Stderr, region(memory, data, size)?),
        _ => return Ok(state.system.call(name, arguments, memory)?),
    }
    Ok(0)
}

fn bind_host(
    store: &mut Store<State>,
    wanted: &ImportType,
    description: Arc<Description>,
) -> Result<Extern, SessionError> {
    let name = wanted.name();
    let supplied = store.data().options.host.iter().rposition(|(own, _)| own == name);
    let supplied = supplied.ok_or_else(|| {
        SessionError::Refused(format!(
            "the module needs the host function `{}`",
            name.escape_debug()
        ))
    })?;
    let described = description.host.iter().position(|signature| signature.name == name);
    let (Some(described), Some(ty)) = (described, wanted.ty().func().cloned()) else {
        return Err(Refusal::Malformed("it does not describe its host functions".to_owned()).into());
    };
    let zero = ty.results().next().and_then(|result| Val::default_for_ty(&result));
    let function = Func::new(store, ty, move |mut caller, arguments, results| {
        let signature = &description.host[described];
        let result = call_host(&mut caller.as_context_mut(), supplied, signature, arguments)?;
        results.iter_mut().zip(result.or(zero)).for_each(|(place, value)| *place = value);
        Ok(())
    });
    Ok(function.into())
}

/// Gives nothing if the function has no result, or has failed.
fn call_host(
    store: &mut Context,
    supplied: usize,
    signature: &Signature,
    arguments: &[Val],
) -> wasmtime::Result<Option<Val>> {
    let guest = store.data().guest.clone().ok_or_else(malformed)?;
    let mut values = Vec::new();
    for (argument, parameter) in arguments.iter().zip(&signature.parameters) {
        values.push(guest.take(store, argument, &parameter.ty)?);
    }
    let returned = (store.data_mut().options.host[supplied].1)(&values);
    store.data().keep_time(Duration::ZERO)?;
    let prepared = returned.and_then(|value| match signature.result.name() {
        "nil" => Ok(None),
        _ => guest
            .prepare(&value, &signature.result)
            .map(Some)
            .map_err(|misfit| misfit.message(&format!("{}(…)", signature.name))),
    });
    match prepared {
        Ok(prepared) => prepared.map(|prepared| guest.give(store, prepared)).transpose(),
        Err(message) => guest.throw(store, message).map(|()| None),
    }
}

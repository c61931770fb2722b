//! `nytrix_session`. C may call back into one while it runs, so its parts are borrowed at run time.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::time::Duration;

use compiler::{Capability, Compiler, MemoryFiles, Options, SessionError, Value};

use crate::foreign::{BUG, Out, Text, c_string, compiling, guarded, slice};
use crate::grants::{Context, Grants, HostFunction, Listener};
use crate::value::{CValue, Storage};

#[derive(Default)]
pub struct Session {
    grants: RefCell<Grants>,
    running: RefCell<Option<compiler::Session>>,
    result: RefCell<Storage>,
    error: RefCell<CString>,
}

#[repr(C)]
pub struct Binding<'a> {
    name: Text<'a>,
    value: CValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success,
    Refused,
    Rejected,
    BadValue,
    Panic,
    Timeout,
    OutOfMemory,
    Stopped,
    Bug,
}

struct Failure(Status, String);

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        let status = match error {
            SessionError::Refused(_) => Status::Refused,
            SessionError::Value(_) => Status::BadValue,
            SessionError::Panic { .. } => Status::Panic,
            SessionError::Timeout => Status::Timeout,
            SessionError::OutOfMemory => Status::OutOfMemory,
            _ => Status::Stopped,
        };
        Self(status, error.to_string())
    }
}

fn refused(message: impl Into<String>) -> Failure {
    Failure(Status::Refused, message.into())
}

fn bad_value(message: String) -> Failure {
    Failure(Status::BadValue, message)
}

type Running = Option<compiler::Session>;

/// Runs `work`, and keeps its value or its error for C.
fn enter(
    session: Option<&Session>,
    result: Out<CValue>,
    work: impl FnOnce(&Session, &mut Running) -> Result<Value, Failure>,
) -> Status {
    let outcome = session.map_or(Err(refused("")), |session| {
        let running = session.running.try_borrow_mut();
        let mut running =
            running.map_err(|_| refused("a session cannot be called from its callbacks"))?;
        guarded(|| work(session, &mut running)).unwrap_or_else(|| {
            *running = None;
            Err(Failure(Status::Bug, BUG.to_owned()))
        })
    });
    let mut storage = Storage::default();
    result.set(outcome.as_ref().map_or(CValue::NIL, |value| storage.lend(value)));
    let Failure(status, message) = outcome.err().unwrap_or(Failure(Status::Success, String::new()));
    if let Some(session) = session {
        session.result.replace(storage);
        session.error.replace(c_string(&message));
    }
    status
}

impl Session {
    fn start(&self, wasm: &[u8]) -> Result<compiler::Session, Failure> {
        let options = self.grants.borrow().options().map_err(refused)?;
        Ok(compiler::Session::new(wasm, options)?)
    }
}

fn started(running: &mut Running) -> Result<&mut compiler::Session, Failure> {
    running.as_mut().ok_or_else(|| refused("the session has not been started"))
}

/// # Safety
///
/// As for [`slice`].
unsafe fn read_bindings<'a>(
    start: *const Binding<'a>,
    count: usize,
) -> Result<Vec<(&'a str, Value)>, Failure> {
    let read = |binding: &Binding<'a>| {
        let name = binding.name.read("the name of a value")?;
        Ok((name, binding.value.read(name)?))
    };
    // SAFETY: the caller's promise.
    let bindings = unsafe { slice(start, count, "the list of values") };
    bindings.and_then(|bindings| bindings.iter().map(read).collect()).map_err(bad_value)
}

fn grant(session: Option<&Session>, work: impl FnOnce(&mut Grants) -> Result<(), String>) {
    if let Some(mut grants) = session.map(|session| session.grants.borrow_mut())
        && let Err(mistake) = work(&mut grants)
    {
        grants.mistake.get_or_insert(mistake);
    }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_new() -> Box<Session> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_free(session: Option<Box<Session>>) {
    guarded(|| drop(session));
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_grant(session: Option<&Session>, capability: Text) {
    grant(session, |grants| {
        let name = capability.read("a capability")?;
        let found = Capability::ALL.iter().find(|capability| capability.name() == name);
        grants.capabilities.push(*found.ok_or_else(|| format!("there is no capability `{name}`"))?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_grant_folder(session: Option<&Session>, path: Text) {
    grant(session, |grants| path.read("a folder").map(|path| grants.folders.push(path.into())));
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_limit(session: Option<&Session>, timeout_ms: u32, memory: usize) {
    grant(session, |grants| {
        grants.timeout = (timeout_ms > 0).then(|| Duration::from_millis(timeout_ms.into()));
        grants.max_memory_bytes = (memory > 0).then_some(memory);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_on_output(
    session: Option<&Session>,
    listener: Option<Listener>,
    context: Context,
) {
    grant(session, |grants| {
        grants.listener = listener.map(|listener| (listener, context));
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_host(
    session: Option<&Session>,
    name: Text,
    function: Option<HostFunction>,
    context: Context,
) {
    grant(session, |grants| {
        let name = name.read("the name of a host function")?.to_owned();
        grants.host.push((name, function.ok_or("a host function is NULL")?, context));
        Ok(())
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_session_start(
    session: Option<&Session>,
    wasm: *const u8,
    size: usize,
) -> Status {
    enter(session, Out::NOWHERE, |session, running| {
        *running = None;
        // SAFETY: the header has `wasm` lead to `size` bytes.
        let wasm = unsafe { slice(wasm, size, "the module") }.map_err(refused)?;
        *running = Some(session.start(wasm)?);
        Ok(Value::Nil)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_session_run(
    session: Option<&Session>,
    values: *const Binding,
    count: usize,
    result: Out<CValue>,
) -> Status {
    enter(session, result, |_, running| {
        // SAFETY: the header has `values` lead to `count` bindings.
        let values = unsafe { read_bindings(values, count) }?;
        Ok(started(running)?.run(&values)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_session_call(
    session: Option<&Session>,
    name: Text,
    arguments: *const CValue,
    count: usize,
    result: Out<CValue>,
) -> Status {
    enter(session, result, |_, running| {
        let name = name.read("the name of a function").map_err(refused)?;
        // SAFETY: the header has `arguments` lead to `count` values.
        let arguments = unsafe { slice(arguments, count, "the list of arguments") };
        let read = |(index, it): (usize, &CValue)| it.read(&format!("arguments[{index}]"));
        let arguments: Result<Vec<_>, _> =
            arguments.and_then(|all| all.iter().enumerate().map(read).collect());
        Ok(started(running)?.call(name, &arguments.map_err(bad_value)?)?)
    })
}

/// As `nytrix::evaluate`, except that only the compiler leaves the caller's thread.
#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_evaluate(
    session: Option<&Session>,
    source: Text,
    values: *const Binding,
    count: usize,
    result: Out<CValue>,
) -> Status {
    enter(session, result, |session, _| {
        let source = source.read("the source").map_err(refused)?;
        // SAFETY: the header has `values` lead to `count` bindings.
        let values = unsafe { read_bindings(values, count) }?;
        let wasm = compiling(|| compile_formula(source, &values));
        let wasm = wasm.map_err(|fault| Failure(Status::Bug, fault))??;
        Ok(session.start(&wasm)?.run(&values)?)
    })
}

fn compile_formula(source: &str, values: &[(&str, Value)]) -> Result<Vec<u8>, Failure> {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", source);
    let mut options = Options::default();
    let declare = |(name, value): &(&str, Value)| (name.to_string(), value.type_name().to_owned());
    options.bindings = Some(values.iter().map(declare).collect());
    let build = Compiler::new().compile("main.ny", &files, &options);
    let errors = build.diagnostics.iter().map(|found| found.rendered.as_str());
    let program = build.program.ok_or_else(|| Failure(Status::Rejected, errors.collect()))?;
    Ok(program.bytes().to_vec())
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_session_error(session: Option<&Session>) -> *const c_char {
    session.map_or(c"the session is NULL".as_ptr(), |session| session.error.borrow().as_ptr())
}

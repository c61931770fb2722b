//! What each import does.

use std::fmt;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::time::{Duration, Instant, SystemTime};

use super::output::Output;
use super::recording::Tape;
use super::terminal::{self, RawMode};
use super::wasi_files::Descriptors;
use super::{Folders, ctrl_c};

/// What a shell reports for a command that a closed pipe ended: 128 + SIGPIPE.
pub const CLOSED_PIPE_STATUS: i32 = 141;

/// A program's standard streams.
pub struct Streams {
    pub stdin: Box<dyn Read + Send>,
    pub stdout: Box<dyn Write + Send>,
    pub stderr: Box<dyn Write + Send>,
    /// Someone is watching `stdout`, so nothing is held back.
    pub interactive: bool,
    /// They are those of this process, so the program may use its terminal. Otherwise there is
    /// none, and `stdin` counts as always ready.
    pub inherited: bool,
}

impl Streams {
    /// The streams of this process.
    pub fn inherited() -> Self {
        Self {
            stdin: terminal::input(),
            stdout: Box::new(io::stdout()),
            stderr: Box::new(io::stderr()),
            interactive: io::stdout().is_terminal(),
            inherited: true,
        }
    }
}

/// Why a program stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It returned from `main`, or called `exit`.
    Exit(i32),
    StackOverflow,
    /// It did something that has no meaning, such as reading outside its memory.
    Trap(String),
    /// Whoever was reading its output has gone.
    ClosedPipe,
    /// The operating system could not do what it asked.
    SystemError(String),
}

impl Ending {
    pub(super) fn no_function(name: &str) -> Self {
        Self::Trap(format!("this host has no function `{name}` to call"))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exit status {status}"),
            Self::StackOverflow => write!(f, "stack overflow"),
            Self::Trap(reason) => write!(f, "the program trapped: {reason}"),
            Self::ClosedPipe => write!(f, "the output was closed"),
            Self::SystemError(message) => write!(f, "{message}"),
        }
    }
}

impl std::error::Error for Ending {}

/// The world as one run of a program sees it.
pub struct System {
    stdin: Box<dyn Read + Send>,
    pub(super) output: Output,
    pub(super) arguments: Vec<Vec<u8>>,
    pub(super) environment: Vec<Vec<u8>>,
    pub(super) folders: Folders,
    memory_limit: usize,
    /// What `file_take` will copy.
    pub(super) held: Vec<u8>,
    pub(super) descriptors: Descriptors,
    started: Instant,
    inherited: bool,
    raw_mode: Option<RawMode>,
    /// Present while the run is recorded, or is a replay.
    pub(super) tape: Option<Tape>,
}

impl System {
    /// The first of `arguments` is the program's name.
    pub fn new(streams: Streams, arguments: Vec<Vec<u8>>) -> Self {
        let Streams { stdin, stdout, stderr, interactive, inherited } = streams;
        let output = Output::new(stdout, stderr, interactive);
        Self {
            stdin,
            output,
            arguments,
            environment: Vec::new(),
            folders: Folders::default(),
            memory_limit: usize::MAX,
            held: Vec::new(),
            descriptors: Descriptors::new(),
            started: Instant::now(),
            inherited,
            raw_mode: None,
            tape: None,
        }
    }

    /// Each variable has the form `NAME=value`. Without this, the program sees none.
    pub fn with_environment(self, environment: Vec<Vec<u8>>) -> Self {
        Self { environment, ..self }
    }

    /// Without this, the program reaches no file.
    pub fn with_folders(self, folders: Folders) -> Self {
        Self { folders, ..self }
    }

    /// The bytes to which the program's memory may grow. Without this, it may have all 4 GiB.
    pub fn with_memory_limit(self, memory_limit: usize) -> Self {
        Self { memory_limit, ..self }
    }

    pub fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    /// Calls an import. An `i32` or a pointer is the low half of its `u64`, and a function without
    /// a result gives 0.
    pub fn call(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Ending> {
        match self.tape.clone() {
            Some(tape) => tape.call(self, name, arguments, memory),
            None => self.perform(name, arguments, memory),
        }
    }

    pub(super) fn perform(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Ending> {
        let narrow = |result: i32| u64::from(result.cast_unsigned());
        match (name, arguments) {
            ("write", &[stream, data, size]) => {
                self.write(stream as i32, region(memory, data, size)?).map(|()| 0)
            }
            ("read", &[data, capacity]) => self.read(region(memory, data, capacity)?).map(narrow),
            ("exit", &[status]) => Err(Ending::Exit(status as i32)),
            ("arg_count", []) => Ok(self.arguments.len() as u64),
            ("arg_read", &[index, data, capacity]) => {
                Ok(narrow(read_entry(&self.arguments, index, region(memory, data, capacity)?)))
            }
            ("env_count", []) => Ok(self.environment.len() as u64),
            ("env_read", &[index, data, capacity]) => {
                Ok(narrow(read_entry(&self.environment, index, region(memory, data, capacity)?)))
            }
            ("clock_wall", []) => Ok(wall_clock().cast_unsigned()),
            ("clock_monotonic", []) => Ok(self.started.elapsed().as_nanos() as u64),
            ("sleep", &[nanoseconds]) => self.sleep(nanoseconds.cast_signed()).map(|()| 0),
            ("entropy", []) => getrandom::u64()
                .map_err(|error| Ending::SystemError(format!("cannot get entropy: {error}"))),
            ("input_ready", []) => self.input_is_ready().map(u64::from),
            ("terminal_size", []) => Ok(self.terminal_size()),
            ("terminal_mode", &[raw]) if raw as i32 == 0 => self.leave_raw_mode().map(|()| 0),
            ("terminal_mode", [_]) => self.enter_raw_mode().map(|()| 0),
            ("terminal_draw", &[data, size]) => {
                self.write(1, region(memory, data, size)?).map(|()| 0)
            }
            // This host cannot draw, so no window is ever open.
            (
                "window_open" | "window_size" | "window_draw" | "window_event" | "window_close",
                _,
            ) => Ok(0),
            _ if name.starts_with("file_") => {
                self.call_on_files(name, arguments, memory).map(narrow)
            }
            _ => self.call_wasi(name, arguments, memory),
        }
    }

    /// Delivers the last of the output, reports an abnormal ending, and gives the exit status.
    pub fn finish(mut self, ending: Ending) -> i32 {
        if let Some(tape) = &self.tape {
            tape.finish(&ending);
        }
        let flushed = self.output.flush();
        drop(self.raw_mode.take());
        let ending = match (ending, flushed.and(self.output.resume_stderr())) {
            (Ending::Exit(_), Err(error)) => write_failure(error),
            (ending, _) => ending,
        };
        match ending {
            Ending::Exit(status) => status,
            Ending::ClosedPipe => CLOSED_PIPE_STATUS,
            Ending::StackOverflow | Ending::Trap(_) | Ending::SystemError(_) => {
                // If this fails too, the status is all that is left to tell.
                let _ = self.output.write_stderr(format!("error: {ending}\n").as_bytes());
                1
            }
        }
    }

    fn write(&mut self, stream: i32, bytes: &[u8]) -> Result<(), Ending> {
        match stream {
            1 => self.output.write_stdout(bytes).map_err(write_failure),
            2 => self.output.write_stderr(bytes).map_err(write_failure),
            _ => Err(Ending::Trap(format!("there is no output stream {stream}"))),
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<i32, Ending> {
        // Whoever supplies the input may be waiting for a prompt.
        self.output.flush().map_err(write_failure)?;
        ctrl_c::await_input()?;
        let capacity = buffer.len().min(i32::MAX as usize);
        loop {
            match self.stdin.read(&mut buffer[..capacity]) {
                Ok(count) => return Ok(count as i32),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    let message = format!("cannot read standard input: {error}");
                    return Err(Ending::SystemError(message));
                }
            }
        }
    }

    fn input_is_ready(&mut self) -> Result<bool, Ending> {
        self.output.flush().map_err(write_failure)?;
        Ok(!self.inherited || terminal::input_is_ready())
    }

    fn terminal_size(&self) -> u64 {
        let (columns, rows) = self.inherited.then(terminal::size).flatten().unwrap_or_default();
        u64::from(columns) << 16 | u64::from(rows)
    }

    fn enter_raw_mode(&mut self) -> Result<(), Ending> {
        if !self.inherited || self.raw_mode.is_some() {
            return Ok(());
        }
        let failure = |error| Ending::SystemError(format!("cannot take the terminal: {error}"));
        self.raw_mode = Some(RawMode::enter().map_err(failure)?);
        if io::stdout().is_terminal() && io::stderr().is_terminal() {
            self.output.postpone_stderr();
        }
        Ok(())
    }

    fn leave_raw_mode(&mut self) -> Result<(), Ending> {
        if let Some(raw_mode) = self.raw_mode.take() {
            raw_mode.leave();
        }
        self.output.resume_stderr().map_err(write_failure)
    }

    fn sleep(&mut self, nanoseconds: i64) -> Result<(), Ending> {
        self.output.flush().map_err(write_failure)?;
        ctrl_c::sleep(Duration::from_nanos(nanoseconds.try_into().unwrap_or(0)))
    }
}

fn read_entry(entries: &[Vec<u8>], index: u64, buffer: &mut [u8]) -> i32 {
    let Some(entry) = entries.get(index as u32 as usize) else { return -1 };
    let count = entry.len().min(buffer.len());
    buffer[..count].copy_from_slice(&entry[..count]);
    entry.len() as i32
}

pub(super) fn region(memory: &mut [u8], start: u64, size: u64) -> Result<&mut [u8], Ending> {
    let rest = memory.get_mut(start as u32 as usize..);
    rest.and_then(|rest| rest.get_mut(..size as u32 as usize))
        .ok_or_else(|| Ending::Trap("it gave the host bytes outside its memory".to_owned()))
}

fn wall_clock() -> i64 {
    match SystemTime::UNIX_EPOCH.elapsed() {
        Ok(since) => since.as_nanos() as i64,
        Err(before) => -(before.duration().as_nanos() as i64),
    }
}

fn write_failure(error: io::Error) -> Ending {
    match error.kind() {
        ErrorKind::BrokenPipe => Ending::ClosedPipe,
        _ => Ending::SystemError(format!("cannot write the program's output: {error}")),
    }
}

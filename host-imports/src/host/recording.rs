//! Records what one run asks of its [`System`], so that other runs of the program get the same
//! answers, have no effects, and can be compared with it. Addresses are left out, since two builds
//! of a program need not lay out their memory alike.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use super::system::region;
use super::{Ending, Streams, System};
use crate::{IMPORTS, Import, Type};

/// How much of a long text a difference shows, on each side of the first byte that differs.
const CONTEXT: usize = 40;

/// All that a run asked of its system, and how it ended.
pub struct Recording {
    tape: Tape,
    arguments: Vec<Vec<u8>>,
    environment: Vec<Vec<u8>>,
    interactive: bool,
}

impl Recording {
    /// `run` must run a program on the system that it is given.
    pub fn of<T>(mut system: System, run: impl FnOnce(System) -> T) -> (T, Self) {
        let recording = Self {
            tape: Tape::default(),
            arguments: system.arguments.clone(),
            environment: system.environment.clone(),
            interactive: system.output.interactive,
        };
        system.tape = Some(recording.tape.clone());
        (run(system), recording)
    }

    /// Gives `run` a system that answers as the recorded one did. An `Err` says what that run first
    /// did differently.
    pub fn replay(&self, run: impl FnOnce(System)) -> Result<(), String> {
        let streams = Streams {
            stdin: Box::new(io::empty()),
            stdout: Box::new(io::sink()),
            stderr: Box::new(io::sink()),
            interactive: self.interactive,
            inherited: false,
        };
        let mut system =
            System::new(streams, self.arguments.clone()).with_environment(self.environment.clone());
        system.tape = Some(self.tape.clone());
        self.tape.lock().replay = Some(Replay::default());
        run(system);
        let replay = self.tape.lock().replay.take().and_then(|replay| replay.verdict);
        replay.unwrap_or_else(|| Err("it did not run".to_owned()))
    }
}

#[derive(Clone, Default)]
pub(super) struct Tape(Arc<Mutex<Reel>>);

#[derive(Default)]
struct Reel {
    calls: Vec<(Request, Answer)>,
    ending: Option<Ending>,
    /// Absent while recording.
    replay: Option<Replay>,
}

#[derive(Default)]
struct Replay {
    position: usize,
    verdict: Option<Result<(), String>>,
}

#[derive(PartialEq)]
struct Request {
    name: &'static str,
    numbers: Vec<i64>,
    sent: Option<Vec<u8>>,
}

struct Answer {
    result: Result<u64, Ending>,
    received: Vec<u8>,
}

impl Tape {
    fn lock(&self) -> MutexGuard<'_, Reel> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn call(
        &self,
        system: &mut System,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Ending> {
        // The functions of WASI are made of these, and come back here.
        let Some(import) = IMPORTS.iter().find(|import| import.name == name) else {
            return system.perform(name, arguments, memory);
        };
        let (request, (buffer, capacity)) = Request::read(import, arguments, memory)?;
        let reel = &mut *self.lock();
        let Some(replay) = &mut reel.replay else {
            let result = system.perform(name, arguments, memory);
            let count = result.as_ref().map_or(0, |&size| (size as i32).max(0) as u64);
            let received = region(memory, buffer, count.min(capacity))?.to_vec();
            reel.calls.push((request, Answer { result: result.clone(), received }));
            return result;
        };
        match reel.calls.get(replay.position) {
            Some((recorded, Answer { result, received })) if *recorded == request => {
                replay.position += 1;
                region(memory, buffer, received.len() as u64)?.copy_from_slice(received);
                result.clone()
            }
            _ => {
                reel.differs(Step::Call(&request));
                Err(Ending::Trap("it left the recorded run".to_owned()))
            }
        }
    }

    pub(super) fn finish(&self, ending: &Ending) {
        let reel = &mut *self.lock();
        let Some(replay) = &mut reel.replay else { return reel.ending = Some(ending.clone()) };
        let ends_alike = match (&reel.ending, ending) {
            // Each engine has its own words for a trap.
            (Some(Ending::Trap(_)), Ending::Trap(_)) => true,
            (recorded, _) => recorded.as_ref() == Some(ending),
        };
        if ends_alike && replay.position == reel.calls.len() {
            replay.verdict.get_or_insert(Ok(()));
        } else {
            reel.differs(Step::End(Some(ending)));
        }
    }
}

impl Reel {
    fn differs(&mut self, found: Step) {
        let Some(replay) = &mut self.replay else { return };
        let recorded = match self.calls.get(replay.position) {
            Some((request, _)) => Step::Call(request),
            None => Step::End(self.ending.as_ref()),
        };
        let common = found.sent().iter().zip(recorded.sent()).take_while(|(a, b)| a == b).count();
        let [found, recorded] = [found, recorded].map(|step| step.describe(common));
        replay.verdict.get_or_insert(Err(format!("{found} instead of {recorded}")));
    }
}

impl Request {
    /// Also gives the address and the capacity of the buffer that the call fills.
    fn read(
        import: &'static Import,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<(Self, (u64, u64)), Ending> {
        let mut request = Self { name: import.name, numbers: Vec::new(), sent: None };
        let (mut address, mut buffer) = (0, (0, 0));
        for (&parameter, &bits) in import.parameters.iter().zip(arguments) {
            match parameter {
                (_, Type::Pointer) => address = bits,
                (name, _) if name.ends_with("size") => {
                    // A zero byte, which no path has, parts a path from what follows it.
                    request.sent.iter_mut().for_each(|path| path.push(0));
                    request.sent.get_or_insert_default().extend(&*region(memory, address, bits)?);
                }
                (name, Type::I32) => {
                    request.numbers.push((bits as i32).into());
                    if name == "capacity" {
                        buffer = (address, u64::from(bits as u32));
                    }
                }
                (_, Type::I64) => request.numbers.push(bits as i64),
            }
        }
        Ok((request, buffer))
    }
}

enum Step<'a> {
    Call(&'a Request),
    End(Option<&'a Ending>),
}

impl Step<'_> {
    fn sent(&self) -> &[u8] {
        match self {
            Step::Call(request) => request.sent.as_deref().unwrap_or_default(),
            Step::End(_) => &[],
        }
    }

    /// Of the bytes that it sent, shows those around `offset`.
    fn describe(&self, offset: usize) -> String {
        let request = match self {
            Step::Call(request) => request,
            Step::End(Some(ending)) => return format!("an end ({ending})"),
            Step::End(None) => return "an end".to_owned(),
        };
        let numbers = request.numbers.iter().map(i64::to_string);
        let text = request.sent.as_deref().map(|bytes| Excerpt { bytes, offset }.to_string());
        format!("{}({})", request.name, numbers.chain(text).collect::<Vec<_>>().join(", "))
    }
}

struct Excerpt<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.offset.saturating_sub(CONTEXT);
        let end = self.bytes.len().min(self.offset + CONTEXT);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let text = self.bytes[start..end].escape_ascii();
        write!(f, "{}\"{text}\"{}", dots(start > 0), dots(end < self.bytes.len()))
    }
}

//! One test, and how it is run: on a stack as large as `ny`'s, and with a deadline.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use libtest_mimic::{Completion, Trial};

use crate::tools::Tool;

/// Far more than any test needs. It is there so that an endless loop fails instead of hanging.
const DEADLINE: Duration = Duration::from_secs(180);

/// Success, or what went wrong.
pub type Verdict = Result<(), String>;

pub struct Test {
    pub name: String,
    body: Box<dyn FnOnce() -> Verdict + Send>,
    /// Why the test is known to fail.
    pub pinned: Option<String>,
    /// It cannot run on this kind of machine.
    pub skipped: bool,
    tools: Vec<Tool>,
}

/// Makes a test of each function, which fails by panicking.
macro_rules! from_functions {
    ($($function:ident),* $(,)?) => {{
        let module = module_path!().trim_start_matches("suite::");
        vec![$($crate::test::Test::new(format!("{module}::{}", stringify!($function)), || {
            $function();
            Ok(())
        })),*]
    }};
}
pub(crate) use from_functions;

impl Test {
    pub fn new(name: impl Into<String>, body: impl FnOnce() -> Verdict + Send + 'static) -> Self {
        let (name, body) = (name.into(), Box::new(body));
        Self { name, body, pinned: None, skipped: false, tools: Vec::new() }
    }

    /// Without one of these tools the test is ignored, or fails if `CI` is `true`.
    pub fn needing(mut self, tools: &[Tool]) -> Self {
        self.tools.extend(tools);
        self
    }

    pub fn into_trial(self) -> Trial {
        let skipped = self.skipped;
        Trial::ignorable_test(self.name.clone(), || Ok(self.run()?)).with_ignored_flag(skipped)
    }

    pub fn run(self) -> Result<Completion, String> {
        if let Some(lacking) = self.tools.iter().find(|tool| tool.find().is_none()) {
            let is_ci = env::var_os("CI").is_some_and(|value| value == "true");
            let why = lacking.absence();
            return if is_ci { Err(why) } else { Ok(Completion::ignored_with(why)) };
        }
        match (run_with_deadline(&self.name, self.body), self.pinned) {
            (verdict, None) => verdict.map(|()| Completion::Completed),
            (Err(_), Some(why)) => Ok(Completion::ignored_with(why)),
            (Ok(()), Some(_)) => Err(format!("it passes: remove it from {}", crate::pending::PATH)),
        }
    }
}

/// A test that misses the deadline cannot be stopped. Its thread ends with the process.
fn run_with_deadline(name: &str, body: Box<dyn FnOnce() -> Verdict + Send>) -> Verdict {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .name(name.to_owned())
        .stack_size(nytrix_cli::COMPILER_STACK_SIZE)
        .spawn(move || sender.send(panic::catch_unwind(AssertUnwindSafe(body))).is_ok())
        .map_err(|error| format!("cannot start a thread: {error}"))?;
    match receiver.recv_timeout(DEADLINE) {
        Ok(outcome) => outcome.unwrap_or_else(|payload| Err(panic_message(&*payload))),
        Err(_) => Err(format!("no answer in {} s", DEADLINE.as_secs())),
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(payload.downcast_ref::<&str>().copied());
    format!("panicked: {}", message.unwrap_or("(no message)"))
}

//! Runs `comptime` code: the same lowering and runtime as a program's, on the NYIR interpreter.

use nytrix_base::{Code, Diagnostic, SmolStr, Span, limits};
use nytrix_lower::{CONSTANT_STREAM, Lowerer, Purpose};
use nytrix_nyir::interpreter::{self, Host, Limits, Outcome};
use nytrix_opt::{Observe, OptLevel, Preset};
use nytrix_sema::{Evaluation, Evaluator, FunctionId, Sema};

use crate::pipeline::{internal_error, link};

pub(crate) struct Interpreter {
    pub verify: bool,
}

impl Evaluator for Interpreter {
    fn evaluate(&self, sema: &mut Sema, function: FunctionId) -> Evaluation {
        let span = sema.functions[function].span();
        let failed = |errors| Evaluation { result: Err(errors), output: String::new() };
        let mut lowerer = Lowerer::new(sema, function, Purpose::Comptime);
        let preset = Preset { level: OptLevel::O0, ..Preset::default() };
        let mut module = link(&mut lowerer, preset);
        if !lowerer.errors.is_empty() {
            return failed(lowerer.errors);
        }
        let observe = Observe { verify: self.verify, ..Observe::default() };
        if let Err(fault) = nytrix_opt::run(&mut module, &preset.passes(), observe) {
            return failed(vec![internal_error(&fault)]);
        }

        let mut host = Sandbox::default();
        let limits = Limits {
            fuel: limits::COMPTIME_FUEL,
            memory: limits::COMPTIME_MEMORY,
            ..Limits::default()
        };
        let (outcome, backtrace) = interpreter::run_with_backtrace(&module, &mut host, limits);
        let constant =
            lowerer.records.decode(&mut &host.constant[..]).filter(|_| outcome == Outcome::Exit(0));
        let result = constant.ok_or_else(|| vec![host.explain(outcome, &backtrace, span)]);
        Evaluation { result, output: String::from_utf8_lossy(&host.output).into_owned() }
    }
}

/// A host that only collects what is written.
#[derive(Default)]
struct Sandbox {
    output: Vec<u8>,
    constant: Vec<u8>,
    errors: Vec<u8>,
    refused: Option<String>,
}

impl Host for Sandbox {
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]) -> Result<u64, Outcome> {
        /// The most output that is kept, and the largest constant.
        const OUTPUT: usize = 1 << 16;
        const CONSTANT: usize = 32 << 20;
        match (name, arguments) {
            ("write", &[stream, start, size]) => {
                let bytes = memory
                    .get(start as usize..)
                    .and_then(|rest| rest.get(..size as usize))
                    .unwrap_or_default();
                let (sink, most) = match stream {
                    CONSTANT_STREAM => (&mut self.constant, CONSTANT),
                    2 => (&mut self.errors, OUTPUT),
                    _ => (&mut self.output, OUTPUT),
                };
                if stream == CONSTANT_STREAM && sink.len() + bytes.len() > most {
                    return Err(Outcome::Trap(format!(
                        "its value is larger than {} MiB",
                        CONSTANT >> 20
                    )));
                }
                sink.extend(&bytes[..bytes.len().min(most - sink.len())]);
                Ok(0)
            }
            ("exit", &[status]) => Err(Outcome::Exit((status as i32).max(1))),
            _ => {
                self.refused = Some(name.to_owned());
                Err(Outcome::Exit(1))
            }
        }
    }
}

impl Sandbox {
    fn explain(&self, outcome: Outcome, backtrace: &[SmolStr], span: Span) -> Diagnostic {
        const SHOWN_CALLS: usize = 8;
        let report = String::from_utf8_lossy(&self.errors);
        let failure = |reason: &str| {
            Diagnostic::error(Code::ComptimeFailed, span, format!("`comptime` failed: {reason}"))
        };
        let error = match (&self.refused, outcome) {
            (Some(import), _) => {
                let what = match import.as_str() {
                    "read" | "input_ready" => "standard input",
                    name if name.starts_with("terminal_") => "the terminal",
                    name if name.starts_with("window_") => "a window",
                    name if name.starts_with("file_") => "files",
                    "arg_count" | "arg_read" => "the program's arguments",
                    "env_count" | "env_read" => "environment variables",
                    "entropy" => "random numbers",
                    "clock_wall" | "clock_monotonic" | "sleep" => "the clock",
                    other => &format!("the host function `{other}`"),
                };
                Diagnostic::error(
                    Code::ComptimeForbidden,
                    span,
                    format!("`comptime` cannot use {what}, or any other `io`"),
                )
            }
            (_, Outcome::OutOfFuel) => failure(&format!(
                "it did not finish within the limit of {} steps",
                limits::COMPTIME_FUEL
            )),
            (_, Outcome::StackOverflow) => failure("stack overflow"),
            (_, Outcome::Trap(reason)) => failure(&reason),
            (_, Outcome::Exit(_)) if report.is_empty() => failure("it called `exit`"),
            (_, Outcome::Exit(_)) => failure(report.trim_start_matches("error: ").trim_end()),
        };
        let mut calls: Vec<_> = backtrace
            .iter()
            .filter(|name| !name.starts_with('<'))
            .map(|name| format!("`{name}`"))
            .collect();
        calls.dedup();
        calls.truncate(SHOWN_CALLS);
        if calls.is_empty() {
            error
        } else {
            error.hint(format!("it was in {}", calls.join(", called from ")))
        }
    }
}

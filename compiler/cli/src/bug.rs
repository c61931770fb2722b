//! What the user sees of a panic, which is always a fault of `ny` and never of the program.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::env::consts::{ARCH, OS};
use std::panic;

use crate::output::say;

/// In place of Rust's own message, which reads like a panic of the user's program.
pub(crate) fn describe_panics() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|at| format!(" at {at}")).unwrap_or_default();
        let fault = panic.payload_as_str().unwrap_or("a panic");
        say(&format!("error: internal error{place}: {fault}\n"));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            say(&backtrace.to_string());
        }
    }));
}

pub(crate) fn ask_for_report() {
    let version = env!("CARGO_PKG_VERSION");
    say(&format!(
        "This is a bug in the compiler, not in your program.\n\
         Please report it to the maintainers of Nytrix, with the program, the command line, and\n\
         all of this message. It came from ny {version} on {ARCH}-{OS}.\n"
    ));
}

//! Ctrl-C at a prompt, where it stops the running module and not the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wasmtime::Engine;

use super::{Ending, terminal};

/// How long a wait goes without a look at the key.
const PATIENCE: Duration = Duration::from_millis(20);

/// These are global because the signal is. Once it is caught, it stays so.
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static WAS_PRESSED: AtomicBool = AtomicBool::new(false);

pub(super) fn is_caught() -> bool {
    IS_CAUGHT.load(Ordering::Relaxed)
}

pub(super) fn interruption() -> Ending {
    Ending::SystemError("interrupted".to_owned())
}

fn check() -> Result<(), Ending> {
    if WAS_PRESSED.load(Ordering::Relaxed) { Err(interruption()) } else { Ok(()) }
}

/// Calls `run`, and meanwhile has Ctrl-C stop the engine's code and the waits below.
#[cfg(unix)]
pub(super) fn catching<T>(engine: &Engine, run: impl FnOnce() -> T) -> T {
    let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT]) else {
        return run();
    };
    IS_CAUGHT.store(true, Ordering::Relaxed);
    WAS_PRESSED.store(false, Ordering::Relaxed);
    let (handle, engine) = (signals.handle(), engine.clone());
    let watch = move || {
        for _ in signals.forever() {
            WAS_PRESSED.store(true, Ordering::Relaxed);
            engine.increment_epoch();
        }
    };
    // Without the thread, Ctrl-C does nothing.
    let _ = std::thread::Builder::new().spawn(watch);
    let result = run();
    handle.close();
    result
}

#[cfg(not(unix))]
pub(super) fn catching<T>(_: &Engine, run: impl FnOnce() -> T) -> T {
    run()
}

pub(super) fn sleep(duration: Duration) -> Result<(), Ending> {
    let (start, longest) = (Instant::now(), if is_caught() { PATIENCE } else { duration });
    while let Some(left) = duration.checked_sub(start.elapsed()) {
        check()?;
        std::thread::sleep(left.min(longest));
    }
    Ok(())
}

/// After this, a read of standard input can block only where Ctrl-C ends the process.
pub(super) fn await_input() -> Result<(), Ending> {
    while is_caught() && !terminal::input_is_ready() {
        sleep(PATIENCE)?;
    }
    Ok(())
}

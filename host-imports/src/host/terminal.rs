//! The terminal of this process, if it has one. Whatever a program does to it is undone when the
//! program ends, and when a signal ends the process.

use std::env;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(not(unix))]
use self::portable as platform;
#[cfg(unix)]
use self::unix as platform;
pub(super) use platform::input_is_ready;

/// Plain text, the cursor, wrapping and the ordinary screen: what `tui_end` writes.
const RESET: &[u8] = b"\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1049l";

/// Present in raw mode. It is global because the terminal is, and a signal must find it.
static TAKEN: Mutex<Option<Taken>> = Mutex::new(None);

struct Taken {
    /// Absent if standard input is not a terminal.
    settings: Option<platform::Settings>,
}

fn taken() -> MutexGuard<'static, Option<Taken>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Standard input, with no buffer in which bytes could hide from [`input_is_ready`].
pub(super) fn input() -> Box<dyn Read + Send> {
    platform::unbuffered_input().unwrap_or_else(|| Box::new(io::stdin()))
}

/// Columns and rows: the terminal's own, or else those that the environment gives.
pub(super) fn size() -> Option<(u16, u16)> {
    let variable = |name| env::var(name).ok()?.parse().ok();
    let is_real = |&(columns, rows): &(u16, u16)| columns > 0 && rows > 0;
    let declared = || variable("COLUMNS").zip(variable("LINES"));
    platform::size().filter(is_real).or_else(declared).filter(is_real)
}

/// Keeps the terminal in raw mode until it is dropped.
pub(super) struct RawMode {
    /// Whether the program is still on the alternate screen, as it is if it ends abruptly.
    needs_reset: bool,
}

impl RawMode {
    pub(super) fn enter() -> io::Result<Self> {
        platform::before_fatal_signal(|| restore(true))?;
        let mut taken = taken();
        if taken.is_none() {
            let settings = io::stdin().is_terminal().then(platform::make_raw).transpose()?;
            *taken = Some(Taken { settings });
        }
        Ok(Self { needs_reset: true })
    }

    /// For a program that has put the screen back itself.
    pub(super) fn leave(mut self) {
        self.needs_reset = false;
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        restore(self.needs_reset);
    }
}

/// Errors are ignored: they mean that the terminal has gone.
fn restore(needs_reset: bool) {
    let Some(Taken { settings }) = taken().take() else { return };
    if let Some(settings) = settings {
        let _ = platform::apply(&settings);
    }
    if needs_reset && io::stdout().is_terminal() {
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(RESET).and_then(|()| stdout.flush());
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, Read};
    use std::os::fd::AsFd;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    pub(super) type Settings = termios::Termios;

    pub(super) fn unbuffered_input() -> Option<Box<dyn Read + Send>> {
        Some(Box::new(File::from(io::stdin().as_fd().try_clone_to_owned().ok()?)))
    }

    /// Whether a read of standard input would return at once.
    pub fn input_is_ready() -> bool {
        let stdin = io::stdin();
        let mut wanted = [PollFd::new(&stdin, PollFlags::IN)];
        poll(&mut wanted, Some(&Timespec::default())).is_ok_and(|ready| ready > 0)
    }

    pub(super) fn size() -> Option<(u16, u16)> {
        termios::tcgetwinsize(io::stdout()).ok().map(|size| (size.ws_col, size.ws_row))
    }

    /// Gives the settings from before. Output is left alone, so `print` still starts a new line.
    pub(super) fn make_raw() -> io::Result<Settings> {
        let before = termios::tcgetattr(io::stdin())?;
        let mut raw = before.clone();
        raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        raw.local_modes -= LocalModes::ISIG | LocalModes::IEXTEN;
        raw.input_modes -= InputModes::IXON | InputModes::ICRNL;
        raw.special_codes[SpecialCodeIndex::VMIN] = 1;
        raw.special_codes[SpecialCodeIndex::VTIME] = 0;
        apply(&raw).map(|()| before)
    }

    pub(super) fn apply(settings: &Settings) -> io::Result<()> {
        Ok(termios::tcsetattr(io::stdin(), OptionalActions::Now, settings)?)
    }

    /// Only the first call has an effect.
    pub(super) fn before_fatal_signal(clean_up: fn()) -> io::Result<()> {
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if IS_WATCHING.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let watch = move || {
            let is_fatal = |&signal: &i32| signal != SIGINT || !crate::host::ctrl_c::is_caught();
            for signal in signals.forever().filter(is_fatal) {
                clean_up();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        };
        thread::Builder::new().spawn(watch).map(drop)
    }
}

#[cfg(not(unix))]
mod portable {
    use std::io::{self, IsTerminal, Read};

    pub(super) enum Settings {}

    pub(super) fn unbuffered_input() -> Option<Box<dyn Read + Send>> {
        None
    }

    pub fn input_is_ready() -> bool {
        !io::stdin().is_terminal()
    }

    pub(super) fn size() -> Option<(u16, u16)> {
        None
    }

    pub(super) fn make_raw() -> io::Result<Settings> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "raw mode needs a Unix system"))
    }

    pub(super) fn apply(settings: &Settings) -> io::Result<()> {
        match *settings {}
    }

    pub(super) fn before_fatal_signal(_: fn()) -> io::Result<()> {
        Ok(())
    }
}

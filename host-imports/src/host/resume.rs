//! Runs modules one after another, each in the memory that the one before it left.

use std::ops::Range;

use wasmtime::{Engine, Memory, Store};

const PAGE_BYTES: usize = 1 << 16;

/// Some parts of a module's memory.
#[derive(Default)]
pub struct Snapshot {
    size: usize,
    parts: Vec<(usize, Vec<u8>)>,
}

impl Snapshot {
    /// A range may go past the end of the memory.
    pub(super) fn take(memory: &[u8], kept: &[Range<usize>]) -> Self {
        let copy = |range: &Range<usize>| {
            let part = memory.get(range.start..range.end.min(memory.len()));
            (range.start, part.unwrap_or_default().to_vec())
        };
        Self { size: memory.len(), parts: kept.iter().map(copy).collect() }
    }

    pub(super) fn restore<T>(&self, memory: Memory, store: &mut Store<T>) -> wasmtime::Result<()> {
        let missing = self.size.saturating_sub(memory.data_size(&*store));
        memory.grow(&mut *store, (missing / PAGE_BYTES) as u64)?;
        for (start, bytes) in &self.parts {
            memory.write(&mut *store, *start, bytes)?;
        }
        Ok(())
    }
}

/// Calls `run`, and meanwhile has Ctrl-C stop the engine's code and not the process.
#[cfg(unix)]
pub(super) fn interruptibly<T>(engine: &Engine, run: impl FnOnce() -> T) -> T {
    let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT]) else {
        return run();
    };
    let (handle, engine) = (signals.handle(), engine.clone());
    // Without the thread, Ctrl-C does nothing.
    let _ = std::thread::Builder::new()
        .spawn(move || signals.forever().for_each(|_| engine.increment_epoch()));
    let result = run();
    handle.close();
    result
}

#[cfg(not(unix))]
pub(super) fn interruptibly<T>(_: &Engine, run: impl FnOnce() -> T) -> T {
    run()
}

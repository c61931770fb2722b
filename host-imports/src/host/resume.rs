//! Runs modules one after another, each in the memory that the one before it left.

use std::ops::Range;

use wasmtime::{Memory, Store};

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

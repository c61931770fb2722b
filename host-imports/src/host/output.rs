//! Buffered output. Standard output is delivered before anything goes to standard error, so the
//! two keep their order when they share a destination.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};

const BUFFER_SIZE: usize = 64 << 10;

pub(super) struct Output {
    stdout: BufWriter<Box<dyn Write + Send>>,
    stderr: Box<dyn Write + Send>,
    pub(super) interactive: bool,
    /// Standard error that waits for the ordinary screen, where it will stay visible.
    postponed: Option<VecDeque<u8>>,
}

impl Output {
    pub(super) fn new(
        stdout: Box<dyn Write + Send>,
        stderr: Box<dyn Write + Send>,
        interactive: bool,
    ) -> Self {
        let stdout = BufWriter::with_capacity(BUFFER_SIZE, stdout);
        Self { stdout, stderr, interactive, postponed: None }
    }

    pub(super) fn write_stdout(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stdout.write_all(bytes)?;
        if self.interactive { self.flush() } else { Ok(()) }
    }

    pub(super) fn write_stderr(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(postponed) = &mut self.postponed {
            postponed.extend(bytes);
            postponed.drain(..postponed.len().saturating_sub(BUFFER_SIZE));
            return Ok(());
        }
        // The message may say why the program failed, so it goes out even if the flush does not.
        let flushed = self.flush();
        self.stderr.write_all(bytes)?;
        self.stderr.flush()?;
        flushed
    }

    /// Keeps the last `BUFFER_SIZE` bytes of standard error, until `resume_stderr`.
    pub(super) fn postpone_stderr(&mut self) {
        self.postponed.get_or_insert_default();
    }

    pub(super) fn resume_stderr(&mut self) -> io::Result<()> {
        self.postponed.take().map_or(Ok(()), |mut held| self.write_stderr(held.make_contiguous()))
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

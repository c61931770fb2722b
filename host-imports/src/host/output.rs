//! Buffered output. Only standard output is ever held back, and it is delivered before anything
//! goes to standard error, so the two keep their order when they share a destination.

use std::io::{self, BufWriter, Write};

const BUFFER_SIZE: usize = 64 << 10;

pub(super) struct Output {
    stdout: BufWriter<Box<dyn Write + Send>>,
    stderr: Box<dyn Write + Send>,
    pub(super) interactive: bool,
}

impl Output {
    pub(super) fn new(
        stdout: Box<dyn Write + Send>,
        stderr: Box<dyn Write + Send>,
        interactive: bool,
    ) -> Self {
        Self { stdout: BufWriter::with_capacity(BUFFER_SIZE, stdout), stderr, interactive }
    }

    pub(super) fn write_stdout(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stdout.write_all(bytes)?;
        if self.interactive { self.flush() } else { Ok(()) }
    }

    pub(super) fn write_stderr(&mut self, bytes: &[u8]) -> io::Result<()> {
        // The message may say why the program failed, so it goes out even if the flush does not.
        let flushed = self.flush();
        self.stderr.write_all(bytes)?;
        self.stderr.flush()?;
        flushed
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

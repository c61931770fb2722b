//! Standard streams that live in memory.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex};

use nytrix_host_imports::host::Streams;

/// A program that prints without end gets a write error instead of all the machine's memory.
pub const MOST_BYTES: usize = 64 << 20;

/// Collects what is written to it and to its clones.
#[derive(Clone, Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut captured = self.0.lock().unwrap();
        if captured.len() > MOST_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        captured.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn streams(input: &[u8], stdout: &Capture, stderr: &Capture) -> Streams {
    Streams {
        stdin: Box::new(Cursor::new(input.to_vec())),
        stdout: Box::new(stdout.clone()),
        stderr: Box::new(stderr.clone()),
        interactive: false,
        inherited: false,
    }
}

//! What each import of the capability `files` does.

use std::io::{self, ErrorKind};

use super::system::region;
use super::{Ending, System};

/// Each error as the system tells it, as a program sees it, and as WASI numbers it.
const ERRORS: [(ErrorKind, i32, u64); 8] = [
    (ErrorKind::NotFound, -2, 44),
    (ErrorKind::PermissionDenied, -13, 2),
    (ErrorKind::ReadOnlyFilesystem, -13, 2),
    (ErrorKind::NotADirectory, -20, 54),
    (ErrorKind::IsADirectory, -21, 31),
    (ErrorKind::InvalidInput, -22, 28),
    (ErrorKind::FileTooLarge, -27, 22),
    (ErrorKind::StorageFull, -28, 51),
];
const OTHER_ERROR: (i32, u64) = (-5, 29);

fn number_of(error: &io::Error) -> i32 {
    let known = ERRORS.iter().find(|(kind, ..)| *kind == error.kind());
    known.map_or(OTHER_ERROR.0, |&(_, number, _)| number)
}

pub(super) fn wasi_error(number: i32) -> u64 {
    let known = ERRORS.iter().find(|(_, own, _)| *own == number);
    known.map_or(OTHER_ERROR.1, |&(.., wasi)| wasi)
}

impl System {
    pub(super) fn call_on_files(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<i32, Ending> {
        let outcome = match (name, arguments) {
            ("file_read", &[path, size]) => {
                self.folders.read(region(memory, path, size)?).map(|bytes| self.hold(bytes))
            }
            ("file_list", &[path, size]) => {
                self.folders.list(region(memory, path, size)?).map(|bytes| self.hold(bytes))
            }
            ("file_take", &[data, capacity]) => Ok(self.take_held(region(memory, data, capacity)?)),
            ("file_write", &[path, path_size, data, size, append]) => {
                let path = region(memory, path, path_size)?.to_vec();
                self.folders
                    .write(&path, region(memory, data, size)?, append as i32 != 0)
                    .map(|()| 0)
            }
            ("file_kind", &[path, size]) => Ok(self.folders.kind(region(memory, path, size)?)),
            ("file_remove", &[path, size]) => {
                self.folders.remove(region(memory, path, size)?).map(|()| 0)
            }
            ("file_rename", &[from, from_size, to, to_size]) => {
                let from = region(memory, from, from_size)?.to_vec();
                self.folders.rename(&from, region(memory, to, to_size)?).map(|()| 0)
            }
            _ => return Err(Ending::no_function(name)),
        };
        Ok(outcome.unwrap_or_else(|error| number_of(&error)))
    }

    fn hold(&mut self, bytes: Vec<u8>) -> i32 {
        self.held = bytes;
        self.held.len() as i32
    }

    fn take_held(&mut self, buffer: &mut [u8]) -> i32 {
        let held = std::mem::take(&mut self.held);
        let count = held.len().min(buffer.len());
        buffer[..count].copy_from_slice(&held[..count]);
        count as i32
    }
}

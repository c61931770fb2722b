//! WASI's files, as far as Nytrix commands use them. They are made of the table's imports, so a
//! grant and a recording hold for both alike.

use std::collections::BTreeMap;

use super::files::wasi_error;
use super::folders::kind;
use super::system::region;
use super::wasi::{BAD_DESCRIPTOR, SUCCESS, first_span, store};
use super::{Ending, System};

/// The names of the folders that are open from the start, from descriptor 3 on. Every path starts
/// at one of them, and the grants decide what it reaches.
const PREOPENED: [&str; 2] = ["/", "."];
const FIRST_PREOPENED: u64 = 3;
/// A file that is open for reading is held in memory.
const MOST_OPEN: u64 = 8;

const NO_SUCH_FILE: u64 = 44;
const TOO_MANY_OPEN: u64 = 33;

const CREATE: u64 = 1;
const ONLY_FOLDER: u64 = 2;
const TRUNCATE: u64 = 8;
const FOLLOW_LINKS: u64 = 1;

pub(super) type Descriptors = BTreeMap<u64, Open>;

pub(super) enum Open {
    Reading { contents: Vec<u8>, position: usize },
    Writing { path: Vec<u8> },
    Listing { names: Vec<u8> },
}

/// What keeps a call from succeeding.
enum Failure {
    /// WASI's error number.
    Error(u64),
    Ending(Ending),
}

impl From<Ending> for Failure {
    fn from(ending: Ending) -> Self {
        Self::Ending(ending)
    }
}

impl System {
    /// Gives WASI's error number.
    pub(super) fn call_wasi_files(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Ending> {
        match self.try_wasi_files(name, arguments, memory) {
            Ok(number) | Err(Failure::Error(number)) => Ok(number),
            Err(Failure::Ending(ending)) => Err(ending),
        }
    }

    fn try_wasi_files(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Failure> {
        Ok(match (name, arguments) {
            ("fd_prestat_get", &[fd, status]) => {
                store(memory, status, &((preopened(fd)?.len() as u64) << 32).to_le_bytes())?
            }
            ("fd_prestat_dir_name", &[fd, text, _]) => {
                store(memory, text, preopened(fd)?.as_bytes())?
            }
            ("path_open", &[fd, _, path, size, how, _, _, _, opened]) => {
                let fd = self.open(whole_path(memory, fd, path, size)?, how)?;
                store(memory, opened, &(fd as u32).to_le_bytes())?
            }
            ("fd_close", &[fd]) => self.descriptors.remove(&fd).map_or(BAD_DESCRIPTOR, |_| SUCCESS),
            ("fd_read" | "fd_write", &[fd, spans, count, done]) => {
                let (data, size) = first_span(memory, spans, count)?;
                let size = self.transfer(name, fd, region(memory, data, size)?)?;
                store(memory, done, &(size as u32).to_le_bytes())?
            }
            ("fd_readdir", &[fd, data, capacity, position, used]) => {
                let Some(Open::Listing { names }) = self.descriptors.get(&fd) else {
                    return Ok(BAD_DESCRIPTOR);
                };
                let entries = entries_from(names, position as usize, capacity as usize);
                store(memory, data, &entries)?;
                store(memory, used, &(entries.len() as u32).to_le_bytes())?
            }
            ("path_filestat_get", &[fd, lookup, path, size, status]) => {
                let found = self.ask("file_kind", &[&whole_path(memory, fd, path, size)?], &[])?;
                let mut fields = [0; 64];
                fields[16] = file_type(found, lookup & FOLLOW_LINKS != 0)?;
                store(memory, status, &fields)?
            }
            ("path_unlink_file", &[fd, path, size]) => {
                self.ask("file_remove", &[&whole_path(memory, fd, path, size)?], &[])?;
                SUCCESS
            }
            ("path_rename", &[fd, path, size, to_fd, to_path, to_size]) => {
                let from = whole_path(memory, fd, path, size)?;
                let to = whole_path(memory, to_fd, to_path, to_size)?;
                self.ask("file_rename", &[&from, &to], &[])?;
                SUCCESS
            }
            _ => return Err(Ending::no_function(name).into()),
        })
    }

    fn open(&mut self, path: Vec<u8>, how: u64) -> Result<u64, Failure> {
        let first = FIRST_PREOPENED + PREOPENED.len() as u64;
        let fd = (first..first + MOST_OPEN).find(|fd| !self.descriptors.contains_key(fd));
        let fd = fd.ok_or(Failure::Error(TOO_MANY_OPEN))?;
        let open = if how & ONLY_FOLDER != 0 {
            Open::Listing { names: self.fetch("file_list", &path)? }
        } else if how & CREATE != 0 {
            self.ask("file_write", &[&path, &[]], &[(how & TRUNCATE == 0).into()])?;
            Open::Writing { path }
        } else {
            Open::Reading { contents: self.fetch("file_read", &path)?, position: 0 }
        };
        self.descriptors.insert(fd, open);
        Ok(fd)
    }

    fn transfer(&mut self, name: &str, fd: u64, buffer: &mut [u8]) -> Result<usize, Failure> {
        match (name, self.descriptors.get_mut(&fd)) {
            ("fd_read", Some(Open::Reading { contents, position })) => {
                let count = buffer.len().min(contents.len() - *position);
                buffer[..count].copy_from_slice(&contents[*position..][..count]);
                *position += count;
                Ok(count)
            }
            ("fd_write", Some(Open::Writing { path })) => {
                let path = path.clone();
                self.ask("file_write", &[&path, buffer], &[true.into()]).map(|_| buffer.len())
            }
            _ => Err(Failure::Error(BAD_DESCRIPTOR)),
        }
    }

    /// Calls an import that takes a pointer and a size for each of `texts`, and then `numbers`.
    fn ask(&mut self, import: &str, texts: &[&[u8]], numbers: &[u64]) -> Result<i32, Failure> {
        let (mut memory, mut arguments) = (Vec::new(), Vec::new());
        for text in texts {
            arguments.extend([memory.len() as u64, text.len() as u64]);
            memory.extend_from_slice(text);
        }
        arguments.extend(numbers);
        let result = self.call(import, &arguments, &mut memory)? as i32;
        if result < 0 { Err(Failure::Error(wasi_error(result))) } else { Ok(result) }
    }

    fn fetch(&mut self, import: &str, path: &[u8]) -> Result<Vec<u8>, Failure> {
        let mut bytes = vec![0; self.ask(import, &[path], &[])? as usize];
        self.call("file_take", &[0, bytes.len() as u64], &mut bytes)?;
        Ok(bytes)
    }
}

fn preopened(fd: u64) -> Result<&'static str, Failure> {
    let name = fd.checked_sub(FIRST_PREOPENED).and_then(|index| PREOPENED.get(index as usize));
    name.copied().ok_or(Failure::Error(BAD_DESCRIPTOR))
}

fn whole_path(memory: &mut [u8], fd: u64, path: u64, size: u64) -> Result<Vec<u8>, Failure> {
    let start: &[u8] = if preopened(fd)? == "/" { b"/" } else { b"" };
    Ok([start, region(memory, path, size)?].concat())
}

fn file_type(found: i32, follows_links: bool) -> Result<u8, Failure> {
    match found & !kind::LINK_FLAG {
        _ if found & kind::LINK_FLAG != 0 && !follows_links => Ok(7),
        kind::NOTHING => Err(Failure::Error(NO_SUCH_FILE)),
        kind::FILE => Ok(4),
        kind::FOLDER => Ok(3),
        _ => Ok(0),
    }
}

/// A position is an offset in `names`. The last entry may be cut off.
fn entries_from(names: &[u8], mut position: usize, capacity: usize) -> Vec<u8> {
    let mut entries = Vec::new();
    for terminated in names.get(position..).unwrap_or_default().split_inclusive(|&byte| byte == 0) {
        if entries.len() >= capacity {
            break;
        }
        position += terminated.len();
        let name = &terminated[..terminated.len() - 1];
        let (inode, size_and_type) = (0, name.len() as u64);
        entries
            .extend([position as u64, inode, size_and_type].iter().flat_map(|it| it.to_le_bytes()));
        entries.extend(name);
    }
    entries.truncate(capacity);
    entries
}

//! The part of WASI preview 1 that Nytrix commands import, over the same [`System`].

use super::system::region;
use super::{Ending, System};
use crate::Type::{I32, I64, Pointer};
use crate::{Capability, Import, Type};

pub(super) const MODULE: &str = "wasi_snapshot_preview1";
pub(super) const ENTRY: &str = "_start";

pub(super) const SUCCESS: u64 = 0;
pub(super) const BAD_DESCRIPTOR: u64 = 8;
const NOT_SUPPORTED: u64 = 58;
const CHARACTER_DEVICE: u8 = 2;

type Parameters = &'static [(&'static str, Type)];

const TRANSFER: Parameters = &[("fd", I32), ("spans", Pointer), ("count", I32), ("done", Pointer)];
const SIZES: Parameters = &[("count", Pointer), ("size", Pointer)];
const TEXTS: Parameters = &[("starts", Pointer), ("text", Pointer)];
const POLL: Parameters =
    &[("subscriptions", Pointer), ("events", Pointer), ("count", I32), ("occurred", Pointer)];
const PATH: Parameters = &[("fd", I32), ("path", Pointer), ("size", I32)];
const OPEN: Parameters = &[
    ("fd", I32),
    ("lookup", I32),
    ("path", Pointer),
    ("size", I32),
    ("how", I32),
    ("rights", I64),
    ("passed_on", I64),
    ("flags", I32),
    ("opened", Pointer),
];
const LIST: Parameters =
    &[("fd", I32), ("entries", Pointer), ("size", I32), ("position", I64), ("used", Pointer)];
const STATUS: Parameters =
    &[("fd", I32), ("lookup", I32), ("path", Pointer), ("size", I32), ("status", Pointer)];
const RENAME: Parameters = &[
    ("fd", I32),
    ("path", Pointer),
    ("size", I32),
    ("to_fd", I32),
    ("to_path", Pointer),
    ("to_size", I32),
];

pub(super) const IMPORTS: &[Import] = &[
    call("fd_write", Capability::Core, TRANSFER),
    call("fd_read", Capability::Input, TRANSFER),
    call("fd_fdstat_get", Capability::Core, &[("fd", I32), ("status", Pointer)]),
    Import { result: None, ..call("proc_exit", Capability::Core, &[("status", I32)]) },
    call("args_sizes_get", Capability::Arguments, SIZES),
    call("args_get", Capability::Arguments, TEXTS),
    call("environ_sizes_get", Capability::Environment, SIZES),
    call("environ_get", Capability::Environment, TEXTS),
    call("clock_time_get", Capability::Clock, &[("id", I32), ("error", I64), ("time", Pointer)]),
    // Every command that writes imports this, to wait for a stream that is full.
    call("poll_oneoff", Capability::Core, POLL),
    call("random_get", Capability::Entropy, &[("data", Pointer), ("size", I32)]),
    call("fd_prestat_get", Capability::Files, &[("fd", I32), ("status", Pointer)]),
    call("fd_prestat_dir_name", Capability::Files, PATH),
    call("path_open", Capability::Files, OPEN),
    call("fd_close", Capability::Files, &[("fd", I32)]),
    call("fd_readdir", Capability::Files, LIST),
    call("path_filestat_get", Capability::Files, STATUS),
    call("path_unlink_file", Capability::Files, PATH),
    call("path_rename", Capability::Files, RENAME),
];

const fn call(name: &'static str, capability: Capability, parameters: Parameters) -> Import {
    Import { name, parameters, result: Some(I32), capability, doc: "" }
}

impl System {
    /// Gives WASI's error number.
    pub(super) fn call_wasi(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> Result<u64, Ending> {
        // No function here heeds more than 32 bits of an argument.
        let arguments: Vec<_> = arguments.iter().map(|&bits| u64::from(bits as u32)).collect();
        match (name, arguments.as_slice()) {
            ("fd_write", &[fd @ (1 | 2), spans, count, done]) => {
                let (data, size) = first_span(memory, spans, count)?;
                self.call("write", &[fd, data, size], memory)?;
                store(memory, done, &(size as u32).to_le_bytes())
            }
            ("fd_read", &[0, spans, count, done]) => {
                let (data, capacity) = first_span(memory, spans, count)?;
                let size = self.call("read", &[data, capacity], memory)?;
                store(memory, done, &(size as u32).to_le_bytes())
            }
            ("fd_fdstat_get", &[fd @ 0..=2, status]) => {
                let mut fields = [0; 24];
                if fd == 1 && self.output.interactive {
                    fields[0] = CHARACTER_DEVICE;
                }
                store(memory, status, &fields)
            }
            ("fd_fdstat_get", _) => Ok(BAD_DESCRIPTOR),
            ("proc_exit", status) => self.call("exit", status, memory),
            ("args_sizes_get", &[count, size]) => store_sizes(memory, &self.arguments, count, size),
            ("args_get", &[starts, text]) => store_texts(memory, &self.arguments, starts, text),
            ("environ_sizes_get", &[count, size]) => {
                store_sizes(memory, &self.environment, count, size)
            }
            ("environ_get", &[starts, text]) => {
                store_texts(memory, &self.environment, starts, text)
            }
            ("clock_time_get", &[id @ (0 | 1), _, time]) => {
                let clock = if id == 0 { "clock_wall" } else { "clock_monotonic" };
                let now = self.call(clock, &[], memory)?;
                store(memory, time, &now.to_le_bytes())
            }
            ("poll_oneoff", &[subscription, event, 1, occurred]) => {
                self.wait_for_clock(memory, subscription, event, occurred)
            }
            ("clock_time_get" | "poll_oneoff", _) => Ok(NOT_SUPPORTED),
            ("random_get", &[data, size]) => {
                for word in region(memory, data, size)?.chunks_mut(8) {
                    let bits = self.call("entropy", &[], &mut [])?;
                    word.copy_from_slice(&bits.to_le_bytes()[..word.len()]);
                }
                Ok(SUCCESS)
            }
            _ => self.call_wasi_files(name, &arguments, memory),
        }
    }

    fn wait_for_clock(
        &mut self,
        memory: &mut [u8],
        subscription: u64,
        event: u64,
        occurred: u64,
    ) -> Result<u64, Ending> {
        let field = |memory: &mut [u8], offset, size| load(memory, subscription + offset, size);
        let is_relative_timeout = field(memory, 8, 1)? == 0 && field(memory, 40, 2)? == 0;
        if !is_relative_timeout {
            return Ok(NOT_SUPPORTED);
        }
        let (user_data, timeout) = (field(memory, 0, 8)?, field(memory, 24, 8)?);
        self.call("sleep", &[timeout], memory)?;
        store(memory, event, &[0; 32])?;
        store(memory, event, &user_data.to_le_bytes())?;
        store(memory, occurred, &1u32.to_le_bytes())
    }
}

/// A transfer may be partial, so the first span that is not empty is enough.
pub(super) fn first_span(memory: &mut [u8], spans: u64, count: u64) -> Result<(u64, u64), Ending> {
    for span in (0..count).map(|index| spans + index * 8) {
        let size = load(memory, span + 4, 4)?;
        if size > 0 {
            return Ok((load(memory, span, 4)?, size));
        }
    }
    Ok((0, 0))
}

fn store_sizes(memory: &mut [u8], texts: &[Vec<u8>], count: u64, size: u64) -> Result<u64, Ending> {
    let total: usize = texts.iter().map(|text| text.len() + 1).sum();
    store(memory, count, &(texts.len() as u32).to_le_bytes())?;
    store(memory, size, &(total as u32).to_le_bytes())
}

fn store_texts(
    memory: &mut [u8],
    texts: &[Vec<u8>],
    starts: u64,
    mut at: u64,
) -> Result<u64, Ending> {
    for (text, index) in texts.iter().zip(0..) {
        store(memory, starts + index * 4, &(at as u32).to_le_bytes())?;
        store(memory, at, &[text.as_slice(), b"\0"].concat())?;
        at += text.len() as u64 + 1;
    }
    Ok(SUCCESS)
}

fn load(memory: &mut [u8], at: u64, size: u64) -> Result<u64, Ending> {
    let bytes = region(memory, at, size)?;
    Ok(bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}

pub(super) fn store(memory: &mut [u8], at: u64, bytes: &[u8]) -> Result<u64, Ending> {
    region(memory, at, bytes.len() as u64)?.copy_from_slice(bytes);
    Ok(SUCCESS)
}

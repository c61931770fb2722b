//! How much memory a program may have in wasmtime and in the interpreter. Native code has the same
//! rules, in `runtime/source/native/memory.ny`.

use std::{env, fs};

const VARIABLE: &str = "NYTRIX_MEMORY_LIMIT";
const LEAST: usize = 16 << 20;
/// The interpreter would take minutes to fill what a module may have.
const OF_INTERPRETER: usize = 256 << 20;

/// A container's limit stands in one of these files, by the version of its control groups.
const CONTAINER_LIMITS: [&str; 2] =
    ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];

/// WebAssembly itself stops at 4 GiB.
pub(crate) fn of_module() -> usize {
    chosen().or_else(|| Some(usable_memory()? / 4 * 3)).unwrap_or(usize::MAX)
}

pub(crate) fn of_interpreter() -> usize {
    chosen().unwrap_or_else(|| of_module().min(OF_INTERPRETER))
}

fn chosen() -> Option<usize> {
    Some(amount(&env::var(VARIABLE).ok()?)?.max(LEAST))
}

/// Known only on Linux, which kills a process that uses more.
fn usable_memory() -> Option<usize> {
    let of_container = |path: &&str| amount(fs::read_to_string(path).ok()?.trim_end());
    CONTAINER_LIMITS.iter().filter_map(of_container).chain(physical_memory()).min()
}

fn physical_memory() -> Option<usize> {
    let table = fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = table.strip_prefix("MemTotal:")?.split_whitespace().next()?;
    kibibytes.parse::<usize>().ok()?.checked_mul(1 << 10)
}

/// A number of bytes other than 0, such as `4096`, `512M` or `2G`.
fn amount(text: &str) -> Option<usize> {
    let (digits, unit) = [("K", 1 << 10), ("M", 1 << 20), ("G", 1 << 30), ("", 1)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))?;
    digits.parse::<usize>().ok()?.checked_mul(unit).filter(|&bytes| bytes > 0)
}

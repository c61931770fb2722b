//! Reads what C passes, and keeps Rust's panics and its deep recursion away from C.

use std::ffi::{CStr, CString, c_char};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

/// As in `ny`. Only what is used of it is ever touched.
const COMPILER_STACK_SIZE: usize = 256 << 20;

pub const BUG: &str = "this is a bug in Nytrix; please report it, with the program";

/// Where C wants a result, if it does. It is no reference, since an argument may lie there too.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub const NOWHERE: Self = Self(std::ptr::null_mut());

    pub fn set(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: only C makes one that is not null, and the header has it lead to a `T`.
            unsafe { self.0.write(value) }
        }
    }
}

/// A `const char *` that the caller has passed, and that lasts for the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'a>(*const c_char, PhantomData<&'a str>);

impl<'a> Text<'a> {
    /// `what` names it in an error.
    pub fn read(self, what: &str) -> Result<&'a str, String> {
        let text = self.as_c_str().ok_or_else(|| format!("{what} is NULL"))?;
        text.to_str().map_err(|_| format!("{what} is not UTF-8"))
    }

    pub fn as_c_str(self) -> Option<&'a CStr> {
        // SAFETY: only C makes a `Text`, and the header has it end in a zero byte.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// # Safety
///
/// Unless it is null, `start` leads to `count` items that last for `'a`.
pub unsafe fn slice<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T], String> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(format!("{what} is NULL, and its size is not 0")),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// A zero byte would end the text early.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Gives `None` after a panic.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// The same, on a thread whose stack does not depend on the caller's.
pub fn compiling<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    thread::scope(|scope| {
        let worker =
            thread::Builder::new().stack_size(COMPILER_STACK_SIZE).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| format!("cannot start the compiler: {error}"))?;
        worker.join().map_err(|_| BUG.to_owned())
    })
}

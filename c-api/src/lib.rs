//! `include/nytrix.h`, as a thin shell over the crate `nytrix`.
//!
//! Every exported function is safe to call as the header describes it: a pointer is null, or leads
//! to what its type and its size say, and an object has one user at a time. The `unsafe` blocks
//! rest on that alone.

// All of this crate is the boundary with C.
#![allow(unsafe_code)]

mod build;
mod foreign;
mod grants;
mod request;
mod session;
mod value;

use std::ffi::c_char;

#[unsafe(no_mangle)]
extern "C" fn nytrix_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

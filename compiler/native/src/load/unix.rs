//! Pages and shared libraries, from the C library. No page is writable and executable at once.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_int, c_void};
use std::io;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::LoadError;
use super::link::Plan;
use crate::image::{Image, Symbol};

/// Gives the address of `main`.
pub fn load(image: &Image, main: Symbol, libraries: &[PathBuf]) -> Result<*const u8, LoadError> {
    let (libraries, plan) = (Libraries::open(libraries)?, Plan::new(image, Pages::size()));
    let (mut addresses, mut missing) = (Vec::new(), Vec::new());
    for name in plan.imports() {
        match libraries.find(name) {
            Some(address) => addresses.push(address),
            None => missing.push(name.to_owned()),
        }
    }
    if !missing.is_empty() {
        return Err(LoadError::MissingSymbols(missing));
    }
    let mut pages = Pages::writable(plan.size).map_err(LoadError::Memory)?;
    let base = pages.bytes().as_ptr().addr();
    plan.write(pages.bytes(), base, &addresses).ok_or(LoadError::NotRunnable)?;
    let start = pages.seal(plan.code.clone(), plan.read_only.clone()).map_err(LoadError::Memory)?;
    Ok(start.wrapping_add(plan.offset_of(main)))
}

/// Are never unmapped.
struct Pages {
    start: *mut u8,
    length: usize,
}

impl Pages {
    fn size() -> usize {
        // SAFETY: it only reads a setting.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    fn writable(length: usize) -> io::Result<Self> {
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: a new mapping, at an address of the system's choice, overlaps nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), length, access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { start: start.cast(), length })
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping is this long, is writable until `seal` takes `self`, and is ours alone.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.length) }
    }

    /// Gives the address of the first page.
    fn seal(self, code: Range<usize>, read_only: Range<usize>) -> io::Result<*const u8> {
        #[cfg(target_arch = "aarch64")]
        self.flush_instruction_cache(code.clone());
        self.protect(code, libc::PROT_READ | libc::PROT_EXEC)?;
        self.protect(read_only, libc::PROT_READ)?;
        Ok(self.start)
    }

    fn protect(&self, range: Range<usize>, access: c_int) -> io::Result<()> {
        // SAFETY: the range is within the mapping, and no reference into that is left.
        let status =
            unsafe { libc::mprotect(self.start.add(range.start).cast(), range.len(), access) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    #[cfg(target_arch = "aarch64")]
    fn flush_instruction_cache(&self, code: Range<usize>) {
        unsafe extern "C" {
            #[cfg(target_os = "macos")]
            fn sys_icache_invalidate(start: *mut u8, length: usize);
            #[cfg(not(target_os = "macos"))]
            fn __clear_cache(start: *mut u8, end: *mut u8);
        }
        // SAFETY: the range is within the mapping, and its contents do not change.
        unsafe {
            #[cfg(target_os = "macos")]
            sys_icache_invalidate(self.start.add(code.start), code.len());
            #[cfg(not(target_os = "macos"))]
            __clear_cache(self.start.add(code.start), self.start.add(code.end));
        }
    }
}

/// Are never closed.
struct Libraries(Vec<*mut c_void>);

impl Libraries {
    fn open(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let open = |path: &PathBuf| {
            open(path).map_err(|reason| LoadError::Library { path: path.clone(), reason })
        };
        paths.iter().map(open).chain([Ok(libc::RTLD_DEFAULT)]).collect::<Result<_, _>>().map(Self)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.search(name).or_else(|| linked_statically(name))
    }

    fn search(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: each handle is open, and the name ends in a zero.
        let search = |&library| unsafe { libc::dlsym(library, name.as_ptr()) }.expose_provenance();
        self.0.iter().map(search).find(|&address| address != 0)
    }
}

/// glibc gives each executable its own copy of these, so no shared library has them.
fn linked_statically(name: &str) -> Option<usize> {
    let function = match name {
        "atexit" => libc::atexit as *const u8,
        "pthread_atfork" => libc::pthread_atfork as *const u8,
        _ => return None,
    };
    Some(function.expose_provenance())
}

/// Functions are bound when first called, so that a library may need one from a later library.
fn open(path: &Path) -> Result<*mut c_void, String> {
    let path = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
    // SAFETY: the path ends in a zero. The library's initializers run, as the program asked.
    let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) };
    if !library.is_null() {
        return Ok(library);
    }
    // SAFETY: after a failure, `dlerror` gives this thread a text that lasts until its next call.
    Err(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy().into_owned())
}

//! Runs an image in this process.

#[cfg(unix)]
mod link;
#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests;
#[cfg(unix)]
mod unix;

use std::ffi::{CString, OsString, c_char, c_int};
use std::fmt;
use std::path::PathBuf;

use crate::Image;

/// Why a program cannot run in this process.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// It is a library, or is not code from Nytrix's own backend for this machine.
    NotRunnable,
    /// With the system's reason.
    Library {
        path: PathBuf,
        reason: String,
    },
    /// No library has these.
    MissingSymbols(Vec<String>),
    Memory(std::io::Error),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotRunnable => write!(f, "this is not a program that can run in memory here"),
            Self::Library { path, reason } => write!(f, "cannot load {}: {reason}", path.display()),
            Self::MissingSymbols(names) => write!(f, "no library defines `{}`", names.join("`, `")),
            Self::Memory(error) => write!(f, "cannot get memory for the program's code: {error}"),
        }
    }
}

impl std::error::Error for LoadError {}

/// A program in executable memory. It stays there, as do its libraries, until the process ends.
#[derive(Debug)]
pub struct Loaded {
    main: *const u8,
}

impl Image {
    /// Looks for imports in `libraries`, in order, and then in what this process has loaded.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn load(&self, libraries: &[PathBuf]) -> Result<Loaded, LoadError> {
        #[cfg(unix)]
        if let Some(main) = self.main.filter(|_| Some(self.target) == nytrix_base::Target::host()) {
            return unix::load(self, main, libraries).map(|main| Loaded { main });
        }
        Err(LoadError::NotRunnable)
    }
}

impl Loaded {
    /// Calls the program's `main`, which ends the process as an executable would. The first
    /// argument is the program's name.
    ///
    /// # Safety
    ///
    /// The program can do whatever C code can, to any memory of this process.
    #[allow(unsafe_code)]
    pub unsafe fn run(self, arguments: &[OsString]) -> i32 {
        // They are never freed: the program's threads may read them until the process is gone.
        let for_c = |argument: &OsString| {
            let before_zero = argument.as_encoded_bytes().split(|&byte| byte == 0).next();
            CString::new(before_zero.unwrap_or_default()).unwrap_or_default().into_raw()
        };
        let list: Vec<*mut c_char> =
            arguments.iter().map(for_c).chain([std::ptr::null_mut()]).collect();
        type Main = unsafe extern "C" fn(c_int, *mut *mut c_char) -> c_int;
        // SAFETY: `main` is in sealed pages that are never unmapped, and was compiled for this
        // machine with that signature. The caller answers for what it does.
        unsafe {
            std::mem::transmute::<*const u8, Main>(self.main)(
                arguments.len() as c_int,
                list.leak().as_mut_ptr(),
            )
        }
    }
}

//! The libraries that `#link` and `extern "name"` ask for.

use nytrix_base::{Code, Diagnostic, Span, path};

use crate::Sema;

/// A C library that a native program needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CLibrary {
    /// What follows a linker's `-l`.
    Named(String),
    /// A path, or the name of a file in the system's folders. One that was written from `./` or
    /// `../` has been joined to the folder of the source file.
    File(String),
}

impl Sema<'_> {
    /// Does nothing for the C library itself, or where C cannot be called.
    pub(crate) fn link_library(&mut self, name: &str, span: Span) {
        if matches!(name, "" | "c") || span.file.is_library() || !self.settings.target.is_native() {
            return;
        }
        if name.starts_with(['-', '@']) || name.contains(char::is_control) {
            let message = format!("{name:?} is not the name of a library");
            let error = Diagnostic::error(Code::InvalidDeclaration, span, message);
            return self.report(error.hint("write \"z\" for `-lz`, or the name of a file"));
        }
        let library = if name.starts_with("./") || name.starts_with("../") {
            let joined = path::join(path::folder(&self.sources.file(span.file).name), name);
            let is_rooted = joined.starts_with('/') || joined.get(1..2) == Some(":");
            CLibrary::File(if is_rooted { joined } else { format!("./{joined}") })
        } else if name.contains('/') || has_extension(name) {
            CLibrary::File(name.to_owned())
        } else {
            CLibrary::Named(name.to_owned())
        };
        if !self.c_libraries.contains(&library) {
            self.c_libraries.push(library);
        }
    }
}

/// A version is no extension: `glib-2.0` is a name, and `libz.so.1` a file.
fn has_extension(name: &str) -> bool {
    name.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic))
}

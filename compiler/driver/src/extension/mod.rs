//! Hooks into a build. None of them sees a type of the compiler's own, so those stay free to change.

mod rewrite;
mod tree;

use nytrix_base::{Code, Diagnostic};
pub use tree::{Node, Replacement};

use crate::linked::Linked;

/// Code that takes part in each build of a [`Compiler`](crate::Compiler). What a hook leaves is
/// checked, and an `Err` fails the build with that message.
#[allow(unused_variables)]
pub trait Extension {
    /// What messages call it.
    fn name(&self) -> &str;

    /// May change the text of one of the program's files, before it is parsed.
    fn source(&self, path: &str, text: &mut String) -> Result<(), String> {
        Ok(())
    }

    /// May replace nodes of a file's syntax tree. A file with a syntax error is not shown.
    fn syntax(&self, path: &str, file: Node) -> Result<Vec<Replacement>, String> {
        Ok(Vec::new())
    }

    /// May change the NYIR of the whole program, after linking and before any pass.
    fn nyir(&self, text: &mut String) -> Result<(), String> {
        Ok(())
    }

    fn observe(&self, event: Event) {}
}

/// A boundary of a stage: `parse`, `check`, `lower`, `freeze`, `verify`, `optimize` or `emit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Started { stage: &'static str },
    Finished { stage: &'static str, succeeded: bool },
}

/// An extension as the pipeline uses it. A compiler that is given none links none of this.
pub(crate) trait Hooks {
    fn rewrite_source(&self, path: &str, text: String) -> Result<String, Box<Diagnostic>>;
    fn rewrite_nyir(&self, linked: &mut Linked) -> Result<(), Box<Diagnostic>>;
    fn observe(&self, event: Event);
}

pub(crate) struct Adapter<E>(pub E);

impl<E: Extension> Adapter<E> {
    fn failure(&self, place: &str, reason: &str) -> Box<Diagnostic> {
        let message = format!("the extension `{}` failed on {place}: {reason}", self.0.name());
        Box::new(Diagnostic::unplaced(Code::Extension, message))
    }
}

impl<E: Extension> Hooks for Adapter<E> {
    fn rewrite_source(&self, path: &str, text: String) -> Result<String, Box<Diagnostic>> {
        rewrite::source(&self.0, path, text).map_err(|why| self.failure(&format!("`{path}`"), &why))
    }

    fn rewrite_nyir(&self, linked: &mut Linked) -> Result<(), Box<Diagnostic>> {
        rewrite::nyir(&self.0, linked).map_err(|why| self.failure("NYIR", &why))
    }

    fn observe(&self, event: Event) {
        self.0.observe(event);
    }
}

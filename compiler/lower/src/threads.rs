//! Whether the module has threads. That is known only once the linker has reached all of it, so a
//! function is lowered as if it had none, and again if that turns out to be wrong.

use nytrix_nyir::{FuncId, Module};
use serde::Serialize;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Threads {
    /// The program starts some.
    pub are_spawned: bool,
    /// C can call the module, and may do so on a thread of its own.
    pub may_enter: bool,
}

#[derive(Default)]
pub(crate) struct Threading {
    pub found: Threads,
    /// What the function that is being lowered has been told.
    told: Option<Threads>,
    answers: Vec<(FuncId, Threads)>,
}

impl Threading {
    pub fn ask(&mut self) -> Threads {
        *self.told.insert(self.found)
    }

    pub fn was_asked(&self) -> bool {
        self.told.is_some()
    }

    pub fn note_defined(&mut self, id: FuncId, name: &str) {
        self.answers.extend(self.told.take().map(|told| (id, told)));
        match name.strip_prefix(Module::RUNTIME_PREFIX) {
            Some("system_spawn_thread") => self.found.are_spawned = true,
            Some("enter_from_c") => self.found.may_enter = true,
            _ => {}
        }
    }

    /// The functions that were told what is no longer true.
    pub fn stale(&mut self) -> impl Iterator<Item = FuncId> {
        let found = self.found;
        self.answers.extract_if(.., move |(_, told)| *told != found).map(|(id, _)| id)
    }
}

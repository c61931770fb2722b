//! A program that grows, as at a prompt. Each input is a file that sees the names of those before
//! it, and may hide them. Its top level is a function of its own.

use nytrix_base::FileId;

use crate::entities::Progress;
use crate::{Role, Sema};

impl Sema<'_> {
    /// What the top level of an input gives if it runs to its end.
    pub const INPUT_FINISHED: i32 = i32::MIN;

    /// As [`Sema::load`], for the next input. [`Sema::check`] then gives what runs only that.
    pub fn load_input(&mut self, name: &str, text: Vec<u8>) -> bool {
        let is_first = self.sources.next_id() == FileId::program(0);
        let module = self.add_file(name);
        self.modules[module].is_input = true;
        if !is_first {
            let earlier = self.modules.entry;
            self.modules[module].earlier = Some(earlier);
            self.modules[module].templates = self.modules[earlier].templates.clone();
            self.modules[module].rules = self.modules[earlier].rules.clone();
        }
        self.modules.entry = module;
        self.modules.settled_globals = self.globals.len();
        // A method call on a value of unknown type has to learn of the new methods.
        for function in self.functions.values_mut() {
            if function.is_library() && matches!(function.role, Role::Declared) {
                function.progress = Progress::Stale;
            }
        }
        self.read_file(module, name, text);
        !self.modules.incomplete
    }
}

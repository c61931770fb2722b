//! A WASI command and a native program have no host of Nytrix's. Their runtime has a function
//! `system_x` in place of each host import `x`, and of any intrinsic that the target lacks.
//! Natively it has one for each `raw_x` too, since those blocks must be C's.

use nytrix_base::{Code, Diagnostic, Target};
use nytrix_sema::{FunctionId, Role};

use crate::{Lowerer, Purpose};

impl Lowerer<'_, '_> {
    /// What runs the module. `comptime` code runs inside the compiler, whatever the program is for.
    pub(crate) fn target(&self) -> Target {
        if self.purpose == Purpose::Comptime { Target::Wasm32 } else { self.sema.settings.target }
    }

    /// The function that a call of `id` reaches on this target.
    pub(crate) fn implementation(&mut self, id: FunctionId) -> FunctionId {
        let (function, target) = (&self.sema.functions[id], self.target());
        if target.is_native() && function.name.starts_with("raw_") && self.sema.is_in_runtime(id) {
            return self.sema.runtime_function(&format!("system_{}", function.name)).unwrap_or(id);
        }
        let Role::Extern(from) = &function.role else { return id };
        let is_import = from.starts_with("nytrix_");
        if target == Target::Wasm32 || !function.is_library() || !(is_import || from == "intrinsic")
        {
            return id;
        }
        let name = function.symbol();
        let own = self.sema.runtime_function(&format!("system_{name}"));
        if own.is_none() && is_import {
            let message =
                format!("the host function `{name}` is not available on {}", target.name());
            self.errors.push(Diagnostic::unplaced(Code::Unsupported, message));
        }
        own.unwrap_or(id)
    }
}

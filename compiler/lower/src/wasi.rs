//! A WASI command has the host functions in its own runtime, in `runtime/source/wasi.ny`.

use nytrix_base::{Code, Diagnostic};
use nytrix_sema::{FunctionId, Role};

use crate::{Lowerer, Purpose};

impl Lowerer<'_, '_> {
    /// `comptime` code runs inside the compiler, whatever the target.
    pub(crate) fn is_command(&self) -> bool {
        self.purpose != Purpose::Comptime && self.sema.settings.target.is_wasi()
    }

    /// The function that a call of `id` reaches on this target.
    pub(crate) fn implementation(&mut self, id: FunctionId) -> FunctionId {
        let function = &self.sema.functions[id];
        let is_import = matches!(&function.role, Role::Extern(from) if from.starts_with("nytrix_"));
        if !is_import || !self.is_command() {
            return id;
        }
        let name = function.symbol();
        self.sema.runtime_function(&format!("wasi_{name}")).unwrap_or_else(|| {
            let message = format!("the host function `{name}` is not available on wasm32-wasi");
            self.errors.push(Diagnostic::unplaced(Code::Unsupported, message));
            id
        })
    }
}

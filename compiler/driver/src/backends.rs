//! Hands a finished module to the backend that the options ask for, and to no other.

use nytrix_base::{Code, Diagnostic};
use nytrix_nyir::Module;
use nytrix_sema::Assembler;

use crate::{Dumps, Options};

/// Only the LLVM route has one.
pub(crate) fn assembler(options: &Options) -> Option<&'static dyn Assembler> {
    match options.backend {
        #[cfg(feature = "native")]
        crate::Backend::Llvm if options.target.is_native() => Some(&crate::assembler::Llvm),
        _ => None,
    }
}

pub(crate) fn emit(
    module: &Module,
    options: &Options,
    dumps: &mut Dumps,
) -> Result<Vec<u8>, Diagnostic> {
    if options.target.is_native() {
        return emit_native(module, options, dumps);
    }
    let wasm =
        nytrix_wasm::emit(module).map_err(|reason| Diagnostic::unplaced(Code::Limit, reason))?;
    dumps.wat = options
        .dumps
        .wat
        .then(|| wasmprinter::print_bytes(&wasm).unwrap_or_else(|error| format!(";; {error}\n")));
    Ok(wasm)
}

#[cfg(feature = "native")]
fn emit_native(
    module: &Module,
    options: &Options,
    dumps: &mut Dumps,
) -> Result<Vec<u8>, Diagnostic> {
    let llvm = || nytrix_llvm::emit(module, options.target, options.debug_info);
    dumps.llvm = options.dumps.llvm.then(llvm);
    match options.backend {
        crate::Backend::Llvm => Ok(llvm().into_bytes()),
        crate::Backend::Own => {
            let message = format!("{} needs `--native-backend llvm`", options.target.name());
            Err(Diagnostic::unplaced(Code::Unsupported, message))
        }
    }
}

#[cfg(not(feature = "native"))]
fn emit_native(_: &Module, options: &Options, _: &mut Dumps) -> Result<Vec<u8>, Diagnostic> {
    let message =
        format!("this build of the compiler has no backend for {}", options.target.name());
    Err(Diagnostic::unplaced(Code::Unsupported, message))
}

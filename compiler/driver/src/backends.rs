//! Hands a finished module to the backend that the options ask for, and to no other.

use nytrix_base::{Code, Diagnostic};
use nytrix_lower::Lowerer;
use nytrix_nyir::Module;
use nytrix_sema::{Assembler, Sema};

use crate::{Dumps, Options};

/// Only the LLVM route has one.
pub(crate) fn assembler(options: &Options) -> Option<&'static dyn Assembler> {
    match options.backend {
        #[cfg(feature = "native")]
        crate::Backend::Llvm if options.target.is_native() => Some(&crate::assembler::Llvm),
        _ => None,
    }
}

/// Gives the functions that meet C the target's calling convention, whichever backend follows.
#[cfg(feature = "native")]
pub(crate) fn adapt_to_c(lowerer: &mut Lowerer, module: &mut Module, options: &Options) {
    for (function, signature) in lowerer.settle_c_functions(module) {
        nytrix_abi::adapt(module, options.target, function, &signature);
    }
}

#[cfg(not(feature = "native"))]
pub(crate) fn adapt_to_c(_: &mut Lowerer, _: &mut Module, _: &Options) {}

#[cfg(feature = "native")]
pub(crate) fn c_header(sema: &mut Sema, module: &Module) -> Option<String> {
    sema.settings.library.then(|| crate::c_header::write(sema, module))
}

#[cfg(not(feature = "native"))]
pub(crate) fn c_header(_: &mut Sema, _: &Module) -> Option<String> {
    None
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

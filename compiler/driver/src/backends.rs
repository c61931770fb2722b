//! Hands a finished module to the backend that the options ask for, and to no other.

use nytrix_base::cache::Memo;
use nytrix_base::{Code, Diagnostic};
use nytrix_lower::Lowerer;
use nytrix_nyir::Module;
use nytrix_sema::{Assembler, Sema};

use crate::{Dumps, Options};

#[derive(Debug)]
pub(crate) struct Emitted {
    pub bytes: Vec<u8>,
    /// What an object file was written from.
    #[cfg(feature = "native")]
    pub image: Option<nytrix_native::Image>,
}

impl From<Vec<u8>> for Emitted {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            #[cfg(feature = "native")]
            image: None,
        }
    }
}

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
    memo: Option<&Memo>,
    dumps: &mut Dumps,
) -> Result<Emitted, Diagnostic> {
    if options.target.is_native() {
        return emit_native(module, options, memo, dumps);
    }
    let wasm =
        nytrix_wasm::emit(module).map_err(|reason| Diagnostic::unplaced(Code::Limit, reason))?;
    dumps.wat = options
        .dumps
        .wat
        .then(|| wasmprinter::print_bytes(&wasm).unwrap_or_else(|error| format!(";; {error}\n")));
    Ok(wasm.into())
}

#[cfg(feature = "native")]
fn emit_native(
    module: &Module,
    options: &Options,
    memo: Option<&Memo>,
    dumps: &mut Dumps,
) -> Result<Emitted, Diagnostic> {
    let llvm = || nytrix_llvm::emit(module, options.target, options.debug_info);
    dumps.llvm = options.dumps.llvm.then(llvm);
    match options.backend {
        crate::Backend::Llvm => Ok(llvm().into_bytes().into()),
        crate::Backend::Own => {
            emit_object(module, options, memo, dumps).map_err(|error| match error {
                nytrix_native::Error::TooLarge => {
                    let message = format!("the program is too large for {}", options.target.name());
                    Diagnostic::unplaced(Code::Limit, message)
                }
                nytrix_native::Error::Internal(fault) => crate::pipeline::bug(fault),
            })
        }
    }
}

#[cfg(feature = "native")]
fn emit_object(
    module: &Module,
    options: &Options,
    memo: Option<&Memo>,
    dumps: &mut Dumps,
) -> Result<Emitted, nytrix_native::Error> {
    let effort = nytrix_native::Effort { verify: options.verify, threads: options.threads, memo };
    let image = nytrix_native::compile_with(module, options.target, effort)?;
    dumps.assembly = options.dumps.assembly.then(|| image.listing(options.dumps.source_lines));
    Ok(Emitted { bytes: image.object(options.debug_info)?, image: Some(image) })
}

#[cfg(not(feature = "native"))]
fn emit_native(
    _: &Module,
    options: &Options,
    _: Option<&Memo>,
    _: &mut Dumps,
) -> Result<Emitted, Diagnostic> {
    let message =
        format!("this build of the compiler has no backend for {}", options.target.name());
    Err(Diagnostic::unplaced(Code::Unsupported, message))
}

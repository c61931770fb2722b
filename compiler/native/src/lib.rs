//! NYIR to machine code, with no assembler in between. A function is [`select`]ed into the
//! [`machine`] form, has its registers [`allocate`]d, and is [`emit`]ted into an [`Image`], which
//! becomes an object file or is loaded into this process.
//!
//! All that x86-64 and aarch64 do not share is behind the traits of [`isa`] and the tables of
//! [`abi`]. No backend decides what a program means, and none knows of C's aggregates.

// Much of an image is there only for its object file.
#![cfg_attr(not(feature = "object"), allow(dead_code))]

mod aarch64;
mod abi;
mod allocate;
mod code;
mod emit;
#[cfg(test)]
mod encoder_tests;
mod field;
mod image;
mod isa;
mod layout;
mod listing;
mod load;
mod machine;
#[cfg(feature = "object")]
mod object;
mod select;
mod x86_64;

use nytrix_base::{Arch, Target};
use nytrix_nyir::Module;

use allocate::Allocator;
pub use image::Image;
pub use load::{LoadError, Loaded};

const BATCH_FOR_A_THREAD: usize = 64;

#[derive(Debug)]
pub enum Error {
    /// The program is larger than the target's instructions can address.
    TooLarge,
    /// A fault of the compiler.
    Internal(String),
}

/// Takes a finished module whose pointers are 64 bits wide. With `verify`, regalloc2's checker
/// judges each allocation.
pub fn compile(module: &Module, target: Target, verify: bool) -> Result<Image, Error> {
    compile_with_threads(module, target, verify, 1)
}

/// The same image, with registers allocated for several functions at once.
pub fn compile_with_threads(
    module: &Module,
    target: Target,
    verify: bool,
    threads: usize,
) -> Result<Image, Error> {
    match target.arch() {
        Arch::X86_64 => compile_for::<x86_64::X86_64>(module, target, verify, threads),
        Arch::Aarch64 => compile_for::<aarch64::Aarch64>(module, target, verify, threads),
        Arch::Wasm32 => Err(Error::Internal(format!("{} is not native", target.name()))),
    }
}

fn compile_for<I: isa::Select + isa::Encode>(
    module: &Module,
    target: Target,
    verify: bool,
    threads: usize,
) -> Result<Image, Error> {
    let abi = I::abi(target.os());
    let mut image = Image::with_statics(module, target)?;
    let mut allocator = Allocator::new(&abi, verify);
    let bodies = module.functions.keys().filter(|&id| module.functions[id].import.is_none());
    // Alone, one function goes all the way while it is in the processor's cache.
    let batch_size = if threads > 1 { threads * BATCH_FOR_A_THREAD } else { 1 };
    for batch in bodies.collect::<Vec<_>>().chunks(batch_size) {
        let selected = batch.iter().map(|&id| select::select::<I>(module, id, &abi, &mut image));
        for (&id, allocated) in
            batch.iter().zip(allocator.allocate_all(selected.collect(), threads))
        {
            let name = &module.functions[id].name;
            let allocated =
                allocated.map_err(|fault| Error::Internal(format!("in `{name}`: {fault}")))?;
            emit::emit(&allocated, image.function(id), &mut image)?;
        }
    }
    for (id, function) in module.functions.iter() {
        if let Some(routine) = function.import.as_ref().filter(|it| it.module == Module::ROUTINES) {
            let code = I::routine(&routine.name, target.os());
            let missing = || Error::Internal(format!("there is no routine `{}`", routine.name));
            image.define(image.function(id), code.ok_or_else(missing)?, I::LOOP_ALIGNMENT);
        }
    }
    image.finish(module)?;
    Ok(image)
}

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
mod reuse;
mod select;
mod x86_64;

use nytrix_base::cache::{self, Memo};
use nytrix_base::{Arch, Target};
use nytrix_nyir::{FuncId, Module};

use allocate::Allocator;
pub use image::Image;
pub use load::{LoadError, Loaded};

const BATCH_FOR_A_THREAD: usize = 64;

#[derive(Debug)]
pub enum Error {
    /// The program is larger than the target's instructions can address, or a function has more
    /// values than can be allocated.
    TooLarge,
    /// A fault of the compiler.
    Internal(String),
}

/// How to go about a compilation. None of it shows in the image.
#[derive(Clone, Copy, Default)]
pub struct Effort<'a> {
    /// regalloc2's checker judges each allocation.
    pub verify: bool,
    /// How many may share the allocation of registers.
    pub threads: usize,
    /// Holds the code of each function of the last build for the target.
    pub memo: Option<&'a Memo>,
}

/// Takes a finished module whose pointers are 64 bits wide.
pub fn compile(module: &Module, target: Target, verify: bool) -> Result<Image, Error> {
    compile_with(module, target, Effort { verify, ..Effort::default() })
}

pub fn compile_with(module: &Module, target: Target, effort: Effort) -> Result<Image, Error> {
    match target.arch() {
        Arch::X86_64 => compile_for::<x86_64::X86_64>(module, target, effort),
        Arch::Aarch64 => compile_for::<aarch64::Aarch64>(module, target, effort),
        Arch::Wasm32 => Err(Error::Internal(format!("{} is not native", target.name()))),
    }
}

fn compile_for<I: isa::Select + isa::Encode>(
    module: &Module,
    target: Target,
    effort: Effort,
) -> Result<Image, Error> {
    let abi = I::abi(target.os());
    let mut image = Image::with_statics(module, target)?;
    let mut allocator = Allocator::new(&abi, effort.verify);
    let bodies = module.functions.keys().filter(|&id| module.functions[id].import.is_none());
    // Alone, one function goes all the way while it is in the processor's cache.
    let batch_size = if effort.threads > 1 { effort.threads * BATCH_FOR_A_THREAD } else { 1 };
    for batch in bodies.collect::<Vec<_>>().chunks(batch_size) {
        compile_batch::<I>(module, batch, &abi, &mut allocator, &mut image, effort)?;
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

fn compile_batch<I: isa::Select + isa::Encode>(
    module: &Module,
    batch: &[FuncId],
    abi: &abi::Abi,
    allocator: &mut Allocator,
    image: &mut Image,
    effort: Effort,
) -> Result<(), Error> {
    let memo = effort.memo.filter(|_| cache::IS_AVAILABLE && !effort.verify);
    let (mut begun, mut selected) = (Vec::new(), Vec::new());
    for &id in batch {
        let entry = memo.map(|memo| reuse::Entry::new(memo, module, id, image));
        let recalled = entry.as_ref().and_then(|entry| entry.recall(image));
        if recalled.is_none() {
            let function = select::select::<I>(module, id, abi, image);
            // regalloc2 would cut the numbers short, and confuse one register with another.
            if function.registers > regalloc2::VReg::MAX {
                return Err(Error::TooLarge);
            }
            selected.push(function);
        }
        begun.push((id, entry, recalled, std::mem::take(&mut image.requests)));
    }
    let mut allocated = allocator.allocate_all(selected, effort.threads).into_iter();
    for (id, entry, recalled, requests) in begun {
        if let Some(encoded) = recalled {
            image.place(id, encoded);
        } else if let Some(function) = allocated.next() {
            let blame = |fault| format!("in `{}`: {fault}", module.functions[id].name);
            let encoded = emit::emit(&function.map_err(|fault| Error::Internal(blame(fault)))?)?;
            if let Some(entry) = entry {
                entry.remember(requests, &encoded);
            }
            image.place(id, encoded);
        }
    }
    Ok(())
}

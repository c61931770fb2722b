//! The calling conventions of C: System V, Win64, AAPCS64 and Apple's variant of it.
//!
//! Lowering gives a function that meets C the *natural form* of its [`Signature`], which is the
//! same on every target. [`adapt`] puts an adapter in its place, which pads, splits and packs the
//! arguments into what [`Convention`](nytrix_nyir::Convention) describes. No backend ever sees a
//! struct, and nothing here knows the language.

mod aapcs;
mod incoming;
mod memory;
mod outgoing;
mod plan;
mod signature;
mod system_v;
mod win64;

use nytrix_base::{Arch, Os, Target};
use nytrix_nyir::{FuncId, Inlining, Module};

use crate::plan::Plan;
pub use crate::signature::{Aggregate, Class, Part, Shape, Signature};

/// `id` has the natural form of `signature`. An import can still be called in that form afterward.
/// A function with blocks can then be called only by C.
pub fn adapt(module: &mut Module, target: Target, id: FuncId, signature: &Signature) {
    let plan = plan(target, signature);
    let mut natural = std::mem::take(&mut module.functions[id]);
    let mut in_c = natural.declaration();
    in_c.params = plan.parameter_types(natural.import.is_some());
    in_c.result = plan.result_type(natural.import.is_some());
    in_c.convention = plan.convention();
    let other = module.functions.next_key();
    natural.hints.inlining = Inlining::Always;
    if let Some(import) = natural.import.take() {
        in_c.name = format!("{}.<c>", natural.name).into();
        in_c.import = Some(import);
        module.functions[id] = outgoing::adapter(&plan, natural, other, in_c.result);
        module.functions.push(in_c);
    } else {
        natural.name = format!("{}.<natural>", natural.name).into();
        module.functions[id] = incoming::adapter(&plan, in_c, other, &natural);
        module.functions.push(natural);
    }
}

fn plan(target: Target, signature: &Signature) -> Plan {
    match (target.arch(), target.os()) {
        (Arch::Aarch64, os) => aapcs::plan(signature, os == Os::Macos),
        (_, Os::Windows) => win64::plan(signature),
        _ => system_v::plan(signature),
    }
}

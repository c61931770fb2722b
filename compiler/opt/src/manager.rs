//! The one loop that runs, verifies, counts and dumps passes.

use nytrix_nyir::{Function, Module, text, verify};

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    scope: Scope,
}

#[derive(Clone, Copy)]
enum Scope {
    Function(fn(&mut Function)),
    Module(fn(&mut Module)),
}

impl Pass {
    pub(crate) const fn function(name: &'static str, run: fn(&mut Function)) -> Self {
        Self { name, scope: Scope::Function(run) }
    }

    pub(crate) const fn module(name: &'static str, run: fn(&mut Module)) -> Self {
        Self { name, scope: Scope::Module(run) }
    }
}

/// The size of a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// With terminators.
    pub instructions: usize,
    /// Parameters and the results of instructions.
    pub values: usize,
    pub blocks: usize,
}

impl Counts {
    fn of(module: &Module) -> Self {
        let mut counts = Self::default();
        for function in module.functions.values() {
            counts.instructions += function.size();
            counts.values += function.params.len()
                + function.insts().filter(|&v| function[v].ty.is_some()).count();
            counts.blocks += function.blocks.len();
        }
        counts
    }
}

/// What one pass did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassReport {
    pub name: &'static str,
    pub before: Counts,
    pub after: Counts,
    /// 0 without a clock.
    pub seconds: f64,
    /// The module after the pass, if that was asked for.
    pub nyir: Option<String>,
}

/// What to do besides running the passes.
#[derive(Clone, Copy, Default)]
pub struct Observe {
    pub verify: bool,
    pub dump: bool,
    pub clock: Option<fn() -> f64>,
}

/// An `Err` says what the verifier found, and after which pass.
pub fn run(
    module: &mut Module,
    passes: &[Pass],
    observe: Observe,
) -> Result<Vec<PassReport>, String> {
    let now = || observe.clock.map_or(0.0, |clock| clock());
    let check =
        |module: &Module, stage: &str| match observe.verify.then(|| verify(module)).as_deref() {
            Some([fault, ..]) => Err(format!("after {stage}: {fault}")),
            _ => Ok(()),
        };
    check(module, "lowering")?;
    let mut reports = Vec::with_capacity(passes.len());
    let mut before = Counts::of(module);
    for pass in passes {
        let start = now();
        match pass.scope {
            Scope::Function(run) => module.bodies_mut().for_each(|(_, function)| run(function)),
            Scope::Module(run) => run(module),
        }
        let seconds = now() - start;
        check(module, pass.name)?;
        let after = Counts::of(module);
        reports.push(PassReport {
            name: pass.name,
            before,
            after,
            seconds,
            nyir: observe.dump.then(|| text::print(module)),
        });
        before = after;
    }
    Ok(reports)
}

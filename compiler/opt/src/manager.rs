//! The one loop that runs, verifies, counts and dumps passes.

use nytrix_base::cache::{self, Memo};
use nytrix_base::threads;
use nytrix_nyir::{Function, Module, text, verify};

use crate::facts::{Facts, Remark};
use crate::loops::Nest;
use crate::reuse;

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    scope: Scope,
}

#[derive(Clone, Copy)]
enum Scope {
    Function(fn(&mut Function)),
    Informed(fn(&mut Function, &Facts)),
    /// Tells whether it changed the function.
    Loops(fn(&mut Function, &Facts, &Nest) -> bool),
    Module(fn(&mut Module)),
}

impl Pass {
    pub(crate) const fn function(name: &'static str, run: fn(&mut Function)) -> Self {
        Self { name, scope: Scope::Function(run) }
    }

    pub(crate) const fn informed(name: &'static str, run: fn(&mut Function, &Facts)) -> Self {
        Self { name, scope: Scope::Informed(run) }
    }

    pub(crate) const fn loops(
        name: &'static str,
        run: fn(&mut Function, &Facts, &Nest) -> bool,
    ) -> Self {
        Self { name, scope: Scope::Loops(run) }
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

/// Gets the name of the pass that has just run, and the module.
pub type Inspect<'a> = &'a dyn Fn(&'static str, &Module);

/// What to do besides running the passes.
#[derive(Clone, Copy, Default)]
pub struct Observe<'a> {
    pub verify: bool,
    /// Make a [`PassReport`] for each pass.
    pub report: bool,
    /// Put the module's text in each report.
    pub dump: bool,
    pub remarks: bool,
    pub clock: Option<fn() -> f64>,
    pub inspect: Option<Inspect<'a>>,
    /// How many may share the passes over single functions.
    pub threads: usize,
    /// Holds what those passes made of each function in the last build.
    pub memo: Option<&'a Memo>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub reports: Vec<PassReport>,
    pub remarks: Vec<Remark>,
}

/// An `Err` says what the verifier found, and after which pass.
pub fn run(module: &mut Module, passes: &[Pass], observe: Observe) -> Result<Outcome, String> {
    let now = || observe.clock.map_or(0.0, |clock| clock());
    let check =
        |module: &Module, stage: &str| match observe.verify.then(|| verify(module)).as_deref() {
            Some([fault, ..]) => Err(format!("after {stage}: {fault}")),
            _ => Ok(()),
        };
    check(module, "lowering")?;
    let is_watched = observe.verify || observe.report || observe.inspect.is_some();
    let mut outcome = Outcome::default();
    let (mut facts, mut done) = (None, 0);
    // Unwatched, a function goes through a whole stretch of passes while it is in the cache.
    let is_local = |pass: &Pass| !matches!(pass.scope, Scope::Module(_));
    for stretch in passes.chunk_by(|a, b| !is_watched && is_local(a) && is_local(b)) {
        let before = observe.report.then(|| Counts::of(module));
        let (name, start) = (stretch[0].name, now());
        if let Scope::Module(run) = stretch[0].scope {
            facts = None;
            run(module);
        } else {
            // Watched or not, they are gathered right after a pass over the module.
            let mut coming = passes[done..].iter().take_while(|pass| is_local(pass));
            if facts.is_none() && coming.any(|pass| !matches!(pass.scope, Scope::Function(_))) {
                facts = Some(Facts::of(module, observe.remarks));
            }
            let memo = observe.memo.filter(|_| !is_watched && !observe.remarks);
            threads::share(module.bodies_mut(), observe.threads, &|bodies| {
                bodies.for_each(|(_, function)| {
                    run_or_recall(function, stretch, facts.as_ref(), memo)
                });
            });
        }
        done += stretch.len();
        let seconds = now() - start;
        outcome.remarks.extend(facts.iter().flat_map(Facts::take_remarks));
        check(module, name)?;
        if let Some(before) = before {
            let (after, nyir) = (Counts::of(module), observe.dump.then(|| text::print(module)));
            outcome.reports.push(PassReport { name, before, after, seconds, nyir });
        }
        observe.inspect.inspect(|inspect| inspect(name, module));
    }
    Ok(outcome)
}

fn run_or_recall(
    function: &mut Function,
    passes: &[Pass],
    facts: Option<&Facts>,
    memo: Option<&Memo>,
) {
    match (memo, facts) {
        // The passes that need no facts take no longer than recalling their result would.
        (Some(memo), Some(known)) if cache::IS_AVAILABLE => {
            reuse::through(memo, function, passes, known, |function| {
                run_on(function, passes, facts)
            });
        }
        _ => run_on(function, passes, facts),
    }
}

fn run_on(function: &mut Function, passes: &[Pass], facts: Option<&Facts>) {
    // Present while it describes the function.
    let mut nest = None;
    for pass in passes {
        match (pass.scope, facts) {
            (Scope::Function(run), _) => run(function),
            (Scope::Informed(run), Some(facts)) => run(function, facts),
            (Scope::Loops(run), Some(facts)) => {
                let found = nest.get_or_insert_with(|| Nest::of(function, facts));
                if !found.as_ref().is_some_and(|found| run(function, facts, found)) {
                    continue;
                }
            }
            _ => {}
        }
        nest = None;
    }
}

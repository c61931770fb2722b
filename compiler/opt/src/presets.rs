//! The passes of each level, in order.

use crate::manager::Pass;
use crate::{finish, passes};

/// How hard to optimize. A program means the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OptLevel {
    O0,
    O1,
    #[default]
    O2,
    O3,
}

/// What a backend can do beyond the scalar instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub vectors: bool,
}

/// Chooses the passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preset {
    pub level: OptLevel,
    /// O3, with a second and more eager round of work across functions.
    pub whole_program: bool,
    pub capabilities: Capabilities,
    /// The module calls its host now and then, which can then stop it.
    pub interruptible: bool,
}

const FOLD: Pass = Pass::function("fold", passes::fold::run);
const PEEPHOLE: Pass = Pass::function("peephole", passes::peephole::run);
const COPIES: Pass = Pass::function("copy-propagation", passes::copies::run);
const CFG: Pass = Pass::function("simplify-cfg", passes::simplify_cfg::run);
const DCE: Pass = Pass::function("dce", passes::dce::run);
const SIMPLIFY: Pass = Pass::function("simplify", passes::simplify);
const MEM2REG: Pass = Pass::function("mem2reg", passes::mem2reg::run);
const SCCP: Pass = Pass::function("sccp", passes::sccp::run);
const TAGS: Pass = Pass::function("tag-pairs", passes::tags::run);
const SINK_TAGS: Pass = Pass::informed("sink-tags", passes::sink_tags::run);
const SINK_OBJECTS: Pass = Pass::function("sink-objects", passes::sink_objects::run);
const DSE: Pass = Pass::function("dse", passes::dse::run);
const CSE: Pass = Pass::informed("cse", passes::cse::run);
const SCALARS: Pass = Pass::function("scalar-replacement", passes::scalars::run);

const CANONICAL: Pass = Pass::function("canonical-loops", passes::canonical_loops::run);
const ROTATE: Pass = Pass::loops("rotate", passes::rotate::run);
const LICM: Pass = Pass::informed("licm", passes::licm::run);
const COLD_PATHS: Pass = Pass::loops("cold-paths", passes::cold_paths::run);
const EVOLUTION: Pass = Pass::loops("scalar-evolution", passes::scalar_evolution::run);
const RANGE_CHECKS: Pass = Pass::loops("range-checks", passes::range_checks::run);
const SELECTS: Pass = Pass::loops("if-conversion", passes::if_conversion::run);
const VECTORIZE: Pass = Pass::loops("vectorize", passes::vectorize::run);
const UNROLL: Pass = Pass::loops("unroll", passes::unroll::run);
const SLP: Pass = Pass::informed("slp", passes::slp::run);
const STRENGTH: Pass = Pass::loops("strength-reduction", passes::strength::run);
const INDUCTION: Pass = Pass::loops("induction-variables", passes::induction::run);

const GLOBALS: Pass = Pass::module("constant-globals", passes::constant_globals::run);
const SPECIALIZE: Pass = Pass::module("specialize", passes::specialize::run);
const SPECULATE: Pass = Pass::module("speculate", passes::speculate::run);
const INLINE_SMALL: Pass = Pass::module("inline-small", passes::inline::small::run);
const INLINE: Pass = Pass::module("inline", passes::inline::run);
const INLINE_EAGERLY: Pass = Pass::module("inline-eagerly", passes::inline::run_eagerly);
const INLINE_MARKED: Pass = Pass::module("inline-marked", passes::inline::run_marked);
const TAIL_CALLS: Pass = Pass::module("tail-calls", passes::tail_calls::run);
const UNREACHED: Pass = Pass::module("drop-unreached", passes::unreached::run);

const EXPAND: Pass = Pass::module("expand", finish::expand::run);
const PANICS: Pass = Pass::module("panics", finish::panics::run);
const ROOTS: Pass = Pass::module("roots", finish::roots::run);
const STACK: Pass = Pass::module("stack-checks", finish::stack::run);
const POLLS: Pass = Pass::module("polls", finish::polls::run);

const O1: &[Pass] = &[CFG, MEM2REG, FOLD, PEEPHOLE, COPIES, CFG, DCE];
const CALLS: &[Pass] = &[GLOBALS, SPECIALIZE, SPECULATE, SPECIALIZE, INLINE_SMALL, INLINE];
const CALLS_AGAIN: &[Pass] = &[SCCP, TAGS, CSE, SIMPLIFY, SPECIALIZE, INLINE_EAGERLY];
const SCALAR: &[Pass] = &[UNREACHED, TAIL_CALLS, SCALARS, SCCP, TAGS, CSE, DSE, SIMPLIFY];
const LOOPS: &[Pass] = &[CANONICAL, LICM, ROTATE, COLD_PATHS, EVOLUTION, RANGE_CHECKS, SELECTS];
const LOWERING: &[Pass] = &[SINK_OBJECTS, SINK_TAGS, EXPAND, INLINE_MARKED, UNREACHED];
const FINISH: &[Pass] = &[PANICS, ROOTS, STACK, UNREACHED];

impl Preset {
    /// Takes a linked module to one that a backend accepts.
    pub fn passes(self) -> Vec<Pass> {
        let if_able = |pass: &'static [Pass]| if self.capabilities.vectors { pass } else { &[] };
        let again = if self.whole_program { CALLS_AGAIN } else { &[] };
        let mut passes = match self.effective_level() {
            OptLevel::O0 => [&[MEM2REG, EXPAND], FINISH].concat(),
            OptLevel::O1 => [O1, &[EXPAND], FINISH].concat(),
            OptLevel::O2 => [O1, CALLS, SCALAR, LOOPS, &[STRENGTH], LOWERING, FINISH].concat(),
            OptLevel::O3 => {
                let wide = [if_able(&[VECTORIZE]), &[UNROLL], if_able(&[SLP])].concat();
                let clean_up = [CSE, DSE, SIMPLIFY, STRENGTH, INDUCTION];
                [O1, CALLS, again, SCALAR, LOOPS, &wide, &clean_up, LOWERING, FINISH].concat()
            }
        };
        passes.extend(self.interruptible.then_some(POLLS));
        passes
    }

    pub(crate) fn speculates(self) -> bool {
        self.effective_level() >= OptLevel::O2
    }

    fn effective_level(self) -> OptLevel {
        if self.whole_program { OptLevel::O3 } else { self.level }
    }
}

/// What a module still needs before it can run, after the passes named `done`.
pub fn finishing_passes(done: &[&str]) -> Vec<Pass> {
    let needed = [MEM2REG, EXPAND, PANICS, ROOTS].into_iter();
    needed.filter(|pass| !done.contains(&pass.name)).collect()
}

/// Those of O2 after which tags are still instructions, and as many as can be are gone.
pub(crate) fn passes_before_lowering() -> Vec<Pass> {
    [O1, CALLS, SCALAR, LOOPS].concat()
}

/// For one input at a prompt: none that renumbers, or that counts on seeing every use.
pub(crate) fn passes_for_part() -> Vec<Pass> {
    [O1, &[CSE, SIMPLIFY, EXPAND, INLINE_MARKED, PANICS, ROOTS]].concat()
}

pub fn pass_named(name: &str) -> Option<Pass> {
    let all = Preset {
        whole_program: true,
        interruptible: true,
        capabilities: Capabilities { vectors: true },
        ..Preset::default()
    };
    all.passes().into_iter().find(|pass| pass.name == name)
}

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
    /// For now the same as `O2`.
    O3,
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
const DSE: Pass = Pass::function("dse", passes::dse::run);
const CSE: Pass = Pass::module("cse", passes::cse::run);
const LICM: Pass = Pass::module("licm", passes::licm::run);
const COLD_PATHS: Pass = Pass::module("cold-paths", passes::cold_paths::run);
const INLINE: Pass = Pass::module("inline", passes::inline::run);
const INLINE_MARKED: Pass = Pass::module("inline-marked", passes::inline::run_marked);
const GLOBALS: Pass = Pass::module("constant-globals", passes::constant_globals::run);
const UNREACHED: Pass = Pass::module("drop-unreached", passes::unreached::run);
const EXPAND: Pass = Pass::module("expand", finish::expand::run);
const PANICS: Pass = Pass::module("panics", finish::panics::run);
const ROOTS: Pass = Pass::module("roots", finish::roots::run);

const O0: &[Pass] = &[MEM2REG, EXPAND];
const O1: &[Pass] = &[CFG, MEM2REG, FOLD, PEEPHOLE, COPIES, CFG, DCE, EXPAND];
#[rustfmt::skip]
const O2: &[Pass] = &[
    CFG, MEM2REG, FOLD, PEEPHOLE, COPIES, CFG, DCE, GLOBALS,
    INLINE, UNREACHED, SCCP, TAGS, CSE, SIMPLIFY, LICM, COLD_PATHS, CSE, DSE, SIMPLIFY,
    EXPAND, INLINE_MARKED, UNREACHED, CSE, SIMPLIFY,
];
const FINISH: &[Pass] = &[PANICS, ROOTS, UNREACHED];

/// Takes a linked module to one that a backend accepts.
pub fn pipeline(level: OptLevel) -> Vec<Pass> {
    let passes = match level {
        OptLevel::O0 => O0,
        OptLevel::O1 => O1,
        OptLevel::O2 | OptLevel::O3 => O2,
    };
    [passes, FINISH].concat()
}

pub fn pass_named(name: &str) -> Option<Pass> {
    pipeline(OptLevel::O3).into_iter().find(|pass| pass.name == name)
}

//! One file a pass. Each leaves its functions tidy: blocks reachable, and in reverse postorder.

pub mod canonical_loops;
pub mod cold_paths;
pub mod constant_globals;
pub mod copies;
pub mod cse;
pub mod dce;
pub mod devirtualize;
pub mod dse;
pub mod fold;
pub mod if_conversion;
pub mod induction;
pub mod inline;
pub mod licm;
pub mod mem2reg;
pub mod peephole;
pub mod range_checks;
pub mod rotate;
pub mod scalar_evolution;
pub mod scalars;
pub mod sccp;
pub mod simplify_cfg;
pub mod sink_objects;
pub mod sink_tags;
pub mod slp;
pub mod specialize;
pub mod speculate;
pub mod strength;
pub mod tags;
pub mod tail_calls;
pub mod unreached;
pub mod unroll;
pub mod vectorize;

use nytrix_nyir::Function;

/// All the local clean-ups in one walk, repeated while they uncover simpler control flow.
pub fn simplify(function: &mut Function) {
    const ROUNDS: usize = 4;
    for _ in 0..ROUNDS {
        crate::rewrite::rewrite(function, |rewriter, value| {
            copies::rule(rewriter, value)
                .or_else(|| fold::rule(rewriter, value))
                .or_else(|| tags::rule(rewriter, value))
                .or_else(|| peephole::rule(rewriter, value))
        });
        dce::run(function);
        if !simplify_cfg::simplify(function) {
            break;
        }
    }
}

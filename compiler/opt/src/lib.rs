//! Linking, optimization, and the passes that finish a module for a backend. No optimization
//! changes what a program does, and no pass knows which backend comes next.

pub mod assume;
mod contract;
mod duplicate;
mod emit;
mod facts;
mod finish;
mod frequency;
mod funnel;
mod link;
mod loops;
mod manager;
mod passes;
mod place;
mod presets;
mod reuse;
mod rewrite;
mod sequel;
mod splice;
mod tailor;

pub use contract::mistyped_name;
pub use facts::Remark;
pub use link::{Source, link, missing_helper, relink};
pub use manager::{Counts, Observe, Outcome, Pass, PassReport, run};
pub use presets::{Capabilities, OptLevel, Preset, finishing_passes, pass_named};
pub use sequel::{Part, Sequel};

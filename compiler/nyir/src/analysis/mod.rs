//! Derived views. Each describes the code as it was when the view was made.

mod calls;
mod cfg;
mod effects;
mod liveness;
mod loops;

pub use calls::CallGraph;
pub use cfg::{Cfg, Dominators, Visit, cold_blocks};
pub use effects::{Effects, Summaries};
pub use liveness::Liveness;
pub use loops::Loops;

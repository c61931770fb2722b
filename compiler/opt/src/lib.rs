//! Linking, optimization, and the passes that finish a module for a backend. No optimization
//! changes what a program does, and no pass knows which backend comes next.

mod finish;
mod link;
mod manager;
mod passes;
mod presets;
mod rewrite;

pub use link::{Source, link};
pub use manager::{Counts, Observe, Pass, PassReport, run};
pub use presets::{OptLevel, pass_named, pipeline};

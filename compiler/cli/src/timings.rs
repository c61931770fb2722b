//! The clock, and the report of `-time`.

use std::sync::LazyLock;
use std::time::Instant;

/// The seconds since this was first called.
pub(crate) fn clock() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64()
}

/// Stages and the seconds that each took.
pub(crate) struct Timings {
    started: f64,
    stages: Vec<(&'static str, f64)>,
}

impl Timings {
    pub(crate) fn start() -> Self {
        Self { started: clock(), stages: Vec::new() }
    }

    pub(crate) fn extend(&mut self, stages: &[(&'static str, f64)]) {
        self.stages.extend(stages);
    }

    pub(crate) fn measure<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let before = clock();
        let result = work();
        self.stages.push((stage, clock() - before));
        result
    }

    pub(crate) fn table(&self) -> String {
        let total = ("total", clock() - self.started);
        let row =
            |&(stage, seconds): &(&str, f64)| format!("{stage:<16}{:>10.2} ms\n", seconds * 1e3);
        self.stages.iter().chain([&total]).map(row).collect()
    }
}

//! The file that `--trace-json` writes.

use nytrix::{Build, Counts, PassReport};
use serde_json::{Value, json};

use crate::report;

/// Goes up when a field is removed or changes its meaning.
const VERSION: u32 = 1;

pub(crate) fn json(build: &Build) -> String {
    let stages =
        build.timings.iter().map(|(name, seconds)| json!({ "name": name, "seconds": seconds }));
    let trace = json!({
        "version": VERSION,
        "ok": !build.has_errors(),
        "stages": stages.collect::<Value>(),
        "passes": build.passes.iter().map(pass).collect::<Value>(),
        "diagnostics": build.diagnostics.iter().map(report::as_json).collect::<Value>(),
    });
    format!("{trace:#}\n")
}

fn pass(PassReport { name, seconds, before, after, .. }: &PassReport) -> Value {
    json!({ "name": name, "seconds": seconds, "before": counts(before), "after": counts(after) })
}

fn counts(Counts { instructions, values, blocks, .. }: &Counts) -> Value {
    json!({ "instructions": instructions, "values": values, "blocks": blocks })
}

//! Writes the compiler's intermediate forms.

use std::path::PathBuf;

use nytrix::{Build, Counts, DumpRequest, PassReport};

use crate::flags::DumpFlags;
use crate::{DiskFiles, Error, output};

impl DumpFlags {
    pub(crate) fn request(&self) -> DumpRequest {
        let mut request = DumpRequest::default();
        request.tokens = self.dump_tokens.is_some();
        request.ast = self.dump_ast.is_some();
        request.raw_nyir = self.nyir_dump_raw.is_some();
        request.nyir_per_pass = self.nyir_dump_passes.is_some();
        request.nyir = self.nyir_dump.is_some();
        request.cfg = self.nyir_dump_cfg.is_some();
        request.passes = self.nyir_dump_stats.is_some() || self.trace_json.is_some();
        request.remarks = self.remarks.is_some();
        request.llvm = self.dump_llvm || self.emit_ir.is_some();
        request
    }

    pub(crate) fn any(&self) -> bool {
        let has_text = self.with_texts(&Build::default()).iter().any(|(flag, _)| flag.is_some());
        has_text || self.trace_json.is_some()
    }

    /// Writes each dump that was asked for and that the build got far enough to make.
    pub(crate) fn write(&self, build: &Build, sources: &DiskFiles) -> Result<(), Error> {
        for (flag, text) in self.with_texts(build) {
            if let (Some(path), Some(mut text)) = (flag, text) {
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                output::write(path.as_deref(), text.as_bytes(), sources)?;
            }
        }
        if let Some(path) = &self.trace_json {
            output::write(Some(path), crate::trace::json(build).as_bytes(), sources)?;
        }
        if let Some(llvm) = &build.dumps.llvm {
            if self.dump_llvm {
                output::say(llvm);
            }
            if let Some(path) = &self.emit_ir {
                output::write(Some(path), llvm.as_bytes(), sources)?;
            }
        }
        Ok(())
    }

    fn with_texts(&self, build: &Build) -> [(&Option<Option<PathBuf>>, Option<String>); 8] {
        let passes = Some(build.passes.as_slice()).filter(|passes| !passes.is_empty());
        [
            (&self.dump_tokens, build.dumps.tokens.clone()),
            (&self.dump_ast, build.dumps.ast.clone()),
            (&self.nyir_dump_raw, build.dumps.raw_nyir.clone()),
            (&self.nyir_dump_passes, passes.map(after_each_pass)),
            (&self.nyir_dump, build.dumps.nyir.clone()),
            (&self.nyir_dump_cfg, build.dumps.cfg.clone()),
            (&self.nyir_dump_stats, passes.map(statistics)),
            (&self.remarks, build.dumps.remarks.clone()),
        ]
    }
}

fn after_each_pass(passes: &[PassReport]) -> String {
    let section = |pass: &PassReport| {
        pass.nyir.as_ref().map(|nyir| format!(";; after {}\n{nyir}\n", pass.name))
    };
    passes.iter().filter_map(section).collect()
}

fn statistics(passes: &[PassReport]) -> String {
    let row = |name: &str, [instructions, values, blocks, time]: [String; 4]| {
        format!("{name:<22}{instructions:>20}{values:>20}{blocks:>18}{time:>10}\n")
    };
    let mut table = row("pass", ["instructions", "values", "blocks", "ms"].map(String::from));
    for pass in passes {
        let change = |count: fn(&Counts) -> usize| {
            format!("{} -> {:>6}", count(&pass.before), count(&pass.after))
        };
        let cells = [
            change(|counts| counts.instructions),
            change(|counts| counts.values),
            change(|counts| counts.blocks),
            format!("{:.2}", pass.seconds * 1e3),
        ];
        table += &row(pass.name, cells);
    }
    table
}

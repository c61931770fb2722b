//! The second half of the way: from a linked program to its code.

use nytrix_nyir::{Module, text};
use nytrix_opt::{Observe, Preset, Remark};

use super::{Job, internal_error, preset};
use crate::linked::Linked;
use crate::stages::Collector;
use crate::{Program, backends};

impl Job<'_> {
    pub(super) fn back_end(&mut self, linked: Linked) -> Option<Program> {
        let Linked { mut module, file_names, libraries, c_header, .. } = linked;
        module.interface = linked.description.members();
        self.reuse().into_iter().for_each(|reuse| reuse.open_memo(&module));

        self.begin("optimize");
        let preset = Preset { interruptible: linked.is_interruptible, ..preset(self.options) };
        let stages = self.optimize(&mut module, preset, &file_names);
        self.end(stages.is_ok());
        let stages = stages.map_err(|fault| self.report(&internal_error(&fault))).ok()?;

        self.begin("emit");
        let memo = self.reuse.as_ref().and_then(|reuse| reuse.memo.as_ref());
        let code = backends::emit(&module, self.options, memo, &mut self.build.dumps);
        self.end(code.is_ok());
        let code = code.map_err(|error| self.report(&error)).ok()?;
        Some(Program { module, code, stages: stages.into_stages(), libraries, c_header })
    }

    fn optimize(
        &mut self,
        module: &mut Module,
        preset: Preset,
        file_names: &[String],
    ) -> Result<Collector, String> {
        let (options, dumps) = (self.options, self.options.dumps);
        let stages = Collector::default();
        let keep_stage = |name, module: &Module| stages.add(name, module);
        if options.keep_stages {
            keep_stage("lowering", module);
        }
        let observe = Observe {
            verify: options.verify,
            report: dumps.passes || dumps.nyir_per_pass,
            dump: dumps.nyir_per_pass,
            remarks: dumps.remarks,
            clock: options.clock,
            inspect: options.keep_stages.then_some(&keep_stage),
            threads: options.threads,
            memo: self.reuse.as_ref().and_then(|reuse| reuse.memo.as_ref()),
        };
        let outcome = nytrix_opt::run(module, &preset.passes(), observe)?;
        self.build.passes = outcome.reports;
        self.build.dumps.remarks = dumps.remarks.then(|| list_remarks(outcome.remarks, file_names));
        self.build.dumps.nyir = dumps.nyir.then(|| text::print(module));
        self.build.dumps.cfg = dumps.cfg.then(|| text::print_cfg(module));
        Ok(stages)
    }
}

/// Inlining and specialization copy loops, so a remark may have been made more than once.
fn list_remarks(mut remarks: Vec<Remark>, file_names: &[String]) -> String {
    nytrix_base::sort_by_key(&mut remarks, |remark| (remark.site.0, remark.message.clone()));
    remarks.dedup();
    let line = |Remark { site, message }: &Remark| {
        let file = file_names.get(site.file()).map_or("", String::as_str);
        format!("{file}:{}: {message}\n", site.line())
    };
    remarks.iter().map(line).collect()
}

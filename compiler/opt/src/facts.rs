//! What a pass over one function may know of the rest of the module.

use std::sync::Mutex;

use nytrix_base::cache::append;
use nytrix_nyir::analysis::{CallGraph, Cfg, Summaries, cold_blocks};
use nytrix_nyir::portable::Reference;
use nytrix_nyir::{Alias, Block, FuncId, Function, GlobalId, Module, Op, Site, Table};

/// Why a pass left something as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub site: Site,
    pub message: String,
}

/// Such a pass adds no effects to a function, so these hold until the next pass over the module.
pub struct Facts {
    pub summaries: Summaries,
    pub volatile: Table<GlobalId, bool>,
    cold: Table<FuncId, bool>,
    /// Absent if nobody asked for them.
    remarks: Option<Mutex<Vec<Remark>>>,
}

impl Facts {
    pub fn of(module: &Module, with_remarks: bool) -> Self {
        Self {
            summaries: Summaries::of(module, &CallGraph::of(module)),
            volatile: module.globals.iter().map(|(id, global)| (id, global.volatile)).collect(),
            cold: cold_functions(module),
            remarks: with_remarks.then(Mutex::default),
        }
    }

    /// Appends all that a pass can learn here of what a function refers to.
    pub fn describe(&self, reference: Reference, bytes: &mut Vec<u8>) {
        let Self { summaries, volatile, cold, remarks: _ } = self;
        match reference {
            Reference::Function(id) => append(bytes, &(summaries.of_op(Op::Call(id)), cold[id])),
            Reference::Global(id) => append(bytes, &(Alias::global(id), volatile[id])),
            Reference::Data(_) => {}
        }
    }

    pub fn cold_blocks(&self, function: &Function, cfg: &Cfg) -> Table<Block, bool> {
        cold_blocks(function, cfg, |callee| self.cold[callee])
    }

    /// Whether the collector may run during `op`, now or once it is expanded.
    pub fn may_collect(&self, op: Op) -> bool {
        matches!(op, Op::Tag(_) | Op::New(_)) || self.summaries.of_op(op).collects
    }

    /// Says `what` became of the first line of the user's that is in `blocks`, and why.
    pub fn remark(&self, function: &Function, blocks: &[Block], what: &str, why: &str) {
        let Some(remarks) = self.remarks.as_ref().filter(|_| !function.hints.library) else {
            return;
        };
        let insts = blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        let sites = insts.map(|&value| function[value].site).filter(|&site| site != Site::NONE);
        if let (Some(site), Ok(mut remarks)) = (sites.min_by_key(|site| site.0), remarks.lock()) {
            remarks.push(Remark { site, message: format!("{what}: {why}") });
        }
    }

    pub fn take_remarks(&self) -> Vec<Remark> {
        let remarks = self.remarks.as_ref().and_then(|remarks| remarks.lock().ok());
        remarks.map(|mut remarks| std::mem::take(&mut *remarks)).unwrap_or_default()
    }
}

pub fn cold_functions(module: &Module) -> Table<FuncId, bool> {
    module.functions.iter().map(|(id, function)| (id, function.hints.cold)).collect()
}

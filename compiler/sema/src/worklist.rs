//! The functions that wait for a check, those with the fewest passes behind them first.
//!
//! A caller of thousands of functions goes stale whenever one of their results widens. In this
//! order it waits until they have settled, and is not checked once for each.

use std::collections::VecDeque;

use crate::FunctionId;

#[derive(Default)]
pub(crate) struct Worklist {
    by_passes: Vec<VecDeque<FunctionId>>,
}

impl Worklist {
    pub fn add(&mut self, function: FunctionId, passes: u32) {
        self.rank(passes as usize).push_back(function);
    }

    pub fn add_first(&mut self, function: FunctionId) {
        self.rank(0).push_front(function);
    }

    pub fn take(&mut self) -> Option<FunctionId> {
        self.by_passes.iter_mut().find_map(VecDeque::pop_front)
    }

    pub fn is_empty(&self) -> bool {
        self.by_passes.iter().all(VecDeque::is_empty)
    }

    fn rank(&mut self, passes: usize) -> &mut VecDeque<FunctionId> {
        if passes >= self.by_passes.len() {
            self.by_passes.resize_with(passes + 1, VecDeque::new);
        }
        &mut self.by_passes[passes]
    }
}

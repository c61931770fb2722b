//! What holds of a variable wherever it is read, unlike the facts that flow through a body.

use nytrix_base::SmolStr;

use super::Checker;
use super::facts::{Interval, Variable, variable};
use crate::infer::Inferred;
use crate::reuse::{Thing, Verb};
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, GlobalId, LocalId, Sema, Type};

#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    /// Of a `def`.
    pub constant: Option<Expr>,
    /// Of a `def`; and of a `mut`, its first value.
    pub interval: Option<Interval>,
    /// Of a `def` list literal.
    pub length: Option<usize>,
    /// For the owner of a `malloc` block, its size if that is constant.
    pub block: Option<Option<i128>>,
    /// For a variable that is given a look-up which may miss: whether the code tests it for `nil`.
    pub tested_for_miss: Option<bool>,
    /// Whether a list may be resized, or a counter may do anything but grow.
    pub unruly: bool,
    /// Whether a proof has counted on its not being unruly.
    pub relied_on: bool,
}

impl Knowledge {
    /// Tells whether that undoes a proof.
    fn mark_unruly(&mut self) -> bool {
        !std::mem::replace(&mut self.unruly, true) && self.relied_on
    }

    /// All that a check can go by, if the variable is a global.
    pub fn summary(&self) -> SmolStr {
        let Self { interval, length, block, tested_for_miss, unruly, constant: _, relied_on: _ } =
            self;
        format!("{:?}", (interval, length, block, tested_for_miss, unruly)).into()
    }
}

impl Sema<'_> {
    pub(crate) fn rely_on_global(&mut self, global: GlobalId, reader: FunctionId) {
        self.watch(Inferred::Global(global), reader);
        self.globals[global].knowledge.relied_on = true;
        self.note_step(|| Verb::RelyOn.on([Thing::Global(global)]));
    }

    pub(crate) fn mark_global_unruly(&mut self, global: GlobalId) {
        if self.globals[global].knowledge.mark_unruly() {
            self.notify(Inferred::Global(global));
        }
        self.note_step(|| Verb::MarkUnruly.on([Thing::Global(global)]));
    }
}

impl Checker<'_, '_> {
    pub(super) fn knowledge(&mut self, variable: Variable) -> &mut Knowledge {
        match variable {
            Variable::Local(local) => &mut self.sema.locals[local].knowledge,
            Variable::Global(global) => {
                self.sema.note_step(|| Verb::ConsultKnowledge.on([Thing::Global(global)]));
                &mut self.sema.globals[global].knowledge
            }
        }
    }

    /// Whether the variable is as well behaved as [`Knowledge::unruly`] asks, so far.
    pub(super) fn rely_on(&mut self, variable: Variable) -> bool {
        if let Variable::Global(global) = variable {
            self.sema.rely_on_global(global, self.root);
        }
        let knowledge = self.knowledge(variable);
        knowledge.relied_on = true;
        !knowledge.unruly
    }

    pub(super) fn mark_unruly(&mut self, variable: Variable) {
        match variable {
            Variable::Local(local) => {
                if self.sema.locals[local].knowledge.mark_unruly() {
                    self.sema.check_again(self.root);
                }
            }
            Variable::Global(global) => self.sema.mark_global_unruly(global),
        }
    }

    pub(super) fn may_be_resized(&mut self, value: &Expr) {
        variable(value)
            .filter(|_| matches!(value.ty, Type::List(_)))
            .into_iter()
            .for_each(|list| self.mark_unruly(list));
    }

    fn learn(&mut self, variable: Variable, value: &Expr, mutable: bool) {
        let (interval, block) = (self.interval(value), self.block_size(value));
        let knowledge = self.knowledge(variable);
        knowledge.interval = interval;
        knowledge.block = block.map(|size| size.filter(|_| !mutable));
        knowledge.constant = Some(value).filter(|value| !mutable && value.is_constant()).cloned();
        knowledge.length = match &value.unconverted().kind {
            ExprKind::List(items) if !mutable => Some(items.len()),
            _ => None,
        };
    }

    pub(super) fn learn_of_local(&mut self, local: LocalId, value: &Expr) {
        if !self.in_library() {
            self.learn(Variable::Local(local), value, self.sema.locals[local].mutable);
        }
    }

    pub(super) fn learn_of_global(&mut self, id: GlobalId, value: &Expr) {
        let global = &self.sema.globals[id];
        if !global.mutable && global.initializer.is_some() {
            let before = global.knowledge.interval;
            self.learn(Variable::Global(id), value, false);
            if self.sema.globals[id].knowledge.relied_on
                && self.sema.globals[id].knowledge.interval != before
            {
                self.sema.notify(Inferred::Global(id));
            }
        }
    }
}

//! The least fixed point of row D3. Unannotated results and globals start with no type and only
//! widen; a body that read one is checked again when it does.

use std::rc::Rc;

use nytrix_base::limits;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::entities::{Entity, Progress};
use crate::reuse::{Thing, Verb};
use crate::tree::{Body, Expr};
use crate::worklist::Worklist;
use crate::{FunctionId, GlobalId, Role, Sema, Type, check};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Inferred {
    Result(FunctionId),
    Global(GlobalId),
}

#[derive(Default)]
pub(crate) struct Inference {
    /// The user's functions that may be stale.
    pub queue: Worklist,
    /// Each with the number of the pass in which it read. Only its latest pass counts.
    readers: FxHashMap<Inferred, Vec<(FunctionId, u32)>>,
    /// Those that went stale while they were being checked.
    outdated: FxHashSet<FunctionId>,
    /// How deep the checker has recursed, over all bodies that are being checked.
    pub depth: u32,
}

impl Sema<'_> {
    pub(crate) fn infer_program(&mut self, start: FunctionId) {
        // What `comptime` checked early had not seen every method and type.
        self.invalidate_program();
        self.inference.queue.add_first(start);
        while let Some(function) = self.inference.queue.take() {
            self.bring_up_to_date(function);
            if self.inference.queue.is_empty() {
                self.resolve_declarations();
            }
        }
    }

    pub(crate) fn invalidate_program(&mut self) {
        for function in self.functions.keys() {
            if !self.functions[function].is_library()
                && matches!(self.functions[function].role, Role::Declared | Role::TopLevel)
            {
                self.invalidate(function);
            }
        }
    }

    fn invalidate(&mut self, function: FunctionId) {
        match self.functions[function].progress {
            Progress::Stale => {}
            Progress::Checking => _ = self.inference.outdated.insert(function),
            Progress::Checked => {
                self.functions[function].progress = Progress::Stale;
                self.note_outdated(function);
                if matches!(self.functions[function].role, Role::Declared | Role::TopLevel) {
                    self.inference.queue.add(function, self.functions[function].passes);
                }
            }
        }
    }

    fn bring_up_to_date(&mut self, function: FunctionId) {
        if self.functions[function].progress == Progress::Stale
            && !matches!(self.functions[function].role, Role::Extern(_) | Role::Nested(_))
        {
            self.check_or_replay(function);
        }
    }

    pub(crate) fn check_until_settled(&mut self, function: FunctionId) {
        while self.functions[function].progress == Progress::Stale {
            self.functions[function].progress = Progress::Checking;
            self.functions[function].passes += 1;
            check::function(self, function);
            let is_outdated = self.take_outdated(function);
            self.note_step(|| Verb::EndPass(is_outdated).on([]));
            self.functions[function].progress =
                if is_outdated { Progress::Stale } else { Progress::Checked };
        }
    }

    /// Whether it has gone stale during the pass that now ends.
    pub(crate) fn take_outdated(&mut self, function: FunctionId) -> bool {
        self.inference.outdated.remove(&function)
    }

    /// Has the function that is being checked go through its body once more.
    pub(crate) fn check_again(&mut self, function: FunctionId) {
        self.invalidate(function);
    }

    /// Reaches the fixed point for all that `root` uses. Gives those functions, or else one that
    /// is still being checked.
    pub(crate) fn settle(&mut self, root: FunctionId) -> Result<Vec<FunctionId>, FunctionId> {
        loop {
            let (mut reached, mut seen, mut pending) =
                (Vec::new(), FxHashSet::default(), vec![root]);
            while let Some(function) = pending.pop() {
                if self.functions[function].is_library() || !seen.insert(function) {
                    continue;
                }
                if self.functions[function].progress == Progress::Checking {
                    return Err(function);
                }
                self.body(function);
                reached.push(function);
                for used in self.functions[function].uses.clone() {
                    pending.extend(match used {
                        Entity::Function(callee)
                            if matches!(self.functions[callee].role, Role::Declared) =>
                        {
                            Some(callee)
                        }
                        Entity::Global(global) => self.initializer(global),
                        _ => None,
                    });
                }
            }
            if reached
                .iter()
                .all(|&function| self.functions[function].progress == Progress::Checked)
            {
                return Ok(reached);
            }
        }
    }

    /// The typed body. It is absent for an extern function.
    pub fn body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        self.bring_up_to_date(function);
        self.revive(function);
        self.functions[function].body.clone()
    }

    pub fn result_type(&mut self, function: FunctionId) -> Type {
        self.signature(function)
            .result
            .unwrap_or_else(|| self.read_settled(Inferred::Result(function)))
    }

    pub fn global_type(&mut self, global: GlobalId) -> Type {
        self.declared_type(global).unwrap_or_else(|| self.read_settled(Inferred::Global(global)))
    }

    fn read_settled(&mut self, inferred: Inferred) -> Type {
        self.note_step(|| Verb::ReadSettled.on([inferred.into()]));
        *self.slot(inferred)
    }

    /// The type so far. `reader` is checked again if it widens.
    pub(crate) fn read(&mut self, inferred: Inferred, reader: FunctionId) -> Type {
        // Checking a callee first saves a second pass over its caller, if the stack has room.
        // One that has been checked before waits for its turn in the queue.
        if let Inferred::Result(callee) = inferred
            && self.functions[callee].passes == 0
            && self.inference.depth < limits::NESTING / 4
        {
            self.inference.depth += 4;
            self.bring_up_to_date(callee);
            self.inference.depth -= 4;
        }
        self.watch(inferred, reader);
        self.note_step(|| Verb::Read(0).on([inferred.into()]));
        *self.slot(inferred)
    }

    pub(crate) fn watch(&mut self, inferred: Inferred, reader: FunctionId) {
        let readers = self.inference.readers.entry(inferred).or_default();
        let reading = (reader, self.functions[reader].passes);
        if readers.last() != Some(&reading) {
            readers.push(reading);
        }
    }

    /// Has all that read it checked again.
    pub(crate) fn notify(&mut self, inferred: Inferred) {
        for reader in self.take_readers(inferred) {
            self.invalidate(reader);
        }
    }

    pub(crate) fn take_readers(&mut self, inferred: Inferred) -> Vec<FunctionId> {
        let mut readers = Vec::new();
        for (reader, pass) in self.inference.readers.remove(&inferred).unwrap_or_default() {
            if self.functions[reader].passes == pass {
                readers.push(reader);
            }
        }
        readers
    }

    pub(crate) fn widen(&mut self, inferred: Inferred, ty: Type) {
        let before = *self.slot(inferred);
        let after = self.join(before, ty);
        if after != before {
            *self.slot(inferred) = after;
            self.notify(inferred);
        }
        self.note_step(|| Verb::Widen.on([inferred.into(), Thing::Type(ty)]));
    }

    fn slot(&mut self, inferred: Inferred) -> &mut Type {
        match inferred {
            Inferred::Result(function) => &mut self.functions[function].inferred,
            Inferred::Global(global) => &mut self.globals[global].inferred,
        }
    }

    /// A function that computes a `def` global's value, if it has one initializer.
    pub fn initializer(&mut self, id: GlobalId) -> Option<FunctionId> {
        let global = &self.globals[id];
        if global.initializer_function.is_none()
            && (!global.mutable || global.name.span.file.is_library())
        {
            let body = nytrix_syntax::ast::Block::of((**global.initializer.as_ref()?).clone());
            let (name, module) = (format!("<{}>", global.name), global.module);
            self.globals[id].initializer_function =
                Some(self.synthesize(&name, body, module, Role::Initializer(id)));
        }
        self.globals[id].initializer_function
    }

    /// The constant that a `mut` global of the library starts with.
    pub fn initial_value(&mut self, global: GlobalId) -> Option<Expr> {
        let initializer = self.globals[global]
            .name
            .span
            .file
            .is_library()
            .then(|| self.initializer(global))??;
        self.body(initializer)
            .map(|body| crate::comptime::only_value(&body.value).unconverted().clone())
    }
}

//! Spares a build the checking of the functions that an earlier one has checked.
//!
//! A function's check depends on its file and on those that it imports, which a [unit](units)'s key
//! covers. It also depends on the rest of the program, through inferred types, methods and the
//! like. So a check leaves a [trace](traces) of all that it asked of the program and did to it. A
//! later build replays the trace in place of the check, and gets no typed tree. If an answer
//! differs, or the tree is needed after all, the function is checked then.
//!
//! The result is always that of a build from nothing. Where that is in doubt, the journal is
//! spoiled, and the caller starts again without replaying.

mod names;
mod traces;
mod units;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use names::{Name, Thing};
use nytrix_base::cache::{self, Blob, Digest};
use nytrix_syntax::ast;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
pub(crate) use traces::Verb;
pub use units::UnitWork;

use crate::{FunctionId, Role, Sema};

/// Gives what an earlier build has left under a key.
pub type Fetch<'a> = &'a dyn Fn(&Digest) -> Option<Vec<u8>>;

pub(crate) struct Journal<'a> {
    fetch: Fetch<'a>,
    may_replay: bool,
    has_replayed: bool,
    /// No function's work is kept any more.
    has_given_up: bool,
    is_spoiled: bool,
    phase: Phase,
    /// By file.
    units: Vec<units::Unit>,
    names: names::Index,
    recorder: traces::Recorder,
    work: FxHashMap<FunctionId, Work>,
    /// Those that count as checked, and have no tree.
    replayed: FxHashSet<FunctionId>,
    closures: FxHashMap<FunctionId, Closures>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Loading,
    Checking,
    Lowering,
}

/// What is kept of one of the user's functions, and of the closures inside it.
#[derive(Serialize, Deserialize)]
struct Work {
    trace: Blob,
    /// What lowering has made of the tree, under keys of its own.
    products: BTreeMap<Blob, Blob>,
}

/// Those of one function, in the order in which its check meets them.
#[derive(Default)]
struct Closures {
    /// Sorted, since each is the newest function when it is added.
    all: Vec<FunctionId>,
    /// The others are placeholders.
    met: usize,
}

impl<'a> Sema<'a> {
    /// Comes before loading. Without `may_replay`, work is only kept.
    pub fn open_journal(&mut self, fetch: Fetch<'a>, may_replay: bool) {
        self.journal = Some(Box::new(Journal {
            fetch,
            may_replay,
            has_replayed: false,
            has_given_up: false,
            is_spoiled: false,
            phase: Phase::Loading,
            units: Vec::new(),
            names: Default::default(),
            recorder: Default::default(),
            work: Default::default(),
            replayed: Default::default(),
            closures: Default::default(),
        }));
    }

    #[inline]
    fn journal(&mut self) -> Option<&mut Journal<'a>> {
        if cache::IS_AVAILABLE { self.journal.as_deref_mut() } else { None }
    }

    /// Whether what has been found may differ from what a build from nothing finds.
    #[inline]
    pub fn is_spoiled(&mut self) -> bool {
        self.journal().is_some_and(|journal| journal.is_spoiled)
    }

    pub(crate) fn end_checking(&mut self) {
        if let Some(journal) = self.journal() {
            journal.phase = Phase::Lowering;
        }
    }

    /// Brings a stale function up to date, by its trace if that holds.
    pub(crate) fn check_or_replay(&mut self, id: FunctionId) {
        let function = &self.functions[id];
        let is_first = matches!(function.role, Role::Declared)
            && !function.is_library()
            && function.body.is_none();
        let Some(journal) = self.journal().filter(|journal| journal.phase != Phase::Loading) else {
            return self.check_until_settled(id);
        };
        if is_first
            && !journal.has_given_up
            && let Some(trace) = journal.work.get(&id).map(|work| work.trace.clone())
        {
            journal.has_replayed = true;
            if self.replay_check(id, &trace) {
                self.journal().into_iter().for_each(|journal| _ = journal.replayed.insert(id));
                return;
            }
        }
        self.forget(id);
        let may_keep = is_first && self.may_keep(id);
        self.start_trace(may_keep.then_some(id));
        self.check_until_settled(id);
        if let Some(trace) =
            self.finish_trace().filter(|_| self.functions[id].diagnostics.is_empty())
        {
            self.change_work(id, Some(Work { trace, products: BTreeMap::new() }));
        }
    }

    /// For a program in which a body declares a type or an `impl`. What a name means then depends
    /// on which bodies have been checked, and neither a key nor a trace covers that.
    pub(crate) fn give_up_reuse(&mut self) {
        let Some(journal) = self.journal() else { return };
        journal.has_given_up = true;
        journal.is_spoiled |= journal.has_replayed;
        journal.recorder.abandon_all();
        let roots: Vec<_> = journal.work.keys().copied().filter(|_| !journal.is_spoiled).collect();
        roots.into_iter().for_each(|root| self.forget(root));
    }

    /// For a function that must be checked once more. No trace covers that.
    pub(crate) fn note_outdated(&mut self, id: FunctionId) {
        if let Some(journal) = self.journal() {
            journal.is_spoiled |= journal.replayed.remove(&id);
            self.forget(id);
        }
    }

    /// Gives a replayed function, or the one around a closure, its tree.
    #[inline]
    pub(crate) fn revive(&mut self, id: FunctionId) {
        let root = self.root_of(id);
        let Some(journal) = self.journal() else { return };
        let (phase, was_replayed) = (journal.phase, journal.replayed.remove(&root));
        if was_replayed && let Some(trace) = journal.work.get(&root).map(|work| work.trace.clone())
        {
            let holds = self.check_after_replay(root, &trace);
            self.journal().into_iter().for_each(|journal| journal.is_spoiled |= !holds);
        }
        // What `comptime` or an analysis needs now, it will need in the next build too.
        if phase == Phase::Checking {
            self.forget(root);
        }
    }

    fn forget(&mut self, root: FunctionId) {
        if self.journal().is_some_and(|journal| journal.work.contains_key(&root)) {
            self.change_work(root, None);
        }
    }

    fn change_work(&mut self, root: FunctionId, work: Option<Work>) {
        let Some(journal) = self.journal() else { return };
        match work {
            Some(work) => journal.work.insert(root, work),
            None => journal.work.remove(&root),
        };
    }

    /// The function itself, unless it is a closure.
    pub fn root_of(&self, id: FunctionId) -> FunctionId {
        match self.functions[id].role {
            Role::Nested(root) => root,
            _ => id,
        }
    }

    /// Whether products of the function's tree can be kept.
    #[inline]
    pub fn keeps_work_of(&mut self, root: FunctionId) -> bool {
        self.journal().is_some_and(|it| it.phase == Phase::Lowering && it.work.contains_key(&root))
    }

    pub fn product(&mut self, root: FunctionId, key: &Blob) -> Option<Blob> {
        self.journal()?.work.get(&root)?.products.get(key).cloned()
    }

    /// Without a product the tree is needed in every build, and so nothing of it is worth keeping.
    pub fn keep_product(&mut self, root: FunctionId, key: Blob, product: Option<Blob>) {
        let work = self.journal().and_then(|journal| journal.work.remove(&root));
        let work = work.zip(product).map(|(mut work, product)| {
            work.products.insert(key, product);
            work
        });
        self.change_work(root, work);
    }

    /// Adds a closure that the check of `root` has met, in its placeholder if it has one.
    pub(crate) fn add_closure(&mut self, closure: crate::Function, root: FunctionId) -> FunctionId {
        let fresh = self.functions.next_key();
        let placeholder = self.journal().and_then(|journal| {
            let closures = journal.closures.entry(root).or_default();
            closures.met += 1;
            let placeholder = closures.all.get(closures.met - 1).copied();
            closures.all.extend(placeholder.is_none().then_some(fresh));
            placeholder
        });
        match placeholder {
            Some(placeholder) => {
                self.functions[placeholder] = closure;
                placeholder
            }
            None => self.functions.push(closure),
        }
    }

    pub fn number_of_closure(&mut self, id: FunctionId) -> Option<usize> {
        let root = self.root_of(id);
        self.journal()?.closures.get(&root)?.all.binary_search(&id).ok()
    }

    /// In a replayed function it is a placeholder, until its body is asked for.
    pub fn numbered_closure(&mut self, root: FunctionId, number: usize) -> Option<FunctionId> {
        while self.journal()?.closures.entry(root).or_default().all.len() <= number {
            let (span, module) = (self.functions[root].span(), self.functions[root].module);
            let name = ast::Name { text: Default::default(), span };
            let body = ast::Block { span, statements: Vec::new() };
            let syntax = Rc::new(ast::Function::plain(name, Vec::new(), body));
            let placeholder = self.add_function(&syntax, module, Role::Nested(root));
            self.journal()?.closures.entry(root).or_default().all.push(placeholder);
        }
        Some(self.journal()?.closures[&root].all[number])
    }
}

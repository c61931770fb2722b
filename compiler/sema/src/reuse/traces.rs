//! A trace lists, in order, all that work on one function asked of the program around it, with the
//! answers, and all that it did to that program. Work that does anything else abandons its trace.

use nytrix_base::SmolStr;
use nytrix_base::cache::{Blob, decode, encode};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Name, Thing};
use crate::entities::Progress;
use crate::infer::Inferred;
use crate::{BinaryOp, FunctionId, Role, Sema, Type};

/// [`Sema::perform`] has the operands of each.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Verb {
    /// Counts on these files of the library being loaded, as other work has seen to.
    FindLoaded(Vec<usize>),
    Load(SmolStr),
    /// Reads an inferred type, this much deeper than the check began.
    Read(u32),
    /// Reads one that can no longer change.
    ReadSettled,
    Widen,
    /// Ends a pass over the body, and tells whether another follows.
    EndPass(bool),
    ConsultKnowledge,
    RelyOn,
    MarkUnruly,
    FindMethods(SmolStr),
    /// Only if there are some does the search for an operator load what a module sees.
    AskForOperators,
    FindOperator(BinaryOp),
    FindStructsWith(SmolStr),
    UseImport(usize, SmolStr),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Act(Verb, SmallVec<[Thing; 3]>);

impl Verb {
    pub fn on<const N: usize>(self, operands: [Thing; N]) -> Act {
        Act(self, operands.into_iter().collect())
    }
}

impl Act {
    /// Whether every other question keeps its answer.
    fn is_harmless(&self) -> bool {
        !matches!(
            (&self.0, &self.1[..]),
            (Verb::Load(_) | Verb::Widen | Verb::EndPass(_) | Verb::MarkUnruly, _)
                | (Verb::Read(_), [Thing::Function(_)])
        )
    }
}

impl From<Inferred> for Thing {
    fn from(inferred: Inferred) -> Self {
        match inferred {
            Inferred::Result(function) => Thing::Function(function),
            Inferred::Global(global) => Thing::Global(global),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Step {
    verb: Verb,
    operands: Vec<Name>,
    answer: Vec<Name>,
}

#[derive(Default)]
pub(super) struct Recorder {
    /// For each piece of work that is under way, the innermost last. Some leave no trace.
    open: Vec<Option<Trace>>,
    /// The files of `std`, in the order in which they were loaded.
    loaded: Vec<usize>,
}

struct Trace {
    root: FunctionId,
    depth: u32,
    steps: Vec<(Act, Vec<Thing>)>,
    /// What would only be answered as it has been.
    settled: FxHashSet<Act>,
    /// How many of the loaded files it has steps for.
    loaded: usize,
}

impl Recorder {
    pub fn abandon_all(&mut self) {
        self.open.fill_with(|| None);
    }

    /// What work finds may depend on all that is loaded, whoever loaded it.
    fn catch_up(&mut self) {
        if let Some(Some(trace)) = self.open.last_mut()
            && trace.loaded < self.loaded.len()
        {
            trace
                .steps
                .push((Verb::FindLoaded(self.loaded[trace.loaded..].to_vec()).on([]), Vec::new()));
            trace.loaded = self.loaded.len();
        }
    }
}

impl Sema<'_> {
    /// Work on `root` begins. Without one, it is work that leaves no trace.
    pub fn start_trace(&mut self, root: Option<FunctionId>) {
        let depth = self.inference.depth;
        let Some(journal) = self.journal() else { return };
        let start =
            |root| Trace { root, depth, steps: Vec::new(), settled: Default::default(), loaded: 0 };
        journal.recorder.open.push(root.map(start));
        journal.recorder.catch_up();
    }

    pub fn finish_trace(&mut self) -> Option<Blob> {
        let trace = self.journal()?.recorder.open.pop()??;
        let name = |(Act(verb, operands), answer)| {
            Some(Step { verb, operands: self.names_of(operands)?, answer: self.names_of(answer)? })
        };
        let steps: Vec<_> = trace.steps.into_iter().map(name).collect::<Option<_>>()?;
        Some(Blob(encode(&steps)))
    }

    #[inline]
    fn trace(&mut self) -> Option<&mut Trace> {
        self.journal()?.recorder.open.last_mut()?.as_mut()
    }

    #[inline]
    pub fn abandon_trace(&mut self) {
        if let Some(innermost) = self.journal().and_then(|journal| journal.recorder.open.last_mut())
        {
            *innermost = None;
        }
    }

    /// Notes what has just been asked or done.
    #[inline]
    pub(crate) fn note_step(&mut self, act: impl FnOnce() -> Act) {
        if self.trace().is_some() {
            self.add_step(act());
        }
    }

    /// Comes before the module is read, which may load others.
    pub(crate) fn note_load(&mut self, name: &str, file: nytrix_base::FileId) {
        let Some(journal) = self.journal() else { return };
        let recorder = &mut journal.recorder;
        recorder.catch_up();
        recorder.loaded.push(file.index());
        if let Some(Some(trace)) = recorder.open.last_mut() {
            trace.steps.push((Verb::Load(name.into()).on([]), Vec::new()));
            trace.settled.clear();
            trace.loaded += 1;
        }
    }

    fn add_step(&mut self, mut act: Act) {
        let depth = self.inference.depth;
        // The result of a closure matters only within the function around it.
        if matches!(act.1[..], [Thing::Function(id), ..] if matches!(self.functions[id].role, Role::Nested(_)))
        {
            return;
        }
        let Some(trace) = self.trace() else { return };
        if let Act(Verb::Read(deeper), operands) = &mut act
            && let [Thing::Function(_)] = operands[..]
        {
            *deeper = depth - trace.depth;
        }
        if !act.is_harmless() {
            trace.settled.clear();
        } else if !trace.settled.insert(act.clone()) {
            return;
        }
        let (root, start) = (trace.root, trace.depth);
        let answer = match act.0 {
            Verb::Widen | Verb::EndPass(_) | Verb::RelyOn | Verb::MarkUnruly => Some(Vec::new()),
            // Asking twice changes nothing, and gives the answer as a replay will get it.
            _ => self.untraced(|sema| sema.perform(root, start, &act)),
        };
        match (self.trace(), answer) {
            (Some(trace), Some(answer)) => trace.steps.push((act, answer)),
            _ => self.abandon_trace(),
        }
        self.journal().into_iter().for_each(|journal| journal.recorder.catch_up());
    }

    fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.start_trace(None);
        let result = work(self);
        self.finish_trace();
        result
    }

    /// Gives the answer, or nothing if the program is no longer as the act needs it.
    fn perform(&mut self, root: FunctionId, depth: u32, act: &Act) -> Option<Vec<Thing>> {
        use Thing::{Function, Global, Module, Record, Text};
        let inferred = || match *act.1.first()? {
            Function(function) => Some(Inferred::Result(function)),
            Global(global) => Some(Inferred::Global(global)),
            _ => None,
        };
        let mut answer = Vec::new();
        match (&act.0, &act.1[..]) {
            (Verb::FindLoaded(files), []) => {
                let loaded = &self.journal()?.recorder.loaded;
                files.iter().all(|file| loaded.contains(file)).then_some(())?;
            }
            (Verb::Load(name), []) => _ = self.std_module(name),
            (Verb::Read(deeper), [_]) => {
                let (read, outer) =
                    (inferred()?, std::mem::replace(&mut self.inference.depth, depth + deeper));
                answer.push(Thing::Type(self.read(read, root)));
                self.inference.depth = outer;
            }
            (Verb::ReadSettled, &[Function(id)]) => answer.push(Thing::Type(self.result_type(id))),
            (Verb::ReadSettled, &[Global(id)]) => answer.push(Thing::Type(self.global_type(id))),
            (Verb::Widen, &[_, Thing::Type(ty)]) => self.widen(inferred()?, ty),
            (&Verb::EndPass(another), []) => {
                (!self.take_outdated(root) || another).then_some(())?;
                self.functions[root].passes += u32::from(another);
            }
            (Verb::ConsultKnowledge, &[Global(id)]) => {
                answer.push(Text(self.globals[id].knowledge.summary()))
            }
            (Verb::RelyOn, &[Global(id)]) => self.rely_on_global(id, root),
            (Verb::MarkUnruly, &[Global(id)]) => self.mark_global_unruly(id),
            (Verb::FindMethods(name), &[Module(module), ref receiver @ ..]) => {
                let receiver = if let &[Thing::Type(ty)] = receiver { Some(ty) } else { None };
                for method in self.methods_for(module, name, receiver) {
                    answer.extend([Thing::Type(method.owner), Function(method.function)]);
                }
            }
            (Verb::AskForOperators, []) => {
                answer.extend(self.operators.is_empty().then_some(Thing::Type(Type::Nil)))
            }
            (&Verb::FindOperator(op), &[Module(module), Thing::Type(left), Thing::Type(right)]) => {
                if let Some(found) = self.find_operator(module, op, left, right) {
                    answer.push(Function(found.function));
                    answer.extend([found.left, found.right, found.result].map(Thing::Type));
                }
            }
            (Verb::FindStructsWith(field), []) => {
                answer.extend(self.structs_with(field).into_iter().map(Record))
            }
            (Verb::UseImport(import, name), &[Module(module)]) => {
                self.mark_used(module, *import, name)
            }
            _ => return None,
        }
        Some(answer)
    }

    /// Performs the steps up to the first whose answer differs, and tells how many held.
    fn replay_steps(&mut self, root: FunctionId, steps: &[Step]) -> usize {
        let depth = self.inference.depth;
        let holds = |sema: &mut Self, step: &Step| {
            let operands =
                step.operands.iter().map(|name| sema.find(name)).collect::<Option<_>>()?;
            let answer = sema.perform(root, depth, &Act(step.verb.clone(), operands))?;
            let mut pairs = step.answer.iter().zip(&answer);
            let agrees = pairs.all(|(name, thing)| sema.find(name).as_ref() == Some(thing));
            Some(agrees && answer.len() == step.answer.len())
        };
        self.untraced(|sema| {
            steps.iter().take_while(|step| holds(sema, step) == Some(true)).count()
        })
    }

    /// Whether all of a trace holds. That of lowering changes nothing that lowering would not.
    pub fn replay(&mut self, root: FunctionId, trace: &Blob) -> bool {
        decode::<Vec<Step>>(&trace.0)
            .is_some_and(|steps| self.replay_steps(root, &steps) == steps.len())
    }

    /// Tells whether the function now counts as checked. If not, it is stale as it was.
    pub(super) fn replay_check(&mut self, root: FunctionId, trace: &Blob) -> bool {
        let Some(steps) = decode::<Vec<Step>>(&trace.0) else { return false };
        self.functions[root].progress = Progress::Checking;
        let held = self.replay_steps(root, &steps);
        if held == steps.len() {
            self.functions[root].progress = Progress::Checked;
            return true;
        }
        // The check will begin with the steps that held, and must not find that they were taken.
        let done = &steps[..held];
        let left_no_mark =
            !done.iter().any(|step| matches!(step.verb, Verb::Widen | Verb::MarkUnruly))
                && self.replay_steps(root, done) == held;
        self.journal().into_iter().for_each(|journal| journal.is_spoiled |= !left_no_mark);
        self.functions[root].progress = Progress::Stale;
        false
    }

    /// Checks a replayed function. Tells whether it has found all as it would have in its turn.
    pub(super) fn check_after_replay(&mut self, root: FunctionId, trace: &Blob) -> bool {
        // Its result is inferred afresh, which is no news to those that have read it.
        let readers = self.take_readers(Inferred::Result(root));
        let result = std::mem::replace(&mut self.functions[root].inferred, Type::Never);
        // Its passes, which give it its place in the queue, are counted afresh too.
        let function = &mut self.functions[root];
        (function.progress, function.passes) = (Progress::Checking, 0);
        let holds = self.replay(root, trace);
        let function = &mut self.functions[root];
        (function.inferred, function.progress, function.passes) = (Type::Never, Progress::Stale, 0);
        self.take_readers(Inferred::Result(root));
        self.untraced(|sema| sema.check_until_settled(root));
        readers.into_iter().for_each(|reader| self.watch(Inferred::Result(root), reader));
        holds && self.functions[root].inferred == result
    }
}

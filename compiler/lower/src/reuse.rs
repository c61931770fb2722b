//! Keeps the NYIR of a function whose check sema can replay, and brings it back in a later build.
//!
//! Lowering a body also adds to the module: callees, strings, globals, kinds. So these requests are
//! kept with the body, and made again in the same order, which gives everything the number that it
//! would have had. Where a number that is part of an instruction has changed, the body is lowered.

use nytrix_base::SmolStr;
use nytrix_base::cache::{self, Blob, decode, encode};
use nytrix_nyir::object::Kinds;
use nytrix_nyir::portable::{self, Reference, References};
use nytrix_nyir::{FuncId, Function};
use nytrix_sema::reuse::{Name, Thing};
use nytrix_sema::{FunctionId, GlobalId, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::symbols::Symbol;
use crate::{Lowerer, Purpose, body};

/// What lowering a body has asked for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Request {
    Symbol(Symbol),
    StaticClosure(FunctionId),
    Global(GlobalId),
    Kinds(RecordId),
    String(Vec<u8>),
    BareVariant(Kinds),
    /// The number of a file, in a site.
    File(usize),
}

/// A request, for another build.
#[derive(Serialize, Deserialize)]
enum Errand {
    Symbol(Part, Name),
    /// With its name and its declaration, since sema may know nothing of it.
    Closure(Part, usize, SmolStr, Blob),
    StaticClosure(Name),
    Global(Name),
    Kinds(Name, Kinds),
    String(Blob),
    BareVariant(Kinds),
    File(String, usize),
}

/// The symbols that one source function has.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Part {
    Function,
    Thunk,
    Default(usize),
}

impl Part {
    fn of(symbol: Symbol) -> Option<(Part, FunctionId)> {
        match symbol {
            Symbol::Function(function) => Some((Part::Function, function)),
            Symbol::Thunk(function) => Some((Part::Thunk, function)),
            Symbol::Default(function, index) => Some((Part::Default(index), function)),
            _ => None,
        }
    }

    fn symbol(self, function: FunctionId) -> Symbol {
        match self {
            Part::Function => Symbol::Function(function),
            Part::Thunk => Symbol::Thunk(function),
            Part::Default(index) => Symbol::Default(function, index),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Product {
    trace: Blob,
    errands: Vec<Errand>,
    /// For each reference of the body, the errand that gives it.
    references: Vec<usize>,
    asks_for_threads: bool,
    body: Blob,
}

impl Lowerer<'_, '_> {
    #[inline]
    pub(crate) fn note(&mut self, request: impl FnOnce() -> Request) {
        if cache::IS_AVAILABLE
            && let Some(requests) = &mut self.requests
        {
            requests.push(request());
        }
    }

    pub(crate) fn lower_or_recall(&mut self, id: FuncId, symbol: Symbol) -> Function {
        let declared = self.module.functions[id].declaration();
        if self.sema.is_spoiled() {
            return without_code(declared);
        }
        let Some((function, key)) = self.key_of(symbol) else {
            return body::lower(self, symbol, declared);
        };
        let root = self.sema.root_of(function);
        if let Some(mut recalled) = self.recall(root, &key) {
            recalled.name = declared.name;
            return recalled;
        }
        // Until now, a closure may be only a placeholder.
        self.sema.body(function);
        if self.sema.is_spoiled() {
            return without_code(declared);
        }
        self.sema.start_trace(Some(root));
        self.requests = Some(Vec::new());
        let lowered = body::lower(self, symbol, declared);
        let (requests, trace) =
            (self.requests.take().unwrap_or_default(), self.sema.finish_trace());
        let product = trace.and_then(|trace| self.product(root, &lowered, requests, trace));
        self.sema.keep_product(root, key, product.map(|product| Blob(encode(&product))));
        lowered
    }

    /// Gives nothing unless the symbol comes from a tree whose products are kept.
    #[inline]
    fn key_of(&mut self, symbol: Symbol) -> Option<(FunctionId, Blob)> {
        let (part, function) = Part::of(symbol).filter(|_| cache::IS_AVAILABLE)?;
        let is_for_program = self.purpose != Purpose::Comptime;
        (is_for_program && self.sema.keeps_work_of(self.sema.root_of(function))).then_some(())?;
        let closure = self.sema.number_of_closure(function);
        let needs_tree = closure.is_some() || !matches!(part, Part::Thunk);
        needs_tree.then(|| (function, Blob(encode(&(part, closure, self.threading.found)))))
    }

    fn product(
        &mut self,
        root: FunctionId,
        lowered: &Function,
        mut requests: Vec<Request>,
        trace: Blob,
    ) -> Option<Product> {
        let mut seen = FxHashSet::default();
        requests.retain(|request| seen.insert(request.clone()));
        let errands: Vec<_> = requests
            .into_iter()
            .map(|request| self.errand(root, request))
            .collect::<Option<_>>()?;
        let mut givers = FxHashMap::default();
        for (position, errand) in errands.iter().enumerate() {
            givers.insert(self.run(root, errand)?, position);
        }
        let mut references = References::default();
        let body = Blob(portable::encode(lowered, &mut references));
        let giver = |&reference| givers.get(&Some(reference)).copied();
        let references = references.list.iter().map(giver).collect::<Option<_>>()?;
        Some(Product {
            trace,
            errands,
            references,
            asks_for_threads: self.threading.was_asked(),
            body,
        })
    }

    fn recall(&mut self, root: FunctionId, key: &Blob) -> Option<Function> {
        let product: Product = decode(&self.sema.product(root, key)?.0)?;
        self.sema.replay(root, &product.trace).then_some(())?;
        let given: Vec<_> =
            product.errands.iter().map(|errand| self.run(root, errand)).collect::<Option<_>>()?;
        let references = product.references.iter().map(|&errand| *given.get(errand)?);
        let function = portable::decode(&product.body.0, &references.collect::<Option<Vec<_>>>()?)?;
        if product.asks_for_threads {
            self.threading.ask();
        }
        Some(function)
    }

    fn errand(&mut self, root: FunctionId, request: Request) -> Option<Errand> {
        Some(match request {
            Request::Symbol(symbol) => {
                let (part, function) = Part::of(symbol)?;
                match self.sema.number_of_closure(function) {
                    Some(number) if self.sema.root_of(function) == root => {
                        let declared = self.signature(symbol);
                        let bytes = portable::encode(&declared, &mut References::default());
                        Errand::Closure(part, number, declared.name, Blob(bytes))
                    }
                    _ => Errand::Symbol(part, self.sema.name_of(Thing::Function(function))?),
                }
            }
            Request::StaticClosure(id) => {
                Errand::StaticClosure(self.sema.name_of(Thing::Function(id))?)
            }
            Request::Global(id) => Errand::Global(self.sema.name_of(Thing::Global(id))?),
            Request::Kinds(id) => {
                Errand::Kinds(self.sema.name_of(Thing::Record(id))?, self.record_kinds(id))
            }
            Request::String(text) => Errand::String(Blob(text)),
            Request::BareVariant(kind) => Errand::BareVariant(kind),
            Request::File(number) => Errand::File(self.file_names[number].clone(), number),
        })
    }

    /// Gives what the body may refer to because of it, unless it cannot be done as it was.
    fn run(&mut self, root: FunctionId, errand: &Errand) -> Option<Option<Reference>> {
        let named = match errand {
            Errand::Symbol(_, name)
            | Errand::StaticClosure(name)
            | Errand::Global(name)
            | Errand::Kinds(name, _) => self.sema.find(name),
            _ => None,
        };
        let reference = match (errand, named) {
            (Errand::Symbol(part, _), Some(Thing::Function(id))) => {
                Reference::Function(self.declare(part.symbol(id)))
            }
            (Errand::Closure(part, number, name, declared), _) => {
                let symbol = part.symbol(self.sema.numbered_closure(root, *number)?);
                let mut declared = portable::decode(&declared.0, &[])?;
                declared.name = name.clone();
                Reference::Function(self.declare_as(symbol, |_| declared))
            }
            (Errand::StaticClosure(_), Some(Thing::Function(id))) => {
                Reference::Data(self.static_closure(id))
            }
            (Errand::Global(_), Some(Thing::Global(id))) => Reference::Global(self.global(id)),
            (Errand::String(text), _) => Reference::Data(self.string(&text.0)),
            (Errand::BareVariant(kind), _) => Reference::Data(self.bare_variant(*kind)),
            (Errand::Kinds(_, kinds), Some(Thing::Record(id))) => {
                return (self.record_kinds(id) == *kinds).then_some(None);
            }
            (Errand::File(name, number), _) => {
                return (self.file_names.get(*number) == Some(name)).then_some(None);
            }
            _ => return None,
        };
        Some(Some(reference))
    }
}

/// Lets the linker come to an end, when the build is going to start again.
fn without_code(mut declared: Function) -> Function {
    declared.add_block();
    declared
}

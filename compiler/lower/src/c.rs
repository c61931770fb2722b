//! The functions that meet C. They are declared in their natural form, for `nytrix_abi` to adapt.

use nytrix_abi::{Aggregate, Class, Part, Shape, Signature};
use nytrix_base::{Code, Diagnostic, SmolStr, sort_by_key};
use nytrix_nyir::{FuncId, Function, Hints, Import, Inlining, Module};
use nytrix_sema::{CField, CSignature, CType, FloatType, FunctionId, RecordId, Role, Type};
use rustc_hash::FxHashMap;

use crate::Lowerer;
use crate::symbols::Symbol;

/// A compiler without native backends leaves out the code that this guards.
pub(crate) const MEETS_C: bool = cfg!(feature = "native");
/// The import module of the C functions that never call the program.
const LIBC: &str = "libc";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CSymbol {
    /// A C function, with the number of one list of variadic arguments.
    Import(FunctionId, usize),
    /// Calls that import. It holds no value, so it can let go of the lock meanwhile.
    Unlocked(FunctionId, usize),
    /// What C calls. It holds no value, so it can take the lock and give it back.
    Gate(FunctionId, Entry),
    /// What a gate calls. No panic leaves it.
    Guarded(FunctionId, Entry),
    /// Runs the entry function of a library, and catches its panic.
    Start,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// A panic ends the program.
    Callback,
    /// A panic is kept for the caller to take.
    Export,
    /// A function of the runtime that a library exports.
    Service,
}

#[derive(Default)]
pub(crate) struct CFunctions {
    variadic_lists: Vec<Vec<Shape>>,
    /// By name, since linking changes the ids.
    symbols: FxHashMap<SmolStr, CSymbol>,
    /// Whether the program finds the C function for a function value as it runs.
    pub maps_callbacks: bool,
}

impl Lowerer<'_, '_> {
    /// Whether a call of `id` needs an adapter. The runtime's own calls of C are plain scalars,
    /// unless they are variadic.
    pub(crate) fn is_adapted(&mut self, id: FunctionId) -> bool {
        let is_extern = matches!(self.sema.functions[id].role, Role::Extern(_));
        let needs_adapter = is_extern
            && self.sema.settings.target.is_native()
            && (self.sema.is_c_function(id) || self.sema.signature(id).variadic);
        if needs_adapter && !MEETS_C {
            self.refuse_c(&format!("call the C function `{}`", self.sema.functions[id].symbol()));
        }
        needs_adapter && MEETS_C
    }

    /// The playground takes native programs as far as NYIR with a compiler that does not meet C.
    pub(crate) fn refuse_c(&mut self, deed: &str) {
        let message = format!("this build of the compiler cannot {deed}");
        self.errors.push(Diagnostic::unplaced(Code::Unsupported, message));
    }

    pub(crate) fn is_library(&self) -> bool {
        MEETS_C && self.target().is_native() && self.sema.settings.library
    }

    pub(crate) fn declare_library(&mut self) {
        let entry = self.module.entry;
        // The shadow stack is set up in its first block.
        self.module.functions[entry].hints.inlining = Inlining::Never;
        for (name, function) in self.sema.exports() {
            self.export_to_c(name, function, Entry::Export);
        }
        let has_host = self.sema.functions.keys().any(|id| self.sema.is_host_function(id));
        let services = [("take_error", "take_library_error"), ("throw", "throw_from_host")];
        for (name, function) in &services[..1 + usize::from(has_host)] {
            if let Some(function) = self.sema.runtime_function(function) {
                let name = format!("{}_{name}", self.sema.library_prefix());
                self.export_to_c(name.into(), function, Entry::Service);
            }
        }
    }

    fn export_to_c(&mut self, name: SmolStr, function: FunctionId, entry: Entry) {
        let gate = self.declare_c(CSymbol::Gate(function, entry));
        self.module.exports.push((name, gate));
    }

    pub(crate) fn can_be_callback(&mut self, id: FunctionId) -> bool {
        let is_top_level = matches!(self.sema.functions[id].role, Role::Declared | Role::Extern(_));
        is_top_level && self.target().is_native() && self.sema.c_signature(id).is_ok()
    }

    /// The user's functions that have been values so far, and that C can call.
    pub(crate) fn possible_callbacks(&mut self) -> Vec<FunctionId> {
        self.c.maps_callbacks = true;
        let mut functions: Vec<_> = self.static_closures.keys().copied().collect();
        functions.retain(|&id| !self.sema.functions[id].is_library() && self.can_be_callback(id));
        sort_by_key(&mut functions, |&id| id);
        functions
    }

    /// What to call for a C function, with these shapes in place of its `...`.
    pub(crate) fn c_callee(&mut self, function: FunctionId, variadic: Vec<Shape>) -> FuncId {
        let lists = &mut self.c.variadic_lists;
        let list = lists.iter().position(|list| *list == variadic).unwrap_or_else(|| {
            lists.push(variadic);
            lists.len() - 1
        });
        // The runtime sees to the lock itself.
        let keeps_lock = self.sema.functions[function].is_library();
        let symbol = if keeps_lock { CSymbol::Import } else { CSymbol::Unlocked };
        self.declare_c(symbol(function, list))
    }

    pub(crate) fn declare_c(&mut self, symbol: CSymbol) -> FuncId {
        let id = self.declare(Symbol::C(symbol));
        self.c.symbols.insert(self.module.functions[id].name.clone(), symbol);
        id
    }

    pub(crate) fn c_declaration(&mut self, symbol: CSymbol) -> Function {
        let (function, suffix, inlining) = match symbol {
            CSymbol::Import(function, _) => (Some(function), "to_c", Inlining::Always),
            CSymbol::Unlocked(function, _) => (Some(function), "unlocked", Inlining::Always),
            CSymbol::Gate(function, _) => (Some(function), "from_c", Inlining::Always),
            CSymbol::Guarded(function, _) => (Some(function), "guarded", Inlining::Never),
            CSymbol::Start => (None, "guarded", Inlining::Never),
        };
        let signature = self.abi_signature(symbol);
        let function = function.map(|id| &self.sema.functions[id]);
        let name = format!("{}.<{suffix}>", function.map_or("<start>", |it| &it.name));
        let mut declared =
            Function::new(name.into(), signature.natural_params(), signature.natural_result());
        declared.hints = Hints { inlining, library: true, cold: false };
        if let (CSymbol::Import(..), Some(function)) = (symbol, function) {
            let module = if function.is_library() { LIBC } else { Module::HOST };
            declared.import = Some(Import { module: module.into(), name: function.symbol() });
        }
        declared
    }

    /// Sema has refused every use of a function that has none.
    pub(crate) fn c_signature(&mut self, function: FunctionId) -> CSignature {
        self.sema.c_signature(function).unwrap_or_else(|error| {
            self.errors.push(error);
            CSignature { parameters: Vec::new(), is_variadic: false, result: None }
        })
    }

    fn abi_signature(&mut self, symbol: CSymbol) -> Signature {
        let (function, variadic) = match symbol {
            CSymbol::Start => return Signature::default(),
            CSymbol::Import(function, list) | CSymbol::Unlocked(function, list) => {
                (function, self.c.variadic_lists[list].clone())
            }
            CSymbol::Gate(function, _) | CSymbol::Guarded(function, _) => (function, Vec::new()),
        };
        let signature = self.c_signature(function);
        Signature {
            parameters: signature.parameters.iter().map(|&ty| self.shape_of(ty)).collect(),
            variadic: signature.is_variadic.then_some(variadic),
            result: signature.result.map(|ty| self.shape_of(ty)),
        }
    }

    fn shape_of(&mut self, ty: CType) -> Shape {
        match ty {
            CType::Scalar(Type::Float(FloatType::F32)) => Shape::F32,
            CType::Scalar(Type::Float(FloatType::F64)) => Shape::F64,
            CType::Scalar(ty) if !ty.is_pointer() => Shape::Integer(self.width(ty).bytes()),
            CType::Scalar(_) | CType::Text | CType::Function => Shape::Pointer,
            CType::Layout(record) => Shape::Aggregate(self.aggregate(record)),
        }
    }

    fn aggregate(&mut self, record: RecordId) -> Aggregate {
        let layout = self.sema.c_layout(record);
        let mut parts: Vec<_> = self.sema.c_scalars(record).iter().flat_map(parts_of).collect();
        sort_by_key(&mut parts, |part| (part.offset, part.size));
        parts.dedup();
        let member_align = layout.fields.iter().map(|field| field.align).max().unwrap_or(1);
        Aggregate { size: layout.size, align: layout.align, member_align, parts }
    }

    /// Settles what only the whole program shows: whether a call of C can come back, and whether
    /// there is a lock. Gives the functions that have yet to be adapted.
    pub fn settle_c_functions(&mut self, linked: &mut Module) -> Vec<(FuncId, Signature)> {
        let with_symbol =
            |(id, function): (FuncId, &Function)| Some((id, *self.c.symbols.get(&function.name)?));
        let found: Vec<_> = linked.functions.iter().filter_map(with_symbol).collect();
        let has_gate = found.iter().any(|(_, symbol)| matches!(symbol, CSymbol::Gate(..)));
        let has_lock = linked.runtime_function(Module::SWITCH).is_some();
        let mut adapted = Vec::new();
        for (id, symbol) in found {
            let function = &mut linked.functions[id];
            if let Some(import) = function.import.as_mut().filter(|_| !has_gate) {
                import.module = LIBC.into();
            }
            match symbol {
                CSymbol::Import(..) | CSymbol::Gate(..) => {
                    adapted.push((id, self.abi_signature(symbol)))
                }
                CSymbol::Unlocked(..) if has_lock => function.hints.inlining = Inlining::Never,
                CSymbol::Unlocked(..) | CSymbol::Guarded(..) | CSymbol::Start => {}
            }
        }
        adapted
    }
}

fn parts_of(field: &CField) -> Vec<Part> {
    let is_float = field.is_complex() || matches!(field.ty, Type::Float(_));
    let class = if is_float { Class::Float } else { Class::Integer };
    let count = if field.is_complex() { 2 } else { 1 };
    let size = field.size / count;
    (0..count).map(|index| Part { offset: field.offset + index * size, size, class }).collect()
}

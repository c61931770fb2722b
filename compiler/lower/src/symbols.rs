//! The functions and globals of the module that is being built.

use std::rc::Rc;

use nytrix_base::{Diagnostic, SmolStr, Span, Target};
use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{self as nyir, Data, DataId, FuncId, Module, Scalar, Site, Type as Raw};
use nytrix_sema::tree::ExprKind;
use nytrix_sema::{FunctionId, GlobalId, RecordId, Role, Sema};
use rustc_hash::FxHashMap;

use crate::RecordKinds;
use crate::c::{CFunctions, CSymbol};
use crate::objects::Shape;
use crate::reuse::Request;
use crate::threads::Threading;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Program {
        gc_stress: bool,
    },
    /// The root's value is written to [`CONSTANT_STREAM`](crate::CONSTANT_STREAM).
    Comptime,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Entry(FunctionId),
    Function(FunctionId),
    /// What a function value runs: it takes any arguments, as `runtime/source/calls.ny` describes.
    Thunk(FunctionId),
    /// Computes the default of this parameter from those before it.
    Default(FunctionId, usize),
    /// In `comptime`, gives a `def` global, and computes it the first time.
    Getter(GlobalId),
    /// What the host calls for an exported function.
    Export(FunctionId),
    /// The host's side of an `extern "host"` function.
    Import(FunctionId),
    C(CSymbol),
}

pub struct Lowerer<'s, 'a> {
    pub module: Module,
    pub records: RecordKinds,
    /// What `comptime` code does that it may not.
    pub errors: Vec<Diagnostic>,
    pub(crate) sema: &'s mut Sema<'a>,
    pub(crate) purpose: Purpose,
    pub(crate) traces_calls: bool,
    pub(crate) pointer: Raw,
    pub(crate) kinds_of_records: FxHashMap<RecordId, Kinds>,
    pub(crate) internal_kinds: u32,
    /// The records that the host may pass in.
    pub(crate) buildable: Vec<RecordId>,
    /// What the host calls those whose own name another type has.
    pub(crate) renamed_records: FxHashMap<RecordId, String>,
    pub(crate) shapes: FxHashMap<u32, Rc<Shape>>,
    pub(crate) strings: FxHashMap<Box<[u8]>, DataId>,
    pub(crate) bare_variants: FxHashMap<u32, DataId>,
    /// The names that a site's file number stands for.
    pub file_names: Vec<String>,
    pub(crate) threading: Threading,
    /// Those of the body that is being lowered, if that may be kept.
    pub(crate) requests: Option<Vec<Request>>,
    functions: FxHashMap<Symbol, FuncId>,
    symbols: FxHashMap<FuncId, Symbol>,
    globals: FxHashMap<GlobalId, nyir::GlobalId>,
    pub(crate) c: CFunctions,
    pub(crate) static_closures: FxHashMap<FunctionId, DataId>,
    reserved: FxHashMap<(SmolStr, usize), DataId>,
    names: FxHashMap<SmolStr, u32>,
    /// The functions that describe the program, with how much of it each has seen.
    descriptions: Vec<(FuncId, [usize; 3])>,
}

impl<'s, 'a> Lowerer<'s, 'a> {
    pub fn new(sema: &'s mut Sema<'a>, root: FunctionId, purpose: Purpose) -> Self {
        let is_native = purpose != Purpose::Comptime && sema.settings.target.is_native();
        let mut lowerer = Self {
            pointer: if is_native { Raw::Ptr64 } else { Raw::Ptr32 },
            module: Module::default(),
            records: RecordKinds::default(),
            renamed_records: FxHashMap::default(),
            errors: Vec::new(),
            file_names: sema.sources.program_file_names().into_iter().map(str::to_owned).collect(),
            sema,
            purpose,
            traces_calls: false,
            kinds_of_records: FxHashMap::default(),
            internal_kinds: 0,
            buildable: Vec::new(),
            shapes: FxHashMap::default(),
            strings: FxHashMap::default(),
            bare_variants: FxHashMap::default(),
            threading: Threading::default(),
            requests: None,
            functions: FxHashMap::default(),
            symbols: FxHashMap::default(),
            globals: FxHashMap::default(),
            c: CFunctions::default(),
            static_closures: FxHashMap::default(),
            reserved: FxHashMap::default(),
            names: FxHashMap::default(),
            descriptions: Vec::new(),
        };
        lowerer.record_kinds(RecordId::RESULT);
        lowerer.module.volatile_global(Module::SITE, Raw::I64);
        lowerer.module.entry = lowerer.declare(Symbol::Entry(root));
        if purpose != Purpose::Comptime && lowerer.target() == Target::Wasm32 {
            lowerer.declare_interface();
        } else if lowerer.is_library() {
            lowerer.declare_library();
        }
        lowerer
    }

    pub fn sema(&mut self) -> &mut Sema<'a> {
        self.sema
    }

    /// For a program that has grown by an input, whose top level is `root`. Every function loses
    /// its body, which may know too little. Functions, globals, data and kinds keep their numbers.
    pub fn start_over(&mut self, root: FunctionId) {
        self.file_names =
            self.sema.sources.program_file_names().into_iter().map(str::to_owned).collect();
        self.descriptions.clear();
        for id in self.module.functions.keys() {
            let name = self.module.functions[id].name.clone();
            self.module.functions[id] = self.signature(self.symbols[&id]);
            (self.module.functions[id].name, self.module.functions[id].pointer) =
                (name, self.pointer);
        }
        self.module.entry = self.declare(Symbol::Entry(root));
    }

    /// From now on each instruction of the user's code notes its line, for dumps to show.
    pub fn trace_source_lines(&mut self) {
        self.module.traced_files.clone_from(&self.file_names);
    }

    /// From now on each of the user's functions prints its calls and returns.
    pub fn trace_calls(&mut self) {
        self.traces_calls = true;
    }

    pub fn runtime_function(&mut self, name: &str) -> Option<FuncId> {
        self.sema.runtime_function(name).map(|function| self.declare(Symbol::Function(function)))
    }

    /// Gives `id` its body, unless it has it or is an import.
    pub fn define(&mut self, id: FuncId) {
        let declared = &self.module.functions[id];
        if declared.blocks.is_empty() && declared.import.is_none() {
            let symbol = self.symbols[&id];
            if matches!(symbol, Symbol::Function(function) if matches!(self.sema.functions[function].role, Role::Extern(ref library) if library == "program"))
            {
                self.descriptions.push((id, self.extent()));
            }
            self.module.functions[id] = self.lower_or_recall(id, symbol);
            self.threading.note_defined(id, &self.module.functions[id].name);
        }
    }

    /// Defines all the functions of the user's code that the entry reaches directly.
    pub fn define_program(&mut self) {
        let mut next = 0;
        while let Some(id) = self.module.functions.keys().nth(next) {
            if !self.module.functions[id].hints.library {
                self.define(id);
            }
            next += 1;
        }
    }

    fn extent(&self) -> [usize; 3] {
        let functions = if self.c.maps_callbacks { self.static_closures.len() } else { 0 };
        [self.records.0.len(), self.sema.operators.len(), functions]
    }

    /// Drops the bodies that describe less of the program than there now is.
    pub fn refresh(&mut self) -> bool {
        let extent = self.extent();
        let descriptions = self.descriptions.extract_if(.., |(_, seen)| *seen != extent);
        let stale: Vec<_> = descriptions.map(|(id, _)| id).chain(self.threading.stale()).collect();
        for &id in &stale {
            self.module.functions[id] = self.module.functions[id].declaration();
        }
        !stale.is_empty()
    }

    /// A name that the text form can hold, and that nothing else has.
    fn unique(&mut self, name: &str) -> SmolStr {
        let name = SmolStr::from(name.replace([' ', ',', '=', '(', ')', ';'], "_"));
        let uses = self.names.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name}#{uses}").into() }
    }

    pub(crate) fn declare(&mut self, symbol: Symbol) -> FuncId {
        self.note(|| Request::Symbol(symbol));
        self.declare_as(symbol, |lowerer| lowerer.signature(symbol))
    }

    pub(crate) fn declare_as(
        &mut self,
        symbol: Symbol,
        signature: impl FnOnce(&mut Self) -> nyir::Function,
    ) -> FuncId {
        if let Some(&known) = self.functions.get(&symbol) {
            return known;
        }
        let mut function = signature(self);
        function.pointer = self.pointer;
        function.name = self.unique(&function.name);
        self.symbols.insert(self.module.functions.next_key(), symbol);
        *self.functions.entry(symbol).or_insert(self.module.functions.push(function))
    }

    pub(crate) fn declare_assembly(&mut self, mut import: nyir::Function) -> FuncId {
        (import.name, import.pointer) = (self.unique(&import.name), self.pointer);
        self.module.functions.push(import)
    }

    pub(crate) fn global(&mut self, id: GlobalId) -> nyir::GlobalId {
        self.note(|| Request::Global(id));
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let ty = self.sema.global_type(id);
        let ty = self.raw_type(ty);
        let (scalar, bits) = match self.sema.initial_value(id).map(|value| value.kind) {
            Some(ExprKind::Int(value)) => (Scalar::Int, value as u64),
            Some(ExprKind::IntLiteral(value)) => {
                (Scalar::Int, i64::try_from(value).unwrap_or(0) as u64)
            }
            Some(ExprKind::Float(value) | ExprKind::FloatLiteral(value)) => {
                (Scalar::Float, value.to_bits())
            }
            Some(ExprKind::Bool(value)) => (Scalar::Bool, value.into()),
            _ => (Scalar::Ptr, 0),
        };
        let initial =
            if ty == Raw::Val { object::tag(scalar, bits).unwrap_or(object::NIL) } else { bits };
        let prefix = if self.sema.is_binding(id) { Module::BINDING_PREFIX } else { "" };
        let name = self.unique(&format!("{prefix}{}", self.sema.globals[id].name));
        *self.globals.entry(id).or_insert(self.module.globals.push(nyir::Global {
            name,
            ty,
            initial,
            volatile: false,
        }))
    }

    /// Static zeros for a place in a function: the same ones, however often that is lowered.
    pub(crate) fn reserve(&mut self, place: (SmolStr, usize), size: u32) -> DataId {
        *self.reserved.entry(place).or_insert_with(|| self.module.data.push(Data::zeroed(size)))
    }

    /// The value of a declared function.
    pub(crate) fn static_closure(&mut self, function: FunctionId) -> DataId {
        let code = Some(self.declare(Symbol::Thunk(function)));
        self.note(|| Request::StaticClosure(function));
        let closure =
            || self.module.data.push(Data { code, ..Data::object(Kinds::FUNCTION.first, &[0; 8]) });
        *self.static_closures.entry(function).or_insert_with(closure)
    }

    pub(crate) fn site(&mut self, span: Span) -> Site {
        let position = self.sema.sources.position(span);
        let file = self.file_names.iter().position(|name| name == position.file);
        let site = Site::new(file.unwrap_or(0), position.line, position.column);
        file.into_iter().for_each(|file| self.note(|| Request::File(file)));
        site
    }
}

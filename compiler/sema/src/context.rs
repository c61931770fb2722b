//! The state of one build, and the order in which a program is checked.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use nytrix_base::{
    Code, Diagnostic, Files, ReadError, SmolStr, SourceMap, Span, Target, limits, sort_by_key,
};
use nytrix_syntax::ast;
use rustc_hash::FxHashMap;

use crate::entities::{Entity, Method, Trait};
use crate::modules::{ModuleId, Modules};
use crate::{
    DeclaredOperator, Evaluator, Function, FunctionId, Global, GlobalId, Library, Local, LocalId,
    Record, RecordId, Role, Type, analyses, check, comptime, declarations, infer, types,
};

/// How the findings of the ownership analysis are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ownership {
    #[default]
    Off,
    Warn,
    Deny,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub target: Target,
    /// Present if the backend can take `asm`.
    pub assembler: Option<&'static dyn crate::Assembler>,
    /// A native library, whose exports C calls.
    pub library: bool,
    pub strict_types: bool,
    pub ownership: Ownership,
    /// Raw accesses through a block's owner must be proven inside it.
    pub prove_accesses: bool,
}

/// Gets the name and the text of each of the user's source files, and gives the text to compile.
pub type Rewrite<'a> = &'a dyn Fn(&str, String) -> Result<String, Box<Diagnostic>>;

pub struct Sema<'a> {
    pub settings: Settings,
    pub sources: SourceMap,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub records: PrimaryMap<RecordId, Record>,
    pub operators: Vec<DeclaredOperator>,
    pub c_libraries: Vec<crate::CLibrary>,
    pub formula: Option<crate::Formula>,
    /// What the user's code has asked about the target, as [`Target::answer`] takes it. A build
    /// with a journal may miss some.
    pub questions: Vec<SmolStr>,
    pub rewrite: Option<Rewrite<'a>>,
    pub(crate) library: &'a Library,
    pub(crate) files: &'a dyn Files,
    pub(crate) evaluator: &'a dyn Evaluator,
    pub(crate) types: types::Interner,
    pub(crate) modules: Modules,
    #[cfg(feature = "headers")]
    pub(crate) includes: crate::includes::Includes,
    pub(crate) methods: FxHashMap<SmolStr, Vec<Method>>,
    /// The latest of each name on each type.
    pub(crate) own_methods: FxHashMap<(Type, SmolStr), FunctionId>,
    pub(crate) structs_by_field: FxHashMap<SmolStr, Vec<RecordId>>,
    pub(crate) traits: Vec<Trait>,
    pub(crate) pending: declarations::Pending,
    pub(crate) inference: infer::Inference,
    pub(crate) memo: check::Memo,
    pub(crate) comptime: comptime::State,
    pub(crate) probe: Option<crate::probe::Probe>,
    pub(crate) notes: Option<crate::survey::Notes>,
    pub(crate) journal: Option<Box<crate::reuse::Journal<'a>>>,
    /// Those that belong to no function's body.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'a> Sema<'a> {
    pub fn new(
        library: &'a Library,
        files: &'a dyn Files,
        evaluator: &'a dyn Evaluator,
        settings: Settings,
    ) -> Self {
        let mut sema = Self {
            settings,
            sources: SourceMap::new(library.sources.clone()),
            functions: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            locals: PrimaryMap::new(),
            records: PrimaryMap::new(),
            operators: Vec::new(),
            c_libraries: Vec::new(),
            formula: None,
            questions: Vec::new(),
            rewrite: None,
            library,
            files,
            evaluator,
            types: Default::default(),
            modules: Default::default(),
            #[cfg(feature = "headers")]
            includes: Default::default(),
            methods: FxHashMap::default(),
            own_methods: FxHashMap::default(),
            structs_by_field: FxHashMap::default(),
            traits: Vec::new(),
            pending: Default::default(),
            inference: Default::default(),
            memo: Default::default(),
            comptime: Default::default(),
            probe: None,
            notes: None,
            journal: None,
            diagnostics: Vec::new(),
        };
        sema.declare_result();
        sema.load_runtime();
        sema
    }

    /// Reads the entry file and all that it imports. Tells whether they could be read and parsed.
    pub fn load(&mut self, entry: &str) -> bool {
        self.load_from(entry, self.files.read(entry))
    }

    /// The same, for a caller that has read the entry file already.
    pub fn load_from(&mut self, entry: &str, contents: Result<Vec<u8>, ReadError>) -> bool {
        self.load_program(entry, contents);
        !self.modules.incomplete
    }

    /// Checks what [`Sema::load`] read, and gives the function that runs it, with an `int` result.
    pub fn check(&mut self) -> FunctionId {
        let order = std::mem::take(&mut self.modules.order);
        let mut top_level = self.finish_modules(&order);
        self.take_formula(&mut top_level);
        self.resolve_declarations();
        self.open_units(&order);
        let file = self.modules.entry;
        let span = Span::new(self.modules[file].file, 0..0);
        let start = self.synthesize(
            "<top-level>",
            ast::Block { span, statements: Vec::new() },
            file,
            Role::TopLevel,
        );
        self.modules.top_levels.insert(start, Rc::new(top_level));
        self.infer_program(start);
        if !self.has_errors() && self.probe.is_none() {
            analyses::effects::check(self);
            analyses::ownership::check(self);
            self.warn_of_unused_imports();
            if self.settings.library {
                self.check_c_exports();
            }
        }
        self.end_checking();
        start
    }

    /// Checks every declaration of the library, as no build does.
    pub fn check_library(&mut self) {
        for name in self.library.module_names() {
            self.std_module(&name);
        }
        self.check_library_imports();
        for record in self.records.keys() {
            self.variants(record);
        }
        for function in self.functions.keys() {
            self.signature(function);
            self.body(function);
        }
    }

    fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        // An initializer repeats a part of the top level, which reports for itself.
        let bodies = self
            .functions
            .values()
            .filter(|function| !matches!(function.role, Role::Initializer(_)));
        self.diagnostics.iter().chain(bodies.flat_map(|function| &function.diagnostics))
    }

    pub fn has_errors(&self) -> bool {
        self.all_diagnostics().any(Diagnostic::is_error)
    }

    /// In source order, without repeats.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let is_for_user = |diagnostic: &&Diagnostic| {
            diagnostic.is_error() || !diagnostic.span.is_some_and(|span| span.file.is_library())
        };
        let mut all: Vec<_> = self.all_diagnostics().filter(is_for_user).cloned().collect();
        sort_by_key(&mut all, |diagnostic| (diagnostic.span, diagnostic.code));
        all.dedup();
        // What follows a broken limit is noise, and so is the thousandth message.
        let limit = all.iter().position(|diagnostic| diagnostic.code == Code::Limit);
        all.truncate(limit.map_or(usize::MAX, |position| position + 1));
        if all.len() > limits::DIAGNOSTICS {
            sort_by_key(&mut all, |diagnostic| diagnostic.severity);
            all.truncate(limits::DIAGNOSTICS);
            sort_by_key(&mut all, |diagnostic| diagnostic.span);
        }
        all
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.abandon_trace();
        self.diagnostics.push(diagnostic);
    }

    pub fn note_question(&mut self, question: &str) {
        if !self.questions.iter().any(|known| known == question) {
            self.questions.push(question.into());
        }
    }

    pub(crate) fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub(crate) fn add_function(
        &mut self,
        syntax: &Rc<ast::Function>,
        module: ModuleId,
        role: Role,
    ) -> FunctionId {
        let id = self.functions.push(Function::new(syntax, module, role));
        if !self.functions[id].is_library() && matches!(self.functions[id].role, Role::Declared) {
            self.inference.queue.add(id, 0);
        }
        id
    }

    /// A function without parameters that the source does not declare.
    pub(crate) fn synthesize(
        &mut self,
        name: &str,
        body: ast::Block,
        module: ModuleId,
        role: Role,
    ) -> FunctionId {
        let name = ast::Name { text: name.into(), span: body.span };
        self.add_function(&Rc::new(ast::Function::plain(name, Vec::new(), body)), module, role)
    }

    pub fn runtime_function(&self, name: &str) -> Option<FunctionId> {
        match self.modules[self.modules.runtime].declarations.get(name) {
            Some(&Entity::Function(function)) => Some(function),
            _ => None,
        }
    }

    pub fn is_in_runtime(&self, function: FunctionId) -> bool {
        self.functions[function].module == self.modules.runtime
    }

    /// Whether it is neither the library's nor a C header's.
    pub(crate) fn is_programs_own(&self, entity: Entity) -> bool {
        !self.span_of(entity).file.is_library() && !self.is_included(entity)
    }

    pub(crate) fn span_of(&self, entity: Entity) -> Span {
        match entity {
            Entity::Function(function) => self.functions[function].span(),
            Entity::Global(global) => self.globals[global].name.span,
            Entity::Record(record) | Entity::Variant(record, _) => self.records[record].span,
            Entity::Trait(index) | Entity::TraitFunction(index) => self.traits[index].name.span,
            #[cfg(feature = "headers")]
            Entity::Constant(index) => self.includes.constants[index].1,
        }
    }
}

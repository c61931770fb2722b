//! The module graph: what each module declares, imports and exports.

mod aliases;
mod collect;
mod expand;
mod formula;
mod inputs;
mod listing;
mod load;
mod lookup;
mod validate;

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
pub(crate) use expand::{is_comptime_choice, truth};
pub use formula::Formula;
pub(crate) use lookup::Unresolved;
use nytrix_base::{FileId, SmolStr};
use nytrix_syntax::ast;
use nytrix_syntax::template::Replacement;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::FunctionId;
use crate::entities::Entity;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// What stands in a file outside its modules.
    File,
    /// A `module` line that owns the rest of its file.
    Header,
    Inline,
}

pub(crate) struct Module {
    pub name: SmolStr,
    pub file: FileId,
    pub form: Form,
    pub parent: Option<ModuleId>,
    /// Whether it was typed at a prompt, and what was typed before it.
    pub is_input: bool,
    pub earlier: Option<ModuleId>,
    pub declarations: FxHashMap<SmolStr, Entity>,
    /// Absent if all declarations are public.
    pub exports: Option<Vec<ast::Export>>,
    /// Where each name first stands in `exports`.
    export_positions: FxHashMap<SmolStr, usize>,
    pub imports: Vec<Import>,
    /// The names that item lists bring: the import, and the name there.
    items: FxHashMap<SmolStr, (usize, SmolStr)>,
    /// The modules declared inside it.
    pub inner: Vec<ModuleId>,
    /// The exported names that are modules in files of their own.
    children: Vec<(SmolStr, ModuleId)>,
    /// Of a generated module.
    properties: Vec<(SmolStr, Replacement)>,
    /// For a file: its top-level statements, each with the module that holds it.
    statements: Vec<(ModuleId, Rc<ast::Stmt>)>,
    templates: FxHashMap<SmolStr, Rc<ast::Template>>,
    pub rules: Vec<Rule>,
    /// For one of the user's files: whether an import, a guard or a header may yet add names to it.
    pub is_being_read: bool,
    /// The same, for the names of types and traits.
    pub may_gain_types: bool,
    /// The modules whose methods on built-in types it sees.
    visible: Option<Rc<FxHashSet<ModuleId>>>,
}

pub(crate) struct Import {
    pub syntax: ast::Import,
    /// Absent until a library module needs it, and if it was not found.
    pub target: Option<ModuleId>,
    /// The items, or the alias, that something has used.
    used: FxHashSet<SmolStr>,
}

/// A diagnostic rule: this argument of this function must be a literal.
#[derive(Clone)]
pub(crate) struct Rule {
    pub function: SmolStr,
    pub argument: usize,
    pub error: SmolStr,
    pub fix: Option<SmolStr>,
}

/// What a program runs, or one input at a prompt.
pub(crate) struct TopLevel {
    pub entry: ModuleId,
    /// In the order in which they run.
    pub statements: Vec<(ModuleId, Rc<ast::Stmt>)>,
    /// How many globals have their values before it starts.
    pub settled_globals: usize,
}

#[derive(Default)]
pub(crate) struct Modules {
    all: PrimaryMap<ModuleId, Module>,
    pub entry: ModuleId,
    pub runtime: ModuleId,
    /// Whether a file could not be found, read or parsed, so that checking would only add noise.
    pub incomplete: bool,
    pub has_main_block: bool,
    /// How many globals the inputs before the entry have given their values.
    settled_globals: usize,
    /// By the function that runs each.
    pub top_levels: FxHashMap<FunctionId, Rc<TopLevel>>,
    /// The user's files that no top level has yet, each after those that it imports.
    pub order: Vec<ModuleId>,
    by_identity: FxHashMap<String, ModuleId>,
    /// The library's modules, and those that the user's files declare.
    by_name: FxHashMap<SmolStr, ModuleId>,
    /// The exports that are being looked for, which ends a cycle of re-exports.
    searching: Vec<(ModuleId, SmolStr)>,
    import_depth: u32,
}

impl Modules {
    fn add(
        &mut self,
        name: SmolStr,
        file: FileId,
        form: Form,
        parent: Option<ModuleId>,
    ) -> ModuleId {
        let id = self.all.push(Module {
            name,
            file,
            form,
            parent,
            is_input: false,
            earlier: None,
            declarations: FxHashMap::default(),
            exports: None,
            export_positions: FxHashMap::default(),
            imports: Vec::new(),
            items: FxHashMap::default(),
            inner: Vec::new(),
            children: Vec::new(),
            properties: Vec::new(),
            statements: Vec::new(),
            templates: FxHashMap::default(),
            rules: Vec::new(),
            is_being_read: false,
            may_gain_types: false,
            visible: None,
        });
        parent.into_iter().for_each(|parent| self.all[parent].inner.push(id));
        id
    }

    /// A module that is inside no other, and exports nothing.
    #[cfg(feature = "headers")]
    pub fn add_closed(&mut self, name: SmolStr, file: FileId) -> ModuleId {
        let module = self.add(name, file, Form::Inline, None);
        self[module].exports = Some(Vec::new());
        module
    }

    /// The module that gets what `module` imports. What follows a header holds for its whole file.
    pub fn holder_of(&self, module: ModuleId) -> ModuleId {
        self[module].parent.filter(|_| self[module].form == Form::Header).unwrap_or(module)
    }

    /// `module`, then those around it, then the earlier inputs.
    pub fn chain(&self, module: ModuleId) -> smallvec::SmallVec<[ModuleId; 4]> {
        let outer = |&inner: &ModuleId| self[inner].parent.or(self[inner].earlier);
        std::iter::successors(Some(module), outer).collect()
    }

    pub fn file_of(&self, module: ModuleId) -> ModuleId {
        std::iter::successors(Some(module), |&inner| self[inner].parent).last().unwrap_or(module)
    }

    /// A module of `std` that is loaded, or one that a file declares.
    pub fn named(&self, name: &str) -> Option<ModuleId> {
        self.by_name.get(name).copied()
    }

    /// The user's modules that `file`, or a module in it, imports or has as children.
    pub fn imported_by(&self, file: ModuleId) -> Vec<&Module> {
        let (mut imported, mut pending) = (Vec::new(), vec![file]);
        while let Some(module) = pending.pop() {
            let Module { imports, children, inner, .. } = &self[module];
            let targets = imports.iter().filter_map(|import| import.target);
            let children = children.iter().map(|(_, child)| *child);
            imported.extend(targets.chain(children).map(|target| &self[target]));
            pending.extend(inner);
        }
        imported.retain(|other| !other.file.is_library());
        imported
    }

    pub fn is_library(&self, module: ModuleId) -> bool {
        self[module].file.is_library()
    }
}

impl std::ops::Index<ModuleId> for Modules {
    type Output = Module;
    fn index(&self, id: ModuleId) -> &Module {
        &self.all[id]
    }
}

impl std::ops::IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.all[id]
    }
}

impl Module {
    /// Whether an import gives `name` as an item or as an alias.
    fn imports_by_name(&self, name: &str) -> bool {
        self.items.contains_key(name) || self.imports.iter().any(|import| import.has_alias(name))
    }
}

impl Import {
    fn has_alias(&self, name: &str) -> bool {
        matches!(&self.syntax.tail, ast::ImportTail::Alias(alias) if alias.text == name)
    }

    fn is_std(&self) -> bool {
        let name = &self.syntax.module.text;
        !self.syntax.quoted && (name == "std" || name.starts_with("std."))
    }

    /// Whether it brings all the module's exports.
    fn is_plain(&self) -> bool {
        matches!(self.syntax.tail, ast::ImportTail::Plain | ast::ImportTail::Star)
    }
}

fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

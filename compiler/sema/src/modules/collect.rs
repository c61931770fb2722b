//! Sorts a module's statements into declarations, imports and code that runs.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, SmolStr};
use nytrix_syntax::ast::{self, ImportTail, Stmt, StmtKind};
use nytrix_syntax::template::Replacement;

use super::{Form, Import, ModuleId};
use crate::entities::{Entity, Trait};
use crate::{Global, Role, Sema, Type};

impl Sema<'_> {
    /// Declarations come first, so that what `comptime` evaluates on the way can use all of them.
    pub(super) fn collect(
        &mut self,
        module: ModuleId,
        statements: &[Rc<Stmt>],
        is_expansion: bool,
    ) {
        let mut rest = Vec::new();
        self.declare_all(module, statements, &mut rest);
        for (owner, statement) in &rest {
            if let StmtKind::Use(imports) = &statement.kind {
                imports.iter().for_each(|import| self.import(*owner, import));
            }
        }
        let file = self.modules.file_of(module);
        let last_with_types = rest.iter().rposition(|(_, statement)| {
            !matches!(statement.kind, StmtKind::Use(_)) && may_bring_types(statement)
        });
        for (position, (owner, statement)) in rest.into_iter().enumerate() {
            if !is_expansion {
                self.modules[file].may_gain_types = last_with_types >= Some(position);
            }
            if is_for_preprocessor(&statement) {
                self.declare(owner, &statement);
                continue;
            }
            if matches!(statement.kind, StmtKind::Use(_))
                || (self.modules.incomplete && self.probe.is_none())
                || self.modules.is_library(module)
            {
                continue;
            }
            match self.expand_top_level(owner, &statement) {
                Some(expansion) => self
                    .within_expansion(statement.span, |sema| sema.collect(owner, &expansion, true)),
                None => self.modules[file].statements.push((owner, statement)),
            }
        }
    }

    /// Adds to `rest` what is not just a declaration.
    fn declare_all(
        &mut self,
        outer: ModuleId,
        statements: &[Rc<Stmt>],
        rest: &mut Vec<(ModuleId, Rc<Stmt>)>,
    ) {
        let mut module = outer;
        for statement in statements {
            match &statement.kind {
                StmtKind::Module(header) if header.statements.is_empty() && !header.generated => {
                    module = self.declare_module(header, outer, Form::Header);
                }
                StmtKind::Module(inline) => {
                    let inner = self.declare_module(inline, module, Form::Inline);
                    self.declare_all(inner, &inline.statements, rest);
                }
                StmtKind::Main(block) if self.modules.file_of(module) == self.modules.entry => {
                    self.modules.has_main_block = true;
                    self.declare_all(module, &block.statements, rest);
                }
                StmtKind::Main(_) => {}
                StmtKind::Binding(binding) => {
                    self.declare_globals(module, binding);
                    rest.push((module, statement.clone()));
                }
                _ if !is_for_preprocessor(statement) && self.declare(module, statement) => {}
                _ => rest.push((module, statement.clone())),
            }
        }
    }

    fn declare_module(&mut self, syntax: &ast::Module, parent: ModuleId, form: Form) -> ModuleId {
        let name = syntax.name.text.clone();
        let module = self.modules.add(name.clone(), self.modules[parent].file, form, Some(parent));
        self.modules[module].exports = syntax.exports.clone();
        for (position, export) in syntax.exports.iter().flatten().enumerate() {
            let positions = &mut self.modules[module].export_positions;
            positions.entry(export.name.text.clone()).or_insert(position);
        }
        if name != "std" && !name.starts_with("std.") {
            self.modules.by_name.insert(name, module);
        }
        for (key, value) in &syntax.properties {
            let replacement = self.template_argument(value).unwrap_or(Replacement::Bool(false));
            self.modules[module].properties.insert(0, (key.text.clone(), replacement));
        }
        module
    }

    /// Takes `statement` if it only declares something.
    pub(crate) fn declare(&mut self, module: ModuleId, statement: &Stmt) -> bool {
        match &statement.kind {
            StmtKind::Function(syntax) => {
                let is_extern = matches!(syntax.body, ast::Body::Absent(_));
                self.declare_function(
                    module,
                    syntax,
                    if is_extern { Role::Extern(SmolStr::default()) } else { Role::Declared },
                );
            }
            StmtKind::Link(library) => self.link_library(library, statement.span),
            StmtKind::Extern(block) => {
                if block.library != "host" {
                    self.link_library(&block.library, statement.span);
                }
                block.functions.iter().for_each(|syntax| {
                    _ = self.declare_function(module, syntax, Role::Extern(block.library.clone()))
                });
            }
            StmtKind::Table(syntax) => {
                let entity = self.declare_function(module, syntax, Role::Declared);
                self.define(
                    module,
                    &ast::Name {
                        text: table_function_name(&syntax.name.text),
                        span: syntax.name.span,
                    },
                    entity,
                );
            }
            StmtKind::Struct(syntax) => self.declare_struct(module, syntax),
            StmtKind::Enum(syntax) => self.declare_enum(module, syntax),
            StmtKind::Trait(syntax) => {
                _ = self.declare_trait(module, &syntax.name, &syntax.functions)
            }
            StmtKind::Impl(syntax) => self.pending.add_impl(module, syntax.clone(), statement.span),
            StmtKind::Operator(syntax) => {
                self.pending.operators.push((module, None, syntax.clone()))
            }
            StmtKind::Rule(rule) => self.declare_rule(module, rule),
            StmtKind::Include(syntax) if self.include(module, syntax, statement.span) => {}
            StmtKind::Include(_) => {
                let message =
                    format!("`#include` is not available on {}", self.settings.target.name());
                self.report(
                    Diagnostic::error(Code::Unsupported, statement.span, message)
                        .hint("a platform guard such as `#linux { ... }` leaves it out"),
                );
            }
            StmtKind::Define(name, value) => self.define_macro(module, name, value),
            _ => return false,
        }
        true
    }

    fn declare_function(
        &mut self,
        module: ModuleId,
        syntax: &Rc<ast::Function>,
        role: Role,
    ) -> Entity {
        let function = self.add_function(syntax, module, role);
        if self.modules.is_library(module) && syntax.attribute("method").is_some() {
            self.pending.library_methods.push(function);
        }
        self.define(module, &syntax.name, Entity::Function(function));
        Entity::Function(function)
    }

    pub(crate) fn declare_trait(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        functions: &[Rc<ast::Function>],
    ) -> usize {
        let index = self.traits.len();
        self.traits.push(Trait { name: name.clone(), functions: functions.to_vec() });
        self.define(module, name, Entity::Trait(index));
        functions
            .iter()
            .for_each(|function| self.define(module, &function.name, Entity::TraitFunction(index)));
        index
    }

    pub(crate) fn define(&mut self, module: ModuleId, name: &ast::Name, entity: Entity) {
        let is_weak = |entity| matches!(entity, Entity::Variant(..) | Entity::TraitFunction(_));
        match (self.modules[module].declarations.get(&name.text).copied(), entity) {
            (Some(_), _) if is_weak(entity) => return,
            (Some(earlier), _) if is_weak(earlier) => {}
            (Some(earlier @ Entity::Function(_)), Entity::Function(_))
                if !self.modules.is_library(module) =>
            {
                let warning = Diagnostic::warning(
                    Code::ReplacedFunction,
                    name.span,
                    format!("this `{name}` replaces another in the whole file"),
                );
                self.report(
                    warning
                        .related(self.span_of(earlier), "this one is never called")
                        .hint("there is no overloading; give one another name"),
                );
            }
            (Some(earlier), _) => {
                let error = Diagnostic::error(
                    Code::Redefinition,
                    name.span,
                    format!("redefinition of `{name}`"),
                );
                return self.report(error.related(self.span_of(earlier), "first declared here"));
            }
            (None, _) => {}
        }
        self.modules[module].declarations.insert(name.text.clone(), entity);
    }

    fn declare_globals(&mut self, module: ModuleId, binding: &ast::Binding) {
        for (index, target) in
            binding.targets.iter().enumerate().filter(|(_, target)| target.name.text != "_")
        {
            let initializer =
                binding.values.get(index).or(binding.values.first()).filter(|_| !binding.unpacks);
            let annotation = target.ty.clone();
            let Some(&Entity::Global(earlier)) =
                self.modules[module].declarations.get(&target.name.text)
            else {
                self.add_global(
                    module,
                    &target.name,
                    binding.mutable,
                    annotation,
                    initializer.cloned(),
                );
                continue;
            };
            self.note_entity(&target.name, Entity::Global(earlier));
            let global = &mut self.globals[earlier];
            let spelling = |ty: &Option<ast::Type>| ty.as_ref().map(ast::Type::to_string);
            global.annotation.take_if(|own| Some(own.to_string()) != spelling(&annotation));
            global.mutable |= binding.mutable;
            global.initializer = None;
        }
    }

    pub(super) fn add_global(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        mutable: bool,
        annotation: Option<ast::Type>,
        initializer: Option<Rc<ast::Expr>>,
    ) {
        // Any later input may assign to it.
        let is_open = mutable && annotation.is_none() && self.modules[module].is_input;
        let global = self.globals.push(Global {
            name: name.clone(),
            mutable,
            module,
            annotation,
            initializer,
            initializer_function: None,
            declared: is_open.then_some(Type::Any),
            inferred: Type::Never,
            knowledge: Default::default(),
        });
        self.define(module, name, Entity::Global(global));
    }

    fn import(&mut self, module: ModuleId, syntax: &ast::Import) {
        let holder = self.modules.holder_of(module);
        let mut import = Import { syntax: syntax.clone(), target: None, used: Default::default() };
        if !self.modules.is_library(module) {
            import.target = self.find_module(holder, syntax, import.is_std());
        }
        let holder = &mut self.modules[holder];
        if let ImportTail::Items(items) = &syntax.tail {
            let index = holder.imports.len();
            holder.items.extend(
                items.iter().map(|(item, here)| (here.text.clone(), (index, item.text.clone()))),
            );
        }
        holder.imports.push(import);
        holder.visible = None;
    }
}

/// Whether the name of a type or a trait may come into scope with it.
fn may_bring_types(statement: &Stmt) -> bool {
    use StmtKind::{Emit, EmitEach, Enum, Include, Module, Reflect, Struct, Trait, Use};
    let in_block = |block: &ast::Block| block.statements.iter().any(|it| may_bring_types(it));
    match &statement.kind {
        Use(_) | Module(_) | Struct(_) | Enum(_) | Trait(_) | Include(_) => true,
        Emit(_) | EmitEach(..) | Reflect(_) => true,
        StmtKind::Expr(choice) if super::is_comptime_choice(choice) => match &choice.kind {
            ast::ExprKind::If(it) => {
                it.branches.iter().map(|branch| &branch.body).chain(&it.otherwise).any(in_block)
            }
            ast::ExprKind::Match(it) => {
                it.arms.iter().map(|arm| &arm.body).chain(&it.otherwise).any(in_block)
            }
            _ => false,
        },
        _ => false,
    }
}

/// Such statements take effect in their order, with those that guards and templates give.
fn is_for_preprocessor(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Include(_) | StmtKind::Define(..))
}

/// `HTTPCode2Name` gives `_http_code2_name`.
fn table_function_name(table: &str) -> SmolStr {
    let bytes = table.as_bytes();
    let mut name = String::new();
    for (at, byte) in bytes.iter().enumerate() {
        let starts_word = at > 0
            && byte.is_ascii_uppercase()
            && bytes[at - 1] != b'_'
            && (!bytes[at - 1].is_ascii_uppercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        name.extend((at == 0 || starts_word).then_some('_'));
        name.push(byte.to_ascii_lowercase().into());
    }
    name.into()
}

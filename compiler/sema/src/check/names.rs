//! Locals and their scopes, and what a name in an expression means.

use nytrix_base::{Code, Diagnostic, SmolStr, Span, closest, limits};
use nytrix_syntax::ast;
use rustc_hash::FxHashMap;

use super::builtins::Builtin;
use super::facts::{Variable, variable};
use super::postfix::Head;
use super::{Checker, node};
use crate::entities::Entity;
use crate::infer::Inferred;
use crate::modules::{ModuleId, Unresolved};
use crate::tree::{Expr, ExprKind};
use crate::{GlobalId, Local, LocalId, Role, Subject, Type};

#[derive(Default)]
pub(super) struct Scopes {
    /// The locals of each name, innermost last, with the depths of their scopes.
    visible: FxHashMap<SmolStr, Vec<(LocalId, usize)>>,
    /// What each open scope has declared, and whether to warn if it goes unused.
    open: Vec<Vec<(LocalId, bool)>>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name)?.last().map(|(local, _)| *local)
    }

    pub fn all(&self) -> impl Iterator<Item = LocalId> {
        self.visible.values().filter_map(|locals| locals.last()).map(|(local, _)| *local)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    /// Absent where it is inferred.
    pub ty: Option<Type>,
    pub mutable: bool,
    pub warns_if_unused: bool,
}

impl Checker<'_, '_> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open();
        let checked = check(self);
        self.close_scope();
        checked
    }

    /// Whether no block is open inside the function.
    pub(super) fn scopes_are_outermost(&self) -> bool {
        self.scopes.open.len() == 1
    }

    pub(super) fn close_scope(&mut self) {
        for (id, warns) in self.scopes.open.pop().unwrap_or_default() {
            let Local { name, span, .. } = &self.sema.locals[id];
            self.scopes.visible.get_mut(name).and_then(Vec::pop);
            if warns
                && !self.read.contains(&id)
                && !name.starts_with('_')
                && self.diagnostics.iter().all(|found| !found.is_error())
            {
                let warning = Diagnostic::warning(
                    Code::UnusedVariable,
                    *span,
                    format!("`{name}` is never read"),
                );
                self.diagnostics.push(
                    warning
                        .hint(format!("if that is meant, call it `_{name}`"))
                        .replace_with(&format!("_{name}")),
                );
            }
        }
    }

    pub(super) fn new_temporary(&mut self, ty: Type, span: Span) -> LocalId {
        self.sema.locals.push(Local {
            name: SmolStr::default(),
            span,
            ty,
            mutable: false,
            reassigned: false,
            annotated: false,
            owner: self.frame.function,
            function: None,
            knowledge: Default::default(),
        })
    }

    pub(super) fn declare(&mut self, name: &ast::Name, declaration: Declaration) -> LocalId {
        let key = (node(name), self.frame.function);
        let known = self.sema.memo.locals.get(&key).copied();
        let id = known.unwrap_or_else(|| self.new_temporary(Type::Never, name.span));
        self.sema.memo.locals.insert(key, id);
        let local = &mut self.sema.locals[id];
        (local.name, local.mutable, local.annotated) =
            (name.text.clone(), declaration.mutable, declaration.ty.is_some());
        local.ty = declaration.ty.unwrap_or(local.ty);
        if name.text == "_" {
            return id;
        }
        let depth = self.scopes.open.len();
        let same_name = self.scopes.visible.entry(name.text.clone()).or_default();
        if let Some(&(earlier, _)) = same_name.last().filter(|(_, own_depth)| *own_depth == depth) {
            let error = Diagnostic::error(
                Code::Redefinition,
                name.span,
                format!("redefinition of `{name}` in the same block"),
            );
            self.diagnostics
                .push(error.related(self.sema.locals[earlier].span, "first declared here"));
        }
        same_name.push((id, depth));
        self.scopes.open[depth - 1].push((id, declaration.warns_if_unused));
        self.probe_name(name);
        self.sema.note_subject(name, Subject::Local(id));
        id
    }

    /// Declares a local that holds `value`, and gives the statement that does so.
    pub(super) fn bind(&mut self, name: &ast::Name, declaration: Declaration, value: Expr) -> Expr {
        let mut value = match declaration.ty {
            Some(ty) => self.coerce(value, ty),
            None => value,
        };
        let local = self.declare(name, declaration);
        if declaration.ty.is_none() {
            value = self.keeping_miss(Variable::Local(local), value);
            self.widen_local(local, value.ty);
        }
        self.learn_of_local(local, &value);
        value.wrap(Type::Nil, |value| ExprKind::Let(local, value))
    }

    /// `def v = d[k]` on a typed dict has the dict's value type, and so panics for a missing key.
    /// If the code goes on to test `v` for `nil`, it has the nullable type instead.
    pub(super) fn keeping_miss(&mut self, variable: Variable, value: Expr) -> Expr {
        if !super::coercion::may_miss(&value) {
            return value;
        }
        self.changes_knowledge_of(variable);
        if !*self.knowledge(variable).tested_for_miss.get_or_insert(false) {
            return value;
        }
        let ty = self.sema.nullable(value.ty);
        self.coerce(value, ty)
    }

    pub(super) fn note_nil_test(&mut self, tested: &Expr) {
        if let Some(variable) = variable(tested)
            && let Some(was_tested @ false) = &mut self.knowledge(variable).tested_for_miss
        {
            *was_tested = true;
            self.changes_knowledge_of(variable);
            self.sema.check_again(self.root);
        }
    }

    /// In a way that no step of a trace does.
    fn changes_knowledge_of(&mut self, variable: Variable) {
        if let Variable::Global(_) = variable {
            self.sema.abandon_trace();
        }
    }

    pub(super) fn widen_local(&mut self, id: LocalId, ty: Type) {
        let before = self.sema.locals[id].ty;
        self.sema.locals[id].ty = self.sema.join(before, variable_type(ty));
        if self.sema.locals[id].ty != before && self.read.contains(&id) {
            self.sema.check_again(self.root);
        }
    }

    /// Has each closure between the local's function and this one copy it.
    pub(super) fn capture(&mut self, id: LocalId) {
        let Local { owner, function, .. } = self.sema.locals[id];
        for frame in [&mut self.frame].into_iter().chain(self.outer_frames.iter_mut().rev()) {
            if frame.function == owner || Some(frame.function) == function {
                return;
            }
            if !frame.captures.contains(&id) {
                frame.captures.push(id);
            }
        }
    }

    pub(super) fn read_local(&mut self, id: LocalId, span: Span) -> Expr {
        self.read.insert(id);
        self.capture(id);
        let Local { ref name, ty, owner, .. } = self.sema.locals[id];
        if owner == self.frame.function
            && let Some(assigned) = self.assigned_copies.remove(&id)
        {
            let warning = Diagnostic::warning(
                Code::AssignedCopy,
                assigned,
                format!("this assigns to the closure's own copy of `{name}`"),
            );
            self.diagnostics.push(
                warning
                    .related(span, "the change is not seen here")
                    .hint("to share it, keep it in a list, a dict or a struct"),
            );
        }
        self.narrowed(Expr::new(ty, span, ExprKind::Local(id)))
    }

    pub(super) fn global_type(&mut self, global: GlobalId) -> Type {
        self.uses.push(Entity::Global(global));
        self.sema
            .declared_type(global)
            .unwrap_or_else(|| self.sema.read(Inferred::Global(global), self.root))
    }

    pub(super) fn read_global(&mut self, id: GlobalId, span: Span) -> Expr {
        let global = &self.sema.globals[id];
        let in_library = global.name.span.file.is_library();
        if let Some(initializer) =
            global.initializer.clone().filter(|_| in_library && !global.mutable)
        {
            let (module, declared) = (global.module, self.sema.declared_type(id));
            let value = Expr { span, ..self.expression_in(module, &initializer) };
            return if let Some(ty) = declared { self.coerce(value, ty) } else { value };
        }
        let is_set = in_library || self.initialized.contains(&id);
        let read = Expr::new(
            self.global_type(id),
            span,
            if is_set { ExprKind::Global(id) } else { ExprKind::UnsureGlobal(id) },
        );
        self.narrowed(read)
    }

    /// Checks an expression of another module, which sees none of the locals here.
    pub(super) fn expression_in(&mut self, module: ModuleId, expr: &ast::Expr) -> Expr {
        self.nested_defaults += u32::from(self.is_borrowed);
        if self.sema.inference.depth > limits::NESTING * 2 {
            self.nested_defaults = limits::NESTED_DEFAULTS;
        }
        if self.is_borrowed && self.nested_defaults >= limits::NESTED_DEFAULTS {
            return self.error(
                Code::Limit,
                expr.span,
                "this default needs itself, or too many others",
            );
        }
        let outer = (self.module, self.owner, self.is_borrowed, std::mem::take(&mut self.scopes));
        (self.module, self.owner, self.is_borrowed) = (module, None, true);
        let value = self.scoped(|it| it.enclosed("a default", |checker| checker.expression(expr)));
        (self.module, self.owner, self.is_borrowed, self.scopes) = outer;
        value
    }

    /// The declaration that `name` means. Top-level code does not see a global before its declaration.
    pub(super) fn lookup(&mut self, name: &str) -> Result<Entity, Unresolved> {
        match self.sema.declared_around(self.module, name) {
            Some(Entity::Global(global))
                if self.is_top_level() && !self.initialized.contains(&global) =>
            {
                let earlier = self.sema.modules[self.module].earlier;
                let hidden = earlier.and_then(|earlier| self.sema.declared_around(earlier, name));
                hidden.map_or_else(|| self.sema.lookup_imported(self.module, name), Ok)
            }
            Some(own) => Ok(own),
            None => self.sema.lookup_imported(self.module, name),
        }
    }

    pub(super) fn is_variable(&mut self, name: &str) -> bool {
        self.is_local(name) || matches!(self.lookup(name), Ok(Entity::Global(_)))
    }

    /// A constant that comes along with a module of `std` hides no alias.
    pub(super) fn is_programs_variable(&mut self, name: &str) -> bool {
        self.is_local(name)
            || matches!(self.lookup(name), Ok(global @ Entity::Global(_))
                if self.in_library() || self.sema.is_programs_own(global))
    }

    fn is_local(&self, name: &str) -> bool {
        self.scopes.find(name).is_some() || self.outer_local(name).is_some()
    }

    /// In `comptime`, a local of the function around it, with its value if that is constant.
    fn outer_local(&self, name: &str) -> Option<Option<Expr>> {
        match &self.sema.functions[self.root].role {
            Role::Comptime(locals) if !self.is_borrowed => locals.get(name).cloned(),
            _ => None,
        }
    }

    pub(super) fn head(&mut self, name: &ast::Name) -> Head {
        if let Some(callee) =
            self.forwarded.as_ref().filter(|_| name.text == super::expressions::FORWARDED)
        {
            return callee.clone();
        }
        self.probe_name(name);
        if let Some(local) = self.scopes.find(&name.text) {
            self.sema.note_subject(name, Subject::Local(local));
            let value = self.read_local(local, name.span);
            return match self.sema.locals[local].function {
                Some(function) => Head::Function(function, Some(value)),
                None => Head::Value(value),
            };
        }
        if let Some(constant) = self.outer_local(&name.text) {
            let message = format!(
                "`comptime` cannot use `{name}`, which has a value only when the program runs"
            );
            return Head::Value(
                constant.unwrap_or_else(|| self.error(Code::ComptimeForbidden, name.span, message)),
            );
        }
        let found = self.lookup(&name.text);
        if let Ok(entity) = found {
            self.sema.note_entity(name, entity);
        }
        let is_hidden = found.is_ok_and(|entity| self.sema.is_programs_own(entity));
        match (found, self.builtin(&name.text).filter(|_| !is_hidden)) {
            (_, Some(Builtin::Constant(value))) => {
                self.note_question(&name.text);
                Head::Value(Expr::bool(value, name.span))
            }
            (_, Some(Builtin::Result(variant))) => Head::Variant(crate::RecordId::RESULT, variant),
            (_, Some(builtin)) => Head::Builtin(builtin, name.clone()),
            (Ok(entity), _) => self.entity_head(entity, name),
            (Err(Unresolved::Ambiguous(first, second)), _) => {
                let error = Diagnostic::error(
                    Code::AmbiguousName,
                    name.span,
                    format!("two imported modules export `{name}`"),
                )
                .related(self.sema.span_of(first), "this one")
                .related(self.sema.span_of(second), "and this one");
                Head::Value(
                    self.fail(error.hint("name the module before it, or import it by item")),
                )
            }
            // The import has been reported.
            (Err(Unresolved::Undefined), _)
                if self.sema.is_imported_item(self.module, &name.text) =>
            {
                Head::Value(Expr::diverging(Vec::new(), name.span))
            }
            (Err(Unresolved::Undefined), _) => {
                let error = self.unknown_name(name);
                Head::Value(self.fail(error))
            }
        }
    }

    pub(super) fn entity_head(&mut self, entity: Entity, name: &ast::Name) -> Head {
        self.sema.note_entity(name, entity);
        match entity {
            Entity::Function(function) => Head::Function(function, None),
            Entity::Global(global) => Head::Value(self.read_global(global, name.span)),
            Entity::Record(record) => Head::Type(self.sema.type_of(record)),
            Entity::Variant(record, variant) => Head::Variant(record, variant),
            Entity::TraitFunction(index) => {
                let declared = self.sema.traits[index]
                    .functions
                    .iter()
                    .find(|function| function.name.text == name.text);
                Head::TraitFunction(
                    name.clone(),
                    declared.map_or(1, |function| function.parameters.len()),
                )
            }
            #[cfg(feature = "headers")]
            Entity::Constant(index) => {
                Head::Value(Expr::literal(self.sema.includes.constants[index].0.into(), name.span))
            }
            Entity::Trait(_) => Head::Value(self.error(
                Code::NotAValue,
                name.span,
                format!("`{name}` is a trait, not a value"),
            )),
        }
    }

    pub(super) fn unknown_name(&mut self, name: &ast::Name) -> Diagnostic {
        if let Some(error) = self.sema.explain_included(self.module, Code::UnknownName, name) {
            return error;
        }
        let text = name.text.as_str();
        let error =
            Diagnostic::error(Code::UnknownName, name.span, format!("there is no `{name}` here"));
        let spelling =
            match text {
                "var" => "mut",
                "let" | "const" => "def",
                "func" | "function" => "fn",
                "import" => "use",
                "null" | "None" | "void" | "undefined" => "nil",
                "True" => "true",
                "False" => "false",
                "and" => "&&",
                "or" => "||",
                "not" => "!",
                "println" | "printf" | "puts" => "print",
                "_" => return error.hint("`_` discards a value, and cannot be read"),
                "std" => return error.hint("a full path such as `std.math.abs` needs `use std`"),
                "self" => return error.hint(
                    "`self` names the type; the receiver is the first parameter: `fn f(self p)`",
                ),
                _ => return self.explain_unknown(error, text),
            };
        error.hint(format!("Nytrix spells it `{spelling}`")).replace_with(spelling)
    }

    fn explain_unknown(&mut self, error: Diagnostic, name: &str) -> Diagnostic {
        /// Searching for a near name takes time, and nobody reads this many errors.
        const EXPLAINED: usize = 50;
        if self.diagnostics.len() > EXPLAINED {
            return error;
        }
        if !self.outer_frames.is_empty() && self.being_bound.iter().any(|bound| bound == name) {
            return error.hint(format!("a binding cannot see itself; a function that calls itself is written `fn {name}(...)`"));
        }
        if let Some(later) = self.sema.declared_around(self.module, name) {
            return error.related(self.sema.span_of(later), "it is declared later, here");
        }
        if let Some(elsewhere) = self.sema.declared_elsewhere(name) {
            return error
                .related(self.sema.span_of(elsewhere), "this is not imported, or not exported");
        }
        if self.sema.find_alias(self.module, name).is_some() {
            return error.hint(format!("`{name}` is a module; write `{name}.NAME`"));
        }
        let locals = self.scopes.all().map(|local| self.sema.locals[local].name.clone());
        let names: Vec<_> = locals.chain(self.sema.names_in_scope(self.module)).collect();
        match self.sema.std_module_with(name) {
            Some(module) => error.hint(format!("add `use {module}`")),
            None if self.sema.library.find(&format!("std.{name}")).is_some() => {
                error.hint(format!("add `use std.{name}`"))
            }
            None => error.suggest(closest(name, names.iter().map(SmolStr::as_str))),
        }
    }
}

/// A variable that is only ever given `nil` is there to hold something else.
pub(super) fn variable_type(assigned: Type) -> Type {
    if assigned == Type::Nil { Type::Any } else { assigned }
}

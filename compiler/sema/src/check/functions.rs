//! Function bodies: declared ones, closures, and the top level.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast;

use super::names::Declaration;
use super::{Checker, Frame, node};
use crate::entities::Entity;
use crate::infer::Inferred;
use crate::modules::Form;
use crate::tree::{Body, Expr, ExprKind};
use crate::{Function, FunctionId, LocalId, RecordId, Role, Sema, Type};

/// One pass over `root`.
pub(crate) fn function(sema: &mut Sema, root: FunctionId) {
    let mut checker = Checker {
        module: sema.functions[root].module,
        owner: sema.functions[root].owner,
        is_borrowed: false,
        nested_defaults: 0,
        frame: Frame::new(sema, root),
        sema,
        root,
        outer_frames: Vec::new(),
        scopes: Default::default(),
        flow: Default::default(),
        read: Default::default(),
        being_bound: Vec::new(),
        assigned_copies: Default::default(),
        initialized: Default::default(),
        mixed_dicts: Vec::new(),
        lenient: false,
        forwarded: None,
        diagnostics: Vec::new(),
        uses: Vec::new(),
    };
    checker.body(None);
    checker.report_mixed_dicts();
    let Checker { diagnostics, uses, .. } = checker;
    if let Role::Initializer(global) = sema.functions[root].role {
        sema.widen(Inferred::Global(global), sema.functions[root].inferred);
    }
    (sema.functions[root].diagnostics, sema.functions[root].uses) = (diagnostics, uses);
}

impl Frame {
    fn new(sema: &mut Sema, function: FunctionId) -> Self {
        Self {
            function,
            result: sema.signature(function).result,
            returned: Type::Never,
            captures: Vec::new(),
            jumps: Default::default(),
            labels: Default::default(),
            stray_gotos: Vec::new(),
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn is_top_level(&self) -> bool {
        matches!(self.sema.functions[self.frame.function].role, Role::TopLevel)
    }

    /// Whether there is no caller to give a result to.
    pub(super) fn ends_program(&self) -> bool {
        self.is_top_level() && !self.sema.is_formula(self.frame.function)
    }

    fn body(&mut self, own_name: Option<LocalId>) {
        let function = self.frame.function;
        let (syntax, signature) =
            (self.sema.functions[function].syntax.clone(), self.sema.signature(function));
        let Some((block, syntax_errors)) = syntax.body.block() else { return };
        self.diagnostics.extend_from_slice(syntax_errors);
        if let Some(attribute) = syntax.attribute("thread")
            && !self.sema.settings.target.is_native()
        {
            self.unsupported("`@thread`", attribute.name.span);
        }

        self.scopes.open();
        let (mut parameters, mut defaults) = (Vec::new(), Vec::new());
        for (written, parameter) in syntax.parameters.iter().zip(&signature.parameters) {
            defaults.push(written.default.as_ref().map(|default| {
                let check = |checker: &mut Self| checker.expression_as(default, parameter.ty);
                self.perhaps(|checker| checker.enclosed("a default", check))
            }));
            let local = self.declare(
                &written.name,
                Declaration { ty: Some(parameter.ty), mutable: true, warns_if_unused: false },
            );
            self.sema.locals[local].annotated = written.ty.is_some();
            parameters.push(local);
        }
        let value = if self.is_top_level() {
            self.top_level(&parameters, block.span)
        } else if syntax.attribute("naked").is_some() {
            self.naked_body(block, &parameters)
        } else {
            self.block(block)
        };
        let mut value = self.returned(value);
        self.close_scope();
        self.report_stray_gotos();
        if syntax.attribute("tailcall").is_some() {
            mark_tail_calls(&mut value, function, true);
        }
        self.sema.widen(Inferred::Result(function), self.frame.returned);
        let (captures, has_labels) = (self.frame.captures.clone(), !self.frame.labels.is_empty());
        self.sema.functions[function].body =
            Some(Rc::new(Body { parameters, defaults, captures, own_name, has_labels, value }));
    }

    /// Has `value` meet the result type, or add to it.
    pub(super) fn returned(&mut self, mut value: Expr) -> Expr {
        match self.frame.result {
            Some(Type::Nil | Type::Never) => value,
            Some(declared) => {
                if !declared.admits_nil() {
                    let name = Expr::text(
                        &self.sema.functions[self.frame.function].syntax.name.text,
                        value.span,
                    );
                    panic_without_value(&mut value, &name);
                }
                self.coerce(value, declared)
            }
            None => {
                self.frame.returned = self.sema.join(self.frame.returned, value.ty);
                value
            }
        }
    }

    /// The function for a lambda or a local `fn`: the same one in each pass.
    pub(super) fn nested_function(&mut self, syntax: &Rc<ast::Function>) -> FunctionId {
        let key = (node(&**syntax), self.frame.function);
        if let Some(&known) = self.sema.memo.closures.get(&key) {
            return known;
        }
        // The analysis of effects must come upon it.
        if !syntax.attributes.is_empty() {
            self.sema.abandon_trace();
        }
        let around = &self.sema.functions[self.root];
        let closure = Function {
            name: format!("{}.{}", around.name, syntax.name).into(),
            owner: self.owner,
            ..Function::new(syntax, self.module, Role::Nested(self.root))
        };
        let function = self.sema.add_closure(closure, self.root);
        self.sema.memo.closures.insert(key, function);
        function
    }

    pub(super) fn closure(
        &mut self,
        syntax: &Rc<ast::Function>,
        own_name: Option<LocalId>,
        span: Span,
    ) -> Expr {
        let function = self.nested_function(syntax);
        let outer = std::mem::replace(&mut self.frame, Frame::new(self.sema, function));
        self.outer_frames.push(outer);
        let facts = self.flow.facts.clone();
        self.repeatedly(node(&**syntax), |checker| checker.body(own_name));
        self.flow.facts = facts;
        self.outer_frames.pop().into_iter().for_each(|outer| self.frame = outer);
        Expr::new(Type::Function, span, ExprKind::Function(function))
    }

    /// All files' statements, then `main`. Its value is the exit status.
    /// A formula's value is that of its last statement.
    fn top_level(&mut self, parameters: &[LocalId], span: Span) -> Expr {
        let mut statements = self.start_formula(parameters, span);
        let top_level = self.sema.modules.top_levels[&self.root].clone();
        self.initialized.extend(self.sema.globals.keys().take(top_level.settled_globals));
        for (module, statement) in &top_level.statements {
            self.module = *module;
            match &statement.kind {
                ast::StmtKind::Binding(binding) => self.global_binding(binding, &mut statements),
                _ => self.statement(statement, &mut statements),
            }
        }
        self.module = top_level.entry;
        if self.sema.is_formula(self.root) {
            return Expr::block(statements, span);
        }
        if self.sema.modules[self.module].is_input {
            let last = top_level.statements.last().filter(|(module, _)| *module == self.module);
            return self.end_input(last.map(|(_, statement)| &**statement), statements, span);
        }
        let status = match self.main_to_call() {
            Some(main) => {
                self.call_function(main, None, Vec::new(), self.sema.functions[main].span())
            }
            None => Expr::nil(span),
        };
        statements.push(self.exit_status(status));
        Expr::block(statements, span)
    }

    /// Moves a formula's parameters to their globals, and puts the parameters out of sight. The
    /// tasks that an earlier run has left never run.
    fn start_formula(&mut self, parameters: &[LocalId], span: Span) -> Vec<Expr> {
        let formula = self.sema.formula.as_ref().filter(|formula| formula.function == self.root);
        let Some(globals) = formula.map(|it| it.bindings.clone()) else { return Vec::new() };
        let mut stores = Vec::new();
        for (&parameter, global) in parameters.iter().zip(globals) {
            let value = self.read_local(parameter, span);
            stores.push(self.store_global(global, value));
        }
        self.close_scope();
        self.scopes.open();
        stores.push(self.call_internal("std.internal.tasks", "drop_queued", Vec::new(), span));
        stores
    }

    /// An input at a prompt shows the value of its last statement, and calls no `main`.
    fn end_input(
        &mut self,
        last: Option<&ast::Stmt>,
        mut statements: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let is_shown = |value: &mut Expr| last.is_some_and(is_a_question) && value.ty != Type::Nil;
        if let Some(value) = statements.pop_if(is_shown) {
            let value = self.coerce(value, Type::Any);
            statements.push(Expr::runtime("write_answer", vec![value], Type::Nil, span));
        }
        statements.push(Expr::int(Sema::INPUT_FINISHED.into(), span));
        Expr::block(statements, span)
    }

    fn main_to_call(&mut self) -> Option<FunctionId> {
        let entry = &self.sema.modules[self.module];
        let Some(&Entity::Function(main)) = entry.declarations.get("main") else { return None };
        let is_free = entry.form == Form::File
            && self.sema.formula.is_none()
            && !self.sema.modules.has_main_block
            && !self.uses.contains(&Entity::Function(main));
        if is_free && !self.sema.signature(main).accepts(0) {
            let error = Diagnostic::error(
                Code::InvalidDeclaration,
                self.sema.functions[main].span(),
                "`main` takes no arguments",
            );
            self.fail(error.hint("`argc()` and `argv(i)` give those of the program"));
            return None;
        }
        is_free.then_some(main)
    }

    pub(super) fn exit_status(&mut self, value: Expr) -> Expr {
        let span = value.span;
        match value.ty {
            Type::Int(_) | Type::Constants(_) | Type::Never => value.convert(Type::INT),
            Type::Any | Type::Nullable(_) | Type::Group(_) | Type::Record(RecordId::RESULT, _) => {
                Expr::runtime("exit_status", vec![value], Type::INT, span)
            }
            _ => Expr::int(0, span).after(vec![value]),
        }
    }
}

/// Whether someone who types this wants to see its value. That of `print` is 0, and branches mostly
/// end in such calls.
fn is_a_question(statement: &ast::Stmt) -> bool {
    let ast::StmtKind::Expr(expr) = &statement.kind else { return false };
    match &expr.kind {
        ast::ExprKind::Postfix(callee, _) => {
            !callee.as_name().is_some_and(|name| matches!(name.text.as_str(), "print" | "eprint"))
        }
        kind => !matches!(kind, ast::ExprKind::If(_) | ast::ExprKind::Match(_)),
    }
}

/// Ends in a panic each way through `result` that gives no value.
fn panic_without_value(result: &mut Expr, function: &Expr) {
    if result.ty == Type::Nil
        && !matches!(result.kind, ExprKind::Nil)
        && result.tails_mut().is_empty()
    {
        let panic =
            Expr::runtime("ended_without_value", vec![function.clone()], Type::Never, result.span);
        *result = panic.after(vec![std::mem::replace(result, Expr::nil(function.span))]);
    }
    result.tails_mut().into_iter().for_each(|tail| panic_without_value(tail, function));
}

fn mark_tail_calls(expr: &mut Expr, function: FunctionId, is_tail: bool) {
    match &mut expr.kind {
        ExprKind::Call(call) => call.is_tail = is_tail && call.function == function,
        ExprKind::Return(value) => mark_tail_calls(value, function, true),
        ExprKind::Block(statements) => {
            let last = statements.len().saturating_sub(1);
            statements.iter_mut().enumerate().for_each(|(at, statement)| {
                mark_tail_calls(statement, function, is_tail && at == last)
            });
        }
        ExprKind::If(..) => expr
            .tails_mut()
            .into_iter()
            .for_each(|branch| mark_tail_calls(branch, function, is_tail)),
        ExprKind::Loop(parts) => mark_tail_calls(&mut parts[1], function, false),
        _ => {}
    }
}

//! Assignment to variables, elements, fields and raw memory.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast::{self, BinaryOp, StepKind, UnaryOp};

use super::names::Declaration;
use super::postfix::Head;
use super::{Checker, count};
use crate::entities::Entity;
use crate::tree::{Expr, ExprKind};
use crate::{GlobalId, LocalId, Type};

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn assignment(&mut self, assign: &ast::Assign, span: Span) -> Expr {
        let mut before = Vec::new();
        let stored = match &assign.place.kind {
            ast::ExprKind::Name(name) => {
                let value =
                    self.new_value(assign, span, |checker| checker.expression(&assign.place));
                self.assign_name(name, value)
            }
            ast::ExprKind::Unary(UnaryOp::Deref, pointer) => {
                let mut pointer = self.expression(pointer);
                if assign.op.is_some() {
                    pointer = self.temporary(pointer, &mut before);
                }
                let value = self
                    .new_value(assign, span, |checker| checker.dereference(pointer.clone(), span));
                self.store_through(pointer, value, span)
            }
            ast::ExprKind::Postfix(base, steps) if let Some((last, steps)) = steps.split_last() => {
                let head = self.chain(base, steps, Some(last), &mut before);
                self.assign_step(head, last, assign, &mut before)
            }
            _ => Expr::diverging(Vec::new(), span),
        };
        stored.after(before)
    }

    /// What the assignment stores. `current` reads the place, for `op=`.
    fn new_value(
        &mut self,
        assign: &ast::Assign,
        span: Span,
        current: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let Some(op) = assign.op else { return self.expression(&assign.value) };
        let left = current(self);
        let right = self.expression(&assign.value);
        self.binary(op, left, right, span)
    }

    fn assign_step(
        &mut self,
        head: Head,
        step: &ast::Step,
        assign: &ast::Assign,
        before: &mut Vec<Expr>,
    ) -> Expr {
        let span = step.span;
        if let (Head::Module(module, written), StepKind::Member(member)) = (&head, &step.kind) {
            let Some(Entity::Global(global)) =
                self.sema.member_of(*module, &member.name.text, self.module)
            else {
                return self.error(
                    Code::Immutable,
                    span,
                    format!("`{written}` has no variable `{}`", member.name),
                );
            };
            let value = self.new_value(assign, span, |checker| checker.read_global(global, span));
            return self.assign_global(global, value, span);
        }
        let mut target = self.value(head, span);
        if assign.op.is_some() {
            target = self.temporary(target, before);
        }
        match &step.kind {
            StepKind::Index(index) => {
                let mut index = self.expression(index);
                if assign.op.is_some() {
                    // The key that is read must be the one that is stored.
                    if let dict @ Type::Dict(_) = self.sema.without_nil(target.ty) {
                        index = self.coerce_stored(index, self.sema.argument(dict, 0));
                    }
                    index = self.temporary(index, before);
                }
                let value = self.new_value(assign, span, |checker| {
                    checker.current_element(target.clone(), index.clone(), assign.op, span)
                });
                self.set_index(target, index, value, span)
            }
            StepKind::Member(member) => {
                let value = self.new_value(assign, span, |checker| {
                    checker.current_field(target.clone(), &member.name, assign.op, span)
                });
                self.set_member(target, &member.name, value, span)
            }
            _ => Expr::diverging(Vec::new(), span),
        }
    }

    /// `+=` and `-=` start from 0 for a key that a dict lacks.
    pub(super) fn current_element(
        &mut self,
        container: Expr,
        index: Expr,
        op: Option<BinaryOp>,
        span: Span,
    ) -> Expr {
        let container = self.unwrapped(container);
        let may_be_dict = container.ty.is_dynamic() || matches!(container.ty, Type::Dict(_));
        let element = self.sema.argument(container.ty, 1);
        if may_be_dict
            && matches!(op, Some(BinaryOp::Add | BinaryOp::Subtract))
            && self.sema.is_assignable(Type::INT, element)
        {
            self.forbid_declared_any(&container, "indexing");
            return match container.ty {
                Type::Dict(_) => Expr::runtime(
                    "dict_get",
                    vec![container, index, Expr::int(0, span)],
                    element,
                    span,
                ),
                _ => Expr::runtime("index_read_or_zero", vec![container, index], element, span),
            };
        }
        self.index(container, index, span)
    }

    #[inline(never)]
    pub(super) fn multiple_assignment(
        &mut self,
        names: &[ast::Name],
        values: &[ast::Expr],
        span: Span,
    ) -> Expr {
        let mut statements = Vec::new();
        let mut values: Vec<_> = values.iter().map(|value| self.expression(value)).collect();
        if names.len() != values.len() {
            let error = Diagnostic::error(
                Code::ValueCount,
                span,
                format!("{} but {}", count(names.len(), "name"), count(values.len(), "value")),
            );
            values = vec![
                self.fail(
                    error.hint("to unpack a list or a tuple, write `def [a, b] = value`")
                );
                names.len()
            ];
        }
        let values: Vec<_> =
            values.into_iter().map(|value| self.temporary(value, &mut statements)).collect();
        for (name, value) in names.iter().zip(values) {
            let stored = self.assign_name(name, value);
            statements.push(stored);
        }
        Expr::block(statements, span)
    }

    fn assign_name(&mut self, name: &ast::Name, value: Expr) -> Expr {
        self.probe_name(name);
        if let Some(local) = self.scopes.find(&name.text) {
            self.sema.note_subject(name, crate::Subject::Local(local));
            return self.assign_local(local, value, name.span);
        }
        let declares_global = self.is_top_level() && self.scopes_are_outermost();
        let found = if declares_global {
            self.sema.lookup(self.module, &name.text)
        } else {
            self.lookup(&name.text)
        };
        match found {
            Ok(Entity::Global(global))
                if self.in_library() || !self.sema.globals[global].name.span.file.is_library() =>
            {
                self.sema.note_entity(name, Entity::Global(global));
                self.assign_global(global, value, name.span)
            }
            Ok(other) if declares_global => {
                let error = Diagnostic::error(
                    Code::Immutable,
                    name.span,
                    format!("`{name}` is immutable: it is not a variable"),
                );
                self.fail(error.related(self.sema.span_of(other), "declared here"))
            }
            _ => self.bind(
                name,
                Declaration { ty: None, mutable: true, warns_if_unused: true },
                value,
            ),
        }
    }

    fn immutable(&mut self, name: &str, declared: Span, span: Span) -> Expr {
        let error = Diagnostic::error(Code::Immutable, span, format!("`{name}` is immutable"));
        self.fail(
            error
                .related(declared, "declared here")
                .hint("a binding made with `mut` can be assigned"),
        )
    }

    fn assign_global(&mut self, id: GlobalId, value: Expr, span: Span) -> Expr {
        let global = &self.sema.globals[id];
        if self.sema.is_binding(id) {
            let message = format!("`{}` is immutable: it is a binding", global.name);
            let error = Diagnostic::error(Code::Immutable, span, message);
            return self.fail(error.hint("copy it to a `mut` of another name"));
        }
        if !global.mutable {
            return self.immutable(&global.name.text.clone(), global.name.span, span);
        }
        self.may_resize_anything();
        self.store_global(id, value)
    }

    fn assign_local(&mut self, id: LocalId, mut value: Expr, span: Span) -> Expr {
        let local = &mut self.sema.locals[id];
        if !local.mutable {
            let (name, declared) = (local.name.clone(), local.span);
            return self.immutable(&name, declared, span);
        }
        let is_news = !std::mem::replace(&mut local.reassigned, true);
        // A read that has trusted a test for `nil` may come after this, by way of a call.
        let was_trusted =
            is_news && matches!(local.ty, Type::Nullable(_)) && self.read.contains(&id);
        if local.owner != self.frame.function {
            self.assigned_copies.entry(id).or_insert(span);
        }
        let (ty, annotated, assigned) = (local.ty, local.annotated, value.ty);
        if was_trusted {
            self.sema.check_again(self.root);
        }
        if annotated {
            value = self.coerce(value, ty);
        } else {
            self.widen_local(id, value.ty);
        }
        self.capture(id);
        self.learn_of_assignment(id, &value, assigned);
        value.wrap(Type::Nil, |value| ExprKind::SetLocal(id, value))
    }
}

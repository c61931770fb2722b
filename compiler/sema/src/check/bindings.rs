//! `def` and `mut`.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast::{self, Binding, Target};

use super::facts::Variable;
use super::names::{Declaration, variable_type};
use super::{Checker, count};
use crate::entities::Entity;
use crate::infer::Inferred;
use crate::tree::{Expr, ExprKind};
use crate::{GlobalId, Type};

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn local_binding(&mut self, binding: &Binding, out: &mut Vec<Expr>) {
        self.binding(binding, out, |checker, target, ty, value| {
            checker.bind(
                &target.name,
                Declaration { ty, mutable: binding.mutable, warns_if_unused: true },
                value,
            )
        });
    }

    pub(super) fn global_binding(&mut self, binding: &Binding, out: &mut Vec<Expr>) {
        self.binding(binding, out, |checker, target, ty, mut value| {
            if let Some(ty) = ty {
                value = checker.coerce(value, ty);
            }
            match checker.sema.declared_around(checker.module, &target.name.text) {
                Some(Entity::Global(global)) => checker.store_global(global, value),
                _ => Expr::block(Vec::new(), value.span).after(vec![value]),
            }
        });
    }

    pub(super) fn store_global(&mut self, global: GlobalId, value: Expr) -> Expr {
        let modules = &self.sema.modules;
        let is_own =
            modules.file_of(self.sema.globals[global].module) == modules.file_of(self.module);
        let assigned = value.ty;
        let value = if is_own && self.sema.declared_type(global).is_none() {
            let value = self.keeping_miss(Variable::Global(global), value);
            self.sema.widen(Inferred::Global(global), variable_type(value.ty));
            value
        } else {
            let ty = self.global_type(global);
            if ty == Type::Never { value } else { self.coerce(value, ty) }
        };
        self.uses.push(Entity::Global(global));
        self.learn_of_global(global, &value);
        self.learn_of_nil(Variable::Global(global), assigned, false);
        if self.is_top_level() && self.scopes_are_outermost() {
            self.initialized.insert(global);
        }
        value.wrap(Type::Nil, |value| ExprKind::SetGlobal(global, value))
    }

    /// Works out the value of each target, and has `store` bind it.
    fn binding(
        &mut self,
        binding: &Binding,
        out: &mut Vec<Expr>,
        mut store: impl FnMut(&mut Self, &Target, Option<Type>, Expr) -> Expr,
    ) {
        let (targets, values) = (&binding.targets, &binding.values);
        let shared = match &values[..] {
            [only] if binding.unpacks || targets.len() > 1 => {
                let value = self.expression(only);
                self.warn_if_not_unpacked(binding, &value);
                Some(self.temporary(value, out))
            }
            _ if values.is_empty() || values.len() == targets.len() => None,
            _ => Some(self.error(
                Code::ValueCount,
                binding.span,
                format!("{} but {}", count(targets.len(), "name"), count(values.len(), "value")),
            )),
        };
        out.push(Expr::block(Vec::new(), binding.span));
        for (index, target) in targets.iter().enumerate() {
            let span = target.name.span;
            let ty = target.ty.as_ref().map(|written| self.resolve_type(written));
            let value = match (&shared, values.get(index)) {
                (Some(whole), _) if binding.unpacks => {
                    self.index(whole.clone(), Expr::literal(index.into(), span), span)
                }
                (Some(shared), _) => shared.clone(),
                (None, Some(value)) => {
                    self.being_bound.push(target.name.text.clone());
                    let value = self.expression(value);
                    self.being_bound.pop();
                    value
                }
                (None, None) => self.zero(ty.unwrap_or(Type::INT), span),
            };
            let statement = store(self, target, ty, value);
            out.push(statement);
        }
    }

    fn warn_if_not_unpacked(&mut self, binding: &Binding, value: &Expr) {
        let may_be_pair =
            value.ty == Type::Any || matches!(value.ty, Type::List(_) | Type::Tuple(_));
        if !binding.unpacks && may_be_pair {
            let names: Vec<_> =
                binding.targets.iter().map(|target| target.name.text.as_str()).collect();
            let span = binding.targets[0].name.span.to(binding.targets[names.len() - 1].name.span);
            let unpacking = format!("[{}]", names.join(", "));
            let warning = Diagnostic::warning(
                Code::NotUnpacked,
                span,
                "each of these names gets the whole value",
            );
            self.diagnostics.push(
                warning.hint(format!("to unpack it, write `{unpacking}`")).replace_with(&unpacking),
            );
        }
    }

    /// What a binding without a value starts as.
    pub(super) fn zero(&mut self, ty: Type, span: Span) -> Expr {
        let kind = match ty {
            Type::Bool => ExprKind::Bool(false),
            Type::Str => return Expr::text("", span),
            Type::Char => ExprKind::Str([0].into()),
            Type::List(_) => ExprKind::List(Vec::new()),
            Type::Dict(_) => ExprKind::Dict(Vec::new()),
            Type::Set(_) => ExprKind::Set(Vec::new()),
            Type::Tuple(_) => ExprKind::Tuple(Vec::new()),
            Type::Bytes => ExprKind::Runtime("bytes_literal", vec![Expr::text("", span)]),
            _ if ty != Type::Any && ty.admits_nil() => return Expr::nil(span).convert(ty),
            _ if self.sema.is_assignable(Type::INT, ty) => {
                return self.coerce(Expr::literal(0.into(), span), ty);
            }
            _ => {
                let name = self.sema.type_name(ty);
                let error = Diagnostic::error(
                    Code::TypeMismatch,
                    span,
                    format!("`{name}` has no zero to start from"),
                );
                return self.fail(error.hint(format!("give it a value, or the type `?{name}`")));
            }
        };
        Expr::new(ty, span, kind)
    }

    /// `with T x = v { body }`
    #[inline(never)]
    pub(super) fn with(&mut self, syntax: &ast::Scoped, span: Span) -> Expr {
        let (ty, value) = (self.resolve_type(&syntax.ty), self.expression(&syntax.value));
        self.scoped(|checker| {
            let bound = checker.bind(
                &syntax.name,
                Declaration { ty: Some(ty), mutable: false, warns_if_unused: false },
                value,
            );
            let ExprKind::Let(local, _) = bound.kind else { return bound };
            let cleanup = checker.defer(span, |checker| {
                let resource = checker.read_local(local, syntax.name.span);
                checker.cleanup(resource, syntax.ty.span)
            });
            checker.block(&syntax.body).after(vec![bound, cleanup])
        })
    }

    fn cleanup(&mut self, resource: Expr, span: Span) -> Expr {
        let close = ast::Name { text: "close".into(), span };
        if resource.ty.is_pointer() {
            return Expr::runtime("raw_free", vec![resource], Type::Nil, span);
        }
        if let Some(method) = self.static_method(resource.ty, "close", None) {
            return self.call_function(method, None, vec![resource.into()], span);
        }
        if self.scopes.find("close").is_none() && self.lookup("close").is_err() {
            let message =
                format!("`with` cannot clean up a value of `{}`", self.sema.type_name(resource.ty));
            return self.fail(
                Diagnostic::error(Code::UnknownMember, span, message)
                    .hint("give the type a method `close`, or declare a function `close`"),
            );
        }
        let head = self.head(&close);
        self.call(head, vec![resource.into()], span)
    }
}

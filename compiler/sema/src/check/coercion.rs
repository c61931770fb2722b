//! Assignability: what happens when a value meets a declared type.

use nytrix_base::{Code, Diagnostic};
use nytrix_syntax::ast;

use super::Checker;
use crate::tree::{Expr, ExprKind};
use crate::{Group, Sema, Type};

impl Sema<'_> {
    /// Whether the types allow it, perhaps with a check at run time.
    pub(crate) fn is_assignable(&self, from: Type, to: Type) -> bool {
        match (from, to) {
            (Type::Never, _) | (_, Type::Any) => true,
            _ if from == to => true,
            (_, Type::Proof) => false,
            (Type::Any | Type::Parameter(_), _) | (_, Type::Parameter(_)) => true,
            (Type::Nil, _) => to.admits_nil() && !matches!(to, Type::Brand(_)),
            (_, Type::Nullable(_)) => {
                self.is_assignable(self.without_nil(from), self.without_nil(to))
            }
            (Type::Nullable(_), _) | (_, Type::Brand(_)) => false,
            (Type::Brand(_), _) => true,
            (Type::Group(group), _) => {
                group.members().iter().any(|&member| self.is_assignable(member, to))
            }
            (_, Type::Group(group)) => group.admits(from),
            (Type::Bigint, _) => to.is_number(),
            (Type::Float(_), _) => matches!(to, Type::Float(_)),
            (Type::Constants(_), Type::Constants(_)) | (Type::Proof, _) => false,
            _ if from.as_int().is_some() => to.is_number() || to == Type::Bigint,
            (Type::Char, Type::Str) => true,
            _ if from.is_pointer() => to.is_pointer(),
            _ => from.bare() == to.bare() && self.arguments_agree(from, to),
        }
    }

    fn arguments_agree(&self, from: Type, to: Type) -> bool {
        let admits = |wide: Type, narrow: Type| match wide {
            Type::Any | Type::Never => true,
            Type::Group(group) => group.admits(narrow),
            _ => false,
        };
        (0..self.arguments(from).len().max(self.arguments(to).len())).all(|index| {
            let (a, b) = (self.argument(from, index), self.argument(to, index));
            admits(a, b) || admits(b, a) || (a.bare() == b.bare() && self.arguments_agree(a, b))
        })
    }
}

fn is_dict_read(read: &Expr) -> bool {
    matches!(&read.kind, ExprKind::Index(parts) if matches!(parts[0].ty, Type::Dict(_)))
}

/// Whether `expr` checks a read from a typed dict, or a `pop`, which give `nil` for a miss.
pub(super) fn may_miss(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Convert(read) if is_dict_read(read))
        || (expr.ty != Type::Any && expr.tolerant_call().is_some())
}

/// A global that was tested for `nil` is checked again, since any call may have cleared it.
fn is_narrowed_global(read: &Expr, to: Type) -> bool {
    matches!(read.kind, ExprKind::Global(_) | ExprKind::UnsureGlobal(_))
        && matches!(read.ty, Type::Nullable(_))
        && !to.admits_nil()
}

/// Undoes either check, where `nil` is welcome.
pub(super) fn allowing_missing(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Convert(read) if is_dict_read(&read) || is_narrowed_global(&read, expr.ty) => {
            *read
        }
        kind => {
            let expr = Expr { kind, ..expr };
            expr.tolerant_call().unwrap_or(expr)
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn expression_as(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        let value = self.expression(expr);
        self.coerce(value, ty)
    }

    pub(super) fn coerce(&mut self, mut value: Expr, to: Type) -> Expr {
        if to.admits_nil() {
            value = allowing_missing(value);
        }
        if to == Type::Any
            || (matches!(to, Type::Dict(_)) && self.sema.argument(to, 1) == Type::Any)
        {
            self.mixed_dicts.retain(|span| *span != value.span);
        }
        if value.ty == Type::Never || value.ty == to {
            return value;
        }
        // Each branch meets the type for itself, which keeps `c ? 1 : 2.5` from being boxed.
        let tails = value.tails_mut();
        if !tails.is_empty() {
            for tail in tails {
                let span = tail.span;
                *tail = self.coerce(std::mem::replace(tail, Expr::nil(span)), to);
            }
            return Expr { ty: to, ..value };
        }
        let target = self.sema.without_nil(to);
        if value.ty.bare() == target.bare() && self.coerce_parts(&mut value, target) {
            return Expr { ty: target, ..value }.convert(to);
        }
        self.coerce_whole(value, to)
    }

    /// For a literal container or variant, has each part meet its own type.
    fn coerce_parts(&mut self, literal: &mut Expr, to: Type) -> bool {
        let parts: Vec<(&mut Expr, Type)> = match &mut literal.kind {
            ExprKind::List(items) | ExprKind::Set(items) => {
                items.iter_mut().map(|item| (item, self.sema.argument(to, 0))).collect()
            }
            ExprKind::Dict(items) => items
                .iter_mut()
                .zip(0..)
                .map(|(item, at)| (item, self.sema.argument(to, at % 2)))
                .collect(),
            ExprKind::Tuple(items)
                if self.sema.arguments(to).len() <= 1
                    || self.sema.arguments(to).len() == items.len() =>
            {
                items
                    .iter_mut()
                    .zip(0..)
                    .map(|(item, at)| (item, self.sema.argument(to, at)))
                    .collect()
            }
            ExprKind::Construct(record, variant, fields) => {
                let declared = &self.sema.variants(*record)[*variant].fields;
                fields
                    .iter_mut()
                    .map(|(value, index)| (value, self.sema.substitute(declared[*index].ty, to)))
                    .collect()
            }
            _ => return false,
        };
        for (part, ty) in parts.into_iter().filter(|(_, ty)| *ty != Type::Any) {
            let span = part.span;
            *part = self.coerce(std::mem::replace(part, Expr::nil(span)), ty);
        }
        true
    }

    fn coerce_whole(&mut self, value: Expr, to: Type) -> Expr {
        let target = self.sema.without_nil(to);
        let is_inferred_call = matches!(&value.kind, ExprKind::Call(call) if self.sema.signature(call.function).result.is_none());
        match (&value.kind, target) {
            (ExprKind::IntLiteral(literal), Type::Int(int)) if int.holds(literal) => {
                let bits = i128::try_from(literal).unwrap_or(0) as i64;
                return Expr::new(target, value.span, ExprKind::Int(bits)).convert(to);
            }
            (ExprKind::IntLiteral(literal), Type::Int(int)) if !self.lenient => {
                let error = Diagnostic::error(
                    Code::TypeMismatch,
                    value.span,
                    format!("{literal} does not fit `{int}`"),
                );
                return self.fail(error.hint(format!(
                    "`{int}` goes from {} to {}",
                    int.min(),
                    int.max()
                )));
            }
            (ExprKind::Str(text), Type::Char)
                if String::from_utf8_lossy(text).chars().count() == 1 =>
            {
                return Expr { ty: Type::Char, ..value }.convert(to);
            }
            // An element of a string is a `str`, and only the run can tell its length.
            (ExprKind::Index(_) | ExprKind::Local(_), Type::Char) if value.ty == Type::Str => {
                return value.convert(to);
            }
            (ExprKind::Tuple(items), Type::Tuple(_)) if !self.lenient => {
                let message = format!(
                    "expected `{}`, found a tuple of {}",
                    self.sema.type_name(to),
                    items.len()
                );
                return self.error(Code::TypeMismatch, value.span, message);
            }
            _ => {}
        }
        let given = if self.is_text_from_c(&value) { Type::Str } else { value.ty };
        if self.sema.is_assignable(given, to) {
            return value.convert(to);
        }
        // What has no value is not written `nil`: it is found out when it happens.
        let has_no_value = value.ty == Type::Nil && !matches!(value.kind, ExprKind::Nil);
        let is_cut =
            is_inferred_call && matches!(value.ty, Type::Float(_)) && target.as_int().is_some();
        if self.lenient || has_no_value || is_cut {
            return value.convert(Type::Any).convert(to);
        }
        let error = self.mismatch(&value, to);
        self.fail(error)
    }

    fn mismatch(&self, value: &Expr, to: Type) -> Diagnostic {
        let (found, wanted) = (self.sema.type_name(value.ty), self.sema.type_name(to));
        let error = Diagnostic::error(
            Code::TypeMismatch,
            value.span,
            format!("expected `{wanted}`, found `{found}`"),
        );
        match (value.ty, to) {
            (Type::Nil, _) => error.hint(format!("`?{wanted}` also admits `nil`")),
            (Type::Nullable(_), _)
                if self.sema.is_assignable(self.sema.without_nil(value.ty), to) =>
            {
                error.hint(match value.kind {
                    ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::UnsureGlobal(_) => "it may be `nil`: test it with `!= nil`, or give a fallback with `??`",
                    _ => "it may be `nil`, and a test narrows only a variable: bind it with `def`, then test that",
                })
            }
            (Type::Float(_) | Type::Bool | Type::Str, Type::Int(_)) => {
                error.hint("`int(x)` converts it")
            }
            (_, Type::Str) => error.hint("`str(x)` gives its text"),
            (_, Type::Bool) => error.hint("`bool(x)` tells whether it is truthy"),
            (_, Type::Brand(_)) => error.hint(format!("`{wanted}(x)` gives it that type")),
            (Type::Dict(_), Type::Set(_)) => error.hint("`{}` is a dict; an empty set is `set()`"),
(_, Type::Proof) => error.hint("only `prove(condition)` gives a proof"),
            _ => error,
        }
    }

    /// An operand that may be `nil` is used as its other type, and panics if it is not.
    pub(super) fn unwrapped(&mut self, value: Expr) -> Expr {
        let ty = self.sema.without_nil(value.ty);
        value.convert(ty)
    }

    /// Under `--strict-types`, refuses this use of a variable that is declared `any`.
    pub(super) fn forbid_declared_any(&mut self, value: &Expr, what: &str) {
        let is_declared = match value.kind {
            ExprKind::Local(local) => self.sema.locals[local].annotated,
            ExprKind::Global(global) | ExprKind::UnsureGlobal(global) => {
                self.sema.globals[global].annotation.is_some()
            }
            _ => false,
        };
        let is_loose = value.ty == Type::Any || (value.ty == Type::Function && what == "a call");
        if self.sema.settings.strict_types
            && is_declared
            && is_loose
            && !self.in_library()
            && !self.lenient
        {
            let message = format!(
                "strict types forbid {what} on a value declared `{}`",
                self.sema.type_name(value.ty)
            );
            self.fail(
                Diagnostic::error(Code::Strict, value.span, message)
                    .hint("bind it to a name with a narrower type first"),
            );
        }
    }

    pub(super) fn report_mixed_dicts(&mut self) {
        for span in std::mem::take(&mut self.mixed_dicts) {
            let error = Diagnostic::error(
                Code::Strict,
                span,
                "strict types forbid a dict whose values have different types",
            );
            self.fail(error.hint("give it to a declared `any` or `dict<K, any>`"));
        }
    }
}

pub(super) const NUMBER: Type = Type::Group(Group::Number);

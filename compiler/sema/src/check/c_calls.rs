//! The arguments of a C function. Those that lowering turns into addresses keep their own types.

use nytrix_base::{Code, Diagnostic, Span};

use super::Checker;
use super::coercion::allowing_missing;
use crate::tree::{Expr, ExprKind};
use crate::{CType, FunctionId, Role, Type};

impl Checker<'_, '_> {
    /// An error, if `function` has a type that C lacks.
    pub(super) fn refuse_for_c(&mut self, function: FunctionId, span: Span) -> Option<Expr> {
        let error = self.sema.c_signature(function).err()?;
        Some(self.fail(match self.sema.functions[function].is_library() {
            true => Diagnostic { span: Some(span), ..error },
            false => error.related(span, "needed here"),
        }))
    }

    /// The types of a variadic call's arguments decide how it is made.
    pub(super) fn refuse_as_value(&mut self, function: FunctionId, span: Span) -> Option<Expr> {
        if !self.sema.is_c_function(function) || !self.sema.signature(function).variadic {
            return None;
        }
        let name = &self.sema.functions[function].name;
        let message = format!("the variadic extern `{name}` can only be called");
        let error = Diagnostic::error(Code::NotAValue, span, message);
        Some(self.fail(error.hint("call it from a lambda")))
    }

    /// Each argument comes and goes with its parameter.
    pub(super) fn c_arguments(
        &mut self,
        function: FunctionId,
        bound: Vec<(Expr, usize)>,
    ) -> Vec<(Expr, usize)> {
        let declared = self.sema.signature(function);
        let Ok(in_c) = self.sema.c_signature(function) else { return bound };
        let check = |(value, index): (Expr, usize)| {
            let wanted = in_c.parameters.get(index).copied();
            (self.c_argument(value, wanted, declared.parameters[index].ty), index)
        };
        bound.into_iter().map(check).collect()
    }

    /// `wanted` is absent for the list of the variadic arguments.
    fn c_argument(&mut self, value: Expr, wanted: Option<CType>, ty: Type) -> Expr {
        match (wanted, value) {
            (None, Expr { kind: ExprKind::List(items), ty, span }) => {
                let items = items.into_iter().map(|item| self.variadic_for_c(item)).collect();
                Expr::new(ty, span, ExprKind::List(items))
            }
            (Some(CType::Function), value) => self.function_for_c(allowing_missing(value)),
            (Some(CType::Scalar(_)), value) if ty.is_pointer() && self.has_contents(value.ty) => {
                allowing_missing(value)
            }
            (_, value) => self.coerce(value, ty),
        }
    }

    fn has_contents(&self, ty: Type) -> bool {
        ty.is_dynamic() || matches!(self.sema.without_nil(ty), Type::Str | Type::Char | Type::Bytes)
    }

    fn variadic_for_c(&mut self, value: Expr) -> Expr {
        match self.sema.without_nil(value.ty) {
            Type::Function => self.function_for_c(value),
            Type::Never | Type::Nil | Type::Bool => value,
            ty if ty.is_number() || ty.is_pointer() || self.has_contents(ty) => value,
            ty => {
                let message = format!("C has no type for `{}`", self.sema.type_name(ty));
                let error = Diagnostic::error(Code::TypeMismatch, value.span, message);
                self.fail(error.hint("a variadic argument is a number, a string or a pointer"))
            }
        }
    }

    /// A function that is named here is checked here, and any other value when it is passed.
    fn function_for_c(&mut self, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Function(id) if matches!(self.sema.functions[id].role, Role::Nested(_)) => {
                let message = "C can call only a top-level function, not a closure";
                let error = Diagnostic::error(Code::Unsupported, value.span, message);
                self.fail(error.hint("keep what it needs in a global, or behind a pointer"))
            }
            ExprKind::Function(id) => self.refuse_for_c(id, value.span).unwrap_or(value),
            _ if value.ty.is_pointer() || value.ty == Type::Nil => value,
            _ => {
                let optional = self.sema.nullable(Type::Function);
                if value.ty == Type::Any { value } else { self.coerce(value, optional) }
            }
        }
    }

    /// Whether `value` is a `char *` straight from C, which may stand for a `str` if it is not null.
    pub(super) fn is_text_from_c(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::Call(call) if self.sema.is_c_function(call.function))
            && self.sema.without_nil(value.ty) == Type::Str
    }
}

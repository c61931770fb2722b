//! Reading and writing items, and slices.

use nytrix_base::{Code, Span};
use nytrix_syntax::ast;

use super::Checker;
use super::coercion::allowing_missing;
use crate::tree::{Expr, ExprKind};
use crate::{Group, Type};

impl Checker<'_, '_> {
    /// Checks that `container` can be indexed, and gives the two as the operation takes them.
    pub(super) fn indexing(
        &mut self,
        container: Expr,
        index: Expr,
        span: Span,
    ) -> Result<[Expr; 2], Box<Expr>> {
        self.forbid_declared_any(&container, "indexing");
        let container = self.unwrapped(container);
        if container.ty == Type::Never || index.ty == Type::Never {
            return Err(Box::new(Expr::diverging(vec![container, index], span)));
        }
        if container.ty.is_dynamic() || matches!(container.ty, Type::Dict(_) | Type::Nil) {
            return Ok([container, index]);
        }
        let name = self.sema.type_name(container.ty);
        if !Group::Seq.admits(container.ty) {
            return Err(Box::new(self.error(
                Code::TypeMismatch,
                span,
                format!("`{name}` cannot be indexed"),
            )));
        }
        let index = self.unwrapped(index);
        if !self.sema.is_assignable(index.ty, Type::Group(Group::Integer)) {
            let message = format!(
                "an index into `{name}` must be an integer, but this is `{}`",
                self.sema.type_name(index.ty)
            );
            return Err(Box::new(self.error(Code::TypeMismatch, index.span, message)));
        }
        // A large `u64` must not wrap to an index from the end.
        let fits = index.ty.as_int().is_some() && index.ty != Type::U64;
        Ok([container, if fits { index.convert(Type::INT) } else { index }])
    }

    pub(super) fn index(&mut self, container: Expr, index: Expr, span: Span) -> Expr {
        let operands = match self.indexing(container, index, span) {
            Ok(operands) => Box::new(operands),
            Err(failed) => return *failed,
        };
        let ty = operands[0].ty;
        let element = match (ty, &operands[1].kind) {
            (Type::Dict(_), _) => {
                return Expr::new(Type::Any, span, ExprKind::Index(operands))
                    .convert(self.sema.argument(ty, 1));
            }
            (Type::Str | Type::Char, _) => Type::Str,
            (Type::Bytes | Type::Range, _) => Type::INT,
            (Type::Tuple(_), ExprKind::IntLiteral(position)) => {
                self.sema.argument(ty, position.try_into().unwrap_or(usize::MAX))
            }
            (Type::Tuple(_), _) => self.sema.argument(ty, usize::MAX),
            _ => self.sema.argument(ty, 0),
        };
        Expr::new(element, span, ExprKind::Index(operands))
    }

    pub(super) fn set_index(
        &mut self,
        container: Expr,
        index: Expr,
        value: Expr,
        span: Span,
    ) -> Expr {
        let [container, mut index] = match self.indexing(container, index, span) {
            Ok(operands) => operands,
            Err(failed) => return *failed,
        };
        let element = match container.ty {
            Type::Dict(_) => {
                index = self.coerce_stored(index, self.sema.argument(container.ty, 0));
                self.sema.argument(container.ty, 1)
            }
            Type::Bytes if !value.ty.is_dynamic() => Type::INT,
            Type::List(_) => self.sema.argument(container.ty, 0),
            _ => Type::Any,
        };
        let value = self.coerce_stored(value, element);
        Expr::new(Type::Nil, span, ExprKind::SetIndex(Box::new([container, index, value])))
    }

    /// A container of `any` can hold a number unboxed, so the value keeps its type.
    pub(super) fn coerce_stored(&mut self, value: Expr, element: Type) -> Expr {
        if element == Type::Any { allowing_missing(value) } else { self.coerce(value, element) }
    }

    pub(super) fn slice(
        &mut self,
        sequence: Expr,
        bounds: &[Option<ast::Expr>; 3],
        span: Span,
    ) -> Expr {
        self.forbid_declared_any(&sequence, "indexing");
        let mut operands = vec![self.unwrapped(sequence)];
        operands.extend(
            bounds.iter().map(|bound| {
                bound.as_ref().map_or(Expr::nil(span), |bound| self.expression(bound))
            }),
        );
        let (function, ty) = match operands[0].ty {
            Type::Never => return Expr::diverging(operands, span),
            Type::Str | Type::Char => ("str_slice", Type::Str),
            ty @ Type::List(_) => ("list_slice", ty),
            ty @ (Type::Tuple(_) | Type::Bytes) => ("slice", ty.bare()),
            Type::Range => ("slice", Type::LIST),
            ty if ty.is_dynamic() => ("slice", Type::Any),
            ty => {
                return self.error(
                    Code::TypeMismatch,
                    span,
                    format!("`{}` cannot be sliced", self.sema.type_name(ty)),
                );
            }
        };
        Expr::runtime(function, operands, ty, span)
    }
}

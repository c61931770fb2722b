//! `while` and `for`. Each becomes a test, a body and a step.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast;

use super::facts::Fact;
use super::names::Declaration;
use super::{Checker, node};
use crate::tree::{Expr, ExprKind};
use crate::{BinaryOp, Group, Type};

/// How a `for ... in` goes on.
struct Walk {
    test: Expr,
    item: Expr,
    /// Holds of the item, as a function of the loop's variable.
    bounds: Option<(Expr, Expr)>,
}

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn while_loop(&mut self, syntax: &ast::Loop, span: Span) -> Expr {
        self.scoped(|checker| {
            let mut before = Vec::new();
            syntax.binding.iter().for_each(|binding| checker.local_binding(binding, &mut before));
            checker
                .repeatedly(node(syntax), |checker| checker.while_parts(syntax, span))
                .after(before)
        })
    }

    fn while_parts(&mut self, syntax: &ast::Loop, span: Span) -> Expr {
        let test = self.condition(&syntax.test);
        let after_test = self.flow.facts.clone();
        self.assume(&test, true);

        let (body, is_left) = self.loop_body(|checker| checker.block(&syntax.body));

        let mut step = Vec::new();
        syntax.step.iter().for_each(|statement| self.statement(statement, &mut step));
        self.flow.facts = after_test;
        if !is_left {
            self.assume(&test, false);
        }
        let is_endless = !is_left && matches!(test.kind, ExprKind::Bool(true));
        let parts = Box::new([test, body, Expr::block(step, span)]);
        Expr::new(if is_endless { Type::Never } else { Type::Nil }, span, ExprKind::Loop(parts))
    }

    /// Also tells whether a `break` leaves the loop.
    fn loop_body(&mut self, body: impl FnOnce(&mut Self) -> Expr) -> (Expr, bool) {
        self.frame.jumps.loops.push(Default::default());
        let body = body(self);
        let exits = self.frame.jumps.loops.pop().unwrap_or_default();
        self.merge(exits.continues, &body);
        (body, exits.breaks)
    }

    #[inline(never)]
    pub(super) fn each_loop(&mut self, syntax: &ast::Each, span: Span) -> Expr {
        let source = self.expression(&syntax.source);
        self.warn_if_unpacking_is_meant(syntax, &source);
        let source = self.unwrapped(source);
        let (mut before, mut steps) = (Vec::new(), Vec::new());
        let walk = match self.counted(source) {
            Ok(counted) => self.counting_walk(counted, &mut before, &mut steps),
            Err(source) => self.indexing_walk(*source, &mut before, &mut steps),
        };
        let index = syntax.index.as_ref().map(|name| {
            (name, self.counter(Expr::int(0, span), Expr::int(1, span), &mut before, &mut steps))
        });
        let (body, _) = self.repeatedly(node(syntax), |checker| {
            let outside = checker.flow.facts.clone();
            let body = checker.scoped(|checker| {
                let declaration = Declaration { ty: None, mutable: false, warns_if_unused: false };
                let mut bound = vec![checker.bind(&syntax.item, declaration, walk.item)];
                if let (ExprKind::Let(item, _), Some((low, high))) = (&bound[0].kind, &walk.bounds)
                {
                    let facts: Vec<Fact> = checker.facts_of_range(*item, low, high, node(syntax));
                    checker.flow.facts.extend(facts);
                }
                bound.extend(index.map(|(name, counter)| checker.bind(name, declaration, counter)));
                checker.loop_body(|checker| checker.block(&syntax.body).after(bound))
            });
            checker.flow.facts = outside;
            body
        });
        Expr::new(
            Type::Nil,
            span,
            ExprKind::Loop(Box::new([walk.test, body, Expr::block(steps, span)])),
        )
        .after(before)
    }

    #[inline(never)]
    fn warn_if_unpacking_is_meant(&mut self, syntax: &ast::Each, source: &Expr) {
        let (Some(index), ExprKind::Call(call)) = (&syntax.index, &source.unconverted().kind)
        else {
            return;
        };
        let function = &self.sema.functions[call.written];
        let gives_pairs = function.is_library()
            && matches!(function.name.as_str(), "items" | "dict_items" | "enumerate" | "zip2");
        if gives_pairs && !matches!(index.text.as_str(), "i" | "j" | "index" | "_") {
            let message =
                format!("`{}` is the whole pair here, and `{index}` counts from 0", syntax.item);
            let hint = format!(
                "to unpack it, write `for pair in ... {{ def [{}, {index}] = pair ... }}`",
                syntax.item
            );
            self.diagnostics.push(
                Diagnostic::warning(
                    Code::IndexNotUnpacked,
                    syntax.item.span.to(index.span),
                    message,
                )
                .hint(hint),
            );
        }
    }

    /// A new variable that each pass adds `step` to.
    fn counter(
        &mut self,
        start: Expr,
        step: Expr,
        before: &mut Vec<Expr>,
        steps: &mut Vec<Expr>,
    ) -> Expr {
        let span = start.span;
        let local = self.new_temporary(Type::INT, span);
        self.sema.locals[local].reassigned = true;
        let read = Expr::new(Type::INT, span, ExprKind::Local(local));
        before.push(start.wrap(Type::Nil, |start| ExprKind::Let(local, start)));
        steps.push(
            Expr::binary(BinaryOp::Add, read.clone(), step, span)
                .wrap(Type::Nil, |next| ExprKind::SetLocal(local, next)),
        );
        read
    }

    /// The ends of `a..b`, `range(b)` or `range(a, b)`, and whether the last one counts.
    #[inline(never)]
    fn counted(&mut self, source: Expr) -> Result<(Expr, Expr, bool), Box<Expr>> {
        match source.kind {
            ExprKind::Runtime("range_inclusive", ends)
                if ends.iter().all(|end| end.ty == Type::INT) =>
            {
                Ok((ends[0].clone(), ends[1].clone(), true))
            }
            ExprKind::Call(call) if self.is_plain_range(&call) => {
                let mut ends = call
                    .arguments
                    .into_iter()
                    .map(|(end, _)| as_written(end).convert(Type::INT))
                    .rev();
                let stop = ends.next().unwrap_or(Expr::int(0, source.span));
                Ok((ends.next().unwrap_or(Expr::int(0, source.span)), stop, false))
            }
            kind => Err(Box::new(Expr { kind, ..source })),
        }
    }

    fn is_plain_range(&self, call: &crate::tree::Call) -> bool {
        let function = &self.sema.functions[call.written];
        let is_end = |((end, parameter), position): (&(Expr, usize), usize)| {
            *parameter == position && end.unconverted().ty != Type::Nil
        };
        function.is_library()
            && function.has_attribute("range")
            && matches!(call.arguments.len(), 1 | 2)
            && call.arguments.iter().zip(0..).all(is_end)
    }

    #[inline(never)]
    fn counting_walk(
        &mut self,
        (start, stop, inclusive): (Expr, Expr, bool),
        before: &mut Vec<Expr>,
        steps: &mut Vec<Expr>,
    ) -> Walk {
        let span = start.span;
        let last = if inclusive {
            stop.clone()
        } else {
            Expr::binary(BinaryOp::Subtract, stop.clone(), Expr::int(1, span), span)
        };
        let bounds = Some((start.clone(), last));
        let (start, stop) = (self.temporary(start, before), self.temporary(stop, before));
        let item = self.counter(start.clone(), Expr::int(1, span), before, steps);
        let test = if inclusive
            && self.interval(&stop).is_none_or(|known| known.high >= i64::MAX.into())
        {
            // No `int` is greater than the greatest, so the loop ends where the counter wraps to.
            let is_empty = Expr::binary(BinaryOp::Greater, start.clone(), stop.clone(), span);
            let end = self.branch(
                vec![(is_empty, start)],
                Expr::binary(BinaryOp::Add, stop, Expr::int(1, span), span),
                span,
            );
            Expr::binary(BinaryOp::NotEqual, item.clone(), self.temporary(end, before), span)
        } else {
            Expr::binary(
                if inclusive { BinaryOp::LessEqual } else { BinaryOp::Less },
                item.clone(),
                stop,
                span,
            )
        };
        Walk { test, item, bounds }
    }

    #[inline(never)]
    fn indexing_walk(
        &mut self,
        source: Expr,
        before: &mut Vec<Expr>,
        steps: &mut Vec<Expr>,
    ) -> Walk {
        let (ty, span) = (source.ty, source.span);
        let element = match ty {
            Type::Never => Type::Never,
            Type::Str | Type::Char => Type::Str,
            Type::Bytes | Type::Range => Type::INT,
            Type::Tuple(_) if self.sema.arguments(ty).len() > 1 => Type::Any,
            Type::Nil => Type::Any,
            _ if self.sema.is_assignable(ty, Type::Group(Group::Iterable)) => {
                self.sema.argument(ty, 0)
            }
            _ => {
                self.error(
                    Code::TypeMismatch,
                    span,
                    format!("`{}` is not iterable", self.sema.type_name(ty)),
                )
                .ty
            }
        };
        let call =
            |name, argument: &Expr| Expr::runtime(name, vec![argument.clone()], Type::INT, span);
        let source = match ty {
            Type::List(_) | Type::Range => source,
            Type::Str | Type::Char => {
                Expr::runtime("str_characters", vec![source], Type::LIST, span)
            }
            _ => Expr::runtime("iteration_source", vec![source], Type::Any, span),
        };
        let source = self.temporary(source, before);
        let position = self.counter(Expr::int(0, span), Expr::int(1, span), before, steps);
        let (length, item) = match source.ty {
            Type::Range => {
                let step = self.temporary(call("range_step", &source), before);
                (
                    self.temporary(call("range_len", &source), before),
                    self.counter(call("range_start", &source), step, before, steps),
                )
            }
            Type::List(_) => (
                call("list_len", &source),
                Expr::new(element, span, ExprKind::Index(Box::new([source, position.clone()]))),
            ),
            _ => (
                call("iteration_len", &source),
                Expr::runtime("iteration_item", vec![source, position.clone()], element, span),
            ),
        };
        Walk { test: Expr::binary(BinaryOp::Less, position, length, span), item, bounds: None }
    }
}

/// An argument without its conversion to the parameter's type.
pub(super) fn as_written(argument: Expr) -> Expr {
    match argument.kind {
        ExprKind::Convert(written) if written.ty.as_int().is_some() => *written,
        kind => Expr { kind, ..argument },
    }
}

//! Branches, `try`, `defer` and jumps.

use nytrix_base::{Code, Diagnostic, SmolStr, Span};
use nytrix_syntax::ast;
use rustc_hash::FxHashSet;

use super::coercion::allowing_missing;
use super::facts::Branches;
use super::names::Declaration;
use super::{Checker, node};
use crate::tree::{Expr, ExprKind};
use crate::{RecordId, Type};

/// Where the code that is being checked may jump to.
#[derive(Default)]
pub(super) struct Jumps {
    pub loops: Vec<LoopExits>,
    /// What the code is a part of, if no jump may leave that.
    enclosure: Option<&'static str>,
}

/// How the passes of a loop end.
#[derive(Default)]
pub(super) struct LoopExits {
    pub breaks: bool,
    /// What holds at each `continue`.
    pub continues: Branches,
}

impl Checker<'_, '_> {
    pub(super) fn condition(&mut self, test: &ast::Expr) -> Expr {
        allowing_missing(self.expression(test)).truthy()
    }

    #[inline(never)]
    pub(super) fn conditional(&mut self, syntax: &ast::If, span: Span) -> Expr {
        let (mut branches, mut flow) = (Vec::new(), Branches::default());
        let (mut otherwise, mut scopes) = (syntax.otherwise.as_ref(), 0);
        for branch in &syntax.branches {
            self.scopes.open();
            scopes += 1;
            let mut before = Vec::new();
            branch.binding.iter().for_each(|binding| self.local_binding(binding, &mut before));
            let test = self.condition(&branch.test);
            // Of an `elif comptime`, only what it chooses is compiled.
            if before.is_empty()
                && matches!(branch.test.without_parentheses().kind, ast::ExprKind::Comptime(_))
            {
                if crate::modules::truth(test.children().first().unwrap_or(&&test)) == Some(true) {
                    otherwise = Some(&branch.body);
                    break;
                }
                continue;
            }
            let body = self.guarded(&test, &mut flow, |checker| checker.block(&branch.body));
            branches.push((test.after(before), body));
        }
        let otherwise = otherwise.map_or(Expr::block(Vec::new(), span), |block| self.block(block));
        self.merge(flow, &otherwise);
        (0..scopes).for_each(|_| self.close_scope());
        self.branch(branches, otherwise, span)
    }

    #[inline(never)]
    pub(super) fn ternary(
        &mut self,
        choices: &[(ast::Expr, ast::Expr)],
        last: &ast::Expr,
        span: Span,
    ) -> Expr {
        let (mut branches, mut flow) = (Vec::new(), Branches::default());
        for (test, value) in choices {
            let test = self.condition(test);
            let value = self.guarded(&test, &mut flow, |checker| checker.expression(value));
            branches.push((test, value));
        }
        let otherwise = self.expression(last);
        self.merge(flow, &otherwise);
        self.branch(branches, otherwise, span)
    }

    #[inline(never)]
    pub(super) fn try_catch(&mut self, syntax: &ast::Try, span: Span) -> Expr {
        let mut flow = Branches::default();
        let (facts, body) = self.repeatedly(node(syntax), |checker| {
            (checker.flow.facts.clone(), checker.block(&syntax.body))
        });
        flow.add(std::mem::replace(&mut self.flow.facts, facts), &body);
        self.scopes.open();
        let declaration =
            Declaration { ty: Some(Type::Any), mutable: true, warns_if_unused: false };
        let caught = syntax.caught.as_ref().map(|name| self.declare(name, declaration));
        caught.into_iter().for_each(|caught| self.sema.locals[caught].annotated = false);
        let handler = self.block(&syntax.handler);
        self.close_scope();
        self.merge(flow, &handler);
        Expr::new(
            self.sema.join(body.ty, handler.ty),
            span,
            ExprKind::Try(Box::new([body, handler]), caught),
        )
    }

    #[inline(never)]
    pub(super) fn defer(&mut self, span: Span, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let body = self.enclosed("a `defer` block", |checker| checker.at_any_later_time(body));
        Expr::new(Type::Nil, span, ExprKind::Defer(Box::new(body)))
    }

    /// Checks code that no jump may leave.
    pub(super) fn enclosed(
        &mut self,
        enclosure: &'static str,
        check: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let inner = Jumps { enclosure: Some(enclosure), ..Jumps::default() };
        let outer = std::mem::replace(&mut self.frame.jumps, inner);
        let earlier_gotos = self.frame.stray_gotos.len();
        let checked = check(self);
        self.frame.jumps = outer;
        for label in self.frame.stray_gotos.split_off(earlier_gotos) {
            self.leaves(enclosure, "goto", label.span);
        }
        checked
    }

    fn leaves(&mut self, enclosure: &str, word: &str, span: Span) -> Expr {
        self.error(Code::InvalidJump, span, format!("`{word}` cannot leave {enclosure}"))
    }

    #[inline(never)]
    pub(super) fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> Expr {
        let value = value.map_or(Expr::block(Vec::new(), span), |value| self.expression(value));
        self.return_value(value, "return", span)
    }

    fn return_value(&mut self, mut value: Expr, word: &str, span: Span) -> Expr {
        if let Some(enclosure) = self.frame.jumps.enclosure {
            return self.leaves(enclosure, word, span);
        }
        if self.is_top_level() && self.sema.modules[self.sema.modules.entry].is_input {
            let finished = Expr::int(crate::Sema::INPUT_FINISHED.into(), span);
            value = Expr::block(vec![value, finished], span);
        } else if self.ends_program() {
            value = self.exit_status(value);
        }
        Expr::new(Type::Never, span, ExprKind::Return(Box::new(self.returned(value))))
    }

    /// Postfix `?`.
    pub(super) fn propagate(&mut self, result: Expr, span: Span) -> Expr {
        let any_result = self.sema.type_of(RecordId::RESULT);
        if !self.sema.is_assignable(self.sema.without_nil(result.ty), any_result) {
            let message =
                format!("`?` expects a Result, but this is `{}`", self.sema.type_name(result.ty));
            return self.error(Code::TypeMismatch, span, message);
        }
        let mut before = Vec::new();
        let result = self.temporary(result, &mut before);
        let is_variant = |variant| {
            result
                .clone()
                .wrap(Type::Bool, |result| ExprKind::IsVariant(result, RecordId::RESULT, variant))
        };
        let failure = self.payload(result.clone(), RecordId::RESULT, 1, 0);
        let failed = if self.ends_program() {
            Expr::runtime("unwrap_failed", vec![failure], Type::Never, span)
        } else {
            let ty = any_result.with_arguments(self.sema.intern(&[Type::Any, failure.ty]));
            self.return_value(result.clone().assume(ty), "?", span)
        };
        let branches = vec![
            (is_variant(0), self.payload(result.clone(), RecordId::RESULT, 0, 0)),
            (is_variant(1), failed),
        ];
        let neither = Expr::runtime("not_a_result", vec![result], Type::Never, span);
        self.branch(branches, neither, span).after(before)
    }

    pub(super) fn leave_loop(&mut self, jump: ExprKind, span: Span) -> Expr {
        let is_break = matches!(jump, ExprKind::Break);
        let word = if is_break { "break" } else { "continue" };
        match self.frame.jumps.loops.last_mut() {
            Some(exits) if is_break => exits.breaks = true,
            Some(exits) => exits.continues.add(self.flow.facts.clone(), &Expr::nil(span)),
            None if let Some(enclosure) = self.frame.jumps.enclosure => {
                return self.leaves(enclosure, word, span);
            }
            None => {
                return self.error(
                    Code::MisplacedStatement,
                    span,
                    format!("this `{word}` is not inside a loop"),
                );
            }
        }
        Expr::new(Type::Never, span, jump)
    }

    /// At the end of a block, whose `goto`s are the strays from `first` on. Only now are all its
    /// labels known, since a guard or a template may have added some.
    #[inline(never)]
    pub(super) fn settle_gotos(&mut self, first: usize, statements: &mut Vec<Expr>) {
        // The last statement may be converted, which would hide a label.
        if let Some(&Expr { span, kind: ExprKind::Label(_), .. }) = statements.last() {
            statements.push(Expr::block(Vec::new(), span));
        }
        let mut gotos = self.frame.stray_gotos.split_off(first);
        if gotos.is_empty() {
            return;
        }
        let labels = statements.iter().filter_map(|statement| match &statement.kind {
            ExprKind::Label(label) => Some(label.clone()),
            _ => None,
        });
        let labels: FxHashSet<SmolStr> = labels.collect();
        gotos.retain(|goto| !labels.contains(&goto.text));
        self.frame.stray_gotos.append(&mut gotos);
    }

    #[inline(never)]
    pub(super) fn label(&mut self, label: &ast::Name) -> Expr {
        if self.is_top_level() {
            return self.error(
                Code::InvalidJump,
                label.span,
                "a label must stand inside a function",
            );
        }
        if let Some(earlier) = self.frame.labels.insert(label.text.clone(), label.span) {
            let error = Diagnostic::error(
                Code::Redefinition,
                label.span,
                format!("redefinition of the label `{label}`"),
            );
            return self.fail(error.related(earlier, "first declared here"));
        }
        self.flow.facts.clear();
        Expr::new(Type::Nil, label.span, ExprKind::Label(label.text.clone()))
    }

    #[inline(never)]
    pub(super) fn goto(&mut self, label: &ast::Name) -> Expr {
        self.frame.stray_gotos.push(label.clone());
        Expr::new(Type::Never, label.span, ExprKind::Goto(label.text.clone()))
    }

    pub(super) fn report_stray_gotos(&mut self) {
        for label in std::mem::take(&mut self.frame.stray_gotos) {
            self.fail(match self.frame.labels.get(&label.text) {
                Some(&declared) => Diagnostic::error(
                    Code::InvalidJump,
                    label.span,
                    format!("goto cannot enter the block that holds `{label}`"),
                )
                .related(declared, "the label is here"),
                None => Diagnostic::error(
                    Code::InvalidJump,
                    label.span,
                    format!("undefined label `{label}`"),
                ),
            });
        }
    }
}

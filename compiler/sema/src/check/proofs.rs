//! The interval prover, and the forms that ask it questions.

use std::hash::{Hash, Hasher};

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast;

use super::facts::{Fact, Interval, Variable, variable};
use super::{Argument, Checker, node};
use crate::tree::{Expr, ExprKind};
use crate::{BinaryOp, Type};

impl Interval {
    fn exactly(value: i128) -> Self {
        Self { low: value, high: value }
    }

    fn as_constant(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    fn holds(self, inner: Interval) -> bool {
        self.low <= inner.low && inner.high <= self.high
    }

    /// Of the exact result.
    fn apply(op: BinaryOp, a: Interval, b: Interval) -> Option<Interval> {
        let positive = b.as_constant().filter(|&constant| constant > 0 && a.low >= 0);
        let (low, high) = match op {
            BinaryOp::Add => (a.low + b.low, a.high + b.high),
            BinaryOp::Subtract => (a.low - b.high, a.high - b.low),
            BinaryOp::Multiply => {
                let corners = [
                    a.low.checked_mul(b.low)?,
                    a.low.checked_mul(b.high)?,
                    a.high.checked_mul(b.low)?,
                    a.high.checked_mul(b.high)?,
                ];
                (corners.into_iter().min()?, corners.into_iter().max()?)
            }
            BinaryOp::Divide => (a.low / positive?, a.high / positive?),
            BinaryOp::Modulo if a.low == a.high => (a.low % positive?, a.low % positive?),
            BinaryOp::Modulo => (0, a.high.min(positive? - 1)),
            BinaryOp::ShiftRight if positive? < 64 => (a.low >> b.low, a.high >> b.low),
            BinaryOp::BitAnd => (
                0,
                [a, b]
                    .iter()
                    .filter(|operand| operand.low >= 0)
                    .map(|operand| operand.high)
                    .min()?,
            ),
            _ => return None,
        };
        Some(Interval { low, high })
    }
}

impl Checker<'_, '_> {
    /// The values that an integer expression may have. `None` for another type.
    pub(super) fn interval(&mut self, expr: &Expr) -> Option<Interval> {
        let int = expr.ty.as_int()?;
        let whole = Interval { low: int.min(), high: int.max() };
        let known = match &expr.kind {
            ExprKind::Int(bits) => Some(Interval::exactly(if int.signed {
                (*bits).into()
            } else {
                (*bits as u64).into()
            })),
            ExprKind::IntLiteral(value) => i128::try_from(value).ok().map(Interval::exactly),
            ExprKind::Convert(operand) | ExprKind::Assume(operand) => self.interval(operand),
            ExprKind::Negate(operand) => {
                self.interval(operand).map(|known| Interval { low: -known.high, high: -known.low })
            }
            ExprKind::Binary(op, operands) => self
                .interval(&operands[0])
                .zip(self.interval(&operands[1]))
                .and_then(|(a, b)| Interval::apply(*op, a, b)),
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::UnsureGlobal(_) => {
                variable(expr).map(|read| self.variable_interval(read, whole))
            }
            _ => self.measured_list(expr).map(|list| {
                self.length(list).map_or(Interval { low: 0, ..whole }, Interval::exactly)
            }),
        };
        Some(known.filter(|known| whole.holds(*known)).unwrap_or(whole))
    }

    fn variable_interval(&mut self, read: Variable, whole: Interval) -> Interval {
        let Variable::Local(local) = read else {
            return self.knowledge(read).interval.unwrap_or(whole);
        };
        let (first, mutable) = (self.knowledge(read).interval, self.sema.locals[local].mutable);
        let mut known = first.filter(|_| !mutable).unwrap_or(whole);
        for fact in &self.flow.facts {
            match *fact {
                Fact::Within(about, bounds) if about == local => {
                    known = Interval {
                        low: known.low.max(bounds.low),
                        high: known.high.min(bounds.high),
                    }
                }
                _ => {}
            }
        }
        // A counter that only grows, and is tested against a bound, is at least its first value.
        if let Some(first) =
            first.filter(|_| mutable && known.high < whole.high && !self.knowledge(read).unruly)
        {
            known.low = known.low.max(first.low);
        }
        known
    }

    /// The variable whose length `expr` is.
    pub(super) fn measured_list(&self, expr: &Expr) -> Option<Variable> {
        let ExprKind::Call(call) = &expr.unconverted().kind else { return None };
        let function = &self.sema.functions[call.written];
        call.arguments
            .first()
            .filter(|_| function.is_library() && function.name == "len")
            .and_then(|(list, _)| variable(list))
    }

    fn length(&mut self, list: Variable) -> Option<i128> {
        let knowledge = self.knowledge(list);
        knowledge.length.filter(|_| !knowledge.unruly).map(|length| length as i128)
    }

    /// Has this function checked again if what a proof may have read turns out not to hold.
    fn rely_on_all(&mut self, expr: &Expr) {
        let mut read: Vec<_> = self.scopes.all().map(Variable::Local).collect();
        let mut pending = vec![expr];
        while let Some(part) = pending.pop() {
            read.extend(variable(part));
            pending.extend(part.children());
        }
        for variable in read {
            self.rely_on(variable);
        }
    }

    fn proven_interval(&mut self, value: &Expr) -> Option<Interval> {
        self.rely_on_all(value);
        self.interval(value)
    }

    /// For a call of `malloc`, `zalloc` or `realloc`: the size, if that is constant.
    pub(super) fn block_size(&mut self, value: &Expr) -> Option<Option<i128>> {
        let ExprKind::Call(call) = &value.unconverted().kind else { return None };
        let function = &self.sema.functions[call.written];
        let allocates = function.is_library()
            && matches!(function.name.as_str(), "malloc" | "malloc_raw" | "zalloc" | "realloc");
        let (size, _) = call.arguments.last().filter(|_| allocates)?;
        Some(self.interval(size.unconverted()).and_then(Interval::as_constant))
    }

    /// Safe mode's rule for a call of `load8`, `store32_f32` and their kin.
    pub(super) fn prove_access(&mut self, function: &str, arguments: &[Argument], span: Span) {
        let (width, offset_at) =
            match (function.strip_prefix("load"), function.strip_prefix("store")) {
                (Some(width), _) => (width, 1),
                (_, Some(width)) => (width, 2),
                _ => return,
            };
        let Ok(bits) = width.split('_').next().unwrap_or("").parse::<i128>() else { return };
        let offset = arguments
            .get(offset_at)
            .map_or(Some(Interval::exactly(0)), |offset| self.proven_interval(&offset.value));
        arguments
            .first()
            .into_iter()
            .for_each(|pointer| self.prove_inside(&pointer.value, offset, bits / 8, span));
    }

    /// Safe mode's rule for `*p` and for the field of a layout.
    pub(super) fn prove_typed_access(&mut self, pointer: &Expr, offset: u32, ty: Type, span: Span) {
        if self.sema.settings.prove_accesses && !self.in_library() {
            let bytes = crate::declarations::scalar_size(ty).into();
            self.prove_inside(pointer, Some(Interval::exactly(offset.into())), bytes, span);
        }
    }

    fn prove_inside(&mut self, pointer: &Expr, offset: Option<Interval>, bytes: i128, span: Span) {
        if let ExprKind::Binary(op, operands) = &pointer.unconverted().kind {
            let moved = offset
                .zip(self.proven_interval(&operands[1]))
                .and_then(|(a, b)| Interval::apply(*op, a, b));
            return self.prove_inside(&operands[0], moved, bytes, span);
        }
        let Some(size) = variable(pointer).and_then(|owner| self.knowledge(owner).block) else {
            return;
        };
        let message = match (size, offset) {
            (None, _) => "the size of this block is not known".to_owned(),
            (Some(size), Some(offset)) if offset.low >= 0 && offset.high + bytes <= size => {
                return;
            }
            (Some(size), Some(offset)) if offset.high < 0 || offset.low + bytes > size => {
                format!("this access is out of bounds: the block has {size} bytes")
            }
            (Some(size), _) => format!(
                "the range of this offset is not proven to be inside the block of {size} bytes"
            ),
        };
        self.error(Code::UnsafeAccess, span, format!("safe mode: {message}"));
    }

    pub(super) fn proof_form(&mut self, form: &str, arguments: &[&ast::Expr], span: Span) -> Expr {
        let (proven, used, failure) = match form {
            "range_proven" | "assert_compile_range" => {
                (self.range_proven(arguments), 3, "this value is not proven to be in range")
            }
            "index_proven" | "assert_compile_index" => (
                self.index_proven(arguments[0], arguments[1]),
                2,
                "this index is not proven to be in range",
            ),
            "proof_matches" => {
                let proof = self.expression_as(arguments[0], Type::Proof);
                let claim = self.proof_of(arguments[1]);
                return Expr::binary(
                    BinaryOp::Equal,
                    proof.assume(Type::INT),
                    claim.assume(Type::INT),
                    span,
                );
            }
            _ => (self.constant_condition(arguments[0]), 1, "this condition is false"),
        };
        match proven {
            None => Expr::diverging(Vec::new(), span),
            Some(proven) if form.ends_with("_proven") => Expr::bool(proven, span),
            Some(true) if form == "prove" => self.proof_of(arguments[0]),
            Some(true) => Expr::block(Vec::new(), span),
            Some(false) => {
                let message = arguments.get(used).and_then(|message| message.as_text());
                self.error(
                    Code::Unproven,
                    span,
                    message.map_or(failure.to_owned(), |message| format!("{failure}: {message}")),
                )
            }
        }
    }

    /// A proof is a digest of the tokens of its condition.
    fn proof_of(&self, condition: &ast::Expr) -> Expr {
        let span = condition.without_parentheses().span;
        let mut hasher = std::hash::DefaultHasher::new();
        for token in nytrix_syntax::lex(span.file, self.sema.sources.text(span)).tokens.as_slice() {
            token.text.as_str().hash(&mut hasher);
        }
        Expr::new(Type::Proof, span, ExprKind::Int(hasher.finish() as i64))
    }

    /// Each of these gives `None` after an error, or while a type is still being inferred.
    fn range_proven(&mut self, arguments: &[&ast::Expr]) -> Option<bool> {
        let value = Some(self.expression(arguments[0])).filter(|value| value.ty != Type::Never)?;
        let bounds = Interval {
            low: self.constant_bound(arguments[1])?,
            high: self.constant_bound(arguments[2])?,
        };
        Some(self.proven_interval(&value).is_some_and(|known| bounds.holds(known)))
    }

    fn constant_bound(&mut self, bound: &ast::Expr) -> Option<i128> {
        let value = Some(self.expression(bound)).filter(|value| value.ty != Type::Never)?;
        self.proven_interval(&value).and_then(Interval::as_constant).or_else(|| {
            let value = self.constant(bound, &value)?;
            let constant = self.interval(&value).and_then(Interval::as_constant);
            constant.or_else(|| {
                (self.error(Code::Unproven, bound.span, "a bound must be a constant integer"), None)
                    .1
            })
        })
    }

    fn index_proven(&mut self, list: &ast::Expr, index: &ast::Expr) -> Option<bool> {
        // Naming the list here does not pass it on.
        let list = match list.as_name() {
            Some(name) => (self.head(name), list.span),
            None => (super::postfix::Head::Value(self.expression(list)), list.span),
        };
        let (list, index) = (self.value(list.0, list.1), self.expression(index));
        if list.ty == Type::Never || index.ty == Type::Never {
            return None;
        }
        self.rely_on_all(&list);
        let (Some(list), Some(known)) = (variable(&list), self.proven_interval(&index)) else {
            return Some(false);
        };
        let is_tested = matches!(variable(&index), Some(Variable::Local(local)) if self.flow.facts.contains(&Fact::Below(local, list)));
        Some(
            known.low >= 0
                && (is_tested || self.length(list).is_some_and(|length| known.high < length)),
        )
    }

    fn constant_condition(&mut self, condition: &ast::Expr) -> Option<bool> {
        let value = Some(self.expression(condition)).filter(|value| value.ty != Type::Never)?;
        self.rely_on_all(&value);
        self.decide(&value).or_else(|| crate::modules::truth(&self.constant(condition, &value)?))
    }

    /// What intervals alone say of a condition.
    fn decide(&mut self, condition: &Expr) -> Option<bool> {
        match &condition.kind {
            ExprKind::Bool(value) => Some(*value),
            ExprKind::Not(operand) => self.decide(operand).map(|holds| !holds),
            ExprKind::And(operands) => {
                operands.iter().try_fold(true, |all, operand| Some(self.decide(operand)? && all))
            }
            ExprKind::Or(operands) => {
                operands.iter().try_fold(false, |any, operand| Some(self.decide(operand)? || any))
            }
            ExprKind::Binary(op, operands) => {
                let (a, b) = (self.interval(&operands[0])?, self.interval(&operands[1])?);
                let (least, most) = (a.low.cmp(&b.high), a.high.cmp(&b.low));
                let orders = [
                    std::cmp::Ordering::Less,
                    std::cmp::Ordering::Equal,
                    std::cmp::Ordering::Greater,
                ];
                let mut outcomes = orders
                    .into_iter()
                    .filter(|order| (least..=most).contains(order))
                    .map(|order| super::literals::holds(*op, order));
                outcomes.next()?.filter(|&first| outcomes.all(|other| other == Some(first)))
            }
            _ => None,
        }
    }

    /// Evaluates `written`, unless its typed form shows that it needs the running program.
    fn constant(&mut self, written: &ast::Expr, checked: &Expr) -> Option<Expr> {
        if let Some(culprit) = self.running_variable(checked) {
            let error = Diagnostic::error(
                Code::Unproven,
                written.span,
                "this is not known at compile time",
            );
            self.fail(error.related(culprit, "this has a value only when the program runs"));
            return None;
        }
        Some(self.comptime(&ast::Block::of(written.clone()), node(written), written.span))
            .filter(|value| value.ty != Type::Never)
    }

    fn running_variable(&self, expr: &Expr) -> Option<Span> {
        match expr.kind {
            ExprKind::Local(local)
                if let local = &self.sema.locals[local]
                    && !local.name.is_empty()
                    && local.knowledge.constant.is_none() =>
            {
                Some(expr.span)
            }
            ExprKind::Global(global) | ExprKind::UnsureGlobal(global)
                if self.sema.globals[global].mutable =>
            {
                Some(expr.span)
            }
            _ => expr.children().into_iter().find_map(|child| self.running_variable(child)),
        }
    }
}

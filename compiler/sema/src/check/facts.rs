//! What tests and assignments show about variables: that one is not `nil`, the interval that it
//! lies in, and that it is an index of a list. Nil narrowing and the prover both rest on this.

use super::{Checker, Node};
use crate::tree::{Expr, ExprKind};
use crate::{BinaryOp, GlobalId, LocalId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact {
    NotNil(Variable),
    Within(LocalId, Interval),
    /// The local is less than the length of this list.
    Below(LocalId, Variable),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Disturbance {
    Assigns(LocalId),
    /// Assigns a value that may be `nil`.
    Clears(Variable),
    Resizes,
}

#[derive(Default)]
pub(super) struct Flow {
    pub facts: Vec<Fact>,
    /// The loops, `try`s and closures around the code, each with the facts that it started from.
    regions: Vec<(Node, Vec<Fact>)>,
    /// What the `defer` that is being checked has done so far.
    in_defer: Option<Vec<Disturbance>>,
    /// What the `defer`s of the open blocks will do when those are left.
    pub deferred: Vec<Disturbance>,
}

/// The facts at the ends of the branches that go on.
#[derive(Default)]
pub(super) struct Branches(Option<Vec<Fact>>);

impl Branches {
    pub fn add(&mut self, facts: Vec<Fact>, body: &Expr) {
        match &mut self.0 {
            _ if body.ty == Type::Never => {}
            Some(common) => common.retain(|fact| facts.contains(fact)),
            None => self.0 = Some(facts),
        }
    }
}

impl Fact {
    fn is_ended_by(self, disturbance: Disturbance) -> bool {
        self.disturbances().any(|own| own == disturbance)
    }

    fn disturbances(self) -> impl Iterator<Item = Disturbance> {
        use Disturbance::{Assigns, Clears, Resizes};
        let all = match self {
            Fact::NotNil(variable) => [Some(Clears(variable)), None, None],
            Fact::Within(local, _) => [Some(Assigns(local)), None, None],
            Fact::Below(local, Variable::Local(list)) => {
                [Assigns(local), Resizes, Assigns(list)].map(Some)
            }
            Fact::Below(local, Variable::Global(_)) => [Some(Assigns(local)), Some(Resizes), None],
        };
        all.into_iter().flatten()
    }
}

pub(super) fn variable(expr: &Expr) -> Option<Variable> {
    match expr.unconverted().kind {
        ExprKind::Local(local) => Some(Variable::Local(local)),
        ExprKind::Global(global) | ExprKind::UnsureGlobal(global) => Some(Variable::Global(global)),
        _ => None,
    }
}

/// The local whose very value an integer expression has: no cast has cut it.
fn integer_local(expr: &Expr) -> Option<LocalId> {
    let own = expr.ty.as_int()?;
    match &expr.kind {
        ExprKind::Local(local) => Some(*local),
        ExprKind::Convert(inner) | ExprKind::Assume(inner) => {
            let given = inner.ty.as_int()?;
            integer_local(inner).filter(|_| own.min() <= given.min() && given.max() <= own.max())
        }
        _ => None,
    }
}

impl Checker<'_, '_> {
    /// The read of a variable, without `nil` in its type where a test has ruled that out.
    pub(super) fn narrowed(&self, read: Expr) -> Expr {
        let is_known = |variable: &Variable| {
            matches!(read.ty, Type::Nullable(_))
                && self.flow.facts.contains(&Fact::NotNil(*variable))
        };
        let ty = self.sema.without_nil(read.ty);
        match variable(&read).filter(is_known) {
            Some(Variable::Local(local)) if !self.sema.locals[local].reassigned => read.assume(ty),
            // A call, or an assignment inside a condition, can outwit the facts.
            Some(_) => read.convert(ty),
            None => read,
        }
    }

    /// `assigned` is the type of the value before it met the variable's.
    pub(super) fn learn_of_nil(&mut self, variable: Variable, assigned: Type, is_nullable: bool) {
        if assigned.admits_nil() {
            self.disturb(Disturbance::Clears(variable));
        } else if is_nullable && !self.flow.facts.contains(&Fact::NotNil(variable)) {
            self.flow.facts.push(Fact::NotNil(variable));
        }
    }

    /// Checks `body` where `test` holds, and goes on where it does not.
    pub(super) fn guarded(
        &mut self,
        test: &Expr,
        branches: &mut Branches,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let before = self.flow.facts.clone();
        self.assume(test, true);
        let body = body(self);
        branches.add(std::mem::replace(&mut self.flow.facts, before), &body);
        self.assume(test, false);
        body
    }

    /// Goes on after all branches, of which `last` has just been checked.
    pub(super) fn merge(&mut self, mut branches: Branches, last: &Expr) {
        branches.add(self.flow.facts.clone(), last);
        branches.0.into_iter().for_each(|common| self.flow.facts = common);
    }

    /// Checks code that may run again, or be left at any point. It starts without the facts that
    /// an earlier pass saw it end.
    pub(super) fn repeatedly<T>(&mut self, region: Node, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = &self.sema.memo.disturbances;
        self.flow.facts.retain(|fact| {
            fact.disturbances().all(|disturbance| !known.contains(&(region, disturbance)))
        });
        self.flow.regions.push((region, self.flow.facts.clone()));
        let checked = check(self);
        self.flow.regions.pop();
        checked
    }

    /// Checks a `defer` block, which sees the variables as they will be.
    pub(super) fn at_any_later_time(&mut self, check: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let before = self.flow.facts.clone();
        self.flow.facts.retain(|fact| matches!(fact, Fact::NotNil(Variable::Local(local)) | Fact::Within(local, _) if !self.sema.locals[*local].mutable));
        let outer = self.flow.in_defer.replace(Vec::new());
        let checked = check(self);
        let done = std::mem::replace(&mut self.flow.in_defer, outer);
        self.flow.deferred.extend(done.unwrap_or_default());
        self.flow.facts = before;
        checked
    }

    /// At the end of a block, whose `defer`s are the deferred from `first` on.
    #[inline(never)]
    pub(super) fn run_defers(&mut self, first: usize) {
        self.flow.deferred.split_off(first).into_iter().for_each(|done| self.disturb(done));
    }

    /// Checks code that may not run. It can end facts, and adds none.
    pub(super) fn perhaps(&mut self, check: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let before = self.flow.facts.clone();
        let checked = check(self);
        self.flow.facts.retain(|fact| before.contains(fact));
        checked
    }

    fn disturb(&mut self, disturbance: Disturbance) {
        self.flow.in_defer.iter_mut().for_each(|done| done.push(disturbance));
        self.flow.facts.retain(|fact| !fact.is_ended_by(disturbance));
        for (region, at_start) in &self.flow.regions {
            if at_start.iter().any(|fact| fact.is_ended_by(disturbance))
                && self.sema.memo.disturbances.insert((*region, disturbance))
            {
                self.sema.check_again(self.root);
            }
        }
    }

    pub(super) fn may_resize_anything(&mut self) {
        self.disturb(Disturbance::Resizes);
    }

    /// `assigned` is the type of `value` before it met the local's.
    pub(super) fn learn_of_assignment(&mut self, local: LocalId, value: &Expr, assigned: Type) {
        /// A larger step might carry a counter past the greatest `int`.
        const LARGEST_STEP: i128 = 1 << 20;
        let grows = match &value.kind {
            ExprKind::Binary(BinaryOp::Add, operands)
                if value.ty == Type::INT && integer_local(&operands[0]) == Some(local) =>
            {
                self.interval(&operands[1])
                    .is_some_and(|step| step.low >= 0 && step.high <= LARGEST_STEP)
            }
            _ => false,
        };
        if !grows {
            self.mark_unruly(Variable::Local(local));
        }
        self.disturb(Disturbance::Assigns(local));
        self.learn_of_nil(
            Variable::Local(local),
            assigned,
            matches!(self.sema.locals[local].ty, Type::Nullable(_)),
        );
    }

    /// The facts about the variable of `for i in low..high`.
    pub(super) fn facts_of_range(
        &mut self,
        item: LocalId,
        low: &Expr,
        high: &Expr,
        region: Node,
    ) -> Vec<Fact> {
        let mut facts = Vec::new();
        let low = self.interval(low).map_or(i64::MIN.into(), |low| low.low);
        facts.extend(
            self.interval(high).map(|high| Fact::Within(item, Interval { low, high: high.high })),
        );
        if let ExprKind::Binary(BinaryOp::Subtract, operands) = &high.kind
            && self.interval(&operands[1]).is_some_and(|less| less.low >= 1)
            && let Some(list) = self.measured_list(&operands[0])
        {
            let fact = Fact::Below(item, list);
            facts.push(Fact::Within(item, Interval { low, high: i64::MAX.into() }));
            if fact
                .disturbances()
                .all(|disturbance| !self.sema.memo.disturbances.contains(&(region, disturbance)))
            {
                self.flow
                    .regions
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, at_start)| at_start.push(fact));
                facts.push(fact);
            }
        }
        facts
    }

    /// Adds what follows from `test` being `holds`.
    pub(super) fn assume(&mut self, test: &Expr, holds: bool) {
        match &test.kind {
            ExprKind::Not(operand) => self.assume(operand, !holds),
            ExprKind::And(operands) if holds || operands.len() == 1 => {
                operands.iter().for_each(|operand| self.assume(operand, holds))
            }
            ExprKind::Or(operands) if !holds || operands.len() == 1 => {
                operands.iter().for_each(|operand| self.assume(operand, holds))
            }
            ExprKind::Truthy(operand) if holds => self.assume_not_nil(operand),
            ExprKind::Is(operand, Type::Nil) if !holds => self.assume_not_nil(operand),
            ExprKind::Binary(op, operands) if op.is_comparison() && !self.in_library() => {
                use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual};
                let [a, b] = &**operands;
                match (*op, holds) {
                    (Less, true) | (GreaterEqual, false) => self.assume_at_most(a, b, 1),
                    (LessEqual, true) | (Greater, false) => self.assume_at_most(a, b, 0),
                    (Greater, true) | (LessEqual, false) => self.assume_at_most(b, a, 1),
                    (GreaterEqual, true) | (Less, false) => self.assume_at_most(b, a, 0),
                    (Equal, true) => {
                        [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.assume_at_most(a, b, 0))
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Keeps [`Self::assume`] from an operand of which a later one has ended what was `learnt`.
    #[inline(never)]
    pub(super) fn hide_outdated(&self, operands: &mut [Expr], learnt: &[Vec<Fact>]) {
        for (operand, facts) in operands.iter_mut().zip(learnt) {
            if !facts.iter().all(|fact| self.flow.facts.contains(fact)) {
                *operand = std::mem::replace(operand, Expr::nil(operand.span)).opaque();
            }
        }
    }

    fn assume_not_nil(&mut self, operand: &Expr) {
        self.flow.facts.extend(
            variable(operand).filter(|_| matches!(operand.ty, Type::Nullable(_))).map(Fact::NotNil),
        );
    }

    /// `small + gap <= large`
    fn assume_at_most(&mut self, small: &Expr, large: &Expr, gap: i128) {
        /// Beyond this many facts, as after a long run of tests, no more intervals are noted.
        const MOST: usize = 64;
        if self.flow.facts.len() > MOST {
            return;
        }
        if let (Some(local), Some(bound)) = (integer_local(small), self.interval(large)) {
            self.flow
                .facts
                .push(Fact::Within(local, Interval { low: i128::MIN, high: bound.high - gap }));
        }
        if let (Some(local), Some(bound)) = (integer_local(large), self.interval(small)) {
            self.flow
                .facts
                .push(Fact::Within(local, Interval { low: bound.low + gap, high: i128::MAX }));
        }
        if let (Some(local), Some(list), 1) = (integer_local(small), self.measured_list(large), gap)
        {
            self.flow.facts.push(Fact::Below(local, list));
        }
    }
}

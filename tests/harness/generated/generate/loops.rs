//! Loops, and the jumps that make loops of their own.

use super::{Generator, Role};
use crate::generated::tree::Binary::{self, *};
use crate::generated::tree::{Block, Expr, Kind, Op, Stmt, add_to, when};
use crate::generated::types::INT;

/// The start, test, bound and step of a counter.
type Header = (Expr, Binary, Expr, Expr);

impl Generator {
    pub(super) fn a_loop(&mut self) -> Block {
        self.scope(|g| {
            g.place.loops += 1;
            g.place.may_break = true;
            g.choose(&[
                (if g.features.irregular { 3 } else { 30 }, true, |g| vec![g.kernel()]),
                (12, true, |g| vec![g.plain_loop()]),
                (4, true, |g| vec![g.wild_loop()]),
                (3, true, |g| vec![g.range_loop()]),
                (2, true, |g| vec![g.loop_over_items()]),
                (2, true, Self::while_loop),
            ])
        })
    }

    fn plain_loop(&mut self) -> Stmt {
        let n = self.read(Role::Length);
        let role = if self.has(Role::Floats) && self.one_in(2) { Role::Floats } else { Role::Ints };
        let length = Op::Length.on(self.read(role));
        let (start, test, bound, step): (Expr, Binary, Expr, i64) = match self.rng.usize(..16) {
            0..=3 => (0.into(), Less, n, 1),
            4..=6 => (0.into(), Less, length, 1),
            7..=8 => (1.into(), Less, Subtract.of(length, 2), 1),
            9 => (1.into(), AtMost, n, 1),
            10 => (self.rng.i64(0..3).into(), Less, self.rng.i64(2..11).into(), 1),
            11 => ((-2).into(), AtMost, 8.into(), self.rng.i64(2..4)),
            12 => (0.into(), NotEqual, 6.into(), 1),
            13 => (n, Greater, 0.into(), -1),
            14 => (self.read(Role::Offset), Less, n, self.rng.i64(1..3)),
            _ => (Subtract.of(length, 1), AtLeast, 0.into(), -1),
        };
        let is_from_zero = matches!(start.op, Op::Int(0..));
        let ty = if is_from_zero && self.one_in(2) { self.int_type() } else { INT };
        let declared = self.annotation(ty);
        let counter = self.bind("i", Role::Counter, declared);
        Kind::Count(counter, test).around([start, bound, step.into()], [self.statements()])
    }

    /// It may wrap, or miss its end. An index that is then out of range stops it.
    fn wild_loop(&mut self) -> Stmt {
        let [n, k, step] = [Role::Length, Role::Edge, Role::Step].map(|role| self.read(role));
        let (below, above) = (Subtract.of(k.clone(), n.clone()), Add.of(k.clone(), n.clone()));
        let (start, test, bound, step): Header = match self.rng.usize(..8) {
            0 => (k, Less, above, 1.into()),
            1 => (below, AtMost, k, 1.into()),
            2 => (below, Less, k, 3.into()),
            3 => (above, AtLeast, k, (-2).into()),
            4 => (0.into(), Less, k, step),
            5 => (0.into(), Less, n, step),
            6 => (0.into(), NotEqual, n, 1.into()),
            _ => (n, NotEqual, 0.into(), (-1).into()),
        };
        let declared = self.annotation(INT);
        let far = self.bind("far", Role::Edge, declared);
        let index = match start.op {
            Op::Int(_) => far.name.into(),
            _ => Subtract.of(far.name, start.clone()),
        };
        let body = self.body_stopped_by(index);
        Kind::Count(far, test).around([start, bound, step], [body])
    }

    fn body_stopped_by(&mut self, index: Expr) -> Block {
        let counter = self.bind("i", Role::Counter, None);
        let stop = add_to(self.mutable(Role::Int).name, self.any(Role::Ints).at(counter.name));
        [vec![Kind::Define(counter).on(index), stop], self.statements()].concat()
    }

    fn range_loop(&mut self) -> Stmt {
        let n = self.read(Role::Length);
        if !self.one_in(4) {
            let (low, counter) = (self.rng.i64(0..2), self.bind("i", Role::Counter, None));
            return Kind::Range(counter.name).around([low.into(), n], [self.statements()]);
        }
        let high = Op::Cast(INT).on(self.read(Role::Edge));
        let low = Subtract.of(high.clone(), BitAnd.of(Op::Cast(INT).on(n), 7));
        let far = self.bind("far", Role::Edge, None).name;
        let body = self.body_stopped_by(Subtract.of(far, low.clone()));
        Kind::Range(far).around([low, high], [body])
    }

    fn loop_over_items(&mut self) -> Stmt {
        let (list, role) = match self.has(Role::Floats) && self.one_in(2) {
            true => (self.read(Role::Floats), Role::Float),
            false => (self.read(Role::Ints), Role::Int),
        };
        let names = [self.bind("item", role, None).name, self.bind("i", Role::Counter, None).name];
        Kind::Each(names).around([list], [self.statements()])
    }

    fn while_loop(&mut self) -> Block {
        let declared = self.annotation(INT);
        let counter = self.bind("i", Role::Counter, declared);
        let test = Less.of(Add.of(counter.name, 1), self.read(Role::Length));
        let body = [vec![add_to(counter.name, 1)], self.statements()].concat();
        vec![Kind::Declare(counter).on(-1), Kind::While.around([test], [body])]
    }

    /// Sections that jump to one another, so that a cycle can have two ways in. Each counts its
    /// visit, and after a few they all leave.
    pub(super) fn maze(&mut self) -> Block {
        self.scope(|g| {
            let labels = Vec::from_iter((0..g.rng.usize(3..6)).map(|_| g.name("label").number));
            let declared = g.annotation(INT);
            let visits = g.bind("visits", Role::Counter, declared);
            let leave = Kind::Goto(labels[labels.len() - 1]).of([]);
            let count = [add_to(visits.name, 1), when(Greater.of(visits.name, 6), [leave])];
            g.place.labels.extend(&labels);
            let mut sections = vec![vec![g.jump_if()]];
            for _ in 2..labels.len() {
                let middle = g.scope(Self::statement);
                sections.push([&count[..], &middle, &[g.jump_if()]].concat());
            }
            sections[0].splice(0..0, count);
            sections.push(Vec::new());
            vec![Kind::Declare(visits).on(0), Kind::Labelled(labels).around([], sections)]
        })
    }

    pub(super) fn jump_if(&mut self) -> Stmt {
        let label = self.pick(&self.place.labels.clone());
        when(self.test(), [Kind::Goto(label).of([])])
    }
}

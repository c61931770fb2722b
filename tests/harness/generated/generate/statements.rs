//! Assignments, branches, and the ways to leave a block.

use super::expressions::fitted;
use super::{Generator, Place, Role};
use crate::generated::tree::Binary::*;
use crate::generated::tree::{Block, Expr, Kind, Op, Stmt, add_to, assign, when};
use crate::generated::types::INT;

/// A function counts as one.
const DEEPEST_BLOCK: usize = 4;

impl Generator {
    pub(super) fn statements(&mut self) -> Block {
        let most = if self.features.irregular && self.nesting < 3 { 4 } else { 2 };
        (0..self.rng.usize(1..=most)).flat_map(|_| self.statement()).collect()
    }

    pub(super) fn statement(&mut self) -> Block {
        let (features, has_lists) = (self.features, self.has(Role::Ints));
        let may_nest = self.nesting < DEEPEST_BLOCK;
        self.choose(&[
            (20, true, |g| vec![g.assignment()]),
            (2, has_lists, Self::neighbours),
            (2, true, |g| vec![when(g.test(), [g.assignment()])]),
            (2, true, |g| vec![g.local()]),
            (1, features.irregular, |g| vec![Kind::Discard.on(g.int())]),
            (if features.irregular { 3 } else { 1 }, true, |g| vec![g.exit()]),
            (3, may_nest && has_lists && self.place.loops < 2, Self::a_loop),
            (4, may_nest && features.irregular, |g| vec![g.branch()]),
            (3, has_lists && features.irregular, |g| vec![g.change_of_list()]),
            (7, may_nest && features.unwinding, |g| vec![g.guarded()]),
            (8, may_nest && features.gotos, Self::maze),
            (3, !self.place.labels.is_empty(), |g| vec![g.jump_if()]),
            (20, has_lists && features.objects, Self::with_objects),
            (12, may_nest && features.closures, Self::closure),
            (24, has_lists && features.allocation, Self::allocation),
            (10, self.has(Role::Raw), Self::with_raw_memory),
        ])
    }

    pub(super) fn assignment(&mut self) -> Stmt {
        let has_floats = self.has(Role::Float);
        self.choose(&[
            (6, self.has(Role::Ints), |g| g.update(|g| g.item(Role::Ints), Self::int)),
            (8, self.has(Role::Floats), |g| g.update(|g| g.item(Role::Floats), Self::float)),
            (2, self.has(Role::Rows), |g| g.update(Self::cell, Self::int)),
            (2, self.has(Role::Bytes), |g| assign(g.item(Role::Bytes), g.int())),
            (3, true, |g| {
                let target = g.mutable(Role::Int);
                assign(target.name, fitted(g.int(), target.declared))
            }),
            (3, true, |g| {
                let op =
                    g.pick(&[Add, Add, Add, Add, Subtract, Subtract, Multiply, Divide, Remainder]);
                let value =
                    if matches!(op, Add | Subtract) { g.int() } else { g.pick(&[3, -7]).into() };
                Kind::Assign(Some(op)).of([g.mutable(Role::Int).name.into(), value])
            }),
            (2, true, |g| {
                let total = g.mutable(Role::Int).name;
                assign(total, g.pick(&[BitXor, BitAnd, BitOr, Add]).of(total, g.int()))
            }),
            (1, true, |g| add_to(g.mutable(Role::Int).name, g.constant())),
            (4, has_floats, |g| g.update(|g| g.mutable(Role::Float).name.into(), Self::float)),
            (1, has_floats && self.features.irregular, |g| {
                assign(g.mutable(Role::Float).name, g.int())
            }),
            (1, true, |g| g.swap(Role::Int)),
        ])
    }

    pub(super) fn update(
        &mut self,
        target: fn(&mut Self) -> Expr,
        value: fn(&mut Self) -> Expr,
    ) -> Stmt {
        let op = self.pick(&[None, None, None, Some(Add), Some(Add), Some(Subtract)]);
        Kind::Assign(op).of([target(self), value(self)])
    }

    pub(super) fn swap(&mut self, role: Role) -> Stmt {
        Kind::Swap.of([self.mutable(role).name.into(), self.mutable(role).name.into()])
    }

    fn local(&mut self) -> Stmt {
        if self.has(Role::Float) && self.one_in(3) {
            let (ty, value) = (self.float_type(), self.float());
            return self.declare("f", Role::Float, ty, value);
        }
        let (ty, value) = (self.int_type(), self.int());
        self.declare("v", Role::Int, ty, value)
    }

    /// Two like stores to neighbouring items, which `slp` merges if nothing is in the way.
    fn neighbours(&mut self) -> Block {
        let (role, scalar, ops) = match self.has(Role::Floats) && self.one_in(2) {
            true => (Role::Floats, Role::Float, [Add, Subtract, Multiply]),
            false => (Role::Ints, Role::Int, [Add, Subtract, BitXor]),
        };
        let [target, left, right] = [(); 3].map(|()| self.any(role));
        let [to, from, other] = [(); 3].map(|()| self.rng.i64(0..3));
        let (inner, outer, factor) = (self.pick(&ops), self.pick(&ops), self.read(scalar));
        let base = self.one_in(2).then(|| self.counter());
        let index = |at: i64| base.clone().map_or(at.into(), |base| Add.of(base, at));
        let value = |lane| {
            outer.of(
                inner.of(left.at(index(from + lane)), factor.clone()),
                right.at(index(other + lane)),
            )
        };
        let store = |lane, value: Expr| assign(target.at(index(to + lane)), value);
        if self.one_in(2) {
            return vec![store(0, value(0)), store(1, value(1))];
        }
        let [low, high] = [(); 2].map(|()| self.bind("lane", scalar, None));
        let computed = [Kind::Define(low).on(value(0)), Kind::Define(high).on(value(1))];
        [computed, [store(0, low.name.into()), store(1, high.name.into())]].concat()
    }

    fn branch(&mut self) -> Stmt {
        if !self.one_in(4) {
            let test = self.test();
            let then = self.block();
            let otherwise = if self.one_in(2) { self.block() } else { Vec::new() };
            return Kind::If.around([test], [then, otherwise]);
        }
        let mut patterns = [0, 1, 2, 3, 4, 5, 6, -1, 255, 1 << 32];
        self.rng.shuffle(&mut patterns);
        let arms =
            Vec::from_iter(patterns.chunks(2).take(self.rng.usize(1..5)).map(<[i64]>::to_vec));
        let value = if self.one_in(2) { self.counter() } else { self.varying_int() };
        let blocks = Vec::from_iter((0..=arms.len()).map(|_| vec![self.assignment()]));
        Kind::Switch(arms).around([value], blocks)
    }

    fn exit(&mut self) -> Stmt {
        when(self.test(), [self.leave()])
    }

    pub(super) fn leave(&mut self) -> Stmt {
        let Place { may_break, may_return, .. } = self.place;
        self.choose(&[
            (4, may_break, |_| Kind::Break.of([])),
            (3, may_break, |_| Kind::Continue.of([])),
            (2, may_return, Self::a_return),
            (1, true, |g| Kind::Panic.on(g.int())),
        ])
    }

    pub(super) fn a_return(&mut self) -> Stmt {
        Kind::Return.on(fitted(self.int(), self.place.result))
    }

    fn guarded(&mut self) -> Stmt {
        if self.one_in(2) {
            let blocks = [self.block(), self.scope(Self::statement)];
            return Kind::Try { reports: self.one_in(2) }.around([], blocks);
        }
        let deferred = self.scope(|g| {
            g.place = Place { loops: g.place.loops, ..Place::default() };
            g.statement()
        });
        Kind::Defer.around([], [deferred])
    }

    fn change_of_list(&mut self) -> Stmt {
        let is_untyped = self.features.annotated == 0;
        let change = self.choose(&[
            (2, true, |g| g.swap(Role::Ints)),
            (2, true, |g| {
                let list = g.read(Role::Ints);
                when(Less.of(Op::Length.on(list.clone()), 16), [Kind::Append.of([list, g.int()])])
            }),
            (2, true, |g| Kind::Pop.on(g.read(Role::Ints))),
            (1, true, |g| {
                let items = [g.typed_int()].into_iter().chain((1..10).map(Expr::from));
                assign(g.mutable(Role::Ints).name, Op::List.of(Vec::from_iter(items)))
            }),
            (1, self.has(Role::Rows), |g| assign(g.row(), g.read(Role::Ints))),
            (1, is_untyped, |g| assign(g.item(Role::Ints), Op::Untyped.on(0.5))),
            (1, is_untyped, |g| assign(g.mutable(Role::Int).name, Op::Untyped.on(0.5))),
        ]);
        when(self.test(), [change])
    }

    fn with_raw_memory(&mut self) -> Block {
        let raw = self.read(Role::Raw);
        if !self.has(Role::Edge) || !self.one_in(4) {
            let store = Kind::Store { bytes: self.pick(&[1, 8, 8]) };
            return vec![store.of([raw, self.int(), self.offset()])];
        }
        // Hoisted above its test, the load would be far outside memory.
        let k = self.read(Role::Edge);
        let outside = Op::Or.of([Less.of(k.clone(), 0), Greater.of(k.clone(), 300)]);
        let load = Op::Load { bytes: 1 }.of([raw, Op::Cast(INT).on(k)]);
        vec![when(outside, [self.leave()]), add_to(self.mutable(Role::Int).name, load)]
    }
}

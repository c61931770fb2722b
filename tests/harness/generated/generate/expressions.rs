//! Numbers, tests and indices.

use super::{Generator, Role};
use crate::generated::samples::{EDGES, FLOAT_EDGES, Sample};
use crate::generated::tree::Binary::{self, *};
use crate::generated::tree::{Expr, Name, Op};
use crate::generated::types::{INT, Type};

const SMALL: [i64; 10] = [0, 1, 1, 2, 3, 4, 7, -1, 10, 255];
const DIVISORS: [i64; 12] = [1, 2, 3, 4, 7, 8, 10, -1, -2, -5, 1 << 32, 1_000_000_007];
const SHIFTS: [i64; 9] = [0, 1, 3, 7, 8, 31, 32, 62, 64];

/// A literal must fit the type that it is given to, also as a side of `? :`.
pub(super) fn fitted(mut value: Expr, declared: Option<Type>) -> Expr {
    match (value.op, declared) {
        (Op::Int(literal), Some(ty)) if !Type::IntLiteral(literal).converts_to(ty) => {
            Op::Cast(ty).on(value)
        }
        (Op::Choose, _) => {
            value.operands = value.operands.into_iter().map(|it| fitted(it, declared)).collect();
            value
        }
        _ => value,
    }
}

impl Generator {
    fn deeper(&mut self, leaf: fn(&mut Self) -> Expr, branch: fn(&mut Self) -> Expr) -> Expr {
        let is_leaf = self.expression_depth >= 2 || self.one_in(3 - self.expression_depth.min(1));
        self.expression_depth += 1;
        let expr = if is_leaf { leaf(self) } else { branch(self) };
        self.expression_depth -= 1;
        expr
    }

    pub(super) fn int(&mut self) -> Expr {
        self.deeper(Self::int_leaf, Self::int_operation)
    }

    pub(super) fn float(&mut self) -> Expr {
        self.deeper(Self::float_leaf, Self::float_operation)
    }

    pub(super) fn number(&mut self) -> Expr {
        if self.features.floats && self.one_in(2) { self.float() } else { self.int() }
    }

    /// No literal, since operations on two literals are the front end's alone.
    pub(super) fn varying_int(&mut self) -> Expr {
        Some(self.int()).filter(|it| !it.is_literal()).unwrap_or_else(|| self.read(Role::Int))
    }

    fn varying_float(&mut self) -> Expr {
        Some(self.float()).filter(|it| !it.is_literal()).unwrap_or_else(|| self.read(Role::Float))
    }

    pub(super) fn constant(&mut self) -> Expr {
        Expr::from(if self.one_in(5) { self.pick(&EDGES) } else { self.pick(&SMALL) })
    }

    /// Either way round.
    fn combine(&mut self, ops: &[Binary], a: Expr, b: Expr) -> Expr {
        let op = self.pick(ops);
        if self.one_in(3) { op.of(b, a) } else { op.of(a, b) }
    }

    fn int_leaf(&mut self) -> Expr {
        let (has_lists, irregular) = (self.has(Role::Ints), self.features.irregular);
        self.choose(&[
            (12, has_lists, |g| g.item(Role::Ints)),
            (10, true, |g| g.read(Role::Int)),
            (7, self.has(Role::Counter), Self::counter),
            (7, true, Self::constant),
            (2, has_lists, |g| g.read(Role::Length)),
            (2, has_lists, |g| g.read(Role::Offset)),
            (3, has_lists, |g| g.read(Role::Edge)),
            (1, has_lists && irregular, |g| Op::Length.on(g.read(Role::Ints))),
            (2, self.has(Role::Rows), Self::cell),
            (2, self.has(Role::Bytes), |g| g.item(Role::Bytes)),
            (2, self.has(Role::Text), |g| Op::ByteAt.of([g.read(Role::Text), g.index()])),
            (2, self.has(Role::Dict), |g| {
                Op::Lookup.of([g.read(Role::Dict), g.key(), g.constant()])
            }),
            (5, self.has(Role::Point), |g| Op::Field(g.pick(&[0, 0, 2])).on(g.read(Role::Point))),
            (6, self.has(Role::Raw), |g| {
                Op::Load { bytes: g.pick(&[1, 8, 8]) }.of([g.read(Role::Raw), g.offset()])
            }),
        ])
    }

    pub(super) fn int_operation(&mut self) -> Expr {
        let (features, irregular) = (self.features, self.features.irregular);
        self.choose(&[
            (14, true, |g| g.on_ints(&[Add, Add, Subtract])),
            (7, true, |g| g.on_ints(&[BitAnd, BitOr, BitXor])),
            (1 + 2 * features.annotated, true, |g| g.on_ints(&[Multiply])),
            (4, true, |g| Multiply.of(g.varying_int(), g.constant())),
            (4, true, |g| g.pick(&[ShiftLeft, ShiftRight]).of(g.varying_int(), g.pick(&SHIFTS))),
            (1, features.annotated == 2, |g| {
                g.pick(&[ShiftLeft, ShiftRight])
                    .of(Op::Cast(g.int_type()).on(g.int()), g.typed_int())
            }),
            (1, irregular, |g| {
                g.pick(&[ShiftLeft, ShiftRight]).of(g.int(), BitAnd.of(g.varying_int(), 71))
            }),
            (4, true, Self::division_by_constant),
            (2, irregular, |g| g.on_ints(&[Divide, Remainder])),
            (1, irregular, |g| Power.of(g.typed_int(), g.pick(&[0, 2, 2, 3]))),
            (2, true, |g| g.pick(&[Op::Negate, Op::Complement]).on(g.varying_int())),
            (3, true, |g| Op::Choose.of([g.test(), g.varying_int(), g.int()])),
            (2, irregular, |g| g.pick(&[Op::Min, Op::Max]).of([g.varying_int(), g.int()])),
            (1, irregular, |g| Op::Abs.on(g.varying_int())),
            (10, features.sized, |g| Op::Cast(g.int_type()).on(g.int())),
            (2, self.has(Role::Float), |g| Op::Cast(g.int_type()).on(g.float())),
            (1, irregular, |g| Op::Untyped.on(g.int())),
            (8, !self.helpers.is_empty(), Self::helper_call),
            (12, self.has(Role::Closure), |g| Op::Invoke.of([g.read(Role::Closure), g.int()])),
        ])
    }

    pub(super) fn division_by_constant(&mut self) -> Expr {
        let divisor = if self.one_in(5) { self.pick(&EDGES) } else { self.pick(&DIVISORS) };
        self.pick(&[Divide, Remainder]).of(self.varying_int(), divisor)
    }

    fn on_ints(&mut self, ops: &[Binary]) -> Expr {
        let (a, b) = (self.varying_int(), self.int());
        self.combine(ops, a, b)
    }

    pub(super) fn typed_int(&mut self) -> Expr {
        Op::Cast(INT).on(self.varying_int())
    }

    fn float_leaf(&mut self) -> Expr {
        self.choose(&[
            (12, self.has(Role::Floats), |g| g.item(Role::Floats)),
            (8, true, |g| g.read(Role::Float)),
            (4, true, |g| g.pick(&[0.1, -3.0, 1.5, 2.0, 0.5]).into()),
            (2, true, |g| g.pick(&FLOAT_EDGES[..FLOAT_EDGES.len() - 3]).into()),
            (4, self.has(Role::Point), |g| Op::Field(1).on(g.read(Role::Point))),
        ])
    }

    pub(super) fn float_operation(&mut self) -> Expr {
        let irregular = self.features.irregular;
        self.choose(&[
            (14, true, |g| g.on_floats(&[Add, Add, Subtract, Multiply])),
            (2, true, |g| Divide.of(g.varying_float(), g.pick(&[3.0, 2.0, -0.25]))),
            (2, true, |g| g.on_floats(&[Divide, Divide, Divide, Remainder])),
            (3, true, |g| {
                let (float, int) = (g.varying_float(), g.int());
                g.combine(&[Add, Subtract, Multiply], float, int)
            }),
            (2, true, |g| g.pick(&[Op::Negate, Op::Negate, Op::Abs]).on(g.varying_float())),
            (1, true, |g| Op::Sqrt.on(Op::Cast(Type::F64).on(g.float()))),
            (3, true, |g| Op::Cast(g.float_type()).on(g.number())),
            (2, true, |g| Op::Choose.of([g.test(), g.varying_float(), g.varying_float()])),
            (2, irregular, |g| {
                g.pick(&[Op::Min, Op::Max]).of([g.varying_float(), g.varying_float()])
            }),
        ])
    }

    fn on_floats(&mut self, ops: &[Binary]) -> Expr {
        let (a, b) = (self.varying_float(), self.float());
        self.combine(ops, a, b)
    }

    pub(super) fn test(&mut self) -> Expr {
        self.deeper(Self::comparison, |g| {
            g.choose(&[
                (8, true, Self::comparison),
                (2, g.features.irregular, |g| g.pick(&[Op::And, Op::Or]).of([g.test(), g.test()])),
                (1, true, |g| Op::Not.on(g.comparison())),
            ])
        })
    }

    pub(super) fn comparison(&mut self) -> Expr {
        let has_floats = self.has(Role::Float);
        self.choose(&[
            (6, true, |g| g.on_ints(&Binary::COMPARISONS)),
            (3, self.has(Role::Counter), |g| {
                let (counter, bound) = (g.counter(), g.constant());
                g.combine(&Binary::COMPARISONS, counter, bound)
            }),
            (4, has_floats, |g| g.on_floats(&Binary::COMPARISONS)),
            (1, has_floats, |g| {
                let (int, float) = (g.varying_int(), g.float());
                g.combine(&Binary::COMPARISONS, int, float)
            }),
            (1, has_floats && self.has(Role::Edge), Self::comparison_with_nearest_float),
        ])
    }

    /// The two differ only past 24 or 53 bits.
    pub(super) fn comparison_with_nearest_float(&mut self) -> Expr {
        let int = Op::Cast(self.int_type()).on(self.read(Role::Edge));
        let float = Op::Cast(self.float_type()).on(int.clone());
        self.combine(&Binary::COMPARISONS, int, float)
    }

    pub(super) fn innermost_counter(&self) -> Option<Name> {
        self.in_scope(Role::Counter).last().map(|variable| variable.binding.name)
    }

    /// Mostly that of the innermost loop.
    pub(super) fn counter(&mut self) -> Expr {
        match self.innermost_counter() {
            Some(_) if self.one_in(4) => self.read(Role::Counter),
            Some(innermost) => innermost.into(),
            None => BitAnd.of(self.read(Role::Int), 7),
        }
    }

    pub(super) fn index(&mut self) -> Expr {
        let irregular = self.features.irregular;
        let counter = self.counter();
        let (op, other): (Binary, Expr) = match self.rng.usize(..if irregular { 32 } else { 26 }) {
            0..=16 => return counter,
            17 => return self.pick(&[0, 3, -1]).into(),
            18 => return self.read(Role::Offset),
            19..=23 => (Add, self.pick(&[1, 1, 2, -1]).into()),
            24..=25 => (Add, self.read(Role::Offset)),
            26 => (Multiply, if self.one_in(2) { 2.into() } else { self.read(Role::Offset) }),
            27 if self.one_in(2) => (Multiply, self.read(Role::Step)),
            27 => (Add, if self.one_in(2) { self.read(Role::Edge) } else { self.counter() }),
            28 => return Subtract.of(self.read(Role::Length), counter),
            29 => return Subtract.of(-1, counter),
            _ => return BitAnd.of(self.read(Role::Int), 7),
        };
        op.of(counter, other)
    }

    pub(super) fn item(&mut self, role: Role) -> Expr {
        self.any(role).at(self.index())
    }

    pub(super) fn row(&mut self) -> Expr {
        let index =
            if self.one_in(2) { self.read(Role::Offset) } else { BitAnd.of(self.counter(), 1) };
        self.any(Role::Rows).at(index)
    }

    pub(super) fn cell(&mut self) -> Expr {
        self.row().at(self.index())
    }

    pub(super) fn key(&mut self) -> Expr {
        BitAnd.of(self.typed_int(), self.pick(&[3, 15, i64::MIN + 1]))
    }

    /// In raw memory. Those of one counter overlap, some of them by half a word.
    pub(super) fn offset(&mut self) -> Expr {
        Add.of(Multiply.of(self.counter(), 8), self.pick(&[128, 128, 136, 124, 256]))
    }

    /// Input for one round of the entry's loop.
    pub(super) fn sample(&mut self, kind: Sample) -> Expr {
        let salt = self.rng.i64(..).rem_euclid(100_000);
        Op::Sample(kind).on(Add.of(self.counter(), salt))
    }

    pub(super) fn sample_below(&mut self, bound: i64) -> Expr {
        Remainder.of(self.sample(Sample::Hash), bound)
    }
}

//! Structs, enums, closures and garbage.

use super::expressions::fitted;
use super::{Generator, Place, Role};
use crate::generated::tree::Binary::*;
use crate::generated::tree::{Block, Expr, Kind, Op, Signature, Stmt, add_to, assign, when};
use crate::generated::types::{FIELDS, INT, Type};

const EXTRA: usize = 3;

impl Generator {
    pub(super) fn declare_objects(&mut self) -> Block {
        let mut block = Vec::new();
        for stem in ["p", "q"] {
            let fields = [self.read(Role::Length), 0.5.into(), 1.into(), Op::Nil.of([])];
            block.push(self.declare(stem, Role::Point, Type::Point, Op::Point.of(fields)));
        }
        let dot = Op::Shape.on(self.read(Role::Offset));
        block.push(self.declare("shape", Role::Shape, Type::Shape, dot));
        let (test, point) = (Less.of(self.read(Role::Length), 9), self.read(Role::Point));
        let maybe = self.bind("maybe", Role::MaybePoint, Some(Type::MaybePoint));
        block.push(Kind::Declare(maybe).on(Op::Nil.of([])));
        block.push(when(test, [assign(maybe.name, point)]));
        block
    }

    fn point(&mut self) -> Expr {
        let extra = self.choose(&[
            (2, true, |_| Op::Nil.of([])),
            (2, true, Self::number),
            (1, true, |g| Op::List.on(g.number())),
        ]);
        let tiny = fitted(self.int(), Some(FIELDS[2].1));
        Op::Point.of([self.int(), self.number(), tiny, extra])
    }

    fn shape(&mut self) -> Expr {
        let fields = [self.int(), self.number()];
        Op::Shape.of(&fields[..self.pick(&[0, 1, 1, 2, 2])])
    }

    pub(super) fn with_objects(&mut self) -> Block {
        self.choose(&[
            (3, true, |g| vec![assign(g.mutable(Role::Point).name, g.point())]),
            (2, true, |g| vec![g.update(|g| Op::Field(0).on(g.read(Role::Point)), Self::int)]),
            (1, true, |g| vec![add_to(Op::Field(2).on(g.read(Role::Point)), g.int())]),
            (2, true, |g| {
                vec![assign(Op::Field(g.pick(&[1, EXTRA])).on(g.read(Role::Point)), g.number())]
            }),
            (1, true, |g| {
                vec![when(g.test(), [assign(g.mutable(Role::Point).name, g.read(Role::Point))])]
            }),
            (1, true, |g| vec![g.swap(Role::Point)]),
            (2, true, |g| {
                let point = g.point();
                vec![g.declare("r", Role::Point, Type::Point, point), g.assignment()]
            }),
            (2, true, |g| {
                let shape = Op::Choose.of([g.test(), g.shape(), g.shape()]);
                vec![assign(g.mutable(Role::Shape).name, shape)]
            }),
            (2, true, |g| vec![g.match_shape()]),
            (1, true, Self::unpacking),
            (1, true, Self::use_after_nil_test),
            (1, self.has(Role::Odd), Self::use_after_kind_test),
        ])
    }

    fn match_shape(&mut self) -> Stmt {
        let names = [self.name("size"), self.name("slope")];
        let blocks = [
            vec![add_to(self.mutable(Role::Int).name, names[0])],
            vec![assign(Op::Field(1).on(self.read(Role::Point)), names[1])],
            vec![self.assignment()],
        ];
        Kind::MatchShape(names).around([self.read(Role::Shape)], blocks)
    }

    fn unpacking(&mut self) -> Block {
        let values = [self.int(), self.int()];
        let names = ["first", "second"].map(|stem| self.bind(stem, Role::Int, None).name);
        let difference = Subtract.of(names[0], names[1]);
        vec![Kind::Unpack(names).of(values), add_to(self.mutable(Role::Int).name, difference)]
    }

    /// The loop does not change the field, but its load must stay behind the test.
    fn use_after_nil_test(&mut self) -> Block {
        let maybe = self.any(Role::MaybePoint);
        vec![
            when(Equal.of(maybe, Op::Nil.of([])), [self.leave()]),
            self.assignment(),
            add_to(self.mutable(Role::Int).name, Op::Field(0).on(maybe)),
        ]
    }

    fn use_after_kind_test(&mut self) -> Block {
        let odd = self.any(Role::Odd);
        let guard = when(Op::Not.on(Op::IsInt.on(odd)), [self.leave()]);
        let known = self.bind("known", Role::Int, Some(INT));
        let product = Multiply.of(known.name, self.item(Role::Ints));
        vec![guard, Kind::Define(known).on(odd), add_to(self.mutable(Role::Int).name, product)]
    }

    /// Makes a closure, and calls it, hands it on or keeps it.
    pub(super) fn closure(&mut self) -> Block {
        let name = self.name("closure");
        let function = self.scope(|g| {
            let ty = g.int_type();
            let (declared, result) = (g.annotation(ty), g.annotation(INT));
            g.place = Place { loops: g.place.loops, may_return: true, result, ..Place::default() };
            let parameters = vec![g.bind_mutable("v", Role::Int, declared)];
            let mut body = if g.one_in(3) { Vec::new() } else { g.statement() };
            body.push(g.a_return());
            Kind::Function(Signature { name, parameters, result }).around([], [body])
        });
        let alias = self.bind("f", Role::Closure, None);
        let usage = self.choose(&[
            (3, true, |g| {
                let [a, b] = [(); 2].map(|()| Op::Invoke.of([g.read(Role::Closure), g.int()]));
                add_to(g.mutable(Role::Int).name, Subtract.of(a, b))
            }),
            (2, true, Self::assignment),
            (2, self.has(Role::Closures), |g| {
                Kind::Append.of([g.read(Role::Closures), g.read(Role::Closure)])
            }),
        ]);
        vec![function, Kind::Define(alias).on(name), usage]
    }

    /// Calls those that were kept, after the variables that they copied have changed.
    pub(super) fn call_kept_closures(&mut self) -> Stmt {
        let names = [self.name("kept"), self.name("at")];
        let print = Kind::Print.on(Op::Invoke.of(names.map(Expr::from)));
        let body = [when(Less.of(names[1], 3), [print.clone(), print])];
        Kind::Each(names).around([self.read(Role::Closures)], [body.to_vec()])
    }

    pub(super) fn declare_garbage(&mut self) -> Block {
        let text = Op::Text.of([self.read(Role::Edge), 1234567890.into()]);
        let chain = self.bind_mutable("chain", Role::Chain, Some(Type::Any));
        vec![
            Kind::Declare(chain).on(Op::Nil.of([])),
            self.declare("text", Role::Text, Type::Str, text),
            self.declare("table", Role::Dict, Type::Dict, Op::Dict.of([])),
        ]
    }

    /// New values, of which some are dropped at once, while others must outlive a collection.
    pub(super) fn allocation(&mut self) -> Block {
        vec![self.choose(&[
            (4, true, |g| {
                let (chain, boxed) =
                    (g.any(Role::Chain), Op::Length.on(Op::Text.of([g.int(), g.int()])));
                assign(chain, Op::Point.of([g.int(), boxed, 0.into(), chain.into()]))
            }),
            (3, true, |g| {
                let block = Op::Bytes.on(g.rng.i64(20_000..200_000));
                add_to(g.mutable(Role::Int).name, Op::Length.on(Op::Untyped.on(block)))
            }),
            (2, true, |g| {
                let list = Op::Repeat.of([Op::List.on(g.int()), g.rng.i64(1..60).into()]);
                add_to(g.mutable(Role::Int).name, list.at(-1).at(0))
            }),
            (2, true, |g| {
                let list = Op::Repeat.of([g.typed_int(), g.rng.i64(10..40).into()]);
                assign(g.mutable(Role::Ints).name, list)
            }),
            (3, true, |g| assign(g.any(Role::Text), Op::Text.of([g.number(), g.number()]))),
            (3, true, |g| add_to(g.any(Role::Dict).at(g.key()), g.int())),
        ])]
    }

    pub(super) fn walk_chain(&mut self) -> Stmt {
        let (chain, total) = (self.any(Role::Chain), self.mutable(Role::Int).name);
        let body = vec![
            assign(total, BitXor.of(total, Op::Field(0).on(chain))),
            assign(chain, Op::Field(EXTRA).on(chain)),
        ];
        Kind::While.around([NotEqual.of(chain, Op::Nil.of([]))], [body])
    }
}

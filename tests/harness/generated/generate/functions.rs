//! The top level of a program: its globals, its helpers, `work`, and the entry.

use super::expressions::fitted;
use super::{Generator, Place, Role};
use crate::generated::samples::Sample;
use crate::generated::tree::Binary::*;
use crate::generated::tree::{
    Binding, Block, Expr, Kind, Name, Op, RAW_SIZE, Signature, Stmt, assign, when,
};
use crate::generated::types::{FLOATS, INT, INTS, Type, VALUES};

type Parameter = (&'static str, Role, Type);

const PARAMETERS: [Parameter; 6] = [
    ("a", Role::Ints, INTS),
    ("b", Role::Ints, INTS),
    ("n", Role::Length, INT),
    ("m", Role::Offset, INT),
    ("k", Role::Edge, INT),
    ("step", Role::Step, INT),
];
const FLOAT_PARAMETERS: [Parameter; 3] =
    [("x", Role::Floats, FLOATS), ("y", Role::Floats, FLOATS), ("s", Role::Float, Type::F64)];

/// What `work` prints when it is done.
const SHOWN: [Role; 6] = [Role::Int, Role::Float, Role::Point, Role::Shape, Role::Text, Role::Dict];

impl Generator {
    pub(super) fn top(&mut self) -> Block {
        let mut top = Vec::new();
        if self.features.irregular {
            let (ty, start, constant) = (self.int_type(), self.constant(), self.constant());
            top.push(self.declare("shared", Role::Int, ty, start));
            top.push(Kind::Define(self.bind("fixed", Role::Int, None)).on(constant));
        }
        if self.features.raw_memory {
            top.push(Kind::Define(self.bind("raw", Role::Raw, Some(Type::Raw))).on(Op::Raw.of([])));
        }
        if self.features.calls {
            for _ in 0..self.rng.usize(1..4) {
                top.push(self.helper());
            }
        }
        let (work, entry) = (self.name("work"), self.name("entry"));
        top.push(self.scope(|g| g.work(work)));
        top.push(self.scope(|g| g.entry(entry, work)));
        top
    }

    pub(super) fn parameters(&mut self, parameters: &[Parameter]) -> Vec<Binding> {
        let bind = |&(stem, role, ty): &Parameter| {
            let declared = self.annotation(ty);
            self.bind_mutable(stem, role, declared)
        };
        parameters.iter().map(bind).collect()
    }

    /// A function of a depth and an integer. Half of them recur that deep.
    fn helper(&mut self) -> Stmt {
        let name = self.name("helper");
        let (signature, body) = self.scope(|g| {
            let [ty, result] = [g.int_type(), g.int_type()];
            let result = g.annotation(result);
            g.place = Place { may_return: true, result, ..Place::default() };
            let parameters = g.parameters(&[("depth", Role::Counter, INT), ("v", Role::Int, ty)]);
            let body = match g.one_in(2) {
                true => g.recursion(name, &parameters),
                false => [g.statements(), vec![g.a_return()]].concat(),
            };
            (Signature { name, parameters, result }, body)
        });
        self.helpers.push(signature.clone());
        Kind::Function(signature).around([], [body])
    }

    fn recursion(&mut self, name: Name, parameters: &[Binding]) -> Block {
        let (depth, value) = (parameters[0].name, parameters[1].name);
        let recur = |g: &mut Self| {
            let next = g.pick(&[Add, BitXor, Subtract]).of(value, g.counter());
            let call = Op::Call(name).of([Subtract.of(depth, g.pick(&[1, 1, 2])), next]);
            let op = g.pick(&[Add, Add, Multiply, BitXor, Subtract]);
            let other = if op == Multiply { 3.into() } else { g.int() };
            g.pick(&[call.clone(), op.of(other.clone(), call.clone()), op.of(call, other)])
        };
        let mut body = vec![when(AtMost.of(depth, 0), [Kind::Return.on(value)])];
        if self.one_in(3) {
            body.push(when(self.test(), [Kind::Return.on(recur(self))]));
        }
        body.push(Kind::Return.on(recur(self)));
        body
    }

    /// Now and then deep enough for the real call that `tail-calls` makes every 64th time.
    pub(super) fn helper_call(&mut self) -> Expr {
        let helper = self.pick(&self.helpers.clone());
        let depth = if self.one_in(8) { 70.into() } else { BitAnd.of(self.counter(), 7) };
        Op::Call(helper.name).of([depth, fitted(self.int(), helper.parameters[1].declared)])
    }

    fn work(&mut self, name: Name) -> Stmt {
        let mut parameters = self.parameters(&PARAMETERS);
        if self.features.floats {
            parameters.extend(self.parameters(&FLOAT_PARAMETERS));
        }
        self.place.may_return = true;
        let mut body = self.locals();
        if self.features.unwinding && self.one_in(2) {
            body.push(Kind::Defer.around([], [vec![self.show_all()]]));
        }
        for _ in 0..self.rng.usize(1..3) {
            let a_loop = self.a_loop();
            if self.features.unwinding && self.one_in(2) {
                body.push(
                    Kind::Try { reports: true }.around([], [a_loop, vec![self.assignment()]]),
                );
            } else {
                body.extend(a_loop);
            }
        }
        if self.features.closures {
            body.push(self.call_kept_closures());
        }
        if self.features.allocation {
            body.push(self.walk_chain());
        }
        body.extend([self.show_all(), self.a_return()]);
        Kind::Function(Signature { name, parameters, result: None }).around([], [body])
    }

    fn locals(&mut self) -> Block {
        let mut block = Vec::new();
        for (stem, start) in [("t", self.constant()), ("u", self.read(Role::Offset))] {
            let ty = self.int_type();
            block.push(self.declare(stem, Role::Int, ty, start));
        }
        if self.features.floats {
            let ty = self.float_type();
            block.push(self.declare("g", Role::Float, ty, 0.5.into()));
        }
        if self.features.irregular && self.one_in(3) {
            let rows = Op::List.of([(); 5].map(|()| Op::Untyped.on(self.read(Role::Ints))));
            block.push(self.declare("rows", Role::Rows, Type::List(&INTS), Op::Untyped.on(rows)));
        }
        if self.one_in(6) {
            block.push(self.declare("data", Role::Bytes, Type::Bytes, Op::Bytes.on(13)));
        }
        if self.features.objects {
            let odd = Op::Sample(Sample::Odd).on(self.read(Role::Length));
            block.push(Kind::Define(self.bind("odd", Role::Odd, None)).on(odd));
            block.extend(self.declare_objects());
        }
        if self.features.closures {
            block.push(self.declare("kept", Role::Closures, VALUES, Op::List.of([])));
        }
        if self.features.allocation {
            block.extend(self.declare_garbage());
        }
        block
    }

    /// Objects are shown by a field more often than whole, since printing one makes it escape.
    fn show_all(&mut self) -> Stmt {
        let shows_objects = self.one_in(3);
        let mut shown = Vec::new();
        for variable in &self.variables {
            let name = variable.binding.name;
            match variable.role {
                Role::Point if !shows_objects => {
                    shown.extend([0, 1, 2].map(|it| Op::Field(it).on(name)))
                }
                Role::Shape if !shows_objects => {}
                Role::Bytes => shown.extend([0, 1, 5, 12].map(|at| name.at(at))),
                role if SHOWN.contains(&role) => shown.push(name.into()),
                _ => {}
            }
        }
        Kind::Print.of(shown)
    }

    fn entry(&mut self, name: Name, work: Name) -> Stmt {
        let mut body = vec![self.rounds(6, work, false)];
        if self.features.annotated < 2 || self.one_in(4) {
            body.push(self.rounds(3, work, true));
        }
        if self.has(Role::Raw) {
            body.extend(self.scope(Self::show_raw_memory));
        }
        body.push(Kind::Return.on(0));
        Kind::Function(Signature { name, parameters: Vec::new(), result: None }).around([], [body])
    }

    fn show_raw_memory(&mut self) -> Block {
        let (digest, at) = (self.bind("digest", Role::Int, Some(INT)), self.name("at"));
        let word = Op::Load { bytes: 8 }.of([self.read(Role::Raw), Multiply.of(at, 8)]);
        let body = vec![assign(digest.name, Add.of(Multiply.of(digest.name, 31), word))];
        let words = Kind::Range(at).around([0.into(), (RAW_SIZE as i64 / 8 - 1).into()], [body]);
        vec![Kind::Declare(digest).on(0), words, Kind::Print.on(digest.name)]
    }

    /// Calls `work` with new input each time, and prints what has become of the lists.
    ///
    /// The optimizer does not follow a call through a value, so its guesses are wrong for the odd
    /// arguments that a surprise passes that way.
    fn rounds(&mut self, count: i64, work: Name, is_surprise: bool) -> Stmt {
        self.scope(|g| {
            let round = g.bind("round", Role::Counter, None).name;
            let mut body = Vec::new();
            let mut lists = g.two_lists(Sample::Ints, Role::Ints, &mut body).to_vec();
            let mut arguments = [lists.clone(), g.scalar_arguments(is_surprise)].concat();
            if g.features.floats {
                let floats = g.two_lists(Sample::Floats, Role::Floats, &mut body);
                lists.extend(floats.clone());
                arguments.extend(
                    floats.into_iter().chain([g.sample_or_odd(Sample::Float, is_surprise)]),
                );
            }
            let call = if is_surprise {
                let list = g.pick(&lists);
                body.extend(g.spoil(list));
                Op::Invoke.of([vec![Op::List.on(work).at(0)], arguments].concat())
            } else {
                Op::Call(work).of(arguments)
            };
            let print = Kind::Print.on(call);
            let is_caught = is_surprise || !g.one_in(8);
            let caught = Kind::Try { reports: true }.around([], [vec![print.clone()], Vec::new()]);
            body.extend([if is_caught { caught } else { print }, Kind::Print.of(lists)]);
            Kind::Range(round).around([1.into(), count.into()], [body])
        })
    }

    /// One time in three they are the same list.
    fn two_lists(&mut self, kind: Sample, role: Role, body: &mut Block) -> [Expr; 2] {
        let [first, second] = ["first", "second"].map(|stem| self.bind(stem, role, None));
        let is_same = Equal.of(self.sample_below(3), 0);
        let other = Op::Choose.of([is_same, first.name.into(), self.sample(kind)]);
        body.extend([Kind::Define(first).on(self.sample(kind)), Kind::Define(second).on(other)]);
        [first.name.into(), second.name.into()]
    }

    fn scalar_arguments(&mut self, is_surprise: bool) -> Vec<Expr> {
        let length = if self.one_in(6) { 9.into() } else { Subtract.of(self.sample_below(14), 1) };
        let offset = Subtract.of(self.sample_below(7), 2);
        vec![
            length,
            offset,
            self.sample_or_odd(Sample::Edge, is_surprise),
            self.sample(Sample::Step),
        ]
    }

    fn sample_or_odd(&mut self, kind: Sample, is_surprise: bool) -> Expr {
        let kind = if is_surprise && self.one_in(2) { Sample::Odd } else { kind };
        self.sample(kind)
    }

    /// Puts an odd item in the list, behind the back of its static type.
    fn spoil(&mut self, list: Expr) -> Block {
        let view = Binding { name: self.name("view"), declared: Some(Type::Any) };
        let store = assign(view.name.at(self.sample_below(4)), self.sample(Sample::Odd));
        vec![Kind::Define(view).on(list), when(Greater.of(Op::Length.on(view.name), 3), [store])]
    }
}

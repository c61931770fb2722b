//! Loops that go through lists item by item and do little else, which is what `vectorize` takes.

use super::{Generator, Role};
use crate::generated::tree::Binary::{self, *};
use crate::generated::tree::{Expr, Kind, Op, Stmt, add_to, assign};
use crate::generated::types::INT;

/// The roles of a list and of a variable that hold the same kind of number.
type Lanes = (Role, Role);

const INT_LANES: Lanes = (Role::Ints, Role::Int);
const FLOAT_LANES: Lanes = (Role::Floats, Role::Float);

impl Generator {
    pub(super) fn kernel(&mut self) -> Stmt {
        let bound = match self.rng.usize(..3) {
            0 => self.read(Role::Length),
            1 => Subtract.of(Op::Length.on(self.read(Role::Ints)), 2),
            _ => self.rng.i64(3..10).into(),
        };
        let (start, declared) = (self.rng.i64(0..3), self.annotation(INT));
        let counter = self.bind("i", Role::Counter, declared);
        let body = Vec::from_iter((0..self.pick(&[1, 1, 2, 3])).map(|_| self.kernel_statement()));
        Kind::Count(counter, Less).around([start.into(), bound, 1.into()], [body])
    }

    fn kernel_statement(&mut self) -> Stmt {
        let has_floats = self.has(Role::Floats) && !self.one_in(3);
        let lanes = if has_floats { FLOAT_LANES } else { INT_LANES };
        let (value, total) = (self.lane_operation(lanes, 1), self.mutable(lanes.1).name);
        match self.rng.usize(..10) {
            0..=4 => assign(self.lane_item(lanes), value),
            5 => add_to(self.lane_item(lanes), value),
            6..=7 => add_to(total, value),
            8 => assign(total, self.lane_operator(lanes).of(total, value)),
            _ => assign(total, value),
        }
    }

    fn lane_item(&mut self, (list, _): Lanes) -> Expr {
        let counter = self.innermost_counter().expect("a kernel has one");
        let index = match self.rng.usize(..8) {
            0..=3 => counter.into(),
            4..=6 => Add.of(counter, self.pick(&[1, 1, 2, -1])),
            _ => Add.of(counter, self.read(Role::Offset)),
        };
        self.any(list).at(index)
    }

    fn lane_operator(&mut self, lanes: Lanes) -> Binary {
        match lanes {
            INT_LANES => self.pick(&[Add, Add, Subtract, BitAnd, BitOr, BitXor]),
            _ => self.pick(&[Add, Add, Subtract, Multiply, Multiply, Divide]),
        }
    }

    fn lane_operand(&mut self, lanes: Lanes, depth: usize) -> Expr {
        match self.rng.usize(..10) {
            0..=2 if depth > 0 => self.lane_operation(lanes, depth - 1),
            3 => self.read(lanes.1),
            4 if self.one_in(2) => self.counter(),
            4 => self.any(lanes.0).at(self.rng.i64(0..4)),
            _ => self.lane_item(lanes),
        }
    }

    fn lane_operation(&mut self, lanes: Lanes, depth: usize) -> Expr {
        let (item, other) = (self.lane_item(lanes), self.lane_operand(lanes, depth));
        match (self.rng.usize(..10), lanes) {
            (0, _) => {
                let test = self.pick(&Binary::COMPARISONS).of(item.clone(), other.clone());
                Op::Choose.of([test, item, other])
            }
            (1, INT_LANES) => self.pick(&[ShiftLeft, ShiftRight]).of(other, self.rng.i64(0..64)),
            (2, INT_LANES) => self.pick(&[Op::Negate, Op::Complement]).on(other),
            (1, _) => self.pick(&[Op::Negate, Op::Abs, Op::Sqrt]).on(item),
            (2..=5, _) => self.lane_operator(lanes).of(other, item),
            _ => self.lane_operator(lanes).of(item, other),
        }
    }
}

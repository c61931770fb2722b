//! Programs that only compute: each prints a few expressions for many values at the edges. In a
//! loop over lists, too few of those reach any one operator.

use super::{Features, Generator, Role};
use crate::generated::samples::Sample;
use crate::generated::tree::Binary::*;
use crate::generated::tree::{Block, Expr, Kind, Name, Op, Signature, Stmt};
use crate::generated::types::INT;

const FORMULAS: usize = 10;
const ROUNDS: i64 = 30;

impl Generator {
    pub(super) fn formulas(&mut self) -> Block {
        let sized = !self.one_in(3);
        self.features = Features { irregular: true, sized, ..self.features };
        let (work, entry) = (self.name("work"), self.name("entry"));
        vec![self.scope(|g| g.print_formulas(work)), self.scope(|g| g.try_edges(entry, work))]
    }

    fn print_formulas(&mut self, name: Name) -> Stmt {
        let mut parameters = vec![("k", Role::Edge, INT)];
        parameters.extend(["a", "b", "c"].map(|stem| (stem, Role::Int, self.int_type())));
        if self.features.floats {
            parameters.extend(["x", "y"].map(|stem| (stem, Role::Float, self.float_type())));
        }
        let parameters = self.parameters(&parameters);
        let mut body = Vec::new();
        for _ in 0..FORMULAS / 2 {
            let prints = Vec::from_iter((0..2).map(|_| Kind::Print.on(self.formula())));
            body.push(Kind::Try { reports: true }.around([], [prints, Vec::new()]));
        }
        body.push(Kind::Return.on(0));
        Kind::Function(Signature { name, parameters, result: None }).around([], [body])
    }

    fn formula(&mut self) -> Expr {
        self.expression_depth = self.rng.usize(1..3);
        let formula = self.choose(&[
            (5, true, Self::int_operation),
            (1, true, Self::division_by_constant),
            (2, true, Self::comparison),
            (3, self.features.floats, Self::float_operation),
            (1, self.features.floats, Self::comparison_with_nearest_float),
        ]);
        self.expression_depth = 0;
        formula
    }

    fn try_edges(&mut self, name: Name, work: Name) -> Stmt {
        let round = self.bind("round", Role::Counter, None).name;
        let near_edge = Add.of(self.sample(Sample::Edge), Subtract.of(self.sample_below(7), 3));
        let mut arguments = vec![self.sample(Sample::Edge), near_edge];
        arguments.extend([Sample::Edge, Sample::Int].map(|kind| self.sample(kind)));
        if self.features.floats {
            arguments.extend([Sample::FloatEdge, Sample::Float].map(|kind| self.sample(kind)));
        }
        let call = Kind::Discard.on(Op::Call(work).of(arguments));
        let rounds = Kind::Range(round).around([1.into(), ROUNDS.into()], [vec![call]]);
        let signature = Signature { name, parameters: Vec::new(), result: None };
        Kind::Function(signature).around([], [vec![rounds, Kind::Return.on(0)]])
    }
}

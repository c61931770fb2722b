//! Draws a random program from a seed.
//!
//! Most programs have some globals and helpers, a function `work` that is mostly loops over lists,
//! and an entry that calls `work` with several inputs. Each draws on only some features, since a
//! loop that had them all would never be vectorized.

mod expressions;
mod formulas;
mod functions;
mod kernels;
mod loops;
mod objects;
mod statements;

use fastrand::Rng;

use super::Subject;
use super::tree::{Binding, Block, Expr, Kind, Name, Program, Signature, Stmt};
use super::types::{INT, SIZED, Type};

/// Most drafts are kept, so only a fault of the generator can use these up.
const MOST_DRAFTS: usize = 100;

/// Draws again while the evaluator refuses the draft, which is how every program comes to end.
pub fn generate(seed: u64) -> Subject {
    let mut rng = Rng::with_seed(seed);
    let kept = (0..MOST_DRAFTS).find_map(|_| Subject::new(draft(seed, &mut rng)).ok());
    kept.unwrap_or_else(|| panic!("seed {seed} gives no program"))
}

pub fn draft(seed: u64, rng: &mut Rng) -> Program {
    let mut generator = Generator {
        features: Features::draw(rng),
        rng: rng.fork(),
        names: 0,
        variables: Vec::new(),
        helpers: Vec::new(),
        place: Place::default(),
        nesting: 0,
        expression_depth: 0,
    };
    let top = if generator.one_in(5) { generator.formulas() } else { generator.top() };
    Program { seed, top, names: generator.names }
}

#[derive(Clone, Copy)]
struct Features {
    /// How many bindings in two have a type.
    annotated: usize,
    floats: bool,
    /// Division, branches, odd indices and changes to lists: what keeps a loop from vectors.
    irregular: bool,
    sized: bool,
    objects: bool,
    calls: bool,
    closures: bool,
    unwinding: bool,
    gotos: bool,
    allocation: bool,
    raw_memory: bool,
}

impl Features {
    fn draw(rng: &mut Rng) -> Self {
        let irregular = rng.usize(..4) > 0;
        let mut sometimes = |odds| irregular && rng.usize(..odds) == 0;
        Self {
            irregular,
            objects: sometimes(3),
            calls: sometimes(3),
            closures: sometimes(4),
            gotos: sometimes(4),
            allocation: sometimes(4),
            annotated: [0, 0, 1, 2, 2][rng.usize(..5)],
            floats: rng.bool(),
            sized: rng.usize(..3) == 0,
            unwinding: rng.usize(..4) == 0,
            raw_memory: rng.usize(..6) == 0,
        }
    }
}

/// What a variable is meant to hold, whatever its static type.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Int,
    Float,
    /// Of a loop. It is mostly an index of the lists.
    Counter,
    /// From -1 to 12.
    Length,
    /// From -2 to 4.
    Offset,
    Edge,
    Step,
    Odd,
    Ints,
    Floats,
    Rows,
    Bytes,
    Text,
    Dict,
    Raw,
    Point,
    MaybePoint,
    Shape,
    /// Points, each holding the one before.
    Chain,
    Closure,
    Closures,
}

#[derive(Clone, Copy)]
struct Variable {
    binding: Binding,
    role: Role,
    is_mutable: bool,
}

/// What the statement that is being drawn may do.
#[derive(Clone, Default)]
struct Place {
    loops: usize,
    may_break: bool,
    may_return: bool,
    /// The declared result of the function.
    result: Option<Type>,
    labels: Vec<usize>,
}

struct Generator {
    rng: Rng,
    features: Features,
    names: usize,
    variables: Vec<Variable>,
    helpers: Vec<Signature>,
    place: Place,
    nesting: usize,
    expression_depth: usize,
}

/// A weight, whether it applies here, and how to draw it.
type Choice<T> = (usize, bool, fn(&mut Generator) -> T);

impl Generator {
    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn choose<T>(&mut self, choices: &[Choice<T>]) -> T {
        let weight = |&(weight, applies, _): &Choice<T>| if applies { weight } else { 0 };
        let mut ticket = self.rng.usize(..choices.iter().map(weight).sum::<usize>());
        for choice in choices {
            match ticket.checked_sub(weight(choice)) {
                Some(rest) => ticket = rest,
                None => return choice.2(self),
            }
        }
        unreachable!("the ticket is less than the sum")
    }

    fn name(&mut self, stem: &'static str) -> Name {
        self.names += 1;
        Name { stem, number: self.names - 1, is_global: self.nesting == 0 }
    }

    fn annotation(&mut self, ty: Type) -> Option<Type> {
        (self.rng.usize(..2) < self.features.annotated).then_some(ty)
    }

    fn int_type(&mut self) -> Type {
        if self.features.sized && self.one_in(2) { self.pick(&SIZED) } else { INT }
    }

    fn float_type(&mut self) -> Type {
        if self.features.sized && self.one_in(3) { Type::F32 } else { Type::F64 }
    }

    /// Brings a new name into scope.
    fn bind(&mut self, stem: &'static str, role: Role, declared: Option<Type>) -> Binding {
        let binding = Binding { name: self.name(stem), declared };
        self.variables.push(Variable { binding, role, is_mutable: false });
        binding
    }

    fn bind_mutable(&mut self, stem: &'static str, role: Role, declared: Option<Type>) -> Binding {
        let binding = Binding { name: self.name(stem), declared };
        self.variables.push(Variable { binding, role, is_mutable: true });
        binding
    }

    /// `mut x = value`, which may have the type.
    fn declare(&mut self, stem: &'static str, role: Role, ty: Type, value: Expr) -> Stmt {
        let declared = self.annotation(ty);
        let binding = self.bind_mutable(stem, role, declared);
        Kind::Declare(binding).on(expressions::fitted(value, declared))
    }

    fn in_scope(&self, role: Role) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.role == role)
    }

    fn has(&self, role: Role) -> bool {
        self.in_scope(role).next().is_some()
    }

    fn any(&mut self, role: Role) -> Name {
        let names = Vec::from_iter(self.in_scope(role).map(|variable| variable.binding.name));
        self.pick(&names)
    }

    fn read(&mut self, role: Role) -> Expr {
        self.any(role).into()
    }

    fn mutable(&mut self, role: Role) -> Binding {
        let variables = self.in_scope(role).filter(|variable| variable.is_mutable);
        let bindings = Vec::from_iter(variables.map(|variable| variable.binding));
        self.pick(&bindings)
    }

    /// Names and changes of place last until `draw` ends.
    fn scope<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, place) = (self.variables.len(), self.place.clone());
        self.nesting += 1;
        let drawn = draw(self);
        self.nesting -= 1;
        self.variables.truncate(outer);
        self.place = place;
        drawn
    }

    fn block(&mut self) -> Block {
        self.scope(Self::statements)
    }
}

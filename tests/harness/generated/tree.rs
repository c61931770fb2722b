//! The syntax tree of a generated program.
//!
//! All expressions have one shape, and so have all statements, so that the shrinker can move any
//! part anywhere. `check` then says whether the result is still a program.

use super::samples::Sample;
use super::types::Type;

#[derive(Clone)]
pub struct Program {
    /// Ends the names of the globals, so that several programs can share a file.
    pub seed: u64,
    /// Globals and functions. The last is the function to run.
    pub top: Block,
    /// More than the number of any name.
    pub names: usize,
}

/// A variable or a function. No two of a program have the same number.
#[derive(Clone, Copy, PartialEq)]
pub struct Name {
    pub stem: &'static str,
    pub number: usize,
    pub is_global: bool,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub name: Name,
    pub declared: Option<Type>,
}

#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub parameters: Vec<Binding>,
    pub result: Option<Type>,
}

pub type Label = usize;
pub type Block = Vec<Stmt>;

#[derive(Clone)]
pub struct Stmt {
    pub kind: Kind,
    pub operands: Vec<Expr>,
    pub blocks: Vec<Block>,
}

/// In the comments, `A`, `B` and `C` are the operands, and each `{}` is a block.
#[derive(Clone)]
pub enum Kind {
    /// `def x = A`
    Define(Binding),
    /// `mut x = A`
    Declare(Binding),
    /// `def [x, y] = (A, B)`
    Unpack([Name; 2]),
    /// A function at the top level, and a closure anywhere else.
    Function(Signature),
    /// `A = B`, or `A += B` and so on.
    Assign(Option<Binary>),
    /// `A, B = B, A`
    Swap,
    /// `_ = A`
    Discard,
    Print,
    /// `A.append(B)`
    Append,
    /// `if A.len > 0 { A.pop() }`, where `A` is a variable.
    Pop,
    /// `store64_i(A, B, C)`, or `store8` for one byte.
    Store {
        bytes: usize,
    },
    /// `if A {} else {}`
    If,
    /// `while A {}`
    While,
    /// `for(mut i = A i < B i += C){}`, with any comparison.
    Count(Binding, Binary),
    /// `for i in A..B {}`
    Range(Name),
    /// `for item, index in A {}`
    Each([Name; 2]),
    /// `match A { 1, 2 -> {} ... _ -> {} }`
    Switch(Vec<Vec<i64>>),
    /// `match A { Dot(size) -> {} Line(_, slope) -> {} Blank -> {} }`
    MatchShape([Name; 2]),
    /// `try {} catch {}`. The handler may first print what it caught.
    Try {
        reports: bool,
    },
    Defer,
    /// Blocks in a row, each after a label.
    Labelled(Vec<Label>),
    Goto(Label),
    Break,
    Continue,
    Return,
    Panic,
}

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Expr>,
    /// The static type, once `check` has run.
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    Int(i64),
    Float(f64),
    Nil,
    Name(Name),
    Binary(Binary),
    Negate,
    Complement,
    Not,
    And,
    Or,
    /// `A ? B : C`
    Choose,
    Cast(Type),
    /// The same value, with the static type `any`.
    Untyped,
    IsInt,
    Abs,
    Min,
    Max,
    Sqrt,
    /// Input that the optimizer cannot know, chosen by the operand.
    Sample(Sample),
    Call(Name),
    /// Calls the first operand with the others.
    Invoke,
    List,
    /// `[A] * B`
    Repeat,
    Index,
    Length,
    /// `{}`
    Dict,
    /// `A[B] ?? C`
    Lookup,
    /// `str(A) + str(B)`
    Text,
    ByteAt,
    Bytes,
    /// A block of raw memory, of `RAW_SIZE` zeros.
    Raw,
    /// `load64_i(A, B)`, or `load8` for one byte.
    Load {
        bytes: usize,
    },
    Point,
    /// By its place in `FIELDS`.
    Field(usize),
    /// `Blank`, `Dot(A)` or `Line(A, B)`.
    Shape,
}

pub const RAW_SIZE: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Binary {
    pub const COMPARISONS: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn compares(self) -> bool {
        Self::COMPARISONS.contains(&self)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn takes_floats(self) -> bool {
        !self.shifts() && !matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }

    pub fn of(self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        Op::Binary(self).of([left.into(), right.into()])
    }
}

impl Op {
    pub fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr { op: self, operands: operands.into(), ty: Type::Never }
    }

    pub fn on(self, operand: impl Into<Expr>) -> Expr {
        self.of([operand.into()])
    }
}

impl Expr {
    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Float(_))
    }

    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Op::Index.of([self, index.into()])
    }
}

impl Name {
    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::from(self).at(index)
    }
}

impl From<Name> for Expr {
    fn from(name: Name) -> Self {
        Op::Name(name).of([])
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Op::Int(value).of([])
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Op::Float(value).of([])
    }
}

impl Kind {
    pub fn of(self, operands: impl Into<Vec<Expr>>) -> Stmt {
        self.around(operands, [])
    }

    pub fn on(self, operand: impl Into<Expr>) -> Stmt {
        self.of([operand.into()])
    }

    pub fn around(self, operands: impl Into<Vec<Expr>>, blocks: impl Into<Vec<Block>>) -> Stmt {
        Stmt { kind: self, operands: operands.into(), blocks: blocks.into() }
    }
}

pub fn assign(target: impl Into<Expr>, value: impl Into<Expr>) -> Stmt {
    Kind::Assign(None).of([target.into(), value.into()])
}

pub fn add_to(target: impl Into<Expr>, value: impl Into<Expr>) -> Stmt {
    Kind::Assign(Some(Binary::Add)).of([target.into(), value.into()])
}

pub fn when(test: Expr, then: impl Into<Block>) -> Stmt {
    Kind::If.around([test], [then.into(), Vec::new()])
}

pub fn count_statements(block: &[Stmt]) -> usize {
    let inner = block.iter().flat_map(|statement| &statement.blocks);
    block.len() + inner.map(|block| count_statements(block)).sum::<usize>()
}

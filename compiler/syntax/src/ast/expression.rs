use std::rc::Rc;

use num_bigint::BigInt;
use nytrix_base::{SmolStr, Span};
use serde::{Deserialize, Serialize};

use super::{Binding, Block, FloatType, Function, IntType, Name, Type};

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Nil,
    Bool(bool),
    Int(BigInt, Option<IntType>),
    Float(f64, Option<FloatType>),
    Str(Rc<[u8]>),
    Format(Vec<FormatPart>),
    Name(Name),
    Group(Rc<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Unary(UnaryOp, Rc<Expr>),
    /// Each operation applies to the result of all before it.
    Binary(Rc<Expr>, Vec<Operation>),
    Postfix(Rc<Expr>, Vec<Step>),
    /// What `|>` gives to a stage that starts with `.` or `[`.
    Piped,
    /// `a ? b : c ? d : e`: conditions with their values, then the last value.
    Ternary(Vec<(Expr, Expr)>, Rc<Expr>),
    Lambda(Rc<Function>),
    If(Rc<If>),
    Match(Rc<Match>),
    Comptime(Rc<Block>),
    /// `comptime match Table(key, fallback)`
    TableLookup(Name, Vec<Argument>),
    Sizeof(Rc<Type>),
    Embed(SmolStr),
    Asm(Vec<Argument>),
}

impl Expr {
    pub fn without_parentheses(&self) -> &Expr {
        match &self.kind {
            ExprKind::Group(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The parts of `name(arguments)`.
    pub fn as_call(&self) -> Option<(&Name, &[Argument])> {
        let ExprKind::Postfix(callee, steps) = &self.kind else { return None };
        match &steps[..] {
            [Step { kind: StepKind::Call(arguments), .. }] => Some((callee.as_name()?, arguments)),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Str(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum FormatPart {
    Text(Rc<[u8]>),
    Field(Expr, Option<SmolStr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
    Borrow,
    Deref,
    Async,
    Await,
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub op: BinaryOp,
    /// Of the operator.
    pub span: Span,
    pub right: Expr,
}

/// Those up to `GreaterEqual` can be declared, and the runtime knows them by this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Range,
    And,
    Or,
    Coalesce,
    Pipe,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        const SYMBOLS: [&str; 22] = [
            "+", "-", "*", "/", "%", "^", "&", "|", "^^", "<<", ">>", "==", "!=", "<", "<=", ">",
            ">=", "..", "&&", "||", "??", "|>",
        ];
        SYMBOLS[self as usize]
    }

    pub fn is_bitwise(self) -> bool {
        (Self::BitAnd..=Self::ShiftRight).contains(&self)
    }

    pub fn is_comparison(self) -> bool {
        (Self::Equal..=Self::GreaterEqual).contains(&self)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    /// From the start of the whole expression to the end of this step.
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Call(Vec<Argument>),
    Index(Expr),
    /// Start, stop and step.
    Slice(Box<[Option<Expr>; 3]>),
    Member(Member),
    /// Postfix `?`.
    Propagate,
}

/// `.name`, `.name(arguments)`, or either with `?.`.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub arguments: Option<Vec<Argument>>,
    pub optional: bool,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

/// An `if` with its `elif`s, or a `#if`, whose tests are `comptime` expressions.
#[derive(Debug)]
pub struct If {
    pub branches: Vec<Branch>,
    pub otherwise: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub binding: Option<Binding>,
    pub test: Expr,
    pub body: Block,
}

#[derive(Debug)]
pub struct Match {
    pub subject: Expr,
    pub arms: Vec<Arm>,
    pub otherwise: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub patterns: Vec<Expr>,
    pub guard: Option<Expr>,
    pub body: Block,
}

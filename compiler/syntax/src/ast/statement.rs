use std::rc::Rc;

use nytrix_base::{SmolStr, Span};

use super::{
    Argument, BinaryOp, Enum, Expr, Extern, Function, Impl, Import, Include, Module, Name,
    Operator, Rule, Struct, Template, Trait, Type,
};
use crate::Tokens;

#[derive(Clone, Debug)]
pub struct Block {
    pub span: Span,
    pub statements: Vec<Rc<Stmt>>,
}

impl Block {
    /// The block `{ value }`.
    pub fn of(value: Expr) -> Self {
        let span = value.span;
        Self { span, statements: vec![Rc::new(Stmt { span, kind: StmtKind::Expr(value) })] }
    }
}

#[derive(Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    Block(Block),
    Binding(Binding),
    /// `place = value` or `place op= value`; also `++x`, `--x` and `del x`.
    Assign(Box<Assign>),
    /// `a, b = b, a`
    AssignAll(Vec<Name>, Vec<Expr>),
    Loop(Box<Loop>),
    Each(Box<Each>),
    Try(Box<Try>),
    Defer(Block),
    With(Box<Scoped>),
    /// `layout guard`; the body is the `else` part.
    LayoutGuard(Box<Scoped>),
    Return(Option<Expr>),
    Break,
    Continue,
    Goto(Name),
    Label(Name),
    Macro(Name, Vec<Argument>, Block),

    Use(Vec<Import>),
    Module(Box<Module>),
    Function(Rc<Function>),
    Struct(Rc<Struct>),
    Enum(Rc<Enum>),
    Impl(Rc<Impl>),
    Trait(Rc<Trait>),
    Operator(Rc<Operator>),
    Extern(Extern),
    Link(SmolStr),

    Main(Block),
    Include(Box<Include>),
    /// `#define`, with its value or nothing.
    Define(Name, SmolStr),
    /// `comptime table`, as the function of `raw` and `default` that it is.
    Table(Rc<Function>),
    Template(Rc<Template>),
    /// `comptime emit`
    Emit(Expr),
    /// `for name in comptime [...] { emit ... }`
    EmitEach(Name, Expr, Vec<Expr>),
    Reflect(Box<Reflect>),
    Rule(Box<Rule>),
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub span: Span,
    pub mutable: bool,
    /// Whether the targets stand in `[ ]`.
    pub unpacks: bool,
    pub targets: Vec<Target>,
    pub values: Vec<Rc<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub ty: Option<Type>,
    pub name: Name,
}

#[derive(Debug)]
pub struct Assign {
    pub place: Expr,
    pub op: Option<BinaryOp>,
    pub value: Expr,
}

/// `while`, and `for` with three parts.
#[derive(Debug)]
pub struct Loop {
    pub binding: Option<Binding>,
    pub test: Expr,
    pub step: Option<Rc<Stmt>>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Each {
    pub item: Name,
    pub index: Option<Name>,
    pub source: Expr,
    pub body: Block,
}

#[derive(Debug)]
pub struct Try {
    pub body: Block,
    pub caught: Option<Name>,
    pub handler: Block,
}

#[derive(Debug)]
pub struct Scoped {
    pub ty: Type,
    pub name: Name,
    pub value: Expr,
    pub body: Block,
}

/// `comptime fields(T) as item { ... }` and `comptime exports(M) as item { ... }`
#[derive(Debug)]
pub struct Reflect {
    pub over_fields: bool,
    pub subject: Name,
    pub item: Name,
    /// What follows each `emit`.
    pub emits: Vec<Tokens>,
}

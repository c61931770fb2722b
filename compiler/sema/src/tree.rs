//! The typed tree. Names are resolved, every node has its source type, and each conversion that
//! the language makes is a node, except that a branch or an element converts to what holds it.

use std::rc::Rc;

use num_bigint::BigInt;
use nytrix_base::{SmolStr, Span};

use crate::{BinaryOp, FunctionId, GlobalId, LocalId, RecordId, Type};

pub struct Body {
    pub parameters: Vec<LocalId>,
    /// One entry for each parameter.
    pub defaults: Vec<Option<Expr>>,
    /// The locals of outer functions that a closure copies.
    pub captures: Vec<LocalId>,
    /// The name by which a local `fn` knows itself.
    pub own_name: Option<LocalId>,
    pub has_labels: bool,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub span: Span,
    pub kind: ExprKind,
}

/// Operands are evaluated in the order in which they stand.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Rc<[u8]>),
    /// An integer without a suffix, or arithmetic on such alone. It is exact, and adapts to its use.
    IntLiteral(BigInt),
    FloatLiteral(f64),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// Keys and values, alternating.
    Dict(Vec<Expr>),
    /// The parts of an f-string, each with its format spec.
    Format(Vec<(Expr, Option<SmolStr>)>),
    /// Evaluates all the parts, then writes them to this stream.
    Write(i64, Vec<Expr>),

    Local(LocalId),
    Global(GlobalId),
    /// A global whose declaration may not have run.
    UnsureGlobal(GlobalId),
    /// A declared function as a value, or a new closure.
    Function(FunctionId),

    /// To the node's type, with a run-time check where the operand may not suit it.
    Convert(Box<Expr>),
    /// The operand, which is known to have the node's type.
    Assume(Box<Expr>),
    /// `&x`: the operand. It matters only to the ownership analysis.
    Borrow(Box<Expr>),
    Is(Box<Expr>, Type),
    IsVariant(Box<Expr>, RecordId, usize),
    Truthy(Box<Expr>),
    Not(Box<Expr>),
    /// `&&` and `||`, on `bool`s.
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Negate(Box<Expr>),
    Complement(Box<Expr>),
    /// Arithmetic or a comparison, on operands of one type, or a comparison of an int and a float.
    Binary(BinaryOp, Box<[Expr; 2]>),

    Call(Box<Call>),
    /// The callee, and the arguments with their keywords.
    CallValue(Box<Expr>, Vec<(Expr, Option<SmolStr>)>),
    /// A function of the runtime. The arguments and the result convert as needed.
    Runtime(&'static str, Vec<Expr>),
    /// With its inputs, which are numbers, bools or pointers.
    Assembly(Rc<Assembly>, Vec<Expr>),
    /// A variant, with each value's field.
    Construct(RecordId, usize, Vec<(Expr, usize)>),
    Field(Box<Expr>, FieldRef),
    SetField(Box<[Expr; 2]>, FieldRef),
    /// The container and the index; then the value.
    Index(Box<[Expr; 2]>),
    SetIndex(Box<[Expr; 3]>),
    /// Raw memory at a pointer plus an offset, as the type of the node or of the stored value.
    Load(Box<Expr>, u32),
    Store(Box<[Expr; 2]>, u32),

    /// Its value is that of the last statement. Its `Defer`s run when it is left.
    Block(Vec<Expr>),
    Let(LocalId, Box<Expr>),
    SetLocal(LocalId, Box<Expr>),
    SetGlobal(GlobalId, Box<Expr>),
    /// Conditions with their branches, then the `else` branch.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    /// The test, the body and the step.
    Loop(Box<[Expr; 3]>),
    /// The body and the handler.
    Try(Box<[Expr; 2]>, Option<LocalId>),
    Defer(Box<Expr>),
    Return(Box<Expr>),
    Break,
    Continue,
    Goto(SmolStr),
    Label(SmolStr),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: FunctionId,
    /// The function that the source names. `function` may be one of its overloads.
    pub written: FunctionId,
    /// For a local `fn`.
    pub closure: Option<Expr>,
    /// Each with its parameter. A parameter that is missing takes its default.
    pub arguments: Vec<(Expr, usize)>,
    /// Whether this is a `@tailcall` function's call of itself in tail position.
    pub is_tail: bool,
    /// Whether `written` gives an element or `nil`, as `pop` does.
    pub may_miss: bool,
}

#[derive(Clone, Debug)]
pub struct Assembly {
    pub template: String,
    /// The code of a `@naked` function has none.
    pub constraints: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldRef {
    pub record: RecordId,
    pub variant: usize,
    pub index: usize,
}

impl Expr {
    pub(crate) fn new(ty: Type, span: Span, kind: ExprKind) -> Self {
        Self { ty, span, kind }
    }

    pub(crate) fn nil(span: Span) -> Self {
        Self::new(Type::Nil, span, ExprKind::Nil)
    }

    pub(crate) fn bool(value: bool, span: Span) -> Self {
        Self::new(Type::Bool, span, ExprKind::Bool(value))
    }

    pub(crate) fn int(value: i64, span: Span) -> Self {
        Self::new(Type::INT, span, ExprKind::Int(value))
    }

    pub(crate) fn literal(value: BigInt, span: Span) -> Self {
        let ty = if i64::try_from(&value).is_ok() {
            Type::INT
        } else {
            Type::Group(crate::Group::Integer)
        };
        Self::new(ty, span, ExprKind::IntLiteral(value))
    }

    pub(crate) fn text(text: &str, span: Span) -> Self {
        Self::new(Type::Str, span, ExprKind::Str(text.as_bytes().into()))
    }

    pub(crate) fn runtime(name: &'static str, arguments: Vec<Expr>, ty: Type, span: Span) -> Self {
        Self::new(ty, span, ExprKind::Runtime(name, arguments))
    }

    pub(crate) fn binary(op: BinaryOp, left: Expr, right: Expr, span: Span) -> Self {
        let ty = if op.is_comparison() { Type::Bool } else { left.ty };
        Self::new(ty, span, ExprKind::Binary(op, Box::new([left, right])))
    }

    pub(crate) fn block(statements: Vec<Expr>, span: Span) -> Self {
        Self::new(
            statements.last().map_or(Type::Nil, |last| last.ty),
            span,
            ExprKind::Block(statements),
        )
    }

    /// `statements`, then `self`.
    pub(crate) fn after(self, mut statements: Vec<Expr>) -> Self {
        if statements.is_empty() {
            return self;
        }
        let span = self.span;
        statements.push(self);
        Self::block(statements, span)
    }

    /// Evaluates `operands`, one of which does not finish or is in error.
    pub(crate) fn diverging(operands: Vec<Expr>, span: Span) -> Self {
        Self::new(Type::Never, span, ExprKind::Block(operands))
    }

    /// Wraps it in a node of one operand.
    pub(crate) fn wrap(self, ty: Type, node: impl FnOnce(Box<Expr>) -> ExprKind) -> Self {
        Self::new(ty, self.span, node(Box::new(self)))
    }

    /// Converts without asking whether the language would.
    pub(crate) fn convert(self, ty: Type) -> Self {
        if self.ty == ty || self.ty == Type::Never {
            self
        } else {
            self.wrap(ty, ExprKind::Convert)
        }
    }

    pub(crate) fn assume(self, ty: Type) -> Self {
        if self.ty == ty { self } else { self.wrap(ty, ExprKind::Assume) }
    }

    /// Keeps a declared type from being applied to each branch: the user wrote none of them.
    pub(crate) fn opaque(self) -> Self {
        let ty = self.ty;
        self.wrap(ty, ExprKind::Convert)
    }

    pub(crate) fn truthy(self) -> Self {
        if self.ty == Type::Bool { self } else { self.wrap(Type::Bool, ExprKind::Truthy) }
    }

    pub(crate) fn not(self) -> Self {
        match self.kind {
            ExprKind::Bool(value) => Self::bool(!value, self.span),
            _ => self.truthy().wrap(Type::Bool, ExprKind::Not),
        }
    }

    pub(crate) fn is(self, ty: Type) -> Self {
        self.wrap(Type::Bool, |operand| ExprKind::Is(operand, ty))
    }

    /// Whether it is a value written out, which is free to repeat.
    pub(crate) fn is_constant(&self) -> bool {
        use ExprKind::*;
        matches!(
            self.kind,
            Nil | Bool(_) | Int(_) | Float(_) | Str(_) | IntLiteral(_) | FloatLiteral(_)
        )
    }

    /// The operand of any conversions that stand around it.
    pub fn unconverted(&self) -> &Expr {
        match &self.kind {
            ExprKind::Convert(inner) | ExprKind::Assume(inner) => inner.unconverted(),
            _ => self,
        }
    }

    /// For a call that [may miss](Call::may_miss), the same call without the check of its result.
    pub fn tolerant_call(&self) -> Option<Expr> {
        match &self.kind {
            ExprKind::Call(call) if call.may_miss && self.ty != Type::Never => {
                let call = Call { function: call.written, may_miss: false, ..(**call).clone() };
                Some(Self::new(Type::Any, self.span, ExprKind::Call(Box::new(call))))
            }
            ExprKind::Convert(call) if matches!(call.kind, ExprKind::Call(_)) => {
                call.tolerant_call()
            }
            _ => None,
        }
    }

    /// The nodes directly below it, in order.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Nil | Bool(_) | Int(_) | Float(_) | Str(_) | IntLiteral(_) | FloatLiteral(_) => {
                Vec::new()
            }
            Local(_) | Global(_) | UnsureGlobal(_) | Function(_) | Break | Continue | Goto(_)
            | Label(_) => Vec::new(),
            List(all) | Tuple(all) | Set(all) | Dict(all) | Write(_, all) | And(all) | Or(all) => {
                all.iter().collect()
            }
            Runtime(_, all) | Assembly(_, all) | Block(all) => all.iter().collect(),
            Convert(one)
            | Assume(one)
            | Borrow(one)
            | Is(one, _)
            | IsVariant(one, ..)
            | Truthy(one) => vec![one],
            Not(one)
            | Negate(one)
            | Complement(one)
            | Field(one, _)
            | Load(one, _)
            | Defer(one) => vec![one],
            Let(_, one) | SetLocal(_, one) | SetGlobal(_, one) | Return(one) => vec![one],
            Binary(_, two) | SetField(two, _) | Index(two) | Store(two, _) | Try(two, _) => {
                two.iter().collect()
            }
            SetIndex(three) | Loop(three) => three.iter().collect(),
            Format(parts) => parts.iter().map(|(part, _)| part).collect(),
            Construct(_, _, fields) => fields.iter().map(|(value, _)| value).collect(),
            Call(call) => {
                call.closure.iter().chain(call.arguments.iter().map(|(value, _)| value)).collect()
            }
            CallValue(callee, arguments) => {
                [&**callee].into_iter().chain(arguments.iter().map(|(a, _)| a)).collect()
            }
            If(branches, otherwise) => branches
                .iter()
                .flat_map(|(test, body)| [test, body])
                .chain([&**otherwise])
                .collect(),
        }
    }

    /// The nodes whose value becomes this one's.
    pub(crate) fn tails_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            ExprKind::Block(statements) => statements.last_mut().into_iter().collect(),
            ExprKind::If(branches, otherwise) => {
                branches.iter_mut().map(|(_, body)| body).chain([&mut **otherwise]).collect()
            }
            ExprKind::Try(blocks, _) => blocks.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

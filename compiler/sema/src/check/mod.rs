//! Checks one function, with the closures inside it, and builds its typed tree.
//!
//! A body may be checked several times on the way to the fixed point. Each pass starts afresh, and
//! only the last one's tree and diagnostics are kept; what must carry over lives in [`Memo`].

mod assembly;
mod assignments;
mod bindings;
mod builtins;
mod c_calls;
mod calls;
mod coercion;
mod control;
mod expressions;
mod facts;
mod functions;
mod indexing;
mod knowledge;
mod library_calls;
mod literals;
mod loops;
mod members;
mod memory;
mod names;
mod operators;
mod patterns;
mod postfix;
mod probing;
mod proofs;
mod statements;

use std::rc::Rc;

pub(crate) use functions::function;
pub(crate) use knowledge::Knowledge;
use nytrix_base::{Code, Diagnostic, SmolStr, Span};
use nytrix_syntax::ast;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::TypeScope;
use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, GlobalId, LocalId, Sema, Type};

/// The address of a syntax node, which names it from pass to pass.
type Node = usize;

type Expansion = Rc<[Rc<ast::Stmt>]>;

fn node<T>(syntax: &T) -> Node {
    std::ptr::from_ref(syntax).addr()
}

#[derive(Default)]
pub(crate) struct Memo {
    /// With the innermost function, since a field's default is checked in each that needs it.
    locals: FxHashMap<(Node, FunctionId), LocalId>,
    closures: FxHashMap<(Node, FunctionId), FunctionId>,
    /// With the owner, since `impl A, B` has one syntax for two functions.
    expansions: FxHashMap<(Node, Option<Type>), Option<Expansion>>,
    /// The closures that the checker wrote, by their source and the place that needs them.
    generated: FxHashMap<(String, Span), ast::Block>,
    /// The types and `impl`s inside functions that are declared already.
    declared: FxHashSet<Node>,
    /// What a loop, a `try` or a closure does that ends a fact which held before it.
    disturbances: FxHashSet<(Node, facts::Disturbance)>,
}

struct Checker<'s, 'a> {
    sema: &'s mut Sema<'a>,
    /// The outermost function.
    root: FunctionId,
    module: ModuleId,
    /// What `self` names.
    owner: Option<Type>,
    /// Whether the code is another declaration's, such as a field's default.
    is_borrowed: bool,
    /// How many times such code has needed more of it.
    nested_defaults: u32,
    /// The innermost function, and those around it.
    frame: Frame,
    outer_frames: Vec<Frame>,
    scopes: names::Scopes,
    flow: facts::Flow,
    /// The locals that this pass has read so far.
    read: FxHashSet<LocalId>,
    /// The names whose values are being checked.
    being_bound: Vec<SmolStr>,
    /// Where a closure assigns to its copy of a local.
    assigned_copies: FxHashMap<LocalId, Span>,
    /// At the top level, the globals whose declarations have been passed.
    initialized: FxHashSet<GlobalId>,
    /// Dict literals with values of several types, which `--strict-types` wants declared.
    mixed_dicts: Vec<Span>,
    /// In a branch that run-time types choose, what would be an error is a panic instead.
    lenient: bool,
    /// The callee of the closure that is being written to forward to it.
    forwarded: Option<postfix::Head>,
    diagnostics: Vec<Diagnostic>,
    uses: Vec<Entity>,
}

struct Frame {
    function: FunctionId,
    /// The declared result type.
    result: Option<Type>,
    /// The one type of all that has been returned so far.
    returned: Type,
    captures: Vec<LocalId>,
    jumps: control::Jumps,
    /// Every label so far, and each `goto` whose label no block around it has had yet.
    labels: FxHashMap<SmolStr, Span>,
    stray_gotos: Vec<ast::Name>,
}

/// A checked argument.
#[derive(Clone)]
struct Argument {
    name: Option<ast::Name>,
    value: Expr,
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Self {
        Self { name: None, value }
    }
}

/// `1 argument`, `2 arguments`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Checker<'_, '_> {
    /// Reports `error`, and gives an expression that draws no further ones.
    fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span.unwrap_or(self.sema.functions[self.root].span());
        if self.lenient {
            return Expr::runtime(
                "panic_with_text",
                vec![Expr::text(&error.message, span)],
                Type::Never,
                span,
            );
        }
        self.diagnostics.push(error);
        Expr::diverging(Vec::new(), span)
    }

    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Expr {
        self.fail(Diagnostic::error(code, span, message))
    }

    fn unsupported(&mut self, feature: &str, span: Span) -> Expr {
        self.error(
            Code::Unsupported,
            span,
            format!("{feature} is not available on {}", self.sema.settings.target.name()),
        )
    }

    fn in_library(&self) -> bool {
        self.sema.modules.is_library(self.module)
    }

    fn type_scope(&self) -> TypeScope<'static> {
        TypeScope::new(self.module, self.owner)
    }

    fn resolve_type(&mut self, written: &ast::Type) -> Type {
        self.sema.resolve_type(self.type_scope(), written)
    }

    /// Evaluates `value` in `before`, and gives an expression that is free to repeat.
    fn temporary(&mut self, value: Expr, before: &mut Vec<Expr>) -> Expr {
        if value.is_constant() {
            return value;
        }
        let local = self.new_temporary(value.ty, value.span);
        self.sema.locals[local].knowledge.block =
            facts::variable(&value).and_then(|owner| self.knowledge(owner).block);
        let read = Expr::new(value.ty, value.span, ExprKind::Local(local));
        before.push(value.wrap(Type::Nil, |value| ExprKind::Let(local, value)));
        read
    }

    /// An `if` whose type is the one type of its branches.
    fn branch(&mut self, branches: Vec<(Expr, Expr)>, otherwise: Expr, span: Span) -> Expr {
        let ty = branches.iter().fold(otherwise.ty, |ty, (_, body)| self.sema.join(ty, body.ty));
        Expr::new(ty, span, ExprKind::If(branches, Box::new(otherwise)))
    }
}

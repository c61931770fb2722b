//! Evaluation inside the compiler. Sema prepares a function; the [`Evaluator`] runs it.

use std::rc::Rc;

use num_bigint::BigInt;
use nytrix_base::{Code, Diagnostic, Severity, SmolStr, Span, limits};
use nytrix_syntax::ast;
use rustc_hash::FxHashMap;

use crate::declarations::TypeScope;
use crate::modules::ModuleId;
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, RecordId, Role, Sema, Type};

/// Lowers and interprets a function without parameters.
pub trait Evaluator {
    fn evaluate(&self, sema: &mut Sema, function: FunctionId) -> Evaluation;
}

pub struct Evaluation {
    /// The errors are placed by the evaluator; there are none if they were reported already.
    pub result: Result<Constant, Vec<Diagnostic>>,
    /// What it printed.
    pub output: String,
}

/// A value that can become a part of the program.
#[derive(Clone, Debug)]
pub enum Constant {
    Nil,
    Bool(bool),
    Int(i64),
    Bigint(BigInt),
    Float(f64),
    Str(Rc<[u8]>),
    Bytes(Rc<[u8]>),
    Range([i64; 3]),
    List(Vec<Constant>),
    Tuple(Vec<Constant>),
    Set(Vec<Constant>),
    /// Keys and values, alternating.
    Dict(Vec<Constant>),
    Record(RecordId, usize, Vec<Constant>),
}

#[derive(Default)]
pub(crate) struct State {
    /// Each expression is evaluated once, though the code around it may be checked many times.
    results: FxHashMap<(Span, ModuleId, Option<Type>, usize), Expr>,
    /// How many have failed. After one, no more are run: they may need its value.
    failures: usize,
    pub depth: u32,
    pub expanded_tokens: usize,
}

/// The expression that a block of one statement comes to.
pub(crate) fn only_value(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Block(statements) if statements.len() == 1 => only_value(&statements[0]),
        _ => expr,
    }
}

/// The code that evaluating `expr` runs.
pub(crate) fn block_of(expr: &ast::Expr) -> ast::Block {
    match &expr.kind {
        ast::ExprKind::Comptime(block) => (**block).clone(),
        _ => ast::Block::of(expr.clone()),
    }
}

impl Sema<'_> {
    /// The value of `block` as an expression, or one of type `Never` after an error. `identity`
    /// tells apart the copies that templates make of one span.
    pub(crate) fn evaluate(
        &mut self,
        block: &ast::Block,
        identity: usize,
        TypeScope { module, owner, .. }: TypeScope,
        locals: impl FnOnce(&Self) -> FxHashMap<SmolStr, Option<Expr>>,
    ) -> Expr {
        self.abandon_trace();
        let (span, key) = (block.span, (block.span, module, owner, identity));
        if let Some(known) = self.comptime.results.get(&key) {
            return known.clone();
        }
        let value = if self.comptime.depth < limits::EXPANSION_DEPTH
            && self.inference.depth < limits::NESTING
        {
            let function =
                self.synthesize("<comptime>", block.clone(), module, Role::Comptime(locals(self)));
            self.functions[function].owner = owner;
            self.comptime.depth += 1;
            self.inference.depth += 4;
            let value = self.run(function, span);
            self.inference.depth -= 4;
            self.comptime.depth -= 1;
            value
        } else {
            self.error(Code::Limit, span, "too many `comptime` expressions wait for one another");
            None
        };
        self.comptime.failures += usize::from(value.is_none());
        let value = value.unwrap_or(Expr::diverging(Vec::new(), span));
        self.note_input(module, || format!("{value:?}").into_bytes());
        self.comptime.results.insert(key, value.clone());
        value
    }

    /// The value of an expression that stands outside any function.
    pub(crate) fn evaluate_expression(&mut self, expr: &ast::Expr, module: ModuleId) -> Expr {
        self.evaluate(&block_of(expr), self.functions.len(), TypeScope::new(module, None), |_| {
            FxHashMap::default()
        })
    }

    fn run(&mut self, function: FunctionId, span: Span) -> Option<Expr> {
        self.attach_members();

        let reached = match self.settle(function) {
            Ok(reached) => reached,
            Err(waiting) => {
                let name = &self.functions[waiting].syntax.name;
                let written = name.text.trim_matches(['<', '>']);
                let message = format!(
                    "this `comptime` needs `{written}`, which cannot be compiled without its value"
                );
                self.report(
                    Diagnostic::error(Code::ComptimeFailed, span, message)
                        .related(name.span, "declared here"),
                );
                return None;
            }
        };
        let errors = reached
            .iter()
            .flat_map(|&used| &self.functions[used].diagnostics)
            .filter(|found| found.is_error());
        let errors: Vec<_> = errors.cloned().collect();
        if !errors.is_empty() {
            self.diagnostics.extend(errors);
            return None;
        }
        for used in reached {
            if let Role::Initializer(global) = self.functions[used].role
                && let Some(io) = crate::analyses::effects::io_in(self, used)
            {
                let message = format!(
                    "`comptime` cannot use `{}`, whose value needs the running program",
                    self.globals[global].name
                );
                self.report(
                    Diagnostic::error(Code::ComptimeForbidden, span, message)
                        .related(io, "this does `io`"),
                );
                return None;
            }
        }
        let body = self.body(function)?;
        if only_value(&body.value).is_constant() {
            return Some(only_value(&body.value).clone());
        }
        if self.comptime.failures > 0 {
            return None;
        }
        let evaluation = self.evaluator.evaluate(self, function);
        if !evaluation.output.is_empty() {
            let note = Diagnostic::error(Code::ComptimeOutput, span, evaluation.output.trim_end());
            self.report(Diagnostic { severity: Severity::Note, ..note });
        }
        let constant = evaluation.result.map_err(|errors| self.diagnostics.extend(errors)).ok()?;
        Some(self.expression_of(&constant, span))
    }

    fn expression_of(&mut self, constant: &Constant, span: Span) -> Expr {
        let mut all = |items: &[Constant]| {
            items.iter().map(|item| self.expression_of(item, span)).collect::<Vec<_>>()
        };
        let text = |bytes: &Rc<[u8]>| Expr::new(Type::Str, span, ExprKind::Str(bytes.clone()));
        let named = |name| Type::named(name).unwrap_or(Type::Any);
        let (ty, kind) = match constant {
            Constant::Nil => (Type::Nil, ExprKind::Nil),
            Constant::Bool(value) => (Type::Bool, ExprKind::Bool(*value)),
            Constant::Int(value) => return Expr::literal((*value).into(), span),
            Constant::Bigint(value) if i64::try_from(value).is_ok() => {
                return Expr::literal(value.clone(), span).convert(Type::Bigint);
            }
            Constant::Bigint(value) => return Expr::literal(value.clone(), span),
            Constant::Float(value) => (Type::F64, ExprKind::FloatLiteral(*value)),
            Constant::Str(bytes) => return text(bytes),
            Constant::Bytes(bytes) => {
                (Type::Bytes, ExprKind::Runtime("bytes_literal", vec![text(bytes)]))
            }
            Constant::Range(parts) => (
                Type::Range,
                ExprKind::Runtime("range_new", parts.map(|part| Expr::int(part, span)).into()),
            ),
            Constant::List(items) => (Type::LIST, ExprKind::List(all(items))),
            Constant::Tuple(items) => (named("tuple"), ExprKind::Tuple(all(items))),
            Constant::Set(items) => (named("set"), ExprKind::Set(all(items))),
            Constant::Dict(items) => (Type::DICT, ExprKind::Dict(all(items))),
            Constant::Record(record, variant, fields) => {
                let fields = all(fields).into_iter().zip(0..).collect();
                (self.type_of(*record), ExprKind::Construct(*record, *variant, fields))
            }
        };
        Expr::new(ty, span, kind)
    }
}

//! Which rule checks each expression, and those that need no rule of their own.

use nytrix_base::{Code, SmolStr, Span};
use nytrix_syntax::ast::{self, FormatPart, UnaryOp};
use rustc_hash::FxHashMap;

use super::coercion::allowing_missing;
use super::postfix::Callee;
use super::postfix::Head;
use super::{Argument, Checker, node};
use crate::entities::Entity;
use crate::tree::{Expr, ExprKind};
use crate::types::Types;
use crate::{FloatType, Type};

/// What a forwarder calls its callee.
pub(super) const FORWARDED: &str = "${forwarded}";

impl Checker<'_, '_> {
    pub(super) fn expression(&mut self, expr: &ast::Expr) -> Expr {
        self.sema.inference.depth += 1;
        let checked = self.expression_by_kind(expr);
        self.sema.inference.depth -= 1;
        checked
    }

    fn expression_by_kind(&mut self, expr: &ast::Expr) -> Expr {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Nil
            | Syntax::Bool(_)
            | Syntax::Int(..)
            | Syntax::Float(..)
            | Syntax::Str(_)
            | Syntax::Piped => literal(expr),
            Syntax::Format(parts) => self.format(parts, span),
            Syntax::Name(_) | Syntax::Postfix(..) => self.postfix(expr),
            Syntax::Group(inner) => self.expression(inner),
            Syntax::List(items) => self.container(Type::LIST, items, ExprKind::List, span),
            Syntax::Tuple(items) => {
                self.container(Type::Tuple(Types::NONE), items, ExprKind::Tuple, span)
            }
            Syntax::Set(items) => {
                self.container(Type::Set(Types::NONE), items, ExprKind::Set, span)
            }
            Syntax::Dict(entries) => self.dict(entries, span),
            Syntax::Unary(UnaryOp::Async, call) => self.spawn(call, span),
            Syntax::Unary(op, operand) => self.unary(*op, operand, span),
            Syntax::Binary(first, operations) => self.operations(first, operations),
            Syntax::Ternary(choices, last) => self.ternary(choices, last, span),
            Syntax::Lambda(syntax) => self.closure(syntax, None, span),
            Syntax::If(_) | Syntax::Match(_) if crate::modules::is_comptime_choice(expr) => {
                self.chosen_branch(expr)
            }
            Syntax::If(syntax) => self.conditional(syntax, span),
            Syntax::Match(syntax) => self.match_arms(syntax, span),
            Syntax::Comptime(block) => self.comptime(block, node(&**block), span),
            Syntax::TableLookup(table, arguments) => self.table_lookup(table, arguments, span),
            Syntax::Sizeof(written) => self.size_of(written, span),
            Syntax::Embed(path) => self.embed(path, span),
            Syntax::Asm(arguments) => self.assembly(arguments, span),
        }
    }

    pub(super) fn arguments(&mut self, written: &[ast::Argument]) -> Vec<Argument> {
        written
            .iter()
            .map(|argument| Argument {
                name: argument.name.clone(),
                value: self.expression(&argument.value),
            })
            .collect()
    }

    fn container(
        &mut self,
        ty: Type,
        items: &[ast::Expr],
        node: fn(Vec<Expr>) -> ExprKind,
        span: Span,
    ) -> Expr {
        Expr::new(
            ty,
            span,
            node(items.iter().map(|item| allowing_missing(self.expression(item))).collect()),
        )
    }

    #[inline(never)]
    fn dict(&mut self, entries: &[(ast::Expr, ast::Expr)], span: Span) -> Expr {
        let items: Vec<_> = entries
            .iter()
            .flat_map(|(key, value)| [key, value])
            .map(|item| allowing_missing(self.expression(item)))
            .collect();
        let mut types =
            items.iter().skip(1).step_by(2).map(|value| value.ty).filter(|ty| *ty != Type::Never);
        if self.sema.settings.strict_types
            && !self.in_library()
            && types.next().is_some_and(|first| types.any(|ty| ty != first))
        {
            self.mixed_dicts.push(span);
        }
        Expr::new(Type::DICT, span, ExprKind::Dict(items))
    }

    #[inline(never)]
    fn format(&mut self, parts: &[FormatPart], span: Span) -> Expr {
        let parts = parts.iter().map(|part| match part {
            FormatPart::Text(text) => {
                (Expr::new(Type::Str, span, ExprKind::Str(text.clone())), None)
            }
            FormatPart::Field(value, spec) => (
                allowing_missing(self.expression(value)),
                spec.clone().filter(|spec| !spec.is_empty()),
            ),
        });
        Expr::new(Type::Str, span, ExprKind::Format(parts.collect()))
    }

    /// The locals in scope, each with its value if that is constant. Those count as read.
    pub(super) fn locals_for_comptime(&mut self) -> FxHashMap<SmolStr, Option<Expr>> {
        self.read.extend(
            self.scopes.all().filter(|&id| self.sema.locals[id].knowledge.constant.is_some()),
        );
        let mut locals = match &self.sema.functions[self.root].role {
            crate::Role::Comptime(outer) if !self.is_borrowed => outer.clone(),
            _ => FxHashMap::default(),
        };
        locals.extend(
            self.scopes
                .all()
                .map(|id| &self.sema.locals[id])
                .map(|local| (local.name.clone(), local.knowledge.constant.clone())),
        );
        locals
    }

    pub(super) fn comptime(
        &mut self,
        block: &ast::Block,
        identity: super::Node,
        span: Span,
    ) -> Expr {
        let locals = self.locals_for_comptime();
        let scope = self.type_scope();
        Expr { span, ..self.sema.evaluate(block, identity, scope, |_| locals) }
    }

    #[inline(never)]
    fn chosen_branch(&mut self, choice: &ast::Expr) -> Expr {
        let statement = ast::Stmt { span: choice.span, kind: ast::StmtKind::Expr(choice.clone()) };
        let chosen = self.expansion(node(choice), &statement).unwrap_or_default();
        self.scoped(|checker| checker.block_in_scope(&chosen, choice.span))
    }

    #[inline(never)]
    fn table_lookup(&mut self, table: &ast::Name, arguments: &[ast::Argument], span: Span) -> Expr {
        let arguments = self.arguments(arguments);
        match self.sema.lookup_path(self.module, &table.text) {
            Ok(Entity::Function(function)) => {
                self.sema.note_entity(table, Entity::Function(function));
                self.call_function(function, None, arguments, span)
            }
            _ => self.error(Code::UnknownName, table.span, format!("there is no table `{table}`")),
        }
    }

    #[inline(never)]
    fn embed(&mut self, path: &str, span: Span) -> Expr {
        match self.sema.read_embedded(self.module, path, span) {
            Ok(bytes) => {
                self.sema.note_input(self.module, || bytes.clone());
                Expr::new(Type::Str, span, ExprKind::Str(bytes.into()))
            }
            Err(error) => self.fail(*error),
        }
    }

    /// `async f(a)` or `async f`.
    #[inline(never)]
    fn spawn(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let (callee, written) = self.callee_and_arguments(operand);
        let mut arguments = self.arguments(written);
        let callee = match callee {
            Callee::Head(Head::TraitFunction(name, _)) if !arguments.is_empty() => {
                self.method_caller(&name, ".", &mut arguments)
            }
            Callee::Head(head) => self.value(head, operand.span),
            Callee::Method(receiver, member) if member.optional => {
                arguments.insert(0, allowing_missing(receiver).into());
                self.method_caller(&member.name, "?.", &mut arguments)
            }
            Callee::Method(receiver, member) => {
                arguments.insert(0, receiver.into());
                self.method_caller(&member.name, ".", &mut arguments)
            }
        };
        let arguments =
            arguments.into_iter().map(|argument| self.variadic_item(argument)).collect();
        self.call_internal(
            "std.internal.tasks",
            "spawn",
            vec![callee, Expr::new(Type::LIST, span, ExprKind::List(arguments))],
            span,
        )
    }

    /// A closure that calls a method of the first argument with the others.
    /// It takes over their keywords.
    fn method_caller(&mut self, name: &ast::Name, dot: &str, arguments: &mut [Argument]) -> Expr {
        let (ty, mut parameters, mut passed) =
            (arguments[0].value.ty, String::new(), String::new());
        for (index, argument) in arguments.iter_mut().enumerate() {
            let keyword = argument.name.take().map_or(String::new(), |name| format!("{name} = "));
            if index > 0 {
                parameters += &format!(", a{index}");
                passed += &format!("{keyword}a{index}, ");
            }
        }
        let call = format!("{FORWARDED}(receiver){dot}{name}({passed})");
        // A template may put receivers of several types in one place.
        let identity = self.sema.intern(&[ty]).0;
        let source = format!("fn(receiver{parameters}) {{ {call} }} ;; {identity}");
        self.generated(source, Head::Conversion(ty), name.span)
    }

    /// A closure that passes its arguments on to `callee`. `identity` tells apart the callees that
    /// templates put in one place.
    pub(super) fn forwarder(
        &mut self,
        callee: Head,
        identity: &str,
        count: usize,
        span: Span,
    ) -> Expr {
        let parameters: String = (0..count).map(|index| format!("a{index}, ")).collect();
        let source = format!("fn({parameters}) {{ {FORWARDED}({parameters}) }} ;; {identity}");
        self.generated(source, callee, span)
    }

    fn generated(&mut self, source: String, forwarded: Head, span: Span) -> Expr {
        let parse =
            |(source, span): &(String, Span)| nytrix_syntax::template::generate(source, *span).0;
        let block =
            self.sema.memo.generated.entry((source, span)).or_insert_with_key(parse).clone();
        self.forwarded = Some(forwarded);
        let closure = self.block(&block);
        self.forwarded = None;
        closure
    }

    /// Calls a function of the library that a form of the language stands for.
    pub(super) fn call_internal(
        &mut self,
        module: &str,
        name: &str,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        match self.sema.std_export(module, name) {
            Some(Entity::Function(function)) => self.call_function(
                function,
                None,
                arguments.into_iter().map(Argument::from).collect(),
                span,
            ),
            _ => self.error(Code::Internal, span, format!("the library lacks `{module}.{name}`")),
        }
    }
}

fn literal(expr: &ast::Expr) -> Expr {
    let (ty, kind) = match &expr.kind {
        ast::ExprKind::Bool(value) => (Type::Bool, ExprKind::Bool(*value)),
        ast::ExprKind::Int(value, None) => return Expr::literal(value.clone(), expr.span),
        ast::ExprKind::Int(value, Some(int)) => {
            (Type::Int(*int), ExprKind::Int(i128::try_from(value).unwrap_or(0) as i64))
        }
        ast::ExprKind::Float(value, None) => (Type::F64, ExprKind::FloatLiteral(*value)),
        ast::ExprKind::Float(value, Some(FloatType::F32)) => {
            (Type::Float(FloatType::F32), ExprKind::Float((*value as f32).into()))
        }
        ast::ExprKind::Float(value, Some(FloatType::F64)) => (Type::F64, ExprKind::Float(*value)),
        ast::ExprKind::Str(text) => (Type::Str, ExprKind::Str(text.clone())),
        _ => (Type::Nil, ExprKind::Nil),
    };
    Expr::new(ty, expr.span, kind)
}

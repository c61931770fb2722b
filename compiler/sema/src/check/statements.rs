//! Blocks, and which rule checks each statement.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic};
use nytrix_syntax::ast::{self, StmtKind};

use super::names::Declaration;
use super::{Checker, node};
use crate::Type;
use crate::tree::{Expr, ExprKind};

impl Checker<'_, '_> {
    pub(super) fn block(&mut self, block: &ast::Block) -> Expr {
        self.scoped(|checker| checker.block_in_scope(&block.statements, block.span))
    }

    pub(super) fn block_in_scope(
        &mut self,
        statements: &[Rc<ast::Stmt>],
        span: nytrix_base::Span,
    ) -> Expr {
        let (earlier_gotos, earlier_defers) =
            (self.frame.stray_gotos.len(), self.flow.deferred.len());
        let mut checked = Vec::new();
        self.statements(statements, &mut checked);
        self.settle_gotos(earlier_gotos, &mut checked);
        self.run_defers(earlier_defers);
        Expr::block(checked, span)
    }

    fn statements(&mut self, statements: &[Rc<ast::Stmt>], out: &mut Vec<Expr>) {
        self.sema.inference.depth += 1;
        statements.iter().for_each(|statement| self.declare_locally(statement));
        for (index, statement) in statements.iter().enumerate() {
            let is_documentation = index + 1 < statements.len()
                && matches!(&statement.kind, StmtKind::Expr(text) if text.as_text().is_some());
            if !is_documentation {
                self.statement(statement, out);
            }
        }
        self.sema.inference.depth -= 1;
    }

    /// A type or an `impl` inside a function belongs to the module.
    fn declare_locally(&mut self, statement: &ast::Stmt) {
        use StmtKind::{
            Define, Enum, Extern, Impl, Include, Link, Operator, Rule, Struct, Table, Trait,
        };
        let declares = matches!(
            statement.kind,
            Struct(_)
                | Enum(_)
                | Impl(_)
                | Trait(_)
                | Operator(_)
                | Extern(_)
                | Link(_)
                | Table(_)
                | Rule(_)
                | Include(_)
                | Define(..)
        );
        if declares && self.sema.memo.declared.insert(node(statement)) {
            self.sema.give_up_reuse();
            self.sema.declare(self.module, statement);
            self.sema.attach_members();
            self.sema.invalidate_program();
        }
    }

    /// What a guard, an `emit` or a reflection loop stands for.
    pub(super) fn expansion(
        &mut self,
        key: super::Node,
        statement: &ast::Stmt,
    ) -> Option<super::Expansion> {
        self.sema.abandon_trace();
        let (key, scope) = ((key, self.owner), self.type_scope());
        if let Some(known) = self.sema.memo.expansions.get(&key) {
            return known.clone();
        }
        let (module, locals) = (self.module, self.locals_for_comptime());
        let expansion = self.sema.expand(module, statement, &mut |sema, test| {
            sema.evaluate(&crate::comptime::block_of(test), sema.functions.len(), scope, |_| {
                locals.clone()
            })
        });
        self.sema.memo.expansions.entry(key).or_insert(expansion.map(Rc::from)).clone()
    }

    /// Adds at least one node to `out`, the last of which has the statement's value.
    /// The rules are not inlined here, since this frame is on the stack for each level of nesting.
    pub(super) fn statement(&mut self, statement: &ast::Stmt, out: &mut Vec<Expr>) {
        let span = statement.span;
        let no_value = Expr::block(Vec::new(), span);
        let checked = match &statement.kind {
            StmtKind::Expr(expr) if !crate::modules::is_comptime_choice(expr) => {
                self.expression(expr)
            }
            StmtKind::Expr(_)
            | StmtKind::Template(_)
            | StmtKind::Emit(_)
            | StmtKind::EmitEach(..)
            | StmtKind::Reflect(_) => {
                out.push(no_value);
                return self.expanded(statement, out);
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::Binding(binding) => return self.local_binding(binding, out),
            StmtKind::Assign(assign) => self.assignment(assign, span),
            StmtKind::AssignAll(names, values) => self.multiple_assignment(names, values, span),
            StmtKind::Loop(syntax) => self.while_loop(syntax, span),
            StmtKind::Each(syntax) => self.each_loop(syntax, span),
            StmtKind::Try(syntax) => self.try_catch(syntax, span),
            StmtKind::Defer(block) => self.defer(span, |checker| checker.block(block)),
            StmtKind::With(syntax) => self.with(syntax, span),
            StmtKind::LayoutGuard(syntax) => self.layout_guard(syntax, span),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), span),
            StmtKind::Break => self.leave_loop(ExprKind::Break, span),
            StmtKind::Continue => self.leave_loop(ExprKind::Continue, span),
            StmtKind::Goto(label) => self.goto(label),
            StmtKind::Label(label) => self.label(label),
            StmtKind::Macro(name, arguments, block) => self.macro_statement(name, arguments, block),
            StmtKind::Function(syntax) => self.local_function(syntax, span),
            StmtKind::Main(block)
                if self.sema.modules.file_of(self.module) == self.sema.modules.entry =>
            {
                self.block(block)
            }
            StmtKind::Use(_) => {
                self.error(Code::MisplacedStatement, span, "`use` must stand at the top level")
            }
            StmtKind::Module(_) => {
                self.error(Code::MisplacedStatement, span, "`module` must stand at the top level")
            }
            StmtKind::Struct(_)
            | StmtKind::Enum(_)
            | StmtKind::Impl(_)
            | StmtKind::Trait(_)
            | StmtKind::Operator(_) => no_value,
            StmtKind::Extern(_) | StmtKind::Table(_) | StmtKind::Rule(_) | StmtKind::Include(_) => {
                no_value
            }
            StmtKind::Main(_) | StmtKind::Define(..) | StmtKind::Link(_) => no_value,
        };
        out.push(checked);
    }

    #[inline(never)]
    fn expanded(&mut self, statement: &ast::Stmt, out: &mut Vec<Expr>) {
        if self.sema.may_expand(statement.span) {
            let expansion = self.expansion(node(statement), statement).unwrap_or_default();
            self.sema.comptime.depth += 1;
            self.statements(&expansion, out);
            self.sema.comptime.depth -= 1;
        }
    }

    #[inline(never)]
    fn local_function(&mut self, syntax: &Rc<ast::Function>, span: nytrix_base::Span) -> Expr {
        if syntax.body.block().is_none() {
            return self.error(
                Code::MisplacedStatement,
                span,
                "an `@extern` function must stand at the top level",
            );
        }
        let local = self.declare(
            &syntax.name,
            Declaration { ty: Some(Type::Function), mutable: false, warns_if_unused: true },
        );
        self.sema.locals[local].function = Some(self.nested_function(syntax));
        self.closure(syntax, Some(local), span)
            .wrap(Type::Nil, |closure| ExprKind::Let(local, closure))
    }

    #[inline(never)]
    fn macro_statement(
        &mut self,
        name: &ast::Name,
        arguments: &[ast::Argument],
        block: &ast::Block,
    ) -> Expr {
        let warning = Diagnostic::warning(
            Code::MacroStatement,
            name.span,
            format!("`{name}` is not called here, and the block runs once"),
        );
        let hint = if name.text == "loop" {
            "write `while true { ... }`"
        } else {
            "if a call is meant, start the block on a new line"
        };
        self.diagnostics.push(warning.hint(hint));
        let arguments = arguments.iter().map(|argument| self.expression(&argument.value)).collect();
        self.block(block).after(arguments)
    }
}

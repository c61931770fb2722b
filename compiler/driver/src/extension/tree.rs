//! The syntax tree as an extension sees it: a kind, a text and children for each node.

use std::ops::Range;
use std::rc::Rc;

use nytrix_base::Span;
use nytrix_syntax::ast::{self, ExprKind, FormatPart, StepKind, StmtKind};

/// A statement, an expression, or a name that one of them declares.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

/// New source for a node. [`Node::replace_with`] makes one.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub(super) bytes: Range<usize>,
    pub(super) text: String,
    pub(super) is_expression: bool,
}

impl<'a> Node<'a> {
    /// One of those in `docs/extensions.md`. Later versions may add kinds.
    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.entry().span.range()).unwrap_or_default()
    }

    /// In the order of the source.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        self.entry().children.iter().map(move |&index| Node { index, ..self })
    }

    /// This node and all below it, each before its children.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.entry().children.iter().rev().map(|&index| Node { index, ..node }));
            Some(node)
        })
    }

    /// An expression must be replaced by one, which gets parentheses where it needs them.
    pub fn replace_with(self, text: impl Into<String>) -> Replacement {
        let Entry { span, is_expression, .. } = *self.entry();
        Replacement { bytes: span.range(), text: text.into(), is_expression }
    }

    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }
}

/// Chains nest here, however long they are, so the nodes lie in a table.
pub(super) struct Tree<'a> {
    text: &'a str,
    entries: Vec<Entry>,
}

struct Entry {
    kind: &'static str,
    span: Span,
    is_expression: bool,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(text: &'a str, file: &ast::Block) -> Self {
        let mut tree = Self { text, entries: Vec::new() };
        let children = tree.statements(&file.statements);
        tree.add("file", Span::new(file.span.file, 0..text.len()), children);
        tree
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { tree: self, index: self.entries.len() - 1 }
    }

    fn add(&mut self, kind: &'static str, span: Span, mut children: Vec<usize>) -> usize {
        children.sort_by_key(|&child| self.entries[child].span.start);
        self.entries.push(Entry { kind, span, is_expression: false, children });
        self.entries.len() - 1
    }

    fn add_expression(&mut self, kind: &'static str, span: Span, children: Vec<usize>) -> usize {
        let index = self.add(kind, span, children);
        self.entries[index].is_expression = true;
        index
    }

    fn identifier(&mut self, name: &ast::Name) -> usize {
        self.add("identifier", name.span, Vec::new())
    }

    fn statements(&mut self, statements: &[Rc<ast::Stmt>]) -> Vec<usize> {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn block(&mut self, block: &ast::Block) -> usize {
        let children = self.statements(&block.statements);
        self.add("block", block.span, children)
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e ast::Expr>) -> Vec<usize> {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn arguments(&mut self, arguments: &[ast::Argument]) -> Vec<usize> {
        self.all(arguments.iter().map(|argument| &argument.value))
    }

    /// The expressions and the blocks of a statement that has no other parts.
    fn parts(&mut self, expressions: &[&ast::Expr], blocks: &[&ast::Block]) -> Vec<usize> {
        let mut children = self.all(expressions.iter().copied());
        children.extend(blocks.iter().map(|block| self.block(block)));
        children
    }

    fn binding(&mut self, binding: &ast::Binding) -> usize {
        let mut children = self.all(binding.values.iter().map(Rc::as_ref));
        children.extend(binding.targets.iter().map(|target| self.identifier(&target.name)));
        self.add("binding", binding.span, children)
    }

    fn function_parts(&mut self, function: &ast::Function) -> Vec<usize> {
        let mut children = self.all(function.parameters.iter().flat_map(|it| &it.default));
        children.extend(function.parameters.iter().map(|it| self.identifier(&it.name)));
        children.extend(function.body.block().map(|(body, _)| self.block(body)));
        children
    }

    /// Without a span of its own, as in a struct, it goes from its name to the end of its body.
    fn function(&mut self, function: &ast::Function, span: Option<Span>) -> usize {
        let mut children = self.function_parts(function);
        let end = children.last().map_or(function.name.span, |&last| self.entries[last].span);
        children.push(self.identifier(&function.name));
        let kind = if span.is_some() { "function" } else { "method" };
        self.add(kind, span.unwrap_or(function.name.span.to(end)), children)
    }

    fn methods(&mut self, functions: &[Rc<ast::Function>]) -> Vec<usize> {
        functions.iter().map(|function| self.function(function, None)).collect()
    }

    fn statement(&mut self, statement: &ast::Stmt) -> usize {
        let (kind, children) = match &statement.kind {
            StmtKind::Expr(expression) => return self.expression(expression),
            StmtKind::Block(block) => return self.block(block),
            StmtKind::Binding(binding) => return self.binding(binding),
            StmtKind::Function(function) => return self.function(function, Some(statement.span)),
            StmtKind::Assign(assign) => {
                // `++x` and `del x` have a value that the source does not spell.
                let value = Some(&assign.value).filter(|it| it.span.start >= assign.place.span.end);
                ("assignment", self.all([&assign.place].into_iter().chain(value)))
            }
            StmtKind::AssignAll(names, values) => {
                let mut children = self.all(values);
                children
                    .extend(names.iter().map(|it| self.add_expression("name", it.span, vec![])));
                ("assignment", children)
            }
            StmtKind::Loop(it) => {
                let mut children = self.parts(&[&it.test], &[&it.body]);
                children.extend(it.binding.as_ref().map(|binding| self.binding(binding)));
                children.extend(self.statements(it.step.as_slice()));
                ("loop", children)
            }
            StmtKind::Each(it) => {
                let mut children = self.parts(&[&it.source], &[&it.body]);
                children
                    .extend([&it.item].into_iter().chain(&it.index).map(|it| self.identifier(it)));
                ("loop", children)
            }
            StmtKind::Return(value) => ("return", self.all(value)),
            StmtKind::Try(it) => ("statement", self.parts(&[], &[&it.body, &it.handler])),
            StmtKind::Defer(body) | StmtKind::Main(body) => ("statement", self.parts(&[], &[body])),
            StmtKind::With(it) | StmtKind::LayoutGuard(it) => {
                ("statement", self.parts(&[&it.value], &[&it.body]))
            }
            StmtKind::Macro(_, arguments, body) => {
                ("statement", [self.arguments(arguments), vec![self.block(body)]].concat())
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_) | StmtKind::Label(_) => {
                ("statement", Vec::new())
            }
            StmtKind::Use(_) => ("use", Vec::new()),
            StmtKind::Module(module) => ("declaration", self.statements(&module.statements)),
            StmtKind::Struct(it) => {
                let defaults = self.all(it.fields.iter().flat_map(|field| &field.default));
                ("declaration", [defaults, self.methods(&it.members.functions)].concat())
            }
            StmtKind::Impl(it) => ("declaration", self.methods(&it.members.functions)),
            StmtKind::Trait(it) => ("declaration", self.methods(&it.functions)),
            _ => ("declaration", Vec::new()),
        };
        self.add(kind, statement.span, children)
    }

    fn expression(&mut self, expression: &ast::Expr) -> usize {
        let (kind, children) = match &expression.kind {
            ExprKind::Binary(first, operations) => return self.operations(first, operations),
            ExprKind::Postfix(base, steps) => return self.steps(base, steps),
            ExprKind::Nil | ExprKind::Bool(_) => ("constant", Vec::new()),
            ExprKind::Int(..) | ExprKind::Float(..) => ("number", Vec::new()),
            ExprKind::Str(_) => ("string", Vec::new()),
            ExprKind::Format(parts) => {
                let fields = parts.iter().filter_map(|part| match part {
                    FormatPart::Field(value, _) => Some(value),
                    FormatPart::Text(_) => None,
                });
                ("format", self.all(fields))
            }
            ExprKind::Name(_) => ("name", Vec::new()),
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                ("collection", self.all(items))
            }
            ExprKind::Dict(entries) => ("collection", self.all(entries.iter().flat_map(pair))),
            ExprKind::Unary(_, operand) => ("unary", self.parts(&[operand], &[])),
            ExprKind::Lambda(function) => ("lambda", self.function_parts(function)),
            ExprKind::If(choice) => ("if", self.branches(choice)),
            ExprKind::Ternary(choices, last) => {
                ("if", self.all(choices.iter().flat_map(pair).chain([last.as_ref()])))
            }
            ExprKind::Match(choice) => ("match", self.arms(choice)),
            ExprKind::Group(inner) => ("expression", self.parts(&[inner], &[])),
            ExprKind::Comptime(block) => ("expression", self.parts(&[], &[block])),
            ExprKind::TableLookup(_, arguments) | ExprKind::Asm(arguments) => {
                ("expression", self.arguments(arguments))
            }
            ExprKind::Piped | ExprKind::Sizeof(_) | ExprKind::Embed(_) => {
                ("expression", Vec::new())
            }
        };
        self.add_expression(kind, expression.span, children)
    }

    fn operations(&mut self, first: &ast::Expr, operations: &[ast::Operation]) -> usize {
        let mut left = self.expression(first);
        for operation in operations {
            let operator = self.add("operator", operation.span, Vec::new());
            let children = vec![left, operator, self.expression(&operation.right)];
            left = self.add_expression("binary", first.span.to(operation.right.span), children);
        }
        left
    }

    fn steps(&mut self, base: &ast::Expr, steps: &[ast::Step]) -> usize {
        let mut subject = self.expression(base);
        for step in steps {
            let (kind, mut children) = match &step.kind {
                StepKind::Call(arguments) => ("call", self.arguments(arguments)),
                StepKind::Index(index) => ("index", self.parts(&[index], &[])),
                StepKind::Slice(bounds) => ("index", self.all(bounds.iter().flatten())),
                StepKind::Member(member) => {
                    let arguments = self.arguments(member.arguments.as_deref().unwrap_or_default());
                    ("member", [vec![self.identifier(&member.name)], arguments].concat())
                }
                StepKind::Propagate => ("unary", Vec::new()),
            };
            children.insert(0, subject);
            subject = self.add_expression(kind, step.span, children);
        }
        subject
    }

    fn branches(&mut self, choice: &ast::If) -> Vec<usize> {
        let mut children = Vec::new();
        for branch in &choice.branches {
            children.extend(branch.binding.as_ref().map(|binding| self.binding(binding)));
            children.extend(self.parts(&[&branch.test], &[&branch.body]));
        }
        children.extend(choice.otherwise.as_ref().map(|block| self.block(block)));
        children
    }

    fn arms(&mut self, choice: &ast::Match) -> Vec<usize> {
        let mut children = vec![self.expression(&choice.subject)];
        for arm in &choice.arms {
            children.extend(self.all(arm.patterns.iter().chain(&arm.guard)));
            children.push(self.block(&arm.body));
        }
        children.extend(choice.otherwise.as_ref().map(|block| self.block(block)));
        children
    }
}

fn pair((first, second): &(ast::Expr, ast::Expr)) -> [&ast::Expr; 2] {
    [first, second]
}

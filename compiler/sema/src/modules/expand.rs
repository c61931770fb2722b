//! The statements that stand for others: guards, `emit`, and the reflection loops.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, SmolStr, Span, closest, limits};
use nytrix_syntax::Tokens;
use nytrix_syntax::ast::{self, BinaryOp, ExprKind, StepKind, Stmt, StmtKind};
use nytrix_syntax::template::{Replacement, instantiate, size_of_copy};

use super::{ModuleId, Rule};
use crate::entities::Entity;
use crate::tree::{self, Expr};
use crate::{Sema, Type};

type Statements = Vec<Rc<Stmt>>;

/// Whether only one branch of `expr` is compiled.
pub(crate) fn is_comptime_choice(expr: &ast::Expr) -> bool {
    let is_comptime =
        |test: &ast::Expr| matches!(test.without_parentheses().kind, ExprKind::Comptime(_));
    match &expr.kind {
        ExprKind::If(choice) => {
            choice.branches[0].binding.is_none() && is_comptime(&choice.branches[0].test)
        }
        ExprKind::Match(choice) => is_comptime(&choice.subject),
        _ => false,
    }
}

impl Sema<'_> {
    pub(super) fn expand_top_level(
        &mut self,
        module: ModuleId,
        statement: &Stmt,
    ) -> Option<Statements> {
        self.expand(module, statement, &mut |sema, test| sema.evaluate_expression(test, module))
    }

    /// What `statement` stands for, or `None` if it stands for itself.
    pub(crate) fn expand(
        &mut self,
        module: ModuleId,
        statement: &Stmt,
        evaluate: &mut dyn FnMut(&mut Self, &ast::Expr) -> Expr,
    ) -> Option<Statements> {
        Some(match &statement.kind {
            StmtKind::Expr(choice) if is_comptime_choice(choice) => {
                self.choose(module, choice, evaluate)
            }
            StmtKind::Template(template) => {
                let file = self.modules.file_of(module);
                self.modules[file].templates.insert(template.name.text.clone(), template.clone());
                Vec::new()
            }
            StmtKind::Emit(call) => self.emit(module, call, None),
            StmtKind::EmitEach(item, source, calls) => self.emit_each(module, item, source, calls),
            StmtKind::Reflect(reflect) => self.reflect(module, reflect),
            _ => return None,
        })
    }

    /// Runs `process` on the result of an expansion, unless expansions already go too deep.
    pub(super) fn within_expansion(&mut self, span: Span, process: impl FnOnce(&mut Self)) {
        if self.may_expand(span) {
            self.comptime.depth += 1;
            process(self);
            self.comptime.depth -= 1;
        }
    }

    pub(crate) fn may_expand(&mut self, span: Span) -> bool {
        let message = match self.comptime.expanded_tokens {
            usize::MAX => return false,
            tokens if tokens > limits::EXPANDED_TOKENS => {
                "templates produce too much code".to_owned()
            }
            // The last level is left for the test of a guard.
            _ if self.comptime.depth + 1 < limits::EXPANSION_DEPTH => return true,
            _ => {
                format!("templates and guards go more than {} levels deep", limits::EXPANSION_DEPTH)
            }
        };
        self.comptime.expanded_tokens = usize::MAX;
        self.report(
            Diagnostic::error(Code::Limit, span, message).hint("does a template emit itself?"),
        );
        false
    }

    fn choose(
        &mut self,
        module: ModuleId,
        choice: &ast::Expr,
        evaluate: &mut dyn FnMut(&mut Self, &ast::Expr) -> Expr,
    ) -> Statements {
        let chosen = match &choice.kind {
            ExprKind::If(choice) => return self.choose_branch(choice, evaluate),
            ExprKind::Match(choice) => {
                let index = evaluate(self, &arm_index(choice)).kind;
                let arm = if let tree::ExprKind::IntLiteral(index) = index {
                    usize::try_from(index).ok()
                } else {
                    return Vec::new();
                };
                match arm.map(|index| &choice.arms[index]) {
                    Some(arm) => return self.chosen_arm(module, choice, arm),
                    None => choice.otherwise.as_ref(),
                }
            }
            _ => None,
        };
        chosen.map_or(Vec::new(), |block| block.statements.clone())
    }

    /// Its statements, after a constant for each name that its pattern binds.
    fn chosen_arm(&mut self, module: ModuleId, choice: &ast::Match, arm: &ast::Arm) -> Statements {
        let mut statements = Vec::new();
        for slot in arm.patterns.first().map_or(&[][..], |pattern| self.slots(module, pattern)) {
            let Some(name) = slot.value.as_name().filter(|name| name.text != "_") else { continue };
            let (span, body) = (name.span, ast::Block::of(slot.value.clone()));
            let giving = ast::Arm { patterns: arm.patterns.clone(), guard: None, body };
            let field = ast::Block::of(ordinary_match(choice, vec![giving]));
            let value = ast::Expr { span, kind: ExprKind::Comptime(Rc::new(field)) };
            let binding = ast::Binding {
                span,
                mutable: false,
                unpacks: false,
                targets: vec![ast::Target { ty: None, name: name.clone() }],
                values: vec![Rc::new(value)],
            };
            statements.push(Rc::new(Stmt { span, kind: StmtKind::Binding(binding) }));
        }
        statements.extend_from_slice(&arm.body.statements);
        statements
    }

    /// What stands in the parentheses of a variant's pattern. A call of a function is a value.
    fn slots<'p>(&mut self, module: ModuleId, pattern: &'p ast::Expr) -> &'p [ast::Argument] {
        let ExprKind::Postfix(base, steps) = &pattern.kind else { return &[] };
        let mut path = base.as_name().map_or(String::new(), |name| name.text.to_string());
        let mut slots = &[][..];
        for step in steps {
            slots = match &step.kind {
                StepKind::Call(arguments) => arguments,
                StepKind::Member(member) => {
                    path = format!("{path}.{}", member.name);
                    member.arguments.as_deref().unwrap_or_default()
                }
                _ => &[],
            };
        }
        let is_call = !matches!(path.as_str(), "ok" | "err")
            && matches!(self.lookup_path(module, &path), Ok(Entity::Function(_)));
        if is_call { &[] } else { slots }
    }

    fn choose_branch(
        &mut self,
        choice: &ast::If,
        evaluate: &mut dyn FnMut(&mut Self, &ast::Expr) -> Expr,
    ) -> Statements {
        for (index, branch) in choice.branches.iter().enumerate() {
            let test = branch.test.without_parentheses();
            if branch.binding.is_some() || !matches!(test.kind, ExprKind::Comptime(_)) {
                // From here on it is an ordinary `if`.
                let rest = ast::If {
                    branches: choice.branches[index..].to_vec(),
                    otherwise: choice.otherwise.clone(),
                };
                return ast::Block::of(ast::Expr {
                    span: test.span,
                    kind: ExprKind::If(Rc::new(rest)),
                })
                .statements;
            }
            match truth(&evaluate(self, test)) {
                Some(true) => return branch.body.statements.clone(),
                Some(false) => {}
                None => return Vec::new(),
            }
        }
        choice.otherwise.as_ref().map_or(Vec::new(), |block| block.statements.clone())
    }

    pub(super) fn template_argument(&mut self, argument: &ast::Expr) -> Option<Replacement> {
        let replacement = Replacement::of(argument);
        if replacement.is_none() {
            self.error(
                Code::Template,
                argument.span,
                "a template's argument must be a name, or a string, integer or `bool` literal",
            );
        }
        replacement
    }

    fn copy(&mut self, body: &Tokens, replacements: &[(SmolStr, Replacement)]) -> Statements {
        let size = size_of_copy(body, replacements).min(limits::EXPANDED_TOKENS + 1);
        self.comptime.expanded_tokens = self.comptime.expanded_tokens.saturating_add(size);
        if let Some(first) = body.as_slice().first()
            && self.comptime.expanded_tokens > limits::EXPANDED_TOKENS
            && !self.may_expand(first.span)
        {
            return Vec::new();
        }
        let (block, errors) = instantiate(body, replacements);
        self.diagnostics.extend(errors);
        block.statements
    }

    /// `item` is the variable of the loop around the `emit`, with its value.
    fn emit(
        &mut self,
        module: ModuleId,
        call: &ast::Expr,
        item: Option<(&ast::Name, &ast::Expr)>,
    ) -> Statements {
        let Some((name, arguments)) = call.as_call() else {
            self.error(
                Code::Template,
                call.span,
                "expected a template and its arguments after `emit`",
            );
            return Vec::new();
        };
        let templates = &self.modules[self.modules.file_of(module)].templates;
        let Some(template) = templates.get(&name.text).cloned() else {
            let error = Diagnostic::error(
                Code::Template,
                name.span,
                format!("no template `{name}` is declared earlier in this file"),
            );
            self.report(error.suggest(closest(&name.text, templates.keys().map(SmolStr::as_str))));
            return Vec::new();
        };
        if arguments.len() != template.parameters.len() {
            let wanted = crate::check::count(template.parameters.len(), "argument");
            let error = Diagnostic::error(
                Code::Template,
                call.span,
                format!("`{name}` takes {wanted}, but is given {}", arguments.len()),
            );
            self.report(error.related(template.name.span, "declared here"));
            return Vec::new();
        }
        let mut replacements = Vec::new();
        for (parameter, argument) in template.parameters.iter().zip(arguments) {
            let is_item = |(variable, _): &(&ast::Name, _)| {
                argument.value.as_name().is_some_and(|name| name.text == variable.text)
            };
            let Some(replacement) = self.template_argument(
                item.filter(is_item).map_or(&argument.value, |(_, value)| value),
            ) else {
                return Vec::new();
            };
            replacements.push((parameter.text.clone(), replacement));
        }
        replacements.extend_from_slice(&self.modules[module].properties);
        self.copy(&template.body, &replacements)
    }

    fn emit_each(
        &mut self,
        module: ModuleId,
        item: &ast::Name,
        source: &ast::Expr,
        calls: &[ast::Expr],
    ) -> Statements {
        let written = match &source.kind {
            ExprKind::Comptime(block) if block.statements.len() == 1 => {
                Some(&block.statements[0].kind)
            }
            _ => None,
        };
        let Some(StmtKind::Expr(ast::Expr {
            kind: ExprKind::List(values) | ExprKind::Tuple(values) | ExprKind::Set(values),
            ..
        })) = written
        else {
            self.error(
                Code::Template,
                source.span,
                "this loop needs a list, tuple or set that is written out",
            );
            return Vec::new();
        };
        let pairs = values.iter().flat_map(|value| calls.iter().map(move |call| (value, call)));
        pairs.flat_map(|(value, call)| self.emit(module, call, Some((item, value)))).collect()
    }

    fn reflect(&mut self, module: ModuleId, reflect: &ast::Reflect) -> Statements {
        let subject = &reflect.subject;
        let items = match reflect.over_fields {
            true => self.field_items(module, subject),
            false => self
                .find_alias_path(module, &subject.text)
                .map(|of| self.export_names(of).into_iter().map(Replacement::Text).collect()),
        };
        let Some(items) = items else {
            let what = if reflect.over_fields { "struct or layout" } else { "module" };
            self.error(Code::Template, subject.span, format!("there is no {what} `{subject}`"));
            return Vec::new();
        };
        let pairs =
            items.iter().flat_map(|item| reflect.emits.iter().map(move |body| (item, body)));
        pairs
            .flat_map(|(item, body)| self.copy(body, &[(reflect.item.text.clone(), item.clone())]))
            .collect()
    }

    fn field_items(&mut self, module: ModuleId, name: &ast::Name) -> Option<Vec<Replacement>> {
        let record = self.lookup_record(module, &name.text)?;
        self.note_entity(name, Entity::Record(record));
        let (syntax, layout) = (self.records[record].structure.clone()?, self.layout(record)?);
        let items =
            syntax.fields.iter().zip(&layout.offsets).zip(0..).map(|((field, &offset), index)| {
                let ty = Replacement::Text(field.ty.to_string().into());
                Replacement::Properties(vec![
                    ("name", Replacement::Text(field.name.text.clone())),
                    ("type", ty.clone()),
                    ("type_name", ty),
                    ("offset", Replacement::Int(offset.into(), None)),
                    ("index", Replacement::Int(index.into(), None)),
                ])
            });
        Some(items.collect())
    }

    pub(super) fn declare_rule(&mut self, module: ModuleId, rule: &ast::Rule) {
        let (Some((function, argument)), Some(error)) =
            (rule.when.as_ref().and_then(rule_predicate), rule.error.clone())
        else {
            let error = Diagnostic::error(
                Code::Rule,
                rule.name.span,
                format!("the rule `{}` needs a `when` and an `error`", rule.name),
            );
            return self
                .report(error.hint("write `when call.name == \"f\" && !is_literal(call.arg(0))`"));
        };
        let file = self.modules.file_of(module);
        self.modules[file].rules.push(Rule { function, argument, error, fix: rule.fix.clone() });
    }
}

/// Whether a constant is truthy. `None` after an error.
pub(crate) fn truth(constant: &Expr) -> Option<bool> {
    use tree::ExprKind::*;
    Some(match &constant.unconverted().kind {
        _ if constant.ty == Type::Never => return None,
        Nil => false,
        Bool(value) => *value,
        Int(value) => *value != 0,
        IntLiteral(value) => *value != 0.into(),
        Float(value) | FloatLiteral(value) => *value != 0.0,
        Str(bytes) => !bytes.is_empty(),
        List(items) | Tuple(items) | Set(items) | Dict(items) => !items.is_empty(),
        Runtime("bytes_literal", text) => truth(text.first()?)?,
        Runtime("range_new", parts) => match [&parts[0].kind, &parts[1].kind, &parts[2].kind] {
            [Int(start), Int(stop), Int(step)] => stop.cmp(start) == step.cmp(&0),
            _ => true,
        },
        _ => true,
    })
}

fn number(value: i64, span: Span) -> ast::Block {
    ast::Block::of(ast::Expr { span, kind: ExprKind::Int(value.into(), None) })
}

/// The same `match`, giving the position of the arm that runs, or -1.
fn arm_index(choice: &ast::Match) -> ast::Expr {
    let numbered = |(arm, index): (&ast::Arm, _)| ast::Arm {
        body: number(index, choice.subject.span),
        ..arm.clone()
    };
    ordinary_match(choice, choice.arms.iter().zip(0..).map(numbered).collect())
}

/// A `match` on the subject of `choice` that compiles all its arms, and gives -1 if none fits.
fn ordinary_match(choice: &ast::Match, arms: Vec<ast::Arm>) -> ast::Expr {
    let span = choice.subject.span;
    let subject = match &choice.subject.without_parentheses().kind {
        // A branch that is always taken runs the block without making this a choice of its own.
        ExprKind::Comptime(block) => {
            let test = ast::Expr { span, kind: ExprKind::Bool(true) };
            ExprKind::Ternary(
                vec![(test, ast::Expr { span, kind: ExprKind::Comptime(block.clone()) })],
                Rc::new(choice.subject.clone()),
            )
        }
        other => other.clone(),
    };
    let choice = ast::Match {
        subject: ast::Expr { span, kind: subject },
        arms,
        otherwise: Some(number(-1, span)),
    };
    ast::Expr { span, kind: ExprKind::Match(Rc::new(choice)) }
}

/// The parts of `call.name == "NAME" && !is_literal(call.arg(N))`.
fn rule_predicate(when: &ast::Expr) -> Option<(SmolStr, usize)> {
    let member_of_call = |expr: &ast::Expr, name: &str| match &expr.kind {
        ExprKind::Postfix(base, steps) if base.as_name()?.text == "call" => match &steps[..] {
            [ast::Step { kind: StepKind::Member(member), .. }] if member.name.text == name => {
                Some(member.clone())
            }
            _ => None,
        },
        _ => None,
    };
    let ExprKind::Binary(subject, operations) = &when.kind else { return None };
    let [named, test] = &operations[..] else { return None };
    member_of_call(subject, "name")
        .filter(|_| named.op == BinaryOp::Equal && test.op == BinaryOp::And)?;
    let ExprKind::Unary(ast::UnaryOp::Not, is_literal) = &test.right.kind else { return None };
    let (_, [argument]) = is_literal.as_call().filter(|(name, _)| name.text == "is_literal")?
    else {
        return None;
    };
    let ExprKind::Int(position, _) =
        member_of_call(&argument.value, "arg")?.arguments?.pop()?.value.kind
    else {
        return None;
    };
    Some((named.right.as_text()?.into(), position.try_into().ok()?))
}

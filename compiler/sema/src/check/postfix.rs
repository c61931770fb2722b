//! Chains of calls, members and indexing, and what stands at their head.

use nytrix_base::limits::CHAIN_LINKS;
use nytrix_base::{Code, Diagnostic, SmolStr, Span, closest};
use nytrix_syntax::ast::{self, Step, StepKind};

use super::builtins::Builtin;
use super::coercion::allowing_missing;
use super::facts::Branches;
use super::{Argument, Checker};
use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, RecordId, Type};

/// What a chain has come to so far. Not all of these are values.
#[derive(Clone)]
pub(super) enum Head {
    Value(Expr),
    /// With its closure, for a local `fn`.
    Function(FunctionId, Option<Expr>),
    Type(Type),
    Variant(RecordId, usize),
    /// With the alias as it is written.
    Module(ModuleId, SmolStr),
    /// With the number of its parameters.
    TraitFunction(ast::Name, usize),
    Builtin(Builtin, ast::Name),
    /// In a closure that the checker wrote, what gives an untyped parameter its type back.
    Conversion(Type),
}

/// What a call that is taken apart calls.
pub(super) enum Callee<'e> {
    Head(Head),
    Method(Expr, &'e ast::Member),
}

impl Checker<'_, '_> {
    pub(super) fn postfix(&mut self, expr: &ast::Expr) -> Expr {
        let mut before = Vec::new();
        let head = match &expr.kind {
            ast::ExprKind::Postfix(base, steps) => self.chain(base, steps, None, &mut before),
            _ => self.chain(expr, &[], None, &mut before),
        };
        self.value(head, expr.span).after(before)
    }

    /// `then` is a step that the caller will take after `steps`.
    pub(super) fn chain(
        &mut self,
        base: &ast::Expr,
        steps: &[Step],
        then: Option<&Step>,
        before: &mut Vec<Expr>,
    ) -> Head {
        if let Some((head, count)) = self.dotted_declaration(base, steps) {
            return self.follow(head, &steps[count..], before);
        }
        let next = steps.first().or(then).map(|step| &step.kind);
        let head = match base.as_name() {
            Some(name) => self.start(name, next),
            None => Head::Value(self.expression(base)),
        };
        self.follow(head, steps, before)
    }

    /// A use of `fn geo.area` or its like, and how many steps it takes up.
    fn dotted_declaration(&mut self, base: &ast::Expr, steps: &[Step]) -> Option<(Head, usize)> {
        let mut name =
            base.as_name().filter(|name| self.scopes.find(&name.text).is_none())?.clone();
        for (step, count) in steps.iter().zip(1..=CHAIN_LINKS) {
            let StepKind::Member(member) = &step.kind else { break };
            name = ast::Name { text: format!("{name}.{}", member.name).into(), span: step.span };
            if let Some(entity) = self.sema.declared_around(self.module, &name.text) {
                self.sema.note_entity(&member.name, entity);
                let head = self.entity_head(entity, &name);
                return Some(match &member.arguments {
                    Some(arguments) => {
                        (Head::Value(self.call_written(head, None, arguments, step.span)), count)
                    }
                    None => (head, count),
                });
            }
        }
        None
    }

    fn start(&mut self, name: &ast::Name, next: Option<&StepKind>) -> Head {
        if matches!(next, Some(StepKind::Member(_))) && !self.is_programs_variable(&name.text) {
            if let Some(module) = self.sema.find_alias(self.module, &name.text) {
                self.sema.note_module(name, module);
                return Head::Module(module, name.text.clone());
            }
            if let Some(ty) = self.sema.type_named(self.type_scope(), &name.text) {
                self.probe_name(name);
                self.sema.note_type(name, ty);
                return Head::Type(ty);
            }
        }
        if name.text == "self"
            && matches!(next, Some(StepKind::Call(_)))
            && !self.is_variable("self")
            && let Some(owner) = self.owner
        {
            return Head::Type(owner);
        }
        let head = self.head(name);
        let keeps_length = match next {
            Some(StepKind::Member(member)) => matches!(member.name.text.as_str(), "len" | "get"),
            next => matches!(next, Some(StepKind::Index(_) | StepKind::Slice(_))),
        };
        match &head {
            Head::Value(value) if !keeps_length => self.may_be_resized(value),
            _ => {}
        }

        head
    }

    fn follow(&mut self, mut head: Head, steps: &[Step], before: &mut Vec<Expr>) -> Head {
        for (step, link) in steps.iter().zip(1..) {
            head = match self.step(head, step) {
                Head::Value(value) if link % CHAIN_LINKS == 0 => {
                    Head::Value(self.temporary(value, before))
                }
                other => other,
            };
        }
        head
    }

    fn step(&mut self, head: Head, step: &Step) -> Head {
        let span = step.span;
        Head::Value(match (head, &step.kind) {
            (head, StepKind::Call(arguments)) => self.call_written(head, None, arguments, span),
            (head @ (Head::Module(..) | Head::Type(_)), StepKind::Member(member)) => {
                let found = self.qualified(head, &member.name);
                match &member.arguments {
                    Some(arguments) => self.call_written(found, None, arguments, span),
                    None => return found,
                }
            }
            (head, kind) => {
                let value = self.value(head, span);
                self.step_on_value(value, kind, span)
            }
        })
    }

    #[inline(never)]
    fn step_on_value(&mut self, value: Expr, step: &StepKind, span: Span) -> Expr {
        match step {
            StepKind::Member(member) => self.written_member(value, member, None, span),
            StepKind::Index(index) => {
                let index = self.expression(index);
                self.index(value, index, span)
            }
            StepKind::Slice(bounds) => self.slice(value, bounds, span),
            StepKind::Propagate => self.propagate(value, span),
            StepKind::Call(arguments) => {
                self.call_written(Head::Value(value), None, arguments, span)
            }
        }
    }

    /// `first` goes before the arguments that are written.
    fn call_written(
        &mut self,
        callee: Head,
        first: Option<Expr>,
        written: &[ast::Argument],
        span: Span,
    ) -> Expr {
        if let (Head::Builtin(builtin, name), None) = (&callee, &first) {
            return self.call_builtin(*builtin, name, written, span);
        }
        let arguments =
            first.map(Argument::from).into_iter().chain(self.arguments(written)).collect();
        self.call(callee, arguments, span)
    }

    /// `Module.name` or `Type.name`.
    #[inline(never)]
    fn qualified(&mut self, head: Head, name: &ast::Name) -> Head {
        self.probe_qualified(&head, name);
        let error = match head {
            Head::Module(module, written) => {
                let member = self.sema.member_of(module, &name.text, self.module);
                if let Some(child) = self
                    .sema
                    .child_of(module, &name.text)
                    .filter(|_| member.is_none() || written == "std")
                {
                    self.sema.note_module(name, child);
                    return Head::Module(child, format!("{written}.{name}").into());
                }
                match (member, self.builtin(&name.text)) {
                    (Some(entity), _) => return self.entity_head(entity, name),
                    (None, Some(Builtin::Result(variant)))
                        if self.sema.modules.is_library(module) =>
                    {
                        return Head::Variant(RecordId::RESULT, variant);
                    }
                    (None, _) => self.sema.not_exported(module, &written, name),
                }
            }
            Head::Type(ty) => {
                let variants = match ty {
                    Type::Record(record, _) | Type::Constants(record)
                        if self.sema.records[record].structure.is_none() =>
                    {
                        Some((record, self.sema.variants(record)))
                    }
                    _ => None,
                };
                let names = variants
                    .iter()
                    .flat_map(|(_, variants)| variants.iter())
                    .map(|variant| variant.name.as_str());
                if let Some((record, _)) = &variants
                    && let Some(variant) = self.sema.position_in(*record, &name.text)
                {
                    self.sema.note_entity(name, Entity::Variant(*record, variant));
                    return Head::Variant(*record, variant);
                }
                if let Some(method) = self.static_method(ty, &name.text, None) {
                    self.sema.note_entity(name, Entity::Function(method));
                    return Head::Function(method, None);
                }
                let what = if variants.is_some() { "variant or method" } else { "method" };
                Diagnostic::error(
                    Code::UnknownMember,
                    name.span,
                    format!("`{}` has no {what} `{name}`", self.sema.type_name(ty)),
                )
                .suggest(closest(&name.text, names))
            }
            other => return other,
        };
        Head::Value(self.fail(error))
    }

    pub(super) fn value(&mut self, head: Head, span: Span) -> Expr {
        let (what, hint) = match head {
            Head::Value(value) | Head::Function(_, Some(value)) => return value,
            Head::Function(function, None) => {
                self.uses.push(Entity::Function(function));
                let refusal = self.refuse_unavailable(function, span);
                return refusal
                    .or_else(|| self.refuse_as_value(function, span))
                    .unwrap_or(Expr::new(Type::Function, span, ExprKind::Function(function)));
            }
            Head::Variant(record, variant)
                if self.sema.variants(record)[variant].fields.is_empty() =>
            {
                return self.construct(record, variant, Vec::new(), span);
            }
            Head::Variant(record, variant) => {
                let count = self.sema.variants(record)[variant].fields.len();
                return self.forwarder(head, &format!("{record}.{variant}"), count, span);
            }
            Head::TraitFunction(ref name, count) => {
                return self.forwarder(head.clone(), &name.text, count, span);
            }
            Head::Type(Type::Record(record, _) | Type::Constants(record))
                if self.sema.records[record].structure.is_none() =>
            {
                ("an enum", "name one of its variants after a dot")
            }
            Head::Type(_) => {
                ("a type", "to pass its constructor, wrap it in a function: `fn(x) { T(x) }`")
            }
            Head::Module(..) => ("a module", "name one of its members after a dot"),
            Head::Builtin(..) | Head::Conversion(_) => {
                ("a form that must be called", "wrap it in a function: `fn(x) { f(x) }`")
            }
        };
        let message = format!("`{}` is {what}, not a value", self.sema.sources.text(span));
        self.fail(Diagnostic::error(Code::NotAValue, span, message).hint(hint))
    }

    /// Takes `f(a)` or `m.f(a)` apart. Anything else is a callee without arguments.
    pub(super) fn callee_and_arguments<'e>(
        &mut self,
        call: &'e ast::Expr,
    ) -> (Callee<'e>, &'e [ast::Argument]) {
        let (base, steps) = match &call.kind {
            ast::ExprKind::Postfix(base, steps) => (&**base, &steps[..]),
            _ => (call, &[][..]),
        };
        let arguments = match steps.last().map(|last| &last.kind) {
            Some(
                StepKind::Call(arguments)
                | StepKind::Member(ast::Member { arguments: Some(arguments), .. }),
            ) => Some(arguments),
            _ => None,
        };
        let (leading, last) = steps.split_at(steps.len() - usize::from(arguments.is_some()));
        let arguments = arguments.map_or(&[][..], Vec::as_slice);
        let mut before = Vec::new();
        let callee = match (
            self.chain(base, leading, last.first(), &mut before),
            last.first().map(|last| &last.kind),
        ) {
            (head @ (Head::Module(..) | Head::Type(_)), Some(StepKind::Member(member))) => {
                self.qualified(head, &member.name)
            }
            (head, Some(StepKind::Member(member))) => {
                let receiver = self.value(head, call.span).after(before);
                return (Callee::Method(receiver, member), arguments);
            }
            (Head::Value(value), _) => Head::Value(value.after(before)),
            (head, _) => head,
        };
        (Callee::Head(callee), arguments)
    }

    #[inline(never)]
    pub(super) fn pipe(&mut self, input: Expr, stage: &ast::Expr, span: Span) -> Expr {
        let mut before = Vec::new();
        if let ast::ExprKind::Postfix(base, steps) = &stage.kind
            && matches!(base.kind, ast::ExprKind::Piped)
        {
            let head = self.follow(Head::Value(input), steps, &mut before);
            return self.value(head, span).after(before);
        }
        if let ast::ExprKind::Binary(first, operations) = &stage.kind
            && matches!(&first.kind, ast::ExprKind::Postfix(base, _) if matches!(base.kind, ast::ExprKind::Piped))
        {
            let error = Diagnostic::error(
                Code::UnexpectedToken,
                operations[0].span,
                "an operator cannot follow a stage of `|>`",
            );
            return self.fail(error.hint("put the pipeline in parentheses"));
        }
        let (callee, arguments) = self.callee_and_arguments(stage);
        let call = match callee {
            Callee::Head(head @ Head::Value(_)) => {
                let input = self.temporary(input, &mut before);
                self.call_written(head, Some(input), arguments, span)
            }
            Callee::Head(head) => self.call_written(head, Some(input), arguments, span),
            Callee::Method(receiver, member) => {
                let input = self.temporary(input, &mut before);
                self.written_member(receiver, member, Some(input), span)
            }
        };
        call.after(before)
    }

    /// `first` goes before the arguments that are written.
    fn written_member(
        &mut self,
        receiver: Expr,
        member: &ast::Member,
        first: Option<Expr>,
        span: Span,
    ) -> Expr {
        let access = |checker: &mut Self, receiver| {
            let mut arguments = member.arguments.as_ref().map(|written| checker.arguments(written));
            if let Some(first) = first {
                arguments.get_or_insert_default().insert(0, first.into());
            }
            checker.member(receiver, &member.name, arguments, span)
        };
        if member.optional {
            self.unless_nil(receiver, span, access)
        } else {
            access(self, receiver)
        }
    }

    /// `a?.name` and `a?.name(arguments)`.
    #[inline(never)]
    fn unless_nil(
        &mut self,
        receiver: Expr,
        span: Span,
        access: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let (mut before, mut flow) = (Vec::new(), Branches::default());
        self.note_nil_test(&receiver);
        let present = self.sema.without_nil(receiver.ty);
        let receiver = self.temporary(allowing_missing(receiver), &mut before);
        let test = self.is_nil(receiver.clone()).not();
        let value = self.guarded(&test, &mut flow, |it| access(it, receiver.convert(present)));
        self.merge(flow, &test);
        let ty = if value.ty.is_pointer() || value.ty == Type::Never {
            Type::Any
        } else {
            self.sema.nullable(value.ty)
        };
        Expr::new(ty, span, ExprKind::If(vec![(test, value)], Box::new(Expr::nil(span))))
            .opaque()
            .after(before)
    }
}

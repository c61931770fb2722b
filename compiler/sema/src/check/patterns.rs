//! `match`: its arms become the branches of an `if`.

use nytrix_base::{Code, Diagnostic, Span, closest};
use nytrix_syntax::ast::{self, BinaryOp, StepKind};

use super::coercion::{allowing_missing, may_miss};
use super::facts::Branches;
use super::names::Declaration;
use super::postfix::Head;
use super::{Checker, count};
use crate::entities::Entity;
use crate::tree::{Expr, ExprKind, FieldRef};
use crate::{RecordId, RecordKind, Type};

/// What the arms so far have named, and which of it they cover.
#[derive(Default)]
struct Coverage {
    records: Vec<(RecordId, Vec<Option<Span>>)>,
    booleans: Option<[bool; 2]>,
    everything: bool,
    /// Whether a pattern was in error, so that nothing can be said.
    broken: bool,
}

impl Coverage {
    /// For each variant of an enum, the arm that covers it.
    fn arms(&mut self, record: RecordId, variants: usize) -> &mut [Option<Span>] {
        let known = self.records.iter().position(|(named, _)| *named == record);
        let index = known.unwrap_or_else(|| {
            self.records.push((record, vec![None; variants]));
            self.records.len() - 1
        });
        &mut self.records[index].1
    }
}

struct VariantPattern<'p> {
    record: RecordId,
    variant: usize,
    slots: Option<&'p [ast::Argument]>,
    span: Span,
}

impl Checker<'_, '_> {
    pub(super) fn match_arms(&mut self, syntax: &ast::Match, span: Span) -> Expr {
        let mut before = Vec::new();
        let mut original = self.expression(&syntax.subject);
        // Without a last resort, arms that cover a narrowed variable must count as covering it.
        if may_miss(&original) || syntax.otherwise.is_some() {
            original = allowing_missing(original);
        }
        let subject = self.temporary(original.clone(), &mut before);
        let (mut branches, mut flow, mut coverage) =
            (Vec::new(), Branches::default(), Coverage::default());
        for arm in &syntax.arms {
            self.scopes.open();
            let mut bound = Vec::new();
            let test = self.perhaps(|checker| {
                checker.arm_test(&subject, arm, &mut coverage, &mut bound, span)
            });
            let body = self.guarded(&test, &mut flow, |checker| checker.block(&arm.body));
            branches.push((test, body.after(bound)));
            self.close_scope();
        }
        if coverage.records.iter().any(|(record, _)| *record == RecordId::RESULT) {
            self.forbid_declared_any(&original, "a Result pattern");
        }
        let otherwise = match &syntax.otherwise {
            Some(block) => self.block(block),
            None if self.is_exhaustive(&coverage, subject.ty, syntax.subject.span) => {
                match branches.pop() {
                    // The last arm needs no test, unless a guard may pass it over.
                    Some((_, last))
                        if syntax.arms.last().is_some_and(|arm| arm.guard.is_none()) =>
                    {
                        last
                    }
                    other => {
                        branches.extend(other);
                        Expr::diverging(Vec::new(), span)
                    }
                }
            }
            None => Expr::block(Vec::new(), span),
        };
        self.merge(flow, &otherwise);
        self.branch(branches, otherwise, span).after(before)
    }

    #[inline(never)]
    fn arm_test(
        &mut self,
        subject: &Expr,
        arm: &ast::Arm,
        coverage: &mut Coverage,
        bound: &mut Vec<Expr>,
        span: Span,
    ) -> Expr {
        let tests = arm.patterns.iter().map(|it| self.pattern(subject, it, arm, coverage, bound));
        let test = Expr::new(Type::Bool, span, ExprKind::Or(tests.collect()));
        let Some(guard) = &arm.guard else { return test };
        let guard = self.condition(guard).after(std::mem::take(bound));
        Expr::new(Type::Bool, span, ExprKind::And(vec![test, guard]))
    }

    /// Reports what the arms miss, and tells whether one of them is sure to run.
    #[inline(never)]
    fn is_exhaustive(&mut self, coverage: &Coverage, subject: Type, span: Span) -> bool {
        if coverage.everything || coverage.broken {
            return true;
        }
        let mut missing = Vec::new();
        for (record, covered) in &coverage.records {
            let variants = self.sema.variants(*record);
            missing.extend(
                variants
                    .iter()
                    .zip(covered)
                    .filter(|(_, arm)| arm.is_none())
                    .map(|(variant, _)| format!("`{}`", variant.name)),
            );
        }
        let booleans = coverage.booleans.iter().flatten().zip(["`false`", "`true`"]);
        missing.extend(booleans.filter(|(covered, _)| !**covered).map(|(_, name)| name.to_owned()));
        if !missing.is_empty() {
            let error = Diagnostic::error(
                Code::NotExhaustive,
                span,
                format!("this `match` does not cover {}", missing.join(", ")),
            );
            self.fail(
                error.hint(
                    "add an arm for each, or one for `_`; an arm with a guard covers nothing",
                ),
            );
            return true;
        }
        match subject {
            Type::Bool => coverage.booleans.is_some(),
            Type::Record(record, _) => coverage.records.iter().any(|(named, _)| *named == record),
            _ => subject == Type::Never,
        }
    }

    #[inline(never)]
    fn pattern(
        &mut self,
        subject: &Expr,
        pattern: &ast::Expr,
        arm: &ast::Arm,
        coverage: &mut Coverage,
        bound: &mut Vec<Expr>,
    ) -> Expr {
        let (span, covers) = (pattern.span, arm.guard.is_none());
        let subject = Expr { span, ..subject.clone() };
        match (&pattern.kind, self.variant_pattern(pattern)) {
            (ast::ExprKind::Name(name), _) if name.text == "_" => {
                coverage.everything |= covers;
                Expr::bool(true, span)
            }
            (_, Some(Err(error))) => {
                coverage.broken = true;
                self.fail(*error)
            }
            (_, Some(Ok(variant))) => {
                self.sema.note_pattern(pattern, variant.record, variant.variant);
                self.cover(coverage, &variant, covers);
                self.variant_test(subject, &variant, arm.patterns.len() == 1, bound)
            }
            (ast::ExprKind::Binary(low, operations), _)
                if let [range] = &operations[..]
                    && range.op == BinaryOp::Range =>
            {
                let (low, high) = (self.expression(low), self.expression(&range.right));
                if let (Type::Constants(record), ExprKind::Int(from), ExprKind::Int(to), true) =
                    (low.ty, &low.kind, &high.kind, covers)
                {
                    let values = self.sema.variants(record);
                    let arms = coverage.arms(record, values.len()).iter_mut().zip(values.iter());
                    arms.filter(|(_, variant)| (*from..=*to).contains(&variant.value))
                        .for_each(|(arm, _)| *arm = Some(span));
                }
                if [&subject, &low, &high].iter().all(|part| part.ty.is_number()) {
                    let tests = vec![
                        self.binary(BinaryOp::LessEqual, low, subject.clone(), span),
                        self.binary(BinaryOp::LessEqual, subject, high, span),
                    ];
                    return Expr::new(Type::Bool, span, ExprKind::And(tests));
                }
                Expr::runtime("in_range", vec![subject, low, high], Type::Bool, span)
            }
            (ast::ExprKind::Name(name), None)
                if !self.is_variable(&name.text) && self.lookup(&name.text).is_err() =>
            {
                coverage.broken = true;
                let error = self.unknown_name(name).hint(
                    "a name in a pattern is a value to compare with; `_ if test` matches by a test",
                );
                let failed = self.fail(error);
                bound.push(self.bind(
                    name,
                    Declaration { ty: None, mutable: false, warns_if_unused: false },
                    failed.clone(),
                ));
                failed
            }
            (kind, None) => {
                if let ast::ExprKind::Bool(value) = kind {
                    coverage.booleans.get_or_insert_default()[usize::from(*value)] |= covers;
                }
                let value = self.expression(pattern);
                self.binary(BinaryOp::Equal, subject, value, span)
            }
        }
    }

    /// `None` unless `pattern` is written like a variant of an enum.
    fn variant_pattern<'p>(
        &mut self,
        pattern: &'p ast::Expr,
    ) -> Option<Result<VariantPattern<'p>, Box<Diagnostic>>> {
        let (first, steps) = match &pattern.kind {
            ast::ExprKind::Postfix(base, steps) => (base.as_name()?, &steps[..]),
            _ => (pattern.as_name()?, &[][..]),
        };
        let (mut path, mut last, mut slots) = (Vec::new(), first, None);
        for step in steps {
            slots = match &step.kind {
                StepKind::Call(arguments) if slots.is_none() => Some(&arguments[..]),
                StepKind::Member(member) if slots.is_none() => {
                    path.push(std::mem::replace(&mut last, &member.name).text.as_str());
                    member.arguments.as_deref()
                }
                _ => return None,
            };
        }
        let is_alias = !path.is_empty()
            && !self.is_programs_variable(&first.text)
            && self.sema.find_alias(self.module, &first.text).is_some();
        if first.text == "_" || (self.is_variable(&first.text) && !is_alias) {
            return None;
        }
        let found = |record, variant| {
            Some(Ok(VariantPattern { record, variant, slots, span: pattern.span }))
        };
        let owner = if path == ["self"] { self.owner } else { None };
        let owner = owner.or_else(|| {
            self.sema
                .type_named(crate::declarations::TypeScope::new(self.module, None), &path.join("."))
        });
        if let Some(Type::Record(record, _) | Type::Constants(record)) =
            owner.filter(|_| !path.is_empty())
            && self.sema.records[record].kind != RecordKind::Struct
        {
            let head = Head::Type(self.sema.type_of(record));
            self.probe_qualified(&head, last);
            let variants = self.sema.variants(record);
            return self
                .sema
                .position_in(record, &last.text)
                .and_then(|variant| found(record, variant))
                .or_else(|| {
                    let error = Diagnostic::error(
                        Code::InvalidPattern,
                        last.span,
                        format!("`{}` has no variant `{last}`", self.sema.records[record].name),
                    );
                    Some(Err(Box::new(error.suggest(closest(
                        &last.text,
                        variants.iter().map(|variant| variant.name.as_str()),
                    )))))
                });
        }
        path.push(&last.text);
        match (self.sema.lookup_path(self.module, &path.join(".")), &path[..]) {
            (Ok(Entity::Variant(record, variant)), _) => found(record, variant),
            (_, ["ok" | "err"]) if slots.is_some() => {
                found(RecordId::RESULT, usize::from(last.text == "err"))
            }
            _ => None,
        }
    }

    fn cover(&mut self, coverage: &mut Coverage, pattern: &VariantPattern, covers: bool) {
        let variants = self.sema.variants(pattern.record);
        let arm = &mut coverage.arms(pattern.record, variants.len())[pattern.variant];
        if let Some(earlier) = *arm {
            let error = Diagnostic::error(
                Code::InvalidPattern,
                pattern.span,
                format!("`{}` is already covered", variants[pattern.variant].name),
            );
            self.fail(error.related(earlier, "by this arm"));
        } else if covers {
            *arm = Some(pattern.span);
        }
    }

    fn variant_test(
        &mut self,
        subject: Expr,
        pattern: &VariantPattern,
        may_bind: bool,
        bound: &mut Vec<Expr>,
    ) -> Expr {
        let VariantPattern { record, variant, span, .. } = *pattern;
        let declared = &self.sema.variants(record)[variant];
        let slots = pattern.slots.unwrap_or_default();
        let fits =
            self.sema.is_assignable(self.sema.without_nil(subject.ty), self.sema.type_of(record));
        let mut broken = !fits || (pattern.slots.is_some() && slots.len() != declared.fields.len());
        if !fits {
            self.error(
                Code::InvalidPattern,
                span,
                format!(
                    "`{}` cannot match a value of `{}`",
                    declared.name,
                    self.sema.type_name(subject.ty)
                ),
            );
        } else if broken {
            let message = format!(
                "`{}` has {}, but the pattern has {}",
                declared.name,
                count(declared.fields.len(), "field"),
                slots.len()
            );
            self.error(Code::InvalidPattern, span, message);
        }
        for (index, slot) in slots.iter().enumerate() {
            match slot.value.as_name() {
                Some(name) if name.text == "_" => {}
                Some(name) => {
                    if !may_bind && !std::mem::replace(&mut broken, true) {
                        self.error(
                            Code::InvalidPattern,
                            name.span,
                            "an arm that binds names can have only one pattern",
                        );
                    }
                    let value = if broken {
                        Expr::diverging(Vec::new(), span)
                    } else {
                        self.payload(subject.clone(), record, variant, index)
                    };
                    bound.push(self.bind(
                        name,
                        Declaration { ty: None, mutable: false, warns_if_unused: false },
                        value,
                    ));
                }
                None => {
                    let error = Diagnostic::error(
                        Code::InvalidPattern,
                        slot.value.span,
                        "a pattern's field must be a name or `_`",
                    );
                    self.fail(error.hint(
                        "patterns do not nest; test the field in a guard, or in a second `match`",
                    ));
                }
            }
        }
        if self.sema.records[record].kind == RecordKind::Constants {
            return self.equality(subject, Expr::int(declared.value, span), span);
        }
        subject.wrap(Type::Bool, |subject| ExprKind::IsVariant(subject, record, variant))
    }

    /// A field of `subject`, which is known to be this variant.
    pub(super) fn payload(
        &mut self,
        subject: Expr,
        record: RecordId,
        variant: usize,
        index: usize,
    ) -> Expr {
        let declared = self.sema.variants(record)[variant].fields[index].ty;
        let owner = Some(self.sema.without_nil(subject.ty))
            .filter(|ty| matches!(ty, Type::Record(..)))
            .unwrap_or(Type::Any);
        let (stored, ty) =
            (self.sema.substitute(declared, Type::Any), self.sema.substitute(declared, owner));
        if subject.ty == Type::Never {
            return subject;
        }
        subject
            .wrap(stored, |subject| ExprKind::Field(subject, FieldRef { record, variant, index }))
            .convert(ty)
    }
}

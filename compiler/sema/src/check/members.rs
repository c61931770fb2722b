//! Fields and methods: by the source type where that settles it, else by testing the run-time type.

use nytrix_base::{Code, Diagnostic, SmolStr, Span, closest};
use nytrix_syntax::ast::{self, BinaryOp};

use super::postfix::Head;
use super::{Argument, Checker};
use crate::entities::Method;
use crate::tree::{Expr, ExprKind, FieldRef};
use crate::{FunctionId, Meaning, RecordKind, Subject, Type};

impl Checker<'_, '_> {
    /// `receiver.name`, or `receiver.name(arguments)`.
    pub(super) fn member(
        &mut self,
        receiver: Expr,
        name: &ast::Name,
        arguments: Option<Vec<Argument>>,
        span: Span,
    ) -> Expr {
        self.probe_member(receiver.ty, name);
        let ty = self.sema.without_nil(receiver.ty);
        if ty == Type::Never {
            return Expr::diverging(
                [receiver]
                    .into_iter()
                    .chain(arguments.into_iter().flatten().map(|a| a.value))
                    .collect(),
                span,
            );
        }
        let field = self.field(ty, &name.text);
        let method = self.static_method(ty, &name.text, arguments.is_none().then_some(1));
        match (method, arguments) {
            (_, None) if field.is_some() => self.current_field(receiver, name, None, span),
            (Some(method), arguments) if field.is_none() || !self.is_general(method) => {
                self.sema.note_subject(name, Subject::Function(method));
                let takes_nil =
                    self.sema.signature(method).parameters.first().is_some_and(|first| {
                        first.ty.admits_nil() && !matches!(first.ty, Type::Brand(_))
                    });
                let receiver = if takes_nil { receiver } else { self.unwrapped(receiver) };
                self.call_method(method, receiver, arguments.unwrap_or_default(), span)
            }
            (_, arguments) if ty.is_dynamic() || ty == Type::Nil => {
                self.dynamic_member(receiver, name, arguments, span)
            }
            (_, Some(arguments)) if matches!(ty, Type::Dict(_)) => {
                let held = Expr::runtime(
                    "dict_function",
                    vec![receiver, Expr::text(&name.text, span)],
                    Type::Any,
                    span,
                );
                self.call(Head::Value(held), arguments, span)
            }
            (_, arguments) if field.is_some() || matches!(ty, Type::Dict(_)) => {
                let held = self.current_field(receiver, name, None, span);
                match arguments {
                    Some(arguments) => self.call(Head::Value(held), arguments, span),
                    None => held,
                }
            }
            (_, arguments) => self.unknown_member(ty, name, arguments.is_some()),
        }
    }

    /// Whether the library gives this method to many types. A struct's own field then hides it.
    fn is_general(&self, method: FunctionId) -> bool {
        self.sema.functions[method].is_library() && self.sema.functions[method].owner.is_none()
    }

    fn call_method(
        &mut self,
        method: FunctionId,
        receiver: Expr,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        self.call_function(
            method,
            None,
            [receiver.into()].into_iter().chain(arguments).collect(),
            span,
        )
    }

    /// The method that the source type settles. With `count`, only one that takes that many arguments.
    pub(super) fn static_method(
        &mut self,
        ty: Type,
        name: &str,
        count: Option<usize>,
    ) -> Option<FunctionId> {
        let mut methods = self.sema.methods_for(self.module, name, Some(ty));
        methods.retain(|method| {
            count.is_none_or(|count| {
                !matches!(ty, Type::Dict(_)) || self.sema.signature(method.function).accepts(count)
            })
        });
        let rank = |method: &Method| match method.owner {
            owner if owner == ty.bare() && ty != Type::Any && !matches!(ty, Type::Group(_)) => {
                Some(0)
            }
            _ if ty.is_dynamic() => None,
            owner if owner == ty.kind() => Some(1),
            owner if matches!(ty, Type::Ptr(_)) && owner == self.sema.argument(ty, 0).bare() => {
                Some(2)
            }
            Type::Group(group) if group.admits(ty) => Some(3),
            Type::Any => Some(4),
            _ => None,
        };
        methods
            .iter()
            .filter_map(|method| Some((rank(method)?, method.function)))
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, function)| function)
    }

    /// A field of a struct or a layout. In the runtime, the built-in types are structs too.
    fn field(&mut self, ty: Type, name: &str) -> Option<(FieldRef, Type)> {
        let record = match ty {
            Type::Record(record, _) | Type::Layout(record) => record,
            _ if self.module == self.sema.modules.runtime => self.sema.runtime_record(ty)?,
            _ => return None,
        };
        self.sema.records[record].structure.as_ref()?;
        let index = self.sema.position_in(record, name)?;
        let ty = self.sema.variants(record)[0].fields[index].ty;
        Some((FieldRef { record, variant: 0, index }, ty))
    }

    #[inline(always)]
    fn note_field(&mut self, holder: Type, name: &ast::Name) {
        if !self.sema.is_surveying() {
            return;
        }
        match self.field(holder, &name.text) {
            Some((field, _)) => self.sema.note_subject(name, Subject::Field(field)),
            None if matches!(holder, Type::Dict(_)) => {
                self.sema.note(name, |_| Meaning::Undeclared)
            }
            None => {}
        }
    }

    /// A value that may be `nil` as the holder of a field, with a panic that names the field.
    fn holder(&mut self, value: Expr, name: &ast::Name) -> Expr {
        let (ty, span) = (self.sema.without_nil(value.ty), value.span);
        if ty == value.ty {
            return value;
        }
        let mut before = Vec::new();
        let value = self.temporary(value, &mut before);
        let of_nil = Expr::runtime(
            "member_of_nil",
            vec![Expr::text(&name.text, span)],
            Type::Never,
            name.span,
        );
        self.branch(vec![(value.clone().is(Type::Nil), of_nil)], value.assume(ty), span)
            .after(before)
    }

    /// The structs that have such a field.
    fn structs_with(&mut self, name: &str) -> Vec<Type> {
        self.sema.structs_with(name).into_iter().map(|id| self.sema.type_of(id)).collect()
    }

    /// A field or a dict's entry, and never a method. `op` is that of an `op=` which reads it.
    pub(super) fn current_field(
        &mut self,
        holder: Expr,
        name: &ast::Name,
        op: Option<BinaryOp>,
        span: Span,
    ) -> Expr {
        let holder = self.holder(holder, name);
        self.note_field(holder.ty, name);
        match (holder.ty, self.field(holder.ty, &name.text)) {
            (Type::Never, _) => holder,
            (Type::Layout(_), Some((field, _))) => self.load_field(holder, field, span),
            (_, Some((field, ty))) => Expr::new(ty, span, ExprKind::Field(Box::new(holder), field)),
            (Type::Dict(_), _) => {
                self.current_element(holder, Expr::text(&name.text, name.span), op, span)
            }
            (ty, _) if ty.is_dynamic() || ty == Type::Nil => {
                let owners =
                    self.structs_with(&name.text).into_iter().chain([Type::DICT]).collect();
                self.dispatch(holder, Vec::new(), owners, span, |checker, holder, _| {
                    match holder.ty {
                        Type::Any => missing("unknown_member", holder, name),
                        _ => checker.current_field(holder, name, op, span),
                    }
                })
            }
            (ty, _) => self.unknown_member(ty, name, false),
        }
    }

    pub(super) fn set_member(
        &mut self,
        holder: Expr,
        name: &ast::Name,
        value: Expr,
        span: Span,
    ) -> Expr {
        self.probe_member(holder.ty, name);
        self.forbid_declared_any(&holder, "a member");
        let holder = self.holder(holder, name);
        self.note_field(holder.ty, name);
        match (holder.ty, self.field(holder.ty, &name.text)) {
            (Type::Never, _) => holder,
            (Type::Layout(_), Some((field, _))) => self.store_field(holder, field, value, span),
            (_, Some((field, ty))) => Expr::new(
                Type::Nil,
                span,
                ExprKind::SetField(Box::new([holder, self.coerce(value, ty)]), field),
            ),
            (Type::Dict(_), _) => {
                self.set_index(holder, Expr::text(&name.text, name.span), value, span)
            }
            (ty, _) if ty.is_dynamic() || ty == Type::Nil => {
                let owners =
                    self.structs_with(&name.text).into_iter().chain([Type::DICT]).collect();
                let stored = self.dispatch(
                    holder,
                    vec![value.into()],
                    owners,
                    span,
                    |checker, holder, mut value| match (holder.ty, value.pop()) {
                        (Type::Any, _) | (_, None) => missing("unknown_member", holder, name),
                        (_, Some(value)) => checker.set_member(holder, name, value.value, span),
                    },
                );
                Expr::block(Vec::new(), span).after(vec![stored])
            }
            (ty, _) => self.unknown_member(ty, name, false),
        }
    }

    fn dynamic_member(
        &mut self,
        receiver: Expr,
        name: &ast::Name,
        arguments: Option<Vec<Argument>>,
        span: Span,
    ) -> Expr {
        let is_call = arguments.is_some();
        let methods = self.sema.methods_named(self.module, &name.text);
        for method in &methods {
            self.sema.note_subject(name, Subject::Function(method.function));
        }
        let fallback =
            methods.iter().find(|method| method.owner == Type::Any).map(|method| method.function);
        if fallback.is_none() {
            self.forbid_declared_any(&receiver, "a member");
        }
        let mut owners = self.structs_with(&name.text);
        let mut groups = Vec::new();
        for method in methods.iter().filter(|method| Some(method.function) != fallback) {
            match method.owner {
                Type::Group(_) => groups.push(method.owner),
                Type::Any | Type::Brand(_) | Type::Nullable(_) => {}
                owner if owner == owner.kind() && !owners.contains(&owner) => owners.push(owner),
                _ => {}
            }
        }
        owners.extend(groups);
        let hides_keys =
            fallback.is_some_and(|method| is_call || self.sema.signature(method).accepts(1));
        owners.extend((!hides_keys && !owners.contains(&Type::DICT)).then_some(Type::DICT));

        self.dispatch(
            receiver,
            arguments.unwrap_or_default(),
            owners,
            span,
            |checker, receiver, arguments| {
                let of_group = methods
                    .iter()
                    .find(|method| method.owner == receiver.ty)
                    .map(|method| method.function);
                match (receiver.ty, of_group) {
                    (Type::Any | Type::Group(_), Some(method)) => {
                        checker.call_method(method, receiver, arguments, span)
                    }
                    (Type::Any | Type::Group(_), None) => missing(
                        if is_call { "unknown_method" } else { "unknown_member" },
                        receiver,
                        name,
                    ),
                    (Type::Nil, Some(method)) => {
                        checker.call_method(method, receiver, arguments, span)
                    }
                    _ => checker.member(receiver, name, is_call.then_some(arguments), span),
                }
            },
        )
    }

    /// Tests the receiver for each of `owners`. `branch` gets it with that type, and last as `any`.
    fn dispatch(
        &mut self,
        receiver: Expr,
        arguments: Vec<Argument>,
        owners: Vec<Type>,
        span: Span,
        mut branch: impl FnMut(&mut Self, Expr, Vec<Argument>) -> Expr,
    ) -> Expr {
        let mut before = Vec::new();
        let receiver = self.temporary(receiver.convert(Type::Any), &mut before);
        let arguments: Vec<_> = arguments
            .into_iter()
            .map(|argument| Argument {
                value: self.temporary(argument.value, &mut before),
                ..argument
            })
            .collect();
        let was_lenient = std::mem::replace(&mut self.lenient, true);
        let branches = owners.into_iter().map(|owner| {
            (
                receiver.clone().is(owner),
                branch(self, receiver.clone().assume(owner), arguments.clone()),
            )
        });
        let branches: Vec<_> = branches.collect();
        let otherwise = branch(self, receiver, arguments);
        self.lenient = was_lenient;
        // With nothing to choose, the one method's own type is the source type.
        if branches.is_empty() && otherwise.ty != Type::Never {
            return otherwise.opaque().after(before);
        }
        Expr::new(Type::Any, span, ExprKind::If(branches, Box::new(otherwise)))
            .opaque()
            .after(before)
    }

    fn unknown_member(&mut self, ty: Type, name: &ast::Name, is_call: bool) -> Expr {
        if let Type::Layout(record) = ty
            && let Some(error) = self.sema.explain_included_field(record, name)
        {
            return self.fail(error);
        }
        let what = if is_call { "method" } else { "member" };
        let error = Diagnostic::error(
            Code::UnknownMember,
            name.span,
            format!("unknown {what} `{name}` of `{}`", self.sema.type_name(ty)),
        );
        let mut names: Vec<SmolStr> = self.sema.methods.keys().cloned().collect();
        names.retain(|method| self.static_method(ty, method, None).is_some());
        if let Type::Record(record, _) | Type::Layout(record) = ty {
            let variants = self.sema.variants(record);
            if self.sema.records[record].kind == RecordKind::Union
                && variants.iter().flat_map(|v| &v.fields).any(|field| field.name == name.text)
            {
                return self.fail(error.hint("the fields of a variant are read with `match`"));
            }
            names.extend(
                variants.iter().flat_map(|variant| &variant.fields).map(|field| field.name.clone()),
            );
        }
        let usual = match name.text.as_str() {
            "length" | "size" => Some("len"),
            "push" => Some("append"),
            _ => closest(&name.text, names.iter().map(SmolStr::as_str)),
        };
        let owners = self.sema.methods_named(self.module, &name.text).into_iter().rev();
        let owners: Vec<_> =
            owners.map(|method| format!("`{}`", self.sema.type_name(method.owner))).collect();
        let error = match self.sema.lookup(self.module, &name.text) {
            _ if !owners.is_empty() => {
                error.hint(format!("it is a method of {}", owners.join(", ")))
            }
            Ok(crate::entities::Entity::Function(_)) => {
                error.hint(format!("`{name}` is a function: write `{name}(x)` or `x |> {name}`"))
            }
            _ if usual.is_some() => error.suggest(usual),
            _ => self
                .sema
                .std_module_with(&name.text)
                .into_iter()
                .fold(error, |error, module| error.hint(format!("it may need `use {module}`"))),
        };
        self.fail(error)
    }
}

fn missing(function: &'static str, receiver: Expr, name: &ast::Name) -> Expr {
    Expr::runtime(
        function,
        vec![receiver, Expr::text(&name.text, name.span)],
        Type::Never,
        name.span,
    )
}

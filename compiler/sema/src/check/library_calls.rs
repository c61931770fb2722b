//! Direct calls of library functions, and the attributes of `std/README.md` that shape them.

use nytrix_base::Span;
use nytrix_syntax::ast;

use super::coercion::allowing_missing;
use super::{Argument, Checker};
use crate::entities::Entity;
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, Type};

impl Checker<'_, '_> {
    pub(super) fn call_library(
        &mut self,
        function: FunctionId,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let syntax = self.sema.functions[function].syntax.clone();
        if !self.in_library() {
            self.check_user_call(function, &arguments, span);
        }
        if arguments.iter().any(|argument| argument.value.ty == Type::Never) {
            return Expr::diverging(
                arguments.into_iter().map(|argument| argument.value).collect(),
                span,
            );
        }
        if let Some(direct) = self.in_place(function, &mut arguments, span) {
            return direct;
        }
        self.check_stores(&syntax, &mut arguments);
        let chosen = self.overload(function, &arguments).unwrap_or(function);
        let refined = self
            .refined_result(chosen, &arguments)
            .or_else(|| self.refined_result(function, &arguments));
        let call = self.plain_call(chosen, function, None, arguments, span);
        match refined {
            // Nothing can check a new object's type better than its constructor does.
            Some(ty) if self.sema.is_in_runtime(function) => call.assume(ty),
            Some(ty) if call.ty != Type::Never && self.sema.is_assignable(call.ty, ty) => {
                call.convert(ty)
            }
            _ => call,
        }
    }

    fn check_user_call(&mut self, function: FunctionId, arguments: &[Argument], span: Span) {
        let name = self.sema.functions[function].name.clone();
        if let (Some(first), "unwrap") = (arguments.first(), name.as_str()) {
            self.forbid_declared_any(&first.value, "`unwrap`");
        }
        if !matches!(name.as_str(), "len" | "get" | "print" | "range" | "min" | "max" | "abs") {
            self.may_resize_anything();
        }
        if self.sema.settings.prove_accesses {
            self.prove_access(&name, arguments, span);
        }
    }

    /// What a call becomes under `@cast`, `@text` or `@prints`.
    fn in_place(
        &mut self,
        id: FunctionId,
        arguments: &mut Vec<Argument>,
        span: Span,
    ) -> Option<Expr> {
        let (result, function) = (self.sema.result_type(id), &self.sema.functions[id]);
        if let Some(ast::ExprKind::Int(stream, _)) =
            function.syntax.attribute("prints").map(|prints| &prints.arguments[0].value.kind)
        {
            return print(stream.try_into().ok()?, arguments, span);
        }
        let [Argument { name: None, value }] = &arguments[..] else { return None };
        let is_text = function.has_attribute("text");
        let is_cast = function.has_attribute("cast")
            && (result == Type::Bool
                || value.ty.is_number()
                || matches!(value.kind, ExprKind::IntLiteral(_)));
        let value = (is_text || is_cast).then(|| arguments.remove(0).value)?;
        Some(match result {
            Type::Str => {
                Expr::new(Type::Str, span, ExprKind::Format(vec![(allowing_missing(value), None)]))
            }
            Type::Bool => allowing_missing(value).truthy(),
            _ => cast(value, result),
        })
    }

    /// The position among `arguments` of the one for the parameter `name`.
    fn argument_for(
        syntax: &ast::Function,
        arguments: &[Argument],
        name: &ast::Name,
    ) -> Option<usize> {
        let by_keyword = arguments.iter().position(|argument| {
            argument.name.as_ref().is_some_and(|keyword| keyword.text == name.text)
        });
        let position =
            syntax.parameters.iter().position(|parameter| parameter.name.text == name.text);
        by_keyword.or(position.filter(|&position| {
            arguments.get(position).is_some_and(|argument| argument.name.is_none())
        }))
    }

    fn check_stores(&mut self, syntax: &ast::Function, arguments: &mut [Argument]) {
        let (Some(stores), Some(container)) =
            (syntax.attribute("stores"), arguments.first().map(|first| first.value.ty))
        else {
            return;
        };
        let names: Vec<_> = stores.names().collect();
        let checked = match container {
            Type::Dict(_) => &names[..],
            Type::List(_) | Type::Set(_) => &names[names.len() - 1..],
            _ => return,
        };
        for (index, name) in checked.iter().enumerate() {
            if let Some(position) = Self::argument_for(syntax, arguments, name) {
                let value = arguments[position].value.clone();
                arguments[position].value =
                    self.coerce_stored(value, self.sema.argument(container, index));
            }
        }
    }

    fn overload(&mut self, function: FunctionId, arguments: &[Argument]) -> Option<FunctionId> {
        let (syntax, module) =
            (self.sema.functions[function].syntax.clone(), self.sema.functions[function].module);
        for candidate in &syntax.attribute("overloads")?.arguments {
            let path = nytrix_base::SmolStr::from(self.sema.sources.text(candidate.value.span));
            let Ok(Entity::Function(overload)) = self.sema.lookup_path(module, &path) else {
                self.error(
                    nytrix_base::Code::UnknownName,
                    candidate.value.span,
                    format!("there is no function `{path}`"),
                );
                continue;
            };
            if overload != self.root
                && self.takes(overload, &syntax, arguments)
                && self.meets_demands(overload, arguments)
            {
                return Some(overload);
            }
        }
        None
    }

    /// Whether the overload's parameters have the types of the arguments of a call of `written`.
    fn takes(&mut self, id: FunctionId, written: &ast::Function, arguments: &[Argument]) -> bool {
        let signature = self.sema.signature(id);
        let suits = |(position, argument): (usize, &Argument)| {
            let parameter = match &argument.name {
                None => signature.fixed().get(position),
                Some(keyword) => written
                    .parameters
                    .iter()
                    .position(|parameter| parameter.name.text == keyword.text)
                    .and_then(|index| signature.fixed().get(index))
                    .filter(|parameter| parameter.name == keyword.text),
            };
            let Some(parameter) = parameter else {
                return signature.variadic && argument.name.is_none();
            };
            match (self.sema.without_nil(parameter.ty), argument.value.ty) {
                (Type::Any, _) | (Type::Str, Type::Char) => true,
                (Type::Group(group), given) => group.admits(given),
                (wanted, given) => {
                    parameter.ty == given
                        || wanted == given
                        || wanted == given.bare()
                        || (wanted == Type::PTR && given.is_pointer())
                }
            }
        };
        signature.accepts(arguments.len()) && arguments.iter().enumerate().all(suits)
    }

    /// Whether the arguments are what the overload's `@gives_int` and `@one_byte` ask for.
    fn meets_demands(&mut self, overload: FunctionId, arguments: &[Argument]) -> bool {
        let syntax = self.sema.functions[overload].syntax.clone();
        let named_by = |attribute| {
            let names = syntax.attribute(attribute).into_iter().flat_map(|it| it.names());
            names.map(|name| {
                Some(&arguments[Self::argument_for(&syntax, arguments, name)?].value.kind)
            })
        };
        let gives_int = |kind: Option<&ExprKind>| matches!(kind, Some(&ExprKind::Function(id)) if self.sema.signature(id).result == Some(Type::INT));
        let is_one_byte =
            |kind: Option<&ExprKind>| matches!(kind, Some(ExprKind::Str(text)) if text.len() == 1);
        named_by("gives_int").all(gives_int) && named_by("one_byte").all(is_one_byte)
    }

    /// The result type by `@like`, `@element_of` or `@payload_of`.
    fn refined_result(&mut self, function: FunctionId, arguments: &[Argument]) -> Option<Type> {
        let syntax = self.sema.functions[function].syntax.clone();
        if syntax.name.text == "with_tail" && self.sema.is_in_runtime(function) {
            return arguments.first().map(|constructor| constructor.value.ty);
        }
        let attribute = syntax.attributes.iter().find(|attribute| {
            matches!(attribute.name.text.as_str(), "like" | "element_of" | "payload_of")
        })?;
        let mut types = attribute
            .names()
            .map(|name| Some(arguments[Self::argument_for(&syntax, arguments, name)?].value.ty));
        let first = types.next()??;
        let refined = match (attribute.name.text.as_str(), first) {
            ("like", Type::Char) => Type::Str,
            ("like", _) if types.all(|other| other == Some(first)) => first,
            ("element_of", Type::List(_))
            | ("payload_of", Type::Record(crate::RecordId::RESULT, _)) => {
                self.sema.argument(first, 0)
            }
            _ => return None,
        };
        Some(refined)
            .filter(|ty| !matches!(ty, Type::Any | Type::Nil | Type::Group(_) | Type::Nullable(_)))
    }
}

/// A number of known type as another, keeping the low bits of an integer.
pub(super) fn cast(value: Expr, to: Type) -> Expr {
    match &value.kind {
        ExprKind::IntLiteral(literal) if to.as_int().is_some() => {
            let low = u64::try_from(literal & num_bigint::BigInt::from(u64::MAX)).unwrap_or(0);
            Expr::int(low as i64, value.span).convert(to)
        }
        ExprKind::FloatLiteral(literal) => {
            Expr::new(Type::F64, value.span, ExprKind::Float(*literal)).convert(to)
        }
        _ => value.convert(to).opaque(),
    }
}

/// `None` if `sep` or `end` is not written out.
fn print(stream: i64, arguments: &mut Vec<Argument>, span: Span) -> Option<Expr> {
    let (mut separator, mut end) = (Expr::text(" ", span), Expr::text("\n", span));
    for argument in arguments.iter() {
        match (argument.name.as_ref().map(|name| name.text.as_str()), &argument.value.kind) {
            (None, _) => {}
            (Some("sep"), ExprKind::Str(_)) => separator = argument.value.clone(),
            (Some("end"), ExprKind::Str(_)) => end = argument.value.clone(),
            _ => return None,
        }
    }
    let mut parts: Vec<Expr> = Vec::new();
    let values = arguments
        .drain(..)
        .filter(|argument| argument.name.is_none())
        .map(|argument| allowing_missing(argument.value));
    for part in values.flat_map(|value| [separator.clone(), value]).skip(1).chain([end]) {
        match (parts.last_mut().map(|last| &mut last.kind), &part.kind) {
            (Some(ExprKind::Str(text)), ExprKind::Str(more)) => {
                *text = [&text[..], more].concat().into()
            }
            _ => parts.push(part),
        }
    }
    Some(Expr::int(0, span).after(vec![Expr::new(Type::Nil, span, ExprKind::Write(stream, parts))]))
}

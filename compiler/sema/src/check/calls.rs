//! Calls: matching arguments to parameters, for functions, constructors and function values.

use nytrix_base::{Code, Diagnostic, Span, Target, closest};

use super::postfix::Head;
use super::{Argument, Checker, count};
use crate::entities::Entity;
use crate::infer::Inferred;
use crate::tree::{Call, Expr, ExprKind};
use crate::{FunctionId, Parameter, RecordId, RecordKind, Role, Signature, Type};

/// What is being called, for messages.
pub(super) struct Callee<'c> {
    pub name: &'c str,
    pub declared: Span,
    pub signature: &'c Signature,
}

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn call(&mut self, callee: Head, mut arguments: Vec<Argument>, span: Span) -> Expr {
        match callee {
            Head::Function(function, closure) => {
                self.call_function(function, closure, arguments, span)
            }
            Head::Variant(record, variant) => self.construct(record, variant, arguments, span),
            Head::Type(Type::Record(record, _) | Type::Layout(record))
                if self.sema.records[record].structure.is_some() =>
            {
                self.construct(record, 0, arguments, span)
            }
            Head::Type(ty)
                if let Some(record) =
                    self.sema.runtime_record(ty).filter(|_| self.in_library()) =>
            {
                self.construct(record, 0, arguments, span)
            }
            Head::Type(ty @ (Type::Brand(_) | Type::Constants(_))) if arguments.len() == 1 => {
                let value = arguments.remove(0).value;
                if ty.is_dynamic() {
                    self.coerce(value, Type::Any).convert(ty)
                } else {
                    self.coerce(value, ty)
                }
            }
            Head::Type(ty) => {
                let name = self.sema.type_name(ty);
                let hint = if matches!(ty, Type::Record(..)) {
                    format!("build one of its variants: `{name}.VARIANT(...)`")
                } else {
                    format!("`{name}` takes one value")
                };
                self.fail(
                    Diagnostic::error(
                        Code::Arguments,
                        span,
                        format!("`{name}` cannot be called like this"),
                    )
                    .hint(hint),
                )
            }
            Head::Conversion(ty) if let Some(argument) = arguments.pop() => {
                argument.value.convert(ty)
            }
            Head::TraitFunction(name, _) if arguments.is_empty() => {
                let message = format!("`{name}` needs an argument, whose type chooses the `impl`");
                let error = Diagnostic::error(Code::Arguments, span, message);
                self.fail(error.hint(format!("or name the type: `T.{name}()`")))
            }
            Head::TraitFunction(name, _) => {
                let receiver = arguments.remove(0).value;
                self.member(receiver, &name, Some(arguments), span)
            }
            other => {
                let callee = self.value(other, span);
                self.call_value(callee, arguments, span)
            }
        }
    }

    fn call_value(&mut self, callee: Expr, arguments: Vec<Argument>, span: Span) -> Expr {
        self.forbid_declared_any(&callee, "a call");
        let ty = self.sema.without_nil(callee.ty);
        if ty != Type::Nil && !self.sema.is_assignable(ty, Type::Function) {
            return self.error(
                Code::TypeMismatch,
                callee.span,
                format!("`{}` is not callable", self.sema.type_name(ty)),
            );
        }
        self.may_resize_anything();
        if let Some([_, late]) =
            arguments.windows(2).find(|pair| pair[0].name.is_some() && pair[1].name.is_none())
        {
            return self.misplaced(late.value.span);
        }
        let arguments = arguments.into_iter().map(|argument| {
            (self.coerce(argument.value, Type::Any), argument.name.map(|name| name.text))
        });
        let arguments = arguments.collect();
        Expr::new(
            if ty == Type::Never { ty } else { Type::Any },
            span,
            ExprKind::CallValue(Box::new(callee), arguments),
        )
    }

    fn misplaced(&mut self, span: Span) -> Expr {
        self.error(Code::Arguments, span, "a positional argument cannot follow a keyword argument")
    }

    /// An error, if the target cannot call `function`.
    pub(super) fn refuse_unavailable(&mut self, id: FunctionId, span: Span) -> Option<Expr> {
        if self.sema.is_c_function(id) {
            return self.refuse_for_c(id, span);
        }
        let function = &self.sema.functions[id];
        let is_supplied =
            |library| library == "host" && self.sema.settings.target == Target::Wasm32;
        let feature = match &function.role {
            Role::Extern(library) if !function.is_library() && !is_supplied(library) => {
                format!("calling the extern function `{}`", function.name)
            }
            _ if function.is_library() && !self.in_library() => {
                let attribute = function.syntax.attribute("unavailable")?;
                let kind = if self.sema.settings.target.is_native() { "native" } else { "wasm" };
                attribute.names().find(|name| name.text == kind)?;
                let feature = attribute.arguments.first()?.value.as_text()?;
                format!("`{}`, which needs {feature},", function.name)
            }
            _ => return None,
        };
        Some(self.unsupported(&feature, span))
    }

    pub(super) fn call_function(
        &mut self,
        function: FunctionId,
        closure: Option<Expr>,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        if let Some(refusal) = self.refuse_unavailable(function, span) {
            return refusal;
        }
        self.apply_rules(function, &arguments);
        if self.sema.functions[function].is_library() && closure.is_none() {
            return self.call_library(function, arguments, span);
        }
        self.may_resize_anything();
        self.plain_call(function, function, closure, arguments, span)
    }

    /// Applies the file's `comptime diagnostic rule`s to a call.
    fn apply_rules(&mut self, function: FunctionId, arguments: &[Argument]) {
        for rule in &self.sema.modules[self.sema.modules.file_of(self.module)].rules {
            let argument = arguments
                .get(rule.argument)
                .filter(|_| rule.function == self.sema.functions[function].syntax.name.text);
            if let Some(argument) = argument.filter(|argument| !argument.value.is_constant()) {
                let error = Diagnostic::error(Code::Rule, argument.value.span, rule.error.as_str());
                self.diagnostics
                    .push(rule.fix.iter().fold(error, |error, fix| error.hint(fix.as_str())));
            }
        }
    }

    pub(super) fn plain_call(
        &mut self,
        function: FunctionId,
        written: FunctionId,
        closure: Option<Expr>,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        self.uses.push(Entity::Function(function));
        let signature = self.sema.signature(function);
        let (name, declared) =
            (self.sema.functions[written].name.clone(), self.sema.functions[written].span());
        // The library's methods that are not also functions have private names.
        let name = if declared.file.is_library() { name.trim_start_matches('_') } else { &name };
        let arguments = match self.bind_arguments(
            &Callee { name, declared, signature: &signature },
            arguments,
            span,
        ) {
            Ok(bound) if self.sema.is_c_function(function) => self.c_arguments(function, bound),
            Ok(bound) => bound
                .into_iter()
                .map(|(value, index)| (self.coerce(value, signature.parameters[index].ty), index))
                .collect(),
            Err(failed) => return *failed,
        };
        let is_thread = self.sema.functions[function].has_attribute("thread");
        let ty = match signature.result {
            // The caller may go on even if the thread never ends, or wait for one with no result.
            None | Some(Type::Nil | Type::Never) if is_thread => Type::Any,
            Some(declared) => declared,
            None => self.sema.read(Inferred::Result(function), self.root),
        };
        Expr::new(
            ty,
            span,
            ExprKind::Call(Box::new(Call {
                function,
                written,
                closure,
                arguments,
                is_tail: false,
                may_miss: self.sema.functions[written].has_attribute("element_of"),
            })),
        )
    }

    /// What a variadic function receives for an argument.
    pub(super) fn variadic_item(&mut self, argument: Argument) -> Expr {
        let value = super::coercion::allowing_missing(argument.value);
        match argument.name {
            Some(name) => Expr::runtime(
                "kwarg_new",
                vec![Expr::text(&name.text, name.span), value],
                Type::Any,
                name.span,
            ),
            None => value,
        }
    }

    /// Gives each argument its parameter, in the order in which they are written.
    pub(super) fn bind_arguments(
        &mut self,
        callee: &Callee,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Vec<(Expr, usize)>, Box<Expr>> {
        let (name, fixed, variadic) =
            (callee.name, callee.signature.fixed(), callee.signature.variadic);
        let given = arguments.len();
        let error = |at, message| {
            Diagnostic::error(Code::Arguments, at, message)
                .related(callee.declared, "declared here")
        };
        let (mut bound, mut rest, mut filled, mut seen_keyword) =
            (Vec::new(), Vec::new(), vec![false; fixed.len()], false);
        let mut evaluated = 0;
        for (position, argument) in arguments.into_iter().enumerate() {
            let index = match &argument.name {
                None if seen_keyword => return Err(Box::new(self.misplaced(argument.value.span))),
                None => Some(position).filter(|&position| position < fixed.len()),
                Some(keyword) => fixed.iter().position(|parameter| parameter.name == keyword.text),
            };
            if let Some(keyword) = &argument.name {
                self.sema.note_keyword(keyword, callee.declared);
            }
            seen_keyword |= argument.name.is_some();
            let failure = match (index, &argument.name) {
                (Some(index), _) if !std::mem::replace(&mut filled[index], true) => {
                    // The list of the rest is built last, but its items so far come before this.
                    let (mut before, extras) = (Vec::new(), rest.len());
                    for item in &mut rest[std::mem::replace(&mut evaluated, extras)..] {
                        *item =
                            self.temporary(std::mem::replace(item, Expr::nil(span)), &mut before);
                    }
                    bound.push((argument.value.after(before), index));
                    continue;
                }
                (None, _) if variadic => {
                    rest.push(self.variadic_item(argument));
                    continue;
                }
                (Some(index), _) => error(
                    argument.value.span,
                    format!("the argument `{}` of `{name}` is given twice", fixed[index].name),
                ),
                (None, Some(keyword)) => error(
                    keyword.span,
                    format!("`{name}` has no parameter `{keyword}` for this argument"),
                )
                .suggest(closest(
                    &keyword.text,
                    fixed.iter().map(|parameter| parameter.name.as_str()),
                )),
                (None, None) => error(
                    span,
                    format!("`{name}` takes {}, but is given {given}", describe_arity(fixed)),
                ),
            };
            return Err(Box::new(self.fail(failure)));
        }
        if let Some((missing, _)) =
            fixed.iter().zip(filled).find(|(parameter, filled)| !filled && !parameter.has_default)
        {
            return Err(Box::new(self.fail(error(
                span,
                format!("this call of `{name}` lacks the argument `{}`", missing.name),
            ))));
        }
        bound.extend(
            variadic.then(|| (Expr::new(Type::LIST, span, ExprKind::List(rest)), fixed.len())),
        );
        Ok(bound)
    }

    pub(super) fn construct(
        &mut self,
        id: RecordId,
        variant: usize,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let declared = &self.sema.variants(id)[variant];
        let record = &self.sema.records[id];
        let (kind, module, syntax, at) =
            (record.kind, record.module, record.structure.clone(), record.span);
        if kind == RecordKind::Constants && arguments.is_empty() {
            return Expr::new(Type::Constants(id), span, ExprKind::Int(declared.value));
        }
        let default =
            |index: usize| syntax.as_ref().and_then(|syntax| syntax.fields[index].default.as_ref());
        let all_default = syntax.as_deref().is_some_and(super::memory::has_defaults);
        let parameter = |(field, index): (&crate::Field, usize)| Parameter {
            name: field.name.clone(),
            ty: field.ty,
            has_default: all_default || (kind == RecordKind::Struct && default(index).is_some()),
        };
        let signature = Signature {
            parameters: declared.fields.iter().zip(0..).map(parameter).collect(),
            variadic: false,
            result: None,
        };
        let mut fields = match self.bind_arguments(
            &Callee { name: &declared.name, declared: at, signature: &signature },
            arguments,
            span,
        ) {
            Ok(bound) => bound,
            Err(failed) => return *failed,
        };
        for index in (0..declared.fields.len())
            .filter(|_| fields.len() < declared.fields.len())
            .collect::<Vec<_>>()
        {
            if let Some(default) =
                default(index).filter(|_| fields.iter().all(|(_, given)| *given != index))
            {
                fields.push((self.expression_in(module, default), index));
            }
        }
        if kind == RecordKind::Layout {
            return self.new_block(id, fields, span);
        }
        let mut inferred = vec![Type::Never; self.sema.records[id].type_parameters];
        fields.iter().for_each(|(value, index)| {
            self.infer_parameters(declared.fields[*index].ty, value.ty, &mut inferred)
        });
        if inferred.contains(&Type::Never)
            && fields.iter().any(|(value, _)| value.ty == Type::Never)
        {
            return Expr::diverging(fields.into_iter().map(|(value, _)| value).collect(), span);
        }
        let inferred: Vec<_> = inferred
            .into_iter()
            .map(|ty| if matches!(ty, Type::Never | Type::Nil) { Type::Any } else { ty })
            .collect();
        let ty = self.sema.type_of(id).with_arguments(self.sema.intern(&inferred));
        let fields = fields.into_iter().map(|(value, index)| {
            let field = self.sema.substitute(declared.fields[index].ty, ty);
            (self.coerce_stored(value, field), index)
        });
        Expr::new(ty, span, ExprKind::Construct(id, variant, fields.collect()))
    }

    /// Widens the type parameters in `declared` by the parts of `given` that stand in their places.
    fn infer_parameters(&mut self, declared: Type, given: Type, inferred: &mut [Type]) {
        /// Types nest no deeper than this, which ends inference for code that wraps a value in a loop.
        const DEEPEST: usize = 4;
        match declared {
            Type::Parameter(index) => {
                let given = if self.sema.depth_of(given) < DEEPEST { given } else { Type::Any };
                inferred[index as usize] = self.sema.join(inferred[index as usize], given);
            }
            _ if declared.bare() == given.bare() => {
                for (inner, given) in self
                    .sema
                    .arguments(declared)
                    .to_vec()
                    .into_iter()
                    .zip(self.sema.arguments(given).to_vec())
                {
                    self.infer_parameters(inner, given, inferred);
                }
            }
            _ => {}
        }
    }
}

fn describe_arity(parameters: &[Parameter]) -> String {
    let most = count(parameters.len(), "argument");
    if parameters.iter().any(|parameter| parameter.has_default) {
        format!("at most {most}")
    } else {
        most
    }
}

//! Methods, operators and traits: attaching them to their types.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, SmolStr, Span};
use nytrix_syntax::ast;

use super::TypeScope;
use crate::entities::{Entity, Method};
use crate::modules::{ModuleId, truth};
use crate::{DeclaredOperator, FunctionId, RecordKind, Role, Sema, Type};

/// Members whose types cannot be resolved until the modules around them are loaded.
#[derive(Default)]
pub(crate) struct Pending {
    impls: Vec<(ModuleId, Rc<ast::Impl>, Span)>,
    pub operators: Vec<(ModuleId, Option<Type>, Rc<ast::Operator>)>,
    pub library_methods: Vec<FunctionId>,
    laws: Vec<(ModuleId, ast::Expr)>,
}

impl Pending {
    pub fn add_impl(&mut self, module: ModuleId, syntax: Rc<ast::Impl>, span: Span) {
        self.impls.push((module, syntax, span));
    }
}

impl Sema<'_> {
    pub(crate) fn attach_members(&mut self) {
        self.attach(false);
    }

    pub(crate) fn attach_library_members(&mut self) {
        for function in std::mem::take(&mut self.pending.library_methods) {
            self.attach_by_attribute(function);
        }
        self.attach(true);
    }

    fn attach(&mut self, of_library: bool) {
        let impls: Vec<_> = self
            .pending
            .impls
            .extract_if(.., |(.., span)| span.file.is_library() == of_library)
            .collect();
        let (waiting, impls): (Vec<_>, Vec<_>) =
            impls.into_iter().partition(|(module, syntax, _)| self.must_wait(*module, syntax));
        self.pending.impls.extend(waiting);
        for (module, syntax, _) in &impls {
            for owner in syntax.owners.iter().filter(|owner| !owner.name.text.contains('.')) {
                if self.type_named(TypeScope::new(*module, None), &owner.name.text).is_none() {
                    let brand = self.add_record(*module, &owner.name, RecordKind::Brand);
                    self.define(*module, &owner.name, Entity::Record(brand));
                }
            }
        }
        for (module, syntax, span) in impls {
            for owner in &syntax.owners {
                let owner = self.resolve_type(TypeScope::new(module, None), owner);
                self.add_members(module, owner, &syntax.members);
            }
            syntax
                .trait_name
                .iter()
                .for_each(|name| self.check_trait(module, name, &syntax.members, span));
        }
        let is_due = |(.., syntax): &mut (_, _, Rc<ast::Operator>)| {
            syntax.span.file.is_library() == of_library
        };
        for (module, owner, syntax) in
            self.pending.operators.extract_if(.., is_due).collect::<Vec<_>>()
        {
            let scope = TypeScope::new(module, owner);
            if self.modules[self.modules.file_of(module)].is_being_read
                && !self.knows_names_of(scope, &syntax)
            {
                self.pending.operators.push((module, owner, syntax));
            } else {
                self.add_operator(scope, &syntax);
            }
        }
    }

    /// The test of a guard attaches members before the rest of its file is read, and the files
    /// that import that one. A name that they may yet declare must not become a brand or a trait.
    fn must_wait(&mut self, module: ModuleId, syntax: &ast::Impl) -> bool {
        let scope = TypeScope::new(module, None);
        self.modules[self.modules.file_of(module)].may_gain_types
            && (syntax.owners.iter().any(|ty| self.type_named(scope, &ty.name.text).is_none())
                || syntax.trait_name.iter().any(|it| self.lookup_path(module, &it.text).is_err()))
    }

    fn knows_names_of(&mut self, scope: TypeScope, operator: &ast::Operator) -> bool {
        let mut types = operator.left.iter().chain([&operator.right, &operator.result]);
        types.all(|ty| self.type_named(scope, &ty.name.text).is_some())
            && self.function_of(scope, operator).is_some()
    }

    fn function_of(&mut self, scope: TypeScope, operator: &ast::Operator) -> Option<FunctionId> {
        let target = operator.target.text.as_str();
        let (holder, name) = match target.rsplit_once('.') {
            Some((holder, name)) => (self.type_named(scope, holder), name),
            None => (scope.owner, target),
        };
        if let Some(method) = holder.and_then(|holder| self.own_method(holder, name)) {
            return Some(method);
        }
        if let Ok(Entity::Function(function)) = self.lookup_path(scope.module, target) {
            return Some(function);
        }
        let left = self.left_of(scope, operator);
        self.own_method(left, name)
    }

    fn left_of(&mut self, scope: TypeScope, operator: &ast::Operator) -> Type {
        let written = operator.left.as_ref().map(|left| self.resolve_type(scope, left));
        written.or(scope.owner).unwrap_or(Type::Any)
    }

    pub(super) fn add_members(&mut self, module: ModuleId, owner: Type, members: &ast::Members) {
        for syntax in &members.functions {
            let function = self.add_function(syntax, module, Role::Declared);
            self.functions[function].owner = Some(owner);
            self.functions[function].name =
                format!("{}.{}", self.type_name(owner.bare()).trim_start_matches('*'), syntax.name)
                    .into();
            self.add_method(&syntax.name.text, owner, function);
        }
        self.pending.operators.extend(
            members.operators.iter().map(|operator| (module, Some(owner), operator.clone())),
        );
        self.pending.laws.extend(members.laws.iter().map(|law| (module, law.clone())));
    }

    fn add_method(&mut self, name: &SmolStr, owner: Type, function: FunctionId) {
        let methods = self.methods.entry(name.clone()).or_default();
        if self.own_methods.insert((owner.bare(), name.clone()), function).is_none() {
            return methods.push(Method { owner: owner.bare(), function });
        }
        // At a prompt, a method takes the place of one from an earlier input.
        let module = self.functions[function].module;
        methods.retain(|other| {
            let earlier = self.functions[other.function].module;
            let are_inputs = self.modules[module].is_input && self.modules[earlier].is_input;
            !(are_inputs && earlier != module && other.owner == owner.bare())
        });
        let is_rival = |other: &&Method| {
            other.owner == owner.bare() && !self.functions[other.function].is_library()
        };
        let rival =
            methods.iter().find(is_rival).map(|other| self.functions[other.function].span());
        methods.push(Method { owner: owner.bare(), function });
        if let Some(earlier) = rival.filter(|_| !self.functions[function].is_library()) {
            let message = format!("`{}` already has a method `{name}`", self.type_name(owner));
            self.report(
                Diagnostic::error(Code::Redefinition, self.functions[function].span(), message)
                    .related(earlier, "first declared here"),
            );
        }
    }

    /// `@method(list, str)` or `@method(str, name = other)`, in the library.
    fn attach_by_attribute(&mut self, function: FunctionId) {
        let (syntax, module) =
            (self.functions[function].syntax.clone(), self.functions[function].module);
        for attribute in
            syntax.attributes.iter().filter(|attribute| attribute.name.text == "method")
        {
            let renamed = attribute.arguments.iter().find(|argument| argument.name.is_some());
            let name =
                renamed.and_then(|argument| argument.value.as_name()).unwrap_or(&syntax.name);
            for argument in attribute.arguments.iter().filter(|argument| argument.name.is_none()) {
                let written = SmolStr::from(self.sources.text(argument.value.span));
                match self.type_named(TypeScope::new(module, None), &written) {
                    Some(owner) => self.add_method(&name.text, owner, function),
                    None => self.error(
                        Code::UnknownType,
                        argument.value.span,
                        format!("there is no type `{written}`"),
                    ),
                }
            }
        }
    }

    fn check_trait(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        members: &ast::Members,
        span: Span,
    ) {
        let index = match self.lookup_path(module, &name.text) {
            Ok(Entity::Trait(index)) => index,
            _ => self.declare_trait(module, name, &members.functions),
        };
        self.note_entity(name, Entity::Trait(index));
        for function in &members.functions {
            self.note_entity(&function.name, Entity::TraitFunction(index));
        }
        for wanted in self.traits[index].functions.clone() {
            let message = match members
                .functions
                .iter()
                .find(|function| function.name.text == wanted.name.text)
            {
                Some(function) if function.parameters.len() == wanted.parameters.len() => continue,
                Some(_) => format!(
                    "`{}` of `{name}` takes {}",
                    wanted.name,
                    crate::check::count(wanted.parameters.len(), "parameter")
                ),
                None => format!("this `impl` lacks `{}`, which `{name}` asks for", wanted.name),
            };
            self.report(
                Diagnostic::error(Code::IncompleteImpl, span, message)
                    .related(wanted.name.span, "declared here"),
            );
        }
    }

    fn add_operator(&mut self, scope: TypeScope, syntax: &ast::Operator) {
        let left = self.left_of(scope, syntax);
        let (right, result) =
            (self.resolve_type(scope, &syntax.right), self.resolve_type(scope, &syntax.result));
        let target = &syntax.target;
        let Some(function) = self.function_of(scope, syntax) else {
            return self.error(
                Code::UnknownName,
                target.span,
                format!("there is no function `{target}` for this operator"),
            );
        };
        self.note_entity(target, Entity::Function(function));
        let signature = self.signature(function);
        let agrees = signature.parameters.len() == 2
            && !signature.variadic
            && signature
                .parameters
                .iter()
                .zip([left, right])
                .all(|(parameter, operand)| self.is_assignable(operand, parameter.ty))
            && signature.result.is_none_or(|given| self.is_assignable(given, result));
        let is_same = |other: &&DeclaredOperator| {
            (other.op, other.left.as_operand(), other.right.as_operand())
                == (syntax.op, left.as_operand(), right.as_operand())
        };
        let error = match self.operators.iter().find(is_same) {
            Some(earlier) => Diagnostic::error(
                Code::Redefinition,
                syntax.span,
                format!("`{}` is already declared for these types", syntax.op.symbol()),
            )
            .related(earlier.span, "first declared here"),
            None if agrees => {
                return self.operators.push(DeclaredOperator {
                    op: syntax.op,
                    left,
                    right,
                    function,
                    result,
                    span: syntax.span,
                });
            }
            None => {
                let [left, right, result] = [left, right, result].map(|ty| self.type_name(ty));
                Diagnostic::error(
                    Code::InvalidDeclaration,
                    target.span,
                    format!("`{target}` must take `{left}` and `{right}`, and give `{result}`"),
                )
                .related(self.functions[function].span(), "declared here")
            }
        };
        self.report(error);
    }

    pub(super) fn check_laws(&mut self) {
        for (module, law) in std::mem::take(&mut self.pending.laws) {
            if truth(&self.evaluate_expression(&law, module)) == Some(false) {
                self.error(Code::Unproven, law.span, "this law does not hold");
            }
        }
    }
}

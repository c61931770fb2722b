//! From types as written to types, and the signatures that they make up.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, SmolStr, closest, limits};
use nytrix_syntax::ast;

use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::{FunctionId, GlobalId, Parameter, RecordId, Role, Sema, Signature, Type};

/// Where a type is written.
#[derive(Clone, Copy)]
pub(crate) struct TypeScope<'a> {
    pub module: ModuleId,
    /// What `self` means.
    pub owner: Option<Type>,
    pub parameters: &'a [ast::Name],
}

impl TypeScope<'_> {
    pub fn new(module: ModuleId, owner: Option<Type>) -> Self {
        Self { module, owner, parameters: &[] }
    }
}

impl Sema<'_> {
    /// After an error it gives `any`, which draws no further ones.
    pub(crate) fn resolve_type(&mut self, scope: TypeScope, written: &ast::Type) -> Type {
        if self.is_probed(written.name.span) {
            let mut types = self.subjects_in_scope(scope.module);
            types.retain(|(_, subject)| matches!(subject, crate::Subject::Record(_)));
            self.sight(written.name.span, types);
        }
        let Some(named) = self.type_named(scope, &written.name.text) else {
            let error = self.unknown_type(scope.module, &written.name);
            self.report(error);
            return Type::Any;
        };
        self.note_type(&written.name, named);
        let arguments: Vec<_> =
            written.arguments.iter().map(|argument| self.resolve_type(scope, argument)).collect();
        let takes = match named {
            Type::List(_) | Type::Set(_) => 1,
            Type::Dict(_) => 2,
            Type::Tuple(_) => arguments.len(),
            Type::Record(record, _) => self.records[record].type_parameters,
            _ => 0,
        };
        let mut ty = named;
        if arguments.len() == takes && takes > 0 {
            ty = named.with_arguments(self.intern(&arguments));
        } else if !arguments.is_empty() {
            let wanted = crate::check::count(takes, "type argument");
            self.error(
                Code::UnknownType,
                written.span,
                format!("`{}` takes {wanted}, but is given {}", written.name, arguments.len()),
            );
        }
        // A layout is held by a pointer with or without a `*`.
        for _ in u32::from(matches!(ty, Type::Layout(_)))..written.pointers {
            ty = Type::Ptr(self.intern(&[ty]));
        }
        if written.nullable { self.nullable(ty) } else { ty }
    }

    pub(crate) fn type_named(&mut self, scope: TypeScope, name: &str) -> Option<Type> {
        if let Some(index) = scope.parameters.iter().position(|parameter| parameter.text == name) {
            return Some(Type::Parameter(index as u32));
        }
        let builtin = match name {
            "self" => return scope.owner,
            "Result" => Some(self.type_of(RecordId::RESULT)),
            "cstr" => Some(self.nullable(Type::Str)),
            "never" if self.modules.is_library(scope.module) => Some(Type::Never),
            "none" | "nil" => Some(Type::Nil),
            _ => Type::named(name),
        };
        let found = match self.declared_around(scope.module, name) {
            Some(own @ Entity::Record(_)) => Some(own),
            _ if builtin.is_some() => return builtin,
            _ if matches!(name, "complex" | "c64" | "c128") => {
                self.std_export("std.internal.complex", "complex")
            }
            Some(_) => self.lookup_imported(scope.module, name).ok(),
            None => self.lookup_path(scope.module, name).ok(),
        };
        let record = match found {
            Some(Entity::Record(record)) => record,
            _ => self.included_struct(scope.module, name)?,
        };
        Some(self.type_of(record))
    }

    fn unknown_type(&mut self, module: ModuleId, name: &ast::Name) -> Diagnostic {
        if let Some(error) = self.explain_included(module, Code::UnknownType, name) {
            return error;
        }
        let error =
            Diagnostic::error(Code::UnknownType, name.span, format!("there is no type `{name}`"));
        let spelling = match name.text.as_str() {
            "void" => return error.hint("a function that gives nothing has no result type"),
            "self" => return error.hint("`self` names a type only inside a struct or an `impl`"),
            "string" | "String" => Some("str"),
            "double" => Some("f64"),
            "boolean" => Some("bool"),
            "array" | "Vec" => Some("list"),
            "map" | "HashMap" => Some("dict"),
            _ => None,
        };
        let mut names: Vec<SmolStr> = Type::builtin_names().map(SmolStr::new_static).collect();
        names.extend(
            self.records
                .values()
                .filter(|record| record.module == module)
                .map(|record| record.name.clone()),
        );
        error.suggest(spelling.or(closest(&name.text, names.iter().map(SmolStr::as_str))))
    }

    pub(crate) fn declared_type(&mut self, id: GlobalId) -> Option<Type> {
        if self.globals[id].declared.is_none() {
            let written = self.globals[id].annotation.clone()?;
            self.globals[id].declared =
                Some(self.resolve_type(TypeScope::new(self.globals[id].module, None), &written));
        }
        self.globals[id].declared
    }

    pub fn signature(&mut self, id: FunctionId) -> Rc<Signature> {
        let function = &self.functions[id];
        if let Some(known) = &function.signature {
            return known.clone();
        }
        let (syntax, scope) =
            (function.syntax.clone(), TypeScope::new(function.module, function.owner));
        let implied = match function.role {
            Role::TopLevel if !self.is_formula(id) => Some(Type::INT),
            Role::Extern(_) => Some(Type::Nil),
            Role::Declared if function.is_library() => Some(Type::Nil),
            Role::Initializer(global) => self.declared_type(global),
            _ => None,
        };
        let mut parameters = Vec::new();
        for parameter in &syntax.parameters {
            let mut ty = parameter
                .ty
                .as_ref()
                .map_or(Type::Any, |written| self.resolve_type(scope, written));
            if parameter.variadic && !matches!(ty, Type::List(_)) {
                ty = Type::List(self.intern(&[ty]));
            }
            parameters.push(Parameter {
                name: parameter.name.text.clone(),
                ty,
                has_default: parameter.default.is_some(),
            });
        }
        let variadic = syntax.parameters.last().is_some_and(|last| last.variadic);
        let mut result =
            syntax.result.as_ref().map(|written| self.resolve_type(scope, written)).or(implied);
        if self.is_c_function(id) && !self.is_host_function(id) {
            for text in parameters.iter_mut().filter(|parameter| parameter.ty == Type::Str) {
                text.ty = self.nullable(Type::Str);
            }
            result = result.map(|ty| self.as_c_gives(ty));
        }
        if let Some(extra) = syntax.parameters.get(limits::PARAMETERS) {
            self.error(
                Code::Limit,
                extra.name.span,
                format!("a function may have at most {} parameters", limits::PARAMETERS),
            );
        }
        self.check_attributes(&syntax);
        self.functions[id]
            .signature
            .insert(Rc::new(Signature { parameters, variadic, result }))
            .clone()
    }

    fn check_attributes(&mut self, function: &ast::Function) {
        const CONTRACTS: [&str; 6] =
            ["borrows", "consumes", "mutates", "releases", "forgets", "returns_borrow"];
        if let Some(extra) = function.attributes.get(limits::ATTRIBUTES) {
            let message = format!("a function may have at most {} attributes", limits::ATTRIBUTES);
            self.error(Code::Limit, extra.name.span, message);
            return;
        }
        for (index, attribute) in function.attributes.iter().enumerate() {
            let name = attribute.name.text.as_str();
            let has_effects = |attribute: &ast::Attribute| {
                attribute.name.text == "effects"
                    && attribute.names().any(|effect| effect.text != "none")
            };
            let conflicts = |earlier: &&ast::Attribute| match (
                earlier.name.text.as_str().min(name),
                earlier.name.text.as_str().max(name),
            ) {
                ("inline", "noinline")
                | ("jit", "thread")
                | ("async_effects", "jit")
                | ("effects", "effects") => true,
                ("effects", "pure") => has_effects(earlier) || has_effects(attribute),
                _ => false,
            };
            if let Some(earlier) = function.attributes[..index].iter().find(conflicts) {
                self.error(
                    Code::InvalidDeclaration,
                    attribute.name.span,
                    format!("`@{name}` conflicts with `@{}`", earlier.name),
                );
            }
            for argument in attribute.names() {
                if CONTRACTS.contains(&name)
                    && function
                        .parameters
                        .iter()
                        .all(|parameter| parameter.name.text != argument.text)
                {
                    self.error(
                        Code::InvalidDeclaration,
                        argument.span,
                        format!("`{}` has no parameter `{argument}`", function.name),
                    );
                }
                if name == "effects" && crate::analyses::effects::named(&argument.text).is_none() {
                    let error = Diagnostic::error(
                        Code::Effect,
                        argument.span,
                        format!("there is no effect `{argument}`"),
                    );
                    self.report(error.hint(
                        "the effects are `io`, `alloc`, `ffi` and `thread`; also `none` and `all`",
                    ));
                }
            }
        }
    }
}

//! From specifiers and declarators to types, and the names that a declaration gives them.

use std::rc::Rc;

use lang_c::ast::{
    ArraySize, DeclarationSpecifier, Declarator, DeclaratorKind, DerivedDeclarator, Ellipsis,
    Extension, FunctionDeclarator, PointerQualifier, SpecifierQualifier, StorageClassSpecifier,
    TS18661FloatFormat, TS18661FloatType, TypeName, TypeOf, TypeQualifier, TypeSpecifier,
};
use lang_c::span::Node;
use nytrix_base::SmolStr;

use crate::attributes::Attributes;
use crate::integers::Int;
use crate::scope::{INTERNAL, Scope, Symbol};
use crate::tokens::{Token, is_name, starts_with};
use crate::types::{CType, Kind, Measure, Prototype, Scalar};

/// What stands before the declarators. The parser has one form of it for members, and one for the rest.
#[derive(Default)]
pub(crate) struct Specifiers<'d> {
    types: Vec<&'d TypeSpecifier>,
    extensions: Vec<&'d [Node<Extension>]>,
    is_atomic: bool,
    storage: Option<&'d StorageClassSpecifier>,
}

impl<'d> Specifiers<'d> {
    pub fn of(written: &'d [Node<DeclarationSpecifier>]) -> Self {
        let mut all = Self::default();
        for specifier in written {
            match &specifier.node {
                DeclarationSpecifier::TypeSpecifier(ty) => all.types.push(&ty.node),
                DeclarationSpecifier::TypeQualifier(qualifier) => all.qualify(&qualifier.node),
                DeclarationSpecifier::Extension(list) => all.extensions.push(list),
                DeclarationSpecifier::StorageClass(storage) => all.storage = Some(&storage.node),
                DeclarationSpecifier::Function(_) | DeclarationSpecifier::Alignment(_) => {}
            }
        }
        all
    }

    pub fn of_member(written: &'d [Node<SpecifierQualifier>]) -> Self {
        let mut all = Self::default();
        for specifier in written {
            match &specifier.node {
                SpecifierQualifier::TypeSpecifier(ty) => all.types.push(&ty.node),
                SpecifierQualifier::TypeQualifier(qualifier) => all.qualify(&qualifier.node),
                SpecifierQualifier::Extension(list) => all.extensions.push(list),
            }
        }
        all
    }

    fn qualify(&mut self, qualifier: &TypeQualifier) {
        self.is_atomic |= *qualifier == TypeQualifier::Atomic;
    }

    /// Whether `struct { ... }` stood here before it was given a name.
    pub fn is_untagged_body(&self) -> bool {
        matches!(self.types[..], [TypeSpecifier::TypedefName(name)] if name.node.name.starts_with(INTERNAL))
    }
}

impl Scope {
    /// `tokens` are one declaration outside any body, without its `;`.
    pub fn declare(&mut self, tokens: &[Token]) {
        if tokens.is_empty() || ["asm", "__asm", "__asm__"].iter().any(|it| starts_with(tokens, it))
        {
            return;
        }
        let Some(declaration) = self.parse_declaration(tokens) else {
            return self.declare_unreadable(tokens);
        };
        let specifiers = Specifiers::of(&declaration.specifiers);
        let (base, attributes) = self.specified(&specifiers);
        for declarator in declaration.declarators.iter().map(|it| &it.node.declarator.node) {
            let mut attributes = attributes.clone();
            let (Some(name), ty) = self.declared(base.clone(), Some(declarator), &mut attributes)
            else {
                continue;
            };
            match specifiers.storage {
                Some(StorageClassSpecifier::Typedef) => self.declare_typedef(name, ty, &attributes),
                Some(StorageClassSpecifier::Static) => {
                    let reason = "it is `static`, so no library has it";
                    self.symbols.insert(name, Symbol::Skipped(reason));
                }
                _ if name == "alloca" => {
                    let reason = "it is built into C compilers, so no library has it";
                    self.symbols.insert(name, Symbol::Skipped(reason));
                }
                _ => self.declare_external(name, ty, attributes.label),
            }
        }
    }

    /// A typedef still names a type, so that what takes a pointer to it can be read.
    fn declare_unreadable(&mut self, tokens: &[Token]) {
        self.lose(tokens);
        if let [first, .., name] = tokens
            && first == "typedef"
            && is_name(name)
            && !self.starts_type(name)
            && !name.starts_with("_Float")
        {
            let what = format!("`{name}`, whose declaration cannot be read");
            self.typedefs.insert(name.clone(), CType::foreign(what, None));
        }
    }

    fn declare_typedef(&mut self, name: SmolStr, mut ty: CType, attributes: &Attributes) {
        if let Kind::Aggregate(id) = ty.kind {
            self[id].is_transparent |= attributes.transparent;
            if self[id].name.is_empty() {
                self[id].name = name.clone();
            }
        }
        ty.align = attributes.align.or(ty.align);
        self.typedefs.insert(name, ty);
    }

    /// A later declaration adds to an earlier one, which may have had the label or the parameters.
    fn declare_external(&mut self, name: SmolStr, ty: CType, label: Option<String>) {
        let symbol = match self.symbols.remove(&name) {
            Some(Symbol::External(earlier, earlier_label)) => {
                let says_less = matches!(earlier.kind, Kind::Foreign(..))
                    || matches!(&ty.kind, Kind::Function(new) if new.parameters.is_empty());
                Symbol::External(if says_less { earlier } else { ty }, label.or(earlier_label))
            }
            Some(skipped @ Symbol::Skipped(_)) => skipped,
            _ => Symbol::External(ty, label),
        };
        self.symbols.insert(name, symbol);
    }

    pub fn type_named(&mut self, name: &TypeName) -> CType {
        let (base, mut attributes) = self.specified(&Specifiers::of_member(&name.specifiers));
        let declarator = name.declarator.as_ref().map(|declarator| &declarator.node);
        let (_, ty) = self.declared(base, declarator, &mut attributes);
        if attributes.align.is_some() { CType::foreign("an aligned type", None) } else { ty }
    }

    /// The type that the declarators start from, and the attributes of them all.
    pub fn specified(&mut self, specifiers: &Specifiers) -> (CType, Attributes) {
        let mut attributes = Attributes::default();
        for list in &specifiers.extensions {
            self.add_attributes(&mut attributes, list);
        }
        let ty = self.base_type(&specifiers.types);
        (if specifiers.is_atomic { atomic(ty) } else { ty }, attributes)
    }

    fn base_type(&mut self, words: &[&TypeSpecifier]) -> CType {
        let count = |word: TypeSpecifier| words.iter().filter(|&&own| *own == word).count();
        let is_complex = count(TypeSpecifier::Complex) > 0;
        let (longs, signed) = (count(TypeSpecifier::Long), count(TypeSpecifier::Unsigned) == 0);
        let is_modifier = |word: &TypeSpecifier| {
            use TypeSpecifier::{Complex, Int, Long, Signed, Unsigned};
            matches!(word, Complex | Int | Long | Signed | Unsigned)
        };
        let real = match words.iter().find(|word| !is_modifier(word)) {
            None if is_complex => return CType::foreign("`_Complex`", None),
            None => Int { bits: [32, self.long_bits(), 64][longs.min(2)], signed }.into(),
            Some(TypeSpecifier::Short) => Int { bits: 16, signed }.into(),
            Some(TypeSpecifier::Char) if words.len() > 1 => Int { bits: 8, signed }.into(),
            Some(TypeSpecifier::Double) if longs > 0 => self.long_double(),
            Some(word) => self.type_of_word(word),
        };
        if !is_complex {
            return real;
        }
        let pair = self.measure(&real).ok().map(|part| Measure { size: part.size * 2, ..part });
        CType::foreign("`_Complex`", pair)
    }

    fn type_of_word(&mut self, word: &TypeSpecifier) -> CType {
        let known = match word {
            TypeSpecifier::Void => Some(Kind::Void.into()),
            TypeSpecifier::Bool => Some(Scalar::Bool.into()),
            TypeSpecifier::Char => Some(Scalar::Char(self.char()).into()),
            TypeSpecifier::Float => Some(Scalar::Float.into()),
            TypeSpecifier::Double => Some(Scalar::Double.into()),
            TypeSpecifier::TS18661Float(float) => Some(sized_float(float)),
            TypeSpecifier::Atomic(of) => Some(atomic(self.type_named(&of.node))),
            TypeSpecifier::TypedefName(name) => self.typedefs.get(name.node.name.as_str()).cloned(),
            TypeSpecifier::Struct(written) => written
                .node
                .identifier
                .as_ref()
                .map(|tag| Kind::Aggregate(self.tagged_aggregate(&tag.node.name)).into()),
            TypeSpecifier::Enum(written) => {
                let tag = written.node.identifier.as_ref();
                tag.and_then(|tag| self.tags.get(tag.node.name.as_str())).cloned()
            }
            TypeSpecifier::TypeOf(of) => match &of.node {
                TypeOf::Type(name) => Some(self.type_named(&name.node)),
                TypeOf::Expression(_) => None,
            },
            _ => None,
        };
        known.unwrap_or_else(|| CType::foreign("a type that is not known", None))
    }

    /// The name and the type that a declarator makes of `ty`. Adds its attributes to `attributes`.
    pub fn declared(
        &mut self,
        mut ty: CType,
        mut declarator: Option<&Declarator>,
        attributes: &mut Attributes,
    ) -> (Option<SmolStr>, CType) {
        let mut name = None;
        while let Some(level) = declarator.take() {
            self.add_attributes(attributes, &level.extensions);
            // In `*a[2][3]` the star applies first, and then the suffixes from the right.
            let stars = level.derived.iter().take_while(|step| is_star(&step.node)).count();
            let (stars, suffixes) = level.derived.split_at(stars);
            for step in stars.iter().chain(suffixes.iter().rev()) {
                ty = self.derived(ty, &step.node);
            }
            match &level.kind.node {
                DeclaratorKind::Abstract => {}
                DeclaratorKind::Identifier(own) => name = Some(own.node.name.as_str().into()),
                DeclaratorKind::Declarator(inner) => declarator = Some(&inner.node),
            }
        }
        (name, attributes.apply(ty))
    }

    fn derived(&mut self, from: CType, step: &DerivedDeclarator) -> CType {
        match step {
            DerivedDeclarator::Pointer(qualifiers) => {
                if qualifiers.iter().any(|it| matches!(it.node, PointerQualifier::Extension(_))) {
                    return CType::foreign("a pointer with an attribute", None);
                }
                from.pointer()
            }
            DerivedDeclarator::Block(_) => CType::foreign("a block", Some(Measure::of_scalar(8))),
            DerivedDeclarator::Array(array) => {
                let length = match &array.node.size {
                    ArraySize::Unknown => Some(0),
                    ArraySize::VariableUnknown => None,
                    ArraySize::VariableExpression(length) | ArraySize::StaticExpression(length) => {
                        self.count(&length.node)
                    }
                };
                self.array_of(&from, length)
            }
            DerivedDeclarator::Function(function) => self.function(from, &function.node),
            DerivedDeclarator::KRFunction(names) if names.is_empty() => {
                function_type(Vec::new(), false, from)
            }
            // To the parser, a type that nothing has declared looks like the name of a parameter.
            DerivedDeclarator::KRFunction(names) => {
                self.lose(&[]);
                CType::foreign(format!("`{}`, which is not declared", names[0].node.name), None)
            }
        }
    }

    fn function(&mut self, result: CType, written: &FunctionDeclarator) -> CType {
        let mut parameters = Vec::new();
        for parameter in written.parameters.iter().map(|parameter| &parameter.node) {
            let (base, mut attributes) = self.specified(&Specifiers::of(&parameter.specifiers));
            self.add_attributes(&mut attributes, &parameter.extensions);
            let declarator = parameter.declarator.as_ref().map(|declarator| &declarator.node);
            let (name, ty) = self.declared(base, declarator, &mut attributes);
            if !matches!(ty.kind, Kind::Void) {
                parameters.push((name, ty.decayed()));
            }
        }
        function_type(parameters, written.ellipsis == Ellipsis::Some, result)
    }
}

fn function_type(
    parameters: Vec<(Option<SmolStr>, CType)>,
    variadic: bool,
    result: CType,
) -> CType {
    Kind::Function(Rc::new(Prototype { parameters, variadic, result: result.decayed() })).into()
}

fn is_star(step: &DerivedDeclarator) -> bool {
    matches!(step, DerivedDeclarator::Pointer(_) | DerivedDeclarator::Block(_))
}

/// Compilers differ on the size of any other atomic type.
fn atomic(ty: CType) -> CType {
    let is_plain = matches!(ty.kind, Kind::Scalar(_) | Kind::Pointer(_)) && ty.align.is_none();
    if is_plain { ty } else { CType::foreign("an `_Atomic` struct", None) }
}

fn sized_float(float: &TS18661FloatType) -> CType {
    use TS18661FloatFormat::{BinaryExtended, BinaryInterchange};
    let foreign = |name, size| CType::foreign(name, Some(Measure::of_scalar(size)));
    match (&float.format, float.width) {
        (BinaryInterchange, 16) => foreign("`_Float16`", 2),
        (BinaryInterchange, 32) => Scalar::Float.into(),
        (BinaryInterchange, 64) | (BinaryExtended, 32) => Scalar::Double.into(),
        (BinaryInterchange, 128) => foreign("`_Float128`", 16),
        (BinaryExtended, 64) => foreign("`_Float64x`", 16),
        _ => CType::foreign("a decimal or extended float", None),
    }
}

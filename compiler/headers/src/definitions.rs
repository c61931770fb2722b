//! The bodies of structs, unions and enums.

use lang_c::ast::{DeclarationSpecifier, StructDeclaration, StructField, TypeSpecifier};
use nytrix_base::{Os, SmolStr};

use crate::aggregates::{Aggregate, Body, COMPILERS_DIFFER, Declared, Rules};
use crate::attributes::Attributes;
use crate::declarations::Specifiers;
use crate::integers::{Int, Value};
use crate::packing::Packing;
use crate::scope::{INTERNAL, Scope, Symbol, UNREADABLE};
use crate::tokens::{Token, between_commas};
use crate::types::{CType, Kind, Scalar};

/// What stands around a body.
pub(crate) struct Head {
    /// `struct`, `union` or `enum`.
    pub keyword: Token,
    pub attributes: Vec<Token>,
    pub tag: Option<Token>,
    /// The type after the `:` of an enum, if it has one.
    pub underlying: Vec<Token>,
    pub packing: Packing,
}

impl Scope {
    /// Gives the tokens that stand for the type in the declaration around it.
    pub fn define(&mut self, head: Head, body: &[Token]) -> Vec<Token> {
        let ty = if head.keyword == "enum" {
            self.define_enum(&head, body)
        } else {
            self.define_aggregate(&head, body)
        };
        if let Some(tag) = head.tag {
            self.tags.insert(tag.clone(), ty);
            return vec![head.keyword, tag];
        }
        let name = Token::from(format!("{INTERNAL}{}", self.typedefs.len()));
        self.typedefs.insert(name.clone(), ty);
        vec![name]
    }

    fn define_aggregate(&mut self, head: &Head, body: &[Token]) -> CType {
        let id = match &head.tag {
            Some(tag) => self.tagged_aggregate(tag),
            None => self.add_aggregate(Aggregate::incomplete(SmolStr::default())),
        };
        let open = ["struct", "{"].map(Token::new_static);
        let tokens = [&head.attributes, &open[..], body, &[Token::new_static("}")]].concat();
        let Some(declaration) = self.parse_declaration(&tokens) else {
            self.lose(&[]);
            self[id].body = Err(UNREADABLE.to_owned());
            return Kind::Aggregate(id).into();
        };
        let (mut attributes, mut members) = (Attributes::default(), &[][..]);
        for specifier in &declaration.specifiers {
            match &specifier.node {
                DeclarationSpecifier::Extension(list) => self.add_attributes(&mut attributes, list),
                DeclarationSpecifier::TypeSpecifier(ty) => {
                    if let TypeSpecifier::Struct(written) = &ty.node {
                        members = written.node.declarations.as_deref().unwrap_or_default();
                    }
                }
                _ => {}
            }
        }
        let fields = members.iter().filter_map(|member| match &member.node {
            StructDeclaration::Field(field) => Some(&field.node),
            StructDeclaration::StaticAssert(_) => None,
        });
        self[id].is_transparent = attributes.transparent;
        let rules = Rules { is_union: head.keyword == "union", attributes, packing: head.packing };
        self[id].body = self.body(&rules, fields);
        Kind::Aggregate(id).into()
    }

    fn body<'f>(
        &mut self,
        rules: &Rules,
        fields: impl Iterator<Item = &'f StructField>,
    ) -> Result<Body, String> {
        let mut members = Vec::new();
        for field in fields {
            let specifiers = Specifiers::of_member(&field.specifiers);
            let (base, attributes) = self.specified(&specifiers);
            if field.declarators.is_empty() && matches!(base.kind, Kind::Aggregate(_)) {
                if !specifiers.is_untagged_body() {
                    // Some compilers for Windows make this a member too.
                    if self.target.os() == Os::Windows {
                        return Err(COMPILERS_DIFFER.to_owned());
                    }
                    continue;
                }
                let attributes = attributes.clone();
                members.push(Declared { name: None, ty: base.clone(), width: None, attributes });
            }
            for member in field.declarators.iter().map(|member| &member.node) {
                let declarator = member.declarator.as_ref().map(|declarator| &declarator.node);
                let mut attributes = attributes.clone();
                let (name, ty) = self.declared(base.clone(), declarator, &mut attributes);
                let width = member.bit_width.as_ref().map(|width| {
                    self.count(&width.node).ok_or("the width of a bit-field is not known")
                });
                members.push(Declared { name, ty, width: width.transpose()?, attributes });
            }
        }
        self.lay_out(rules, members)
    }

    /// Each enumerator is read by itself, so one without a known value loses only those that
    /// count on from it.
    fn define_enum(&mut self, head: &Head, body: &[Token]) -> CType {
        let mut values = Vec::new();
        let mut next = Some(Int::INT.wrap(0));
        for enumerator in between_commas(body) {
            let (name, value) = match enumerator {
                [] => continue,
                [name] => (name, next),
                [name, equals, value @ ..] if equals == "=" => {
                    (name, self.parse_expression(value).and_then(|value| self.evaluate(&value)))
                }
                [name, ..] => (name, None),
            };
            let value = value.map(as_enumerator);
            let unknown = Symbol::Skipped("its value is not known");
            self.symbols.insert(name.clone(), value.map_or(unknown, Symbol::Constant));
            next = value.and_then(successor);
            values.push((name, value));
        }
        let numbers: Option<Vec<_>> =
            values.iter().map(|(_, value)| Some(value.as_ref()?.number)).collect();
        let Some(ty) = self.enum_type(head, numbers.as_deref()) else {
            return CType::foreign("an enum whose size is not known", None);
        };
        for (name, value) in values.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            if !head.underlying.is_empty() || !Int::INT.holds(value.number) {
                self.symbols.insert(name.clone(), Symbol::Constant(ty.wrap(value.number)));
            }
        }
        ty.into()
    }

    /// The one that is written, or else the smallest from `int` up that holds all the numbers.
    fn enum_type(&mut self, head: &Head, numbers: Option<&[i128]>) -> Option<Int> {
        let int = [Token::new_static("int")];
        let written = if head.underlying.is_empty() { &int[..] } else { &head.underlying };
        let declaration = self.parse_declaration(&[&head.attributes, written].concat())?;
        let (written, attributes) = self.specified(&Specifiers::of(&declaration.specifiers));
        if attributes.unknown.is_some() || attributes.align.is_some() || attributes.bits.is_some() {
            return None;
        }
        if !head.underlying.is_empty() {
            let Kind::Scalar(Scalar::Int(int) | Scalar::Char(int)) = written.kind else {
                return None;
            };
            return Some(int);
        }
        let numbers = numbers?;
        let signed = numbers.iter().any(|&number| number < 0);
        let widths = [8, 16, 32, 64].into_iter().filter(|&bits| attributes.packed || bits >= 32);
        let mut types = widths.map(|bits| Int { bits, signed });
        types.find(|ty| numbers.iter().all(|&number| ty.holds(number)))
    }
}

/// An enumerator is an `int` if it can be.
fn as_enumerator(value: Value) -> Value {
    if Int::INT.holds(value.number) { Int::INT.wrap(value.number) } else { value }
}

fn successor(value: Value) -> Option<Value> {
    let number = value.number + 1;
    let wider = Int { bits: 64, ..value.ty };
    [value.ty, wider].into_iter().find(|ty| ty.holds(number)).map(|ty| ty.wrap(number))
}

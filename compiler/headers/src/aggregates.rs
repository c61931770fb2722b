//! Where the members of structs, unions and arrays lie.

use nytrix_base::{Os, SmolStr, Target, limits};

use crate::attributes::Attributes;
use crate::packing::Packing;
use crate::scope::Scope;
use crate::types::{CType, Kind, Measure};

/// No target passes more bytes in registers, so only up to here do the items of an array matter.
const LARGEST_IN_REGISTERS: u64 = 64;
const LARGEST_SIZE: u64 = 1 << 30;
const MOST_MEMBERS: usize = 10_000;

pub(crate) const COMPILERS_DIFFER: &str = "C compilers may differ on its layout";

#[derive(Clone)]
pub(crate) struct Aggregate {
    /// Empty until a typedef names one that has no tag.
    pub name: SmolStr,
    /// Or why it is not known.
    pub body: Result<Body, String>,
    /// A union that is passed as its first member is.
    pub is_transparent: bool,
}

#[derive(Clone)]
pub(crate) struct Body {
    pub measure: Measure,
    /// With those of its anonymous members.
    pub members: Vec<Member>,
    /// Whether it has a bit-field, or a member of a foreign type, at any depth.
    pub has_hidden_parts: bool,
    /// The members at all depths.
    pub parts: usize,
    depth: u32,
}

#[derive(Clone)]
pub(crate) struct Member {
    pub name: SmolStr,
    pub ty: CType,
    pub offset: u64,
}

/// A member as it is written.
pub(crate) struct Declared {
    pub name: Option<SmolStr>,
    pub ty: CType,
    pub width: Option<u64>,
    pub attributes: Attributes,
}

/// How a whole struct or union is written.
pub(crate) struct Rules {
    pub is_union: bool,
    pub attributes: Attributes,
    pub packing: Packing,
}

impl Aggregate {
    pub fn incomplete(name: SmolStr) -> Self {
        let body = Err("the header does not give its members; a pointer to it is a `ptr`".into());
        Self { name, body, is_transparent: false }
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { "struct { ... }" } else { &self.name }
    }
}

impl Body {
    fn empty(measure: Measure) -> Self {
        Self { measure, members: Vec::new(), has_hidden_parts: false, parts: 0, depth: 0 }
    }

    fn within_limits(self) -> Result<Self, String> {
        if self.measure.size.max(self.measure.align) >= LARGEST_SIZE {
            Err("it is larger than 1 GiB".to_owned())
        } else if self.depth > limits::NESTING / 2 {
            Err("it nests too deeply".to_owned())
        } else if self.members.len() > MOST_MEMBERS {
            Err(format!("it has more than {MOST_MEMBERS} members"))
        } else {
            Ok(self)
        }
    }
}

impl Scope {
    /// `length` is `None` if it is not known.
    pub fn array_of(&mut self, item: &CType, length: Option<u64>) -> CType {
        let item_name = match &item.kind {
            Kind::Scalar(scalar) => scalar.name(),
            Kind::Pointer(_) => "ptr",
            // An array of arrays would have a name as long as the chain.
            Kind::Aggregate(id) => self[*id].title(),
            _ => "...",
        };
        let shown = length.map_or(String::new(), |length| length.to_string());
        let name = format!("{item_name}[{shown}]").into();
        let body = length.ok_or_else(|| "its length is not known".to_owned());
        let body = body.and_then(|length| self.array_body(item, length));
        Kind::Array(self.add_aggregate(Aggregate { name, body, is_transparent: false })).into()
    }

    fn array_body(&self, item: &CType, length: u64) -> Result<Body, String> {
        let Measure { size, align } =
            self.measure(item).map_err(|what| format!("it holds {what}"))?;
        self.check_alignment(item)?;
        let mut body = Body::empty(Measure { size: size * length, align });
        if (1..=LARGEST_IN_REGISTERS).contains(&body.measure.size) {
            for index in 0..length {
                let name = format!("[{index}]").into();
                self.add_member(&mut body, Member { name, ty: item.clone(), offset: index * size });
            }
        }
        body.within_limits()
    }

    pub fn lay_out(&self, rules: &Rules, members: Vec<Declared>) -> Result<Body, String> {
        if let Some(name) = &rules.attributes.unknown {
            return Err(format!("it has the attribute `{name}`"));
        }
        let most = match rules.packing {
            Packing::Natural => u64::MAX,
            Packing::AtMost(bytes) => bytes,
            Packing::Unknown => return Err("a `#pragma` changes its layout".to_owned()),
        };
        let mut body = Body::empty(Measure { size: 0, align: rules.attributes.align.unwrap_or(1) });
        let mut end_bit = 0;
        for member in members {
            let start_bit = if rules.is_union { 0 } else { end_bit };
            let own_end = match member.width {
                Some(width) => self.place_bits(&mut body, rules, member, width, start_bit)?,
                None => self.place(&mut body, rules, member, most, start_bit)?,
            };
            end_bit = end_bit.max(own_end);
        }
        body.measure.size = end_bit.div_ceil(8).next_multiple_of(body.measure.align);
        body.within_limits()
    }

    /// Puts a member at or after `start_bit`, aligned to at `most` bytes. Gives its last bit.
    fn place(
        &self,
        body: &mut Body,
        rules: &Rules,
        Declared { name, ty, attributes, .. }: Declared,
        most: u64,
        start_bit: u64,
    ) -> Result<u64, String> {
        let measure = self.measure(&ty).map_err(|what| format!("it holds {what}"))?;
        self.check_alignment(&ty)?;
        let natural = if rules.attributes.packed || attributes.packed { 1 } else { measure.align };
        let align = natural.max(attributes.align.unwrap_or(1)).min(most);
        let offset = start_bit.div_ceil(8).next_multiple_of(align);
        body.measure.align = body.measure.align.max(align);
        match (name, self.body_of(&ty)) {
            (Some(name), _) => self.add_member(body, Member { name, ty, offset }),
            (None, Some(anonymous)) => {
                body.has_hidden_parts |= anonymous.has_hidden_parts;
                for inner in &anonymous.members {
                    self.add_member(
                        body,
                        Member { offset: offset + inner.offset, ..inner.clone() },
                    );
                }
            }
            (None, None) => {}
        }
        Ok((offset + measure.size) * 8)
    }

    /// On Windows, only some compilers let a typedef lower the alignment of a scalar.
    fn check_alignment(&self, ty: &CType) -> Result<(), String> {
        match (&ty.kind, ty.align, self.target.os()) {
            (Kind::Scalar(scalar), Some(align), Os::Windows) if align < scalar.size() => {
                Err(COMPILERS_DIFFER.to_owned())
            }
            _ => Ok(()),
        }
    }

    /// A bit-field cannot be read, but the members around it can.
    fn place_bits(
        &self,
        body: &mut Body,
        rules: &Rules,
        member: Declared,
        width: u64,
        start_bit: u64,
    ) -> Result<u64, String> {
        let is_packed = rules.attributes.packed || member.attributes.packed;
        let compilers_differ = self.target.os() == Os::Windows
            || rules.packing != Packing::Natural
            || member.attributes.align.or(member.ty.align).is_some()
            || (is_packed && width == 0);
        let (Kind::Scalar(scalar), false) = (&member.ty.kind, compilers_differ) else {
            return Err(COMPILERS_DIFFER.to_owned());
        };
        let unit_bits = scalar.size() * 8;
        let starts_unit = width == 0 || (!is_packed && start_bit % unit_bits + width > unit_bits);
        let start_bit = if starts_unit { start_bit.next_multiple_of(unit_bits) } else { start_bit };
        if !is_packed && (member.name.is_some() || self.target == Target::Aarch64Linux) {
            body.measure.align = body.measure.align.max(scalar.size());
        }
        body.has_hidden_parts = true;
        if let Some(name) = member.name {
            let ty = CType::foreign("a bit-field", None);
            self.add_member(body, Member { name, ty, offset: start_bit / 8 });
        }
        Ok(start_bit + width)
    }

    fn add_member(&self, body: &mut Body, member: Member) {
        body.has_hidden_parts |= matches!(member.ty.kind, Kind::Foreign(..));
        body.parts = body.parts.saturating_add(1);
        if let Some(inner) = self.body_of(&member.ty) {
            body.has_hidden_parts |= inner.has_hidden_parts;
            body.parts = body.parts.saturating_add(inner.parts);
            body.depth = body.depth.max(inner.depth + 1);
        }
        body.members.push(member);
    }

    fn body_of(&self, ty: &CType) -> Option<&Body> {
        match ty.kind {
            Kind::Aggregate(id) | Kind::Array(id) => self[id].body.as_ref().ok(),
            _ => None,
        }
    }
}

//! The attributes that change a size, an offset or the way of a call.

use lang_c::ast::{Attribute, Expression, Extension};
use lang_c::span::Node;
use nytrix_base::SmolStr;

use crate::integers::Int;
use crate::scope::Scope;
use crate::types::{CType, Kind, Scalar};

/// What `_Alignas` is rewritten to.
pub(crate) const ALIGNAS: &str = "alignas";
/// What `aligned` means without a number, on every target.
const LARGEST_ALIGNMENT: u64 = 16;

const UNDERSTOOD: [&str; 4] = ["packed", "aligned", "mode", "transparent_union"];
const BEYOND_NYTRIX: [&str; 16] = [
    "vector_size",
    "ext_vector_type",
    "neon_vector_type",
    "neon_polyvector_type",
    "scalar_storage_order",
    "ms_struct",
    "gcc_struct",
    "copy",
    "ms_abi",
    "sysv_abi",
    "regcall",
    "vectorcall",
    "swiftcall",
    "preserve_none",
    "overloadable",
    "returns_twice",
];

pub(crate) fn matters(name: &str) -> bool {
    let name = name.trim_matches('_');
    UNDERSTOOD.contains(&name) || BEYOND_NYTRIX.contains(&name)
}

#[derive(Clone, Default)]
pub(crate) struct Attributes {
    pub packed: bool,
    pub align: Option<u64>,
    pub transparent: bool,
    /// The width that `mode` gives an integer.
    pub bits: Option<u32>,
    /// An attribute whose effect is not known.
    pub unknown: Option<SmolStr>,
    /// The name after `asm`.
    pub label: Option<String>,
}

impl Attributes {
    /// Fails for a second alignment, since gcc may take the later and clang the larger.
    fn align_to(&mut self, bytes: u64) -> Option<()> {
        let is_known =
            bytes == 0 || (bytes.is_power_of_two() && *self.align.get_or_insert(bytes) == bytes);
        is_known.then_some(())
    }

    /// The type that they make of a declared one. Alignment is left to the declaration.
    pub fn apply(&self, ty: CType) -> CType {
        if let Some(name) = &self.unknown {
            return CType::foreign(format!("the attribute `{name}`"), None);
        }
        match (self.bits, &ty.kind) {
            (None, _) => ty,
            (Some(bits), Kind::Scalar(Scalar::Int(int) | Scalar::Char(int))) => {
                Int { bits, ..*int }.into()
            }
            (Some(_), _) => CType::foreign("the attribute `mode`", None),
        }
    }
}

impl Scope {
    pub fn add_attributes(&mut self, to: &mut Attributes, extensions: &[Node<Extension>]) {
        for extension in extensions {
            match &extension.node {
                Extension::Attribute(attribute) => {
                    if self.add_attribute(to, attribute).is_none() {
                        to.unknown = Some(attribute.name.node.trim_matches('_').into());
                    }
                }
                Extension::AsmLabel(parts) => {
                    to.label = Some(parts.node.iter().map(|part| part.trim_matches('"')).collect());
                }
                Extension::AvailabilityAttribute(_) => {}
            }
        }
    }

    fn add_attribute(&mut self, to: &mut Attributes, attribute: &Attribute) -> Option<()> {
        match (attribute.name.node.trim_matches('_'), &attribute.arguments[..]) {
            ("packed", []) => to.packed = true,
            ("transparent_union", []) => to.transparent = true,
            ("aligned", []) => to.align_to(LARGEST_ALIGNMENT)?,
            ("aligned" | ALIGNAS, [bytes]) => to.align_to(self.count(&bytes.node)?)?,
            ("mode", [Node { node: Expression::Identifier(mode), .. }]) => {
                to.bits = Some(match mode.node.name.trim_matches('_') {
                    "QI" | "byte" => 8,
                    "HI" => 16,
                    "SI" => 32,
                    "DI" | "word" | "pointer" | "unwind_word" => 64,
                    _ => return None,
                });
            }
            _ => return None,
        }
        Some(())
    }
}

//! Layouts as C sees them.

use nytrix_base::SmolStr;
use nytrix_syntax::ast;
use rustc_hash::FxHashSet;

use super::signatures::Objection;
use crate::{RecordId, Sema, Type};

/// The most that a stack is aligned to.
const LARGEST_ALIGNMENT: u32 = 16;
/// A larger struct goes in memory on every target, whatever it holds.
const LARGEST_CLASSIFIED: u32 = 64;

pub struct CLayout {
    pub size: u32,
    pub align: u32,
    /// They overlap in a union from a C header.
    pub fields: Vec<CField>,
}

pub struct CField {
    pub name: SmolStr,
    pub ty: Type,
    /// The name of its type as written, which tells `i128` from `i64`. Empty for a pointer.
    pub spelling: SmolStr,
    pub offset: u32,
    pub size: u32,
    pub align: u32,
}

impl CField {
    /// The layout that it holds in place.
    pub fn inner(&self) -> Option<RecordId> {
        match self.ty {
            Type::Layout(inner) if !self.spelling.is_empty() => Some(inner),
            _ => None,
        }
    }

    pub fn is_complex(&self) -> bool {
        matches!(self.spelling.as_str(), "c64" | "c128" | "complex")
    }
}

impl Sema<'_> {
    /// Empty after an error.
    pub fn c_layout(&mut self, id: RecordId) -> CLayout {
        let (Some(layout), Some(syntax)) = (self.layout(id), self.records[id].structure.clone())
        else {
            return CLayout { size: 0, align: 1, fields: Vec::new() };
        };
        let variants = self.variants(id);
        let declared = syntax.fields.iter().zip(&variants[0].fields).zip(&layout.offsets);
        let fields = declared.map(|((written, field), &offset)| {
            let (size, natural) = self.measure(&written.ty, field.ty);
            let align = natural.max(written.align.unwrap_or(1));
            CField {
                name: field.name.clone(),
                ty: field.ty,
                spelling: spelling(&written.ty),
                offset,
                size,
                align: align.min(syntax.pack.unwrap_or(layout.align)),
            }
        });
        CLayout { size: layout.size, align: layout.align, fields: fields.collect() }
    }

    /// The fields that are no layouts, at any depth, with their offsets from the start of `id`.
    /// A layout that is too large for them to matter has none.
    pub fn c_scalars(&mut self, id: RecordId) -> Vec<CField> {
        let (mut scalars, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), vec![(id, 0)]);
        while let Some((record, start)) = pending.pop() {
            let layout = self.c_layout(record);
            if layout.size > LARGEST_CLASSIFIED || !seen.insert((record, start)) {
                continue;
            }
            for field in layout.fields.into_iter().filter(|field| field.size > 0) {
                let offset = start + field.offset;
                match field.inner() {
                    Some(inner) if offset < LARGEST_CLASSIFIED => pending.push((inner, offset)),
                    Some(_) => {}
                    None => scalars.push(CField { offset, ..field }),
                }
            }
        }
        scalars
    }

    pub(super) fn check_by_value(&mut self, id: RecordId) -> Result<(), Objection> {
        let (layout, scalars) = (self.c_layout(id), self.c_scalars(id));
        let flaw = if scalars.is_empty() && layout.size <= LARGEST_CLASSIFIED {
            "is empty"
        } else if layout.align > LARGEST_ALIGNMENT {
            "is aligned to more than 16 bytes"
        } else if scalars.iter().any(|field| field.spelling == "f128") {
            "holds an `f128`"
        } else {
            return Ok(());
        };
        Err((format!("the layout `{}` {flaw}", self.records[id].name), "pass a pointer to it"))
    }
}

fn spelling(written: &ast::Type) -> SmolStr {
    let is_pointer = written.pointers > 0 || written.nullable;
    if is_pointer { SmolStr::default() } else { written.name.text.clone() }
}

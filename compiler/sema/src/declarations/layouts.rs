//! Sizes and offsets, by the rules of C. They are the same on every target.

use std::rc::Rc;

use nytrix_base::{Code, limits};
use nytrix_syntax::ast;

use crate::{FloatType, RecordId, Sema, Type};

pub(crate) struct Layout {
    pub size: u32,
    pub align: u32,
    pub offsets: Vec<u32>,
}

const MAX_SIZE: u64 = 1 << 30;

impl Sema<'_> {
    /// Of a layout, or of a struct measured as one.
    pub(crate) fn layout(&mut self, id: RecordId) -> Option<Rc<Layout>> {
        if self.records[id].layout.is_some() {
            return self.records[id].layout.clone();
        }
        let syntax = self.records[id].structure.clone()?;
        if std::mem::replace(&mut self.records[id].in_progress, true)
            || self.inference.depth > limits::NESTING * 2
        {
            let message = format!(
                "`{0}` holds itself, or too long a chain of layouts; use `*{0}`",
                syntax.name
            );
            self.error(Code::InvalidDeclaration, syntax.name.span, message);
            return None;
        }
        let (mut end, mut align, mut offsets) = (0, syntax.align.unwrap_or(1), Vec::new());
        self.inference.depth += 1;
        for (written, field) in syntax.fields.iter().zip(&self.variants(id)[0].fields) {
            let (size, natural) = self.measure(&written.ty, field.ty);
            let own = natural.max(written.align.unwrap_or(1)).min(syntax.pack.unwrap_or(u32::MAX));
            let offset = u64::next_multiple_of(end, own.into()).min(MAX_SIZE);
            offsets.push(offset as u32);
            (end, align) = (offset + u64::from(size), align.max(own));
        }
        self.inference.depth -= 1;
        if end >= MAX_SIZE {
            self.error(
                Code::Limit,
                syntax.name.span,
                format!("`{}` takes 1 GiB or more, too much for a layout", syntax.name),
            );
        }
        let size = end.next_multiple_of(align.into()).min(MAX_SIZE) as u32;
        Some(self.records[id].layout.insert(Rc::new(Layout { size, align, offsets })).clone())
    }

    /// The size and the alignment of a type.
    pub(crate) fn measure(&mut self, written: &ast::Type, ty: Type) -> (u32, u32) {
        let size = match (written.name.text.as_str(), ty) {
            _ if written.pointers > 0 || written.nullable => 8,
            ("i128" | "u128" | "f128", _) => 16,
            ("c64", _) => return (8, 4),
            ("c128" | "complex", _) => return (16, 8),
            (_, Type::Layout(inner)) => {
                return self.layout(inner).map_or((0, 1), |layout| (layout.size, layout.align));
            }
            _ => scalar_size(ty),
        };
        (size, size)
    }
}

/// The bytes that a load or a store of this type moves.
pub(crate) fn scalar_size(ty: Type) -> u32 {
    match ty {
        Type::Bool | Type::Char => 1,
        Type::Int(int) => u32::from(int.bits / 8),
        Type::Float(FloatType::F32) => 4,
        _ => 8,
    }
}

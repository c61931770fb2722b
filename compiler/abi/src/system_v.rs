//! x86-64 on Linux and macOS.

use crate::plan::{Piece, Plan, Registers, Returned, Slice};
use crate::{Aggregate, Class, Shape, Signature};

const REGISTERS: Registers = Registers { integers: 6, floats: 8 };

pub fn plan(signature: &Signature) -> Plan {
    let returned = match &signature.result {
        None => Returned::Nothing,
        Some(Shape::Aggregate(whole)) => {
            classify(whole).map_or(Returned::AtFirstArgument, Returned::Registers)
        }
        Some(scalar) => Returned::Scalar(scalar.register()),
    };
    let mut plan = Plan::new(signature, REGISTERS, returned);
    for argument in signature.arguments() {
        let param = argument.param;
        match argument.shape {
            Shape::Aggregate(whole) => match classify(whole) {
                Some(slices) if plan.has_room_for(slices.iter().map(|slice| slice.ty)) => {
                    plan.in_registers(param, &slices, whole.size)
                }
                _ => plan.on_stack(Piece::Aggregate { param }, whole.size, whole.align, 8),
            },
            Shape::Undecided => plan.undecided.params.push(param),
            scalar => plan.place_scalar(Piece::Scalar { param }, scalar, 8),
        }
    }
    plan.finish()
}

/// The registers for a struct, unless it goes in memory. A word of padding takes none.
fn classify(whole: &Aggregate) -> Option<Vec<Slice>> {
    if whole.size > 16 || whole.parts.iter().any(|part| !part.offset.is_multiple_of(part.size)) {
        return None;
    }
    let slice_of = |word @ (offset, size): (u32, u32)| {
        let has = |class| {
            whole.parts.iter().any(|part| {
                part.class == class
                    && part.offset < offset + size
                    && offset < part.offset + part.size
            })
        };
        let integer = has(Class::Integer).then(|| Slice::integer(word));
        integer.or(has(Class::Float).then(|| Slice::float(word)))
    };
    Some(whole.words().filter_map(slice_of).collect())
}

//! aarch64. Apple's variant packs the stack, puts every variadic argument there, and does not
//! start a struct at an even register.

use nytrix_nyir::Type;

use crate::plan::{Piece, Plan, Registers, Returned, Slice};
use crate::{Aggregate, Class, Shape, Signature};

const REGISTERS: Registers = Registers { integers: 8, floats: 8 };

pub fn plan(signature: &Signature, is_apple: bool) -> Plan {
    let returned = match &signature.result {
        None => Returned::Nothing,
        Some(Shape::Aggregate(whole)) => {
            let slices = as_floats(whole).or_else(|| as_integers(whole));
            slices.map_or(Returned::AtOwnRegister, Returned::Registers)
        }
        Some(scalar) => Returned::Scalar(scalar.register()),
    };
    let mut plan = Plan::new(signature, REGISTERS, returned);
    for argument in signature.arguments() {
        let param = argument.param;
        match argument.shape {
            _ if argument.is_variadic && is_apple => {
                plan.on_stack(Piece::Scalar { param }, 8, 8, 8)
            }
            Shape::Aggregate(whole) => place_aggregate(&mut plan, param, whole, is_apple),
            Shape::Undecided => plan.undecided.params.push(param),
            scalar => {
                plan.place_scalar(Piece::Scalar { param }, scalar, if is_apple { 1 } else { 8 })
            }
        }
    }
    plan.finish()
}

fn place_aggregate(plan: &mut Plan, param: usize, whole: &Aggregate, is_apple: bool) {
    let piece = Piece::Aggregate { param };
    let align = if is_apple { whole.align } else { whole.member_align };
    if let Some(slices) = as_floats(whole) {
        if slices.len() as u32 <= plan.free.floats {
            return plan.in_registers(param, &slices, whole.size);
        }
        plan.free.floats = 0;
        let (align, granule) = if is_apple { (slices[0].size, 1) } else { (align, 8) };
        plan.on_stack(piece, whole.size, align, granule);
    } else if let Some(slices) = as_integers(whole) {
        if align == 16 && !is_apple && !plan.free.integers.is_multiple_of(2) {
            plan.in_register(Type::I64, Piece::Padding);
        }
        if slices.len() as u32 <= plan.free.integers {
            return plan.in_registers(param, &slices, whole.size);
        }
        plan.use_up_integers();
        plan.on_stack(piece, whole.size, align, 8);
    } else {
        plan.place_scalar(Piece::Copy { param, size: whole.size }, &Shape::Pointer, 8);
    }
}

/// A struct that is up to four floats of one size, and no padding, takes a register for each.
fn as_floats(whole: &Aggregate) -> Option<Vec<Slice>> {
    let (parts, size) = (&whole.parts, whole.parts.first()?.size);
    let is_uniform = parts.iter().all(|part| part.class == Class::Float && part.size == size);
    (is_uniform && parts.len() <= 4 && parts.len() as u32 * size == whole.size)
        .then(|| parts.iter().map(|part| Slice::float((part.offset, size))).collect())
}

fn as_integers(whole: &Aggregate) -> Option<Vec<Slice>> {
    (whole.size <= 16).then(|| whole.words().map(Slice::integer).collect())
}

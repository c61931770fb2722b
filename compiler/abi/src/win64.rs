//! x86-64 on Windows. Each argument is one scalar, and its position decides where it goes.

use nytrix_nyir::Type;

use crate::plan::{Piece, Plan, Registers, Returned, Slice};
use crate::{Aggregate, Shape, Signature};

pub fn plan(signature: &Signature) -> Plan {
    let returned = match &signature.result {
        None => Returned::Nothing,
        Some(Shape::Aggregate(whole)) => as_integer(whole)
            .map_or(Returned::AtFirstArgument, |slice| Returned::Registers(vec![slice])),
        Some(scalar) => Returned::Scalar(scalar.register()),
    };
    let mut plan = Plan::new(signature, Registers::default(), returned);
    for argument in signature.arguments() {
        let param = argument.param;
        plan.scalars.push(match argument.shape {
            Shape::Aggregate(whole) => match as_integer(whole) {
                Some(slice) => (Type::I64, Piece::Slice { param, slice, whole: whole.size }),
                None => (Type::I64, Piece::Copy { param, size: whole.size }),
            },
            // `va_arg` finds a float where it finds an integer.
            _ if argument.is_variadic => (Type::I64, Piece::Scalar { param }),
            scalar => (scalar.register(), Piece::Scalar { param }),
        });
    }
    plan
}

fn as_integer(whole: &Aggregate) -> Option<Slice> {
    matches!(whole.size, 1 | 2 | 4 | 8).then(|| Slice::integer((0, whole.size)))
}

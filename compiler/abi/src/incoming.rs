//! Calls from C.

use nytrix_nyir::{Builder, FuncId, Function, Op, Terminator, Type, Value};

use crate::memory::{advanced, load, load_slice, retyped, scratch, store};
use crate::plan::{OnStack, Piece, Plan, Returned, Slice};

/// Gives `in_c` a body that calls `callee`, which is `natural`.
pub fn adapter(plan: &Plan, in_c: Function, callee: FuncId, natural: &Function) -> Function {
    let mut ir = Builder::new(in_c);
    let mut arguments = vec![None; natural.params.len()];
    if let Returned::Registers(_) = plan.returned {
        arguments[0] = Some(scratch(&mut ir, crate::Aggregate::LARGEST_IN_REGISTERS));
    }
    take_scalars(&mut ir, plan, &mut arguments);
    take_stack(&mut ir, plan, &natural.params, &mut arguments);
    let typed = arguments.into_iter().flatten().zip(&natural.params);
    let arguments: Vec<_> = typed.map(|(value, &ty)| retyped(&mut ir, value, ty)).collect();
    let call = ir.emit(Op::Call(callee), &arguments, natural.result);

    let result = match &plan.returned {
        Returned::Nothing | Returned::AtOwnRegister => None,
        Returned::Scalar(ty) => Some(retyped(&mut ir, call, *ty)),
        Returned::AtFirstArgument => Some(arguments[0]),
        Returned::Registers(slices) => Some(in_registers(&mut ir, arguments[0], slices)),
    };
    ir.end(Terminator::Return(result));
    ir.finish()
}

/// A struct that came in registers is put together in the frame.
fn take_scalars(ir: &mut Builder, plan: &Plan, arguments: &mut [Option<Value>]) {
    for (index, &(_, piece)) in plan.scalars.iter().enumerate() {
        let given = ir.function.param(index);
        match piece {
            Piece::Scalar { param } | Piece::Copy { param, .. } => arguments[param] = Some(given),
            Piece::Slice { param, slice, whole } => {
                let place = *arguments[param].get_or_insert_with(|| scratch(ir, whole));
                store(ir, place, slice.offset, given);
            }
            Piece::Padding | Piece::Aggregate { .. } | Piece::Sorted(_) => {}
        }
    }
}

fn take_stack(ir: &mut Builder, plan: &Plan, types: &[Type], arguments: &mut [Option<Value>]) {
    if plan.stack.is_empty() {
        return;
    }
    let image = scratch(ir, plan.stack_words() * 8);
    for word in 0..plan.stack_words() {
        let given = ir.function.param(plan.scalars.len() + word as usize);
        store(ir, image, word * 8, given);
    }
    for &OnStack { offset, size, piece } in &plan.stack {
        match piece {
            Piece::Aggregate { param } => arguments[param] = Some(advanced(ir, image, offset)),
            Piece::Scalar { param } | Piece::Copy { param, .. } => {
                let slice = Slice { offset, size, ty: types[param] };
                arguments[param] = Some(load_slice(ir, image, slice));
            }
            Piece::Padding | Piece::Slice { .. } | Piece::Sorted(_) => {}
        }
    }
}

/// The one register of a result, or the address of several.
fn in_registers(ir: &mut Builder, whole: Value, slices: &[Slice]) -> Value {
    let parts: Vec<_> =
        slices.iter().map(|slice| load(ir, whole, slice.offset, slice.ty)).collect();
    if let [only] = parts[..] {
        return only;
    }
    let registers = scratch(ir, parts.len() as u32 * 8);
    parts.into_iter().zip(0..).for_each(|(part, index)| store(ir, registers, index * 8, part));
    registers
}

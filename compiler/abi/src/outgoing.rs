//! Calls of C.

use nytrix_nyir::{Builder, Condition, FuncId, Function, Op, Terminator, Type, Value};

use crate::memory::{advanced, copy, load, load_slice, retyped, scratch, store, store_low};
use crate::plan::{OnStack, Piece, Plan, Registers, Returned, Undecided};

/// Gives `natural` a body that calls `import`, whose result is `returned`.
pub fn adapter(plan: &Plan, natural: Function, import: FuncId, returned: Option<Type>) -> Function {
    let mut ir = Builder::new(natural);
    let sorted = sort(&mut ir, &plan.undecided);
    let results = plan.several_results().map(|slices| scratch(&mut ir, slices.len() as u32 * 8));
    let mut arguments: Vec<_> = results.into_iter().collect();
    for &(ty, piece) in &plan.scalars {
        let value = value_of(&mut ir, piece, sorted, ty);
        arguments.push(retyped(&mut ir, value, ty));
    }
    arguments.extend(stack_words(&mut ir, plan, sorted));
    let call = ir.emit(Op::Call(import), &arguments, returned);

    if let Returned::Registers(slices) = &plan.returned {
        let destination = ir.function.param(0);
        for (slice, index) in slices.iter().zip(0..) {
            let part = results.map_or(call, |results| load(&mut ir, results, index * 8, slice.ty));
            store(&mut ir, destination, slice.offset, part);
        }
    }
    let result = ir.function.result.map(|ty| retyped(&mut ir, call, ty));
    ir.end(Terminator::Return(result));
    ir.finish()
}

/// `ty` is that of what has no type of its own.
fn value_of(ir: &mut Builder, piece: Piece, sorted: Value, ty: Type) -> Value {
    match piece {
        Piece::Padding => ir.constant(ty, 0),
        Piece::Scalar { param } | Piece::Aggregate { param } => ir.function.param(param),
        Piece::Slice { param, slice, .. } => {
            let whole = ir.function.param(param);
            load_slice(ir, whole, slice)
        }
        Piece::Copy { param, size } => {
            let (to, from) = (scratch(ir, size), ir.function.param(param));
            copy(ir, to, from, size);
            to
        }
        Piece::Sorted(word) => load(ir, sorted, word * 8, ty),
    }
}

/// Lays out the arguments on the stack as the callee will find them.
fn stack_words(ir: &mut Builder, plan: &Plan, sorted: Value) -> Vec<Value> {
    if plan.stack.is_empty() {
        return Vec::new();
    }
    let image = scratch(ir, plan.stack_words() * 8);
    for &OnStack { offset, size, piece } in &plan.stack {
        let value = value_of(ir, piece, sorted, Type::I64);
        if let Piece::Aggregate { .. } = piece {
            let place = advanced(ir, image, offset);
            copy(ir, place, value, size);
        } else {
            store_low(ir, image, offset, size, value);
        }
    }
    (0..plan.stack_words()).map(|word| load(ir, image, word * 8, Type::I64)).collect()
}

/// Does at run time what the plan did for the other arguments. Gives the area, or null.
fn sort(ir: &mut Builder, undecided: &Undecided) -> Value {
    if undecided.params.is_empty() {
        return ir.constant(Type::Ptr64, 0);
    }
    let Registers { integers, floats } = undecided.left;
    let area = scratch(ir, (integers + floats + undecided.params.len() as u32) * 8);
    let integers_end = advanced(ir, area, integers * 8);
    let floats_end = advanced(ir, integers_end, floats * 8);
    let (mut next_integer, mut next_float, mut next_on_stack) = (area, integers_end, floats_end);
    let select =
        |ir: &mut Builder, test, yes, no| ir.emit(Op::Select, &[test, yes, no], Type::Ptr64);
    let step_if = |ir: &mut Builder, test, cursor| {
        let further = advanced(ir, cursor, 8);
        select(ir, test, further, cursor)
    };
    for &param in &undecided.params {
        let (bits, is_float) = (ir.function.param(param), ir.function.param(param + 1));
        let is_integer = ir.compare_to(Condition::Equal, is_float, 0);
        let register = select(ir, is_integer, next_integer, next_float);
        let end = select(ir, is_integer, integers_end, floats_end);
        let spills = ir.compare(Condition::LessEqualUnsigned, end, register);
        let place = select(ir, spills, next_on_stack, register);
        store(ir, place, 0, bits);
        next_integer = step_if(ir, is_integer, next_integer);
        next_float = step_if(ir, is_float, next_float);
        next_on_stack = step_if(ir, spills, next_on_stack);
    }
    area
}

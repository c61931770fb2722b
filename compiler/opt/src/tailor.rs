//! Copies a function for arguments of which more is known.

use nytrix_nyir::object::Kinds;
use nytrix_nyir::{Builder, FuncId, Function, Module, Op, Scalar, Terminator, Type};

use crate::rewrite::Replacements;
use crate::splice::inline_call;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    Nothing,
    /// The copy takes it untagged.
    Raw(Scalar),
    Kind(Kinds),
    Closure(FuncId),
}

/// The copy is not yet simplified.
pub fn tailor(module: &Module, id: FuncId, known: &[Known]) -> Function {
    let original = &module.functions[id];
    let params = original.params.iter().zip(known).map(|(&ty, known)| match known {
        Known::Raw(scalar) => scalar.raw_type(original.pointer),
        _ => ty,
    });
    let mut copy = original.declaration();
    copy.params = params.collect();
    let mut builder = Builder::new(copy);
    let mut arguments = Vec::new();
    for (index, known) in known.iter().enumerate() {
        let param = builder.function.param(index);
        arguments.push(match *known {
            Known::Nothing => param,
            Known::Raw(scalar) => builder.emit(Op::Tag(scalar), &[param], Type::Val),
            Known::Kind(kinds) => builder.emit(Op::Narrow(kinds), &[param], Type::Val),
            Known::Closure(_) => builder.emit(Op::Narrow(Kinds::FUNCTION), &[param], Type::Val),
        });
    }
    let position = builder.function.blocks[Function::ENTRY].insts.len();
    let result = builder.emit(Op::Call(id), &arguments, original.result);
    builder.end(Terminator::Return(original.result.map(|_| result)));

    let (mut copy, mut results) = (builder.function, Replacements::default());
    inline_call(&mut copy, Function::ENTRY, position, original, &mut results);
    results.apply(&mut copy);
    copy.tidy();
    copy
}

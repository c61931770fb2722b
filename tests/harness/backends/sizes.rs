//! A function that is too large for a backend is refused. Source that long would take minutes.

use nytrix::Target;
use nytrix_nyir::{BinaryOp, Builder, Function, Module, Terminator, Type};

use crate::native_mode;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![a_wasm_function_has_a_most_of_bytes];
    if native_mode::wants_all() {
        tests.extend(from_functions![a_native_function_has_a_most_of_values]);
    }
    tests
}

/// Its entry multiplies its parameter by a wide constant, so many times.
fn multiplying(times: usize, pointer: Type) -> Module {
    let mut function = Function::new("large".into(), vec![Type::I64], Some(Type::I64));
    function.pointer = pointer;
    let mut ir = Builder::new(function);
    let (mut product, factor) = (ir.function.param(0), ir.int(i64::MAX - 2));
    for _ in 0..times {
        product = ir.binary(BinaryOp::Mul, product, factor);
    }
    ir.end(Terminator::Return(Some(product)));
    let mut module = Module::default();
    module.entry = module.functions.push(ir.finish());
    module
}

fn a_wasm_function_has_a_most_of_bytes() {
    assert!(nytrix_wasm::emit(&multiplying(1000, Type::Ptr32)).is_ok());
    let refusal = nytrix_wasm::emit(&multiplying(640_000, Type::Ptr32)).map(|bytes| bytes.len());
    assert!(refusal.as_ref().is_err_and(|it| it.contains("too large")), "{refusal:?}");
}

fn a_native_function_has_a_most_of_values() {
    let compile = |times| {
        nytrix_native::compile(&multiplying(times, Type::Ptr64), Target::X86_64Linux, false)
    };
    assert!(compile(1000).is_ok());
    assert!(matches!(compile(1 << 21), Err(nytrix_native::Error::TooLarge)));
}

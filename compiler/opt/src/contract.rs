//! What the passes take for granted of a linked module, beyond what the verifier checks. They know
//! some functions and globals of the runtime by name, and a module from outside may hold anything
//! under such a name.

use nytrix_nyir::Type::{self, F32, F64, I32, I64, Val};
use nytrix_nyir::{Function, Global, Module};

use crate::finish::{panics, roots};

/// The name of a function or a global that is not of the type which the passes expect.
pub fn mistyped_name(module: &Module) -> Option<&str> {
    let pointer = module.pointer();
    let function = module.functions.values().find(|it| !has_its_signature(it, pointer));
    let global = module.globals.values().find(|it| !has_its_type(it, pointer));
    function.map(|it| it.name.as_str()).or(global.map(|it| it.name.as_str()))
}

fn has_its_signature(function: &Function, pointer: Type) -> bool {
    let Some(name) = function.name.strip_prefix(Module::RUNTIME_PREFIX) else { return true };
    let (params, result): (&[Type], _) = match name {
        "tag_int" => (&[I64], Some(Val)),
        "tag_float" => (&[F64], Some(Val)),
        "tag_bool" => (&[I32], Some(Val)),
        "tag_ptr" => (&[pointer], Some(Val)),
        "untag_int" => (&[Val], Some(I64)),
        "untag_float" => (&[Val], Some(F64)),
        "untag_ptr" => (&[Val], Some(pointer)),
        "untag_bool" | "holds_int" | "holds_float" | "holds_bool" | "holds_ptr" | "holds_nil" => {
            (&[Val], Some(I32))
        }
        "holds_object" => (&[Val, I64, I64], Some(I32)),
        "allocate" => (&[I64, I64], Some(Val)),
        "expect_int" => (&[Val, Val], Some(I64)),
        "expect_float" => (&[Val, Val], Some(F64)),
        "expect_f32" => (&[Val, Val], Some(F32)),
        "expect_callable" => (&[Val], Some(Val)),
        "index_read" | "index_read_or_zero" | "guessed_list_of" => (&[Val, Val], Some(Val)),
        "guessed_int_at" | "guessed_float_at" | "guessed_value_at" | "iteration_item"
        | "list_get" => (&[Val, I64], Some(Val)),
        "index_write" => (&[Val, Val, Val], None),
        "guessed_put_int" => (&[Val, I64, I64], None),
        "guessed_put_float" => (&[Val, I64, F64], None),
        "guessed_put_value" | "list_set" => (&[Val, I64, Val], None),
        panics::REPORT | roots::OVERFLOW => (&[], None),
        _ => return true,
    };
    function.params == params && function.result == result
}

fn has_its_type(global: &Global, pointer: Type) -> bool {
    match global.name.as_str() {
        Module::SITE => global.ty == I64,
        Module::ROOTS_START | Module::ROOTS_END | Module::STACK_LIMIT => global.ty == pointer,
        panics::FLAG => global.ty == I32,
        _ => true,
    }
}

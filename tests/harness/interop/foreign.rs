//! Runs the conventions of Windows and of Apple on Linux. A C compiler builds one side with the
//! foreign convention, and the other with the machine's own. Between them stand relays of NYIR,
//! which are adapted to one convention on the way in and to the other on the way out.

use nytrix::Target;
use nytrix_abi::{Aggregate, Class, Part, Shape, Signature};
use nytrix_nyir::{
    BinaryOp, Builder, FuncId, Function, Import, Module, Op, Terminator, Type as Raw, UnaryOp,
    Value,
};

use super::signatures::{self, Leaf, Signatures, Type};
use super::{Workshop, sources};
use crate::test::Verdict;
use crate::tools::{Tool, output_of};

pub fn check(all: &Signatures, own: Target, foreign: Target) -> Verdict {
    let shop = Workshop::new(own);
    shop.write("side.c", sources::c_side(all));
    shop.write("main.c", c_main(all));
    let mut cc = shop.cc();
    if foreign == Target::Aarch64Macos {
        cc = shop.command(Tool::Clang);
        cc.args(["--target=arm64-apple-macos-elf", "-ffreestanding", "-fno-stack-protector"]);
    }
    // An optimized callee relies on its caller to have extended the small integers.
    output_of(cc.args(["-O1", "-DFOREIGN", "-c", "side.c", "-o", "foreign.o"]))?;
    shop.assemble(
        &with_win64(nytrix_llvm::emit(&relays(all, own, foreign), own, false), foreign),
        "-O0",
    )?;
    let checks: usize = all.functions.iter().map(signatures::Function::checks).sum();
    shop.link(&["main.c", "side.c", "foreign.o", "library.o"])?;
    super::expect(&shop.run(&[])?, &format!("{} passed\n", 2 * checks))
}

fn c_main(all: &Signatures) -> String {
    let mut text = format!("#define HAS_MAIN\n{}int main(void) {{\n", sources::C_PRELUDE);
    for index in 0..all.functions.len() {
        for side in ["", "foreign_"] {
            let (caller, relay) = (format!("{side}caller_{index}"), format!("{side}relay_{index}"));
            text += &format!("void {caller}(void (*)(void)), {relay}(void); {caller}({relay});\n");
        }
    }
    text + "return report(0, 0);\n}\n"
}

/// On Windows LLVM would do this by itself.
fn with_win64(text: String, foreign: Target) -> String {
    let mark = |line: &str| match foreign == Target::X86_64Windows && line.contains("@\"foreign_") {
        true => ["define ", "declare ", "call "]
            .iter()
            .fold(line.to_owned(), |line, word| line.replacen(word, &format!("{word}win64cc "), 1)),
        false => line.to_owned(),
    };
    text.lines().map(|line| mark(line) + "\n").collect()
}

fn relays(all: &Signatures, own: Target, foreign: Target) -> Module {
    let mut module = Module::default();
    let mut entry = Builder::new(declaration("entry", &Signature::default()));
    entry.end(Terminator::Return(None));
    module.entry = module.functions.push(entry.finish());
    let sides = [(own, ""), (foreign, "foreign_")];
    for (index, function) in all.functions.iter().enumerate() {
        let shapes =
            |values: &[signatures::Value]| values.iter().map(|it| shape(all, it.ty)).collect();
        let outgoing = Signature {
            parameters: shapes(&function.parameters),
            variadic: (!function.variadic.is_empty()).then(|| shapes(&function.variadic)),
            result: function.result.as_ref().map(|result| shape(all, result.ty)),
        };
        let parameters = function.arguments().map(|value| shape(all, value.ty)).collect();
        let incoming = Signature { parameters, variadic: None, result: outgoing.result.clone() };
        for ((from, from_prefix), (to, to_prefix)) in sides.into_iter().zip(sides.into_iter().rev())
        {
            let mut import = declaration(&format!("out.{to_prefix}{index}"), &outgoing);
            let name = format!("{to_prefix}callee_{index}").into();
            import.import = Some(Import { module: "libc".into(), name });
            let import = module.functions.push(import);
            let declared = declaration(&format!("in.{from_prefix}{index}"), &incoming);
            let relay = module.functions.push(relay(declared, function, &incoming, import));
            module.exports.push((format!("{from_prefix}relay_{index}").into(), relay));
            nytrix_abi::adapt(&mut module, to, import, &outgoing);
            nytrix_abi::adapt(&mut module, from, relay, &incoming);
        }
    }
    assert_eq!(nytrix_nyir::verify(&module), []);
    module
}

fn declaration(name: &str, signature: &Signature) -> Function {
    let mut function =
        Function::new(name.into(), signature.natural_params(), signature.natural_result());
    function.pointer = Raw::Ptr64;
    function
}

fn relay(
    declared: Function,
    function: &signatures::Function,
    signature: &Signature,
    callee: FuncId,
) -> Function {
    let mut ir = Builder::new(declared);
    let block = match &signature.result {
        Some(Shape::Aggregate(whole)) => {
            let room = ir.emit(Op::Scratch(whole.size.next_multiple_of(8)), &[], Raw::Ptr64);
            Some([ir.function.param(0), room, ir.constant(Raw::Ptr64, whole.size.into())])
        }
        _ => None,
    };
    let mut arguments: Vec<_> = block.map(|[_, room, _]| room).into_iter().collect();
    for value in function.arguments() {
        let given = ir.function.param(arguments.len());
        arguments.push(extended(&mut ir, given, value.ty));
    }
    let call = ir.emit(Op::Call(callee), &arguments, ir.function.result);
    let result = ir.function.result.and(function.result.as_ref());
    let result = result.map(|result| extended(&mut ir, call, result.ty));
    if let Some(operands) = block {
        ir.emit(Op::MemoryCopy, &operands, None);
    }
    ir.end(Terminator::Return(result));
    ir.finish()
}

fn extended(ir: &mut Builder, value: Value, ty: Type) -> Value {
    let Type::Scalar(scalar) = ty else { return value };
    match scalar.ny {
        "i8" => ir.unary(UnaryOp::Extend8, value, Raw::I64),
        "i16" => ir.unary(UnaryOp::Extend16, value, Raw::I64),
        "u8" | "u16" | "bool" => {
            let mask = ir.int((1 << (scalar.size * 8)) - 1);
            ir.binary(BinaryOp::And, value, mask)
        }
        _ => value,
    }
}

fn shape(all: &Signatures, ty: Type) -> Shape {
    let structure = match ty {
        Type::Scalar(scalar) if scalar.ny == "f32" => return Shape::F32,
        Type::Scalar(scalar) if scalar.ny == "f64" => return Shape::F64,
        Type::Scalar(scalar) if scalar.ny == "cstr" => return Shape::Pointer,
        Type::Scalar(scalar) => return Shape::Integer(scalar.size),
        Type::Struct(index) => &all.structs[index],
    };
    let part = |Leaf { scalar, offset, .. }| {
        let class = if scalar.ny.starts_with('f') { Class::Float } else { Class::Integer };
        Part { offset, size: scalar.size, class }
    };
    Shape::Aggregate(Aggregate {
        size: structure.size,
        align: structure.align(),
        member_align: structure.member_align,
        parts: all.leaves(ty).into_iter().map(part).collect(),
    })
}

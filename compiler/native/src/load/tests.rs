//! Code in this process: its pages, and Windows' convention, which Rust can also speak.
#![allow(unsafe_code)]

use nytrix_base::Target;
use nytrix_nyir::{BinaryOp, Builder, Function, Module, Op, Terminator, Type, UnaryOp};

/// Floats and integers in turn, and more of them than have registers.
type Mixed = unsafe extern "win64" fn(*const u8, f64, i64, f64, i64, f64, i64) -> f64;

extern "win64" fn weigh(_: *const u8, a: f64, b: i64, c: f64, d: i64, e: f64, f: i64) -> f64 {
    let digits = std::hint::black_box([a, b as f64, c, d as f64, e, f as f64]);
    digits.iter().fold(0.0, |number, digit| number * 10.0 + digit)
}

/// Passes its arguments on to the function that the first one points to, and adds them to what
/// that gives. So they must outlive the call.
fn relay() -> Module {
    let params =
        vec![Type::Ptr64, Type::F64, Type::I64, Type::F64, Type::I64, Type::F64, Type::I64];
    let mut function = Function::new("relay".into(), params, Some(Type::F64));
    function.pointer = Type::Ptr64;
    let mut builder = Builder::new(function);
    let params: Vec<_> = (0..7).map(|index| builder.function.param(index)).collect();
    let mut sum = builder.emit(Op::CallIndirect, &[&params[..1], &params].concat(), Type::F64);
    for mut term in params.into_iter().skip(1) {
        if builder.function.type_of(term) == Type::I64 {
            term = builder.unary(UnaryOp::IntToFloat, term, Type::F64);
        }
        sum = builder.binary(BinaryOp::Add, sum, term);
    }
    builder.end(Terminator::Return(Some(sum)));
    let mut module = Module::default();
    module.entry = module.functions.push(builder.finish());
    module
}

fn load_as(target: Target) -> *const u8 {
    let mut image = crate::compile(&relay(), target, true).unwrap();
    image.target = Target::X86_64Linux;
    image.load(&[]).unwrap().main
}

#[test]
fn code_for_windows_calls_and_is_called() {
    // SAFETY: the function was compiled with this signature and convention, and calls only `weigh`.
    let result = unsafe {
        let relay = std::mem::transmute::<*const u8, Mixed>(load_as(Target::X86_64Windows));
        relay(weigh as *const u8, 1.0, 2, 3.0, 4, 5.0, 6)
    };
    assert_eq!(result, 123456.0 + 21.0);
}

#[test]
fn no_page_is_both_writable_and_executable() {
    let main = load_as(Target::X86_64Linux).addr();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let access_at_main = |line: &str| {
        let (range, rest) = line.split_once(' ')?;
        let [start, end] = <[&str; 2]>::from(range.split_once('-')?)
            .map(|hex| usize::from_str_radix(hex, 16).unwrap());
        (start..end).contains(&main).then(|| rest[..3].to_owned())
    };
    assert_eq!(maps.lines().find_map(access_at_main).as_deref(), Some("r-x"));
    assert!(!maps.contains(" rwx"), "{maps}");
}

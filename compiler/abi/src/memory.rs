//! The loads, stores and conversions that adapters are made of.

use nytrix_nyir::{Access, Alias, BinaryOp, Builder, Op, Type, UnaryOp, Value, Width};

use crate::plan::Slice;

fn access(offset: u32, size: u32) -> Access {
    Access { width: Width::of_bits(size * 8), offset, alias: Alias::RAW }
}

/// Room in the frame for `size` bytes, as whole words.
pub fn scratch(ir: &mut Builder, size: u32) -> Value {
    ir.emit(Op::Scratch(size.next_multiple_of(8)), &[], Type::Ptr64)
}

pub fn advanced(ir: &mut Builder, address: Value, bytes: u32) -> Value {
    let bytes = ir.constant(Type::Ptr64, bytes.into());
    ir.binary(BinaryOp::Add, address, bytes)
}

/// The same bits, as another type.
pub fn retyped(ir: &mut Builder, value: Value, ty: Type) -> Value {
    match ir.function.type_of(value) {
        own if own == ty => value,
        own if own.is_float() => ir.unary(UnaryOp::Bitcast, value, ty),
        _ => ir.unary(UnaryOp::Resize, value, ty),
    }
}

pub fn load(ir: &mut Builder, base: Value, offset: u32, ty: Type) -> Value {
    ir.load(access(offset, ty.bits() / 8), base, ty)
}

pub fn store(ir: &mut Builder, base: Value, offset: u32, value: Value) {
    store_low(ir, base, offset, ir.function.type_of(value).bits() / 8, value);
}

pub fn store_low(ir: &mut Builder, base: Value, offset: u32, size: u32, value: Value) {
    ir.emit(Op::Store(access(offset, size)), &[base, value], None);
}

/// Reads nothing beyond the slice, where a page may end.
pub fn load_slice(ir: &mut Builder, base: Value, Slice { offset, size, ty }: Slice) -> Value {
    let mut done = 1 << size.ilog2();
    let mut bits = ir.load(access(offset, done), base, ty);
    while done < size {
        let step = 1 << (size - done).ilog2();
        let (more, shift) =
            (ir.load(access(offset + done, step), base, ty), ir.int(i64::from(done) * 8));
        let more = ir.binary(BinaryOp::Shl, more, shift);
        bits = ir.binary(BinaryOp::Or, bits, more);
        done += step;
    }
    bits
}

pub fn copy(ir: &mut Builder, to: Value, from: Value, size: u32) {
    let size = ir.constant(Type::Ptr64, size.into());
    ir.emit(Op::MemoryCopy, &[to, from, size], None);
}

;; Conversions between the kinds of number. A direct call on a number of known type is an
;; instruction; these bodies serve `any` arguments and function values.

use std.core.str as text

;; Cuts a float toward zero, and keeps the low 64 bits of an integer.
fn _low_bits(number x) int {
   if rt.is_int(x) { return rt.as_int(x) }
   if rt.is_float(x) { return i64(rt.as_float(x)) }
   rt.bigint_low_bits(rt.as_bigint(x))
}

@cast
@overloads(_int_of_text)
@inline
fn int(any x) int {
   "A number cut toward zero, the digits that a string starts with, 1 for `true`, or else 0."
   rt.is_int(x) ? rt.as_int(x) : _int_of_other(x)
}

fn _int_of_text(str x) int { text.atoi(x) }

fn _int_of_other(any x) int {
   if rt.is_number(x) { return _low_bits(x) }
   if rt.is_str(x) { return _int_of_text(rt.as_str(x)) }
   rt.is_bool(x) && rt.as_bool(x) ? 1 : 0
}

@cast
@overloads(_float_of_text)
@inline
fn float(any x) f64 {
   "A number as a float, the number that a string starts with, 1 for `true`, or else 0."
   rt.is_float(x) ? rt.as_float(x) : _float_of_other(x)
}

fn _float_of_text(str x) f64 { rt.parse_float(x, 0) }

fn _float_of_other(any x) f64 {
   if rt.is_number(x) { return rt.number_to_float(x) }
   if rt.is_str(x) { return _float_of_text(rt.as_str(x)) }
   rt.is_bool(x) && rt.as_bool(x) ? 1.0 : 0.0
}

@cast
fn i8(number x) i8 {
   "The low 8 bits of `x`, cut toward zero, as a signed integer."
   _low_bits(x)
}

@cast
fn i16(number x) i16 {
   "The low 16 bits of `x`, cut toward zero, as a signed integer."
   _low_bits(x)
}

@cast
fn i32(number x) i32 {
   "The low 32 bits of `x`, cut toward zero, as a signed integer."
   _low_bits(x)
}

@cast
fn i64(number x) i64 {
   "The low 64 bits of `x`, cut toward zero, as a signed integer."
   _low_bits(x)
}

@cast
fn u8(number x) u8 {
   "The low 8 bits of `x`, cut toward zero, as an unsigned integer."
   _low_bits(x)
}

@cast
fn u16(number x) u16 {
   "The low 16 bits of `x`, cut toward zero, as an unsigned integer."
   _low_bits(x)
}

@cast
fn u32(number x) u32 {
   "The low 32 bits of `x`, cut toward zero, as an unsigned integer."
   _low_bits(x)
}

@cast
fn u64(number x) u64 {
   "The low 64 bits of `x`, cut toward zero, as an unsigned integer."
   if rt.is_float(x) { return u64(rt.as_float(x)) }
   _low_bits(x)
}

@cast
fn f32(number x) f32 {
   "The nearest 32-bit float."
   rt.expect_f32(x, "f32")
}

@cast
fn f64(number x) f64 {
   "The nearest 64-bit float."
   rt.number_to_float(x)
}

;; Floats. Unlike those of `std.math`, the rounding functions here give ints.

use std.prelude (float, int, abs, is_float)

@overloads(_trunc_float)
fn trunc(number x) int {
   "`x` cut toward zero."
   is_float(x) ? _trunc_float(x) : i64(x)
}

fn _trunc_float(f64 x) int { i64(x) }

@overloads(_floor_float)
fn floor(number x) int {
   "The greatest int that is not above `x`."
   is_float(x) ? _floor_float(x) : i64(x)
}

fn _floor_float(f64 x) int { i64(rt.float_floor(x)) }

@overloads(_ceil_float)
fn ceil(number x) int {
   "The least int that is not below `x`."
   is_float(x) ? _ceil_float(x) : i64(x)
}

fn _ceil_float(f64 x) int { i64(rt.float_ceil(x)) }

@overloads(_round_float)
fn round(number x) int {
   "The nearest int. Halves go away from zero."
   is_float(x) ? _round_float(x) : i64(x)
}

fn _round_float(f64 x) int { i64(rt.float_round(x)) }

fn fadd(f64 a, f64 b) f64 {
   "`a + b`, as floats."
   a + b
}

fn fsub(f64 a, f64 b) f64 {
   "`a - b`, as floats."
   a - b
}

fn fmul(f64 a, f64 b) f64 {
   "`a * b`, as floats."
   a * b
}

fn fdiv(f64 a, f64 b) f64 {
   "`a / b`, as floats."
   a / b
}

fn flt(f64 a, f64 b) bool {
   "`a < b`, as floats."
   a < b
}

fn fgt(f64 a, f64 b) bool {
   "`a > b`, as floats."
   a > b
}

fn feq(f64 a, f64 b) bool {
   "`a == b`, as floats."
   a == b
}

fn inf() f64 {
   "Positive infinity."
   rt.INFINITY
}

fn nan_val() f64 {
   "The float that is not a number."
   rt.NAN
}

fn is_inf(any x) bool {
   "Whether `x` is an infinite float, of either sign."
   is_float(x) && rt.float_abs(rt.as_float(x)) == rt.INFINITY
}

fn is_nan(any x) bool {
   "Whether `x` is the float that is not a number."
   is_float(x) && rt.float_is_nan(rt.as_float(x))
}

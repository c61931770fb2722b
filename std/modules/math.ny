;; Elementary functions. Angles are radians. A domain error gives `nan` or an infinity, no panic.

use std.internal.complex (complex, complex as Complex, complex as c64, complex as c128)
use std.math.complex (is_complex, real, imag, re, im, conj, abs2)
use std.internal.numbers as numbers

;; Half a turn, in radians.
def f64 PI = 3.141592653589793
;; A whole turn, in radians.
def f64 TAU = 6.283185307179586
;; The base of the natural logarithm.
def f64 E = 2.718281828459045
;; The golden ratio.
def f64 PHI = 1.618033988749895
;; The natural logarithms of 2 and 10.
def f64 LN2 = 0.6931471805599453
def f64 LN10 = 2.302585092994046

@method(int, f64, f32)
@like(x)
@overloads(numbers._abs_int, numbers._abs_float)
fn abs(number x) number {
   "`x` without its sign, of the same type."
   numbers.abs(x)
}

@method(int, f64, f32)
@like(a, b)
@overloads(numbers._min_int, numbers._min_float)
fn min(any a, any b) any {
   "The lesser of two values; `b` if they tie."
   numbers.min(a, b)
}

@method(int, f64, f32)
@like(a, b)
@overloads(numbers._max_int, numbers._max_float)
fn max(any a, any b) any {
   "The greater of two values; `b` if they tie."
   numbers.max(a, b)
}

@method(int, f64, f32)
fn sign(f64 x) int {
   "-1, 0 or 1."
   if x < 0.0 { return -1 }
   x > 0.0 ? 1 : 0
}

@method(int, f64, f32)
@like(x, lo, hi)
@overloads(_clamp_int, _clamp_float)
fn clamp(number x, number lo, number hi) number {
   "`lo` if `x` is below it, else `hi` if `x` is above it, else `x`."
   x < lo ? lo : x > hi ? hi : x
}

fn _clamp_int(int x, int lo, int hi) int { x < lo ? lo : x > hi ? hi : x }

fn _clamp_float(f64 x, f64 lo, f64 hi) f64 { x < lo ? lo : x > hi ? hi : x }

@method(int, f64, f32)
fn clamp01(f64 x) f64 {
   "`x` clamped to 0..1."
   _clamp_float(x, 0.0, 1.0)
}

@method(int, f64, f32)
@overloads(_lerp_float)
fn lerp(number a, number b, number t) number {
   "`a + (b - a) * t`, for any `t`."
   a + (b - a) * t
}

fn _lerp_float(f64 a, f64 b, f64 t) f64 { a + (b - a) * t }

@method(int, f64, f32)
fn floor(f64 x) f64 {
   "The greatest whole float that is not above `x`."
   rt.float_floor(x)
}

@method(int, f64, f32)
fn ceil(f64 x) f64 {
   "The least whole float that is not below `x`."
   rt.float_ceil(x)
}

@method(int, f64, f32)
fn round(f64 x) f64 {
   "The nearest whole float. Halves go away from zero."
   rt.float_round(x)
}

@method(int, f64, f32)
fn sqrt(f64 x) f64 {
   "The square root."
   rt.float_sqrt(x)
}

@method(int, f64, f32)
fn exp(f64 x) f64 {
   "`E` to the power `x`."
   rt.float_exp(x)
}

@method(int, f64, f32)
fn log(f64 x) f64 {
   "The natural logarithm; `-inf` at 0."
   rt.float_log(x)
}

@method(int, f64, f32)
fn log2(f64 x) f64 {
   "The logarithm to base 2."
   rt.float_log2(x)
}

@method(int, f64, f32)
fn log10(f64 x) f64 {
   "The logarithm to base 10."
   rt.float_log10(x)
}

@method(int, f64, f32)
fn sin(f64 x) f64 {
   "The sine."
   rt.float_sin(x)
}

@method(int, f64, f32)
fn cos(f64 x) f64 {
   "The cosine."
   rt.float_cos(x)
}

@method(int, f64, f32)
fn tan(f64 x) f64 {
   "The tangent."
   rt.float_tan(x)
}

@method(int, f64, f32)
fn asin(f64 x) f64 {
   "The arc sine of `x`, which is first clamped to -1..1."
   rt.float_asin(_clamp_float(x, -1.0, 1.0))
}

@method(int, f64, f32)
fn acos(f64 x) f64 {
   "The arc cosine of `x`, which is first clamped to -1..1."
   rt.float_acos(_clamp_float(x, -1.0, 1.0))
}

@method(int, f64, f32)
fn atan(f64 x) f64 {
   "The arc tangent."
   rt.float_atan(x)
}

fn atan2(f64 y, f64 x) f64 {
   "The angle of the point `(x, y)`, from `-PI` to `PI`."
   rt.float_atan2(y, x)
}

@method(int, f64, f32)
fn pow(f64 a, f64 b) f64 {
   "`a` to the power `b`, always as a float."
   rt.float_power(a, b)
}

@method(int, f64, f32)
fn fmod(f64 a, f64 b) f64 {
   "The remainder of `a / b`, with the sign of `a`."
   rt.float_remainder(a, b)
}

@method(int, f64, f32)
@overloads(_mod_int, fmod)
fn mod(number a, number b) number {
   "For integers the remainder that is not negative, or 0 if `b` is 0. With a float, `fmod`."
   if is_float(a) || is_float(b) { return fmod(a, b) }
   if b == 0 { return 0 }
   def any rest = a % b
   rest < 0 ? rest + abs(b) : rest
}

fn _mod_int(int a, int b) int {
   if b == 0 { return 0 }
   def int rest = a % b
   rest < 0 ? rest + abs(b) : rest
}

@method(int)
fn gcd(int a, int b) int {
   "The greatest common divisor, never negative."
   while b != 0 { a, b = b, a % b }
   abs(a)
}

@method(int)
fn lcm(int a, int b) int {
   "The least common multiple, never negative; 0 if either is 0."
   a == 0 || b == 0 ? 0 : abs(a / gcd(a, b) * b)
}

@method(int)
fn factorial(int n) integer {
   "The exact product of 1 to `n`."
   _product(2, n)
}

;; Halving keeps the two factors alike in size, which is where big multiplication is fastest.
fn _product(int low, int high) any {
   if low > high { return 1 }
   if low == high { return low }
   def int middle = low + (high - low) / 2
   _product(low, middle) * _product(middle + 1, high)
}

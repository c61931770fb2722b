;; The arithmetic that every program sees.

@like(a, b)
@overloads(_min_int, _min_float)
fn min(any a, any b) any {
   "The lesser of two values; `b` if they tie."
   a < b ? a : b
}

@inline
fn _min_int(int a, int b) int { a < b ? a : b }

@inline
fn _min_float(f64 a, f64 b) f64 { a < b ? a : b }

@like(a, b)
@overloads(_max_int, _max_float)
fn max(any a, any b) any {
   "The greater of two values; `b` if they tie."
   b < a ? a : b
}

@inline
fn _max_int(int a, int b) int { a > b ? a : b }

@inline
fn _max_float(f64 a, f64 b) f64 { a > b ? a : b }

@like(x)
@overloads(_abs_int, _abs_float)
fn abs(number x) number {
   "`x` without its sign, of the same type."
   if rt.is_float(x) { return rt.float_abs(rt.as_float(x)) }
   x < 0 ? -x : x
}

@inline
fn _abs_int(int x) int { x < 0 ? -x : x }

@inline
fn _abs_float(f64 x) f64 { rt.float_abs(x) }

@inline
fn sqrt(f64 x) f64 {
   "The square root; `nan` below zero."
   rt.float_sqrt(x)
}

@overloads(_round_to_int)
fn round(number x, int digits = 0) number {
   "The nearest int, or with `digits` the nearest float of that many decimals. Halves leave zero."
   if !rt.is_float(x) { return x }
   def f64 value = rt.as_float(x)
   if digits == 0 { return _round_to_int(value) }
   def f64 scale = rt.float_power(10.0, f64(digits))
   if scale == 0.0 { return value * 0.0 }
   ;; A product that overflows means that `value` has no such decimals to lose.
   rt.float_is_finite(value * scale) ? rt.float_round(value * scale) / scale : value
}

fn _round_to_int(f64 x) int { i64(rt.float_round(x)) }

@overloads(_pow_float, _pow_float_int)
fn pow(number a, number b) number {
   "`a` to the power `b`: exact for integers when `b` is not negative, otherwise a float."
   a ^ b
}

fn _pow_float(f64 a, f64 b) f64 { a ^ b }

fn _pow_float_int(f64 a, int b) f64 { a ^ b }

fn divmod(number a, number b) list {
   "`[a / b, a % b]`."
   [a / b, a % b]
}

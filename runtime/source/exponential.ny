;; Exponentials, logarithms and powers: each reduces its argument and sums a Taylor series.

;; The first 32 bits of ln 2, so that any exponent times it is exact.
def f64 LN2_HEAD = 0.6931471803691238
def f64 LN2_REST = 1.9082149292705877e-10
def f64 LOG2_E = 1.4426950408889634
def f64 LOG2_E_REST = 2.0355273740931033e-17
def f64 LOG10_E = 0.4342944819032518
def f64 LOG10_E_REST = 1.098319650216765e-17
def f64 TWO_THIRDS = 0.6666666666666666
def f64 TWO_THIRDS_REST = 3.700743415417188e-17
def f64 SQRT_HALF = 0.7071067811865476

fn float_exp(f64 x) f64 { exp_of_extended(x, 0.0) }

fn exp_of_extended(f64 x, f64 x_rest) f64 {
   if x < -746.0 { return 0.0 }
   if !(x < 710.0) { return x + INFINITY }
   def f64 twos = float_floor(x * LOG2_E + 0.5)
   def f64 head = x - twos * LN2_HEAD
   def f64 tail = x_rest - twos * LN2_REST
   def f64 r = head + tail
   def f64 higher_terms = r * r * exp_series(r) + sum_error(head, tail) * (1.0 + r)
   def f64 first_terms = extended_sum(1.0, r)
   times_power_of_two(first_terms + (result_rest + higher_terms), i64(twos))
}

;; (e^r - 1 - r) / r^2, for `r` within half of ln 2 from zero.
@inline
fn exp_series(f64 r) f64 {
   mut f64 sum = 1.0 / 6227020800.0
   sum = sum * r + 1.0 / 479001600.0
   sum = sum * r + 1.0 / 39916800.0
   sum = sum * r + 1.0 / 3628800.0
   sum = sum * r + 1.0 / 362880.0
   sum = sum * r + 1.0 / 40320.0
   sum = sum * r + 1.0 / 5040.0
   sum = sum * r + 1.0 / 720.0
   sum = sum * r + 1.0 / 120.0
   sum = sum * r + 1.0 / 24.0
   sum = sum * r + 1.0 / 6.0
   sum * r + 1.0 / 2.0
}

;; The series of `extended_log`, with 2s written as f - f^2/2 + s * f^2/2, where f is m - 1. The
;; error of s then touches only a small term, and no rest is needed.
fn float_log(f64 x) f64 {
   if !has_finite_log(x) { return special_log(x) }
   def int twos = nearest_twos(x)
   def f64 f = times_power_of_two(x, -twos) - 1.0
   def f64 s = float_quotient(f, 2.0 + f)
   def f64 z = s * s
   def f64 half_square = 0.5 * f * f
   def f64 small_parts = s * (half_square + z * (TWO_THIRDS + z * log_series(z)))
   f64(twos) * LN2_HEAD + (f - (half_square - (small_parts + f64(twos) * LN2_REST)))
}

fn float_log2(f64 x) f64 { log_times(x, LOG2_E, LOG2_E_REST) }

fn float_log10(f64 x) f64 { log_times(x, LOG10_E, LOG10_E_REST) }

fn log_times(f64 x, f64 factor, f64 factor_rest) f64 {
   if !has_finite_log(x) { return special_log(x) }
   def f64 natural = extended_log(x)
   extended_product(natural, result_rest, factor, factor_rest)
}

@inline
fn has_finite_log(f64 x) bool { x > 0.0 && x < INFINITY }

fn special_log(f64 x) f64 { x == 0.0 ? -INFINITY : (x > 0.0 ? x : NAN) }

;; The exponent of the power of two that is within a factor of the root of 2 from `x`.
@inline
fn nearest_twos(f64 x) int {
   def int lift = float_bits(x) < HIDDEN_BIT ? FLOAT_PRECISION : 0
   return ((float_bits(x * power_of_two(lift)) - float_bits(SQRT_HALF)) >> 52) - lift
}

;; In two steps, since the power alone may not be a float.
@inline
fn times_power_of_two(f64 x, int twos) f64 {
   x * power_of_two(twos >> 1) * power_of_two(twos - (twos >> 1))
}

;; With x = m * 2^twos and s = (m - 1) / (m + 1), ln m is 2s + 2s^3/3 + 2s^5/5 and so on. A power
;; magnifies the error of this by up to 700, so the first two terms keep their rests.
fn extended_log(f64 x) f64 {
   def int exponent = nearest_twos(x)
   def f64 m = times_power_of_two(x, -exponent)
   def f64 twos = f64(exponent)

   def f64 s = extended_quotient(m - 1.0, 0.0, m + 1.0, sum_error(m, 1.0))
   def f64 s_rest = result_rest
   def f64 square = extended_product(s, s_rest, s, s_rest)
   def f64 square_rest = result_rest
   def f64 cube = extended_product(square, square_rest, s, s_rest)
   def f64 cube_rest = result_rest
   def f64 factor = extended_sum(TWO_THIRDS, TWO_THIRDS_REST + square * log_series(square))
   def f64 higher_terms = extended_product(cube, cube_rest, factor, result_rest)
   def f64 small_parts = result_rest + 2.0 * s_rest + twos * LN2_REST

   def f64 of_m = extended_sum(2.0 * s, higher_terms)
   def f64 of_twos = twos * LN2_HEAD
   extended_sum(of_twos + of_m, sum_error(of_twos, of_m) + (result_rest + small_parts))
}

;; 2/5 + 2z/7 + 2z^2/9 and so on, for `z` below 0.03.
@inline
fn log_series(f64 z) f64 {
   mut f64 sum = 2.0 / 25.0
   sum = sum * z + 2.0 / 23.0
   sum = sum * z + 2.0 / 21.0
   sum = sum * z + 2.0 / 19.0
   sum = sum * z + 2.0 / 17.0
   sum = sum * z + 2.0 / 15.0
   sum = sum * z + 2.0 / 13.0
   sum = sum * z + 2.0 / 11.0
   sum = sum * z + 2.0 / 9.0
   sum = sum * z + 2.0 / 7.0
   sum * z + 2.0 / 5.0
}

;; C's `pow`.
fn float_power(f64 base, f64 exponent) f64 {
   if exponent == 2.0 { return base * base }
   if exponent == 0.0 || base == 1.0 { return 1.0 }
   if float_is_nan(base) || float_is_nan(exponent) { return NAN }
   if exponent == 0.5 && base > 0.0 { return float_sqrt(base) }
   def bool whole = float_trunc(exponent) == exponent
   if !whole && has_finite_log(-base) { return NAN }
   def bool odd = whole && float_trunc(exponent * 0.5) != exponent * 0.5
   def f64 magnitude = power_of_magnitude(float_abs(base), exponent)
   odd ? with_sign_of(magnitude, base) : magnitude
}

fn power_of_magnitude(f64 base, f64 exponent) f64 {
   if base == 1.0 { return 1.0 }
   if has_finite_log(base) {
      def f64 logarithm = extended_log(base)
      if float_abs(logarithm * exponent) < 1000.0 {
         def f64 product = extended_product(logarithm, result_rest, exponent, 0.0)
         return exp_of_extended(product, result_rest)
      }
   }
   return (base > 1.0) == (exponent > 0.0) ? INFINITY : 0.0
}

;; Extra precision for the elementary functions. A number is a float and its "rest", a far smaller
;; float to be added to it. A function that gives such a number leaves the rest in `result_rest`.

mut f64 result_rest = 0.0

;; What was lost in rounding `a + b`.
@inline
fn sum_error(f64 a, f64 b) f64 {
   def f64 sum = a + b
   def f64 b_part = sum - a
   return (a - (sum - b_part)) + (b - b_part)
}

;; The first 26 bits of `x`, so that the product of two is exact.
@inline
fn upper_half(f64 x) f64 { float_from_bits(float_bits(x) & ~0x7ffffff) }

;; What was lost in rounding `a * b`, by Dekker's method.
@inline
fn product_error(f64 a, f64 b) f64 {
   def f64 a_high = upper_half(a)
   def f64 b_high = upper_half(b)
   def f64 a_low = a - a_high
   def f64 b_low = b - b_high
   a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}

;; The float nearest to `large + small`, and its rest.
@inline
fn extended_sum(f64 large, f64 small) f64 {
   def f64 sum = large + small
   result_rest = large - sum + small
   sum
}

fn extended_product(f64 a, f64 a_rest, f64 b, f64 b_rest) f64 {
   extended_sum(a * b, product_error(a, b) + a * b_rest + a_rest * b)
}

fn extended_quotient(f64 a, f64 a_rest, f64 b, f64 b_rest) f64 {
   def f64 ratio = float_quotient(a, b)
   def f64 left = a - ratio * b - product_error(ratio, b) + a_rest - ratio * b_rest
   extended_sum(ratio, float_quotient(left, b))
}

;; The parts of a float, and the operations on floats that are exact.

def f64 INFINITY = float_from_bits(0x7ff0000000000000)
def f64 NAN = float_from_bits(0x7ff8000000000000)
def f64 TWO_TO_THE_63 = 9223372036854775808.0

def int FLOAT_PRECISION = 53
def int HIDDEN_BIT = 0x10000000000000
;; The range of `float_exponent`.
def int MIN_EXPONENT = -1074
def int MAX_EXPONENT = 971
;; The bit length of the largest float.
def int MAX_FLOAT_BITS = 1024

@inline
fn float_is_nan(f64 x) bool { x != x }

@inline
fn float_is_finite(f64 x) bool { float_abs(x) < INFINITY }

;; True of -0 as well.
@inline
fn float_is_negative(f64 x) bool { float_bits(x) < 0 }

@inline
fn with_sign_of(f64 magnitude, f64 x) f64 { float_is_negative(x) ? -magnitude : magnitude }

;; The magnitude of a finite `x` is `float_mantissa(x) * 2^float_exponent(x)`.
fn float_mantissa(f64 x) int {
   def int bits = float_bits(float_abs(x))
   bits < HIDDEN_BIT ? bits : (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT
}

fn float_exponent(f64 x) int { int_max((float_bits(float_abs(x)) >> 52) - 1, 0) + MIN_EXPONENT }

;; For an `exponent` from -1022 to 1023.
@inline
fn power_of_two(int exponent) f64 { float_from_bits((exponent + 1023) << 52) }

;; The float nearest to `bits * 2^exponent`, for `bits` from 0 to below 2^62. To round a longer
;; number, give its first 55 bits or more, and set the lowest if any of the rest is set.
fn float_compose(int bits, int exponent) f64 {
   def int excess = int_max(bit_length(bits) - FLOAT_PRECISION, MIN_EXPONENT - exponent)
   if bits == 0 || excess > 62 { return 0.0 }
   if exponent + excess > MAX_EXPONENT { return INFINITY }
   def int mantissa = excess > 0 ? rounded_quotient(bits, 1 << excess) : bits << -excess
   ;; The hidden bit adds one to the exponent field, and so does a carry out of the rounding.
   float_from_bits(((exponent + excess - MIN_EXPONENT) << 52) + mantissa)
}

;; Ties go to the even side. `divisor` is even.
fn rounded_quotient(int n, int divisor) int {
   def int below = quotient(n, divisor)
   n - below * divisor + (below & 1) > divisor >> 1 ? below + 1 : below
}

;; Halves go away from zero.
fn float_round(f64 x) f64 {
   def f64 whole = float_trunc(x)
   float_abs(x - whole) >= 0.5 ? whole + with_sign_of(1.0, x) : whole
}

@inline
fn float_divide(f64 a, f64 b) f64 {
   if b == 0.0 { division_by_zero() }
   float_quotient(a, b)
}

fn float_modulo(f64 a, f64 b) f64 {
   if b == 0.0 { modulo_by_zero() }
   float_remainder(a, b)
}

fn float_remainder(f64 a, f64 b) f64 {
   if !float_is_finite(a) || float_is_nan(b) || b == 0.0 { return NAN }
   if float_abs(a) < float_abs(b) { return a }
   def int divisor = float_mantissa(b)
   mut int rest = remainder(float_mantissa(a), divisor)
   ;; A word has room for 11 bits more than a mantissa.
   for(mut shift = float_exponent(a) - float_exponent(b) shift > 0 shift -= 11){
      rest = remainder_unsigned(rest << int_min(shift, 11), divisor)
   }
   with_sign_of(float_compose(rest, float_exponent(b)), a)
}

;; Sine, cosine and tangent. An angle is split into quarter turns and what is left of it.

def f64 HALF_PI = 1.5707963267948966
def f64 HALF_PI_REST = 6.123233995736766e-17

;; Half of pi again, in two parts of 33 bits and a rest.
def f64 HALF_PI_FIRST = 1.5707963267341256
def f64 HALF_PI_SECOND = 6.077100506303966e-11
def f64 HALF_PI_THIRD = 2.0222662487959506e-21

;; The fraction of 2 / pi in hexadecimal, as far as the largest float needs it.
def str TWO_OVER_PI = "
a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a42
4dd2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991
d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09
b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046"
def int DIGITS_IN_LINE = 74

;; The second result of `reduce_angle`. Only its last two bits count.
mut int quarter_turns = 0

fn float_sin(f64 x) f64 { x == 0.0 ? x : sine_after(x, 0) }

fn float_cos(f64 x) f64 { sine_after(x, 1) }

fn float_tan(f64 x) f64 {
   if x == 0.0 { return x }
   if !float_is_finite(x) { return NAN }
   def f64 angle = reduce_angle(x)
   def f64 angle_rest = result_rest
   def f64 sine = extended_sine(angle, angle_rest, quarter_turns)
   def f64 sine_rest = result_rest
   def f64 cosine = extended_sine(angle, angle_rest, quarter_turns + 1)
   extended_quotient(sine, sine_rest, cosine, result_rest)
}

;; The sine of `x` plus some quarter turns.
fn sine_after(f64 x, int turns) f64 {
   if !float_is_finite(x) { return NAN }
   def f64 angle = reduce_angle(x)
   extended_sine(angle, result_rest, quarter_turns + turns)
}

fn extended_sine(f64 x, f64 x_rest, int turns) f64 {
   def f64 z = x * x
   def f64 sign = (turns & 2) == 0 ? 1.0 : -1.0
   if (turns & 1) == 0 {
      return extended_sum(sign * x, sign * (x * z * sine_series(z) + x_rest * (1.0 - 0.5 * z)))
   }
   def f64 first_terms = extended_sum(1.0, -0.5 * z)
   extended_sum(sign * first_terms, sign * (result_rest + (z * z * cosine_series(z) - x * x_rest)))
}

;; (sin x - x) / x^3, where `z` is x^2.
@inline
fn sine_series(f64 z) f64 {
   mut f64 sum = 1.0 / 355687428096000.0
   sum = sum * z - 1.0 / 1307674368000.0
   sum = sum * z + 1.0 / 6227020800.0
   sum = sum * z - 1.0 / 39916800.0
   sum = sum * z + 1.0 / 362880.0
   sum = sum * z - 1.0 / 5040.0
   sum = sum * z + 1.0 / 120.0
   sum * z - 1.0 / 6.0
}

;; (cos x - 1 + x^2 / 2) / x^4, where `z` is x^2.
@inline
fn cosine_series(f64 z) f64 {
   mut f64 sum = 1.0 / 20922789888000.0
   sum = sum * z - 1.0 / 87178291200.0
   sum = sum * z + 1.0 / 479001600.0
   sum = sum * z - 1.0 / 3628800.0
   sum = sum * z + 1.0 / 40320.0
   sum = sum * z - 1.0 / 720.0
   sum * z + 1.0 / 24.0
}

;; What is left of `x`, within about an eighth of a turn from zero, after `quarter_turns`. This is
;; Cody and Waite's method, which falls short for a large `x` or one very near a quarter turn.
fn reduce_angle(f64 x) f64 {
   def f64 turns = float_floor(x * (1.0 / HALF_PI) + 0.5)
   def f64 head = x - turns * HALF_PI_FIRST
   def f64 tail = -turns * HALF_PI_SECOND
   def f64 angle = head + tail
   if float_abs(turns) > 1e6 || (turns != 0.0 && float_abs(angle) < 1e-6) {
      return reduce_angle_exactly(x)
   }
   quarter_turns = i64(turns)
   extended_sum(angle, sum_error(head, tail) - turns * HALF_PI_THIRD)
}

;; Payne and Hanek's method. The mantissa is multiplied, a byte at a time, by only those 192 bits of
;; 2 / pi that count: earlier ones add whole turns. `high` and `low` end up with the first 128 bits
;; of the product, of which two stand before the point.
@cold
fn reduce_angle_exactly(f64 x) f64 {
   mut int high = 0
   mut int low = 0
   mut int carry = 0
   for(mut byte = 23 byte >= 0 byte -= 1){
      carry = (carry >> 8) + float_mantissa(x) * two_over_pi_byte(float_exponent(x) - 2 + byte * 8)
      low = shift_right_unsigned(low, 8) | (high << 56)
      high = shift_right_unsigned(high, 8) | (carry << 56)
   }
   def int turns = (high + (1 << 61)) >> 62
   quarter_turns = x < 0.0 ? -turns : turns

   ;; The signed fraction, in three pieces that floats hold exactly.
   def int fraction = high - (turns << 62)
   def f64 first = f64(fraction & ~0x3ff)
   def int middle = ((fraction & 0x3ff) << 42) | shift_right_unsigned(low, 22)
   def f64 second = f64(middle) * power_of_two(-42)
   def f64 third = f64(low & 0x3fffff) * power_of_two(-64)
   def f64 unit = with_sign_of(power_of_two(-62), x)
   def f64 rest = sum_error(first, second) + third
   extended_product((first + second) * unit, rest * unit, HALF_PI, HALF_PI_REST)
}

;; The eight bits that start `position` bits after the point, which may be negative.
fn two_over_pi_byte(int position) int {
   mut int bits = 0
   for(mut at = position >> 2 at < (position >> 2) + 3 ++at){
      bits = bits * 16 + (at < 0 ? 0 : two_over_pi_digit(at))
   }
   return (bits >> (4 - (position & 3))) & 0xff
}

fn two_over_pi_digit(int at) int {
   def int line_breaks = quotient(at, DIGITS_IN_LINE) + 1
   digit_value(str_byte(TWO_OVER_PI, at + line_breaks))
}

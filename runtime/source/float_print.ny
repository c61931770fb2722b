;; A float as the fewest digits that read back as it, laid out as JavaScript does.

mut int float_chars_size = 0

fn float_chars() ptr { reserve(32) }

;; Writes to `float_chars`, and gives the number of bytes.
fn spell_float(f64 x) int {
   float_chars_size = 0
   if float_is_nan(x) {
      spell_str("nan")
      return float_chars_size
   }
   if float_is_negative(x) { spell_str("-") }
   def f64 magnitude = float_abs(x)
   if magnitude == INFINITY {
      spell_str("inf")
   } elif magnitude < f64(HIDDEN_BIT) && magnitude == float_trunc(magnitude) {
      spell_decimal(i64(magnitude), 0)
   } else {
      spell_shortest(float_mantissa(x), float_exponent(x))
   }
   float_chars_size
}

;; As Ryu does, this scales the bounds of what reads back as the float to integers of about 18
;; digits, and drops digits for as long as an integer remains between them.
fn spell_shortest(int mantissa, int exponent) {
   def bool closer_below = mantissa == HIDDEN_BIT && exponent > MIN_EXPONENT
   ;; A tie reads back as the even mantissa, so an odd one does not own its bounds.
   def int odd = mantissa & 1
   def int twos = exponent - 2
   mut int tens = log10_of_power_of_two(twos)
   def int below = scaled_with_mark(mantissa * 4 - (closer_below ? 1 : 2), twos, -tens)
   def int above = scaled_with_mark(mantissa * 4 + 2, twos, -tens)
   def int in_quarters = scaled_with_mark(mantissa * 8, twos, -tens)
   mut int low = (below + odd + 1) >> 1
   mut int high = (above - odd) >> 1
   mut int unit = 4
   while quotient(low + 9, 10) <= quotient(high, 10) {
      low = quotient(low + 9, 10)
      high = quotient(high, 10)
      unit *= 10
      tens += 1
   }
   spell_decimal(int_max(low, int_min(rounded_quotient(in_quarters, unit), high)), tens)
}

;; `n * 2^twos * 10^tens` rounded down, followed by a bit that says whether it was inexact.
fn scaled_with_mark(int n, int twos, int tens) int {
   wide_set(n)
   def int inexact = wide_scale(twos, tens)
   wide_value() * 2 + inexact
}

;; Lays out `digits * 10^tens`.
fn spell_decimal(int digits, int tens) {
   def int count = uint_digits(digits)
   def int point = count + tens
   if point > -6 && point <= 21 {
      spell_positional(count, point)
      return
   }
   spell_positional(count, 1)
   spell_str(point > 0 ? "e+" : "e-")
   def int exponent_size = uint_digits(int_magnitude(point - 1))
   spell_positional(exponent_size, exponent_size)
}

;; The `count` digits before `digits_end`, with the point after `point` of them.
fn spell_positional(int count, int point) {
   for(mut at = int_min(point - 1, 0) at < int_max(count, point) ++at){
      if at == point { spell_byte(CHAR_POINT) }
      spell_byte(less_unsigned(at, count) ? peek8(digits_end() - (count - at)) : CHAR_ZERO)
   }
}

fn spell_str(str s) {
   for(mut at = 0 at < str_size(s) ++at){ spell_byte(str_byte(s, at)) }
}

fn spell_byte(int byte) {
   poke8(float_chars() + float_chars_size, byte)
   float_chars_size += 1
}

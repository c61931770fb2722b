;; Reading a decimal as the nearest float.

;; No tie between two floats has more digits, so the later ones matter only by not being zero.
def int MOST_SIGNIFICANT_DIGITS = 768
;; Past this, no number of digits brings an exponent back into range.
def int HUGE_EXPONENT = 0x100000000

;; The longest prefix from `offset` that is a number, or 0.
fn parse_float(str s, int offset) f64 {
   def int sign = byte_or_zero(s, offset)
   def int start = sign == CHAR_MINUS || sign == CHAR_PLUS ? offset + 1 : offset
   if has_word(s, start, "nan") { return NAN }
   def int first_digit = byte_or_zero(s, start) == CHAR_POINT ? start + 1 : start
   mut f64 magnitude = INFINITY
   if is_decimal_digit(byte_or_zero(s, first_digit)) {
      magnitude = parse_magnitude(s, start)
   } elif !has_word(s, start, "inf") {
      return 0.0
   }
   sign == CHAR_MINUS ? -magnitude : magnitude
}

;; In any case. `word` is in lower case.
fn has_word(str s, int offset, str word) bool {
   for(mut at = 0 at < str_size(word) ++at){
      if (byte_or_zero(s, offset + at) | LOWER_CASE_BIT) != str_byte(word, at) { return false }
   }
   true
}

fn parse_magnitude(str s, int start) f64 {
   wide_set(0)
   mut int count = 0
   mut int tens = 0
   mut bool in_fraction = false
   mut bool dropped = false
   mut int at = start
   while true {
      def int byte = byte_or_zero(s, at)
      if byte == CHAR_POINT && !in_fraction {
         in_fraction = true
      } elif !is_decimal_digit(byte) {
         break
      } elif count < MOST_SIGNIFICANT_DIGITS {
         wide_multiply_add(10, byte - CHAR_ZERO)
         if wide_size != 0 { count += 1 }
         if in_fraction { tens -= 1 }
      } else {
         dropped = dropped || byte != CHAR_ZERO
         if !in_fraction { tens += 1 }
      }
      at += 1
   }
   tens += parse_exponent(s, at)
   if count == 0 || count + tens < -324 { return 0.0 }
   if count + tens > 309 { return INFINITY }
   if count <= 15 && int_magnitude(tens) <= 22 { return scale_exactly(f64(wide_value()), tens) }
   nearest_float(tens, dropped)
}

fn parse_exponent(str s, int start) int {
   if !has_word(s, start, "e") { return 0 }
   def int sign = byte_or_zero(s, start + 1)
   mut int at = sign == CHAR_MINUS || sign == CHAR_PLUS ? start + 2 : start + 1
   mut int exponent = 0
   while is_decimal_digit(byte_or_zero(s, at)) {
      exponent = int_min(exponent * 10 + str_byte(s, at) - CHAR_ZERO, HUGE_EXPONENT)
      at += 1
   }
   sign == CHAR_MINUS ? -exponent : exponent
}

;; Where the digits and the power of ten are both exact floats, one operation rounds correctly.
fn scale_exactly(f64 digits, int tens) f64 {
   mut f64 scale = 1.0
   for(mut left = int_magnitude(tens) left > 0 left -= 1){ scale *= 10.0 }
   tens < 0 ? float_quotient(digits, scale) : digits * scale
}

;; The wide number times `10^tens`, or slightly more if digits were dropped.
fn nearest_float(int tens, bool dropped) f64 {
   def int twos = 59 - wide_bit_length() - log2_of_power_of_ten(tens)
   def bool inexact = wide_scale(twos, tens) != 0 || dropped
   float_compose(wide_value() | (inexact ? 1 : 0), -twos)
}

;; A float with a given number of digits, rounded from its exact value, ties to even. Apart from
;; `text_fixed`, these take a finite float and leave out its sign.

fn text_fixed(Text text, f64 x, int places) {
   if !float_is_finite(x) {
      text_float(text, x)
      return
   }
   if float_is_negative(x) { text_str(text, "-") }
   text_str(text, fixed_notation(x, int_max(places, 0), false))
}

fn fixed_notation(f64 x, int places, bool keep_point) str {
   with_point(rounded_digits(x, places), places, keep_point)
}

fn scientific_notation(f64 x, int places, bool keep_point) str {
   def int exponent = decimal_exponent(x, places)
   with_point(rounded_digits(x, places - exponent), places, keep_point) + exponent_suffix(exponent)
}

;; `count` significant digits in whichever notation suits. Zeros at the end go, unless `keep_all`.
fn general_notation(f64 x, int count, bool keep_all) str {
   def int exponent = decimal_exponent(x, count - 1)
   def bool fixed = exponent >= -4 && exponent < count
   def int places = fixed ? count - 1 - exponent : count - 1
   mut str number = with_point(rounded_digits(x, count - 1 - exponent), places, true)
   if !keep_all { number = without_end_zeros(number) }
   fixed ? number : number + exponent_suffix(exponent)
}

;; The exponent in scientific notation, once `x` is rounded to `places` after the point.
fn decimal_exponent(f64 x, int places) int {
   if x == 0.0 { return 0 }
   def int at_least = log10_of_power_of_two(float_exponent(x) + bit_length(float_mantissa(x)) - 1)
   str_size(rounded_digits(x, places - at_least)) > places + 1 ? at_least + 1 : at_least
}

fn exponent_suffix(int exponent) str {
   def str sign = exponent < 0 ? "-" : "+"
   def int magnitude = int_magnitude(exponent)
   magnitude < 10 ? f"e{sign}0{magnitude}" : f"e{sign}{magnitude}"
}

;; Puts the point before the last `places` digits, with zeros in front if there are too few.
fn with_point(str digits, int places, bool keep_point) str {
   if places == 0 && !keep_point { return digits }
   def str padded = str_repeat("0", places + 1 - str_size(digits)) + digits
   def int point = str_size(padded) - places
   f"{str_span(padded, 0, point)}.{str_span(padded, point, str_size(padded))}"
}

;; `number` has a point, which goes too if nothing is left after it.
fn without_end_zeros(str number) str {
   mut int size = str_size(number)
   while str_byte(number, size - 1) == CHAR_ZERO { size -= 1 }
   str_span(number, 0, str_byte(number, size - 1) == CHAR_POINT ? size - 1 : size)
}

;; The digits of the integer nearest to the magnitude of `x * 10^tens`.
fn rounded_digits(f64 x, int tens) str {
   if x == 0.0 { return "0" }
   ;; A float has no more decimal places than binary ones.
   def int computed = int_min(tens, int_max(-float_exponent(x), 0))
   wide_set(float_mantissa(x))
   def int past_half = wide_scale(float_exponent(x) + 1, computed)
   def int half = wide_divide(2)
   def int odd = wide_size == 0 ? 0 : peek32(wide_limbs()) & 1
   wide_multiply_add(1, half & (past_half | odd))
   wide_digits() + str_repeat("0", tens - computed)
}

;; Takes the wide number apart, nine digits a pass.
fn wide_digits() str {
   def int size = (wide_size + 1) * 10 + 8
   def str digits = str_allocate(size)
   mut int first = size
   while first == size || wide_size != 0 {
      ;; The billion keeps the zeros in front of the group.
      uint_digits(wide_divide(1000000000) + 1000000000)
      first -= 9
      copy_bytes(str_data(digits) + first, digits_end() - 9, 9)
   }
   while first < size - 1 && str_byte(digits, first) == CHAR_ZERO { first += 1 }
   str_span(digits, first, size)
}

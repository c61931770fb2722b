;; Big integers to and from digits. A long run of digits is handled as two halves, so that either
;; way costs about as much as a few multiplications.

def int MOST_DIGITS_UNSPLIT = 300

fn text_bigint(Text text, bigint n, int radix) {
   if n.negative { text_str(text, "-") }
   def int most_digits = quotient(bigint_bit_length(n), bit_length(radix) - 1) + 1
   def str digits = str_allocate(most_digits)
   spell_natural(str_data(digits), most_digits, bigint_abs(n), radix)
   mut int first = 0
   while first < most_digits - 1 && str_byte(digits, first) == CHAR_ZERO { first += 1 }
   text_span(text, digits, first, most_digits)
}

;; Writes exactly `count` digits, with zeros in front.
fn spell_natural(ptr digits, int count, bigint n, int radix) {
   if count > MOST_DIGITS_UNSPLIT {
      def int half = count >> 1
      def Division parts = divide_naturals(n, bigint_power(bigint_from_int(radix), half))
      spell_natural(digits, count - half, parts.whole, radix)
      spell_natural(digits + (count - half), half, parts.rest, radix)
      return
   }
   def int group = digits_in_limb(radix)
   def int divisor = small_power(radix, group)
   mut bigint rest = n
   for(mut stop = count stop > 0 stop -= group){
      def Division parts = short_division(rest, divisor)
      mut int bits = low_magnitude(parts.rest)
      for(mut at = stop - 1 at >= int_max(stop - group, 0) at -= 1){
         poke8(digits + at, digit_char(remainder(bits, radix)))
         bits = quotient(bits, radix)
      }
      rest = parts.whole
   }
}

;; A number of digits whose value always fits a limb.
fn digits_in_limb(int radix) int { quotient(LIMB_BITS - 1, bit_length(radix - 1)) }

fn small_power(int base, int exponent) int {
   mut int result = 1
   for(mut done = 0 done < exponent ++done){ result *= base }
   result
}

;; `digits` holds nothing but digits of the radix.
fn bigint_parse(str digits, int radix) bigint { parse_digits(digits, 0, str_size(digits), radix) }

fn parse_digits(str digits, int start, int stop, int radix) bigint {
   if stop - start <= digits_in_limb(radix) * 2 {
      mut int value = 0
      for(mut at = start at < stop ++at){
         value = value * radix + digit_value(str_byte(digits, at))
      }
      return bigint_from_int(value)
   }
   def int half = (stop - start) >> 1
   def bigint high = parse_digits(digits, start, stop - half, radix)
   def bigint low = parse_digits(digits, stop - half, stop, radix)
   bigint_add(bigint_multiply(high, bigint_power(bigint_from_int(radix), half)), low)
}

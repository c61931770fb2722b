;; The one wide natural number that conversions between floats and decimals compute with. Exact
;; arithmetic spares them the tables of powers that faster methods need, and being static it needs
;; neither the heap nor big integers. It never passes 2,700 bits.

mut int wide_size = 0

;; The most twos and fives that one pass can multiply or divide by.
def int TWOS_IN_PASS = 31
def int FIVES_IN_PASS = 13

fn wide_limbs() ptr { reserve(384) }

fn wide_set(int n) {
   poke32(wide_limbs(), n)
   poke32(wide_limbs() + 4, n >> LIMB_BITS)
   wide_size = (bit_length(n) + 31) >> 5
}

;; The value, which must fit an int.
fn wide_value() int {
   mut int value = 0
   for(mut at = wide_size - 1 at >= 0 at -= 1){
      value = (value << LIMB_BITS) | peek32(wide_limbs() + at * 4)
   }
   value
}

;; The value must not be zero.
fn wide_bit_length() int {
   def int top = wide_size - 1
   top * LIMB_BITS + bit_length(peek32(wide_limbs() + top * 4))
}

fn wide_multiply_add(int factor, int addend) {
   def ptr limbs = wide_limbs()
   def int size = wide_size
   mut int carry = addend
   for(mut at = 0 at < size ++at){
      carry += peek32(limbs + at * 4) * factor
      poke32(limbs + at * 4, carry)
      carry = carry >> LIMB_BITS
   }
   if carry != 0 {
      poke32(limbs + size * 4, carry)
      wide_size = size + 1
   }
}

;; Gives the remainder.
fn wide_divide(int divisor) int {
   def ptr limbs = wide_limbs()
   mut int rest = 0
   for(mut at = wide_size - 1 at >= 0 at -= 1){
      def int part = (rest << LIMB_BITS) | peek32(limbs + at * 4)
      def int digit = quotient_unsigned(part, divisor)
      poke32(limbs + at * 4, digit)
      rest = part - digit * divisor
   }
   if wide_size > 0 && peek32(limbs + (wide_size - 1) * 4) == 0 { wide_size -= 1 }
   rest
}

;; Multiplies by `2^twos * 10^tens` and rounds down. Gives 1 if that dropped anything, else 0.
fn wide_scale(int twos, int tens) int {
   for(mut left = tens left > 0 left -= FIVES_IN_PASS){
      wide_multiply_add(small_power(5, int_min(left, FIVES_IN_PASS)), 0)
   }
   for(mut left = twos + tens left > 0 left -= TWOS_IN_PASS){
      wide_multiply_add(1 << int_min(left, TWOS_IN_PASS), 0)
   }
   mut int dropped = 0
   for(mut left = -(twos + tens) left > 0 left -= TWOS_IN_PASS){
      dropped = dropped | wide_divide(1 << int_min(left, TWOS_IN_PASS))
   }
   for(mut left = -tens left > 0 left -= FIVES_IN_PASS){
      dropped = dropped | wide_divide(small_power(5, int_min(left, FIVES_IN_PASS)))
   }
   int_min(dropped, 1)
}

;; The logarithms, rounded down, for any exponent that a float can have.
fn log10_of_power_of_two(int exponent) int { (exponent * 78913) >> 18 }

fn log2_of_power_of_ten(int exponent) int { (exponent * 217706) >> 16 }

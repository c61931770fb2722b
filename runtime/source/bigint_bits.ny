;; The bits of big integers. Shifts and operators act as on two's complement; the functions that
;; count or pick bits look at the magnitude.

fn bigint_bit_length(bigint n) int {
   n.size == 0 ? 0 : (n.size - 1) * LIMB_BITS + bit_length(limb_at(n, n.size - 1))
}

fn bigint_trailing_zeros(bigint n) int {
   for(mut at = 0 at < n.size ++at){
      if limb_at(n, at) != 0 { return at * LIMB_BITS + trailing_zeros(limb_at(n, at)) }
   }
   0
}

fn bigint_count_ones(bigint n) int {
   mut int count = 0
   for(mut at = 0 at < n.size ++at){ count += count_ones(limb_at(n, at)) }
   count
}

;; The 32 bits from `position` up. Those outside the number, on either side, are zero.
fn magnitude_bits(bigint n, int position) int {
   def int at = position >> 5
   def int pair = limb_or_zero(n, at) | (limb_or_zero(n, at + 1) << LIMB_BITS)
   return (pair >> (position & 31)) & LIMB_MASK
}

fn bigint_bit(bigint n, int position) bool { (magnitude_bits(n, position) & 1) == 1 }

fn bigint_byte(bigint n, int position) int { magnitude_bits(n, position * 8) & 0xff }

;; `count` limbs of the magnitude, shifted left, or right if `shift` is negative.
fn shifted_limbs(bigint n, int shift, int count) Buffer {
   def Buffer limbs = limbs_new(count)
   for(mut at = 0 at < count ++at){ put_u32(limbs, at, magnitude_bits(n, at * LIMB_BITS - shift)) }
   limbs
}

fn bigint_shift_left(bigint n, int shift) bigint {
   if n.size == 0 { return n }
   def int count = n.size + (shift >> 5) + 1
   bigint_from_limbs(shifted_limbs(n, shift, count), 0, count, n.negative)
}

;; Rounds down.
fn bigint_shift_right(bigint n, int shift) bigint {
   def int count = int_max(n.size - (shift >> 5), 0)
   def bigint cut = bigint_from_limbs(shifted_limbs(n, -shift, count), 0, count, n.negative)
   n.negative && bigint_trailing_zeros(n) < shift ? bigint_add(cut, bigint_from_int(-1)) : cut
}

fn bigint_or(bigint a, bigint b) bigint { bigint_bitwise(SYMBOL_OR, a, b) }

fn bigint_xor(bigint a, bigint b) bigint { bigint_bitwise(SYMBOL_XOR, a, b) }

fn bigint_bitwise(int symbol, bigint a, bigint b) bigint {
   ;; The extra limb holds the sign.
   def int count = int_max(a.size, b.size) + 1
   def Buffer result = twos_complement(a, count)
   def Buffer other = twos_complement(b, count)
   for(mut at = 0 at < count ++at){
      def int x = u32_at(result, at)
      def int y = u32_at(other, at)
      put_u32(result, at, symbol == SYMBOL_AND ? x & y : (symbol == SYMBOL_OR ? x | y : x ^^ y))
   }
   def bool negative = u32_at(result, count - 1) != 0
   if negative { negate_limbs(result, count) }
   bigint_from_limbs(result, 0, count, negative)
}

fn twos_complement(bigint n, int count) Buffer {
   def Buffer limbs = limbs_copy(n, count)
   if n.negative { negate_limbs(limbs, count) }
   limbs
}

fn negate_limbs(Buffer limbs, int count) {
   mut int borrow = 0
   for(mut at = 0 at < count ++at){
      def int difference = borrow - u32_at(limbs, at)
      put_u32(limbs, at, difference)
      borrow = difference >> LIMB_BITS
   }
}

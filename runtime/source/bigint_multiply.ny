;; Products and powers of big integers.

;; With fewer limbs than this in a factor, the schoolbook method is the faster.
def int KARATSUBA_LIMBS = 48

fn bigint_multiply(bigint a, bigint b) bigint {
   if a.size < b.size { return bigint_multiply(b, a) }
   def Buffer product = limbs_new(a.size + b.size)
   if b.size < KARATSUBA_LIMBS {
      for(mut row = 0 row < b.size ++row){
         put_u32(product, row + a.size, add_multiple(product, row, a, limb_at(b, row)))
      }
   } else {
      karatsuba(product, a, b)
   }
   bigint_from_limbs(product, 0, a.size + b.size, a.negative != b.negative)
}

;; Adds the magnitude of `n` times one limb to the limbs from `offset` on, and gives the carry.
fn add_multiple(Buffer limbs, int offset, bigint n, int factor) int {
   mut int carry = 0
   for(mut at = 0 at < n.size ++at){
      def int sum = u32_at(limbs, offset + at) + limb_at(n, at) * factor + carry
      put_u32(limbs, offset + at, sum)
      carry = shift_right_unsigned(sum, LIMB_BITS)
   }
   carry
}

;; `a` is the longer, and `product` starts as zero.
@cold
fn karatsuba(Buffer product, bigint a, bigint b) {
   def int half = (a.size + 1) >> 1
   def bigint a_low = low_limbs(a, half)
   def bigint a_high = high_limbs(a, half)
   if b.size <= half {
      accumulate(product, 0, bigint_multiply(a_low, b), 1)
      accumulate(product, half, bigint_multiply(a_high, b), 1)
      return
   }
   def bigint b_low = low_limbs(b, half)
   def bigint b_high = high_limbs(b, half)
   def bigint lows = bigint_multiply(a_low, b_low)
   def bigint highs = bigint_multiply(a_high, b_high)
   def bigint sums = bigint_multiply(bigint_add(a_low, a_high), bigint_add(b_low, b_high))
   accumulate(product, 0, lows, 1)
   accumulate(product, half, bigint_subtract(sums, bigint_add(lows, highs)), 1)
   accumulate(product, half * 2, highs, 1)
}

fn bigint_power(bigint base, int exponent) bigint {
   if exponent < 0 { panic_with_text("negative exponent") }
   ;; Refuses a result that cannot fit before working toward it.
   def f64 fewest_bits = f64(bigint_bit_length(base) - 1) * f64(exponent)
   if fewest_bits > f64(MAX_LIMBS * LIMB_BITS) { out_of_memory() }
   mut bigint result = bigint_from_int(1)
   for(mut bit = bit_length(exponent) - 1 bit >= 0 bit -= 1){
      result = bigint_multiply(result, result)
      if ((exponent >> bit) & 1) == 1 { result = bigint_multiply(result, base) }
   }
   result
}

;; Division of big integers.

struct Division { bigint whole, bigint rest }

;; With fewer limbs than this in the divisor or the quotient, the schoolbook method is the faster.
def int RECURSIVE_DIVISION_LIMBS = 96

;; Toward zero.
fn bigint_quotient(bigint a, bigint b) bigint {
   if b.size == 0 { division_by_zero() }
   with_sign(divide_naturals(bigint_abs(a), bigint_abs(b)).whole, a.negative != b.negative)
}

;; Takes the sign of `b`.
fn bigint_modulo(bigint a, bigint b) bigint {
   if b.size == 0 { modulo_by_zero() }
   def bigint rest = with_sign(divide_naturals(bigint_abs(a), bigint_abs(b)).rest, a.negative)
   rest.size != 0 && a.negative != b.negative ? bigint_add(rest, b) : rest
}

;; Halves the quotient until it is short beside the divisor, and then shortens the divisor, as
;; Burnikel and Ziegler do. The work ends up in multiplications.
fn divide_naturals(bigint a, bigint b) Division {
   def int excess = a.size - b.size
   if excess < 0 { return Division(bigint_from_int(0), a) }
   if b.size == 1 { return short_division(a, limb_at(b, 0)) }
   if int_min(excess, b.size) < RECURSIVE_DIVISION_LIMBS { return long_division(a, b) }
   if b.size > excess + 2 { return divide_by_estimate(a, b, b.size - excess - 2) }
   def int half = excess >> 1
   def Division upper = divide_naturals(high_limbs(a, half), b)
   def Division lower = divide_naturals(join_limbs(upper.rest, low_limbs(a, half), half), b)
   Division(join_limbs(upper.whole, lower.whole, half), lower.rest)
}

;; What is left of the divisor is longer than the quotient, so the estimate is at most one too high.
@cold
fn divide_by_estimate(bigint a, bigint b, int dropped) Division {
   def bigint estimate = divide_naturals(high_limbs(a, dropped), high_limbs(b, dropped)).whole
   def bigint rest = bigint_subtract(a, bigint_multiply(estimate, b))
   if !rest.negative { return Division(estimate, rest) }
   Division(bigint_add(estimate, bigint_from_int(-1)), bigint_add(rest, b))
}

@noinline
fn short_division(bigint a, int divisor) Division {
   def Buffer whole = limbs_new(a.size)
   mut int rest = 0
   for(mut at = a.size - 1 at >= 0 at -= 1){
      def int part = (rest << LIMB_BITS) | limb_at(a, at)
      def int digit = quotient_unsigned(part, divisor)
      put_u32(whole, at, digit)
      rest = part - digit * divisor
   }
   Division(bigint_from_limbs(whole, 0, a.size, false), bigint_from_int(rest))
}

;; Knuth's algorithm D. Both numbers are shifted so that the divisor's highest bit ends a limb.
fn long_division(bigint a, bigint b) Division {
   def int shift = LIMB_BITS - bit_length(limb_at(b, b.size - 1))
   def bigint divisor = bigint_shift_left(b, shift)
   def Buffer rest = shifted_limbs(a, shift, a.size + 1)
   def int count = a.size - b.size + 1
   def Buffer whole = limbs_new(count)
   for(mut at = count - 1 at >= 0 at -= 1){
      mut int digit = estimate_digit(rest, at + b.size, divisor)
      if subtract_multiple(rest, at, divisor, digit) > u32_at(rest, at + b.size) {
         add_multiple(rest, at, divisor, 1)
         digit -= 1
      }
      put_u32(whole, at, digit)
   }
   def bigint shifted_rest = bigint_from_limbs(rest, 0, b.size, false)
   Division(bigint_from_limbs(whole, 0, count, false), bigint_shift_right(shifted_rest, shift))
}

;; The next limb of the quotient, or rarely one more, from three limbs that end at `top`.
fn estimate_digit(Buffer rest, int top, bigint divisor) int {
   def int first = limb_at(divisor, divisor.size - 1)
   def int second = limb_at(divisor, divisor.size - 2)
   def int leading = (u32_at(rest, top) << LIMB_BITS) | u32_at(rest, top - 1)
   mut int digit = int_min(quotient_unsigned(leading, first), LIMB_MASK)
   mut int left = leading - digit * first
   while left <= LIMB_MASK {
      if !less_unsigned((left << LIMB_BITS) | u32_at(rest, top - 2), digit * second) { break }
      digit -= 1
      left += first
   }
   digit
}

;; Takes `n` times one limb from the limbs from `offset` on, and gives the borrow.
fn subtract_multiple(Buffer limbs, int offset, bigint n, int factor) int {
   mut int borrow = 0
   for(mut at = 0 at < n.size ++at){
      def int product = limb_at(n, at) * factor + borrow
      def int difference = u32_at(limbs, offset + at) - (product & LIMB_MASK)
      put_u32(limbs, offset + at, difference)
      borrow = shift_right_unsigned(product, LIMB_BITS) - (difference >> LIMB_BITS)
   }
   borrow
}

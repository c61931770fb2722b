;; Big integers: a sign, and a magnitude in limbs of 32 bits, lowest first. The highest limb is not
;; zero, and zero is not negative. Limbs never change once a number is built, so numbers share
;; them, and the halves that the fast algorithms take cost no copy.
;;
;; `deliberate` matters only on a value that a program holds: `number.ny` sets it on the way out.

struct Bigint { Buffer limbs, int start, int size, bool negative, bool deliberate }

def int LIMB_BITS = 32
def int LIMB_MASK = 0xffffffff
def int MAX_LIMBS = 0x4000000

@inline
fn limb_at(bigint n, int at) int { u32_at(n.limbs, n.start + at) }

fn limb_or_zero(bigint n, int at) int { less_unsigned(at, n.size) ? limb_at(n, at) : 0 }

;; Building

;; Zeroed limbs, to be filled in and given to `bigint_from_limbs`.
@noinline
fn limbs_new(int count) Buffer {
   if count > MAX_LIMBS { out_of_memory() }
   buffer_zeroed(count * 4)
}

;; The limbs of `n`, followed by zeros up to `count`.
fn limbs_copy(bigint n, int count) Buffer {
   def Buffer limbs = limbs_new(count)
   def ptr first = address_of(n.limbs) + (BUFFER_TAIL + n.start * 4)
   copy_bytes(address_of(limbs) + BUFFER_TAIL, first, n.size * 4)
   limbs
}

@noinline
fn bigint_from_limbs(Buffer limbs, int start, int count, bool negative) bigint {
   mut int size = count
   while size > 0 && u32_at(limbs, start + size - 1) == 0 { size -= 1 }
   Bigint(limbs, start, size, negative && size != 0, false)
}

@noinline
fn bigint_from_bits(int magnitude, bool negative) bigint {
   def Buffer limbs = buffer_new(8)
   put_u32(limbs, 0, magnitude)
   put_u32(limbs, 1, magnitude >> LIMB_BITS)
   bigint_from_limbs(limbs, 0, 2, negative)
}

fn bigint_from_int(int n) bigint { bigint_from_bits(int_magnitude(n), n < 0) }

;; Toward zero. Infinities and nan give 0.
fn bigint_from_float(f64 x) bigint {
   if !float_is_finite(x) { return bigint_from_int(0) }
   if float_abs(x) < TWO_TO_THE_63 { return bigint_from_int(i64(x)) }
   bigint_shift_left(bigint_from_bits(float_mantissa(x), x < 0.0), float_exponent(x))
}

;; The first byte is the highest.
fn bigint_from_bytes(ptr data, int size) bigint {
   def int count = (size + 3) >> 2
   def Buffer limbs = limbs_new(count)
   for(mut at = 0 at < size ++at){
      def int shifted = peek8(data + (size - 1 - at)) << ((at & 3) * 8)
      put_u32(limbs, at >> 2, u32_at(limbs, at >> 2) | shifted)
   }
   bigint_from_limbs(limbs, 0, count, false)
}

@noinline
fn with_sign(bigint n, bool negative) bigint {
   n.negative == negative ? n : bigint_from_limbs(n.limbs, n.start, n.size, negative)
}

@noinline
fn bigint_negate(bigint n) bigint { with_sign(n, !n.negative) }

@noinline
fn bigint_abs(bigint n) bigint { with_sign(n, false) }

;; The lowest `count` limbs of the magnitude, and those above them.
@noinline
fn low_limbs(bigint n, int count) bigint {
   bigint_from_limbs(n.limbs, n.start, int_min(count, n.size), false)
}

@noinline
fn high_limbs(bigint n, int count) bigint {
   def int dropped = int_min(count, n.size)
   bigint_from_limbs(n.limbs, n.start + dropped, n.size - dropped, false)
}

;; Reading

fn bigint_sign(bigint n) int { n.negative ? -1 : int_min(n.size, 1) }

fn low_magnitude(bigint n) int { limb_or_zero(n, 0) | (limb_or_zero(n, 1) << LIMB_BITS) }

@noinline
fn bigint_low_bits(bigint n) int { n.negative ? -low_magnitude(n) : low_magnitude(n) }

@noinline
fn bigint_fits_int(bigint n) bool { n.size <= 2 && (bigint_low_bits(n) < 0) == n.negative }

fn bigint_to_float(bigint n) f64 { leading_bits_to_float(n, 60) }

;; A double holds 50 bits exactly, so they are rounded only once.
fn bigint_to_f32(bigint n) f32 { f32(leading_bits_to_float(n, 50)) }

;; The lowest of the `count` bits is set if any below it is.
@noinline
fn leading_bits_to_float(bigint n, int count) f64 {
   def int dropped = int_max(bigint_bit_length(n) - count, 0)
   mut int top = magnitude_bits(n, dropped) | (magnitude_bits(n, dropped + LIMB_BITS) << LIMB_BITS)
   if bigint_trailing_zeros(n) < dropped { top = top | 1 }
   def f64 magnitude = float_compose(top, dropped)
   n.negative ? -magnitude : magnitude
}

@noinline
fn compare_magnitudes(bigint a, bigint b) int {
   mut int difference = a.size - b.size
   for(mut at = a.size - 1 difference == 0 && at >= 0 at -= 1){
      difference = limb_at(a, at) - limb_at(b, at)
   }
   int_compare(difference, 0)
}

fn bigint_compare(bigint a, bigint b) int {
   if a.negative != b.negative { return a.negative ? -1 : 1 }
   a.negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b)
}

;; Adding

;; Adds `factor` times the magnitude of `n` to the limbs from `offset` on. `factor` is 1 or -1, and
;; the outcome must be neither negative nor too long.
fn accumulate(Buffer limbs, int offset, bigint n, int factor) {
   mut int carry = 0
   for(mut at = 0 at < n.size ++at){
      carry += u32_at(limbs, offset + at) + limb_at(n, at) * factor
      put_u32(limbs, offset + at, carry)
      carry = carry >> LIMB_BITS
   }
   for(mut at = offset + n.size carry != 0 ++at){
      carry += u32_at(limbs, at)
      put_u32(limbs, at, carry)
      carry = carry >> LIMB_BITS
   }
}

@noinline
fn bigint_add(bigint a, bigint b) bigint {
   def bool swapped = compare_magnitudes(a, b) < 0
   add_to_larger(swapped ? b : a, swapped ? a : b)
}

@inline
fn add_to_larger(bigint larger, bigint smaller) bigint {
   def int size = larger.size + 1
   def Buffer sum = limbs_copy(larger, size)
   accumulate(sum, 0, smaller, larger.negative == smaller.negative ? 1 : -1)
   bigint_from_limbs(sum, 0, size, larger.negative)
}

fn bigint_subtract(bigint a, bigint b) bigint { bigint_add(a, bigint_negate(b)) }

;; The magnitude of `high`, moved up by `count` limbs, plus that of `low`, which has no more.
fn join_limbs(bigint high, bigint low, int count) bigint {
   def Buffer limbs = limbs_copy(low, count + high.size)
   accumulate(limbs, count, high, 1)
   bigint_from_limbs(limbs, 0, count + high.size, false)
}

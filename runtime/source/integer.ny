;; Arithmetic on raw 64-bit integers, where it takes more than one instruction.

def int MAX_INT = 0x7fffffffffffffff
def int MIN_INT = ~0x7fffffffffffffff

@inline
fn int_min(int a, int b) int { a < b ? a : b }

@inline
fn int_max(int a, int b) int { a > b ? a : b }

;; To be read as unsigned: that of the least int is 2^63.
@inline
fn int_magnitude(int n) int { n < 0 ? -n : n }

@inline
fn int_compare(int a, int b) int { a < b ? -1 : (a > b ? 1 : 0) }

@inline
fn bit_length(int bits) int { 64 - leading_zeros(bits) }

fn division_by_zero() never { panic_with_text("division by zero") }

fn modulo_by_zero() never { panic_with_text("modulo by zero") }

fn power_overflow() never { panic_with_text("integer overflow in ^") }

@inline
fn int_divide(int a, int b) int {
   if b == 0 { division_by_zero() }
   b == -1 ? -a : quotient(a, b)
}

@inline
fn int_modulo(int a, int b) int {
   if b == 0 { modulo_by_zero() }
   remainder(a, b)
}

@inline
fn uint_divide(int a, int b) int {
   if b == 0 { division_by_zero() }
   quotient_unsigned(a, b)
}

@inline
fn uint_modulo(int a, int b) int {
   if b == 0 { modulo_by_zero() }
   remainder_unsigned(a, b)
}

;; True of nearly every product that fits, and of none that does not.
@inline
fn product_surely_fits(int a, int b) bool { float_abs(f64(a) * f64(b)) < 9.2e18 }

fn int_power(int base, int exponent) int {
   if exponent < 0 { panic_with_text("negative exponent in ^ between ints") }
   def int magnitude = uint_power(int_magnitude(base), exponent)
   def bool negative = base < 0 && (exponent & 1) == 1
   if less_unsigned(negative ? MIN_INT : MAX_INT, magnitude) { power_overflow() }
   negative ? -magnitude : magnitude
}

fn uint_power(int base, int exponent) int {
   mut int result = 1
   for(mut bit = bit_length(exponent) - 1 bit >= 0 bit -= 1){
      result = uint_power_step(result, result)
      if ((exponent >> bit) & 1) == 1 { result = uint_power_step(result, base) }
   }
   result
}

@inline
fn uint_power_step(int a, int b) int {
   def bool small = bit_length(a) + bit_length(b) <= 64
   if !small && less_unsigned(quotient_unsigned(-1, a), b) { power_overflow() }
   a * b
}

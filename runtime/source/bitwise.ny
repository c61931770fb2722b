;; The bit operators on values of unknown type: two's complement of unlimited width.

@inline
fn bit_and(any a, any b) any {
   if both_ints(a, b) { return as_int(a) & as_int(b) }
   bitwise_slowly(SYMBOL_AND, a, b)
}

@inline
fn bit_or(any a, any b) any {
   if both_ints(a, b) { return as_int(a) | as_int(b) }
   bitwise_slowly(SYMBOL_OR, a, b)
}

@inline
fn bit_xor(any a, any b) any {
   if both_ints(a, b) { return as_int(a) ^^ as_int(b) }
   bitwise_slowly(SYMBOL_XOR, a, b)
}

@noinline
fn bitwise_slowly(int symbol, any a, any b) any {
   if (is_bigint(a) || is_bigint(b)) && both_integers(a, b) {
      def bigint result = bigint_bitwise(symbol, integer_to_bigint(a), integer_to_bigint(b))
      return integer_result(result, a, b)
   }
   apply_declared(symbol, a, b)
}

@inline
fn bit_not(any a) any {
   if is_int(a) { return ~as_int(a) }
   bit_not_slowly(a)
}

@noinline
fn bit_not_slowly(any a) any {
   if !is_bigint(a) { unsupported_operand("~", a) }
   integer_result(bigint_subtract(bigint_from_int(-1), as_bigint(a)), a, a)
}

@inline
fn shift_left(any a, any b) any {
   if both_ints(a, b) && less_unsigned(as_int(b), 64) {
      def int shifted = as_int(a) << as_int(b)
      if (shifted >> as_int(b)) == as_int(a) { return shifted }
   }
   shift_left_slowly(a, b)
}

@noinline
fn shift_left_slowly(any a, any b) any {
   if !both_integers(a, b) { return apply_declared(SYMBOL_SHIFT_LEFT, a, b) }
   integer_result(bigint_shift_left(integer_to_bigint(a), shift_count(b)), a, b)
}

@inline
fn shift_right(any a, any b) any {
   if both_ints(a, b) && as_int(b) >= 0 { return as_int(a) >> int_min(as_int(b), 63) }
   shift_right_slowly(a, b)
}

@noinline
fn shift_right_slowly(any a, any b) any {
   if !both_integers(a, b) { return apply_declared(SYMBOL_SHIFT_RIGHT, a, b) }
   if !(is_bigint(a) || is_bigint(b)) { negative_shift() }
   integer_result(bigint_shift_right(integer_to_bigint(a), shift_count(b)), a, b)
}

fn shift_count(any integer) int {
   def int count = clamped_int(integer)
   if count < 0 { negative_shift() }
   count
}

fn negative_shift() never { panic_with_text("negative shift count") }

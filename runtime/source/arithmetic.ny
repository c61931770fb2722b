;; The arithmetic operators on values of unknown type. Integers are exact: a result that does not
;; fit an int leaves the fast path, and is computed again as a bigint.

@inline
fn add(any a, any b) any {
   if both_ints(a, b) {
      def int sum = as_int(a) + as_int(b)
      if ((as_int(a) ^^ sum) & (as_int(b) ^^ sum)) >= 0 { return sum }
   } elif is_float(a) && is_float(b) {
      return as_float(a) + as_float(b)
   }
   add_slowly(a, b)
}

@noinline
fn add_slowly(any a, any b) any {
   if has_floats() && float_operands(a, b) { return number_to_float(a) + number_to_float(b) }
   if is_str(a) && is_str(b) { return str_concat(as_str(a), as_str(b)) }
   if both_integers(a, b) {
      return integer_result(bigint_add(integer_to_bigint(a), integer_to_bigint(b)), a, b)
   }
   if (is_list(a) || is_tuple(a)) && is_list_or_tuple(b) {
      return in_kind_of(a, list_concat(items_as_list(a), items_as_list(b)))
   }
   if is_ptr(a) && is_int(b) { return as_ptr(a) + as_int(b) }
   if is_int(a) && is_ptr(b) { return as_ptr(b) + as_int(a) }
   apply_declared(SYMBOL_ADD, a, b)
}

@inline
fn subtract(any a, any b) any {
   if both_ints(a, b) {
      def int difference = as_int(a) - as_int(b)
      if ((as_int(a) ^^ as_int(b)) & (as_int(a) ^^ difference)) >= 0 { return difference }
   } elif is_float(a) && is_float(b) {
      return as_float(a) - as_float(b)
   }
   subtract_slowly(a, b)
}

@noinline
fn subtract_slowly(any a, any b) any {
   if has_floats() && float_operands(a, b) { return number_to_float(a) - number_to_float(b) }
   if both_integers(a, b) {
      return integer_result(bigint_subtract(integer_to_bigint(a), integer_to_bigint(b)), a, b)
   }
   if is_ptr(a) && is_int(b) { return as_ptr(a) - as_int(b) }
   if is_ptr(a) && is_ptr(b) { return ptr_to_int(as_ptr(a)) - ptr_to_int(as_ptr(b)) }
   apply_declared(SYMBOL_SUBTRACT, a, b)
}

@inline
fn multiply(any a, any b) any {
   if both_ints(a, b) {
      if product_surely_fits(as_int(a), as_int(b)) { return as_int(a) * as_int(b) }
   } elif is_float(a) && is_float(b) {
      return as_float(a) * as_float(b)
   }
   multiply_slowly(a, b)
}

@noinline
fn multiply_slowly(any a, any b) any {
   if has_floats() && float_operands(a, b) { return number_to_float(a) * number_to_float(b) }
   if both_integers(a, b) {
      return integer_result(bigint_multiply(integer_to_bigint(a), integer_to_bigint(b)), a, b)
   }
   def any repeated = is_integer(a) ? b : a
   def any times = is_integer(a) ? a : b
   if is_integer(times) {
      if is_str(repeated) { return str_repeat(as_str(repeated), clamped_int(times)) }
      if is_list(repeated) || is_tuple(repeated) {
         return in_kind_of(repeated, list_repeat(items_as_list(repeated), clamped_int(times)))
      }
   }
   apply_declared(SYMBOL_MULTIPLY, a, b)
}

@inline
fn divide(any a, any b) any {
   if both_ints(a, b) {
      if as_int(b) > 0 { return quotient(as_int(a), as_int(b)) }
   } elif is_float(a) && is_float(b) {
      return float_divide(as_float(a), as_float(b))
   }
   divide_slowly(a, b)
}

@noinline
fn divide_slowly(any a, any b) any {
   if has_floats() && float_operands(a, b) {
      return float_divide(number_to_float(a), number_to_float(b))
   }
   if both_ints(a, b) && as_int(a) != MIN_INT { return int_divide(as_int(a), as_int(b)) }
   if both_integers(a, b) {
      return integer_result(bigint_quotient(integer_to_bigint(a), integer_to_bigint(b)), a, b)
   }
   apply_declared(SYMBOL_DIVIDE, a, b)
}

@inline
fn modulo(any a, any b) any {
   if both_ints(a, b) { return int_modulo(as_int(a), as_int(b)) }
   modulo_slowly(a, b)
}

@noinline
fn modulo_slowly(any a, any b) any {
   if has_floats() && float_operands(a, b) {
      return float_modulo(number_to_float(a), number_to_float(b))
   }
   if (is_bigint(a) || is_bigint(b)) && both_integers(a, b) {
      return integer_result(bigint_modulo(integer_to_bigint(a), integer_to_bigint(b)), a, b)
   }
   apply_declared(SYMBOL_MODULO, a, b)
}

fn power(any a, any b) any {
   if both_integers(a, b) && clamped_int(b) >= 0 { return integer_power(a, b) }
   if is_number(a) && is_number(b) { return float_power(number_to_float(a), number_to_float(b)) }
   apply_declared(SYMBOL_POWER, a, b)
}

fn integer_power(any a, any b) any {
   mut int exponent = clamped_int(b)
   if both_ints(a, b) && exponent < 64 && bit_length(int_magnitude(as_int(a))) * exponent < 64 {
      return int_power(as_int(a), exponent)
   }
   ;; Only 0, 1 and -1 survive an exponent that was clamped, and for them its parity is enough.
   if is_bigint(b) && !bigint_bit(as_bigint(b), 0) { exponent = exponent & ~1 }
   integer_result(bigint_power(integer_to_bigint(a), exponent), a, b)
}

@inline
fn negate(any a) any {
   if is_int(a) {
      if as_int(a) != MIN_INT { return -as_int(a) }
   } elif is_float(a) {
      return -as_float(a)
   }
   negate_slowly(a)
}

@noinline
fn negate_slowly(any a) any {
   if !is_integer(a) { unsupported_operand("-", a) }
   integer_result(bigint_negate(integer_to_bigint(a)), a, a)
}

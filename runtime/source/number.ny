;; Conversions between the three kinds of number.

fn number_to_float(any n) f64 {
   if is_float(n) { return as_float(n) }
   if is_bigint(n) { return bigint_to_float(as_bigint(n)) }
   f64(as_int(n))
}

@noinline
fn integer_to_bigint(any n) bigint { is_bigint(n) ? as_bigint(n) : bigint_from_int(as_int(n)) }

;; The int nearest to an integer.
@noinline
fn clamped_int(any integer) int {
   if !is_bigint(integer) { return as_int(integer) }
   def bigint n = as_bigint(integer)
   if bigint_fits_int(n) { return bigint_low_bits(n) }
   n.negative ? MIN_INT : MAX_INT
}

fn from_u64(int bits) any {
   if bits >= 0 { return bits }
   bigint_from_bits(bits, false)
}

fn bigint_narrow(bigint n) any {
   if bigint_fits_int(n) { return bigint_low_bits(n) }
   bigint_marked(n, false)
}

;; The same number as one that was made a bigint on purpose, and so stays one however small.
fn bigint_keep(bigint n) bigint { bigint_marked(n, true) }

@noinline
fn bigint_marked(bigint n, bool deliberate) bigint {
   if n.deliberate == deliberate { return n }
   def bigint marked = bigint_from_limbs(n.limbs, n.start, n.size, n.negative)
   marked.deliberate = deliberate
   marked
}

@noinline
fn is_deliberate(any n) bool { is_bigint(n) && as_bigint(n).deliberate }

;; What a program gets as the result of an operator on the integers `a` and `b`.
fn integer_result(bigint result, any a, any b) any {
   if is_deliberate(a) || is_deliberate(b) { return bigint_keep(result) }
   bigint_narrow(result)
}

fn bigint_literal(str decimal) any {
   def bool negative = str_byte(decimal, 0) == CHAR_MINUS
   def bigint magnitude = parse_digits(decimal, negative ? 1 : 0, str_size(decimal), 10)
   bigint_narrow(with_sign(magnitude, negative))
}

;; Algorithms on exact integers. They compute on `any`, where a number is an int while it fits, so
;; small arguments need no allocation.

use std.core.str as text

;; The value of a sign-less run of digits, or 0 if it is empty or holds anything else.
fn from_digits(str digits, int radix) bigint {
   for offset in range(digits.len) {
      if text._digit_value(rt.str_byte(digits, offset)) >= radix { return keep(0) }
   }
   digits == "" ? keep(0) : rt.bigint_keep(rt.bigint_parse(digits, radix))
}

fn from_value(any x) bigint {
   if rt.is_integer(x) { return keep(x) }
   if rt.is_float(x) { return rt.bigint_keep(rt.bigint_from_float(rt.as_float(x))) }
   if !rt.is_str(x) { rt.wrong_kind("bigint", "a number or a string", x) }
   def str written = rt.as_str(x)
   written.startswith("-") ? -from_digits(written[1:], 10) : from_digits(written, 10)
}

;; As `from_value`, but a string is trimmed and may be hexadecimal after `0x`.
fn from_value_or_hex(any x) bigint {
   if !rt.is_str(x) { return from_value(x) }
   def str written = rt.as_str(x).strip().lower()
   if written.startswith("0x") { return from_digits(written[2:], 16) }
   if written.startswith("-0x") { return -from_digits(written[3:], 16) }
   from_value(written)
}

fn keep(any n) bigint { rt.bigint_keep(rt.expect_bigint(n, "bigint")) }

fn exact(any x) any { rt.is_int(x) ? x : rt.bigint_narrow(from_value(x)) }

fn exact_or_hex(any x) any { rt.is_int(x) ? x : rt.bigint_narrow(from_value_or_hex(x)) }

fn to_text(bigint n, int radix) str {
   def rt.Text digits = rt.text_new()
   rt.text_bigint(digits, n, radix)
   rt.text_finish(digits)
}

fn bit_length(any n) int { rt.bigint_bit_length(rt.expect_bigint(n, "bigint")) }

;; The remainder that is not negative; 0 if `m` is 0.
fn residue(any a, any m) any {
   if m == 0 { return 0 }
   def any rest = a % abs(m)
   rest < 0 ? rest + abs(m) : rest
}

fn gcd(any a, any b) any {
   a, b = abs(a), abs(b)
   while b != 0 { a, b = b, a % b }
   a
}

fn lcm(any a, any b) any { a == 0 || b == 0 ? 0 : abs(a / gcd(a, b) * b) }

;; `[g, x, y]` with `a * x + b * y == g`, by the extended algorithm of Euclid.
fn extended_gcd(any a, any b) list {
   mut any x = 1
   mut any next_x = 0
   mut any y = 0
   mut any next_y = 1
   while b != 0 {
      def any q = a / b
      a, b = b, a - q * b
      x, next_x = next_x, x - q * next_x
      y, next_y = next_y, y - q * next_y
   }
   a < 0 ? [-a, -x, -y] : [a, x, y]
}

fn inverse(any a, any m) any {
   def [divisor, x] = extended_gcd(residue(a, m), abs(m))
   divisor == 1 ? residue(x, m) : 0
}

fn power(any a, any exponent, any m) any {
   if m == 0 { return 0 }
   def any modulus = abs(m)
   def any base = exponent < 0 ? inverse(a, m) : residue(a, m)
   def bigint bits = rt.expect_bigint(exponent, "bigint")
   mut any result = 1 % modulus
   for position in range(rt.bigint_bit_length(bits) - 1, -1, -1) {
      result = result * result % modulus
      if rt.bigint_bit(bits, position) { result = result * base % modulus }
   }
   result
}

;; The root of an `n` that is not negative, rounded down, by Newton's method from above.
fn root(any n, int degree) any {
   def int bits = bit_length(n)
   if bits <= degree { return min(n, 1) }
   def any one = 1
   mut any guess = one << ((bits + degree - 1) / degree)
   while true {
      def any better = (guess * (degree - 1) + n / (guess ^ (degree - 1))) / degree
      if better >= guess { break }
      guess = better
   }
   guess
}

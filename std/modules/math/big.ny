;; Integers of any size. A `bigint` made here stays one, however small it gets. Every function also
;; takes ints and decimal strings.

use std.internal.integers as integers
use std.math.random as random

fn bigint(any x = 0) bigint {
   "A number as a bigint. A string must be an optional `-` and decimal digits, or it gives 0."
   integers.from_value(x)
}

fn bigint_from_int(any n) bigint {
   "The same as `bigint`."
   bigint(n)
}

fn bigint_from_str(any s) bigint {
   "The same as `bigint`."
   bigint(s)
}

@method(bigint, name = clone)
fn bigint_clone(any a) bigint {
   "The same as `bigint`: a bigint never changes."
   bigint(a)
}

fn is_bigint(any x) bool {
   "Whether `x` is a bigint. An int is not."
   rt.is_bigint(x)
}

@method(bigint, name = str)
fn bigint_to_str(any a) str {
   "The decimal digits, after `-` if `a` is negative."
   integers.to_text(bigint(a), 10)
}

@method(bigint, name = int)
fn bigint_to_int(any a) int {
   "The int of the same value. Panics if there is none."
   def bigint n = bigint(a)
   if !rt.bigint_fits_int(n) { panic("bigint_to_int overflow: the value needs more than 64 bits") }
   rt.bigint_low_bits(n)
}

@method(bigint, name = add)
fn bigint_add(any a, any b) bigint {
   "The sum."
   rt.bigint_keep(rt.bigint_add(bigint(a), bigint(b)))
}

@method(bigint, name = sub)
fn bigint_sub(any a, any b) bigint {
   "The difference."
   rt.bigint_keep(rt.bigint_subtract(bigint(a), bigint(b)))
}

@method(bigint, name = mul)
fn bigint_mul(any a, any b) bigint {
   "The product."
   rt.bigint_keep(rt.bigint_multiply(bigint(a), bigint(b)))
}

@method(bigint, name = div)
fn bigint_div(any a, any b) bigint {
   "The quotient, cut toward zero. Panics if `b` is 0."
   rt.bigint_keep(rt.bigint_quotient(bigint(a), bigint(b)))
}

@method(bigint, name = rem)
fn bigint_mod(any a, any b) bigint {
   "The remainder with the sign of `b`. Panics if `b` is 0."
   rt.bigint_keep(rt.bigint_modulo(bigint(a), bigint(b)))
}

fn bigint_divmod(any a, any b) list {
   "`[q, r]`, where `r` is `bigint_mod(a, b)` and `q * b + r == a`."
   def bigint rest = bigint_mod(a, b)
   [bigint_div(bigint_sub(a, rest), b), rest]
}

@method(bigint, name = pow)
@method(bigint, name = pow_int)
fn bigint_pow(any a, any n) bigint {
   "`a` to the power `n`. Panics if `n` is negative."
   if bigint(n) < 0 { panic("bigint_pow: negative exponent") }
   bigint(bigint(a) ^ integers.exact(n))
}

@method(bigint, name = neg)
fn bigint_neg(any a) bigint {
   "`-a`."
   rt.bigint_keep(rt.bigint_negate(bigint(a)))
}

@method(bigint, name = abs)
fn bigint_abs(any a) bigint {
   "`a` without its sign."
   rt.bigint_keep(rt.bigint_abs(bigint(a)))
}

@method(bigint, name = cmp)
fn bigint_cmp(any a, any b) int {
   "-1, 0 or 1 as `a` is less than, equal to or greater than `b`."
   rt.bigint_compare(bigint(a), bigint(b))
}

@method(bigint, name = eq)
fn bigint_eq(any a, any b) bool {
   "`a == b`, as bigints."
   bigint_cmp(a, b) == 0
}

@method(bigint, name = ne)
fn bigint_neq(any a, any b) bool {
   "`a != b`, as bigints."
   bigint_cmp(a, b) != 0
}

@method(bigint, name = lt)
fn bigint_lt(any a, any b) bool {
   "`a < b`, as bigints."
   bigint_cmp(a, b) < 0
}

@method(bigint, name = le)
fn bigint_le(any a, any b) bool {
   "`a <= b`, as bigints."
   bigint_cmp(a, b) <= 0
}

@method(bigint, name = gt)
fn bigint_gt(any a, any b) bool {
   "`a > b`, as bigints."
   bigint_cmp(a, b) > 0
}

@method(bigint, name = ge)
fn bigint_ge(any a, any b) bool {
   "`a >= b`, as bigints."
   bigint_cmp(a, b) >= 0
}

fn bigint_lshift(any a, any n) bigint {
   "`a` times 2 to the power `n`. Panics if `n` is negative."
   bigint(a) << bigint_to_int(n)
}

fn bigint_or(any a, any b) bigint {
   "The bitwise or, in two's complement."
   rt.bigint_keep(rt.bigint_or(bigint(a), bigint(b)))
}

@method(bigint, name = xor)
fn bigint_xor(any a, any b) bigint {
   "The bitwise exclusive or, in two's complement."
   rt.bigint_keep(rt.bigint_xor(bigint(a), bigint(b)))
}

@method(bigint, name = bits)
@method(bigint, name = bit_length)
fn bigint_bit_length(any a) int {
   "The number of bits in the magnitude; 0 for zero."
   rt.bigint_bit_length(bigint(a))
}

fn bigint_popcount(any a) int {
   "The number of one bits in the magnitude."
   rt.bigint_count_ones(bigint(a))
}

fn bigint_nth_root(any a, any n) bigint {
   "The `n`th root, cut toward zero, with the sign of `a`; 0 if `n` is not positive."
   def int degree = bigint_to_int(n)
   if degree <= 0 { return bigint(0) }
   def any value = integers.exact(a)
   def any root = integers.root(abs(value), degree)
   bigint(value < 0 ? -root : root)
}

fn bigint_random_bits(any k) bigint {
   "A random number below 2 to the power `k`; 0 if `k` is not positive. Not for cryptography."
   def int bits = max(bigint_to_int(k), 0)
   def bytes raw = bytes(bits / 8 + 1)
   for at in range(raw.len) { raw[at] = random.rand() }
   raw[0] = raw[0] & ((1 << (bits % 8)) - 1)
   raw.long
}

fn bigint_random(any n) bigint {
   "A random number from 0 to `n - 1`; 0 if `n` is not positive. Not for cryptography."
   def bigint bound = bigint(n)
   if bound <= 0 { return bigint(0) }
   mut bigint drawn = bound
   while drawn >= bound { drawn = bigint_random_bits(rt.bigint_bit_length(bound)) }
   drawn
}

;; Number theory. Arguments go through `Z`, and numbers in results are bigints unless typed `int`.

use std.math.big *
use std.math.nt (Z as ZZ, Z as Int, Z as Integer, Z as nt_bigint, xgcd as egcd)
use std.internal.binary as binary
use std.internal.integers as integers
use std.internal.primes as primes

fn Z(any x = 0) bigint {
   "A number as a bigint. A string is trimmed, and may be hexadecimal after `0x` or `-0x`."
   integers.from_value_or_hex(x)
}

fn _exact(any x) any { integers.exact_or_hex(x) }

;; Divisibility and modular arithmetic

@method(bigint, int)
fn gcd(any a, any b) bigint {
   "The greatest common divisor, never negative."
   Z(integers.gcd(_exact(a), _exact(b)))
}

@method(bigint, int)
fn lcm(any a, any b) bigint {
   "The least common multiple, never negative."
   Z(integers.lcm(_exact(a), _exact(b)))
}

@method(bigint, int)
fn mod(any a, any m) bigint {
   "The remainder that is not negative; 0 if `m` is 0."
   Z(integers.residue(_exact(a), _exact(m)))
}

@method(bigint, int)
fn xgcd(any a, any b) list {
   "`[g, x, y]`, where `g` is the greatest common divisor and `a * x + b * y == g`."
   integers.extended_gcd(_exact(a), _exact(b)).map(Z)
}

@method(bigint, int, name = invmod)
fn inverse_mod(any a, any m) bigint {
   "The `x` below `m` for which `a * x` is 1 modulo `m`; 0 if there is none."
   Z(integers.inverse(_exact(a), _exact(m)))
}

@method(bigint, name = divmod)
fn _divmod(bigint a, any b) list {
   "The same as `bigint_divmod`."
   bigint_divmod(a, Z(b))
}

@method(bigint, int, name = powmod)
fn power_mod(any a, any e, any m) bigint {
   "`a` to the power `e`, modulo `m`. A negative `e` raises the inverse of `a`."
   Z(integers.power(_exact(a), _exact(e), _exact(m)))
}

fn mod_add(any a, any b, any m) bigint {
   "`a + b` modulo `m`."
   mod(_exact(a) + _exact(b), m)
}

fn mod_sub(any a, any b, any m) bigint {
   "`a - b` modulo `m`."
   mod(_exact(a) - _exact(b), m)
}

fn mod_mul(any a, any b, any m) bigint {
   "`a * b` modulo `m`."
   mod(_exact(a) * _exact(b), m)
}

fn crt(seq remainders, seq moduli) any {
   "The least number from 0 up that leaves each remainder by its modulus; nil if there is none."
   if count(remainders) != count(moduli) { return nil }
   mut any solution = 0
   mut any period = 1
   for given, index in moduli {
      def any modulus = abs(_exact(given))
      def any gap = _exact(remainders[index]) - solution
      def [shared, x] = integers.extended_gcd(period, modulus)
      if modulus == 0 || gap % shared != 0 { return nil }
      solution += period * integers.residue(gap / shared * x, modulus / shared)
      period *= modulus / shared
   }
   Z(solution)
}

fn jacobi(any a, any n) int {
   "The Jacobi symbol: -1, 0 or 1. It is 0 unless `n` is odd and positive."
   def any modulus = _exact(n)
   modulus > 0 && modulus % 2 == 1 ? primes.jacobi(_exact(a), modulus) : 0
}

fn legendre(any a, any p) int {
   "1 if `a` is a square modulo the prime `p`, -1 if it is not, and 0 if `p` divides it."
   _exact(p) == 2 ? int(mod(a, 2)) : jacobi(a, p)
}

@method(bigint, int, name = sqrt_mod)
fn tonelli_shanks(any a, any p) bigint {
   "A square root of `a` modulo the prime `p`; -1 if there is none, or if `p` is no prime."
   Z(is_prime(p) ? primes.square_root(_exact(a), _exact(p)) : -1)
}

@method(bigint, int, name = quadratic_roots_mod)
fn mod_quadratic_roots_prime(any a, any b, any c, any p) list {
   "The distinct roots of `a * x^2 + b * x + c` modulo the prime `p`."
   a, b, c, p = mod(a, p), mod(b, p), mod(c, p), Z(p)
   if p == 2 { return [Z(0), Z(1)].filter(fn(bigint x) bool { ((a + b) * x + c) % 2 == 0 }) }
   if a == 0 { return b == 0 ? [] : [mod(-c * inverse_mod(b, p), p)] }
   def bigint root = tonelli_shanks(b * b - 4 * a * c, p)
   if root < 0 { return [] }
   def bigint scale = inverse_mod(2 * a, p)
   def list roots = [mod((root - b) * scale, p)]
   root == 0 ? roots : roots.append(mod((-root - b) * scale, p))
}

;; Primes

@method(bigint, int)
fn is_prime(any n) bool {
   "Whether `n` is prime: certainly up to 81 bits, and by a strong probable-prime test beyond."
   primes.is_prime(_exact(n))
}

@method(bigint, int)
fn next_prime(any n) bigint {
   "The least prime above `n`."
   Z(primes.after(_exact(n)))
}

@method(bigint, int)
fn prev_prime(any n) bigint {
   "The greatest prime below `n`; 0 if there is none."
   mut any candidate = _exact(n) - 1
   while candidate >= 2 && !primes.is_prime(candidate) { candidate -= 1 }
   Z(candidate >= 2 ? candidate : 0)
}

fn prime(any i) bigint {
   "The prime that has `i` primes below it: `prime(0)` is 2."
   mut any found = 2
   for _ in range(_exact(i)) { found = primes.after(found) }
   Z(found)
}

fn prime_range(any lo, any hi) list {
   "The primes from `lo` up to but not including `hi`."
   def any stop = _exact(hi)
   def list found = []
   for(mut any n = max(_exact(lo), 2) n < stop n += 1){
      if primes.is_prime(n) { found.append(Z(n)) }
   }
   found
}

fn primes_first_n(any n) list {
   "The first `n` primes."
   def list found = []
   mut any latest = 1
   for _ in range(_exact(n)) {
      latest = primes.after(latest)
      found.append(Z(latest))
   }
   found
}

fn _factors(any n) list { primes.factor(abs(_exact(n))) }

@method(bigint, int)
fn factor(any n) list {
   "A `[prime, exponent]` list for each prime that divides `n`, ascending; none for 0 and 1."
   _factors(n).map(fn(list power) list { [Z(power[0]), power[1]] })
}

fn divisors(any n) list {
   "The positive divisors of `n`, ascending; none for 0."
   if _exact(n) == 0 { return [] }
   def list found = [1]
   for power in _factors(n) {
      ;; Each pass reads the divisors that the one before it added.
      for index in range(found.len * power[1]) { found.append(found[index] * power[0]) }
   }
   found.sort().map(Z)
}

fn _totient_of_power(any p, int exponent) any { (p ^ (exponent - 1)) * (p - 1) }

@method(bigint, int, name = phi)
fn euler_phi(any n) bigint {
   "How many numbers from 1 to `n` share no factor with it; 0 if `n` is not positive."
   if _exact(n) <= 0 { return Z(0) }
   mut any product = 1
   for power in _factors(n) { product *= _totient_of_power(power[0], power[1]) }
   Z(product)
}

fn carmichael_lambda(any n) bigint {
   "The least exponent that takes every unit modulo `n` to 1; 0 if `n` is not positive."
   if _exact(n) <= 0 { return Z(0) }
   mut any multiple = 1
   for power in _factors(n) {
      def [p, exponent] = power
      def any totient = _totient_of_power(p, exponent)
      multiple = integers.lcm(multiple, p == 2 && exponent > 2 ? totient / 2 : totient)
   }
   Z(multiple)
}

fn moebius(any n) int {
   "0 if a square divides `n`; else 1 for an even number of prime factors and -1 for an odd one."
   if _exact(n) <= 0 { return 0 }
   mut int sign = 1
   for power in _factors(n) {
      if power[1] > 1 { return 0 }
      sign = -sign
   }
   sign
}

;; Roots and fractions

@method(bigint, name = sqrt)
fn isqrt(any n) bigint {
   "The square root, rounded down; 0 below zero."
   Z(integers.root(max(_exact(n), 0), 2))
}

@method(bigint)
fn nth_root(any n, any k) bigint {
   "The `k`th root, cut toward zero; 0 if `k` is not positive."
   bigint_nth_root(Z(n), Z(k))
}

fn is_perfect_square(any n) bool {
   "Whether `n` is the square of an integer."
   def bigint root = isqrt(n)
   root * root == Z(n)
}

fn is_square(any n) int {
   "1 if `n` is the square of an integer, else 0."
   is_perfect_square(n) ? 1 : 0
}

@method(bigint, int, name = bitlen)
fn bit_length(any n) int {
   "The number of bits in the magnitude; 0 for zero."
   bigint_bit_length(Z(n))
}

fn continued_fraction(any p, any q) list {
   "The terms of the continued fraction of `p / q`."
   def list terms = []
   p, q = Z(p), Z(q)
   while q != 0 {
      def [term, rest] = bigint_divmod(p, q)
      terms.append(term)
      p, q = q, rest
   }
   terms
}

fn cf_convergents(seq terms) list {
   "A `[numerator, denominator]` list for each prefix of a continued fraction."
   def list convergents = []
   mut list before = [0, 1]
   mut list latest = [1, 0]
   for term in terms {
      def list next = [Z(term) * latest[0] + before[0], Z(term) * latest[1] + before[1]]
      convergents.append(next)
      before, latest = latest, next
   }
   convergents
}

;; Bytes and hexadecimal

fn long_to_bytes(any n, int length = 0) list {
   "The magnitude as a big-endian byte list, with zeros in front up to `length`; `[0]` for zero."
   binary.magnitude_bytes(Z(n), max(length, 1))
}

fn bigint_to_bytes(any n) list {
   "The same as `long_to_bytes`."
   long_to_bytes(n)
}

fn int_to_bytes(any n) list {
   "The same as `long_to_bytes`."
   long_to_bytes(n)
}

fn bytes_to_long(any xs) bigint {
   "A byte list, string or bytes as an unsigned big-endian number."
   binary.to_bigint(xs)
}

fn bytes_to_bigint(any xs) bigint {
   "The same as `bytes_to_long`."
   binary.to_bigint(xs)
}

@method(bigint, name = hex)
fn bigint_to_hex(any n) str {
   "The hexadecimal digits in lower case, with no prefix."
   integers.to_text(Z(n), 16)
}

fn hex_to_bigint(str s) bigint {
   "Reads hexadecimal digits in either case, with or without `-` and `0x`. Other text gives 0."
   def str written = s.strip().lower()
   def bool negative = written.startswith("-")
   def str unsigned = negative ? written[1:] : written
   def bigint magnitude = Z(unsigned.startswith("0x") ? unsigned : "0x" + unsigned)
   negative ? -magnitude : magnitude
}

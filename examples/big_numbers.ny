;; Exact arithmetic: untyped integers grow as needed, so none of this can overflow.
use std.core
use std.math.nt as nt

struct Fraction { integer top, integer bottom }

fn gcd(a, b) { b == 0 ? abs(a) : gcd(b, a % b) }

fn fraction(top, bottom = 1) Fraction {
   if bottom == 0 { panic("a fraction cannot be over zero") }
   def common = bottom < 0 ? -gcd(top, bottom) : gcd(top, bottom)
   Fraction(top / common, bottom / common)
}

impl Fraction {
   fn plus(self a, self b) self {
      fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom)
   }
   fn minus(self a, self b) self { a + Fraction(-b.top, b.bottom) }
   fn times(self a, self b) self { fraction(a.top * b.top, a.bottom * b.bottom) }
   fn text(self f) str { f.bottom == 1 ? str(f.top) : f"{f.top}/{f.bottom}" }

   operator + self: self = plus
   operator - self: self = minus
   operator * self: self = times
}

fn heading(title) {
   print()
   print(title)
   print("=" * title.len)
}

;; The algorithm of Akiyama and Tanigawa.
fn bernoulli(n) {
   def row = []
   for m in 0..n {
      row.append(fraction(1, m + 1))
      for j in range(m, 0, -1) { row[j - 1] = fraction(j) * (row[j - 1] - row[j]) }
   }
   row[0]
}

;; The arc tangent of 1/x, times `unit`.
fn arctan_of_inverse(x, unit) {
   mut power = unit / x
   mut total = 0
   for(mut k = 0 power > 0 ++k){
      def term = power / (2 * k + 1)
      total += k % 2 == 0 ? term : -term
      power /= x * x
   }
   total
}

;; Machin's formula, with ten spare digits to absorb the rounding.
fn pi_digits(places) {
   def unit = 10 ^ (places + 10)
   def scaled = 16 * arctan_of_inverse(5, unit) - 4 * arctan_of_inverse(239, unit)
   str(scaled)[1:places + 1]
}

;; Gives the numbers `n` and `n + 1` of Fibonacci, by doubling.
fn fibonacci_pair(n) {
   if n == 0 { return (0, 1) }
   def [a, b] = fibonacci_pair(n / 2)
   def even = a * (2 * b - a)
   def odd = a * a + b * b
   n % 2 == 0 ? (even, odd) : (odd, even + odd)
}

;; The test of Lucas and Lehmer, for an odd prime `p`.
fn is_mersenne_exponent(p) {
   def candidate = 2 ^ p - 1
   mut s = 4
   for _ in range(p - 2) { s = (s * s + candidate - 2) % candidate }
   s == 0
}

fn abbreviated(n) {
   def digits = str(n)
   digits.len <= 40 ? digits : f"{digits[:15]}...{digits[-15:]} ({digits.len} digits)"
}

fn factored(n) {
   nt.factor(n).map(fn(pair) { pair[1] == 1 ? str(pair[0]) : pair.join("^") }).join(" * ")
}

;; Textbook RSA with a tiny key: arithmetic, not security.
fn rsa_round_trip(message) {
   def p = nt.next_prime(10 ^ 30)
   def q = nt.next_prime(3 * 10 ^ 31)
   def secret = nt.inverse_mod(65537, nt.lcm(p - 1, q - 1))
   def cipher = nt.power_mod(message.long, 65537, p * q)
   print("cipher:", cipher.hex)
   print("plain: ", nt.power_mod(cipher, secret, p * q).bytes.map(chr).join())
}

print("100! =", abbreviated(range(1, 101).reduce(1, mul)))
print("F(5000) =", abbreviated(fibonacci_pair(5000)[0]))

heading("Pi")
for line, i in pi_digits(150).chunk(50) { print(i == 0 ? "3." : "  ", line.chunk(10).join(" ")) }

heading("Fractions")
print("H(50) =", (1..50).map(fn(n) { fraction(1, n) }).reduce(fraction(0), add).text())
for n in [2, 12, 40] { print(f"B({n}) = {bernoulli(n).text()}") }

heading("Primes")
print("Mersenne exponents:", (3..130).filter(nt.is_prime).filter(is_mersenne_exponent))
for n in [720720, 2 ^ 32 + 1, 2 ^ 67 - 1] { print(n, "=", factored(n)) }

heading("RSA")
rsa_round_trip("meet at noon")

;; std.math.nt, mostly against definitions that are computed the slow way.
use std.math.nt as nt
use "./lib/checks.ny"

fn coprimes(n) { range(1, n + 1).filter(fn(k) { nt.gcd(k, n) == 1 }) }
fn slow_divisors(n) { range(1, n + 1).filter(fn(k) { n % k == 0 }) }
fn slow_lambda(n) {
   mut e = 1
   while coprimes(n).count_if(fn(k) { nt.power_mod(k, e, n) != 1 % n }) > 0 { e += 1 }
   e
}
fn exceptions(numbers, holds) { numbers.filter(fn(n) { !holds(n) }) }

shows(exceptions(1..40, fn(n) { nt.divisors(n) == slow_divisors(n) }), "[]")
shows(exceptions(1..40, fn(n) { nt.is_prime(n) == (slow_divisors(n).len == 2) }), "[]")
shows(exceptions(1..24, fn(n) { nt.euler_phi(n) == coprimes(n).len }), "[]")
shows(exceptions([1, 2, 4, 8, 9, 15, 16], fn(n) { nt.carmichael_lambda(n) == slow_lambda(n) }),
   "[]")
shows(exceptions(2..30, fn(n) { sum(nt.divisors(n).map(nt.moebius)) == 0 }), "[]")
for p in [2, 3, 17] {
   def squares = set(range(p).map(fn(x) { x * x % p }))
   shows(exceptions(range(p), fn(a) { squares.contains(a) == (nt.legendre(a, p) >= 0) }), "[]")
   shows(exceptions(squares.values(), fn(a) { nt.tonelli_shanks(a, p).powmod(2, p) == a }), "[]")
}
shows([nt.jacobi(2, 15), nt.jacobi(7, 15), nt.jacobi(1, 4), nt.tonelli_shanks(4, 9)],
   "[1, -1, 0, -1]")
shows([[1, 1, 0, 2], [0, 2, 1, 7], [1, 2, 1, 7], [0, 0, 1, 7]].map(fn(k) {
   nt.mod_quadratic_roots_prime(k[0], k[1], k[2], k[3])
}), "[[0, 1], [3], [6], []]")

shows([3825123056546413051, 2 ^ 61 - 1, 2 ^ 89 - 1, 1009 * 1013].map(nt.is_prime),
   "[false, true, true, false]")
shows([nt.factor(1009 ^ 3 * 1013), nt.factor(0), nt.factor(1009 * 1009)],
   "[[[1009, 3], [1013, 1]], [], [[1009, 2]]]")
shows([nt.next_prime(2), nt.prev_prime(-1), nt.prime(4), nt.prime_range(-5, 7),
   nt.primes_first_n(0)],
   "[3, 0, 11, [2, 3, 5], []]")

shows([nt.Z, nt.ZZ, nt.Int, nt.Integer, nt.nt_bigint].map(fn(f) { f(" -0X1f ") }),
   "[-31, -31, -31, -31, -31]")
shows([nt.lcm("0x4", 6), nt.mod(-1, 5), nt.xgcd(4, 6), nt.egcd(1, 1), nt.inverse_mod(2, 5)],
   "[12, 4, [2, -1, 1], [1, 0, 1], 3]")
shows([nt.mod_add, nt.mod_sub, nt.mod_mul, nt.power_mod].map(fn(f) { f(3, -2, 7) }), "[1, 5, 1, 4]")
shows([nt.crt([], []), nt.crt([1], []), nt.crt([1], [0]), nt.crt([-1, -1], [4, 6])],
   "[0, nil, nil, 11]")
shows([nt.isqrt(-1), nt.nth_root(26, 3), nt.is_perfect_square(0), nt.is_square(-1),
   nt.bit_length(-4)],
   "[0, 2, true, 0, 3]")
shows([nt.continued_fraction(-7, 3), nt.cf_convergents([-3, 1, 2]).last()], "[[-3, 1, 2], [-7, 3]]")
shows([nt.long_to_bytes(256, 1), nt.bigint_to_bytes(0), nt.int_to_bytes(1)], "[[1, 0], [0], [1]]")
shows([nt.bytes_to_long("a"), nt.bytes_to_bigint([1, 1]), nt.bigint_to_hex(-255)],
   '[97, 257, "-ff"]')
shows(["-0xFF", "fF", "0xg", ""].map(nt.hex_to_bigint), "[-255, 255, 0, 0]")
shows([12.factor, 12.phi, 7.is_prime, 3.invmod(7), 255.bitlen, nt.Z(7).divmod(-2)],
   "[[[2, 2], [3, 1]], 4, true, 5, 8, [-4, -1]]")
finish()

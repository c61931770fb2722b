;; std.math.big and std.math.integer: results stay bigints, and signs follow the manual.
use std.math.big
use std.math.integer as zz
use "./lib/checks.ny"

def binary = [bigint_add, bigint_sub, bigint_mul, bigint_div, bigint_mod, bigint_or, bigint_xor]
shows(binary.map(fn(f) { f("-7", 2) }), "[-5, -9, -14, -3, 1, -5, -5]")
shows(binary.map(fn(f) { type(f(7, 2)) }) |> set, '{"bigint"}')
def unary = [bigint, bigint_from_int, bigint_from_str, bigint_clone, bigint_neg, bigint_abs]
shows(unary.map(fn(f) { f(-2) + 0 }).filter(is_bigint), "[-2, -2, -2, -2, 2, 2]")
shows(["-", "+1", " 1", "1.0", "-0", "007", 2.9].map(bigint), "[0, 0, 0, 0, 0, 7, 2]")
fails("bigint expects", fn() { bigint([1]) })
def grown = opaque(2 ^ 64)
shows([type(bigint(grown) - grown), type(grown - grown)], '["bigint", "int"]')

def orders = [bigint_eq, bigint_neq, bigint_lt, bigint_le, bigint_gt, bigint_ge, bigint_cmp]
shows(orders.map(fn(f) { f("9", "10") }), "[false, true, true, true, false, false, -1]")
shows([bigint_to_str(-12), bigint_to_int("-9223372036854775808")], '["-12", -9223372036854775808]')
fails("overflow", fn() { bigint_to_int("9223372036854775808") })
shows([bigint_divmod(7, -2), bigint_pow(-2, 3), bigint_pow(0, 0), bigint_lshift(-1, 64)],
   "[[-4, -1], -8, 1, -18446744073709551616]")
fails("negative shift", fn() { bigint_lshift(1, -1) })
shows([bigint_bit_length(-256), bigint_popcount(-7)], "[9, 3]")
shows([1, 2, 3, 64, 65, 999, 0].map(fn(n) { bigint_nth_root(2 ^ 64, n) }),
   "[18446744073709551616, 4294967296, 2642245, 2, 1, 1, 0]")
shows(range(200).map(fn(_) { bigint_random(3) }) |> set |> sorted, "[0, 1, 2]")
shows(range(200).map(fn(_) { bigint_random_bits(72).bits }).reduce(0, max), "72")

shows([zz.Z, zz.ZZ, zz.Int, zz.Integer].map(fn(f) { f("5") }), "[5, 5, 5, 5]")
shows([zz.gcd(0, -5), zz.lcm(-4, 6), zz.mod(-1, -5), zz.inverse_mod(3, 1), zz.inverse_mod(3, 0)],
   "[5, 12, 4, 0, 0]")
for pair in [[-99, 78], [99, -78], [0, 0], [0, -4], [2 ^ 80, 3 ^ 40]] {
   def [g, x, y] = zz.xgcd(pair[0], pair[1])
   shows([g == zz.gcd(pair[0], pair[1]), pair[0] * x + pair[1] * y == g], "[true, true]")
}
shows(zz.egcd(0, 3), "[3, 0, 1]")
finish()

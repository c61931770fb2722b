;; The arithmetic of the prelude gives the same answers with and without types.
use "./lib/checks.ny"

def int small = -9223372036854775807 - 1
shows([min(1, 2), min(1.5, 0.5), min(opaque(2), 3), min([1], [0])], "[1, 0.5, 2, [0]]")
shows([max(1, 2), max(1.5, 0.5), max(opaque(2), 3), max(7u8, 9u8)], "[2, 1.5, 3, 9]")
shows([type(min(1, 1.0)), type(max(1.0, 1))], '["float", "int"]')
shows([abs(-3), abs(-0.0), abs(opaque(-0.0)), abs(-(2 ^ 70))], "[3, 0, 0, 1180591620717411303424]")
shows([abs(small), abs(opaque(small))], "[-9223372036854775808, 9223372036854775808]")
shows([sqrt(4), sqrt(opaque(2.25)), sqrt(-1.0)], "[2, 1.5, nan]")
shows([round(0.5), round(opaque(-0.5)), round(0.49999999999999994), round(7, 2)], "[1, -1, 0, 7]")
shows([round(1234.5, -2), round(1e300, 20), round(2.5, 400), round(2.5, -400)],
   "[1200, 1e+300, 2.5, 0]")
shows([pow(2, 70), pow(2.0, 3), pow(4.0, 0.5), pow(4, -1)], "[1180591620717411303424, 8, 2, 0.25]")
shows([divmod(7, -2), divmod(7.5, 2)], "[[-3, 1], [3.75, 1.5]]")
fails("unsupported operand", fn() { min(opaque(1), "a") })

shows([add, sub, mul, div, mod].map(fn(f) { f(-7, 2) }), "[-5, -9, -14, -3, -1]")
shows([eq, ne, lt, le, gt, ge].map(fn(f) { f("a", "b") }),
   "[false, true, true, true, false, false]")
shows([band, bor, bxor, bshl, bshr].map(fn(f) { f(-6, 3) }), "[2, -5, -7, -48, -1]")
shows([bnot(0), add([1], 2), add([1], (2,)), add({1}, 2), sub({1, 2}, 1)],
   "[-1, [1, 2], [1, 2], {1, 2}, {2}]")

;; A declared `<` is all that ordering needs.
struct Rank {
   int n
   fn below(self a, self b) bool { a.n < b.n }
   operator < self: bool = below
}
def ranks = [Rank(2), Rank(1)]
shows([ranks.reduce(Rank(0), max), min(ranks[0], ranks[1]), sorted(ranks)],
   "[Rank(2), Rank(1), [Rank(1), Rank(2)]]")

def list<f64> converted = opaque([1, 2])
shows(sum(converted) / 2, "1.5")
finish()

;; std.math and its float modules, at the edges of their domains.
use std.math as m
use std.math.float as fl
use std.math.scalar as scalar
use "./lib/checks.ny"

shows([m.TAU == 2 * m.PI, m.log(m.E), m.PHI == (1 + m.sqrt(5)) / 2], "[true, 1, true]")
shows([m.log(2) == m.LN2, round(m.exp(m.LN10), 9)], "[true, 10]")
shows([m.abs(opaque(-1)), m.min(opaque(1), 0.5), m.max(1, 2), m.sign(-0.5), m.sign(fl.nan_val())],
   "[1, 0.5, 2, -1, 0]")
shows([m.clamp(5, 0, 2.5), m.clamp(1, 3, 0), m.clamp01(2), m.lerp(1, 3, 0.5)], "[2.5, 3, 1, 2]")
shows([m.floor, m.ceil, m.round].map(fn(f) { f(-1.5) }), "[-2, -1, -2]")
shows([m.sqrt, m.log, m.log2, m.log10].map(fn(f) { f(-1) }), "[nan, nan, nan, nan]")
shows([m.sin, m.cos, m.tan].map(fn(f) { f(fl.inf()) }), "[nan, nan, nan]")
shows([m.asin(9) * 2 == m.PI, m.acos(9), m.atan(fl.inf()) * 2 == m.PI, m.atan2(0, -1) == m.PI],
   "[true, 0, true, true]")
shows([m.pow(0, -1), m.fmod(1, 0), m.mod(1.0, 0), m.mod(5, 0), m.mod(opaque(5), 0)],
   "[inf, nan, nan, 0, 0]")
shows([m.mod(-7, -3), m.mod(opaque(-7), -3), m.mod(-(2 ^ 64), 10), m.mod(-7.5, 2)],
   "[2, 2, 4, -1.5]")
shows([m.gcd(-4, -6), m.lcm(-4, 6), m.factorial(20), type(m.factorial(21))],
   '[2, 12, 2432902008176640000, "bigint"]')
def f32 narrow = 2.25
shows([narrow.sqrt(), narrow.abs(), opaque(-4).abs(), opaque(2.5).floor, 7.mod(-4)],
   "[1.5, 2.25, 4, 2, 3]")

def int exact = 9007199254740993
shows([fl.floor(exact), fl.ceil(opaque(0.1)), fl.round(-0.5), fl.trunc(1e30)],
   "[9007199254740993, 1, -1, 9223372036854775807]")
shows([fl.fadd, fl.fsub, fl.fmul, fl.fdiv].map(fn(f) { f(1, 2) }), "[3, -1, 2, 0.5]")
shows([fl.flt, fl.fgt, fl.feq].map(fn(f) { f(1, 2) }), "[true, false, false]")
shows([fl.is_inf(-1e308 * 10), fl.is_nan(1), scalar.int("3"), scalar.E == m.E],
   "[true, false, 3, true]")
finish()

;; Results that must be exact, and the special values that C gives.
use std.core
use std.math as math

def inf = atof("inf")
def nan = atof("nan")

print(math.log10(1000.0), math.log10(1e22), math.log2(8.0), math.log2(5e-324), math.log(1.0))
print(10.0 ^ 15, 3.0 ^ 33, 2.0 ^ -1074, 2.0 ^ 1023, 2.0 ^ 1024, (-2.0) ^ 3, 81.0 ^ 0.25)
print(0.0 ^ -1, (-0.0) ^ -3, (-0.0) ^ 0.5, (-8.0) ^ 0.5, (-inf) ^ 3, (-1.0) ^ inf, nan ^ 0)
print(math.exp(0.0), math.exp(1.0), math.exp(710.0), math.exp(-inf), math.exp(nan))
print(math.log(0.0), math.log(-1.0), math.log(inf), math.sin(-0.0), math.cos(inf))
print(math.atan2(0.0, -0.0), math.atan2(-0.0, 1.0), math.atan2(inf, -inf), math.atan(inf))
print(math.asin(1.0), math.acos(-1.0), math.acos(1.0), math.sin(1e22))
print(math.round(0.49999999999999994), math.round(-2.5), -6.0 % 3.0, 5.5 % inf)

fn order(a, b) { [a < b, a == b, a > b] }
print(order(2 ^ 53 + 1, 2.0 ^ 53), order(2 ^ 63 - 1, 2.0 ^ 63), order(2 ^ 63, 2.0 ^ 63))
print(order(10 ^ 400, inf), order(10 ^ 400, 1e308), order(10 ^ 400, nan))

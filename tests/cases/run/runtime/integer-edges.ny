;; The ends of the int range, where exact arithmetic leaves its fast paths.
use std.core

fn hide(any x) any { x }
def least = hide(-9223372036854775808)
def most = hide(9223372036854775807)

print(most + 1, least - 1, -least, least / -1, least % -1, least * -1)
print(type(most + 1 - 1), type(least / -1), type(hide(-4611686018427387904) * 2))
print(hide(3037000499) * 3037000499, hide(3037000500) * 3037000500)
print(hide(-2) ^ 63, hide(-1) ^ (2 ^ 70), hide(-1) ^ (2 ^ 70 + 1), hide(0) ^ (2 ^ 70))
print(hide(1) << 63, hide(-1) << 63, hide(0) << (2 ^ 70), least >> 200, (least - 1) >> (2 ^ 70))

fn raise(int base, int exponent) {
   try { return base ^ exponent } catch e { return e.contains("overflow") }
}
print(raise(-2, 63), raise(2, 63), raise(3, 39), raise(3, 40), raise(-1, most), raise(0, 0))

def top = (most - 2)..most
print(top.len, top[-1], top.contains(most), range(least, most, most).len)
print(range(10, 0, -3).contains(4.0), range(10, 0, -3).contains(4.5), range(10, 0, -3).contains(-2))
print([1, 2, 3][::most], [1, 2, 3][::least], [1, 2, 3][-(2 ^ 70):2 ^ 70])
try { print(0..most + 1) } catch e { print(e.contains("unsupported operand")) }

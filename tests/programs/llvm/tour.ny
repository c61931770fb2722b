;; Reaches each kind of instruction. `one` keeps the optimizers from knowing the values.

def int one = malloc(1) ? 1 : 0

struct Link { int value, any next }

fn chain(int length) any {
   mut any head = nil
   for n in 1..length { head = Link(n, head) }
   head
}

fn total(any link) int { link ? link.value + total(link.next) : 0 }

fn scale(list<f64> xs, f64 factor) {
   for(mut at = 0 at < xs.len ++at){ xs[at] = xs[at] * factor + 0.5 }
}

fn mix(list<int> xs) {
   for(mut at = 0 at < xs.len ++at){ xs[at] = (xs[at] << 3) ^^ (xs[at] > 2 ? 1 : 0) }
}

mut int kept = 0
for round in 1..200 { kept += total(chain(500 * one)) }
print(kept)

def floats = [1.0, 2.0, 3.0, 4.0, 5.0]
def ints = [1, 2, 3, 4, 5]
scale(floats, 1.5 * one)
mix(ints)
print(floats[0], floats[4], ints[0], ints[4])

def int least = one << 63
print(least % -one, -7 * one / 2, -7 * one % 2, u64(-one) / u64(3), i8(200 * one), i32(least - 1))
print(int(2.75 * one), f64(u64(-one)) > 0.0, f32(0.1 * one) == f32(0.1))
print(llvm("ctpop.i64", 0xff00 + one), llvm("ctlz.i32", one, false), llvm("cttz.i64", one - 1, false))
print(llvm("bswap.i32", one), llvm("bitreverse.i8", one), llvm("fshr.i16", one, 0, 4))

with ptr block = malloc(32) {
   memset(block, 7, 32 * one)
   store32(block, 0x01020304, 1)
   memcpy(block + 2, block, 8 * one)
   print(load8(block, 2), load16(block, 3))
}

def steps = [fn(n) { n + one }, fn(n) { n * 3 }]
try { print(steps[1](steps[0](4)), ints[4 + one]) } catch e { print(e) }
print(steps[1](steps[0](4)))

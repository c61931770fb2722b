;; Random numbers, not for cryptography. The shared generator is SplitMix64; it starts from the
;; host's entropy unless `seed` comes first.

use std.internal.handles as handles

mut int _state = 0
mut bool _seeded = false

fn seed(int n) {
   "Makes the shared generator repeat the sequence that belongs to `n`."
   _state = n
   _seeded = true
}

fn _next_bits() int {
   if !_seeded { seed(rt.host_entropy()) }
   _state += i64(0x9e37_79b9_7f4a_7c15u64)
   mut u64 mixed = _state
   mixed = (mixed ^^ (mixed >> 30)) * 0xbf58_476d_1ce4_e5b9u64
   mixed = (mixed ^^ (mixed >> 27)) * 0x94d0_49bb_1331_11ebu64
   mixed ^^ (mixed >> 31)
}

;; Uniform from 0 to `limit`, read as unsigned. Drawing again avoids the bias of a remainder.
fn _up_to(int limit) int {
   if limit == 0 { return 0 }
   def int spare_bits = rt.leading_zeros(limit)
   mut int drawn = rt.shift_right_unsigned(_next_bits(), spare_bits)
   while rt.less_unsigned(limit, drawn) {
      drawn = rt.shift_right_unsigned(_next_bits(), spare_bits)
   }
   drawn
}

fn rand() int {
   "An int of 63 random bits."
   rt.shift_right_unsigned(_next_bits(), 1)
}

fn random() f64 {
   "A float from 0 up to but not including 1."
   f64(rt.shift_right_unsigned(_next_bits(), 11)) / f64(1 << 53)
}

fn uniform(f64 a, f64 b) f64 {
   "A float from `a` up to but not including `b`."
   def f64 drawn = a + (b - a) * random()
   drawn == b ? a : drawn
}

fn randint(int a, int b) int {
   "An int from `a` to `b`, both included; `a` if `b` is less."
   b <= a ? a : a + _up_to(b - a)
}

fn randrange(int a, int b) int {
   "An int from `a` up to but not including `b`; `a` if there is none."
   b <= a ? a : randint(a, b - 1)
}

fn choice(seq items) any {
   "One of the items; nil if there are none."
   get(items, randrange(0, count(items)))
}

@like(xs)
fn shuffle(list xs) list {
   "Puts the items of a list in random order, in place, and returns it."
   for at in range(xs.len - 1) { swap(xs, at, randrange(at, xs.len)) }
   xs
}

fn sample(seq items, int k) list {
   "The items at `k` different positions, in random order; all of them if `k` is larger."
   def int size = count(items)
   def list chosen = []
   ;; The first steps of a shuffle, keeping only the positions that have moved.
   def dict<int, int> moved = {}
   for at in range(min(k, size)) {
      def int other = randrange(at, size)
      chosen.append(items[moved.get(other, other)])
      moved[other] = moved.get(at, at)
   }
   chosen
}

;; Private generators

fn new(int seed) handles.generator {
   "A xoroshiro64** generator of its own, whose sequence depends only on `seed`."
   def u64 bits = seed == 0 ? 0xdead_beef : seed
   def u32 high = bits >> 32
   handles.generator(bits, high == 0 ? 0x1234_5678u32 : high)
}

fn _rotate(u32 word, int count) u32 { (word << count) | (word >> (32 - count)) }

fn next(handles.generator g) int {
   "The next 32 bits of a generator."
   def u32 output = _rotate(g._low * 0x9e37_79bbu32, 5) * 5
   def u32 mixed = g._high ^^ g._low
   g._low = _rotate(g._low, 26) ^^ mixed ^^ (mixed << 9)
   g._high = _rotate(mixed, 13)
   output
}

fn float(handles.generator g) f64 {
   "The next output of a generator, as a float from 0 up to but not including 1."
   f64(next(g)) / f64(1 << 32)
}

fn int(handles.generator g, int a, int b) int {
   "`a + next(g) % (b - a + 1)`; `a`, without a draw, if `b` is less."
   if b < a { return a }
   def int size = b - a + 1
   size <= 0 ? a + next(g) : a + next(g) % size
}

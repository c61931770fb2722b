;; What generated functions use, and the arguments that each is tried with.
use std.core
use std.math

struct Point { int u, f64 w, any extra }
enum Shape { Dot(int size), Line(int size, f64 slope), Blank }

def int LARGE = 1 << 60
def int LARGEST = 9223372036854775807
def list<int> EXTREMES = [
   0, LARGEST, -LARGEST - 1, LARGEST - 5, 3 - LARGEST, 1 << 62, -(1 << 62), (1 << 62) - 4,
   1 << 32, (1 << 31) - 2, -(1 << 30), (1 << 53) + 1, 5, -7,
]
def list<int> STEPS = [1, 2, 1, 3, -1, 1 << 28, 1 << 32, 1 << 62, LARGEST]
def f64 INFINITY = 1e308 * 10.0
def list<f64> FLOATS = [0.1, -2.5, 1e16, 0.0, -0.0, 1e-300, 1e300, INFINITY, INFINITY - INFINITY]
def ptr RAW = zalloc(1024)

mut int state = 1
mut int shared = 0

fn below(int bound) int {
   state = state * 48271 % 2147483647
   state % bound
}

fn some_int() int { below(12) == 0 ? EXTREMES[below(EXTREMES.len)] : below(40) - 8 }
fn some_float() f64 { below(12) == 0 ? FLOATS[below(FLOATS.len)] : f64(below(90) - 20) / 7.0 }
fn some_length() int { below(6) == 0 ? below(4) : 11 + below(4) }

fn some_ints() {
   def items = []
   for _ in 1..some_length() { items.append(some_int()) }
   items
}

fn some_floats() {
   def items = []
   for _ in 1..some_length() { items.append(some_float()) }
   items
}

fn some_bytes() bytes { bytes(some_length()) }
fn some_text() str { "lazy dogs and foxes".slice(0, some_length()) }
fn some_value() any { [4, LARGEST, 0.1, nil, "four"][below(5)] }
fn some_point() ?Point { below(3) == 0 ? nil : Point(some_int(), 0.5, nil) }

fn apply(f, value) { f(value) }

fn size_of(Shape shape) int {
   match shape {
      Dot(size) -> size
      Line(size, slope) -> size + int(slope)
      Blank -> -1
   }
}

fn attempt(call, lists) {
   try { print(call()) } catch e { print(e) }
   mut int digest = 0
   for(mut i = 0 i < 1024 i += 8){ digest = digest * 31 + load64_i(RAW, i) }
   print(lists, shared, digest)
}

mut ints = some_ints()
mut more_ints = ints
mut floats = some_floats()
mut more_floats = floats

;; The optimizer does not follow a call through a value, so its guesses are wrong for these.
fn surprise(f) {
   def odd = [0.5, 1 << 70, LARGEST, nil, 2]
   def a, b, x = some_ints(), some_floats(), some_ints()
   if a.len > 3 { a[below(a.len)] = odd[below(5)] }
   def m, k, s = odd[below(5)], below(2) == 0 ? 1 << 64 : 3, odd[below(5)]
   attempt(fn() { f(a, b, x, below(2) == 0 ? a : b, 9, m, k, 1, s) }, [a, b, x])
}

fn try_out(str name, f, direct) {
   print(name)
   state = 1 + name.len + int(name.slice(1, name.len))
   for(mut i = 0 i < 1024 i += 8){ store64_i(RAW, i * i, i) }
   shared = 0
   for _ in 1..8 {
      ints = some_ints()
      more_ints = below(3) == 0 ? ints : some_ints()
      floats = some_floats()
      more_floats = below(3) == 0 ? floats : some_floats()
      attempt(direct, [ints, more_ints, floats, more_floats])
   }
   for _ in 1..3 { surprise(f) }
}

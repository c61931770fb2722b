;; An integer becomes the nearest `f32`, whatever its static type. These lie just past the middle
;; between two of those, and would land on it if they were first rounded to a double.
use std.math.big

struct Gauge { f32 level }

fn typed(int n) f32 { f32(n) }
fn untyped(n) { f32(n) }
fn converted(f32 x) f32 { x }

fn show(n) {
   def list<f32> items = [0.0]
   items[0] = n
   def any gauge = Gauge(0.0)
   gauge.level = n
   def all = [converted(n), [converted][0](n), Gauge(n).level, gauge.level, items[0]]
   print(untyped(n), all == [untyped(n)] * 5)
}

def int small = (1 << 60) + (1 << 36) + 1
def f32 constant = (1 << 60) + (1 << 36) + 1
print(typed(small), constant, f32(bigint(small)))
show(small)
show(-small)
show((1 << 63) + (1 << 39) + 1)
show(-((1 << 100) + (1 << 76) + 1))
show((1 << 100) + (1 << 76))
show(1 << 200)
show(0.1)
try { show(nil) } catch e { print(e) }

use std.core

struct Point { int x, f64 y }
enum Shape { Dot(Point at), Blank }

fn total(list<f64> items) f64 {
   mut f64 so_far = 0.0
   for item in items { so_far += item }
   so_far
}

fn untyped(a, b) { a * b + 1 }

fn guarded(n) {
   defer { print("left") }
   try { return 10 / n } catch why { return why }
}

def step = 3
print(total([1.5, 2.25]), untyped(2 ^ 62, 8), untyped(0.5, 3))
print([1, 2].map(fn(x) { x + step }), {"a": Shape.Dot(Point(1, 0.5))}, f"{step:03}")
print(guarded(0), guarded(5))

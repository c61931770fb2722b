;; Comparing, hashing and printing values that contain themselves.
use std.core

struct Node { int value, ?Node next, ?Node previous }

fn ring(list values) Node {
   def nodes = values.map(fn(value) { Node(value, nil, nil) })
   for node, i in nodes {
      node.next = nodes[(i + 1) % nodes.len]
      node.previous = nodes[i - 1]
   }
   nodes[0]
}
print(ring([1, 2, 3]) == ring([1, 2, 3]), ring([1, 2, 3]) == ring([1, 2, 4]))

fn knot(last) {
   def xs = [0, 0, last]
   xs[0] = xs
   xs[1] = xs
   xs
}
print(knot(1) == knot(1), knot(1) == knot(2), knot(1) < knot(2), knot(2) <= knot(1))
print(hash(knot(1)) == hash(knot(1)), {knot(1): "found"}[knot(1)])

fn mirror() {
   def d = {}
   d["self"] = d
   d
}
print(mirror() == mirror(), mirror())

;; Sixty levels that each hold the one below twice: 2^60 paths, but few pairs.
fn tower() { reduce(range(60), [], fn(below, _) { [below, below] }) }
print(tower() == tower(), tower() < tower())

def with_nan = [atof("nan")]
print(with_nan == with_nan, with_nan <= with_nan)

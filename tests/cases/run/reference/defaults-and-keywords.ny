;; Defaults that capture or recurse, and keywords that reach a function value or an `any` method.
fn depth(n, below = n > 0 ? depth(n - 1) : 0) { below + 1 }
fn half(f64 x = 1, compute = fn() { x / 2 }) { compute() }
print(depth(3), half(), half(3))

fn local_default() {
   def step = 3
   fn advance(from, by = step) { from + by }
   return [advance(1), advance(1, by = 2)]
}
print(local_default())

fn triple(a, b = 2, c = 3) { [a, b, c] }
fn call_by_keyword(f) { f(1, c = 9) }
print(call_by_keyword(triple))

struct Tag {
   int id
   fn with_rest(self tag, k = 2, ...rest) { [tag.id, k, rest] }
}
fn through_any(value) { print(value.with_rest, value.with_rest(5, 6), value.with_rest(k = 7)) }
through_any(Tag(1))

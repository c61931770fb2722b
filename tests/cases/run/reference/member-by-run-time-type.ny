;; One name is a method, a field or a key, as the value behind `any` decides.
struct Computed { int n  fn size(self c) { c.n * 10 }  fn append(self c, _) { "own" } }
struct Stored { int size }
fn size_of(x) { x.size }
fn grow(x) { x.append(1) }
print(size_of(Computed(1)), size_of(Stored(5)), size_of({"size": 9}))
print(grow(Computed(1)), grow([]))

impl int, str { fn doubled(self x) self { x + x } }
impl any { fn doubled(_) { "other" } }
print([2, "a", 1.5, nil].map(fn(x) { x.doubled }))

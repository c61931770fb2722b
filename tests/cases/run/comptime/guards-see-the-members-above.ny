struct Pair { int x, int y }
impl Pair {
   fn same(self a, self b) bool { a.x == b.x }
   fn plus(self a, self b) self { Pair(a.x + b.x, 0) }
}
operator Pair == Pair: bool = same
operator Pair + Pair: Pair = Pair.plus
impl Show for Pair { fn show(self p) int { p.x } }
impl Kib { fn bytes(self k) int { k * 1024 } }

#if Pair(1, 2) == Pair(1, 3) { print("operator") }
#if (Pair(1, 0) + Pair(2, 0)).show() == 3 { print("trait") }
#if Kib(4).bytes == 4096 { fn page() { "brand" } }
print(page())

enum Size { Small, Medium, Large }
struct Always { int n  fn same(self a, self b) bool { true }  operator == self: bool = same }
fn chosen(x) { if x { 1 } elif comptime false { undeclared } else { 3 } }
fn jumped_over() {
   def seen = []
   for i in 0..1 {
      if i == 1 { goto note }
      def k = i + 5
      note: seen.append(k)
   }
   seen
}
fn code(char c) int { c.ord }
print(chosen(false), jumped_over(), code("xy"[1]))
print(match Medium { Small..Medium -> "fits"  Large -> "no" })
print(match Always(1) { Always(2) -> "equal"  _ -> "different" })
struct Counter { int n  fn plus(self c, by = 1) { c.n + by } }
def counter = Counter(1)
print(await async counter.plus(by = 2), 5 |> counter.plus())

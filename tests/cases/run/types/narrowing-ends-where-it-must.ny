;; Each of these would read through `nil`, or panic, if it trusted a test for too long.
struct Cell { int v }

fn unrun_default(?int a, int n = a == nil ? panic("need one") : a) { print(a, a == nil, n) }
unrun_default(nil, 2)

fn unrun_guard(?Cell c, int n) {
   match n {
      1 if (c == nil ? panic("no") : c.v > 0) -> 1
      _ -> c.v
   }
}
try { unrun_guard(nil, 2) } catch _ { print("guard") }

fn cleared_by_recursion(?Cell c) {
   fn go(int n) int {
      if c != nil && n > 0 { go(n - 1)  return c.v }
      c = nil
      0
   }
   go(1)
}
try { cleared_by_recursion(Cell(5)) } catch _ { print("recursion") }

fn cleared_later(?int x, ?int y) {
   if x != nil {
      { defer { x = nil } }
      print(x)
   }
   if y != nil && (if true { y = nil  true } else { false }) { print(y) }
}
cleared_later(1, 2)

mut ?int current = 1
fn clear() { current = nil }
if current != nil {
   clear()
   print(current == nil, current ?? 7, current)
}

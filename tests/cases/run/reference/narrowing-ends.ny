;; An assignment of nil ends narrowing on every path that can follow it.
fn in_handler(?int x) {
   if x != nil {
      try { x = nil  panic("stop") } catch { print(x) }
   }
}
fn in_defer(?int x) {
   if x != nil {
      defer { print(x) }
      x = nil
   }
}
fn after_backward_jump(?int x) {
   if x != nil {
      mut passes = 0
      again: print(x)
      x = nil
      passes += 1
      if passes < 2 { goto again }
   }
}
in_handler(1)
in_defer(1)
after_backward_jump(1)

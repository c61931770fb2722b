fn parsed() { ok(3) }
layout record Slot { i32 size = match parsed() { ok(n) -> fn() { n }()  err(_) -> 0 } }
fn show() {
   def outer = Slot()
   def inner = fn() { Slot().size }
   print(outer.size, inner())
}
show()

enum Size { Fixed(int bytes), Open }
fn parsed() { ok(3) }
match comptime { parsed() } {
   ok(n) if n > 5 -> never_checked(n)
   ok(n) -> { fn lanes() { comptime { n * 2 } } }
   err(why) -> never_checked(why)
}
fn wraps() {
   def size = match comptime { Size.Fixed(1 << 62) } { Size.Fixed(n) -> n  Size.Open -> "none" }
   size * 4
}
def TWO = 2
fn twice(int x) int { x * 2 }
match comptime { 4 } { twice(TWO) -> print("a call")  _ -> print("wrong") }
print(lanes(), wraps(), n)

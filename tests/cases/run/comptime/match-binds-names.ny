enum Size { Fixed(int bytes), Open }
fn parsed() { ok(3) }
def n = 99
match comptime { parsed() } {
   ok(n) if n > 5 -> never_checked(n)
   ok(n) -> print(n)
   err(why) -> never_checked(why)
}
fn wraps() {
   def size = match comptime { Size.Fixed(1 << 62) } { Size.Fixed(n) -> n  Size.Open -> "none" }
   size * 4
}
print(wraps(), n)

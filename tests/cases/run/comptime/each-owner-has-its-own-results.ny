impl i8, i64 {
   fn bits(self _x) { comptime { sizeof(self) * 8 } }
   fn class(self _x) { if comptime { sizeof(self) > 1 } { "wide" } else { "narrow" } }
}
print(i8(1).bits, i64(1).bits, i8(1).class, i64(1).class)

def K = 1
layout record Holder { int a = K }
fn shadows() {
   def K = 2
   print(K, comptime { Holder().a })
}
shadows()

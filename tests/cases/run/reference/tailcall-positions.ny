;; Tail positions under @tailcall, and the calls that a defer or a try keeps out of one.
@tailcall fn in_arm(n, total) { match n { 0 -> total  _ -> in_arm(n - 1, total + 1) } }
@tailcall fn by_keyword(int n, int total = 0) int { n == 0 ? total : by_keyword(total = total + 1, n = n - 1) }
struct Box {
   int value
   @tailcall fn after(self box, int n) int { n == 0 ? box.value : box.after(n - 1) }
}
print(in_arm(200000, 0), by_keyword(200000), Box(7).after(200000))

@tailcall fn deferring(n) {
   defer { print(n) }
   if n == 0 { return 0 }
   deferring(n - 1)
}
deferring(2)

@tailcall fn catching(n) {
   if n == 0 { panic("bottom") }
   try { return catching(n - 1) } catch { return n }
}
print(catching(3))

fn optional(int n) ?int {
   if n > 0 { goto done }
   print("not skipped")
   done:
}
fn required(int n) int {
   if n > 0 { goto done }
   return 1
   done:
}
fn counted(a, b = if a { mut i = 0
   top:
   i += 1
   if i < 3 { goto top }
   i } else { 0 }) { b }
print(optional(1), counted(1))
try { required(1) } catch _ { print("no value") }

comptime template skip_if(N) {
   if N > 1 { goto after_${N} }
   print("not skipped", N)
   after_${N}:
   print("after", N)
}
fn count() {
   mut i = 0
   goto again
   print("skipped")
   #if true {
      again:
      i += 1
      if i < 3 { goto again }
   } #endif
   if i < 5 { goto again }
   print(i)
   comptime emit skip_if(1)
   comptime emit skip_if(2)
}
count()

;; The prover forgets a fact wherever a later pass, an alias or a closure could break it.
fn assigned_in_loop(int x) {
   if x > 0 && x < 5 {
      print(range_proven(x, 1, 4))
      for _ in 0..0 {
         print(range_proven(x, 1, 4))
         x = 100
      }
   }
}
fn resized_through_alias(list xs, list alias) {
   for i in range(xs.len) { print(index_proven(xs, i)) }
   for i in range(xs.len) {
      alias.pop()
      print(index_proven(xs, i))
   }
}
fn resized_by_closure() {
   def xs = [1, 2]
   def shrink = fn() { xs.pop() }
   shrink()
   print(index_proven(xs, 1))
}
fn may_wrap(u8 a) { print(range_proven(a / 2, 0, 127), range_proven(a + 1, 1, 256)) }

assigned_in_loop(1)
def one = [1]
resized_through_alias(one, one)
resized_by_closure()
may_wrap(255)

;; What a loop's own test rules out must not be done before the loop.
@noinline
fn weighted(list<int> xs, int at, any weight) int {
   mut int sum = 0
   for(mut i = 0 i < xs.len ++i){
      if !is_int(weight) { break }
      sum += xs[at]
      def int w = weight
      sum += w * xs[i]
   }
   sum
}
def any weights = [3, 0.1, "x", nil]
for w in weights { print(weighted([1, 2, 3], 1, w)) }

@noinline
fn total(list<int> xs, ptr block, int size, int offset) int {
   mut int sum = 0
   for(mut i = 0 i < xs.len ++i){
      if offset + i >= size { break }
      sum += xs[0]
      sum += load8(block, offset) * xs[i]
   }
   sum
}
with ptr block = zalloc(8) {
   store8(block, 5, 2)
   for offset in [2, 0x7000_0000] { print(total([1, 2, 3], block, 8, offset)) }
}

@noinline
fn checked(list<int> xs, ptr block, int offset) int {
   mut int sum = 0
   for(mut i = 0 i < xs.len ++i){
      if offset + xs[i] >= 8 { panic("too far") }
      sum += xs[0]
      sum += load8(block, offset)
   }
   sum
}
with ptr block = zalloc(8) {
   for offset in [2, 0x7000_0000] {
      try { print(checked([1, 2, 3], block, offset)) } catch e { print(e) }
   }
}

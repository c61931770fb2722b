;; The two terms turn out to be the same only once the loop works on vectors.
@noinline
fn excess(list<int> xs, int limit) {
   for(mut i = 0 i < xs.len ++i){
      def int x = xs[i]
      def int first = x > limit ? x - limit : 0
      def int second = x > limit ? x - limit : 0
      xs[i] = first - second
   }
}
def list<int> xs = [1, 2, 3, 4, 5, 6, 7]
excess(xs, 3)
print(xs)

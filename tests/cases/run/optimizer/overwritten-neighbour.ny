;; Two neighbouring stores may become one. Overwriting the first item leaves the second.
@noinline
fn f(list<f64> to, list<f64> from, int n) {
   for(mut i = 0 i < n i += 2){
      def f64 first = from[i] * from[i + 4]
      def f64 second = from[i + 1] * from[i + 5]
      to[i] = first
      to[i + 1] = second
      to[i] = 0.5
   }
}
def list<f64> to = [0.0] * 4
f(to, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], 4)
print(to)

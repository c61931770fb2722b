;; A handler sees what a loop had done when it panicked, however the loop was rewritten.
use std.core

fn typed(list<f64> a, list<f64> b, int n) f64 {
   mut f64 total = 0.0
   mut int at = 0
   defer { print("left at", at) }
   try {
      while at < n {
         total += a[at] / b[at]
         a[at] = total
         at += 1
      }
   } catch e { print(e, total) }
   total
}

fn untyped(a, b, n) {
   mut total = 0
   for(mut i = 0 i < n ++i){
      try { total += a[i] * 4611686018427387904 / b[i] } catch e { print(i, e) }
   }
   total
}

for n in [3, 5, 9] {
   print(typed([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [1.0, 2.0, 4.0, 8.0, 2.0, 1.0], n))
   print(typed([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [1.0, 2.0, 4.0, 0.0, 2.0, 1.0], n))
   print(untyped([1, 0, 3, 1, 1, 1], [1, 2, 4, 0, 2, 1], n))
}

;; The two closures hold a float and an int in the same place, so the int may be guessed to be a
;; float, in a program that has no code to test for one.
@noinline
fn scaler(f64 by) { fn(int n) int { int(by * f64(n)) } }
@noinline
fn counter(start) {
   fn(int n) {
      mut total = start
      mut any count = n
      for(mut i = 0 i < n ++i){
         if i == 2 { total = 7 }
         count = count + 1
      }
      [total, count]
   }
}
print(scaler(2.5)(4), counter(1)(5))

;; A check that can panic is neither dropped as unused nor moved out of a loop that never runs.
fn never_entered(int passes, int divisor, list<int> xs) {
   mut total = 0
   for i in range(passes) { total += i + 10 / divisor + xs[3] }
   total
}
print(never_entered(0, 0, []))

fn unused_quotient(int divisor) { _ = 1 / divisor  "survived" }
try { print(unused_quotient(0)) } catch e { print(e.contains("division by zero")) }

fn shrunk(list<int> xs) {
   for i in range(xs.len) {
      xs.clear()
      print(xs[i])
   }
}
try { shrunk([1]) } catch e { print(e.contains("out of range")) }

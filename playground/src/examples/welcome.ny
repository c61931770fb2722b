;; This page compiles Nytrix to WebAssembly, and runs it: press Run.
;; The Examples menu has a tour, an animation and a game.
use std.core

;; With types, a function works on machine integers.
fn square(int x) int { x * x }

assert_eq(square(21), 441, "square")
print(f"21 squared is {square(21)}")

;; Without them it takes any value, and integers grow as large as they must.
fn factorial(n) {
   if n < 2 { return 1 }
   n * factorial(n - 1)
}

for n in [5, 15, 25] {
   print(f"{n:>2}! = {factorial(n)}")
}

;; A function gives the value of its last expression.
use std.core

;; Without types, it takes anything that its body can work with.
fn twice(x) { x + x }
print(twice(21), twice("ab"))

;; With types, it is checked before it runs, and becomes machine arithmetic.
fn mean(f64 a, f64 b) f64 { (a + b) / 2.0 }
print(mean(1.0, 4.0))

;; Try it: pass a string to `mean`.

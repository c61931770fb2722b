;; Applies an operation to decimal integers.
use std.math.nt
use "./lib/quiz.ny"

answer_each(fn(words) {
   def [a, b, c] = words[1:].map(Z)
   match words[0] {
      "add" -> a + b
      "subtract" -> a - b
      "multiply" -> a * b
      "divide" -> f"{a / b} {a % b}"
      "bits" -> f"{a & b} {a | b} {a ^^ b} {~a}"
      "shift" -> f"{a << b} {a >> b}"
      "compare" -> bigint_cmp(a, b)
      "hex" -> bigint_to_hex(a)
      "power" -> a ^ b
      "root" -> nth_root(a, b)
      "inverse" -> inverse_mod(a, b)
      "power_mod" -> power_mod(a, b, c)
   }
})

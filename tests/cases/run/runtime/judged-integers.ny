;; Every operator on integers of up to 400 limbs, against Python. judge.py writes the other files.
use std.core
use std.math.big

fn abridged(n) {
   def digits = str(n)
   if digits.len <= 40 { return digits }
   mut int digest = 0
   for(mut at = 0 at < digits.len ++at){ digest = (digest * 256 + digits.byte_at(at)) % 1000000007 }
   f"#{digest}"
}

;; Small numbers go in as ints, so that the fast paths meet their overflows.
fn number(digits) {
   def n = bigint(digits)
   if n >= -(2 ^ 63) && n < 2 ^ 63 { return bigint_to_int(n) }
   n
}

fn answer(a, b, shift) {
   def results = [a + b, a - b, a * b, a / b, bigint(a) % b, a & b, a | b, a ^^ b, ~a]
   results.extend([a << shift, a >> shift, b ^ (shift % 4)])
   join(results.map(abridged), " ")
}

for line in read_stdin().strip().split("\n") {
   def [a, b, shift] = line.split(" ").map(number)
   print(answer(a, b, shift))
}

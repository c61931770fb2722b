;; Each way of sorting, at sizes on both sides of the switch to a radix sort, against `<` alone.
use std.core

def int LEAST = -9223372036854775807 - 1
def int GREATEST = 9223372036854775807

mut int seed = 7

fn below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn one_of(list choices) any { choices[below(choices.len)] }

;; The positions of the keys in their stable order, by insertion.
fn model(list keys, bool descending) list {
   def list<int> order = []
   for key, position in keys {
      mut int at = position
      order.append(position)
      while at > 0 && (descending ? keys[order[at - 1]] < key : key < keys[order[at - 1]]) {
         swap(order, at, at - 1)
         at -= 1
      }
   }
   order
}

fn agrees(list keys, bool descending, bool are_ints) bool {
   def list positions = keys.keys()
   def list expected = model(keys, descending)
   if sorted(positions, key = fn(at) { keys[at] }, reverse = descending) != expected { return false }
   if !are_ints { return true }
   def list by_ints = sorted(positions, reverse = descending, key = fn(int at) int { keys[at] })
   if by_ints != expected { return false }
   def list<int> ints = keys.clone()
   descending || ints.sort() == expected.map(fn(at) { keys[at] })
}

fn check(str name, bool are_ints, fnptr make_key) {
   mut bool all_agree = true
   for size in [0, 1, 2, 9, 32, 33, 70] {
      def list keys = range(size).map(fn(_) { make_key() })
      all_agree = all_agree && agrees(keys, false, are_ints) && agrees(keys, true, are_ints)
   }
   print(name, all_agree)
}

check("one int", true, fn() { 5 })
check("narrow ints", true, fn() { below(20) - 10 })
check("33 bits", true, fn() { (below(2) << 32) + below(3) * 2147483647 })
check("wide ints", true, fn() { (below(7) - 3) * 2305843009213693951 + below(3) })
check("extreme ints", true, fn() { one_of([LEAST, LEAST + 1, -1, 0, GREATEST - 1, GREATEST]) })
check("floats", false, fn() { f64(below(40) - 20) / 7.0 })
check("extreme floats", false, fn() { one_of([-1e308 * 10.0, -1e300, -5e-324, -0.0, 0.0, 5e-324, 1e308 * 10.0]) })
check("mixed numbers", false, fn() { one_of([1, 1.0, -2, 2.5, 9007199254740993, 9007199254740992.0]) })
check("strings", false, fn() { one_of(["", "a", "é", "a long prefix "]) + one_of(["", chr(0), "a", "ÿ"]) })
check("pairs", false, fn() { one_of([[below(5) - 2, below(3)], (below(5) - 2, below(3)), [0]]) })
check("uneven lists", false, fn() { one_of([[], [below(3)], [0.5, below(3)]]) })

;; Long enough for the widest digits. The factor is odd, so this is every number below 2^12.
def list<int> shuffled = range(4096).map(fn(int n) int { (n * 1237) & 4095 })
def list counted = range(4096).map(fn(n) { n })
print(sorted(shuffled) == counted, sorted(shuffled, fn(int n) int { (n * 1000003) << 31 }) == counted)

;; Dicts that are kept nearly full, so that keys overflow their groups and are removed from there.
use std.core

mut int seed = 3

fn below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn disagreements(int keys, fnptr key_for) int {
   def dict table = {}
   def list<int> model = [-1] * keys
   mut int count = 0
   for step in range(keys * 8) {
      def int n = below(keys)
      if table.get(key_for(n), -1) != model[n] { count += 1 }
      model[n] = below(4) == 0 ? -1 : step
      if model[n] < 0 { table.delete(key_for(n)) } else { table[key_for(n)] = step }
   }
   count + abs(table.len - model.count_if(fn(value) { value >= 0 }))
}

for keys in [10, 40, 160] {
   print(
      disagreements(keys, fn(int n) int { n << 56 }),
      disagreements(keys, fn(n) { f"key {n}" }),
      disagreements(keys, fn(n) { (n / 4, n % 4) }),
   )
}

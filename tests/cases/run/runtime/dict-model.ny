;; Random changes to a dict, checked against a plain list of its entries.
use std.core
use std.core.dict (dict_popitem)

mut int seed = 7
fn below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn random_key() {
   def n = below(24)
   match below(6) {
      0 -> n << 16
      1 -> f64(n << 16)
      2 -> f"key {n}"
      3 -> (n, "x")
      4 -> [n, "x"]
      _ -> hide(n) << 62
   }
}

fn hide(any x) any { x }

def table = {}
mut model = []
mut disagreements = 0
for step in 1..600 {
   def key = random_key()
   def at = find_index_if(model, fn(entry) { entry[0] == key })
   if table[key] != (at < 0 ? nil : model[at][1]) { disagreements += 1 }
   def action = below(10)
   if action < 6 {
      table[key] = step
      if at < 0 { model.append([key, step]) } else { model[at][1] = step }
   } elif action < 9 {
      table.delete(key)
      if at >= 0 { model = model[:at] + model[at + 1:] }
   } elif dict_popitem(table) != model.pop() {
      disagreements += 1
   }
}
print(disagreements, table.items == model, table.len > 16, table.clone == table)

;; Equal keys of different kinds are one key.
def kinds = {2 ^ 70: "big", 2 ^ 70 + 1: "next", 0: "zero", range(3): "items", {1, 2}: "set"}
print(kinds[2.0 ^ 70], kinds[2 ^ 70 + 1], kinds[-0.0], kinds[(0, 1.0, 2)], kinds[{2, 1}])
print(kinds[nil], kinds[false], {atof("nan"): 1}[atof("nan")])
